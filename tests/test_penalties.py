"Ridge, lasso and LogitCV: against glmnet, scikit-learn, and the conditions that define a summit."

import json
import os
import subprocess
import sys

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from answers import scikit_learn
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import softmax
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import log_loss
from sklearn.model_selection import KFold

import logit_nb as ln
from logit_nb.engine import proximal
from logit_nb.newton_method import hill_of


def simulate(n, d, classes=2, seed=0, shared=0.0, density=1.0):
    rng = np.random.default_rng(seed)
    X = (rng.normal(size=(n, d)) + shared * rng.normal(size=(n, 1))) * (
        rng.random((n, d)) < density
    )
    scores = X[:, :3] @ rng.normal(size=(min(d, 3), classes)) / (1 + shared)
    y = (scores + rng.gumbel(size=(n, classes))).argmax(axis=1)
    y[: 2 * classes] = np.arange(2 * classes) % classes
    return X, y


def assert_optimal(model, X, y, weights=None, tol=1e-6):
    "No weight has a slope that its charge does not cancel."
    weights = np.ones(len(y)) if weights is None else weights
    z = X @ model.coef_.T + model.intercept_
    p = softmax(z if z.shape[1] > 1 else np.c_[0 * z, z], axis=1)
    r = (weights[:, None] * ((y[:, None] == model.classes_) - p))[:, -z.shape[1] :]
    squares = weights @ (X.power(2) if scipy.sparse.issparse(X) else X**2)
    sizes, w = np.ones(X.shape[1]), model.coef_
    if model.standardize:
        sizes = np.sqrt(squares / weights.sum() - (weights @ X / weights.sum()) ** 2)
    slope = r.T @ X - (1 - model.l1_ratio) / model.C * sizes**2 * w
    charge = model.l1_ratio / model.C * sizes
    excess = np.where(w == 0, np.abs(slope) - charge, np.abs(slope - charge * np.sign(w)))
    assert (excess <= tol * np.sqrt(squares)).all()
    assert not model.fit_intercept or np.abs(r.sum(axis=0)).max() < tol * weights.sum() ** 0.5


@pytest.mark.parametrize(("name", "tol"), [("saheart", 1e-6), ("spambase", 1e-4)])
def test_glmnets_results(shared, name, tol):
    case = json.loads((shared / f"expected/{name}_glmnet.json").read_text())
    table = pd.read_csv(shared / "real" / case["file"])
    X = table[case["features"]].replace({"Absent": 0, "Present": 1}).to_numpy(float)
    signs = 1 - 2 * table[case["target"]].to_numpy()
    for fit in case["fits"]:
        model = ln.Logit(1 / fit["lambda"] / len(table), fit["alpha"], fit["standardize"])
        model.fit(table[case["features"]], table[case["target"]])
        assert_allclose(np.append(model.intercept_, model.coef_), fit["coef"], atol=tol)
        assert_array_equal(model.coef_[0] == 0, np.equal(fit["coef"][1:], 0))
        z = fit["coef"][0] + X @ fit["coef"][1:]  # glmnet's own deviance clips the probabilities
        assert_allclose(model.deviance_, 2 * np.logaddexp(0, signs * z).sum(), rtol=1e-6)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("l1_ratio", [0, 0.4, 1])
def test_scikit_learns_results(classes, l1_ratio):
    X, y = simulate(150, 8, classes)
    settings = {"C": 0.2, "l1_ratio": l1_ratio, "class_weight": "balanced"}
    peer = scikit_learn(solver="saga", tol=1e-12, max_iter=10**5, random_state=0, **settings)
    model = ln.Logit(**settings).fit(X, y)
    assert_allclose(model.coef_, peer.fit(X, y).coef_, atol=1e-6)
    assert_allclose(model.predict_proba(X), peer.predict_proba(X), atol=1e-6)


def random_case(seed):
    rng = np.random.default_rng(seed)
    n, d, classes = rng.choice([20, 150]), rng.choice([1, 6, 40, 250]), rng.choice([2, 2, 3, 4])
    X, y = simulate(n, d, classes, seed, rng.choice([0, 1, 30]), rng.choice([0.2, 1]))
    X *= 10 ** (rng.uniform(-2, 2, d) * rng.integers(2))
    X[:, -1] = X[:, 0] if rng.random() < 0.3 else X[:, -1]
    weights = (
        rng.integers(0, 4, n) * rng.random(n) + (np.arange(n) < 4) if rng.integers(2) else None
    )
    model = ln.Logit(10 ** rng.uniform(-2, 3), rng.choice([0, 0.05, 0.7, 1, 1]))
    model.set_params(standardize=rng.random() < 0.5, fit_intercept=rng.random() < 0.7)
    return model, scipy.sparse.csr_array(X) if rng.integers(2) else X, y, weights


@pytest.mark.parametrize("seed", [*range(40), 124])
def test_the_fit_is_a_summit(seed):
    model, *rows = random_case(seed)
    assert_optimal(model.fit(*rows), *rows)


