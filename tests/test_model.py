import warnings

import numpy as np
import pandas as pd
import polars as pl
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit, log_expit

import logit_nb as ln


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_any_finite_score_is_quiet_and_right(z):
    with warnings.catch_warnings(action="error"):
        assert ln.sigmoid(z) == pytest.approx(expit(z), rel=1e-12, abs=1e-300)
        assert ln.log_likelihood([[z]], [1], [1]) == pytest.approx(log_expit(z), abs=1e-300)
        assert np.isfinite(ln.gradient([[z]], [0], [1])).all()


def test_likelihood_and_gradient_match_statsmodels(points):
    X, y = points
    peer, w = sm.Logit(y, X), np.array([2, 0.3, -0.5])
    assert ln.log_likelihood(X, y, w) == pytest.approx(peer.loglike(w), rel=1e-12)
    np.testing.assert_allclose(ln.gradient(X, y, w), peer.score(w), rtol=1e-12)
    np.testing.assert_allclose(ln.newton(X, y).weights, peer.fit(disp=0).params, rtol=1e-9)


@pytest.mark.parametrize("form", [np.ndarray.tolist, np.asfortranarray, pd.DataFrame, pl.DataFrame])
def test_lists_and_frames(points, form):
    X, y = points
    assert np.array_equal(ln.gradient_ascent(form(X), y == 1).path, ln.gradient_ascent(X, y).path)


@pytest.mark.parametrize("w", [[1, 1], [1, 0]])
@pytest.mark.parametrize("bad, word", [(np.nan, "NaN"), (np.inf, "infinite")])
def test_scoring_names_a_bad_cell(w, bad, word):
    with pytest.raises(ValueError, match=rf"X\[1, 1\] is {word}"):
        ln.classify([[1, 2], [1, bad]], w)


def test_forgetting_the_ones_is_explained():
    with pytest.raises(ValueError, match="with_intercept"):
        ln.probability([[1, 2]], [1, 2, 3])
