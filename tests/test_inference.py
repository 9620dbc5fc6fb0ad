"""Summaries, effects, comparisons and their pictures, against R and statsmodels."""

import re

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from answers import r_case
from numpy.testing import assert_allclose
from scipy.optimize import minimize
from scipy.special import logsumexp
from scipy.stats import chi2
from test_lab import visit_corners

import logit_nb as ln
from logit_nb.ui.coverage_lab import coverage_lab

pytestmark = pytest.mark.filterwarnings("ignore::logit_nb.FitWarning")
GLM = ["admissions", "adult", "bank", "birthwt", "menarche", "orings", "saheart", "spambase"]
CHOICES = [{}, {"robust": True}, {"interval": "profile"}]
EXACT = {"method": "newton", "tol": 1e-12, "disp": 0}


def close(found, right):
    assert_allclose(found, right, rtol=1e-6, atol=1e-6)


def study(classes=2, n=300):
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"a": rng.normal(size=n), "b": rng.normal(size=n)})
    X["g"] = rng.choice(["u", "v", "w"], n)
    design = np.column_stack([np.ones(n), X.a, X.b, X.g == "v", X.g == "w"])
    z = design @ rng.normal(0, 0.6, (5, classes)) + rng.gumbel(size=(n, classes))
    return X, z.argmax(axis=1), design


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


@pytest.mark.parametrize("name", [*GLM, "titanic"])
def test_glm_figures_match_r(shared, name):
    right, X, y, trials = r_case(shared, name)
    model = ln.Logit().fit(X, y, trials=trials)
    table = model.summary().table
    assert table.index.tolist() == right["terms"]
    close(table.z, right["z"])
    close(table.p, right["p"])
    close(table[["low", "high"]], right["wald_ci"])
    close(model.summary(X, y, robust=True, trials=trials).table.se, right["se_hc0"])
    profiled = model.summary(X, y, interval="profile", trials=trials).table
    close(profiled[["low", "high"]], right["profile_ci_exact"])


@pytest.mark.parametrize("name", ["endometrial", "sex2"])
def test_firth_profiles_match_logistf(shared, name):
    right, X, y, _ = r_case(shared, name)
    summary = ln.Logit().fit(X, y).summary(X, y, interval="profile")
    close(summary.table[["low", "high"]], right["firth"]["profile_ci"])
    close(summary.table.p, right["firth"]["p_plr"])
    assert "Firth" in str(summary) and "separated" in str(summary)


def test_a_profile_that_finds_a_higher_peak_says_so():
    X = np.random.default_rng(0).standard_t(2, size=(14, 2))
    y = X.sum(axis=1) > 0
    assert "higher peak" in str(ln.Logit().fit(X, y).summary(X, y, interval="profile"))


def test_many_classes_match_r(shared):
    right, X, y, _ = r_case(shared, "anes96_multinomial")
    table = ln.Logit().fit(X, y).summary().table
    assert table.index.tolist() == [(c, t) for c in right["classes"][1:] for t in right["terms"]]
    for column in ["coef", "se", "z", "p"]:
        assert_allclose(table[column], np.ravel(right[column]), atol=1e-5)


def test_many_classes_match_statsmodels():
    X, y, design = study(3)
    model, peer = ln.Logit().fit(X, y), sm.MNLogit(y, design).fit(**EXACT)
    pulls, bread = peer.model.score_obs(peer.params.ravel("F")), peer.cov_params()
    robust = np.sqrt(np.diag(bread @ pulls.T @ pulls @ bread))
    close(model.summary(X, y, robust=True).table.se, robust)
    numeric = ln.Logit().fit(design[:, 1:], y).marginal_effects(design[:, 1:])
    close(numeric.effect, peer.get_margeff().margeff.ravel("F"))
    close(numeric.se, peer.get_margeff().margeff_se.ravel("F"))
    gain = 2 * (peer.llf - sm.MNLogit(y, design[:, :3]).fit(**EXACT).llf)
    close(ln.likelihood_ratio(ln.Logit().fit(X[["b", "a"]], y), model), [gain, 4, chi2.sf(gain, 4)])


def test_a_profile_of_many_classes_loses_the_right_height():
    X, y, design = study(3)
    model = ln.Logit().fit(X, y)
    row = model.summary(X, y, interval="profile", level=0.9).table.loc[(2, "a")]

    def depth(rest, held):
        z = design @ np.append(np.zeros(5), np.insert(rest, 6, held)).reshape(3, 5).T
        return (logsumexp(z, axis=1) - z[np.arange(len(y)), y]).sum()

    losses = [
        minimize(depth, np.zeros(9), (v,)).fun + model.loglik_ for v in (row.low, row.high, 0)
    ]
    close(chi2.sf(2 * np.array(losses), 1), [0.1, 0.1, row.p])


