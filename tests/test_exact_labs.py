import numpy as np
import pytest
from scipy.optimize import linprog
from test_lab import visit_corners

import logit_nb as ln
from logit_nb.ui.newton_lab import newton_lab
from logit_nb.ui.separation_lab import separation_lab, two_clouds

pytestmark = pytest.mark.filterwarnings("error")


def caption_at(lab, **values):
    with lab.together():
        for name, value in values.items():
            lab.controls[name].value = value
    assert lab.error is None, values
    return lab.caption


@pytest.fixture
def newton():
    return newton_lab(*ln.make_points())


@pytest.mark.parametrize("on", [True, False])
def test_no_corner_raises(newton, on):
    separation = separation_lab()
    newton.search.value = separation.firth.value = on
    visit_corners(newton)
    visit_corners(separation)


def test_with_the_line_search_every_start_arrives(newton):
    for w1 in np.linspace(newton.w1.min, newton.w1.max, 5):
        for w2 in np.linspace(newton.w2.min, newton.w2.max, 5):
            caption = caption_at(newton, n_iter=newton.n_iter.max, w1=w1, w2=w2)
            assert caption.startswith("Converged") and "-11.95" in caption


@pytest.mark.parametrize("w1, w2, word", [(0, 0, "Converged"), (3, -1, "Overshot")])
def test_full_steps_arrive_only_from_some_starts(newton, w1, w2, word):
    assert caption_at(newton, n_iter=20, search=False, w1=w1, w2=w2).startswith(word)


@pytest.mark.parametrize("seed", range(3))
def test_the_separation_caption_agrees_with_a_linear_programme(seed):
    lab = separation_lab()
    for gap in np.arange(1, 6, 0.5):
        points, y = two_clouds(gap, seed)
        signed = (2 * y - 1)[:, None] * ln.with_intercept(points)
        separable = linprog(np.zeros(3), -signed, -np.ones(len(y)), bounds=(None, None)).success
        assert caption_at(lab, gap=gap, seed=seed).startswith("Separated") == separable


def test_every_control_changes_the_picture_and_none_rebuilds_the_figure(newton):
    moves = [
        (newton, {"n_iter": 5, "w1": 4, "w2": -2, "search": False}),
        (separation_lab(), {"gap": 3, "seed": 1, "firth": True}),
    ]
    for lab, values in moves:
        canvas, pictures = lab._canvas, {bytes(lab.image.value)}
        for name, value in values.items():
            caption_at(lab, **{name: value})
            pictures.add(bytes(lab.image.value))
        assert len(pictures) == len(values) + 1 and lab._canvas is canvas
