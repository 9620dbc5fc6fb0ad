import numpy as np
import pandas as pd
import pytest
from answers import scikit_learn, weights
from numpy.testing import assert_allclose
from scipy.special import log_softmax
from sklearn.datasets import load_digits, load_wine

import logit_nb as ln


@pytest.mark.parametrize("load", [load_digits, load_wine])
@pytest.mark.parametrize("options", [{}, {"class_weight": "balanced"}, {"fit_intercept": False}])
def test_ridge_matches_scikit_learn(load, options):
    X, y = load(return_X_y=True)
    X, y, times = X[:500], y[:500], np.random.default_rng(0).integers(0, 3, len(y))[:500]
    ours = ln.Logit(C=0.5, **options).fit(X, y, times)
    peer = scikit_learn(C=0.5, solver="newton-cholesky", tol=1e-12, **options)
    peer.fit(X, y, times)
    assert_allclose(ours.coef_, peer.coef_, atol=1e-6)
    assert_allclose(ours.predict_log_proba(X), peer.predict_log_proba(X), atol=1e-4)


def test_the_glass_is_flagged_and_gets_firths_maximum(shared):
    X = pd.read_csv(shared / "real" / "fgl.csv")
    y = X.pop("type")
    with pytest.warns(ln.FitWarning, match="separated"):
        model = ln.Logit().fit(X, y)
    assert {"K", "Ba", "Fe"} <= set(model.separated_)
    A, own = ln.with_intercept(X), y.to_numpy()[:, None] == model.classes_

    def firth(w):
        log_p = log_softmax(np.column_stack([0 * A[:, 0], A @ w.reshape(5, -1).T]), axis=1)
        p = np.exp(log_p[:, 1:])
        W, centred = p[:, :, None] * (np.eye(5) - p[:, None]), A - A.mean(0) * (np.arange(10) > 0)
        H = np.einsum("iab,ij,ik->ajbk", W, centred, centred, optimize=True).reshape(50, 50)
        return log_p[own].sum() + np.linalg.slogdet(H)[1] / 2

    w = weights(model)
    assert firth(w) == pytest.approx(model.firth_loglik_, abs=1e-6)
    slopes = [(firth(w + nudge) - firth(w - nudge)) / 2e-3 for nudge in 1e-3 * model.result_.root.T]
    assert np.abs(slopes).max() < 1e-4


def test_a_large_fit_with_a_rare_class_is_level():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(60_000, 4)) * [1e-6, 1, 1e6, 1] + [0, 0, 0, 1e4]
    y = (np.outer(X[:, 1], [0, 1, 2]) + [0, 0, -9] + rng.gumbel(size=(60_000, 3))).argmax(axis=1)
    residual = (y[:, None] == np.arange(3)) - ln.Logit().fit(X, y).predict_proba(X)
    assert np.abs(ln.with_intercept((X - X.mean(0)) / X.std(0)).T @ residual).max() < 1e-5