@pytest.mark.parametrize("classes", [2, 3])
def test_effects_of_categories_match_a_numerical_delta_method(classes):
    X, y, design = study(classes)
    peer = sm.MNLogit(y, design).fit(**EXACT)

    def change(w):
        moved = [
            np.column_stack([design[:, :3], np.tile(g, (len(y), 1))]) for g in ([0, 1], [0, 0])
        ]
        at_w, at_u = (peer.model.predict(w.reshape(-1, 5).T, rows)[:, -1] for rows in moved)
        return np.mean(at_w - at_u)

    w = peer.params.ravel("F")
    slope = np.array([change(w + h) - change(w - h) for h in 1e-5 * np.eye(len(w))]) / 2e-5
    row = ln.Logit().fit(X, y).marginal_effects(X).iloc[-1]
    close([row.effect, row.se], [change(w), np.sqrt(slope @ peer.cov_params() @ slope)])


def test_effects_of_numbers_match_statsmodels():
    X, y, design = study()
    peer = sm.Logit(y, design).fit(**EXACT).get_margeff().summary_frame(alpha=0.1)
    close(ln.Logit().fit(X, y).marginal_effects(X, level=0.9)[:2], peer[:2])


@pytest.mark.parametrize("classes", [2, 3])
def test_a_sample_weight_repeats_a_row(classes):
    X, y, _ = study(classes)
    times = np.arange(len(y)) % 3
    long = X.loc[X.index.repeat(times)], y.repeat(times)
    weighted, repeated = ln.Logit().fit(X, y, times), ln.Logit().fit(*long)
    for choice in CHOICES:
        table = weighted.summary(X, y, sample_weight=times, **choice).table
        close(table, repeated.summary(*long, **choice).table)
    close(weighted.marginal_effects(X, times), repeated.marginal_effects(long[0]))


def test_a_class_weight_scales_the_score():
    X, y, design = study()
    model, each = ln.Logit(class_weight={0: 1, 1: 4}).fit(X, y), 1 + 3 * y
    p = sm.GLM(y, design, sm.families.Binomial(), var_weights=each).fit(tol=1e-13).mu
    bread, pulls = np.linalg.inv(design.T * each * p * (1 - p) @ design), design.T * each * (y - p)
    close(model.summary(X, y, robust=True).table.se ** 2, np.diag(bread @ pulls @ pulls.T @ bread))
    assert "Class weights were read as sampling weights" in str(model.summary())


@pytest.mark.parametrize("firth", [False, True])
@pytest.mark.parametrize(("unit", "offset"), [(1e200, 0), (1e-200, 0), (1e3, 1.7e9)])
def test_units_and_offsets_do_not_matter(unit, offset, firth):
    X, y, _ = study()
    other = X.assign(a=X.a * unit + offset, b=X.b * unit)
    usual, odd = ln.Logit(firth=firth).fit(X, y), ln.Logit(firth=firth).fit(other, y)
    units, columns = np.array([[unit], [unit], [1], [1]]), ["se", "low", "high"]
    for choice in CHOICES[:: 1 + firth]:
        found, right = odd.summary(other, y, **choice).table, usual.summary(X, y, **choice).table
        close(found[columns][1:] * units, right[columns][1:])
        close(found.p[1:], right.p[1:])
    close(odd.marginal_effects(other)[columns] * units, usual.marginal_effects(X)[columns])
    ln.plot_odds_ratios(odd).figure.canvas.draw()


def test_a_year_beside_its_square():
    X, y, _ = study()
    t = np.round(5 * X.a.to_numpy())
    tables = []
    for year in (t, t + 2000):
        rows = np.column_stack([year, year**2])
        tables.append([ln.Logit().fit(rows, y).summary(rows, y, **c).table[-1:] for c in CHOICES])
    close(*tables)


@pytest.mark.parametrize("choice", CHOICES)
def test_what_was_done_to_the_data_is_reported(choice):
    X, y, _ = study()
    X, y = X.assign(twice=2 * X.a, b=X.b.mask(X.index < 7)), np.where(X.index == 9, np.nan, y)
    model = ln.Logit(missing="drop").fit(X, y)
    summary = model.summary(X[X.columns[::-1]].assign(unused=1), y, **choice)
    for words in ["used: 292", "label: 1", "feature: 7", "coefficient 0: twice", "g[u]"]:
        assert words in str(summary)
    assert summary.table.loc["twice"].isna().all() and summary.table.se[:-1].notna().all()
    assert model.coef_[0, -1] == 0 and model.marginal_effects(X).loc["twice"].isna().all()
    assert "filled: 7" in str(ln.Logit(missing="mean").fit(X, y).summary(X, y, **choice))


def test_a_row_of_no_weight_may_hold_anything():
    X, y, _ = study()
    X, times = X[["a", "b"]].to_numpy(copy=True), 1.0 * (np.arange(len(y)) > 0)
    X[0] = np.nan, 1e300
    for choice in CHOICES:
        table = ln.Logit().fit(X, y, times).summary(X, y, sample_weight=times, **choice).table
        close(table, ln.Logit().fit(X[1:], y[1:]).summary(X[1:], y[1:], **choice).table)


