"Counts, sampling weights and class weights, against R's svyglm and statsmodels."

import json

import dask.array as da
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import scipy.sparse
import statsmodels.api as sm
from answers import scikit_learn
from numpy.testing import assert_allclose

import logit_nb as ln

pytestmark = pytest.mark.filterwarnings("ignore::logit_nb.FitWarning")
N = 300
rng = np.random.default_rng(0)
X = rng.normal(size=(N, 2))
y = 1 * (X[:, 0] + rng.logistic(size=N) > 1)
THREE = y + (rng.random(N) < 0.3)
W = rng.uniform(0.2, 5, N)
APISTRAT = [0.0640427001458, -0.00358817632436, 0.1253817337794]  # svyglm's p and confint
GROUPED = [0.61561161482, 0.0383043400057, 3.68777508272e-06]  # its estimate, error and p
CORRECTION = (N / (N - 1)) ** 0.5


def hc0(weights):
    family = sm.families.Binomial()
    return sm.GLM(y, sm.add_constant(X), family, var_weights=weights).fit(cov_type="HC0", tol=1e-13)


def test_a_survey_matches_svyglm(shared):
    right = json.loads((shared / "expected/apistrat_weights.json").read_text())
    table = pd.read_csv(shared / "real/apistrat.csv")
    rows = table[right["features"]], table[right["target"]]
    model = ln.Logit().fit(*rows, table.pw)
    for summary in model.summary(), model.summary(*rows, robust=True, sample_weight=table.pw):
        assert_allclose(summary.table[["coef", "se"]].T, [right["coef"], right["se"]], rtol=1e-6)
        assert_allclose(summary.table.loc["mobility", ["p", "low", "high"]], APISTRAT, rtol=1e-6)
        assert "sampling weights, and total 6,194" in str(summary)
    nearly_whole = ln.Logit().fit(*rows, 100 * table.pw)  # such as 4420.9999
    assert_allclose(nearly_whole.summary().table.se, right["se"], rtol=1e-6)


def test_weighted_groups_match_svyglm():
    successes, trials = [1, 3, 2, 6, 5, 9, 7, 11], [10, 12, 8, 14, 9, 13, 9, 12]
    weights = [1.5, 0.5, 2.25, 1, 3.5, 0.75, 1.25, 2]
    table = ln.Logit().fit(np.arange(8)[:, None], successes, weights, trials).summary().table
    assert_allclose(table.loc["x0", ["coef", "se", "p"]], GROUPED, rtol=1e-6)


@pytest.mark.parametrize(
    "form", [np.asarray, scipy.sparse.csr_array, lambda X: da.from_array(X, 70)]
)
def test_the_default_errors_are_the_sandwich(form):
    table = ln.Logit().fit(form(X), y, W).summary().table
    assert_allclose(table.se, hc0(W).bse * CORRECTION, rtol=1e-6)


def test_the_sandwich_of_three_classes():
    model = ln.Logit().fit(X, THREE, W)
    peer, w = sm.MNLogit(THREE, sm.add_constant(X)), model.summary().table.coef.to_numpy()

    def gradient(w):
        return W @ peer.score_obs(w)

    assert_allclose(gradient(w), 0, atol=1e-6)
    bread = np.linalg.inv([(gradient(w - h) - gradient(w + h)) / 2e-5 for h in 1e-5 * np.eye(6)])
    pulls = W[:, None] * peer.score_obs(w)
    right = np.sqrt(np.diag(bread @ pulls.T @ pulls @ bread)) * CORRECTION
    assert_allclose(model.summary().table.se, right, rtol=1e-6)


def test_whole_numbers_are_counts_unless_they_are_declared_otherwise():
    whole, family = np.ceil(W), sm.families.Binomial()
    counted = sm.GLM(y, sm.add_constant(X), family, freq_weights=whole).fit(tol=1e-13)
    for weights in whole, whole / 49 * 49, (whole / 7).astype("f4") * np.float32(7):
        summary = ln.Logit().fit(X, y, weights).summary()
        assert_allclose(summary.table.se, counted.bse, rtol=1e-6)
        assert f"counts of repeated rows, and total {whole.sum():.0f}" in str(summary)
    sampled = ln.Logit(weighting="sampling").fit(X, y, whole).summary().table
    assert_allclose(sampled.se, hc0(whole).bse * CORRECTION, rtol=1e-6)
    halves = ln.Logit(weighting="counts").fit(X, y, whole / 2).summary().table
    assert_allclose(halves.se, counted.bse * 2**0.5, rtol=1e-6)
    assert ln.Logit().fit(X, y, 1e7 + W).aic_ is None


