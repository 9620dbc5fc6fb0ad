"Saving and loading: nothing is lost, and nothing damaged gets in."

import hashlib
import json
import os
import pickle
from contextlib import suppress
from dataclasses import fields, is_dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose, assert_array_equal
from saved_models import answers, cases
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import StratifiedKFold

import logit_nb as ln

pytestmark = pytest.mark.filterwarnings("ignore::logit_nb.FitWarning")

RELEASED = Path(__file__).parent / "data" / "version_1"
VERSION_1 = RELEASED / "mean_filler.json"
PENGUINS = ln.load_penguins()
X = PENGUINS[["species", "bill_depth_mm", "body_mass_g"]].assign(kg=PENGUINS["body_mass_g"] / 1000)
SEX = PENGUINS["sex"]
MALE = (SEX == "male").to_numpy()


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.json"


@pytest.fixture
def model():
    return ln.load(VERSION_1)


def checksum(content):
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def assert_alike(found, value, name=""):
    if is_dataclass(value):
        for field in fields(value):
            if field.name != "signature":
                assert_alike(getattr(found, field.name), getattr(value, field.name), field.name)
    elif isinstance(value, dict):
        assert found.keys() == value.keys(), name
        for key in value:
            assert_alike(found[key], value[key], key)
    elif isinstance(value, np.ndarray):
        assert_array_equal(found, value, strict=True)
    else:
        assert found == value, name


def round_trip(model, X, path):
    model.save(path)
    content = json.loads(path.read_bytes(), parse_constant=pytest.fail)
    assert content.pop("checksum") == checksum(content)
    loaded = ln.load(path)
    assert type(loaded) is type(model)
    assert_alike(vars(loaded), vars(model))
    assert repr(loaded.design_.schema) == repr(model.design_.schema)  # 1, 1.0 and True are equal
    assert_array_equal(loaded.predict_proba(X), model.predict_proba(X))
    assert_array_equal(loaded.predict(X), model.predict(X), strict=True)
    return loaded


def test_a_version_1_file_still_loads(model):
    rows = SEX.notna()
    design = pd.get_dummies(X[rows], drop_first=True, dtype=float).drop(columns="kg")
    peer = sm.Logit(MALE[rows], sm.add_constant(design)).fit(disp=0)
    assert_allclose(model.predict_proba(X[rows])[:, 1], peer.predict(), atol=1e-8)
    assert_allclose(model.summary().table["se"][peer.bse.index[1:3]], peer.bse[1:3], rtol=1e-5)
    assert model.aliased_ == ["kg"] and model.predict(X).shape == (344,)


@pytest.mark.parametrize("name", cases())
def test_a_model_from_0_2_0_says_what_it_said_then_and_after_another_save(name, path):
    right = json.loads((RELEASED / "answers.json").read_text())[name]
    ln.load(RELEASED / f"{name}.json").save(path)
    for file in RELEASED / f"{name}.json", path:
        found = answers(ln.load(file), *cases()[name][1:])
        assert found.keys() == right.keys()
        for key in right:
            assert_allclose(found[key], right[key], rtol=1e-7 if key == "robust" else 1e-11)


def test_a_model_from_0_2_0_still_takes_a_question_mark_for_no_label(model):
    marked = SEX.fillna("?")
    assert model.score(X, marked) == model.score(X, SEX)
    assert model.summary(X, marked, robust=True).table.equals(
        model.summary(X, SEX, robust=True).table
    )


def test_a_stream_from_0_2_0_carries_on_and_forgets_its_extremes(path):
    rows, sex = cases()["online"][1]
    model, best = ln.load(RELEASED / "online.json"), ln.Logit().fit(rows, sex)
    model.save(path)
    for extreme in "2700.0", "6300.0":
        assert extreme in (RELEASED / "online.json").read_text() and extreme not in path.read_text()
    model.partial_fit(rows, sex)
    assert_allclose(model.predict_proba(rows), best.predict_proba(rows), atol=0.02)


