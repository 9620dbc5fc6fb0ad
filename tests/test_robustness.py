"""Seeded properties of the exact fit, and other inputs of each hard kind."""

import tracemalloc

import numpy as np
import pytest
import statsmodels.api as sm
from answers import errors, weights
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.optimize import linprog
from scipy.special import expit

import logit_nb as ln

pytestmark = pytest.mark.filterwarnings("ignore::logit_nb.FitWarning")
seeds = st.integers(0, 10**6)


def simulate(seed, n=200, d=3, intercept=-0.3):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, d))
    return rng, X, (rng.random(n) < expit(intercept + X @ rng.normal(size=d) / d**0.5)) * 1


def assert_optimal(model, A, y):
    "Newton's decrement and the standard errors, worked out in plain NumPy."
    p = expit(A @ weights(model))
    g, H = A.T @ (y - p), A.T * (p * (1 - p)) @ A
    assert model.separated_ == model.aliased_ == [] and g @ np.linalg.solve(H, g) < 1e-10
    assert_allclose(errors(model), np.sqrt(np.linalg.inv(H).diagonal()), rtol=5e-4)


@given(seeds, st.integers(-250, 250), st.sampled_from([0, 1e3, 1e9]))
def test_units_and_offsets_change_only_that_column(seed, power, offset):
    _, X, y = simulate(seed)
    X[:, 1] = (X[:, 1] + offset) - offset  # so that adding the offset rounds nothing
    base, moved = ln.Logit().fit(X, y), X.copy()
    moved[:, 1] = (X[:, 1] + offset) * 2.0 ** (3 * power)
    model, units = ln.Logit().fit(moved, y), [1, 2.0 ** (3 * power), 1]
    assert_allclose(model.coef_ * units, base.coef_, atol=1e-8)
    assert_allclose(errors(model)[1:] * units, errors(base)[1:], rtol=1e-6)


@given(seeds, st.sampled_from([60, 6000]), st.sampled_from([1, 9]))
def test_shuffling_swapping_and_layout(seed, n, d):
    rng, X, y = simulate(seed, n, d)
    base, order = weights(ln.Logit().fit(X, y)), rng.permutation(n)
    assert_allclose(weights(ln.Logit().fit(X[order], y[order])), base, atol=1e-7)
    assert_allclose(weights(ln.Logit().fit(X, 1 - y)), -base, atol=1e-7)
    for view in (np.asfortranarray(X), np.repeat(X, 2, axis=1)[:, ::2], X[::-1].copy()[::-1]):
        assert_allclose(weights(ln.Logit().fit(view, y)), base, atol=1e-7)


@given(seeds, st.sampled_from([15, 200]), st.sampled_from([2, 3]))
def test_a_weight_repeats_a_row(seed, n, classes):
    rng, X, y = simulate(seed, n, 2)
    y, times = rng.integers(0, classes, n), rng.integers(0, 4, n)
    y[:3], times[:3] = np.arange(3) % classes, 1
    X[times == 0] *= 1e200
    weighted = ln.Logit().fit(X, y, times)
    repeated = ln.Logit().fit(X.repeat(times, axis=0), y.repeat(times))
    assert weighted.separated_ == repeated.separated_
    assert_allclose(weights(weighted), weights(repeated), atol=1e-6)
    assert_allclose(errors(weighted), errors(repeated), rtol=1e-5)


@pytest.mark.parametrize("scale", [1e-12, 1e12])
def test_the_size_of_counts_changes_only_the_errors(scale):
    _, X, y = simulate(0)
    base, model = (
        ln.Logit().fit(X, y),
        ln.Logit(weighting="counts").fit(X, y, np.full(len(y), scale)),
    )
    assert_allclose(weights(model), weights(base), rtol=1e-8)
    assert_allclose(errors(model) * scale**0.5, errors(base), rtol=1e-6)


@pytest.mark.parametrize("degree", [2, 3, 4])
@pytest.mark.parametrize("n", [300, 20_000])
def test_powers_of_a_year_are_all_kept(degree, n):
    rng = np.random.default_rng(degree)
    year = rng.integers(1980, 2025, n) * 1.0
    t = (year - 2002) / 20
    y, powers = rng.random(n) < expit(t - t**2), np.arange(1, degree + 1)
    peer = sm.Logit(y, t[:, None] ** np.arange(degree + 1)).fit(disp=0)
    model = ln.Logit().fit(year[:, None] ** powers, y)
    assert model.aliased_ == model.separated_ == []
    assert abs(model.coef_[0, -1] * 20**degree - peer.params[-1]) < 1e-3 * peer.bse[-1]
    assert errors(model)[-1] * 20**degree == pytest.approx(peer.bse[-1], rel=1e-4)


@given(seeds, st.sampled_from(["sum", "units", "duration", "zero", "noise", "f4"]), st.booleans())
def test_the_later_redundant_column_is_dropped(seed, kind, large):
    rng, X, y = simulate(seed, 8000 if large else 100)
    if kind == "duration":
        X[:, :2] = 1.7e9 + 1e3 * X[:, :2]
    X = X.astype("f4") if kind == "f4" else X
    extra = {
        "units": X[:, 0] * 1.8 + 32,
        "duration": (X[:, 1] / 60 - X[:, 0] / 60),
        "zero": 0 * X[:, 0],
        "noise": rng.choice([0.3, 0.1 + 0.2], len(y)),
    }.get(kind, X[:, 0] / 3 + X[:, 1])
    model, base = ln.Logit().fit(np.insert(X, 2, extra, axis=1), y), ln.Logit().fit(X, y)
    assert model.aliased_ == ["x2"] and model.coef_[0, 2] == 0
    assert_allclose(np.delete(model.coef_, 2), base.coef_[0], atol=1e-6)


