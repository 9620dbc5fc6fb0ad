"Reports speak of the event, show no estimate that does not exist, and ignore no argument."

import dask.dataframe as dd
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.feature_selection import SelectFromModel

import logit_nb as ln

N = 300
rng = np.random.default_rng(0)
X = pd.DataFrame({"dose": rng.normal(size=N), "site": rng.choice(["a", "b", "c"], N)})
ILL = (X.dose + (X.site == "b") + rng.logistic(size=N) > 1).to_numpy()
WORDS = np.where(ILL, "case", "control")
DECLARED = pd.Series(pd.Categorical(WORDS, ["control", "case", "unused"]), name="status")
A = sm.add_constant(pd.get_dummies(X, drop_first=True, dtype=float))
PEER = sm.Logit(ILL, A).fit(disp=0)


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


EVENTS = {
    "declared": (DECLARED, None),
    "a column": (DECLARED.array, None),
    "polars": (pl.Series(WORDS, dtype=pl.Enum(["control", "case"])), None),
    "arrow": (pa.array(DECLARED.cat.as_ordered()), None),
    "pandas on arrow": (
        pd.Series(pd.arrays.ArrowExtensionArray(pa.array(DECLARED.cat.as_ordered()))),
        None,
    ),
    "named": (WORDS, "case"),
    "named loosely": (WORDS, "Case"),
    "over a declaration": (pd.Categorical(WORDS, ["case", "control"]), "case"),
    "zero": (1 - ILL, 0),
    "false": (~ILL, False),
}


@pytest.mark.parametrize("name", EVENTS)
def test_reports_speak_of_the_event_and_the_attributes_of_the_sorted_classes(name):
    labels, event = EVENTS[name]
    model, usual = ln.Logit(event=event).fit(X, labels), ln.Logit().fit(X, ILL)
    assert_allclose(model.coef_[0], -PEER.params[1:])
    assert_allclose(model.predict_proba(X)[:, 0], PEER.predict())
    assert_allclose(model.summary().table[["low", "high"]], PEER.conf_int())
    assert "opposite of those in coef_" in str(model.summary())
    assert f"{ILL.sum()} of 300" in str(model.summary()) and "coef_" not in str(usual.summary())
    for choice in {"robust": True}, {"interval": "profile"}:
        found, right = model.summary(X, labels, **choice), usual.summary(X, ILL, **choice)
        assert_allclose(found.table, right.table, rtol=1e-5)
    assert_allclose(model.marginal_effects(X), usual.marginal_effects(X))
    for plot in lambda m: ln.plot_effect(m, X, "dose"), ln.plot_odds_ratios:
        assert_allclose(plot(model).lines[-1].get_xydata(), plot(usual).lines[-1].get_xydata())


def test_the_event_reaches_the_title_the_path_dask_and_the_lab():
    assert "of status for the odds of 'case' against 'control'" in str(
        ln.Logit().fit(X, DECLARED).summary()
    )
    ax = ln.LogitCV(5).fit(X[["dose"]], DECLARED).plot_path()
    assert "'case'" in ax.get_ylabel() and ax.lines[-1].get_ydata()[-1] > 0.5
    frame = dd.from_pandas(X.assign(status=DECLARED), 3)
    summary = ln.Logit().fit(frame[["dose", "site"]], frame.status).summary()
    assert_allclose(summary.table.coef, PEER.params)
    assert "of status" in summary.title and "Class 1 is case" in ln.explore(X, DECLARED).caption


def test_an_order_that_nobody_declared_does_not_choose_the_event():
    rows = np.argsort(~ILL)[::-1]  # the controls come first
    frame = dd.from_pandas(X.assign(y=WORDS).iloc[rows].reset_index(drop=True), 4)
    for table, labels in [
        (X.iloc[rows], pl.Series(WORDS[rows], dtype=pl.Categorical)),
        (frame[["dose", "site"]], frame.y.astype("category")),
    ]:
        assert "'control' against 'case'" in ln.Logit().fit(table, labels).summary().title


def test_the_first_declared_of_several_classes_is_the_baseline():
    codes, names = ILL + (rng.random(N) < 0.4).astype(int), ["none", "mild", "grave"]
    labels = pd.Categorical.from_codes(codes, names)
    model, peer = ln.Logit().fit(X, labels), sm.MNLogit(codes, A).fit(disp=0)
    table = model.summary().table
    assert model.classes_.tolist() == sorted(names)
    assert table.index.unique("class").tolist() == names[1:]
    assert_allclose(
        table[["coef", "se"]].T, [np.ravel(a, "F") for a in (peer.params, peer.bse)], rtol=1e-6
    )
    effects = model.marginal_effects(X).xs("dose", level="term")
    assert effects.index.tolist() == names
    assert_allclose(effects.effect, peer.get_margeff().margeff[0], rtol=1e-6)
    legend = ln.plot_effect(model, X, "dose").get_legend()
    assert [text.get_text() for text in legend.get_texts()] == names
    with pytest.raises(ValueError, match="event= picks one of two"):
        ln.Logit(event="mild").fit(X, labels)


