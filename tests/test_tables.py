import csv
import io

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import logit_nb as ln
from logit_nb.engine.design import Schema

PENGUINS = ln.load_penguins()
CSV = PENGUINS.to_csv(index=False)


def read(text, **options):
    return ln.read_table(io.BytesIO(text.encode()), **options)


SAVED = {
    "plain": CSV,
    "bom": "\ufeff" + CSV,
    "crlf": CSV.replace("\n", "\r\n"),
    "cr": CSV.replace("\n", "\r"),
    "tabs": CSV.replace(",", "\t"),
    "padded": PENGUINS.to_csv(index=False, na_rep="NA").replace(",", " , "),
    "aligned": PENGUINS.to_string(index=False, na_rep="?"),
    "decimal commas": PENGUINS.to_csv(index=False, sep=";", decimal=","),
    "quoted decimal commas": PENGUINS.to_csv(index=False, decimal=","),
    "quoted": PENGUINS.to_csv(index=False, quoting=csv.QUOTE_ALL),
    "title": "Penguins, by island\nRows,344\n\n" + CSV,
    "padded title": "Penguins,,,,,,,\n,,,,,,,\n" + CSV,
    "empty rows": CSV.replace("\n", "\n\n  \n", 3) + ",,,,,,,\n",
    "trailing separator": CSV.replace("\n", ",\n"),
    "row numbers": PENGUINS.to_csv(),
}


@pytest.mark.parametrize("form", SAVED)
def test_saved_forms(form):
    assert_frame_equal(read(SAVED[form]), PENGUINS, check_dtype=False, check_index_type=True)


@pytest.mark.parametrize("sep", ["\t", ",", ";", "   "])
@pytest.mark.parametrize("title", ["", "Points\n", "Some test points from 2012\n\n"])
@pytest.mark.parametrize("decimal", ".,")
def test_headerless(sep, title, decimal):
    rows = np.column_stack(ln.make_points()).round(6)
    text = "".join(sep.join(f"{value:.6f}" for value in row) + "\n" for row in rows)
    table = read(title + (text if sep == "," else text.replace(".", decimal)))
    assert list(table) == ["x1", "x2", "x3"]
    np.testing.assert_allclose(table, rows)


def test_sources_and_encodings(tmp_path):
    path, text = tmp_path / "data", "性别,体重\n男,3\n女,4\n"
    path.write_text(text, "gbk")
    with pytest.raises(ValueError, match="Line 1.*encoding='gbk'"):
        ln.read_table(path)
    for source in (path, str(path), io.StringIO(text)):
        assert ln.read_table(source, "gbk").to_dict("list") == {
            "性别": ["男", "女"],
            "体重": [3, 4],
        }


def test_workbook():
    file = io.BytesIO()
    with pd.ExcelWriter(file, engine="openpyxl") as book:
        PENGUINS.to_excel(book, sheet_name="birds", index=False, startrow=2, startcol=1)
        book.sheets["birds"]["A1"] = "Penguins"
    assert_frame_equal(ln.read_table(io.BytesIO(file.getvalue())), PENGUINS, check_dtype=False)
    with pytest.raises(ValueError, match="sheet="):
        ln.read_table(io.BytesIO(file.getvalue()), sheet="fish")
    with pytest.raises(ValueError, match="workbook"):
        ln.read_table(io.BytesIO(file.getvalue()[:500]))


