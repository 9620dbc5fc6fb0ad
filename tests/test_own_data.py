from datetime import datetime

import numpy as np
import pandas as pd
import polars as pl
import pytest
import statsmodels.formula.api as smf

import logit_nb as ln
from logit_nb.ui import own_data

pytestmark = pytest.mark.filterwarnings("ignore:Glyph")


def upload(lab, content):
    file = {"name": "mine.csv", "type": "", "size": len(content), "last_modified": datetime.now()}
    lab.data.upload.value = [file | {"content": memoryview(content)}]


def exact(A, y, alpha, n_iter):
    return ln.newton(A, y)


@pytest.mark.parametrize("form", [pd.DataFrame, pl.from_pandas])
def test_a_table_with_text_and_gaps_gives_statsmodels_weights(form):
    table = ln.load_penguins()[["species", "bill_depth_mm", "sex", "body_mass_g"]]
    lab = ln.explore(form(table), "sex", algorithm=exact)
    lab.data.standardise.value, lab.data.missing.value = False, "drop"
    rows = table.dropna().assign(male=lambda t: (t.sex == "male") * 1)
    peer = smf.logit("male ~ species + bill_depth_mm + body_mass_g", rows).fit(disp=0)
    np.testing.assert_allclose(lab.run.weights, peer.params, rtol=1e-7)
    assert "want of a label: 11" in lab.caption and "slice" in lab.caption


def test_every_picker_redraws():
    table = ln.load_penguins()
    lab = ln.explore(table, "species")
    assert "3 values" in str(lab.error) and "'Chinstrap' in row 276" in str(lab.error)
    changes = [("positive", "Adelie"), ("label", 6), ("across", 5), ("up", 0), ("features", [5])]
    changes += [("label", 1), ("positive", "Dream"), ("standardise", False)]
    changes += [("missing", name) for name in ("drop", "constant", "similar", "model")]
    for name, value in changes:
        before = lab.caption, bytes(lab.image.value)
        getattr(lab.data, name).value = value
        assert (lab.caption, bytes(lab.image.value)) != before
        assert (lab.error is None) == ((name, value) != ("label", 1)), lab.error
    lab.data.features.value = []
    assert "at least one feature" in str(lab.error)
    pd.testing.assert_frame_equal(table, ln.load_penguins())


def test_a_bad_upload_is_explained_and_the_lab_goes_on(monkeypatch):
    lab = ln.explore()
    upload(lab, "身高,性别\n150,女\n170,男\n165,女\n160,男\n".encode("gbk"))
    assert "encoding" in str(lab.error)
    lab.n_iter.value = 3
    assert lab.error is None and len(lab.run.weights) == 3
    lab.data.encoding.value = "gb18030"
    assert "Class 1 is 男" in lab.caption and len(lab.run.weights) == 2
    monkeypatch.setattr(own_data, "MAX_UPLOAD", 10)
    upload(lab, b"a,b\n1,0\n2,1\n")
    assert "upload limit" in str(lab.error)


def test_a_stray_word_is_an_error_until_its_column_is_unticked():
    table = ln.load_penguins().astype({"body_mass_g": object})
    table.loc[40, "body_mass_g"] = "heavy"
    lab = ln.explore(table, "sex")
    assert "'body_mass_g'" in str(lab.error) and "'heavy' in row 40" in str(lab.error)
    lab.data.features.value = [2, 3]
    assert lab.error is None


def test_names_stay_text():
    X, y = ln.make_points()
    labels = np.where(y, "<i>$\\no{$", "_a")
    lab = ln.explore(pd.DataFrame(X, columns=["<b>x</b>", "$\\frac{ to $5"]), labels)
    shown = lab._caption.value + lab._notes.value
    assert lab.error is None and "&lt;b&gt;x" in shown and "<b>" not in shown and "<i>" not in shown


def test_a_long_table_trains_on_every_row_and_draws_a_sample():
    X, y = ln.make_points(100_000)
    lab = ln.explore(X, y, n_iter=20)
    assert "1,000 of the 100,000 rows" in lab.caption and lab.caption.startswith("Crawling")
    whole = ln.gradient_ascent(ln.with_intercept(X), y, lab.alpha.value, 20)
    assert np.array_equal(lab.run.weights, whole.weights)


@pytest.mark.parametrize(
    "file, label, words",
    [
        ("titanic.csv", "Survived", ["Left out: Column 'Name'", "'Ticket'", "'Cabin'", ": 179."]),
        ("bank.csv", "y", ["Class 1 is yes", "42 terms"]),
        ("adult.csv", "income", ["Class 1 is >50K", "No maximum"]),
        ("horse-colic.data", "x24", ["Missing cells filled"]),
    ],
)
def test_real_files(shared, file, label, words):
    lab = ln.explore(ln.read_table(shared / "real" / file), label, n_iter=10)
    assert lab.error is None and not [word for word in words if word not in lab.caption]