def test_a_stream_saves_no_training_value(path):
    rng = np.random.default_rng(0)
    rows = np.c_[rng.lognormal(10, 1, 500), np.where(rng.random(500) < 0.5, 0, rng.random(500))]
    ln.OnlineLogit().fit(rows, rng.random(500) < 0.5).save(path)
    saved = json.loads(path.read_text())["fitted"]
    numbers = np.abs(np.concatenate([np.ravel(saved[key]) for key in ("_columns", "_weights")]))
    for candidates in numbers, np.sqrt(numbers):
        assert not np.isclose(candidates[:, None], rows.ravel(), rtol=1e-9, atol=0).any()


def test_the_event_the_weights_and_the_averages_come_back(path):
    table = X[["species", "body_mass_g"]]
    model = ln.Logit(missing="constant", event="female").fit(table, SEX, np.linspace(1, 2, 344))
    loaded = round_trip(model, table.assign(species="Emperor"), path)
    assert str(loaded.summary()) == str(model.summary())


@pytest.mark.parametrize(
    ("group", "key", "value"),
    [
        ("fitted", "order", [0, 0]),
        ("fitted", "sampled", 1),
        ("fitted", "name", 7),
        ("design", "gaps", {"pairs": [[9, 1]]}),
        ("design", "shares", {"pairs": [[0, [0.5, 0.5]]]}),
        ("columns", "gap_marks", "na"),
    ],
)
def test_wrong_content_of_version_2_is_refused(group, key, value, path):
    ln.Logit(missing="mean").fit(X, SEX).save(path)
    content = json.loads(path.read_text())
    del content["checksum"]
    content[group][key] = value
    path.write_text(json.dumps(content | {"checksum": checksum(content)}))
    with pytest.raises(ValueError, match=f"damaged.*{key}"):
        ln.load(path)


@pytest.mark.parametrize("missing", ["drop", "mean", "constant", "model"])
@pytest.mark.parametrize("label", ["sex", "island"])
def test_everything_comes_back(missing, label, path):
    table = X.drop(columns="species").assign(g=SEX if label == "island" else X["species"])
    model = ln.Logit(missing=missing).fit(table, PENGUINS[label])
    loaded = round_trip(model, table.dropna() if missing == "drop" else table, path)
    assert str(loaded.summary()) == str(model.summary())
    assert path.stat().st_size < 8000


@pytest.mark.parametrize(
    "pair",
    [[False, True], [-1, 1], np.uint8([1, 2]), np.float32([0.1, 2]), ["0", "1"], ["女", "男"]],
)
def test_labels_categories_and_class_weights_keep_their_types(pair, path):
    labels = np.array(pair)[MALE.astype(int)]
    kinds = pd.Categorical(np.resize(np.array([3, 2.5, "7", np.inf], object), 344))
    table = pd.DataFrame({"kind": kinds, "late": pd.Categorical(PENGUINS["year"] > 2007)})
    model = ln.Logit(class_weight={pair[0]: 2}, fit_intercept=False).fit(table, labels)
    (key,) = round_trip(model, table, path).class_weight
    assert type(key) is type(np.array(pair).tolist()[0])


def test_firth_on_an_array_and_a_model_without_a_covariance(path):
    rows = np.arange(6.0)[:, None]
    model = ln.Logit().fit(rows, [0, 0, 0, 1, 1, 1])
    assert round_trip(model, rows, path).separated_ == ["x0"]
    model = ln.Logit(C=1).fit(rows, [0, 0, 0, 1, 1, 1])
    round_trip(model.set_params(class_weight={0: np.inf}), rows, path)


def test_what_cannot_be_saved_leaves_no_file(path):
    class Mine(ln.Logit):
        pass

    with pytest.raises(NotFittedError):
        ln.Logit().save(path)
    with pytest.raises(ValueError, match="must keep the training rows"):
        ln.Logit(missing="similar").fit(X, SEX).save(path)
    with pytest.raises(ValueError, match="use pickle"):
        Mine(missing="drop").fit(X, SEX).save(path)
    with pytest.raises(FileNotFoundError, match="no folder"):
        ln.load(VERSION_1).save(path / "model.json")
    assert not list(path.parent.iterdir())


def test_saving_over_a_file_keeps_its_permissions_and_links(model, path):
    path.write_text("old")
    path.chmod(0o640)
    (link := path.with_name("link.json")).symlink_to(path)
    model.save(str(link))
    assert link.is_symlink() and path.stat().st_mode & 0o777 == 0o640 and ln.load(path)


