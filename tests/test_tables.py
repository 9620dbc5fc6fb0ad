import csv
import io
import shutil

import numpy as np
import openpyxl
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from PIL import Image

import logit_nb as ln
from logit_nb.engine.inputs.schema import Schema

PENGUINS = ln.load_penguins()
CSV = PENGUINS.to_csv(index=False)


HORSE = [f"x{j}" for j in range(1, 29)]  # three of them are codes with leading zeros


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
        ("a;b\n1.234;0,5\n5;1", "Line 2.*'1.234'.*'a'", {"thousands": "."}, [1234, 5]),
        ("0,1,2\n5,3,1\n7,2,0", "Line 1.*header=True", {"header": True}, [5, 7]),
        ("age,2019\n5,3\n7,2", "Line 1.*header=True", {"header": True}, [5, 7]),
        ("1,2\n5,3,1\n7,2,0", "Line 1.*skip=1", {"skip": 1}, [5, 7]),
        ("a,b\n1,x\n2,y\n3,Total", "totals.*'Total'", {"footer": 1}, [1, 2]),
        ("a,b\n" + "2,1\n" * 5 + "10,5", "sum of column 'a'", {"footer": 0}, [2] * 5 + [10]),
        ("a,b\n1,2\n3,4\n2 rows\n5\n", "Line 4.*footer=", {"footer": 2}, [1, 3]),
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
        (
            "horse-colic.data",
            {"sep": r"\s+", "names": HORSE, "dtype": dict.fromkeys(HORSE[24:27], str)},
        ),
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


DECIMALS = "".join(f"0.{k}1,0.{k}7,1.{k}\n" for k in range(1, 9))
NAMED = "".join(f"land{k},{line}\n" for k, line in enumerate(DECIMALS.split()))


@pytest.mark.parametrize(
    ("names", "rows"),
    [
        ("1990,2000,2010", DECIMALS),
        ("2010,2005,1995", "1500,2100,90\n2600,1900,2400\n"),
        ("0,1,5", DECIMALS),
        ("12.5,25,50", DECIMALS),
        ("country,1990,2000,2010", NAMED),
        ("country,2020", "Chad,1.5\nPeru,2.5\nMali,0.5\n"),
    ],
)
def test_a_header_of_numbers_is_never_data(names, rows):
    with pytest.raises(ValueError, match=r"Line 1.*header=True"):
        read(f"{names}\n{rows}")
    assert list(read(f"{names}\n{rows}", header=True)) == names.split(",")


@pytest.mark.parametrize(
    "text", [DECIMALS, NAMED, "0,0,0\n" + DECIMALS, "1990,2001\n1985,1999\n1970,2020\n1991,1993\n"]
)
def test_an_ordinary_first_row_is_data(text):
    assert len(read(text)) == text.count("\n")


SHOPS = [f"shop{k},{k * k + 10},{k + 0.5}" for k in range(6)]  # the sums are 115 and 18


@pytest.mark.parametrize(
    ("lines", "row"),
    [
        (["All,115,18", *SHOPS], 0),
        (["Mean,19.2,3", *SHOPS], 0),
        ([*SHOPS, ",115,18", "Provisional,,"], 6),
        ([*SHOPS[:2], "North total,21,2", *SHOPS[2:], "South total,94,16"], 2),
        ([*SHOPS[:2], "Subtotal,21,2", *SHOPS[2:], "Subtotal,94,16"], 2),
        ([*SHOPS * 400, "All,46000,7200", "Provisional,,"], 2400),
    ],
)
def test_totals_away_from_the_last_row(lines, row):
    text = "\n".join(["shop,sales,staff", *lines])
    with pytest.raises(ValueError, match=f"Line {row + 2} .*totals.*check_totals=False"):
        read(text)
    assert len(read(text, check_totals=False)) == len(read(text, footer=0)) == len(lines)


def test_totals_above_a_footer():
    text = "\n".join(["shop,sales,staff", *SHOPS, "Total,115,18", "Source: us"])
    with pytest.raises(ValueError, match="totals"):
        read(text, footer=1)
    assert len(read(text, footer=2)) == 6


def test_total_as_a_category():
    assert len(read("knee,age,y\ntotal,61,1\npartial,70,0\ntotal,58,1\ntotal,66,0\n")) == 4


@pytest.mark.parametrize("cell", [" b", "b ", '" b"', '"b "', ' "b"', "b\t", "b\xa0", '"b\n"'])
@pytest.mark.parametrize("row", ["{},a", "a,{}"])
@pytest.mark.parametrize("end", ["", "\n"])
def test_one_late_padded_cell(cell, row, end):
    table = read("p,q\n" + "a,a\n" * 300 + row.format(cell) + end)
    assert sorted(table.iloc[-1]) == ["a", "b"]