@pytest.mark.parametrize("classes", [2, 3])
def test_a_working_set_too_large_to_factor(classes, monkeypatch):
    monkeypatch.setattr(proximal, "MAX_FACTOR", 0)
    X, y = simulate(150, 400, classes, shared=5)
    assert_optimal(ln.Logit(C=10, l1_ratio=0.5).fit(X, y), X, y)


@pytest.mark.parametrize("d", [5, 200])
def test_rows_of_no_weight_and_columns_of_no_use(d):
    X, y = simulate(100, d)
    plain = ln.Logit(C=1, l1_ratio=1, standardize=True).fit(X, y)
    padded = np.r_[np.c_[X + 1e6, np.zeros(100), np.full(100, 0.1)], np.full((9, d + 2), 1e300)]
    model = ln.Logit(C=1, l1_ratio=1, standardize=True)
    model.fit(padded, np.append(y, [0] * 9), np.arange(109) < 100)
    assert_allclose(model.coef_[0], [*plain.coef_[0], 0, 0], atol=1e-6)


@pytest.mark.parametrize(("C", "l1_ratio"), [(10, 1), (100, 0.1)])
def test_text(shared, C, l1_ratio):
    lines = (shared / "real/sms_spam.tsv").read_text("utf-8").strip().split("\n")
    y, texts = np.array([line.split("\t", 1) for line in lines]).T
    X = TfidfVectorizer().fit_transform(texts)
    assert_optimal(ln.Logit(C, l1_ratio).fit(X, y), X, y)


@pytest.mark.parametrize(
    ("d", "classes", "l1_ratio"), [(8, 2, 0), (8, 3, 1), (300, 2, 1), (300, 3, 0)]
)
def test_a_path_is_the_separate_fits(d, classes, l1_ratio):
    X, y = simulate(120, d, classes)
    Cs, intercepts, coefs = ln.logit_path(X, y, Cs=30, l1_ratio=l1_ratio, standardize=True)
    for k in (0, 1, 15, 29):
        model = ln.Logit(Cs[k], l1_ratio, standardize=True).fit(X, y)
        assert_allclose(coefs[k], model.coef_, atol=2e-3)
        assert_allclose(intercepts[k], model.intercept_, atol=2e-3)
    assert not l1_ratio or (not coefs[0].any() and coefs[1].any())


@pytest.mark.parametrize(("classes", "missing"), [(2, "mean"), (3, "model"), (2, "drop")])
def test_each_fold_learns_from_its_own_rows(classes, missing):
    (X, y), rng, Cs = simulate(120, 4, classes), np.random.default_rng(1), [0.03, 0.3, 3]
    X[rng.random(X.shape) < 0.05] = np.nan
    weights = rng.integers(1, 4, 120)
    settings = {
        "l1_ratio": 0.5,
        "standardize": True,
        "class_weight": "balanced",
        "missing": missing,
    }
    model = ln.LogitCV(Cs, cv=KFold(3), **settings).fit(X, y, weights)
    usable = ~np.isnan(X).any(axis=1) | (missing != "drop")
    for losses, split in zip(model.losses_, KFold(3).split(X), strict=True):
        a, b = (rows[usable[rows]] for rows in split)
        votes = weights[b] / np.bincount(y[a], weights[a])[y[b]]
        for loss, C in zip(losses, Cs, strict=True):
            p = ln.Logit(C, **settings).fit(X[a], y[a], weights[a]).predict_proba(X[b])
            assert_allclose(loss, log_loss(y[b], p, sample_weight=votes), rtol=1e-4)
    assert_allclose(model.coef_, ln.Logit(model.C_, **settings).fit(X, y, weights).coef_, atol=1e-7)


def test_the_rules_and_the_report():
    X, y = simulate(200, 20)
    best, lean = (ln.LogitCV(l1_ratio=1, rule=rule).fit(X, y) for rule in ("best", "one_se"))
    mean, se = best.losses_.mean(axis=0), best.losses_.std(axis=0, ddof=1) / 5**0.5
    assert best.C_ == best.Cs_[mean.argmin()]
    assert lean.C_ == best.Cs_[mean <= (mean + se)[mean.argmin()]].min() < best.C_
    assert_array_equal(lean.coef_path_[lean.Cs_ == lean.C_][0], lean.coef_)
    assert "5 folds" in lean.summary().notes[-1] and lean.summary().table.p.isna().all()
    assert lean.plot_path().get_xscale() == lean.plot_curve().get_xscale() == "log"
    plt.close("all")
    sparse = ln.LogitCV(l1_ratio=1, missing="mean").fit(scipy.sparse.csr_array(X), y)
    assert_allclose(sparse.losses_, best.losses_, rtol=1e-4)