@pytest.mark.parametrize("far", [1e4, 1e8, 1e12, 1e16, 1e20])
@pytest.mark.parametrize("columns", [[0], [0, 1]])
def test_far_rows_on_their_own_side_change_nothing(far, columns):
    _, X, y = simulate(3)
    base = ln.Logit().fit(X, y)
    outliers = np.zeros((2, 3))
    outliers[:, columns] = np.outer([far, -far], np.sign(base.coef_[0, columns]))
    model = ln.Logit().fit(np.vstack([outliers, X]), np.append([1, 0], y))
    assert model.separated_ == []
    if far < 1e16 or len(columns) == 1:  # beyond that, the two columns are equal to rounding
        assert_allclose(weights(model), weights(base), atol=1e-7)


def infinite_terms(A, y):
    "The columns of `A` after the first whose weight some separating direction moves."
    signed, found = A * (2 * y - 1)[:, None], []
    for j in range(1, A.shape[1]):
        goals = [sign * np.eye(A.shape[1])[j] for sign in (1, -1)]
        if min(linprog(c, -signed, np.zeros(len(y)), bounds=(-1, 1)).fun for c in goals) < -1e-7:
            found.append(f"x{j - 1}")
    return found


@settings(max_examples=150)
@given(seeds, st.integers(8, 40), st.integers(1, 5), st.sampled_from([2, 3, 9]))
def test_separation_matches_a_linear_programme(seed, n, d, values):
    rng = np.random.default_rng(seed)
    X = rng.integers(0, values, (n, d)) * 1.0
    y = (rng.random(n) < expit((X - X.mean(axis=0)) @ rng.normal(size=d) * 5 / values)) * 1
    A = ln.with_intercept(X)
    if y.min() < y.max() and np.linalg.matrix_rank(A) == d + 1:
        model = ln.Logit().fit(X * 10.0 ** rng.integers(-6, 6, d), y)
        assert model.separated_ == infinite_terms(A, y)


@pytest.mark.parametrize("overlap", [1e-2, 1e-5, 1e-8, 1e-10])
@pytest.mark.parametrize("n", [40, 20_000])
def test_a_near_miss_is_not_separation_and_a_near_hit_is(overlap, n):
    x = np.append(np.linspace(-1, 1, n), [overlap, -overlap])[:, None] + 3
    y = x[:, 0] > 3
    assert ln.Logit().fit(x, y).separated_ == ["x0"]
    y[-2:] = ~y[-2:]
    assert ln.Logit().fit(x, y).separated_ == []


@given(seeds)
def test_heavy_tails_and_uneven_counts_still_converge(seed):
    rng = np.random.default_rng(seed)
    X, times = rng.standard_cauchy((60, 2)) ** 2, np.ceil(rng.pareto(0.7, 60)).clip(1, 300)
    y = np.append([0, 1], rng.random(58) < 0.3)
    model = ln.Logit().fit(X, y, times)
    if not model.separated_:
        assert_optimal(model, *(a.repeat(times.astype(int), 0) for a in (ln.with_intercept(X), y)))


@pytest.mark.parametrize("kind", ["sorted", "rare class", "rare column", "late outliers"])
def test_large_inputs_that_defeat_a_sample(kind):
    rng, X, y = simulate(1, 1_000_000, 8, intercept=-9.6 if kind == "rare class" else 0)
    if kind == "sorted":
        X, y = X[np.argsort(y)], np.sort(y)
    if kind == "rare column":
        X[:, 3] = np.isin(np.arange(len(y)), rng.choice(len(y), 20))
    if kind == "late outliers":
        X[rng.choice(len(y), 5)] *= 1e4
    assert_optimal(ln.Logit().fit(X, y), ln.with_intercept(X), y)
    if kind == "rare column":
        y[X[:, 3] > 0] = 1
        assert ln.Logit().fit(X, y).separated_ == ["x3"]


def test_firth_past_its_limit_names_the_remedy(monkeypatch):
    monkeypatch.setattr("logit_nb.engine.fitting.MAX_FIRTH_WORK", 10)
    with pytest.raises(ValueError, match="separated, so x0 can.*fewer terms"):
        ln.Logit().fit([[0], [1], [2], [3]], [0, 0, 1, 1])


def test_an_unfinished_climb_raises(monkeypatch):
    monkeypatch.setattr("logit_nb.newton_method.line_search", lambda *_: None)
    with pytest.raises(RuntimeError, match="did not converge"):
        ln.Logit().fit(*ln.make_points())


@pytest.mark.parametrize("order, kind", [("C", "f8"), ("F", "f8"), ("C", "f4"), ("F", "f4")])
def test_an_array_is_never_copied(order, kind):
    _, X, y = simulate(0, 1_000_000, 50)
    X = np.asarray(X, kind, order)
    ln.Logit().fit(X[:50_000].copy(order), y[:50_000])
    tracemalloc.start()
    ln.Logit().fit(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < X.nbytes / 4
