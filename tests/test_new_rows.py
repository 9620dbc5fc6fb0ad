"Scoring new rows: their containers, categories that the fit never saw, and gaps."

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

import logit_nb as ln

N = 400
rng = np.random.default_rng(0)
X = pd.DataFrame(
    {"glucose": rng.normal(120, 30, N), "ward": rng.choice(list("abc"), N, p=[0.2, 0.3, 0.5])}
)
y = 1 * (0.04 * (X.glucose - 120) + (X.ward == "b") + rng.logistic(size=N) > 0)
GAPPY = X.assign(glucose=X.glucose.mask(rng.random(N) < 0.1 + 0.1 * y))
NEW = pd.DataFrame({"glucose": [100.0, 100, 100, 100], "ward": ["a", "b", "c", "z"]})

FORMS = {
    "polars": pl.from_pandas,
    "arrow": pa.Table.from_pandas,
    "columns": lambda table: table.to_dict("list"),
    "records": lambda table: table.to_dict("records"),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_container_fits_and_predicts_alike(form):
    peer = sm.Logit(y, sm.add_constant(pd.get_dummies(X, drop_first=True, dtype=float))).fit(disp=0)
    model = ln.Logit().fit(FORMS[form](X), pa.chunked_array([y]))
    assert model.terms_ == ["glucose", "ward[b]", "ward[c]"]
    other_order = FORMS[form](X.assign(note="x")[["note", "ward", "glucose"]])
    assert_allclose(model.predict_proba(other_order)[:, 1], peer.predict())
    assert_allclose(model.summary(other_order, y, robust=True).table.coef, peer.params)
    kept, _ = ln.drop_missing(FORMS[form](GAPPY), y.to_numpy())
    assert type(kept) is type(other_order)


def test_an_arrow_table_comes_back_from_the_imputer_and_opens_the_lab():
    table = pa.Table.from_pandas(GAPPY)
    filled = ln.Imputer().fit_transform(table)
    assert_allclose(filled["glucose"], GAPPY.glucose.fillna(GAPPY.glucose.mean()))
    assert isinstance(filled, pa.Table) and ln.explore(table, y).error is None


def test_one_record():
    model = ln.Logit(missing="mean").fit(X, y)
    right = model.predict_proba(pd.DataFrame({"glucose": [X.glucose.mean()], "ward": ["b"]}))
    assert_allclose(model.predict_proba({"ward": "b", "tags": [1, 2], "glucose": None}), right)
    with pytest.raises(ValueError, match=r"Row 1 of X lacks the keys \['glucose'\].*None"):
        model.predict([{"ward": "b", "glucose": 90}, {"ward": "b", "glucse": 90}])
    with pytest.raises(ValueError, match=r"lacks the columns \['glucose'\]"):
        model.predict({"ward": "b", "glucse": 90})
    with pytest.raises(ValueError, match="no names"):
        ln.Logit().fit(X.to_numpy(), y).predict({"ward": "b", "glucose": 90})


@pytest.mark.parametrize(
    "call",
    [
        ln.Logit().fit,
        ln.LogitCV().fit,
        ln.OnlineLogit().fit,
        ln.drop_missing,
        ln.newton,
        ln.explore,
    ],
)
@pytest.mark.parametrize(
    ("rows", "advice"),
    [(pl.from_pandas(X).lazy(), r"collect\(\)"), ("y ~ glucose", "formula.*columns")],
)
def test_what_holds_no_rows_is_told_what_to_do(call, rows, advice):
    with pytest.raises(ValueError, match=advice):
        call(rows, y)


AVERAGING = [
    ln.Logit(C=1),
    ln.LogitCV(3),
    ln.Logit(unseen="average"),
    *(ln.Logit(missing=missing) for missing in ("mean", "constant", "similar", "model")),
]


@pytest.mark.parametrize("model", AVERAGING, ids=str)
@pytest.mark.parametrize("weights", [None, 1 + 3 * (X.ward == "a")], ids=["plain", "weighted"])
def test_an_unseen_category_is_the_training_average(model, weights):
    model.fit(X, y, weights)
    with pytest.warns(ln.FitWarning, match="'z' in column 'ward'") as caught:
        *known, unseen = model.decision_function(pd.concat([NEW, NEW]))[:4]
    shares = [np.average(X.ward == ward, weights=weights) for ward in "abc"]
    assert len(caught) == 1 and unseen == pytest.approx(np.dot(shares, known))


@pytest.mark.parametrize(
    "model", [ln.Logit(), ln.Logit(missing="drop"), ln.Logit(1, unseen="error")], ids=str
)
def test_a_plain_fit_stops_at_one(model):
    for method in model.fit(X, y).predict, model.marginal_effects:
        with pytest.raises(ValueError, match="'ward' has 'z' in row 3.*unseen='average'"):
            method(NEW)


@pytest.mark.filterwarnings("ignore::logit_nb.FitWarning")
@pytest.mark.parametrize("missing", ["mean", "similar", "model"])
def test_a_rare_category_does_not_spoil_a_search(missing):
    table = GAPPY.assign(ward=GAPPY.ward.mask(GAPPY.index == GAPPY.glucose.isna().idxmax(), "z"))
    for model, key in [
        (ln.Logit(missing=missing), "C"),
        (make_pipeline(ln.Imputer(missing), ln.Logit()), "logit__C"),
    ]:
        search = GridSearchCV(model, {key: [1e-9, 1]}, scoring="neg_log_loss", error_score="raise")
        assert search.fit(table, y).best_params_ == {key: 1}


def test_codes_match_however_they_were_read():
    table = pd.DataFrame(
        {"post": pd.Categorical(X.ward.map({"a": "01230", "b": "02450", "c": "94120"}))}
    )
    model = ln.Logit(C=1).fit(table, y)
    assert_allclose(model.predict_proba({"post": 2450}), model.predict_proba({"post": "02450"}))


def test_constant_gives_gaps_a_term_of_their_own():
    model, gaps = ln.Logit(missing="constant").fit(GAPPY[["glucose"]], y), GAPPY.glucose.isna()
    peer = sm.Logit(y[~gaps], sm.add_constant(GAPPY.glucose[~gaps])).fit(disp=0)
    p, summary = model.predict_proba(GAPPY)[:, 1], str(model.summary())
    assert model.terms_ == ["glucose", "glucose[missing]"]
    assert_allclose(p[gaps], y[gaps].mean())
    assert_allclose(p[~gaps], peer.predict())
    assert f"{gaps.sum()} in glucose with its mean, {GAPPY.glucose.mean():.6g}" in summary
    grid, curve = ln.plot_effect(model, GAPPY, "glucose").lines[0].get_data()
    plt.close("all")
    assert_allclose(curve, peer.predict(sm.add_constant(grid)))
    change = y[gaps].mean() - peer.predict([1, GAPPY.glucose.mean()])[0]
    assert model.marginal_effects(GAPPY).effect["glucose[missing]"] == pytest.approx(change)


@pytest.mark.parametrize("model", [ln.Logit(), ln.Logit(C=0.01), ln.LogitCV(4)], ids=str)
@pytest.mark.parametrize("table", [X, GAPPY], ids=["no gaps", "gaps"])
def test_under_constant_the_origin_of_a_column_decides_nothing(model, table):
    def risk(shift):
        model.set_params(missing="constant").fit(table.assign(glucose=table.glucose + shift), y)
        return model.predict_proba({"glucose": None, "ward": None})

    assert_allclose(risk(1000), risk(0), atol=1e-5)
    if table is X:
        assert model.decision_function({"glucose": None, "ward": None}) == pytest.approx(
            model.decision_function(X).mean()
        )


def test_the_summary_says_what_was_filled_with_what():
    table = GAPPY.assign(ward=GAPPY.ward.mask(GAPPY.index < 7))
    for missing, words in [
        ("mean", "with the category 'c'"),
        ("constant", "with the category 'missing'"),
        ("similar", "from similar rows"),
    ]:
        assert f"7 in ward {words}" in " ".join(
            ln.Logit(missing=missing).fit(table, y).summary().notes
        )
