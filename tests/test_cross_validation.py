"LogitCV's default grid in any units, and folds that keep groups whole."

import numpy as np
import pandas as pd
import pytest
from answers import scikit_learn
from numpy.testing import assert_allclose
from sklearn.metrics import log_loss
from sklearn.model_selection import GroupKFold, KFold

import logit_nb as ln

rng = np.random.default_rng(0)
X = rng.normal(size=(400, 6))
y = X[:, 0] + 2 * X[:, 1] + rng.logistic(size=400) > 0


@pytest.mark.parametrize("l1_ratio", [0, 0.5, 1])
@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(
    "units", [[1e5, 1e-2, 1e5, 1e5, 1e5, 1e5], [1, 1e-7, 1, 1, 1e6, 1], 1e-6, 1e6], ids=str
)
def test_the_grid_reaches_the_best_penalty(units, classes, l1_ratio):
    labels = y + (X[:, 2] > 1) * (classes - 2) * (2 - y) * (np.arange(400) % 3 > 0)
    model = ln.LogitCV(l1_ratio=l1_ratio).fit(X * units, labels)
    best = log_loss(labels, scikit_learn(C=1e6).fit(X, labels).predict_proba(X))
    assert log_loss(labels, model.predict_proba(X * units)) < best + 0.01
    assert np.abs(model.coef_path_[0] * units).max() < 0.01


@pytest.mark.parametrize("l1_ratio", [0, 1])
def test_a_change_of_one_unit_for_all_columns_changes_nothing(l1_ratio):
    plain, scaled = (ln.LogitCV(l1_ratio=l1_ratio).fit(X * unit, y) for unit in (1, 1e4))
    assert_allclose(scaled.losses_, plain.losses_, rtol=1e-3)


PATIENT = np.repeat(np.arange(40), 10)


def test_a_splitter_gets_the_groups():
    model = ln.LogitCV([0.1], cv=GroupKFold(4)).fit(X, y, groups=PATIENT)
    for loss, (a, b) in zip(model.losses_, GroupKFold(4).split(X, y, PATIENT), strict=True):
        peer = scikit_learn(C=0.1, tol=1e-10).fit(X[a], y[a])
        assert loss == pytest.approx(log_loss(y[b], peer.predict_proba(X[b])), rel=1e-4)


@pytest.mark.parametrize("form", [np.asarray, lambda g: pd.Series(g).map("p{}".format), list])
def test_a_number_of_folds_keeps_groups_whole(form):
    "Each patient's label is random, and shows only in a column of that patient's own."
    rows, labels = np.eye(40)[PATIENT], PATIENT % 2
    assert ln.LogitCV([100.0]).fit(rows, labels).loss_mean_ < 0.1
    assert ln.LogitCV([100.0]).fit(rows, labels, groups=form(PATIENT)).loss_mean_ > 0.69


@pytest.mark.parametrize(
    ("cv", "groups", "message"),
    [
        (KFold(3, shuffle=True, random_state=0), PATIENT, "both sides"),
        (5, PATIENT % 3, "number of groups, 3"),
        (5, PATIENT[1:], "groups has shape"),
        (5, np.where(PATIENT == 2, np.nan, PATIENT), r"groups\[20\] is missing"),
        (5, "patient", "not their name"),
    ],
)
def test_groups_that_cannot_be_kept_are_refused(cv, groups, message):
    with pytest.raises(ValueError, match=message):
        ln.LogitCV(3, cv=cv).fit(X, y, groups=groups)
