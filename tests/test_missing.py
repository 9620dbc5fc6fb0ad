import json
import tracemalloc

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.compose import make_column_transformer
from sklearn.impute import KNNImputer, SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.utils.estimator_checks import check_estimator
from test_lab import visit_corners

import logit_nb as ln
from logit_nb.engine.inputs.fillers import STRATEGIES, Filler
from logit_nb.engine.inputs.schema import Schema
from logit_nb.ui.missing_lab import NAMES, REASONS, missing_lab

every_strategy = pytest.mark.parametrize("strategy", STRATEGIES)


def related(n=700, d=6, seed=0):
    rng = np.random.default_rng(seed)
    truth = rng.normal(size=(n, 2)) @ rng.normal(size=(2, d)) + 0.5 * rng.normal(size=(n, d)) + 3
    return truth, np.where(rng.random((n, d)) < 0.1, np.nan, truth)


@every_strategy
def test_scikit_learn_accepts_it(strategy):
    check_estimator(ln.Imputer(strategy, add_indicator=strategy == "mean"), on_skip=None)


@pytest.mark.parametrize("strategy", ["mean", "constant"])
def test_simple_strategies_match_scikit_learn(strategy):
    X, options = related()[1], {"strategy": strategy, "add_indicator": True}
    options |= {"fill_value": -1} if strategy == "constant" else {}
    ours, theirs = (make(**options).fit(X[:99]) for make in (ln.Imputer, SimpleImputer))
    assert np.allclose(ours.transform(X[99:]), theirs.transform(X[99:]))


def test_similar_matches_scikit_learn_on_standardised_columns():
    X = related()[1]
    peer = make_pipeline(StandardScaler(), KNNImputer(n_neighbors=10)).fit(X[:600])
    expected = peer[0].inverse_transform(peer.transform(X))
    assert np.allclose(ln.Imputer("similar").fit(X[:600]).transform(X), expected)


def test_model_is_least_squares_when_one_column_has_gaps():
    truth, X = related(5000)
    X[:, 1:], gaps = truth[:, 1:], np.isnan(X[:, 0])
    A = ln.with_intercept(X[:, 1:])
    expected = A[gaps] @ np.linalg.lstsq(A[~gaps], X[~gaps, 0])[0]
    assert np.allclose(ln.Imputer("model").fit_transform(X)[gaps, 0], expected, atol=0.005)


@pytest.mark.parametrize("strategy", ["mean", "similar", "model"])
def test_units_and_row_order_do_not_matter_even_with_ties(strategy):
    X, units = related()[1].round(), np.array([1e-200, 0.1, 1, 7, 1e3, 1e200])
    expected = ln.Imputer(strategy).fit_transform(X)
    assert np.allclose(
        ln.Imputer(strategy).fit(X[::-1] * units).transform(X * units) / units, expected
    )


@every_strategy
@pytest.mark.parametrize(("dtype", "order"), [("f8", "C"), ("f4", "F")])
def test_any_gap_is_filled_and_rows_are_independent(strategy, dtype, order):
    schema, coded = Schema.learn(ln.load_penguins())
    coded = np.array(coded, dtype, order=order)
    filler = Filler.learn(coded, schema, strategy)
    new = coded[::9].copy(order)
    new[np.random.default_rng(0).random(new.shape) < 0.3] = new[0] = np.nan
    new.flags.writeable = False
    filled, known = filler.fill(new), ~np.isnan(new)
    assert filled.dtype == dtype and np.isfinite(filled).all()
    assert np.array_equal(filled[known], new[known])
    assert np.array_equal(filled, np.vstack([filler.fill(row[None]) for row in new]))
    if strategy == "similar":
        with pytest.raises(ValueError, match="training rows"):
            filler.state()
    else:
        again = Filler.from_state(json.loads(json.dumps(filler.state(), allow_nan=False)), schema)
        assert np.array_equal(again.fill(new), filled) and again.schema == filler.schema


@pytest.mark.parametrize("strategy", ["mean", "model"])
def test_a_damaged_state_is_refused(strategy):
    schema, coded = Schema.learn(ln.load_penguins())
    state = Filler.learn(coded, schema, strategy).state()
    for key in state:
        for wrong in [None, "similar", state[key][1:], {}]:
            with pytest.raises(ValueError, match=key):
                Filler.from_state(state | {key: wrong}, schema)


@every_strategy
def test_empty_rows_and_columns(strategy):
    table = pd.DataFrame({"a": [1, 3, None], "b": np.nan, "c": pd.Categorical([None] * 3)})
    filled = ln.Imputer(strategy).fit_transform(table)
    assert filled.iloc[2].tolist() == [pytest.approx(2 * (strategy != "constant")), 0, 0]


def test_model_predicts_text_from_the_rest_of_the_row():
    penguins = ln.load_penguins().dropna()
    imputer, fresh = ln.Imputer("model").fit(penguins[::2]), penguins[1::2]
    assert (imputer.transform(fresh.assign(species=None)).species == fresh.species).mean() > 0.95


def test_similar_rows_vote_on_text_as_scikit_learns_neighbours_do():
    penguins = ln.load_penguins().dropna()
    known, fresh = penguins[::2], penguins[1::2]
    numbers = list(penguins.select_dtypes("number"))
    encode = make_column_transformer(
        (StandardScaler(), numbers), (OneHotEncoder(), ["island", "sex"])
    )
    peer = make_pipeline(encode, KNeighborsClassifier(10)).fit(known, known.species)
    filled = ln.Imputer("similar").fit(known).transform(fresh.assign(species=None))
    assert list(filled.species) == list(peer.predict(fresh))