@pytest.mark.parametrize(
    ("text", "message", "options", "first_column"),
    [
        ("a;b\n1,234;0\n5;1", "Line 2.*'1,234'.*thousands=", {"thousands": ","}, [1234, 5]),
        ("a;b\n1,234;0\n5;1", "decimal=','", {"decimal": ","}, [1.234, 5]),
        ("a;b\n1.234;0\n5;1", "Line 2.*'1.234'", {"decimal": "."}, [1.234, 5]),
        ("a;b\n1.234;0,5\n5;1", "'a'.*'1.234' in row 0", {"thousands": "."}, [1234, 5]),
        ("0,1,2\n5,3,1\n7,2,0", "Line 1.*header=True", {"header": True}, [5, 7]),
        ("age,2019\n5,3\n7,2", "Line 1.*header=True", {"header": True}, [5, 7]),
        ("1,2\n5,3,1\n7,2,0", "Line 1.*skip=1", {"skip": 1}, [5, 7]),
        ("a,b\n1,x\n2,y\n3,Total", "totals.*'Total'", {"footer": 1}, [1, 2]),
        ("a,b\n" + "2,1\n" * 5 + "10,5", "sum of column 'a'", {"footer": 0}, [2] * 5 + [10]),
        ("a,b\n1,2\n3,4\nSource: us\n", "Line 4.*footer=", {"footer": 1}, [1, 3]),
        ('a\tb\n1\t"x\n2\ty" z\n3\tw', "Line 2.*quoted=False", {"quoted": False}, [1, 2, 3]),
    ],
)
def test_an_option_settles_a_doubt(text, message, options, first_column):
    with pytest.raises(ValueError, match=message):
        read(text)
    assert read(text, **options).iloc[:, 0].tolist() == first_column


@pytest.mark.parametrize("line", [2, 3, 300])
@pytest.mark.parametrize("row", ["1,2", "1,2,3,4"])
@pytest.mark.parametrize("sep", ", ")
def test_ragged_rows(line, row, sep):
    lines = ["a,b,c"] + ["4,2,1"] * 400
    lines[line - 1] = row
    with pytest.raises(ValueError, match=f"Line {line} .*most have 3"):
        read("\n".join(lines).replace(",", sep))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("a,b\n", "no rows"),
        ("a,a\n1,2", "more than one column 'a'"),
        ("a,b\n1,2\0" + "5", "Line 2.*NUL"),
        (CSV.replace("\n", "\n,,mm,mm,mm,g,,\n", 1), "'bill_length_mm'.*'mm' in row 0"),
        (CSV.replace("39.5", "broken", 1), "'bill_length_mm'.*'broken' in row 1"),
    ],
    ids=range(6),
)
def test_never_reaches_a_fit(text, message):
    with pytest.raises(ValueError, match=message):
        Schema.learn(read(text))


def test_a_sparse_first_row_is_data():
    assert read("1.5,,\n2,3,1\n4,1,0")["x1"].tolist() == [1.5, 2, 4]


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("titanic.csv", {}),
        ("bank.csv", {"sep": ";"}),
        ("adult.csv", {}),
        ("horse-colic.data", {"sep": r"\s+", "names": [f"x{j}" for j in range(1, 29)]}),
    ],
)
def test_real_files(shared, name, options):
    path = shared / "real" / name
    expected = pd.read_csv(path, na_values="?", **options)
    expected = expected.map(lambda value: value.strip() if isinstance(value, str) else value)
    assert_frame_equal(ln.read_table(path), expected)


def test_a_workbook_of_several_sheets():
    def workbook(**sheets):
        file = io.BytesIO()
        with pd.ExcelWriter(file, engine="openpyxl") as book:
            for name, table in sheets.items():
                table.to_excel(book, sheet_name=name, index=False)
        return io.BytesIO(file.getvalue())

    notes, old, new = pd.DataFrame({"Notes": ["See over"]}), PENGUINS[:5], PENGUINS[:9]
    assert len(ln.read_table(workbook(notes=notes, new=new))) == 9
    assert len(ln.read_table(workbook(old=old, new=new), sheet="new")) == 9
    with pytest.raises(ValueError, match=r"\['old', 'new'\].*sheet="):
        ln.read_table(workbook(old=old, new=new))


def test_a_late_word_in_a_long_file():
    table = read("a,b\n" + "1,2\n" * 300_000 + "oops,2\n")
    assert set(table["a"]) == {"1", "oops"}
