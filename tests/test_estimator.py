"Logit as its users meet it: scikit-learn's tools, forms of input, weights, gaps and mistakes."

import os
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import logit_nb as ln

N = 200
rng = np.random.default_rng(0)
X = rng.normal(size=(N, 3)).astype(np.float32).astype(float)
GROUP = rng.choice(["a", "b", "c"], N)
y = (rng.random(N) < expit(X @ [1, -1, 0.5] - 0.5)).astype(int)
REPEATS, TRIALS = rng.integers(0, 4, N), rng.integers(0, 6, N)
SUCCESSES = rng.binomial(TRIALS, expit(X[:, 0]))
GAPPY = np.where(rng.random(X.shape) < 0.05, np.nan, X)
FRAME = pd.DataFrame(X, columns=["u", "v", "w"])
for array in (X, y, REPEATS, TRIALS, SUCCESSES, GAPPY):
    array.flags.writeable = False  # so that a fit which changes its input fails


def glm(X, y, **options):
    return sm.GLM(y, sm.add_constant(X), sm.families.Binomial(), **options).fit(tol=1e-12)


def weights(model):
    return np.append(model.intercept_, model.coef_)


def agrees(model, peer):
    assert_allclose(weights(model), peer.params, atol=1e-7)
    assert_allclose(np.linalg.norm(model.result_.root, axis=1), peer.bse, rtol=1e-5)


PLAIN = glm(X, y)

CHECKS = """
from sklearn.utils.estimator_checks import check_estimator
import logit_nb as ln
for model in ln.Logit(), ln.Logit(missing="mean"):
    results = check_estimator(model, on_fail=None)
    assert len(results) > 55
    for result in results:
        if result["check_name"].startswith("check_sample_weight_equivalence_"):
            assert result["status"] == "passed" or "Use fewer columns" in str(result["exception"])
        else:
            assert result["status"] == "passed", result
"""


def test_scikit_learns_checks():
    env = os.environ | {"SCIPY_ARRAY_API": "1"}  # SciPy reads this once, when it is imported
    done = subprocess.run([sys.executable, "-c", CHECKS], env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-3000:]


def test_pipeline_search_pickle_and_clone():
    pipeline = make_pipeline(StandardScaler(), ln.Logit()).fit(X, y)
    assert_allclose(pipeline.predict_proba(X)[:, 1], PLAIN.fittedvalues, atol=1e-8)
    table = pd.DataFrame(GAPPY).assign(group=GROUP)
    grid = {"missing": ["mean", "model"], "class_weight": [None, "balanced"]}
    search = GridSearchCV(ln.Logit(), grid, scoring="roc_auc", cv=3, error_score="raise")
    best = search.fit(table, np.array(["no", "yes"])[y]).best_estimator_
    assert search.best_score_ > 0.7
    assert_array_equal(pickle.loads(pickle.dumps(best)).predict(table), best.predict(table))
    assert clone(best).get_params() == best.get_params()
    with pytest.raises(NotFittedError):
        clone(best).predict(table)


FORMS = {
    "list": X.tolist(),
    "fortran": np.asfortranarray(X),
    "strided": np.repeat(X, 2, axis=1)[:, ::2],
    "reversed": X[::-1].copy()[::-1],
    "float32": X.astype(np.float32),
    "big-endian": X.astype(">f8"),
    "object": X.astype(object),
    "text": X.astype(str),
    "masked": np.ma.masked_array(X),
    "pandas": FRAME,
    "nullable": FRAME.astype("Float64"),
    "polars": pl.DataFrame(X),
    "polars32": pl.DataFrame(X.astype(np.float32)),
}


@pytest.mark.parametrize("form", FORMS)
def test_forms_of_numbers(form):
    model = ln.Logit().fit(FORMS[form], y)
    agrees(model, PLAIN)
    assert_allclose(model.predict_proba(FORMS[form])[:, 1], PLAIN.fittedvalues, atol=1e-7)


def test_forms_of_categories():
    peer = glm(np.column_stack([X, GROUP == "b", GROUP == "c"]), y)
    tables = [FRAME.assign(g=GROUP).astype({"g": t}) for t in (object, "string", "category")]
    polars = pl.DataFrame(X, schema=["u", "v", "w"]).with_columns(g=pl.Series(GROUP))
    tables += [polars.cast({"g": t}) for t in (pl.String, pl.Categorical, pl.Enum(["a", "b", "c"]))]
    for table in tables:
        model = ln.Logit().fit(table, y)
        agrees(model, peer)
        assert model.terms_ == ["u", "v", "w", "g[b]", "g[c]"]
        for other in tables:
            shuffled = other[["g", "w", "u", "v"]]
            assert_allclose(model.predict_proba(shuffled)[:, 1], peer.fittedvalues, atol=1e-7)


def test_numbered_columns_are_never_mixed_up():
    table = pd.DataFrame(X)
    model = ln.Logit().fit(table[[2, 1, 0]], y)
    assert_allclose(model.predict_proba(table)[:, 1], PLAIN.fittedvalues, atol=1e-7)
    with pytest.raises(ValueError, match="out of order"):
        ln.Logit().fit(table, y).predict(table[[2, 1, 0]])


