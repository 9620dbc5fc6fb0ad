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


@pytest.fixture(scope="module")
def large():
    rng = np.random.default_rng(0)
    X = np.float32(5 * rng.normal(size=(150_001, 4))).astype(float)
    return X, rng.integers(0, 2, 150_001), rng.normal(size=4)


@pytest.mark.parametrize(
    "form", [np.asarray, np.asfortranarray, np.float32, pd.DataFrame, pl.DataFrame]
)
def test_large_inputs_match_scipy_and_statsmodels(large, form):
    X, y, w = large
    z = X @ w
    np.testing.assert_allclose(ln.sigmoid(form(X)), expit(X), rtol=1e-14)
    np.testing.assert_allclose(ln.probability(form(X), w), expit(z), rtol=1e-12)
    np.testing.assert_allclose(ln.gradient(form(X), y, w), sm.Logit(y, X).score(w), rtol=1e-11)
    height = log_expit((2 * y - 1) * z).sum()
    assert ln.log_likelihood(form(X), y, w) == pytest.approx(height, rel=1e-12)
    assert ln.log_likelihood(X=form(X), y=y, w=w) == pytest.approx(height, rel=1e-12)


def test_one_very_long_row_is_one_probability():
    assert ln.probability(np.ones(2**19), np.full(2**19, 2.0**-19)) == pytest.approx(expit(1))


def test_errors_in_a_large_input_name_its_own_rows(large):
    X, y, w = large
    with pytest.raises(ValueError, match="X has 150001 rows"):
        ln.gradient(X, np.append(y, 1), w)
    X = X.copy()
    X[140_000, 2] = np.nan
    with pytest.raises(ValueError, match=r"X\[140000, 2\] is NaN"):
        ln.log_likelihood(X, y, w)


@pytest.mark.parametrize("last", [[1, True], (0.5, 2), [None, 1.0], ["2.5", 1.0]])
def test_a_long_list_is_read_as_numpy_reads_it(last):
    rows = [[0.1, 7]] * 30 + [last]
    np.testing.assert_array_equal(ln.with_intercept(rows)[:, 1:], np.array(rows, dtype=float))


@pytest.mark.parametrize("last", [[1.0], [1.0, 2.0, 3.0], [1j, 1.0], ["a", 1.0], 4.0])
def test_a_long_list_with_a_bad_last_row_is_refused(last):
    with pytest.raises(ValueError, match="real numbers, in rows of equal length"):
        ln.with_intercept([[0.1, 7]] * 30 + [last])
