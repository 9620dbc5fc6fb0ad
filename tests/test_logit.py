"""`Logit` against independent answers: a 60-digit solver on the hard cases, and R on real data."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from answers import errors, r_case, weights
from numpy.testing import assert_allclose
from sklearn.datasets import load_iris

import logit_nb as ln

HARD = Path(__file__).parent / "data" / "hard"
RIGHT = json.loads((HARD / "expected.json").read_text())
GLM = "admissions adult bank birthwt menarche orings saheart spambase titanic".split()
pytestmark = pytest.mark.filterwarnings("ignore::logit_nb.FitWarning")


def fit_hard(name, **options):
    table = pd.read_csv(HARD / f"{name}.csv")
    y, w = table.pop("y"), table.pop("w") if "w" in table else None
    return ln.Logit(**options).fit(table.astype("f4") if name == "float32" else table, y, w)


@pytest.mark.parametrize("name", [name for name, case in RIGHT.items() if case["coef"]])
def test_hard_cases(name):
    right, model = RIGHT[name], fit_hard(name, missing="drop" if name == "missing" else "error")
    assert model.aliased_ == right.get("dropped", []) and model.separated_ == []
    assert model.loglik_ == pytest.approx(right["loglik"], abs=1e-8)
    assert model.classes_[1] == right.get("positive", 1)
    expected = {"intercept": right["intercept"]} | right["coef"]
    for term, w, se in zip(
        ["intercept", *model.terms_], weights(model), errors(model), strict=True
    ):
        if term in model.aliased_:
            assert w == 0
        else:
            assert abs(w - expected[term]) < 1e-6 * right["se"][term]
            assert se == pytest.approx(right["se"][term], rel=1e-6)


@pytest.mark.parametrize("name, term", [("complete", "dose"), ("quasi", "flag")])
def test_separated_hard_cases(name, term):
    with pytest.warns(ln.FitWarning, match=f"separated, so {term} can"):
        model = fit_hard(f"separation_{name}")
    right = RIGHT[f"separation_{name}"]["firth"]
    assert model.separated_ == [term]
    assert_allclose(weights(model), [right["intercept"], *right["coef"].values()], rtol=1e-7)
    with pytest.raises(ValueError, match=f"separated, so {term} can.*firth='auto'"):
        fit_hard(f"separation_{name}", firth=False)


def test_gaps_raise_by_default_and_can_be_filled():
    with pytest.raises(
        ValueError, match=r"44 of 180 rows: 'temp' \(\d+\), 'pulse'.*'drop'.*'mean'"
    ):
        fit_hard("missing")
    assert fit_hard("missing", missing="drop").n_dropped_ == 44
    table = pd.read_csv(HARD / "missing.csv")
    zero_filled = ln.Logit().fit(
        ln.Imputer("constant").fit_transform(table.drop(columns="y")), table.y
    )
    for model, key in [
        (fit_hard("missing", missing="mean"), "mean_fill"),
        (zero_filled, "zero_fill"),
    ]:
        right = RIGHT["missing"]["alternatives"][key]
        assert_allclose(weights(model), [right["intercept"], *right["coef"].values()], rtol=1e-8)


def test_new_rows_are_matched_by_name_and_an_unseen_category_is_refused():
    right = RIGHT["column_order"]
    p = fit_hard("column_order").predict_proba(pd.DataFrame(right["new_rows"]))
    assert_allclose(p[:, 1], right["new_proba"])
    right, model = RIGHT["unseen_category"], fit_hard("unseen_category")
    new = pd.DataFrame(right["new_rows"])
    assert model.predict_proba(new[:1])[0, 1] == pytest.approx(right["new_proba"][0])
    with pytest.raises(ValueError, match="'mode' has 'ferry'"):
        model.predict(new)


@pytest.mark.parametrize("name", GLM)
def test_glm_results(shared, name):
    right, X, y, trials = r_case(shared, name)
    model = ln.Logit().fit(X, y, trials=trials)
    assert ["intercept", *model.terms_] == right["terms"] and model.separated_ == []
    assert_allclose(weights(model), right["coef"], rtol=1e-6)
    assert_allclose(errors(model), right["se"], rtol=1e-6)
    for key in ("loglik", "aic", "deviance", "null_deviance"):
        assert getattr(model, f"{key}_") == pytest.approx(right[key], abs=1e-6)


@pytest.mark.parametrize("name", ["endometrial", "sex2", "wdbc"])
def test_firth_results(shared, name):
    right, X, y, _ = r_case(shared, name)
    model, firth = ln.Logit().fit(X, y), right["firth"]
    assert model.separated_ == [term for term in right["infinite_terms"] if term != "intercept"]
    assert_allclose(weights(model), firth["coef"], rtol=1e-6)
    assert_allclose(errors(model), firth["se"], rtol=1e-6)
    assert model.loglik_ == pytest.approx(firth["loglik"], abs=1e-6)
    assert model.firth_loglik_ == pytest.approx(firth["penalized_loglik"], abs=1e-6)


def test_the_four_separated_terms_of_the_census(shared):
    right, X, y, _ = r_case(shared, "adult_all_columns")
    model = ln.Logit().fit(X, y)
    assert model.separated_ == right["infinite_terms"] and model.n_rows_ == right["rows_used"]


def test_multinomial_results(shared):
    right, X, y, _ = r_case(shared, "anes96_multinomial")
    model = ln.Logit().fit(X, y)
    # nnet stops about 1e-6 standard errors short of the maximum.
    assert np.abs((weights(model) - np.ravel(right["coef"])) / np.ravel(right["se"])).max() < 1e-5
    assert_allclose(errors(model), np.ravel(right["se"]), rtol=1e-6)
    for key in ("loglik", "aic", "deviance", "null_deviance"):
        assert getattr(model, f"{key}_") == pytest.approx(right[key], abs=1e-6)


def test_multinomial_firth_on_the_irises(shared):
    right = json.loads((shared / "expected" / "iris_firth.json").read_text())
    model = ln.Logit().fit(*load_iris(return_X_y=True))
    assert model.separated_ == model.terms_
    assert_allclose(weights(model), np.ravel(right["coef"]), rtol=1e-6)


@pytest.mark.parametrize("classes, d, signal", [(2, 200, 1), (2, 200, 3), (3, 90, 1)])
def test_a_wide_fit_with_heavy_tails_matches_statsmodels(classes, d, signal):
    "Too few rows for a head start from a sample, so the climb reuses its first curvature."
    rng = np.random.default_rng(d + signal)
    X = rng.standard_t(3, (3000, d))
    z = X @ rng.normal(size=(d, classes)) * signal / (6 * d) ** 0.5
    y = (z + rng.gumbel(size=z.shape)).argmax(axis=1)
    theirs, table = (
        sm.MNLogit(y, sm.add_constant(X)).fit(disp=0),
        ln.Logit().fit(X, y).summary().table,
    )
    se = theirs.bse.T.ravel()
    assert np.abs((table.coef - theirs.params.T.ravel()) / se).max() < 1e-5
    assert_allclose(table.se, se, rtol=1e-5)