@pytest.mark.parametrize("scale", [1e-9, 1 / W.sum(), 1e6])
@pytest.mark.parametrize("labels", [y, THREE, 1 * (X[:, 0] > 0)], ids=["two", "three", "separated"])
@pytest.mark.parametrize("settings", [{}, {"firth": True}, {"class_weight": "balanced"}], ids=str)
def test_nothing_depends_on_the_scale(scale, labels, settings):
    usual, scaled = (ln.Logit(**settings).fit(X, labels, W * s) for s in (1, scale))
    assert_allclose(scaled.summary().table, usual.summary().table, rtol=1e-5)
    assert_allclose(scaled.marginal_effects(X, W * scale), usual.marginal_effects(X, W), rtol=1e-5)
    assert_allclose([scaled.loglik_, scaled.deviance_], [usual.loglik_, usual.deviance_], rtol=1e-6)


def test_equal_weights_leave_a_firth_fit_as_it_is():
    rows = np.c_[X, (y == 0) & (np.arange(N) < 9)]
    plain = ln.Logit().fit(rows, y).summary().table
    for model in ln.Logit().fit(rows, y, 1 / N), ln.Logit(class_weight={0: 9, 1: 9}).fit(rows, y):
        assert model.separated_ == ["x2"] and "profile" not in str(model.summary())
        assert_allclose(model.summary().table.coef, plain.coef, rtol=1e-6)
        assert_allclose(model.summary().table.se, plain.se * CORRECTION, rtol=1e-6)


@pytest.mark.parametrize("weighting", ["auto", "counts", "sampling"])
def test_class_weights_are_never_counts(weighting):
    table = ln.Logit(class_weight={0: 1, 1: 5}, weighting=weighting).fit(X, y).summary().table
    assert_allclose(table.se, hc0(1 + 4 * y).bse * CORRECTION, rtol=1e-6)


def test_a_two_by_two_table_keeps_its_error_under_class_weights():
    table = (
        ln.Logit(class_weight="balanced").fit([[0], [1]], [3, 9], trials=[150, 120]).summary().table
    )
    assert table.se["x0"] ** 2 == pytest.approx((1 / 3 + 1 / 147 + 1 / 9 + 1 / 111) * 270 / 269)
    summary = ln.Logit().fit([[0], [1]], [3, 9], [0.5, 1.5], trials=[150, 120]).summary()
    assert summary.table.se.isna().all() and "no errors" in str(summary)


@pytest.mark.parametrize(("weights", "class_weight"), [(W, None), (None, "balanced")])
def test_what_does_not_hold_is_refused_or_left_out(weights, class_weight):
    small, model = (ln.Logit(class_weight=class_weight).fit(A, y, weights) for A in (X[:, :1], X))
    assert model.aic_ is None and "AIC are left out" in str(model.summary())
    with pytest.raises(ValueError, match="likelihood-ratio test.*sampling weights"):
        ln.likelihood_ratio(small, model)
    with pytest.raises(ValueError, match="Profile.*sampling weights"):
        model.summary(X, y, interval="profile", sample_weight=weights)


@pytest.mark.parametrize("weighting", ["auto", "sampling"])
def test_a_penalty_meets_the_weights_as_they_are(weighting):
    peer = scikit_learn(C=0.5, tol=1e-12).fit(X, y, W / 100)
    model = ln.Logit(C=0.5, weighting=weighting).fit(X, y, W / 100)
    assert_allclose(model.coef_, peer.coef_, atol=1e-6)


def test_an_effect_plot_weighs_its_rows():
    model, weights = ln.Logit().fit(X, y, W), np.exp(2 * X[:, 0])
    grid, curve = ln.plot_effect(model, X, 1, sample_weight=weights).lines[0].get_data()
    plt.close("all")
    with pytest.warns(ln.FitWarning, match="equal weights"):
        model.marginal_effects(X)
    p = hc0(W).predict(np.c_[np.ones(N), X[:, 0], np.full(N, grid[7])])
    assert curve[7] == pytest.approx(np.average(p, weights=weights))


@pytest.mark.parametrize("kind", ["f8", "f4"])
def test_counts_that_are_whole_but_for_rounding(kind):
    dose, size = np.arange(6.0)[:, None], np.array([20, 25, 49, 22, 23, 21])
    successes = np.array([0, 7, 1, 15, 19, 21])
    share = (successes / size).astype(kind)
    right = sm.GLM(
        np.c_[successes, size - successes], sm.add_constant(dose), sm.families.Binomial()
    ).fit()
    model = ln.Logit().fit(dose, share * size, trials=size / 49 * 49)
    assert_allclose([model.coef_[0, 0], model.loglik_], [right.params[1], right.llf], rtol=1e-7)
    with pytest.raises(ValueError, match="Row 3 has 14.5"):
        ln.Logit().fit(dose, share * size - [0, 0, 0, 0.5, 0, 0], trials=size)
