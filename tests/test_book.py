import hashlib
import subprocess
import sys
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pooch
import pytest

import logit_nb as ln
from logit_nb import logRegres
from logit_nb.data import book as files

ROWS = b"1\t2\t0\n3\t4\t1\n"
close = partial(np.testing.assert_allclose, rtol=0, atol=1e-9)


def test_the_books_weights(book):
    data, labels = logRegres.loadDataSet(book / "testSet.txt")
    batch = [[4.124143489627892], [0.4800732928842446], [-0.6168481970344016]]
    close(logRegres.gradAscent(data, labels).getA(), batch)
    one_pass = [1.0170200728876158, 0.859143479425245, -0.36579921045742]
    close(logRegres.stocGradAscent0(np.array(data), labels), one_pass)
    many_passes = [7.1128225689727245, 0.7158515038891831, -1.0490158997611558]
    close(ln.stochastic_ascent(data, labels, n_iter=200).weights, many_passes)
    best = [14.752147437898323, 1.2535829576913136, -2.002672688811397]
    close(ln.newton(data, labels).weights, best)
    ends = [ln.improved_ascent(data, labels, seed=seed).weights for seed in range(200)]
    median = np.median([ln.log_likelihood(data, labels, w) for w in ends])
    assert median == pytest.approx(-9.54, abs=0.1)


def test_the_chapter_runs(book):
    chapter = Path(__file__).parent.parent / "nbs" / "08_book.ipynb"
    command = [Path(sys.executable).with_name("nbdev-test"), chapter, "--flags", "book"]
    subprocess.run(command, check=True)


@pytest.fixture
def server(tmp_path, monkeypatch):
    "A loopback stand-in for the book's repository. Yields the file that it serves."
    for name in ("served", "work"):
        (tmp_path / name).mkdir()
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "served")
    with HTTPServer(("127.0.0.1", 0), handler) as http:
        threading.Thread(target=http.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setattr(files, "BOOK_URL", f"http://127.0.0.1:{http.server_port}/")
        monkeypatch.setitem(files.SHA256, "testSet.txt", hashlib.sha256(ROWS).hexdigest())
        monkeypatch.setattr(pooch, "os_cache", lambda name: tmp_path / "cache")
        monkeypatch.delenv("LOGIT_NB_DATA", raising=False)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.chdir(tmp_path / "work")
        yield tmp_path / "served" / "testSet.txt"
        http.shutdown()


def test_downloads_once(server):
    server.write_bytes(ROWS)
    first = logRegres.loadDataSet()
    server.unlink()
    assert first == logRegres.loadDataSet() == ([[1, 1, 2], [1, 3, 4]], [0, 1])


@pytest.mark.parametrize("trouble", ["absent", "tampered", "under test"])
def test_no_other_data_is_substituted(server, trouble, monkeypatch):
    if trouble != "absent":
        server.write_bytes(ROWS + b"5\t6\t1\n" * (trouble == "tampered"))
    if trouble == "under test":
        monkeypatch.setenv("IN_TEST", "1")
    with pytest.raises(FileNotFoundError, match="testSet.txt.*LOGIT_NB_DATA.*make_points"):
        logRegres.loadDataSet()


def test_the_working_folder_comes_before_the_variable(server, monkeypatch):
    server.write_text("7 7 1")
    monkeypatch.setenv("LOGIT_NB_DATA", str(server.parent))
    assert logRegres.loadDataSet()[0] == [[1, 7, 7]]
    Path("testSet.txt").write_bytes(b"\xef\xbb\xbf8  8 0\r\n\r\n")
    assert logRegres.loadDataSet()[0] == [[1, 8, 8]]


@pytest.mark.parametrize("text", ["", "1 2 0\n1 0\n", "a b y\n1 2 0\n"])
def test_a_bad_file_is_named(tmp_path, text):
    (tmp_path / "bad.txt").write_text(text)
    with pytest.raises(ValueError, match="bad.txt must hold rows of numbers"):
        logRegres.loadDataSet(tmp_path / "bad.txt")


@pytest.mark.parametrize("weights", [np.array([6, 1, -2]), np.array([[6], [1], [-2]])])
def test_plot_and_classify_take_either_shape(server, weights, monkeypatch):
    Path("testSet.txt").write_bytes(b"0 0 1\n2 9 0\n")
    monkeypatch.setattr(plt, "show", lambda: None)
    logRegres.plotBestFit(weights)
    x1, x2 = plt.gca().lines[0].get_data()
    close(x2, (6 + x1) / 2)
    plt.close()
    assert [logRegres.classifyVector([1, 0, x2], weights) for x2 in (2, 3, 4)] == [1.0, 0.0, 0.0]


def test_the_horse_colic_errors(book, monkeypatch, capsys):
    monkeypatch.chdir(book)
    np.random.seed(0)  # noqa: NPY002
    errors = [logRegres.colicTest() for _ in range(50)]
    assert np.mean(errors) == pytest.approx(0.33, abs=0.03)
    assert np.std(errors) == pytest.approx(0.07, abs=0.03)
    np.random.seed(0)  # noqa: NPY002
    assert logRegres.multiTest() is None
    assert capsys.readouterr().out.endswith(f"10 runs: {np.mean(errors[:10]):.3f}\n")


def test_colic_is_fitted_on_one_file_and_marked_on_the_other(server):
    Path("horseColicTraining.txt").write_text("1 0\n-1 1\n2 0\n-2 1\n")
    Path("horseColicTest.txt").write_text("3 0\n-3 1\n5 0\n4 1\n")
    assert logRegres.colicTest() == 0.25