def test_a_full_disk_leaves_the_old_file_whole(model, path, monkeypatch):
    def full(descriptor):
        raise OSError("No space left on device")

    path.write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space"):
        model.save(path)
    assert path.read_text() == "old" and list(path.parent.iterdir()) == [path]


def test_a_cut_edited_or_foreign_file_is_refused(model, path):
    good = VERSION_1.read_bytes()
    cut = [good[:end] for end in range(0, len(good) - 2, 97)]
    edited = [good.replace(*pair) for pair in [(b"333", b"334"), (b"333", b"NaN"), (b"kg", b"g")]]
    for data in [*cut, *edited, pickle.dumps(model), b"[]", b"{}"]:
        path.write_bytes(data)
        with pytest.raises(ValueError, match=r"damaged|not a logit_nb model"):
            ln.load(path)


def test_any_changed_byte_of_a_new_file_is_refused_or_harmless(model, path):
    model.save(path)
    good = path.read_bytes()
    for place in range(len(good)):
        path.write_bytes(data := good[:place] + bytes([good[place] ^ 1]) + good[place + 1 :])
        with suppress(ValueError):
            ln.load(path)
            assert json.loads(data) == json.loads(good)  # the 17th digit of a number may not count


def test_layout_does_not_matter(path):
    path.write_text(json.dumps(json.loads(VERSION_1.read_text()), indent=4, sort_keys=True))
    assert ln.load(path).n_rows_ == 333


@pytest.mark.parametrize(
    ("place", "value", "message"),
    [
        ("version", 3, "newer.*Upgrade"),
        ("kind", "Forest", "newer.*Upgrade"),
        ("parameters.depth", 3, "newer.*Upgrade"),
        ("version", "1", "damaged.*version"),
        ("parameters", [], "damaged"),
        ("fitted", None, "damaged"),
        ("fitted.coef_", [[1.0]], "damaged.*coef_"),
        ("fitted.coef_", [["1"] * 5], "damaged.*coef_"),
        ("fitted.intercept_", [{"float": "nan"}], "damaged.*intercept_"),
        ("fitted.intercept_", None, "damaged.*intercept_"),
        ("fitted._root", [[1.0]], "damaged.*_root"),
        ("fitted.n_rows_", 1.5, "damaged.*n_rows_"),
        ("fitted.n_rows_", True, "damaged.*n_rows_"),
        ("fitted.loglik_", {"float": "inf"}, "damaged.*loglik_"),
        ("fitted.loglik_", [1.0], "damaged.*loglik_"),
        ("fitted.aliased_", ["height"], "damaged.*aliased_"),
        ("classes.values", ["male", "female"], "damaged.*classes"),
        ("classes.values", ["a", "b", "c"], "damaged.*coef_"),
        ("columns.levels", [None], "damaged.*levels"),
        ("columns.names", "abcd", "damaged.*columns"),
        ("filler.values", [0], "damaged.*filler"),
    ],
)
@pytest.mark.parametrize("migrated", [False, True])
def test_wrong_content_is_refused_even_with_a_sound_checksum(place, value, message, migrated, path):
    ln.load(VERSION_1).save(path)
    content = json.loads((path if migrated else VERSION_1).read_text())
    del content["checksum"]
    outer, _, key = place.rpartition(".")
    (content[outer] if outer else content)[key] = value
    path.write_text(json.dumps(content | {"checksum": checksum(content)}))
    with pytest.raises(ValueError, match=message):
        ln.load(path)


@pytest.mark.parametrize("label", ["sex", "species"])
def test_a_cross_validated_model_keeps_its_path(tmp_path, label):
    X = ln.load_penguins().dropna()
    y = X.pop(label)
    model = ln.LogitCV(Cs=4, l1_ratio=1, cv=StratifiedKFold(3), standardize=True).fit(X, y)
    model.save(tmp_path / "model.json")
    loaded = ln.load(tmp_path / "model.json")
    assert vars(loaded).keys() == vars(model).keys() and (loaded.cv, loaded.C_) == (3, model.C_)
    assert np.array_equal(loaded.coef_path_, model.coef_path_)
    assert np.array_equal(loaded.predict_proba(X), model.predict_proba(X))
    assert str(loaded.summary()) == str(model.summary())