def test_a_quoted_separator_does_not_hide_a_short_row():
    with pytest.raises(ValueError, match="Line 302 "):
        read("p,q,r\n" + "a,1,2\n" * 300 + '"a,b",2\n')


@pytest.mark.parametrize("form", SAVED)
def test_a_path_reads_as_its_bytes_do(form, tmp_path):
    (path := tmp_path / "table.zip").write_bytes(SAVED[form].encode())
    assert_frame_equal(ln.read_table(path), read(SAVED[form]))


@pytest.mark.parametrize("row", ["1,2", "1,2,3,4"])
def test_a_ragged_row_in_a_file_that_is_read_in_parallel(row, tmp_path):
    half = "1234.5678,1234.5678,1234.5678\n" * 100_000
    (path := tmp_path / "long.csv").write_text(f"a,b,c\n{half}{row}\n{half}")
    with pytest.raises(ValueError, match="Line 100002 "):
        ln.read_table(path)


@pytest.mark.parametrize("cell", ["(1)", "1-", "\uff13\uff10", "#DIV/0!", "-"])
def test_a_number_in_another_spelling_never_reaches_a_fit(cell):
    with pytest.raises(ValueError, match="'bill_length_mm'.* in row 1"):
        Schema.learn(read(CSV.replace("39.5", cell, 1)))


def test_what_means_a_gap():
    text = "region,salt,mass\nNA,Na,NA\nEU,K,-999.0\n,n/a,3\n"

    def gaps(**options):
        return read(text, **options).isna().to_numpy().T.tolist()

    assert gaps() == [[1, 0, 1], [0, 0, 1], [1, 0, 0]]
    assert gaps(na_values=-999) == [[0, 0, 1], [0, 0, 0], [0, 0, 0]]
    assert gaps(na_values={"region": [], "mass": ["NA", -999]}) == [[0, 0, 1], [0, 0, 1], [1, 1, 0]]
    with pytest.raises(ValueError, match=r"'region' \(2\).*'NA'.*na_values="):
        ln.Logit().fit(read(text)[["region"]], [0, 1, 0])
    with pytest.raises(ValueError, match=r"na_values names \['regoin'\]"):
        read(text, na_values={"regoin": []})
    assert read("a;b\n.;1\n2,5;0\n.;1", na_values=".")["a"].dropna().tolist() == [2.5]


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["3,750.0", "950.5", "1,200"], [3750, 950.5, 1200]),
        (["1.191,25", "7,5", "2.000"], [1191.25, 7.5, 2000]),
        (["3 750", "-12 000", "8"], [3750, -12000, 8]),
        (["3\u202f750,5", "1\xa0787", "8"], [3750.5, 1787, 8]),
        (["1'250.50", "12’000", "8"], [1250.5, 12000, 8]),
        (["1,234,567", "1,234", "8"], [1234567, 1234, 8]),
        (["1.234.567", "1.234", "8"], [1234567, 1234, 8]),
        (["12,34,567", "1,234", "8"], [1234567, 1234, 8]),
        (["1,234", "0,250", "8"], [1.234, 0.25, 8]),
        (["+5", "7.5", "−1e3"], [5, 7.5, -1000]),
    ],
)
@pytest.mark.parametrize("sep", ",;\t")
def test_thousands_that_can_be_read_in_one_way(cells, numbers, sep):
    text = pd.DataFrame({"pay": cells, "n": [3, 1, 1]}).to_csv(sep=sep, index=False)
    assert read(text)["pay"].tolist() == numbers


def test_two_decimal_marks_in_one_file():
    text = 'choices,mass\n"1,2",3.5\n3,4.25\n"2,3",1.5'
    with pytest.raises(ValueError, match="Line 2 has '3.5' in column 'mass'.*decimal="):
        read(text)
    assert read(text, decimal=".").iloc[0].tolist() == ["1,2", 3.5]


def test_a_late_leading_zero_keeps_its_column_as_text():
    table = read("post,n\n" + "94120,1\n30570,0\n" * 500 + "01230,1\n")
    with pytest.raises(ValueError, match=r"'post'.*'01230' in row 1000 \(row 1002 of its file\)"):
        ln.Logit().fit(table[["post"]], table["n"])
    assert (
        ln.Logit(C=1).fit(table[["post"]].astype("category"), table["n"]).terms_[0] == "post[30570]"
    )


def test_lines_are_counted_as_a_spreadsheet_counts_rows():
    text = 'Survey\n\nnote,mass\n"two\nlines",3\n\nx,heavy\ny,4\nz,5\n'
    with pytest.raises(ValueError, match=r"'heavy' in row 2 \(row 6 of its file\)"):
        Schema.learn(read(text).iloc[::-1].reset_index(drop=True))
    with pytest.raises(ValueError, match="Line 9 .*3 cells"):
        read(text + "1,2,3")


