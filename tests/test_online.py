"OnlineLogit: close to the exact fit however the stream is cut, and safe to stop."

import os
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import log_loss
from test_lab import visit_corners

import logit_nb as ln
from logit_nb.ui.drift_lab import drift_lab

rng = np.random.default_rng(0)
X = rng.normal(size=(8000, 4))
y = 1 * (rng.random(len(X)) < ln.sigmoid(X @ [1, -1, 0.5, 0] - 0.5))


def stream(X, y, size, model=None):
    model = model or ln.OnlineLogit()
    for i in range(0, len(X), size):
        model.partial_fit(X[i : i + size], y[i : i + size])
    return model


def excess(model, X, y, weights=None):
    fits = model, ln.Logit().fit(X, y, weights)
    ours, best = (log_loss(y, m.predict_proba(X), sample_weight=weights) for m in fits)
    return ours - best


@pytest.mark.parametrize("size", [1, 50, 8000])
def test_any_batch_size_ends_near_the_exact_fit(size):
    assert excess(stream(X, y, size), X, y) < 0.003


def test_units_offsets_and_a_constant_column():
    plain = np.column_stack([X, np.zeros(len(X))])
    raw = plain * [1e-9, 1e9, -1, 3, 1] + [0, 1e12, 1e5, 0, 0.1]
    ours, theirs = (stream(A, y, 100).predict_proba(A) for A in (raw, plain))
    assert_allclose(ours, theirs, atol=1e-7)


def test_a_column_that_wakes_late():
    idle = X.copy()
    idle[:500, 0] *= 1e-6
    assert excess(stream(idle, y, 50), idle, y) < 0.01


@pytest.mark.parametrize("unit", [1e-9, 1, 1e9])
def test_weights_count_by_their_ratios(unit):
    weights = 1 + 2.5 * y
    model = ln.OnlineLogit().partial_fit(X, y, sample_weight=unit * weights)
    assert excess(model, X, y, weights) < 0.003


def test_categories_must_be_declared():
    table = pd.DataFrame({"x": X[:, 0], "kind": np.where(X[:, 1] > 0, "up", "down")})
    with pytest.raises(ValueError, match=r"pd\.Categorical"):
        stream(table, y, 1)
    table = table.astype({"kind": "category"})
    model = stream(table[1:], y[1:], 500, stream(table[:1], y[:1], 1))
    assert model.terms_ == ["x", "kind[up]"] and excess(model, table, y) < 0.003


@pytest.mark.parametrize(
    ("rows", "labels", "message"),
    [
        (X[:2] * np.nan, [0, 1], "missing"),
        (X[:2] * 1e200, [0, 1], "too large"),
        (X[:2, :3], [0, 1], "features"),
        (X[:2], [0, 2], "use Logit"),
        (scipy.sparse.csr_array(X[:2]), [0, 1], "Use Logit"),
    ],
)
def test_a_bad_batch_changes_nothing(rows, labels, message):
    before = pickle.dumps(model := stream(X[:200], y[:200], 100))
    with pytest.raises(ValueError, match=message):
        model.partial_fit(rows, labels)
    assert pickle.dumps(model) == before


def test_resuming_from_a_file_equals_never_stopping(tmp_path):
    labels = np.array(["no", "yes"])[y]
    model = ln.OnlineLogit(seed=3).partial_fit(X[:1], labels[:1], classes=["yes", "no"])
    stream(X[:900], labels[:900], 300, model).save(tmp_path / "model.json")
    ours, theirs = (stream(X, labels, 700, m) for m in (ln.load(tmp_path / "model.json"), model))
    assert_array_equal(ours.predict_proba(X), theirs.predict_proba(X))


def test_scikit_learns_checks():
    code = "from sklearn.utils.estimator_checks import check_estimator; import logit_nb as ln; "
    command = [sys.executable, "-c", code + "check_estimator(ln.OnlineLogit())"]
    env = os.environ | {"SCIPY_ARRAY_API": "1"}
    done = subprocess.run(command, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-1500:]


@pytest.mark.filterwarnings("error")
def test_no_corner_of_the_lab_raises():
    visit_corners(drift_lab())
