import itertools
import json
import os
import signal
import subprocess
import sys
import tracemalloc
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

import logit_nb as ln
from logit_nb.engine import progress

HARD = Path(__file__).parent / "data" / "hard"
improved = partial(ln.improved_ascent, seed=0)
each_climb = pytest.mark.parametrize("climb", [ln.gradient_ascent, ln.stochastic_ascent, improved])


def random_rows(n, d, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, d))
    return X, rng.random(n) < expit(X[:, 0])


@pytest.mark.parametrize("n, d", [(1, 1), (37, 4), (30_001, 40)])
def test_batch_matches_numpy_on_one_thread_and_several(n, d):
    X, y = random_rows(n, d)
    w = np.ones(d)
    for _ in range(5):
        w = w + X.T @ (y - expit(X @ w)) / n
    np.testing.assert_allclose(ln.gradient_ascent(X, y, 1 / n, 5).weights, w, rtol=1e-11)


@pytest.mark.parametrize("n, d, passes", [(1, 1, 3), (50, 60, 45), (5003, 40, 2)])
def test_row_climbs_match_numpy_however_the_run_is_chunked(n, d, passes):
    X, y = random_rows(n, d)
    plain, better, rng = np.ones(d), np.ones(d), np.random.default_rng(0)
    for j in range(passes):
        for i, row in enumerate(rng.permutation(n)):
            plain += 0.01 * (y[i] - expit(X[i] @ plain)) * X[i]
            better += (0.5 / (1 + j + i) + 0.01) * (y[row] - expit(X[row] @ better)) * X[row]
    np.testing.assert_allclose(ln.stochastic_ascent(X, y, 0.01, passes).weights, plain, atol=1e-9)
    np.testing.assert_allclose(improved(X, y, 0.5, passes, 0.01).weights, better, atol=1e-9)


@pytest.mark.parametrize("n", [7, 400])
def test_improved_visits_each_row_once_a_pass(n):
    # Row i of the identity moves weight i alone, so the path names the row of each update.
    path = improved(np.eye(n), np.ones(n), n_iter=3).path
    visited = np.abs(np.diff(path, axis=0)).argmax(axis=1).reshape(3, n)
    assert (np.sort(visited) == np.arange(n)).all()
    assert len({tuple(order) for order in visited}) == 3


def test_rows_sorted_by_label_reach_the_estimate():
    table = pd.read_csv(HARD / "sorted_rows.csv")
    right = json.loads((HARD / "expected.json").read_text())["sorted_rows"]
    run = improved(ln.with_intercept(table[["a", "b"]]), table.y, n_iter=500)
    np.testing.assert_allclose(run.weights, [right["intercept"], *right["coef"].values()], atol=0.1)


def test_one_seed_gives_one_result(points):
    runs = [ln.improved_ascent(*points, seed=seed).weights for seed in (5, 5, 6, None, None)]
    assert len({tuple(w) for w in runs}) == 4 and np.array_equal(runs[0], runs[1])


@each_climb
@given(first=st.integers(0, 30), second=st.integers(0, 30))
def test_two_halves_equal_one_run(climb, first, second):
    X, y = random_rows(20, 3)
    whole, half = climb(X, y, n_iter=first + second), climb(X, y, n_iter=first)
    for _ in range(2):  # continuing does not use the earlier run up
        rest = climb(X, y, n_iter=second, start=half)
        assert np.array_equal(rest.weights, whole.weights)
        assert (rest.n_iter, rest.steps[-1]) == (first + second, whole.steps[-1])


@pytest.mark.parametrize("tol", [None, 1e-300])
@pytest.mark.filterwarnings("ignore:Not converged")
def test_a_long_path_is_thinned_and_true(points, tol):
    ln.stochastic_ascent(*points)
    tracemalloc.start()
    run = ln.stochastic_ascent(*points, n_iter=30_000, tol=tol)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5e6 and 10_000 < len(run.path) <= 2**15 + 2
    assert run.steps[-1] == 3_000_000 and np.array_equal(run.path[-1], run.weights)
    assert np.array_equal(
        run.path[20], ln.stochastic_ascent(*points, n_iter=200).path[run.steps[20]]
    )


def test_tolerance_stops_at_the_first_level_pass(points):
    X, y = points
    run = ln.gradient_ascent(X, y, n_iter=10**9, tol=1e-3)
    slopes = [np.abs(X.T @ (y - expit(X @ w))).max() / len(X) for w in run.path[-3:-1]]
    assert run.converged and slopes[0] > 1e-3 >= slopes[1] and len(run.path) == run.n_iter + 1


