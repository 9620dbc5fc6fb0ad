import datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_array_equal

import logit_nb as ln
from logit_nb.engine.inputs import design
from logit_nb.engine.inputs.columns import MAX_LEVELS, UnfitColumn
from logit_nb.engine.inputs.design import Design
from logit_nb.engine.inputs.labels import read_labels
from logit_nb.engine.inputs.schema import Schema

NAN = np.nan
DATA = {
    "age": [31, None, 45, 20],
    "mode": ["car", "bus", None, "car"],
    "ok": [True, False, None, True],
}
ROWS = [list(row) for row in zip(*DATA.values(), strict=True)]
CODED = [[31, 1, 1], [NAN, 0, 0], [45, NAN, NAN], [20, 1, 1]]
TABLES = {
    "pandas": pd.DataFrame(DATA),
    "nullable": pd.DataFrame(DATA).convert_dtypes(),
    "categorical": pd.DataFrame(DATA).astype({"mode": "category"}),
    "polars": pl.DataFrame(DATA),
    "polars categorical": pl.DataFrame(DATA).cast({"mode": pl.Categorical}),
    "polars enum": pl.DataFrame(DATA).cast({"mode": pl.Enum(["bus", "tram", "car"])}),
    "arrow": pa.table(DATA),
    "arrow dictionary": pa.table(DATA | {"mode": pa.array(DATA["mode"]).dictionary_encode()}),
    "pandas on arrow": pa.table(DATA).to_pandas(types_mapper=pd.ArrowDtype),
    "lists": ROWS,
    "objects": np.array(ROWS, dtype=object),
}


AMOUNTS = [
    "₹{}",
    "CHF {}.50",
    "{} zł",
    "Rs. {}",
    "R$ {},00",
    "{}€",
    "USD{}",
    "{} kr",
    "${}k",
    "£{}.5m",
    "${}/hr",
    "R {}.50",
    "N{},000",
    "{},- €",
    "usd {}",
    "({})",
]
MEASURES = [
    "{} min",
    "{}s",
    "1h {}m",
    "{} days",
    "PT{}M",
    "5'{}\"",
    "{}°C",
    "{} mg/dL",
    "{} m2",
    "{} years old",
    "{} lb 4 oz",
    "<{}",
]
CLOCKS = ["1:{}:00", "1{}:30", "0 days 00:{}:00", "2 days, 1:{}:00", "3:{}.5"]
BANDS_AND_NAMES = ["{}-{}", "{} to {}", "{}–{} years", "Ward {}", "A{}", "{}th", "DRG {}", "v1.{}"]


def learn(values):
    schema, coded = Schema.learn(pd.DataFrame({"c": values}))
    return schema.levels[0], coded[:, 0]


@pytest.mark.parametrize("kind", TABLES)
def test_every_container_codes_alike(kind):
    schema, coded = Schema.learn(TABLES[kind])
    assert schema.levels == [None, ["bus", "car"], None]
    assert_array_equal(coded, CODED)
    for table in TABLES.values():
        assert_array_equal(schema.code(table), CODED)


def test_expansion_matches_pandas():
    table = ln.load_penguins().dropna()
    schema, coded = Schema.learn(table)
    expected = pd.get_dummies(table, drop_first=True, prefix_sep="[", dtype=float)
    terms = Design(schema).terms
    assert_array_equal(Design(schema).expand(coded), expected[[t.rstrip("]") for t in terms]])


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, pa.table])
def test_new_rows(frame):
    schema, _ = Schema.learn(frame(DATA))
    new = {"extra": [0, 0], "ok": [True, False], "mode": [" CAR", " "], "age": ["7", ""]}
    assert_array_equal(schema.code(frame(new)), [[7, 1, 1], [NAN, NAN, 0]])
    with pytest.raises(ValueError, match="'mode' has 'tram' in row 1.*never saw"):
        schema.code(frame(new | {"mode": ["car", "tram"]}))
    with pytest.raises(ValueError, match=r"lacks the columns \['mode', 'ok'\]"):
        schema.code(frame({"age": [1]}))
    with pytest.raises(ValueError, match="has 2 features"):
        schema.code([[1, 2]])


def test_spellings_merge():
    levels, codes = learn(["male", "Male", "male ", "male.", "ｍａｌｅ", "female", "", "male"])
    assert levels == ["female", "male"]
    assert_array_equal(codes, [1, 1, 1, 1, 1, 0, NAN, 1])


def test_declared_categories_stand():
    assert learn(pd.Categorical(["aa", "Aa", "NA"], ["aa", "NA", "Aa"]))[0] == ["aa", "NA", "Aa"]
    assert learn(pd.Categorical([3, 1, 2]))[0] == [1, 2, 3]
    assert learn(pd.Categorical([None, None], ["a"]))[0] is None


