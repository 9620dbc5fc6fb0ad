"""Fits in threads and in other processes finish, and give the answer of a fit on its own."""

import multiprocessing
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.model_selection import GridSearchCV
from threadpoolctl import threadpool_info

import logit_nb as ln


def rows(n=60_000):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n, 20))
    return X, X[:, 0] + rng.logistic(size=n) > 0


def fit(C):
    return ln.Logit(C=C).fit(*rows()).coef_


def test_threads_agree_and_leave_blas_as_it_was():
    Cs = [np.inf, 1e-3] * 4
    alone = [fit(C) for C in Cs]
    before = [library["num_threads"] for library in threadpool_info()]
    with ThreadPoolExecutor(8) as pool:
        assert np.array_equal(list(pool.map(fit, Cs, timeout=300)), alone)
    assert [library["num_threads"] for library in threadpool_info()] == before


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_workers_forked_after_a_threaded_fit():
    alone = fit(np.inf)
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert np.array_equal(pool.map_async(fit, [np.inf] * 2).get(300), [alone] * 2)


def test_a_grid_search_on_two_processes():
    grid = {"C": [1e-4, 1, np.inf]}
    searches = [
        GridSearchCV(ln.Logit(), grid, scoring="neg_log_loss", cv=2, n_jobs=n) for n in (1, 2)
    ]
    assert_allclose(*(search.fit(*rows()).cv_results_["mean_test_score"] for search in searches))


@pytest.mark.parametrize("options", [{}, {"C": 1}, {"C": 1e-3, "l1_ratio": 1}, {"firth": True}])
def test_memory_grows_in_step_with_the_rows(options):
    peaks = []
    for n in (50_000, 50_000, 500_000):
        X, y = rows(n)
        tracemalloc.start()
        ln.Logit(**options).fit(X, y)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < 12 * peaks[1]