@pytest.mark.parametrize("climb", [ln.stochastic_ascent, improved])
@pytest.mark.parametrize("n, d", [(100, 3), (3000, 30)])
def test_row_climbs_stop_at_the_end_of_a_pass(climb, n, d):
    X, y = random_rows(n, d)
    run = climb(X, y, n_iter=10_000, tol=0.01)
    assert run.converged and run.steps[-1] == run.n_iter * n
    assert np.array_equal(run.weights, climb(X, y, n_iter=run.n_iter).weights)


@pytest.mark.parametrize("alpha", [1e-300, 1e-12, 1.0])
def test_neither_a_tiny_step_nor_a_bounce_counts_as_converged(points, alpha):
    with pytest.warns(UserWarning, match="Not converged"):
        assert not ln.gradient_ascent(*points, alpha, tol=1e-4).converged


@each_climb
@pytest.mark.parametrize(
    "change, message",
    [
        ({"X": [1, 2]}, "reshape"),
        ({"X": np.empty((0, 2)), "y": []}, "no rows"),
        ({"X": [[1, 2], [1]]}, "equal length"),
        ({"X": [[1, "a"], [1, 2]]}, "Encode text"),
        ({"X": [[1, 2j], [1, 2]]}, "real numbers"),
        ({"X": [[1, 2], [1, np.nan]]}, r"X\[1, 1\] is NaN"),
        ({"X": [[1, np.nan], [1, 2]], "n_iter": 0}, r"X\[0, 1\] is NaN"),
        ({"X": np.ma.masked_equal([[1, 2], [1, 3]], 3)}, r"X\[1, 1\] is NaN"),
        ({"X": [[1, 2], [1, np.inf]]}, r"X\[1, 1\] is infinite"),
        ({"X": [[1, 1e308], [1, 1e308]], "alpha": 1e9}, "overflowed"),
        ({"y": [0, 1, 1]}, "one label a row"),
        ({"y": [[0], [1]]}, "flat list"),
        ({"y": [-1, 1]}, r"0 or 1, but y\[0\] is -1"),
        ({"y": ["no", "yes"]}, "0 or 1"),
        ({"y": [0, np.nan]}, r"y\[1\] is NaN"),
        *(({"alpha": alpha}, "alpha must be a positive") for alpha in (0, -1, np.nan, np.inf, "1")),
        *(({"n_iter": n}, "n_iter must be a whole") for n in (-1, 2.5, None)),
        ({"tol": -1}, "tol must be"),
        ({"start": [1]}, "start has shape"),
        ({"start": [1, np.nan]}, r"start\[1\] is NaN"),
    ],
)
def test_bad_input_is_named(climb, change, message):
    with pytest.raises(ValueError, match=message):
        climb(**{"X": [[1, 2], [1, 3]], "y": [0, 1]} | change)


@each_climb
def test_inputs_are_left_alone(points, climb):
    X, y, start = *points, np.zeros(3)
    before = X.copy(), y.copy(), start.copy()
    climb(X, y, start=start)
    for array, copy in zip((X, y, start), before, strict=True):
        assert np.array_equal(array, copy) and array.flags.writeable


@pytest.mark.parametrize("name", ["gradient_ascent", "stochastic_ascent", "improved_ascent"])
def test_an_endless_run_shows_a_terminal_a_bar_and_stops_on_ctrl_c(name):
    pty, termios = pytest.importorskip("pty"), pytest.importorskip("termios")
    code = (
        "import signal, logit_nb as ln; signal.signal(signal.SIGINT, signal.default_int_handler); "
        f"ln.{name}(*ln.make_points(), n_iter=10**12)"
    )
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 100))
    with subprocess.Popen([sys.executable, "-c", code], stderr=terminal) as process:
        try:
            os.close(terminal)
            shown = os.read(screen, 100)
            assert b"%|" in shown
            process.send_signal(signal.SIGINT)
            while b"KeyboardInterrupt" not in shown:
                shown += os.read(screen, 1000)  # raises if the process ends without saying so
        finally:
            process.kill()
            os.close(screen)


def test_a_long_run_leaves_no_bar_in_a_log(monkeypatch, capfd):
    monkeypatch.setattr(progress, "monotonic", itertools.count().__next__)  # a second a look
    ln.stochastic_ascent(*ln.make_points(), n_iter=5000)
    assert capfd.readouterr() == ("", "")


def test_the_first_lab_loads_nothing_heavy():
    code = """
import sys, logit_nb as ln
assert "numpy" not in sys.modules
ln.gradient_ascent(*ln.make_points())
assert not {"matplotlib", "ipywidgets"} & set(sys.modules)
ln.explore()
assert not {"sklearn", "pandas", "nbdev", "dask"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", code], check=True)