@pytest.mark.parametrize("rare", ["a", "m", "z"])
def test_a_category_and_a_class_that_a_fold_never_saw(rare):
    X, y = simulate(90, 2)
    table = pd.DataFrame({"x": X[:, 0], "g": np.where(X[:, 1] > 0, "k", "p")})
    table.loc[0, "g"], y[1] = rare, 2
    model = ln.LogitCV([1.0], cv=KFold(3)).fit(table, y)
    coded = np.c_[table.x, table.g == "p"].astype(float)
    coded[0, 1] = coded[30:, 1].mean()
    p = ln.Logit(C=1).fit(coded[30:], y[30:]).predict_proba(np.delete(coded[:30], 1, axis=0))
    assert_allclose(model.losses_[0, 0], log_loss(np.delete(y[:30], 1), p), rtol=1e-4)
    assert model.coef_path_.shape == (1, 3, 3)


def test_grouped_counts_are_validated_as_their_cases():
    X, _ = simulate(40, 3)
    ones = np.random.default_rng(0).binomial(5, ln.sigmoid(X[:, 0]))
    splits = list(KFold(4).split(X))
    grouped = ln.LogitCV(8, cv=splits).fit(X, ones, trials=5)
    doubled = [(np.r_[a, a + 40], np.r_[b, b + 40]) for a, b in splits]
    cases = ln.LogitCV(8, cv=doubled).fit(np.r_[X, X], np.repeat([1, 0], 40), np.r_[ones, 5 - ones])
    assert_allclose(grouped.losses_, cases.losses_, rtol=1e-5)


BAD = {
    "Cs": [1, 0.5, [], [0, 1], [np.inf], "many"],
    "cv": [1, 99, "five", 2.5, []],
    "rule": ["1se"],
}
BAD |= {"l1_ratio": [2, [0.5]], "fit_intercept": ["no"]}


@pytest.mark.parametrize(("name", "value"), [(name, v) for name in BAD for v in BAD[name]])
def test_a_bad_setting_is_named(name, value):
    with pytest.raises(ValueError, match=name):
        ln.LogitCV(**{name: value}).fit(*simulate(30, 2))


def test_one_positive_cannot_be_cross_validated():
    with pytest.raises(ValueError, match="two rows each"):
        ln.LogitCV().fit(simulate(30, 2)[0], np.arange(30) == 0)


CHECKS = """
from sklearn.utils.estimator_checks import check_estimator
import logit_nb as ln
for model in ln.Logit(C=1), ln.Logit(C=1, l1_ratio=1), ln.LogitCV(Cs=4, cv=3):
    results = check_estimator(model, on_fail=None)
    assert len(results) > 55
    assert not (failed := [r for r in results if r["status"] != "passed"]), failed
"""


def test_scikit_learns_checks():
    env = os.environ | {"SCIPY_ARRAY_API": "1"}  # SciPy reads this once, when it is imported
    done = subprocess.run([sys.executable, "-c", CHECKS], env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-3000:]


@pytest.mark.parametrize(
    ("n", "d", "shared", "classes"),
    [(2000, 12, 1, 2), (900, 130, 1, 2), (120, 600, 0, 2), (120, 600, 3, 2), (100, 200, 1, 3)],
)
def test_points_of_a_path_are_as_near_the_summit_as_promised(n, d, shared, classes):
    X, y = simulate(n, d, classes, shared=shared)
    X[::50] *= 8
    Cs, intercepts, coefs = ln.logit_path(X, y, Cs=60, l1_ratio=1)

    def cost(C, intercept, coef):
        z = X @ coef.T + intercept
        p = softmax(z if classes > 2 else np.c_[0 * z, z], axis=1)
        return np.abs(coef).sum() / C - np.log(p[np.arange(n), y]).sum()

    null = cost(1, intercepts[0], coefs[0])
    for C, *point in list(zip(Cs, intercepts, coefs, strict=True))[3::7]:
        assert_optimal(best := ln.Logit(C, l1_ratio=1).fit(X, y), X, y)
        assert cost(C, *point) - cost(C, best.intercept_, best.coef_) < 1e-7 * null


@pytest.mark.parametrize("unit", [1e-30, 1e30])
def test_a_wide_lasso_in_units_beyond_float32(unit):
    X, y = simulate(60, 300)
    plain = ln.Logit(C=20, l1_ratio=0.5, standardize=True).fit(X, y)
    scaled = ln.Logit(C=20, l1_ratio=0.5, standardize=True).fit(X * unit, y)
    assert_allclose(scaled.coef_ * unit, plain.coef_, atol=1e-6)


def test_an_old_curvature_never_understates_the_promise():
    X, y = simulate(200, 5)
    hill = hill_of(X, y)
    for a, b in np.random.default_rng(0).normal(size=(30, 2, 5)):
        old, new = hill.at(a), hill.at(a + b / 5)
        step = np.linalg.solve(old.curvature, new.gradient)
        bound = new.gradient @ step + hill.understatement(old, new, step)
        assert new.gradient @ np.linalg.solve(new.curvature, new.gradient) <= bound
