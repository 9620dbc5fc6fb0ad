import re

import numpy as np
import pytest
from answers import scikit_learn
from scipy.optimize import linprog
from sklearn.metrics import average_precision_score, classification_report, log_loss, roc_auc_score
from sklearn.preprocessing import PolynomialFeatures
from test_lab import visit_corners

from logit_nb.ui.evaluation_labs import make_disc, make_rare, polynomial_lab, threshold_lab

pytestmark = pytest.mark.filterwarnings("error")


def peer(X, y):
    return scikit_learn(C=1e12, tol=1e-10, solver="newton-cholesky").fit(X, y)


@pytest.mark.parametrize("make", [threshold_lab, polynomial_lab])
def test_no_corner_raises(make):
    visit_corners(make())


@pytest.mark.parametrize("threshold, share", [(0.5, 0.1), (0.07, 0.03), (0.8, 0.5)])
def test_the_threshold_lab_reports_held_out_rows(threshold, share):
    lab = threshold_lab()
    with lab.together():
        lab.threshold.value, lab.share.value = threshold, share
    X, y = make_rare(2000, share, seed=1)
    flagged = peer(*make_rare(2000, share, seed=0)).predict_proba(X)[:, 1] > threshold
    report = classification_report(y == 1, flagged, output_dict=True)
    recall, precision = report["True"]["recall"], report["True"]["precision"]
    assert lab.caption.startswith(
        f"Accuracy {report['accuracy']:.1%}. Recall {recall:.0%}. Precision {precision:.0%}"
    )


@pytest.mark.parametrize("share", [0.02, 0.3])
def test_the_areas_under_the_curves_match_a_peers(share, monkeypatch):
    lab, written = threshold_lab(), []
    monkeypatch.setattr("matplotlib.axes.Axes.text", lambda *args, **_: written.append(args[-1]))
    lab.share.value = share
    X, y = make_rare(2000, share, seed=1)
    z = peer(*make_rare(2000, share, seed=0)).decision_function(X)
    assert f"area {roc_auc_score(y, z):.2f}" in written
    assert f"average precision {average_precision_score(y, z):.2f}" in written


def test_precision_is_not_made_up_when_nothing_is_flagged():
    lab = threshold_lab()
    lab.threshold.value = 1
    assert "no precision" in lab.caption


@pytest.mark.parametrize("share", [0, 0.001, 1])
def test_an_empty_class_is_refused(share):
    with pytest.raises(ValueError, match="leaves a class empty"):
        make_rare(100, share, seed=0)


def test_the_polynomial_lab_goes_from_underfitting_to_no_maximum():
    lab = polynomial_lab()
    assert lab.caption.startswith("Overfitting")
    pictures = {bytes(lab.image.value)}
    for degree, words in [(1, "Underfitting"), (2, "The best"), (lab.degree.max, "No maximum")]:
        lab.degree.value = degree
        assert lab.caption.startswith(words)
        pictures.add(bytes(lab.image.value))
    assert len(pictures) == 4


def test_the_polynomial_labs_losses_match_a_peers():
    lab = polynomial_lab()
    lab.degree.value = 3
    powers = PolynomialFeatures(3, include_bias=False).fit_transform
    parts = [(powers(X), y) for X, y in (make_disc(lab.rows.value, 0), make_disc(2000, 1))]
    expected = [log_loss(y, peer(*parts[0]).predict_proba(X)) for X, y in parts]
    shown = [float(number) for number in re.findall(r"\d+\.\d+", lab.caption)]
    assert shown == pytest.approx(expected, abs=0.0051)


@pytest.mark.parametrize("rows", [30, 100, 200, 400])
def test_separation_is_reported_just_where_a_linear_programme_finds_it(rows):
    lab = polynomial_lab()
    lab.rows.value = rows
    points, y = make_disc(rows, seed=0)
    for degree in range(lab.degree.min, lab.degree.max + 1):
        lab.degree.value = degree
        signed = (2 * y - 1)[:, None] * PolynomialFeatures(degree).fit_transform(points)
        found = linprog(np.zeros(signed.shape[1]), -signed, -np.ones(rows), bounds=(None, None))
        assert lab.caption.startswith("No maximum") == found.success, degree