BIRDS = PENGUINS[["species", "body_mass_g", "year"]].iloc[4::9].reset_index(drop=True)


def saved(rows, kind, merges=()):
    "A file of `rows`: a workbook, a CSV file, or the CSV file that a spreadsheet would export."
    if kind == "xlsx":
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        for cells in merges:
            book.active.merge_cells(cells)
        book.save(file := io.BytesIO())
        return io.BytesIO(file.getvalue())
    width = max(map(len, rows)) if kind == "padded" else 0
    csv.writer(text := io.StringIO()).writerows([*row, *[""] * (width - len(row))] for row in rows)
    return io.BytesIO(text.getvalue().encode())


def rows_of(table):
    return [list(table), *table.to_numpy().tolist()]


TITLES = [
    [[2024]],
    [["Birds", 2024]],
    [["Birds", "Antarctica"], []],
    [["From:", "us"], ["Rows:", 38]],
]
NOTES = [
    [["Source: Gorman, K., 2014"]],
    [[], ["Collected by hand"], ["on three islands"]],
    [["Source:", 2014]],
    [["* estimated"], ["Note: in grams"]],
    [["All birds were weighed twice and then let go"]],
]


@pytest.mark.parametrize("kind", ["xlsx", "csv", "padded"])
@pytest.mark.parametrize("columns", [slice(None), slice(1, None), slice(None, None, -1)], ids=str)
def test_titles_and_notes_are_neither_names_nor_data(kind, columns):
    table = BIRDS.iloc[:, columns]
    for title, note in [
        *((t, []) for t in TITLES),
        *(([], n) for n in NOTES),
        (TITLES[0], NOTES[1]),
    ]:
        file = saved([*title, *rows_of(table), *note], kind)
        if title == TITLES[1] and table.shape[1] == 2:  # as wide as the table, and touching it
            with pytest.raises(ValueError, match="skip=1"):
                ln.read_table(file)
        else:
            assert_frame_equal(ln.read_table(file), table, check_dtype=False)


@pytest.mark.parametrize(
    "last", [["Emperor", "", ""], ["Other: unknown", 4000, 2008], ["", 4000, ""]]
)
def test_an_odd_last_row_is_still_data(last):
    assert len(ln.read_table(saved([*rows_of(BIRDS), last], "csv"))) == len(BIRDS) + 1


def test_merged_cells_belong_to_every_row_that_they_span():
    rows = [
        ["Trays"],
        ["tray", "am", "pm"],
        ["dry", 1.234, 2],
        [None, 3, None],
        ["wet", 5, 6],
        [None, None, 8],
    ]
    table = ln.read_table(saved(rows, "xlsx", ["A1:C1", "A3:A4", "A5:A6", "B4:C4", "B5:B6"]))
    assert rows_of(table) == [
        rows[1],
        ["dry", 1.234, 2],
        ["dry", 3, 3],
        ["wet", 5, 6],
        ["wet", 5, 8],
    ]


def test_a_workbooks_numbers_are_not_taken_for_thousands():
    rows = [["pay", "mass"], ["1.191,25", 1.234], ["2.000,50", 2.345], ["7,5", 3]]
    with pytest.raises(ValueError, match="Line 2.*decimal="):
        ln.read_table(saved(rows, "xlsx"))
    assert ln.read_table(saved(rows, "xlsx"), decimal=",").iloc[0].tolist() == [1191.25, 1.234]


def test_a_hidden_sheet_is_not_a_table():
    book = openpyxl.Workbook()
    for sheet, table in (book.active, BIRDS[:5]), (book.create_sheet("now"), BIRDS):
        for row in rows_of(table):
            sheet.append(row)
    book.active, book["Sheet"].sheet_state = 1, "hidden"
    book.save(file := io.BytesIO())
    for sheet, rows in (None, len(BIRDS)), (0, len(BIRDS)), ("Sheet", 5):
        assert len(ln.read_table(io.BytesIO(file.getvalue()), sheet=sheet)) == rows


def test_a_message_about_a_workbook_gives_excels_row():
    rows = [[], ["Birds"], [], *rows_of(BIRDS), [], ["Total", 1, 2]]
    with pytest.raises(ValueError, match=f"Line {len(rows)} looks like totals"):
        ln.read_table(saved(rows, "xlsx"))


WRITERS = {
    "birds.parquet": lambda path: BIRDS.to_parquet(path),
    "birds.parquet.gzip": lambda path: BIRDS.to_parquet(path, compression="gzip"),
    "BIRDS.DTA": lambda path: BIRDS.to_stata(path, write_index=False),
    "birds.dta.gz": lambda path: BIRDS.to_stata(path, write_index=False),
    "birds.csv.gz": lambda path: BIRDS.to_csv(path, sep=";", decimal=",", index=False),
}