def test_numbers_of_any_type():
    levels, numbers = learn([" 1e3", "−2", Decimal("0.5"), np.True_, np.int8(4), "nan"])
    assert levels is None
    assert_array_equal(numbers, [1000, -2, 0.5, 1, 4, NAN])


@pytest.mark.parametrize(
    "values",
    [
        ["NA", "EMEA", "APAC"],
        ["null", "n/a", "?", "nan"],
        ["median", "mode", "mean"],
        ["10 mg", "20 mg", "40 mg"],
        ["<18", "18-65", ">65"],
        ["$0-$25k", "$25k-$50k", "$50k+"],
        ["0", "+", "++", "+++"],
        ["1A", "1B", "2A", "2B", "3A", "3B", "4A"],
        *([form.format(k, k + 4) for k in range(10, 50, 5)] for form in BANDS_AND_NAMES),
    ],
    ids=lambda values: values[0],
)
def test_ordinary_categories_are_not_refused(values):
    assert sorted(learn(values[:-1] * 4 + values[-1:])[0]) == sorted(values)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        (["1", "2", "oops"], "'oops' in row 2"),
        (["none"] * 90 + [str(k // 2) for k in range(60)], "'none' in row 0"),
        (["$5", "$6", "$5"], "not a plain number"),
        (["5-", "6-", "5"], "not a plain number"),
        ([f"{k} g" for k in range(30)] * 3, "'0 g' in row 0"),
        (["AA", "Aa", "aa"], "almost alike"),
        (["31", "45", "?"], "'\\?' in row 2.*na_values="),
        (["."] * 90 + ["0", "1"] * 5, "'.' in row 0.*na_values="),
        (["-"] * 90 + [".", "3", "7", "9"], "'-' in row 0"),
        *(([form.format(k) for k in (125, 40, 75)] * 9, "in row 0.*currency") for form in AMOUNTS),
        *(([form.format(k) for k in range(10, 18)] * 9, "in row 0.*one unit") for form in MEASURES),
        *(([form.format(k) for k in range(10, 13)] * 9, "times.*in row 0") for form in CLOCKS),
        (pd.to_datetime([None, None]), "dates"),
        (pd.to_timedelta([5, 7], "min"), "times.*seconds"),
        (["94120", "01230", "30570"] * 9, "leading zeros.*'01230' in row 1.*category"),
        (["2024-01-05", "2024-01-06"], "dates"),
        (["5 Jan 2024", "6 Jan 2024"], "dates"),
        ([datetime.date(2024, 1, 5)] * 2, "dates"),
        (pd.date_range("2024", periods=2, tz="UTC"), "dates"),
        ([f"P{k}" for k in range(30)], "identifiers"),
    ],
)
def test_refusals(values, message):
    with pytest.raises(ValueError, match=f"Column 'c'.*{message}"):
        learn(values)


def test_limits(monkeypatch):
    names = [f"town{k}" for k in range(MAX_LEVELS + 1)]
    schema, coded = Schema.learn(pd.DataFrame({"c": names[1:] * 3}))
    with pytest.raises(UnfitColumn, match="limit is 2,000"):
        learn(names * 3)
    monkeypatch.setattr(design, "MAX_CELLS", 1000)
    with pytest.raises(ValueError, match="rare categories of 'c'"):
        Design(schema).expand(coded)


def test_floats_are_not_copied():
    X = np.ones((3, 2), np.float32)
    assert Schema.learn(X)[1] is X


@pytest.mark.parametrize(
    ("y", "classes"),
    [
        (["yes", "No ", None, "yes"], ["No", "yes"]),
        (np.array(["yes", "no", "", "yes"]), ["no", "yes"]),
        (pd.Series(pd.Categorical(["b", "a", None, "b"], ["b", "z", "a"])), ["a", "b"]),
        (pd.Series([5, 2, None, 5], dtype="Int64"), [2, 5]),
        (pd.Series([True, False, None, True], dtype="boolean"), [False, True]),
        (pl.Series([True, False, None, True]), [False, True]),
        (pl.Series(["b", "a", None, "b"]), ["a", "b"]),
        ([np.True_, np.False_, None, np.True_], [False, True]),
        (np.ma.masked_equal([1, 0, 9, 1], 9), [0, 1]),
        (["10", "9", "", "10"], [9.0, 10.0]),
    ],
)
def test_labels(y, classes):
    codes, found = read_labels(y)
    assert codes.tolist() == [1, 0, -1, 1]
    assert repr(found.classes.tolist()) == repr(classes)


@pytest.mark.parametrize("y", [[], np.ones((2, 2)), 1])
def test_labels_are_a_vector(y):
    with pytest.raises(ValueError, match="one label for each row"):
        read_labels(y)
