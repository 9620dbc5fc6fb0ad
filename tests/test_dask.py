"Dask input gives the fit that the same rows give in memory, and its rows stay on the workers."

import os
import pickle
import subprocess
import sys

import dask
import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster

import logit_nb as ln
from logit_nb.engine.progress import watcher

pytestmark = pytest.mark.filterwarnings("ignore::logit_nb.FitWarning")


@pytest.fixture(scope="module")
def client():
    "Two worker processes. Tests that do not ask for them use Dask's threads."
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    options["scheduler_kwargs"] = {"dashboard_address": "127.0.0.1:0", "dashboard": False}
    with LocalCluster(n_workers=2, **options) as cluster:
        with Client(cluster, set_as_default=False) as client:
            yield client


@pytest.fixture
def cluster(client):
    with client.as_current():
        yield client


def rows(n=3000, classes=2):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n, 4))
    y = (X @ rng.normal(size=(4, classes)) / 2 + rng.gumbel(size=(n, classes))).argmax(axis=1)
    return X * [1, 1000, 0.01, 1] + [0, 5000, 0, 1e6], y


def table():
    "Sorted by class and town, so that most partitions lack some of each."
    (X, y), rng = rows(900, 3), np.random.default_rng(1)
    frame = pd.DataFrame({"age": X[:, 0], "pay": X[:, 1].round().astype(str)})
    frame["town"] = rng.choice(["York", "york ", "Bath", "Ely", "?"], 900, p=[0.4] + [0.15] * 4)
    frame["size"] = pd.Categorical(rng.choice(["s", "m", "l"], 900), ["xs", "s", "m", "l"])
    frame["y"], frame["weight"] = np.array(["no", "yes", "maybe"])[y], rng.integers(0, 3, 900)
    frame.loc[:9, ["town", "y"]] = "Alton", None  # a baseline that only unlabelled rows hold
    frame.loc[20:29, "age"] = np.nan
    return frame.sort_values(["y", "town"], ignore_index=True).reset_index(names="row")


def assert_same(spread, whole):
    assert spread.classes_.tolist() == whole.classes_.tolist()
    assert spread.classes_.dtype == whole.classes_.dtype
    for name in "terms_", "aliased_", "n_rows_", "n_unlabelled_", "n_dropped_":
        assert getattr(spread, name) == getattr(whole, name)
    assert spread.null_deviance_ == pytest.approx(whole.null_deviance_, rel=1e-10)
    assert spread.loglik_ == pytest.approx(whole.loglik_, rel=1e-8)
    if whole.C < np.inf:
        np.testing.assert_allclose(spread.coef_, whole.coef_, rtol=1e-5, atol=1e-9)
        np.testing.assert_allclose(spread.intercept_, whole.intercept_, rtol=1e-5)
        return
    ours, theirs = (model.summary().table.dropna(subset="se") for model in (spread, whole))
    assert ours.index.equals(theirs.index)
    for column in "coef", "se":
        assert (abs(ours[column] - theirs[column]) <= 1e-4 * theirs["se"]).all()


SETTINGS = [
    {},
    {"fit_intercept": False},
    {"class_weight": "balanced"},
    {"C": 0.1},
    {"C": 0.01, "standardize": True},
    {"C": 0.02, "l1_ratio": 1, "standardize": True},
    {"C": 0.02, "l1_ratio": 0.5},
]


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("settings", SETTINGS, ids=str)
def test_arrays_equal_the_fit_in_memory(settings, classes):
    X, y = rows(8000, classes)
    spread = ln.Logit(**settings).fit(da.from_array(X, (900, 3)), da.from_array(y, 1300))
    assert_same(spread, ln.Logit(**settings).fit(X, y))


@pytest.mark.parametrize("classes", [2, 4])
def test_arrays_on_a_cluster(cluster, classes):
    X, y = rows(classes=classes)
    weights = np.arange(len(y)) % 3 / 2
    spread = ln.Logit().fit(da.from_array(X, (700, 4)), y, da.from_array(weights, 1000))
    assert_same(spread, ln.Logit().fit(X, y, weights))