PAIRS = [(False, True), (-1, 1), (1, 2), (0.5, 1.5), ("no", "yes"), ("0", "1"), ("<50", ">50")]


@pytest.mark.parametrize("pair", [*PAIRS, (" <=50K", " >50K"), ("否", "是")])
@pytest.mark.parametrize("form", [list, np.array, pd.Series, pd.Categorical, pd.array, pl.Series])
def test_any_two_labels_come_back_as_they_went_in(pair, form):
    labels = form([pair[k] for k in y])
    model = ln.Logit().fit(X, labels)
    agrees(model, PLAIN)
    assert [(c, type(c)) for c in model.classes_.tolist()] == [(c, type(c)) for c in pair]
    guesses = PLAIN.fittedvalues > 0.5
    assert model.predict(X).tolist() == [pair[k] for k in guesses.tolist()]
    assert model.score(X, labels) == np.mean(guesses == y)


def test_three_labels_that_look_like_numbers_stay_text():
    labels = np.resize(["1", "2", "10"], N)
    assert ln.Logit().fit(X, labels).classes_.tolist() == ["1", "10", "2"]


@pytest.mark.parametrize("gap", [None, np.nan, pd.NA, " "])
def test_untidy_and_absent_labels(gap):
    labels = [gap] * 5 + [["no", "No ", "yes", "YES"][2 * k + i % 2] for i, k in enumerate(y[5:])]
    with pytest.warns(ln.FitWarning, match="want of a label: 5"):
        model = ln.Logit().fit(X, labels)
    agrees(model, peer := glm(X[5:], y[5:]))
    assert model.score(X, labels) == pytest.approx(np.mean((peer.fittedvalues > 0.5) == y[5:]))


@pytest.mark.parametrize("class_weight", [None, "balanced", {1: 3}])
@pytest.mark.parametrize("repeats", [None, REPEATS])
@pytest.mark.parametrize("grouped", [False, True])
def test_weights_and_counts_act_as_repeated_rows(class_weight, repeats, grouped):
    ones, trials = (SUCCESSES, TRIALS) if grouped else (y, 1)
    counts = np.array([trials - ones, ones]) * (1 if repeats is None else repeats)
    rows, labels = (np.repeat(a, counts.ravel(), 0) for a in (np.r_[X, X], np.repeat([0, 1], N)))
    factors = np.array([1, 3 if class_weight else 1])
    if class_weight == "balanced":
        factors = len(labels) / 2 / np.bincount(labels)
    model = ln.Logit(class_weight=class_weight).fit(X, ones, repeats, trials if grouped else None)
    if class_weight is None:
        return agrees(model, glm(rows, labels))
    peer = sm.GLM(
        labels, sm.add_constant(rows), sm.families.Binomial(), var_weights=factors[labels]
    )
    peer, n = peer.fit(tol=1e-12, cov_type="HC0"), len(labels)
    assert_allclose(weights(model), peer.params, atol=1e-7)
    assert_allclose(model.summary().table.se, peer.bse * (n / (n - 1)) ** 0.5, rtol=1e-5)


def test_grouped_counts_report_the_binomial_likelihood():
    peer = glm(X[TRIALS > 0], np.column_stack([SUCCESSES, TRIALS - SUCCESSES])[TRIALS > 0])
    model = ln.Logit().fit(X, SUCCESSES, trials=TRIALS)
    assert_allclose([model.loglik_, model.deviance_], [peer.llf, peer.deviance])


@pytest.mark.parametrize("junk", [0.0, 1e12, 1e300, np.nan, np.inf])
def test_rows_of_weight_zero_count_for_nothing(junk):
    rows, labels = np.vstack([np.full((300, 3), junk), X]), np.append(np.full(300, 7), y)
    model = ln.Logit().fit(rows, labels, labels != 7)
    agrees(model, PLAIN)
    assert model.classes_.tolist() == [0, 1]


def test_rows_of_weight_zero_hide_no_redundancy_or_separation_and_add_no_category():
    counts = np.arange(N) >= 10
    with pytest.warns(ln.FitWarning, match="Redundant.*twin"):
        ln.Logit().fit(FRAME.assign(twin=X[:, 0] * counts), y, counts)
    with pytest.warns(ln.FitWarning, match="separated"):
        ln.Logit().fit(X, (X[:, 0] > 0) == counts, counts)
    model = ln.Logit().fit(FRAME.assign(g=np.where(counts, GROUP, "Z")), y, counts)
    assert model.terms_[3:] == ["g[b]", "g[c]"]


@pytest.mark.parametrize("missing", ["error", "drop"])
def test_without_a_filler_an_incomplete_row_is_not_scored(missing):
    with pytest.raises(ValueError, match=r"'x1' \(\d+\).*missing='mean'"):
        ln.Logit(missing=missing).fit(X, y).predict(GAPPY)


