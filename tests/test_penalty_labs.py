import re

import numpy as np
import pytest
from answers import scikit_learn
from matplotlib.figure import Figure
from sklearn.metrics import log_loss
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from test_lab import visit_corners

import logit_nb as ln
from logit_nb.ui.evaluation_labs import make_disc
from logit_nb.ui.figures import plane_grid
from logit_nb.ui.penalty_lab import penalty_lab
from logit_nb.ui.species_lab import shade_classes, species_lab

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(scope="module")
def penalty():
    return penalty_lab()


@pytest.fixture(scope="module")
def species():
    return species_lab()


def move(lab, **values):
    with lab.together():
        for name, value in values.items():
            lab.controls[name].value = value
    assert lab.error is None
    return lab.caption


def test_no_corner_of_the_penalty_lab_raises(penalty):
    visit_corners(penalty)


def test_no_corner_of_the_species_lab_raises(species):
    for _, pair in species.pair.options:
        move(species, pair=pair)
        visit_corners(species)


@pytest.mark.parametrize("l1_ratio", [0, 0.5, 1])
@pytest.mark.parametrize(
    "C, word", [(0.02, "Underfitting"), (3, "About right"), (1000, "Overfitting")]
)
def test_the_caption_names_what_is_happening(penalty, C, l1_ratio, word):
    assert move(penalty, C=C, l1_ratio=l1_ratio).startswith(word)


@pytest.mark.parametrize("l1_ratio", [0, 0.5, 1])
def test_the_penalty_caption_agrees_with_scikit_learn(penalty, l1_ratio):
    train, test = make_disc(100, seed=0), make_disc(2000, seed=1)
    peer = scikit_learn(
        C=1, l1_ratio=l1_ratio, solver="saga", tol=1e-9, max_iter=10**5, random_state=0
    )
    model = make_pipeline(PolynomialFeatures(6, include_bias=False), peer).fit(*train)
    losses = [round(log_loss(y, model.predict_proba(X)), 2) for X, y in (train, test)]
    quoted = re.findall(r"\d+(?:\.\d+)?", move(penalty, C=1, l1_ratio=l1_ratio))
    assert list(map(float, quoted)) == [*losses, np.count_nonzero(peer.coef_), 27]


def test_the_species_caption_agrees_with_scikit_learn(species):
    pair = ("bill_length_mm", "body_mass_g")
    penguins = ln.load_penguins().dropna(subset=list(pair))
    X, y = penguins[list(pair)].to_numpy(), penguins["species"].to_numpy(str)
    X, test, y, answers = train_test_split(X, y, test_size=0.5, stratify=y, random_state=0)
    peer = make_pipeline(StandardScaler(), scikit_learn(C=0.5, tol=1e-9)).fit(X, y)
    right, loss = peer.score(test, answers), log_loss(answers, peer.predict_proba(test))
    assert move(species, pair=pair, C=0.5) == f"Held out: {right:.0%} right, log loss {loss:.2f}."


def test_chinstrap_is_the_first_species_to_go(species):
    move(species, pair=species.pair.options[0][1])
    captions = (move(species, C=C) for C in np.geomspace(0.1, 0.0001, 16))
    assert next(text for text in captions if "No penguin" in text).endswith("called Chinstrap.")


def test_a_border_is_drawn_only_where_the_two_best_classes_tie():
    ax, W = Figure().subplots(), np.array([[0, 0, 0], [-0.5, 1, 0.1], [-0.4, 0.2, 1]])
    shade_classes(ax, W @ ln.with_intercept(plane_grid(ax, 50)).T)
    assert len(ax.lines) == 3
    for border in ax.lines:
        z = np.sort(W @ ln.with_intercept(border.get_xydata()).T, axis=0)
        assert np.allclose(z[1], z[2])


def test_a_slider_redraws_without_rebuilding_the_figure(penalty, species):
    for lab, name in [(penalty, "C"), (penalty, "l1_ratio"), (species, "C")]:
        move(lab, **{name: 0.2})
        canvas, picture = lab._canvas, bytes(lab.image.value)
        move(lab, **{name: 0.9})
        assert lab._canvas is canvas and bytes(lab.image.value) != picture