def test_polars_categories_stay_categories():
    table = pl.DataFrame({"size": pl.Series(["S", "L", None], dtype=pl.Enum(["S", "L"]))})
    filled = ln.Imputer("constant").fit_transform(table)["size"]
    assert filled.dtype == pl.Enum(["S", "L", "missing"]) and filled[2] == "missing"


def test_constant_adds_a_category_only_where_training_had_gaps():
    table = pd.DataFrame({"a": ["Missing", "x", None], "b": ["p", "q", "q"]})
    imputer = ln.Imputer("constant").fit(table)
    assert imputer.transform(table.assign(b=None)).iloc[2].tolist() == ["missing_", "q"]


@every_strategy
def test_frames_keep_names_index_and_categories(strategy):
    table = ln.load_penguins().astype({"sex": "category"}).iloc[::-1]
    before, imputer = table.copy(), ln.Imputer(strategy).fit(table)
    filled = imputer.transform(table[table.columns[::-1]])
    assert filled.columns.equals(table.columns) and filled.index.equals(table.index)
    assert filled.sex.dtype == "category" and filled.notna().all(axis=None) and table.equals(before)
    polars = pl.DataFrame(table.astype(object).where(table.notna(), None).to_dict("list"))
    assert imputer.transform(polars).rows() == list(filled.itertuples(index=False, name=None))
    assert imputer.transform(table.to_numpy()).tolist() == filled.to_numpy().tolist()


def test_pipeline():
    truth, X = related()
    table, y = pd.DataFrame(X, columns=list("abcdef")), truth[:, 0] > 3
    pipeline = make_pipeline(ln.Imputer("model", add_indicator=True), LogisticRegression())
    assert pipeline.fit(table[:400], y[:400]).score(table[400:], y[400:]) > 0.9
    assert list(pipeline[1].feature_names_in_[5:7]) == ["f", "a_missing"]


@every_strategy
def test_infinity_names_its_column(strategy):
    good, bad = pd.DataFrame({"age": [1.0, 2]}), pd.DataFrame({"age": [1, np.inf]})
    for call in [ln.Imputer(strategy).fit, ln.Imputer(strategy).fit(good).transform]:
        with pytest.raises(ValueError, match="'age', row 1, is infinite"):
            call(bad)


@pytest.mark.parametrize("options", [{"strategy": "median"}, {"fill_value": np.nan}])
def test_bad_options(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        ln.Imputer(**options).fit([[1.0]])


def test_similar_makes_no_table_of_all_pairs():
    X = related(5000)[1]
    imputer = ln.Imputer("similar").fit(X)
    imputer.transform(X[:20])
    tracemalloc.start()
    imputer.transform(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20 * X.nbytes


@pytest.mark.parametrize(
    ("table", "column"),
    [(list, list), (np.array, np.array), (pd.DataFrame, pd.Series), (pl.DataFrame, pl.Series)],
)
def test_drop_missing_keeps_types_and_counts(table, column, capsys):
    X = table(
        [[1.0], [np.nan], [np.nan], [4.0], [5.0]]
        if table is not pl.DataFrame
        else {"a": [1, None, None, 4, 5]}
    )
    y = column(["yes", "no", None, "", "no"])
    kept, labels = ln.drop_missing(X, y)
    assert type(kept) is type(X) and type(labels) is type(y)
    assert np.asarray(kept).tolist() == [[1], [5]] and list(labels) == ["yes", "no"]
    assert "2 with no label and 1 more" in capsys.readouterr().out
    assert len(ln.drop_missing(X, y, features=False)[0]) == 3


def test_drop_missing_looks_only_for_gaps():
    table = pd.DataFrame(
        {"post": ["01234", " ", "5"], "day": pd.to_datetime(["2024", "2024", None])}
    )
    assert ln.drop_missing(table, [0, 1, 1])[1] == [0]


def test_drop_missing_refuses():
    with pytest.raises(ValueError, match="No row would be left"):
        ln.drop_missing([[np.nan], [1]], [0, np.nan])
    with pytest.raises(ValueError, match="one label a row"):
        ln.drop_missing([[0], [1]], [0])


def test_zero_is_not_neutral_on_the_books_points(book):
    data, found = np.loadtxt(book / "testSet.txt"), {"constant": [], "mean": []}
    for seed in range(100):
        X = data[:, :2].copy()
        X[np.random.default_rng(seed).permutation(100)[:20], 1] = np.nan
        for strategy, weights in found.items():
            A = ln.with_intercept(ln.Imputer(strategy).fit_transform(X))
            weights.append(ln.newton(A, data[:, 2]).weights[2])
    assert np.median(found["constant"]) == pytest.approx(-0.35, abs=0.05)
    assert np.median(found["mean"]) == pytest.approx(-1.4, abs=0.15)


def test_no_corner_of_the_lab_raises():
    lab = missing_lab()
    for lab.why.value in REASONS:
        visit_corners(lab)
    pictures = set()
    for lab.shown.value in NAMES:
        pictures.add(bytes(lab.image.value))
    assert len(pictures) == len(NAMES)