def test_dropping():
    whole = ~np.isnan(GAPPY).any(axis=1)
    model = ln.Logit(missing="drop").fit(GAPPY, y)
    agrees(model, glm(X[whole], y[whole]))
    assert model.n_dropped_ == N - whole.sum()


@pytest.mark.parametrize("missing", ["mean", "similar", "model"])
def test_a_filler_serves_the_fit_and_new_rows(missing):
    by_hand = {"mean": np.nanmean(GAPPY, axis=0)}
    guesses = by_hand.get(missing, ln.Imputer(missing).fit_transform(GAPPY))
    peer = glm(np.where(np.isnan(GAPPY), guesses, GAPPY), y)
    model = ln.Logit(missing=missing).fit(GAPPY, y)
    agrees(model, peer)
    assert model.n_filled_ == np.isnan(GAPPY).sum()
    assert_allclose(model.predict_proba(GAPPY[:40])[:, 1], peer.fittedvalues[:40], atol=1e-7)
    assert ln.Logit(missing=missing).fit(X, y).predict(GAPPY).shape == (N,)
    with pytest.raises(ValueError, match="infinite"):
        model.predict([[np.inf, 0, np.nan]])


@pytest.mark.parametrize("missing", ["drop", "mean", "constant"])
def test_a_weight_repeats_a_row_with_gaps_too(missing):
    table = pd.DataFrame(GAPPY).assign(g=np.where(np.arange(N) < 30, None, GROUP))
    repeats = REPEATS * np.where(GROUP == "a", 3, 1)
    rows = np.repeat(np.arange(N), repeats)
    weighted = ln.Logit(missing=missing).fit(table, y, repeats)
    repeated = ln.Logit(missing=missing).fit(table.iloc[rows], y[rows])
    assert_allclose(weights(weighted), weights(repeated), atol=1e-7)


@pytest.mark.parametrize("missing", ["error", "drop", "mean", "constant", "model"])
def test_the_model_holds_no_training_rows(missing):
    def size(times):
        table = pd.concat([FRAME.assign(g=GROUP)] * times)
        model = ln.Logit(missing=missing).fit(table, np.tile(y, times), np.tile(REPEATS, times))
        return len(pickle.dumps(model))

    assert size(20) < size(1) + 50 < 4000


MISTAKES = [
    ((X[:, 0], y), "Reshape your data"),
    ((X[:0], y[:0]), "empty"),
    ((X, y[1:]), "one label a row"),
    ((X, np.column_stack([y, y])), "one label a row"),
    ((FRAME, "u"), "not their name"),
    ((FRAME, y, "u"), "not their name"),
    ((X, X[:, 0]), "continuous"),
    ((X, np.ones(N)), "one class"),
    ((X, y, y), "one class"),
    ((X, [None] * N), "no class"),
    ((X, np.full(N, np.nan)), "no class"),
    ((X, np.where(y, np.inf, 0)), "infinity"),
    ((X, y, -REPEATS), "zero or more"),
    ((X, y, np.zeros(N)), "weight is zero"),
    ((X, y, REPEATS[1:]), "one a row"),
    ((X, TRIALS + 1, None, TRIALS), "count successes"),
    ((X, y / 2, None, 4), "count successes"),
    ((X, TRIALS, None, TRIALS), "one class"),
    ((X[:3], [0, 1, 0]), "fewer columns"),
    ((GAPPY, y), "missing='drop'"),
    ((FRAME.assign(v=np.inf), y), "'v', row 0, is infinite"),
    ((FRAME.assign(day=pd.Timestamp(2020, 1, 1)), y), "'day' holds dates"),
    ((FRAME.assign(who=[f"name {i}" for i in range(N)]), y), "'who' looks like identifiers"),
    ((FRAME[["u", "u"]], y), "More than one column"),
]


@pytest.mark.parametrize(("arguments", "message"), MISTAKES)
def test_a_mistake_is_named_and_leaves_the_last_fit_alone(arguments, message):
    model = ln.Logit().fit(FRAME.assign(g=GROUP), y)
    before = pickle.dumps(model)
    with pytest.raises(ValueError, match=message):
        model.fit(*arguments)
    assert pickle.dumps(model) == before


@pytest.mark.parametrize("name", ["missing", "firth", "fit_intercept", "class_weight"])
@pytest.mark.parametrize("value", ["sometimes", {2: 1}, [1, 2]])
def test_a_bad_setting_is_named(name, value):
    with pytest.raises(ValueError, match=name):
        ln.Logit(**{name: value}).fit(X, y)


def test_a_refit_forgets_the_last_table():
    model = ln.Logit(missing="mean").fit(FRAME, y).set_params(missing="error").fit(X[:, :2], y)
    assert not hasattr(model, "feature_names_in_")
    with pytest.raises(ValueError, match="missing values"):
        model.predict(GAPPY[:, :2])


def test_a_column_of_one_category_leaves_only_the_intercept():
    table = pd.DataFrame({"g": ["a"] * N})
    assert_allclose(ln.Logit().fit(table, y).predict_proba(table)[:, 1], y.mean())