def test_an_event_that_is_no_class():
    with pytest.raises(ValueError, match=r"event is 'ill'.*\['case', 'control'\]"):
        ln.Logit(event="ill").fit(X, WORDS)


def test_a_redundant_term_is_not_drawn():
    table = X.assign(
        twice=2 * X.dose, ward=X.site.where(X.site == "b", np.where(X.index % 2, "a", "z"))
    )
    with pytest.warns(ln.FitWarning, match=r"twice, ward\[b\]"):
        model = ln.Logit().fit(table, ILL)
    assert "1.000" not in str(model.summary())
    with pytest.raises(ValueError, match="'twice' is redundant"):
        ln.plot_effect(model, table, "twice")
    assert np.isnan(ln.plot_effect(model, table, "ward").lines[0].get_ydata()).tolist() == [0, 1, 0]


def test_a_profile_shows_no_wald_statistic():
    summary = ln.Logit().fit(X, ILL).summary(X, ILL, interval="profile")
    assert summary.table.z.isna().all() and " z " not in str(summary)


@pytest.mark.parametrize("form", [np.asarray, lambda y: y.astype(float), lambda y: y.astype(str)])
@pytest.mark.parametrize(
    "labels", [rng.integers(700, 5000, N), rng.integers(18, 60, N), np.arange(N)]
)
def test_a_measurement_is_not_fitted_as_classes(labels, form):
    for model in ln.Logit(), ln.LogitCV(), ln.OnlineLogit():
        with pytest.raises(ValueError, match="measurement.*cutoff"):
            model.fit(X, form(labels))


def test_many_classes_that_are_numbered_or_declared_are_fitted():
    for labels in np.arange(N) % 40, pd.Categorical(np.arange(N) % 40 * 100):
        assert len(ln.Logit(C=1).fit(X, labels).classes_) == 40


def test_a_lone_number_is_the_level():
    summary = ln.Logit().fit(X, ILL).summary(0.9)
    assert_allclose(summary.table[["low", "high"]], PEER.conf_int(0.1))


IGNORED = {
    "training rows": lambda m: m.summary(X[:200], ILL[:200]),
    "rows or none": lambda m: m.summary(X),
    "or none": lambda m: m.summary(sample_weight=np.ones(N)),
    "by name": lambda m: m.summary("profile"),
    "all of the": lambda m: m.summary(0.9, level=0.8),
    "another fit": lambda m: ln.Logit(C=1).fit(X, ILL).summary(X, ~ILL),
    "level=0.9": lambda m: m.marginal_effects(X, 0.9),
    "not among the classes": lambda m: m.score(X, WORDS),
    "ax must": lambda m: ln.plot_odds_ratios(m, 0.9),
    "no use for cv": lambda m: ln.logit_path(X, ILL, cv=3),
    "features must": lambda m: ln.drop_missing(X, ILL, ["dose"]),
    "weighting must": lambda m: ln.Logit(weighting="survey").fit(X, ILL),
    "unseen must": lambda m: ln.LogitCV(unseen="ignore").fit(X, ILL),
}


@pytest.mark.parametrize("message", IGNORED)
def test_an_argument_that_would_be_ignored_is_refused(message):
    with pytest.raises(ValueError, match=message):
        IGNORED[message](ln.Logit().fit(X, ILL))


IDLE = {
    "l1_ratio": lambda: ln.Logit(l1_ratio=1).fit(X, ILL),
    "standardize": lambda: ln.Logit(standardize=True).fit(X, ILL),
    "n_iter": lambda: ln.OnlineLogit(n_iter=5).partial_fit(X, ILL),
    "fill_value": lambda: ln.Imputer(fill_value=-1).fit(X),
    "level=0.9": lambda: ln.LogitCV(3).fit(X, ILL).summary(X, ILL, level=0.9),
}


@pytest.mark.parametrize("name", IDLE)
def test_a_setting_with_no_effect_is_named(name):
    with pytest.warns(ln.FitWarning, match=f"{name} has no effect"):
        IDLE[name]()


@pytest.mark.parametrize("model", [ln.Logit(0.3, 1), ln.LogitCV(9, 1)], ids=str)
def test_select_from_model_keeps_what_the_lasso_keeps(model):
    rows = np.random.default_rng(1).normal(size=(400, 12))
    labels = rows[:, :5] @ [6, 5, 0.8, 0.8, 0.8] + np.random.default_rng(2).logistic(size=400) > 0
    selector = SelectFromModel(model).fit(rows, labels)
    assert_array_equal(selector.get_support(), selector.estimator_.coef_[0] != 0)
    assert selector.get_support()[:5].all() and ln.Logit(l1_ratio=1).penalty is None