def test_without_an_intercept_there_is_no_such_line():
    X, y, design = study()
    table = ln.Logit(fit_intercept=False).fit(X, y).summary(X, y, robust=True).table
    close(table.se, sm.Logit(y, design[:, 1:]).fit(cov_type="HC0", **EXACT).bse)


def test_names_are_shown_as_they_are():
    X, y, _ = study()
    X = X.rename(columns={"a": "<b>$ in^ $", "g": r"$\oops$"})
    model = ln.Logit().fit(X, np.where(y, "$5 & $_", "$1"))
    page = model.summary()._repr_html_()
    assert "<b>" not in page and page.count("$") == page.count("<span>$</span>")
    assert "'$5 & $_' against '$1'" in str(model.summary())
    for ax in [ln.plot_odds_ratios(model), *(ln.plot_effect(model, X, name) for name in X)]:
        ax.figure.canvas.draw()


def test_each_class_heads_its_own_lines_of_the_page():
    penguins = ln.load_penguins().dropna()
    model = ln.Logit().fit(penguins[["body_mass_g"]], penguins["species"].replace("Gentoo", "G<b>"))
    firsts = re.findall("<tr><th[^>]*>(.*?)</th>", model.summary()._repr_html_())
    terms = ["intercept", "body_mass_g"]
    assert firsts == ["term", "Class Chinstrap", *terms, "Class G&lt;b&gt;", *terms]


def test_summary_refuses_what_it_cannot_do():
    X, y, _ = study()
    model = ln.Logit().fit(X, y)
    for rows in [(), (X[1:], y[1:]), (X, y[::-1]), (X, 1 - y), (X[["a"]], y), (X, 0 * y)]:
        with pytest.raises(ValueError, match="training rows"):
            model.summary(*rows, robust=True)
    for choice in [{"level": 95}, {"interval": "exact"}, {"robust": "HC3"}]:
        with pytest.raises(ValueError, match=f"{next(iter(choice))} must"):
            model.summary(X, y, **choice)
    with pytest.raises(ValueError, match="cannot be robust"):
        model.summary(X, y, robust=True, interval="profile")
    with pytest.raises(ValueError, match="Firth"):
        ln.Logit(firth=True).fit(X, y).summary(X, y, robust=True)
    with pytest.raises(ValueError, match="not fitted"):
        ln.Logit().summary()


def test_likelihood_ratio_refuses_unfair_comparisons():
    X, y, _ = study()
    small, gappy = ln.Logit().fit(X[["a"]], y), X.assign(a=X.a.mask(X.index < 5))
    filled = [ln.Logit(missing="model").fit(rows, y) for rows in (gappy[["a", "b"]], gappy)]
    for words, first, second in [
        ("not nested", ln.Logit().fit(X, y), small),
        ("not nested", small, small),
        ("lacks", small, ln.Logit().fit(X[["b", "g"]], y)),
        ("same rows", small, ln.Logit(missing="drop").fit(gappy, y)),
        ("same rows", small, ln.Logit().fit(X, y, 1 + y)),
        ("Firth", small, ln.Logit(firth=True).fit(X, y)),
        ("filled", *filled),
    ]:
        with pytest.raises(ValueError, match=words):
            ln.likelihood_ratio(first, second)


@pytest.mark.parametrize("classes", [2, 3])
def test_a_penalised_fit_shows_no_errors(classes):
    X, y, _ = study(classes)
    plain = ln.Logit().fit(X, y)
    model = ln.Logit(C=1).fit(X, y)
    summary = model.summary()
    assert summary.table.dropna(axis=1, how="all").columns.tolist() == ["coef", "odds_ratio"]
    assert "penalised" in str(summary) and "odds_low" not in str(summary) + summary._repr_html_()
    assert model.marginal_effects(X).se.isna().all()
    for ax in (
        ln.plot_odds_ratios(model),
        ln.plot_effect(model, X, "a"),
        ln.plot_effect(model, X, 2),
    ):
        assert not ax.collections
    for choice in CHOICES[1:]:
        with pytest.raises(ValueError, match="penalised"):
            model.summary(X, y, **choice)
    with pytest.raises(ValueError, match="penalised"):
        ln.likelihood_ratio(plain, model)


def test_the_band_of_a_lone_feature_matches_statsmodels():
    X, y, design = study()
    model = ln.Logit().fit(X[["a"]], y)
    ax = ln.plot_effect(model, X, "a")
    grid, curve = ax.lines[0].get_data()
    peer = sm.GLM(y, design[:, :2], sm.families.Binomial()).fit(tol=1e-13)
    right = peer.get_prediction(sm.add_constant(grid))
    close(curve, right.predicted_mean)
    corners = ax.collections[0].get_paths()[0].vertices
    close(np.unique(corners[corners[:, 0] == grid[9], 1]), right.conf_int()[9])
    with pytest.raises(ValueError, match="no feature"):
        ln.plot_effect(model, X, "b")


def test_the_coverage_lab():
    lab = coverage_lab()
    assert 89 <= int(lab.caption.split()[0]) <= 100
    visit_corners(lab)
