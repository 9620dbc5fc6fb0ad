import tracemalloc

import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
import statsmodels.api as sm
from answers import errors, scikit_learn, weights
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.datasets import load_svmlight_file
from sklearn.feature_extraction.text import TfidfVectorizer

import logit_nb as ln
from logit_nb.engine.inputs.dataset import dataset_of, read_rows
from logit_nb.engine.inputs.settings import Settings

pytestmark = pytest.mark.filterwarnings("ignore::logit_nb.FitWarning")


def simulate(seed, n=300, d=6, classes=2):
    rng = np.random.default_rng(seed)
    X = rng.normal(1, size=(n, d)) * (rng.random((n, d)) < 0.3)
    return rng, X, (X @ rng.normal(size=(d, classes)) / 2 + rng.gumbel(size=(n, classes))).argmax(1)


def assert_same_as_scikit_learn(X, y, C):
    ours = ln.Logit(C=C).fit(X, y)
    peer = scikit_learn(C=C, solver="newton-cg", tol=1e-11).fit(X, y)
    assert_allclose(ours.coef_, peer.coef_, atol=1e-5)
    assert_allclose(ours.predict_proba(X), peer.predict_proba(X), atol=1e-5)


@given(
    st.integers(0, 10**6),
    st.sampled_from([2, 3]),
    st.sampled_from([np.inf, 0.5]),
    st.booleans(),
    st.booleans(),
)
def test_sparse_and_dense_agree(seed, classes, C, intercept, standardize):
    rng, X, y = simulate(seed, classes=classes)
    times = rng.integers(0, 3, len(y))
    options = {"C": C, "fit_intercept": intercept, "standardize": standardize}
    dense, sparse = (ln.Logit(**options).fit(rows, y, times) for rows in (X, sp.csr_array(X)))
    assert_allclose(weights(sparse), weights(dense), atol=1e-6)
    assert_allclose(sparse.predict_proba(sp.csr_array(X)), dense.predict_proba(X), atol=1e-6)
    if C == np.inf:
        assert_allclose(errors(sparse), errors(dense), rtol=1e-5)


@pytest.mark.parametrize("form", [sp.csc_matrix, sp.coo_array, sp.lil_matrix, sp.dok_array])
@pytest.mark.parametrize("kind", [bool, np.int8, np.float32])
def test_any_format_and_type(form, kind):
    _, X, y = simulate(0)
    X = X.astype(kind)
    assert_allclose(weights(ln.Logit().fit(form(X), y)), weights(ln.Logit().fit(X, y)), atol=1e-8)


def test_repeated_unsorted_entries_are_added_and_the_input_is_left_alone():
    _, X, y = simulate(0, d=3)
    halves = np.tile(X[:, ::-1] / 2, 2).ravel()
    messy = sp.csr_array((halves.copy(), np.tile([2, 1, 0], 600), np.arange(301) * 6), X.shape)
    assert_allclose(errors(ln.Logit().fit(messy, y)), errors(ln.Logit().fit(X, y)))
    assert np.array_equal(messy.data, halves)


def test_redundant_separated_and_offset_columns():
    rng, X, y = simulate(1)
    flag, stamp = (y == 1) & (rng.random(len(y)) < 0.1), 1.7e9 + rng.integers(0, 100, len(y))
    X = np.column_stack([X, X[:, 0] + X[:, 1], 0 * y, flag, stamp])
    dense, sparse = (ln.Logit().fit(rows, y) for rows in (X, sp.csr_array(X)))
    assert (sparse.aliased_, sparse.separated_) == (["x6", "x7"], ["x8"])
    assert_allclose(sparse.coef_, dense.coef_, atol=1e-6)
    for wide in (0, 400):  # Cholesky's factor, then conjugate gradients
        X = np.hstack([X, rng.random((len(y), wide)) < 0.01])
        dense, sparse = (ln.Logit(C=1).fit(rows, y) for rows in (X, sp.csr_array(X)))
        assert_allclose(sparse.coef_, dense.coef_, atol=1e-5)


def test_inference_takes_sparse_rows():
    _, X, y = simulate(2)
    model, rows = ln.Logit().fit(X, y), sp.csr_array(X)
    for option in ({"robust": True}, {"interval": "profile"}):
        assert_allclose(
            model.summary(rows, y, **option).table, model.summary(X, y, **option).table, atol=1e-6
        )
    with pytest.raises(TypeError, match="toarray"):
        model.marginal_effects(rows)


def test_a_stored_nan_is_named():
    _, X, y = simulate(0)
    model = ln.Logit().fit(X, y)
    X[7, 2] = np.nan
    for use in (lambda rows: ln.Logit().fit(rows, y), model.predict):
        with pytest.raises(ValueError, match="'x2', row 7, is nan"):
            use(sp.csr_array(X))


@pytest.mark.parametrize("classes", [2, 3])
def test_wide_rows_need_a_penalty_and_are_never_made_dense(classes):
    rng = np.random.default_rng(0)
    X, y = (
        sp.random_array((3000, 30_000), density=1e-3, format="csr", rng=rng),
        rng.integers(0, classes, 3000),
    )
    with pytest.raises(ValueError, match="30,000 terms.*C=1"):
        ln.Logit().fit(X, y)
    assert_same_as_scikit_learn(X, y, C=1)
    tracemalloc.start()
    ln.Logit(C=1).fit(X, y).predict_proba(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3000 * 30_000 * 8 / 20


def test_a9a(shared):
    assert_same_as_scikit_learn(*load_svmlight_file(shared / "real" / "a9a.libsvm"), C=1)


def test_text_messages(shared):
    table = pd.read_csv(shared / "real" / "sms_spam.tsv", sep="\t", header=None, quoting=3)
    assert_same_as_scikit_learn(TfidfVectorizer().fit_transform(table[1]), table[0], C=100)


@pytest.mark.parametrize(("density", "stays_sparse"), [(0.6, True), (0.7, False)])
def test_only_a_nearly_full_matrix_becomes_an_array(density, stays_sparse):
    X = sp.random(400, 10, density, "csr", random_state=0)
    y = np.arange(400) % 2
    assert sp.issparse(dataset_of(*read_rows(X, y, None, None), Settings()).X) == stays_sparse
    peer = sm.Logit(y, sm.add_constant(X.toarray())).fit(disp=0)
    np.testing.assert_allclose(ln.Logit().fit(X, y).coef_[0], peer.params[1:], rtol=1e-7)