def test_a_parquet_frame_on_a_cluster(cluster, tmp_path):
    frame, features = table(), ["age", "pay", "town", "size"]
    dd.from_pandas(frame, npartitions=7).to_parquet(tmp_path)
    stored = dd.read_parquet(tmp_path)
    stored = stored[~stored["row"].between(120, 270)]  # empties a partition
    frame = frame[~frame["row"].between(120, 270)]
    spread, whole = (
        ln.Logit(missing="drop", class_weight="balanced").fit(t[features], t["y"], t["weight"])
        for t in (stored, frame)
    )
    assert_same(spread, whole)
    assert "town[Ely]" in spread.terms_ and spread.feature_names_in_.tolist() == features
    stored, frame = (t.dropna() for t in (stored, frame))
    stored, frame = (t[t["town"] != "?"] for t in (stored, frame))
    np.testing.assert_allclose(spread.predict_proba(stored).compute(), spread.predict_proba(frame))


@pytest.mark.parametrize("labels", ["lazy", "numpy", "list", "series", "recut"])
def test_unknown_chunk_sizes(labels):
    X, y = rows()
    keep = (X[:, 0] > -1) & (np.arange(len(y)) // 500 != 2)
    mask = da.from_array(keep, 500)
    given = {
        "lazy": da.from_array(y, 500)[mask],
        "numpy": y[keep],
        "list": y[keep].tolist(),
        "series": pd.Series(y)[keep],
        "recut": dd.from_pandas(pd.Series(y[keep]), npartitions=4),
    }[labels]
    spread = ln.Logit().fit(da.from_array(X, (500, 2))[mask], given)
    assert_same(spread, ln.Logit().fit(X[keep], y[keep]))


def test_shuffled_rows_keep_their_labels():
    X, y = rows()
    frame = dd.from_pandas(pd.DataFrame(X).add_prefix("x").assign(y=y), npartitions=4)
    frame = frame.shuffle("x0", ignore_index=True)
    assert_same(ln.Logit().fit(frame.drop(columns="y"), frame["y"]), ln.Logit().fit(X, y))


@pytest.mark.parametrize("kind", [bool, np.float32, str, "Int64", "category"])
def test_labels_keep_their_type(kind):
    X, y = rows(600)
    y = pd.Series(y).astype(kind)
    spread = ln.Logit().fit(da.from_array(X, 200), dd.from_pandas(y, npartitions=3))
    assert_same(spread, ln.Logit().fit(X, y))


def test_sorted_rows_mislead_only_the_head_start():
    X, y = rows(20_000)
    for order in np.argsort(y), np.argsort(X[:, 0]):
        spread = ln.Logit().fit(da.from_array(X[order], (1000, 4)), y[order])
        assert_same(spread, ln.Logit().fit(X, y))


def test_rows_and_classes_of_no_weight_are_left_out():
    X, y = rows(classes=4)
    X, y = X[np.argsort(y)], np.sort(y).astype(float)
    X[y == 1, 0], y[y == 1] = np.nan, np.nan
    model = ln.Logit(class_weight={0: 0, 2: 1, 3: 2})
    spread = ln.Logit(**model.get_params()).fit(da.from_array(X, (300, 4)), y)
    assert_same(spread, model.fit(X, y))


def test_aliased_and_nearly_parallel_columns():
    X, y = rows()
    year = np.round(2000 + 8 * X[:, 0])
    X = np.column_stack([year, 2 * year + 1, year**2, year**3, np.full(len(y), 0.1), X[:, 1]])
    spread = ln.Logit().fit(da.from_array(X, (700, 6)), y)
    assert spread.aliased_ == ["x1", "x4"]
    assert_same(spread, ln.Logit().fit(X, y))


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(
    "method", ["predict", "predict_proba", "predict_log_proba", "decision_function"]
)
def test_predictions_are_lazy_and_outlive_a_refit(method, classes):
    X, y = rows(300, classes)
    model = ln.Logit().fit(X, y)
    expected = getattr(model, method)(X)
    lazy = getattr(model, method)(da.from_array(X, ((100, 0, 200), (2, 2))))
    model.fit(X, y[::-1])
    assert isinstance(lazy, da.Array) and (lazy.shape, lazy.dtype) == (
        expected.shape,
        expected.dtype,
    )
    np.testing.assert_allclose(lazy.compute(), expected)


def test_a_worker_dies_mid_fit(cluster, tmp_path):
    X, y = rows()
    armed, passes, before = tmp_path / "armed", [], set(cluster.run(os.getpid).values())

    def read(block):
        try:
            armed.rename(tmp_path / "fired")
        except FileNotFoundError:
            return block
        os._exit(1)

    def arm_at_the_fourth_pass():
        passes.append(None)
        if len(passes) == 5:
            armed.touch()

    token = watcher.set(arm_at_the_fourth_pass)
    try:
        spread = ln.Logit().fit(da.from_array(X, (500, 4)).map_blocks(read, meta=X[:0]), y)
    finally:
        watcher.reset(token)
    cluster.wait_for_workers(2, timeout=60)
    assert (tmp_path / "fired").exists() and set(cluster.run(os.getpid).values()) != before
    assert_same(spread, ln.Logit().fit(X, y))


def test_what_the_client_receives_does_not_grow_with_the_rows(client):
    def received(n, parts):
        sizes = []

        def get(graph, keys, **options):
            result = client.get(graph, keys, **options)
            sizes.append(len(pickle.dumps(result)))
            return result

        rng = da.random.default_rng(0)
        X = rng.normal(size=(n, 5), chunks=(n // parts, 5))
        with dask.config.set(scheduler=get):
            ln.Logit().fit(X, X[:, 0] > rng.logistic(size=n, chunks=n // parts))
        return sizes

    few, many = received(2000, 2), received(400_000, 6)
    assert max(many) <= max(few) + 16 < 1500 and len(many) <= 12


X, y = rows(400)
lazy = da.from_array(X, (100, 4))
gappy = da.from_array(np.where(np.arange(400)[:, None] == 251, [0, np.nan, 0, 0], X), (100, 4))
frame = dd.from_pandas(pd.DataFrame(X).add_prefix("x"), npartitions=2)
REFUSALS = {
    "Firth's correction does not": lambda: ln.Logit(firth=True).fit(lazy, y),
    "seem to be separated.*penalty": lambda: ln.Logit().fit(lazy, X[:, 0] > 0),
    "Fillers": lambda: ln.Logit(missing="mean").fit(lazy, y),
    "trials": lambda: ln.Logit().fit(lazy, y, trials=2),
    "partition 2: X has missing.*'x1'": lambda: ln.Logit().fit(gappy, y),
    "is infinite": lambda: ln.Logit(C=1).fit(da.where(da.isnan(gappy), np.inf, gappy), y),
    "y has 399 rows": lambda: ln.Logit().fit(lazy, da.from_array(y[1:])),
    "Take both": lambda: ln.Logit().fit(frame, frame["x0"][frame["x0"] > 0] > 1),
    "one class": lambda: ln.Logit().fit(lazy, 0 * y),
    "continuous": lambda: ln.Logit().fit(lazy, lazy[:, 0]),
    "No row is left": lambda: ln.Logit().fit(lazy, y, 0),
    "2,000 weights": lambda: ln.Logit(C=1).fit(da.ones((400, 2001)), y),
    "identifiers": lambda: ln.Logit().fit(frame.assign(a="id" + frame["x0"].astype(str)), y),
}


@pytest.mark.parametrize("message", REFUSALS)
def test_refusals_name_the_cause(message):
    with pytest.raises(ValueError, match=message):
        REFUSALS[message]()


FETCHERS = {
    "labels": lambda model: ln.Logit().fit(X, da.from_array(y)),
    "weights": lambda model: ln.Logit().fit(X, y, da.ones(400)),
    "robust": lambda model: model.summary(lazy, y, robust=True),
    "profile": lambda model: model.summary(frame, y, interval="profile"),
    "effects": lambda model: model.marginal_effects(lazy),
    "plot": lambda model: ln.plot_effect(model, frame, "x0"),
    "score": lambda model: model.score(lazy, y),
    "imputer": lambda model: ln.Imputer().fit(frame),
    "drop": lambda model: ln.drop_missing(lazy, y),
    "climb": lambda model: ln.gradient_ascent(lazy, y),
}


@pytest.mark.parametrize("name", FETCHERS)
def test_nothing_else_fetches_a_collection(name):
    def never(*arguments, **options):
        pytest.fail("a collection was computed")

    with dask.config.set(scheduler=never), pytest.raises(ValueError, match="Dask collection"):
        FETCHERS[name](ln.Logit().fit(X, y))


def test_a_fit_in_memory_does_not_load_dask():
    code = "import sys, logit_nb as ln; X, y = ln.make_points(); ln.Logit().fit(X, y).predict(X)"
    subprocess.run([sys.executable, "-c", f"{code}; assert 'dask' not in sys.modules"], check=True)


def joined():
    "A join of two frames, whose row order is not fixed, and the fit to its rows."
    X, y = rows(1200)
    whole = pd.DataFrame(X[:, :2], columns=["a", "b"]).assign(y=y, w=1 + y, id=np.arange(1200))
    shuffled = whole.drop(columns="a").sample(frac=1, random_state=0, ignore_index=True)
    frame = dd.from_pandas(whole[["id", "a"]], 3).merge(dd.from_pandas(shuffled, 3), on="id")
    return frame, ln.Logit().fit(whole[["a", "b"]], whole.y)


AB = ["a", "b"]
APART = {
    "both persisted": lambda f: (f[AB].persist(), f.y.persist()),
    "one call": lambda f: dask.persist(f[AB], f.y),
    "one persisted": lambda f: (f[AB].persist(), f.y),
    "arrays": lambda f: (f[AB].values, f.y.values),
    "persisted arrays": lambda f: (f[AB].values.persist(), f.y.values.persist()),
    "converted arrays": lambda f: (c.values.astype("f4").persist() for c in (f[AB], f.y)),
    "computed labels": lambda f: (f[AB], f.y.compute()),
    "numpy labels": lambda f: (f[AB], f.y.compute().to_numpy()),
    "weights": lambda f: (f[AB], f.y, f.w.persist()),
    "tied index": lambda f: (f.set_index("w")[AB].persist(), f.set_index("w").y.persist()),
}
TOGETHER = {
    "lazy": lambda f: (f[AB], f.y),
    "one persisted frame": lambda f: ((p := f.persist())[AB], p.y),
    "arrays of it": lambda f: ((p := f.persist())[AB].values, p.y.values),
    "an index": lambda f: (
        (s := f.set_index("id", divisions=[0, 500, 1199]))[AB].persist(),
        s.y.persist(),
    ),
}


@pytest.mark.parametrize("on_cluster", [False, True])
@pytest.mark.parametrize("name", APART | TOGETHER)
def test_rows_are_fitted_only_if_their_order_is_known_to_agree(name, on_cluster, request):
    if on_cluster:
        request.getfixturevalue("cluster")
    frame, right = joined()
    if name in TOGETHER:
        np.testing.assert_allclose(ln.Logit().fit(*TOGETHER[name](frame)).coef_, right.coef_)
        return
    with pytest.raises(ValueError, match="one frame.*persist"):
        ln.Logit().fit(*APART[name](frame))


def test_indexes_are_compared_as_in_memory():
    whole = pd.DataFrame(X).add_prefix("x")
    labels, reordered = pd.Series(y), whole.sort_values("x0")
    for rows, given in [
        (dd.from_pandas(reordered, 3, sort=False), labels),
        (dd.from_pandas(reordered, 3, sort=False), dd.from_pandas(labels, 2)),
        (dd.from_pandas(reordered, 3), labels[reordered.index]),
        (dd.from_pandas(reordered, 3), y[reordered.index]),
        (dd.from_pandas(reordered, 3).persist(), y[reordered.index]),
    ]:
        with pytest.raises(ValueError, match="different indexes|sorted the rows|persisted"):
            ln.Logit().fit(rows, given)
    for rows, given in [
        (dd.from_pandas(reordered, 3), dd.from_pandas(labels, 2)),
        (dd.from_pandas(whole.set_axis(whole.index * 2), 3), labels),
        (dd.from_pandas(whole, 3).persist(), dd.from_pandas(labels, 3).persist()),
        (dd.from_pandas(whole, 3).persist(), y),
        (lazy.persist(), da.from_array(y, 100).persist()),
    ]:
        np.testing.assert_allclose(ln.Logit().fit(rows, given).coef_, ln.Logit().fit(X, y).coef_)


def test_the_references_advice_on_parquet_runs(cluster, tmp_path):
    whole = pd.DataFrame(X).add_prefix("x").assign(y=y, unused=1.5)
    dd.from_pandas(whole, 4).to_parquet(tmp_path, write_index=False)
    features = ["x0", "x1"]
    for frame in dd.read_parquet(tmp_path).persist(), dd.read_parquet(tmp_path, [*features, "y"]):
        assert_same(ln.Logit().fit(frame[features], frame["y"]), ln.Logit().fit(whole[features], y))


def test_a_ratio_test_sees_the_outcomes_of_a_dask_fit():
    small = ln.Logit().fit(X[:, :2], y)
    assert ln.likelihood_ratio(small, ln.Logit().fit(lazy, y)).df == 2
    with pytest.raises(ValueError, match="different outcomes"):
        ln.likelihood_ratio(small, ln.Logit().fit(lazy, y[::-1]))
