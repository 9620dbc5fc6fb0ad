"Rows that do not belong together are refused, wherever two arguments meet."

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

import logit_nb as ln
from logit_nb.ui.figures import plot_fit

rng = np.random.default_rng(0)
X = pd.DataFrame(rng.normal(size=(120, 2)), columns=["a", "b"])
y = pd.Series(1 * (X.a - X.b + rng.logistic(size=120) > 0))
ONES, SORTED, W = pd.Series(np.ones(120)), X.sort_values("a"), [0.1, 0.2]
RIGHT = sm.Logit(y, sm.add_constant(X)).fit(disp=0)

CALLS = {
    "Logit": lambda m, v: ln.Logit().fit(X, v),
    "a dict": lambda m, v: ln.Logit().fit(dict(X), v),
    "within a dict": lambda m, v: m.predict({"a": X.a, "b": v}),
    "weights": lambda m, v: ln.Logit().fit(X.to_numpy(), y, v + 1),
    "trials": lambda m, v: ln.Logit().fit(X, y, trials=v + 1),
    "LogitCV": lambda m, v: ln.LogitCV(3).fit(X, v),
    "groups": lambda m, v: ln.LogitCV(3).fit(X, y, groups=v.index.to_series() // 4),
    "logit_path": lambda m, v: ln.logit_path(X, v, Cs=3),
    "online": lambda m, v: ln.OnlineLogit(n_iter=1).fit(X, v),
    "partial_fit": lambda m, v: ln.OnlineLogit().partial_fit(X, y, sample_weight=v + 1),
    "summary": lambda m, v: m.summary(X, v, robust=True),
    "score": lambda m, v: m.score(X, v),
    "score's weights": lambda m, v: m.score(X, y, v),
    "effects": lambda m, v: m.marginal_effects(X, v),
    "plot_effect": lambda m, v: ln.plot_effect(m, X, "a", sample_weight=v),
    "drop_missing": lambda m, v: ln.drop_missing(X, v),
    "accuracy": lambda m, v: ln.accuracy(X, v, W),
    "log_likelihood": lambda m, v: ln.log_likelihood(X, v, W),
    "gradient": lambda m, v: ln.gradient(X, v, W),
    "batch": lambda m, v: ln.gradient_ascent(X, v),
    "stochastic": lambda m, v: ln.stochastic_ascent(X, v),
    "improved": lambda m, v: ln.improved_ascent(X, v),
    "newton": lambda m, v: ln.newton(X, v),
    "the book": lambda m, v: ln.logRegres.gradAscent(X, v),
    "plot_fit": lambda m, v: plot_fit(X, v),
    "explore": lambda m, v: ln.explore(X, v),
}


@pytest.mark.parametrize("name", CALLS)
def test_a_reordered_argument_is_refused_and_an_aligned_one_is_not(name):
    model = ln.Logit().fit(X, y)
    with pytest.raises(ValueError, match=r"different indexes.*\.loc\[.*to_numpy"):
        CALLS[name](model, y.loc[SORTED.index])
    CALLS[name](model, y)
    plt.close("all")


def test_large_inputs_of_the_first_formulas_are_checked_too():
    rows, labels = pd.DataFrame(np.ones((2**17, 2))), pd.Series(np.zeros(2**17))[::-1]
    with pytest.raises(ValueError, match="different indexes"):
        ln.log_likelihood(rows, labels, W)


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (np.arange(120) + 5, np.arange(120) + 6),
        ([f"p{k}" for k in range(120)], [f"p{k}" for k in range(120)][::-1]),
        (np.arange(120), np.arange(120.0)[::-1]),
        (np.arange(120) // 2, np.arange(120) % 60),
    ],
)
def test_other_indexes_that_differ(left, right):
    with pytest.raises(ValueError, match="different indexes"):
        ln.Logit().fit(X.set_axis(left), y.set_axis(right))


@pytest.mark.parametrize(
    "index",
    [
        np.arange(120) * 2,
        np.arange(120) // 2,
        [f"p{k}" for k in range(120)],
        pd.date_range("2024", periods=120),
        pd.MultiIndex.from_product([range(60), ["a", "b"]]),
    ],
)
def test_a_plain_index_goes_with_any_that_does_not_reorder_it(index):
    for rows, labels in [(X.set_axis(index), y), (X, y.set_axis(index))]:
        assert_allclose(ln.Logit().fit(rows, labels).coef_[0], RIGHT.params[1:])
        kept = ln.drop_missing(rows, labels.mask(np.arange(120) == 3))
        assert ln.Logit().fit(*kept).n_rows_ == 119


def test_the_remedies_in_the_message_work():
    with pytest.raises(ValueError, match=r"by position, pass y\.array"):
        ln.Logit().fit(SORTED, y.astype("category"))
    with pytest.raises(ValueError, match="repeat or do not match.*one frame"):
        ln.Logit().fit(X.set_axis(X.index // 2), y.set_axis(X.index % 60))
    assert_allclose(ln.Logit().fit(SORTED, y.loc[SORTED.index]).coef_[0], RIGHT.params[1:])


@pytest.mark.parametrize("form", ["labels", "classes", "counts", "trials"])
def test_a_ratio_test_needs_the_same_outcomes(form, tmp_path):
    columns = {"y": y}
    if form == "classes":
        columns = {"y": y + (X.index % 3 == 0)}
    elif form != "labels":
        columns |= {"sample_weight" if form == "counts" else "trials": 1 + ONES.cumsum() % 4}
    small, order = ln.Logit().fit(X[["a"]], **columns), rng.permutation(120)
    shuffled = {name: column.to_numpy()[order] for name, column in columns.items()}
    right = ln.likelihood_ratio(small, ln.Logit().fit(X, **columns))
    assert_allclose(ln.likelihood_ratio(small, ln.Logit().fit(X.iloc[order], **shuffled)), right)
    small.save(tmp_path / "small.json")
    for model in small, ln.load(tmp_path / "small.json"):
        with pytest.raises(ValueError, match="different outcomes"):
            ln.likelihood_ratio(model, ln.Logit().fit(X, **shuffled))


def test_a_ratio_test_does_not_mind_how_the_outcomes_were_passed():
    gappy = X.assign(a=X.a.mask(X.index % 9 == 0))
    whole = gappy.dropna()
    small = ln.Logit().fit(whole[["a"]] * 3, y[whole.index].tolist())
    large = ln.Logit(missing="drop").fit(gappy, y == 1, ONES)
    peers = [sm.Logit(y[whole.index], sm.add_constant(t)).fit(disp=0) for t in (whole.a, whole)]
    assert_allclose(ln.likelihood_ratio(small, large).statistic, 2 * (peers[1].llf - peers[0].llf))
