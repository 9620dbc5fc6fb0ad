import itertools
import threading

import ipywidgets as widgets
import numpy as np
import pytest

import logit_nb as ln
from logit_nb.ui.first_labs import hill_lab, weights_lab
from logit_nb.ui.lab import Lab


def ends(control):
    if isinstance(control, widgets.FloatLogSlider):
        return 10**control.min, 10**control.max
    return control.min, control.max


def visit_corners(lab):
    sliders = [control for control in lab.controls.values() if hasattr(control, "max")]
    for corner in itertools.product(*map(ends, sliders)):
        with lab.together():
            for control, value in zip(sliders, corner, strict=True):
                control.value = value
        assert lab.error is None and "nan" not in lab.caption, corner


@pytest.mark.parametrize("algorithm", ["batch", "stochastic", "improved"])
def test_no_corner_of_the_explorer_raises(algorithm):
    visit_corners(ln.explore(algorithm=algorithm))


@pytest.mark.parametrize("make", [weights_lab, hill_lab])
def test_no_corner_of_the_first_labs_raises(make):
    visit_corners(make(*ln.make_points()))


@pytest.mark.parametrize("alpha", [0.4, 1])
def test_a_climb_that_fell_is_not_told_to_take_longer_steps(alpha):
    lab = hill_lab(*ln.make_points())
    lab.alpha.value = alpha
    assert lab.caption.startswith("Oscillating")


def test_weights_flung_too_far_are_not_said_to_crawl():
    lab = ln.explore(algorithm="improved", alpha=16.6, n_iter=227)
    assert lab.caption.startswith("Overshot")


def test_every_control_reaches_the_run_and_the_picture(points):
    lab = ln.explore()
    pictures = [lab.image.value]
    changes = {"algorithm": "improved", "alpha": 2, "n_iter": 9, "floor": 0.01, "seed": 3}
    for name, value in changes.items():
        lab.controls[name].value = value
        pictures.append(lab.image.value)
    assert len(set(map(bytes, pictures))) == 6
    assert np.array_equal(lab.run.weights, ln.improved_ascent(*points, 2, 9, 0.01, 3).weights)


@pytest.mark.parametrize(
    "alpha, n_iter, word",
    [(0.001, 500, "Crawling"), (0.009, 5000, "Converged"), (0.013, 5000, "Oscillating")],
)
def test_the_caption_names_what_is_happening(alpha, n_iter, word):
    assert ln.explore(alpha=alpha, n_iter=n_iter).caption.startswith(word)


@pytest.mark.parametrize(
    "X, y",
    [
        ([[0], [1], [2], [3]], [0, 0, 1, 1]),
        ([[0, 1], [1, 5], [1, 5], [2, 2]], [0, 0, 1, 1]),
        ([[0, 1, 2], [1, 0, 5], [4, 4, 4]], [1, 1, 1]),
    ],
)
def test_separated_classes_have_no_maximum(X, y):
    assert ln.explore(X, y).caption.startswith("No maximum")


def test_the_readers_own_function_is_what_runs():
    def mine(A, y, alpha, n_iter):
        return [np.full(A.shape[1], alpha * k) for k in range(n_iter + 1)]

    lab = ln.explore(algorithm=mine, alpha=0.5, n_iter=4)
    assert lab.run.weights.tolist() == [2, 2, 2] and lab.floor.layout.display == "none"


def test_an_error_is_shown_as_text_and_the_lab_goes_on(monkeypatch):
    def fragile(A, y, alpha, n_iter):
        if n_iter > 500:
            raise KeyError("<b>oops</b>")
        return ln.gradient_ascent(A, y, alpha, n_iter)

    lab = ln.explore(algorithm=fragile)
    lab.n_iter.value = 501
    assert isinstance(lab.error, KeyError) and lab.run is None
    assert "&lt;b&gt;oops" in lab._caption.value
    lab.n_iter.value = 7
    assert lab.error is None and lab.run.n_iter == 7
    monkeypatch.setenv("IN_TEST", "1")
    with pytest.raises(KeyError):
        lab.n_iter.value = 501


def test_play_step_rewind_and_reset():
    lab = ln.explore(algorithm="stochastic", alpha=0.02, n_iter=250)
    lab.step.click()
    assert lab.run.n_iter == 251
    lab.play.value = True
    assert lab.run.n_iter == lab.n_iter.max and not lab.play.value
    lab.rewind.click()
    assert lab.run.weights.tolist() == [1, 1, 1]
    lab.algorithm.value = "batch"
    lab.reset.click()
    assert (lab.algorithm.value, lab.alpha.value, lab.run.n_iter) == ("stochastic", 0.02, 250)


def test_in_a_kernel_a_move_interrupts_a_run_and_stale_values_are_skipped(points):
    drawn, running = [], threading.Event()

    def scene(figure):
        def draw(n):
            if n == 1:
                running.set()
                ln.gradient_ascent(*points, n_iter=10**12)
            drawn.append(n)
            return str(n)

        return draw

    lab = Lab(scene, n=widgets.IntSlider())
    lab._live = True
    lab.n.value = 1
    assert running.wait(60)
    with lab.together():
        for lab.n.value in range(2, 50):  # noqa: B020
            pass
    assert lab.caption == "49" and drawn == [0, 49]


def test_a_teachers_settings_win(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "settings.ini").write_text("[batch]\nn_iter = 1, 7, 20  # short\n")
    lab = ln.explore()
    assert (lab.n_iter.min, lab.run.n_iter, lab.n_iter.max, lab.alpha.value) == (1, 7, 20, 0.001)
    (tmp_path / "settings.ini").write_text("[batch]\nn_iter = 9, 7\n")
    with pytest.raises(ValueError, match=r"settings.ini: \[batch\] n_iter should be lowest"):
        ln.explore()