@pytest.mark.parametrize("name", WRITERS)
def test_parquet_stata_and_gzip(name, tmp_path):
    WRITERS[name](path := tmp_path / name)
    with path.open("rb") as file:
        for source in path, file:
            assert_frame_equal(ln.read_table(source), BIRDS, check_dtype=False)
    path.write_bytes(path.read_bytes()[:150])
    with pytest.raises(ValueError, match="damaged"):
        ln.read_table(path)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_what_is_no_table_is_called_that(encoding, tmp_path):
    (tmp_path / "birds.csv").write_text(CSV)
    files = {tmp_path / f"a.{kind}": "picture" for kind in ("png", "jpg", "gif")}
    files |= {tmp_path / "a.pdf": "PDF", tmp_path / "a.webp": "neither text"}
    for path in files:
        Image.effect_noise((40, 40), 50).save(path)
    for kind in "zip", "tar", "bztar", "gztar":
        files[shutil.make_archive(tmp_path / kind, kind, tmp_path, "birds.csv")] = "archive"
    for path, words in files.items():
        with pytest.raises(ValueError, match=words) as caught:
            ln.read_table(path, encoding)
        assert "encoding" not in str(caught.value)


@pytest.mark.parametrize(
    ("name", "option"),
    [("a.csv", "sheet"), ("a.xlsx", "sep"), ("a.parquet", "skip"), ("a.dta", "decimal")],
)
def test_an_option_that_does_not_apply_is_refused(name, option):
    file = saved(rows_of(BIRDS), name[2:])
    file.name = name
    with pytest.raises(ValueError, match=f"{option}= does not apply"):
        ln.read_table(file, **{option: 1 if option == "skip" else ","})


def test_a_space_between_thousands_is_no_separator():
    assert read("mass,y\n3 750,1\n3 800,0\n4 250,1\n")["mass"].tolist() == [3750, 3800, 4250]


@pytest.mark.parametrize("names", ["Age:,Died?", "na,died"])
@pytest.mark.parametrize("header", [None, True])
def test_odd_names_are_still_names(names, header):
    table = read(f"{names}\n140,1\n138,0\n142,1\n139,0\n", header=header)
    assert list(table) == names.split(",") and len(table) == 4


@pytest.mark.parametrize(
    ("row", "last"),
    [
        ("P{0},2{0},{0}.5", ["P60,<5,", "P61,,", "P62,,"]),
        ("P{0},2{0},{0}.5", [",,", "P61,,", "P62,,"]),
        ("are you at home {0},ham", ["URGENT: call now,", "see you,", "Note: ok then,spam"]),
    ],
)
def test_sparse_last_records_are_not_notes(row, last):
    names = ",".join("abc"[: row.count(",") + 1])
    table = read("\n".join([names, *map(row.format, range(60)), *last]))
    assert table["a"][60:].tolist() == [line.split(",")[0] for line in last if line != ",,"]


@pytest.mark.parametrize(
    "notes",
    [["Source: ONS, 2021"], ["End of report,"], ["", *["Note: a thing"] * 35], ["Note: a,"] * 35],
)
def test_notes_that_could_pass_for_data(notes):
    rows = [f"{'ab'[k % 3 > 0]},{k % 2}" for k in range(30)]
    assert len(read("\n".join(["a,y", *rows, *notes]))) == 30


def test_merging_makes_no_new_rows_and_no_wide_title():
    rows = [["Trays", None, 2023], ["tray", "am", "pm"], [], ["dry", 1, 2], [], ["wet", 5, 7]]
    merges = ["A1:B1", *(f"{c}{r}:{c}{r + 1}" for c in "ABC" for r in (2, 4))]
    assert rows_of(ln.read_table(saved(rows, "xlsx", merges))) == rows[1::2]


def test_a_label_on_one_stata_value_makes_no_categories(tmp_path):
    labels = {"age": {99: "refused"}, "sex": {1: "male", 2: "female"}}
    table = pd.DataFrame({"age": [30, 41, 52], "sex": [1, 2, 1]})
    table.to_stata(tmp_path / "a.dta", value_labels=labels, write_index=False)
    assert Schema.learn(ln.read_table(tmp_path / "a.dta"))[0].levels == [None, ["male", "female"]]


@pytest.mark.parametrize(
    "cells", [["12345678901234567890", "12345678901234567891"], ["038.9", "250.00"]]
)
def test_codes_that_a_number_would_spoil_stay_text(cells):
    assert read("code,y\n" + "".join(f"{cell},1\n" for cell in cells))["code"].tolist() == cells
