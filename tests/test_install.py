"""Install the package as a stranger would, in new environments outside the checkout."""

import json
import os
import shutil
import subprocess
import sys
import time
import zipfile
from pathlib import Path
from urllib.error import URLError
from urllib.request import ProxyHandler, build_opener

import pytest
from jupyter import launched

from logit_nb.ui import launcher

ROOT = Path(__file__).parent.parent
UV = [sys.executable, "-m", "uv", "--quiet"]

# Each attempt is written down too, in case the caller swallows the error.
OFFLINE = """
import pathlib, sys

def refuse(event, arguments):
    if event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    elif event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[0]
    else:
        return
    if host not in (None, "localhost", "127.0.0.1", "::1"):
        with pathlib.Path(__file__).with_name("attempts").open("a") as log:
            print(host, file=log)
        raise OSError(f"no network here, so no {host}")

sys.addaudithook(refuse)
"""


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def find_python(version):
    "The first on the path that runs: pyenv has shims for versions that are switched off."
    for folder in os.get_exec_path():
        python = shutil.which(f"python{version}", path=folder)
        if python and subprocess.run([python, "-V"], capture_output=True).returncode == 0:
            return python
    pytest.skip(f"put a working python{version} on the path")


def fetch(address, tries=300):
    "JupyterLab prints its address a moment before it listens there."
    try:
        with build_opener(ProxyHandler({})).open(address) as reply:
            return reply.read().decode()
    except URLError as error:
        if not (tries and isinstance(error.reason, ConnectionRefusedError)):
            raise
    time.sleep(0.2)
    return fetch(address, tries - 1)


class Stranger:
    "A new home folder and environment, which inherit none of our variables."

    def __init__(self, home, python, source):
        self.home, self.bin = home, home / "venv/bin"
        self.python = self.bin / "python"
        run(*UV, "venv", "--python", python, home / "venv", cwd=home)
        run(*UV, "pip", "install", "--python", self.python, source, cwd=home)
        (self.package,) = home.glob("venv/lib/*/site-packages/logit_nb")
        self.env = {"HOME": str(home), "PATH": f"{self.bin}{os.pathsep}{os.defpath}"}

    def run(self, *arguments, folder=".", **variables):
        return run(self.python, *arguments, cwd=self.home / folder, env=self.env | variables)


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    run(*UV, "build", "--wheel", "--out-dir", folder, ROOT)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module", params=["wheel-3.11", "git-3.13"])
def stranger(request, tmp_path_factory):
    "The git URL sees only what is committed."
    kind, version = request.param.split("-")
    python = find_python(version)
    if kind == "git" and not (ROOT / ".git").exists():
        pytest.skip("run from a git clone to install from a git URL")
    source = request.getfixturevalue("wheel") if kind == "wheel" else f"git+{ROOT.as_uri()}"
    return Stranger(tmp_path_factory.mktemp(kind), python, source)


def test_the_wheel_carries_the_tutorial_and_no_clutter(wheel):
    sources = [
        ROOT / "settings.ini",
        *(p for p in ROOT.glob("nbs/**/*.ipynb") if p.parent.name[0] != "."),
    ]
    expected = {f"logit_nb/{path.relative_to(ROOT)}": path.read_bytes() for path in sources}
    with zipfile.ZipFile(wheel) as archive:
        names = [name for name in archive.namelist() if name.startswith("logit_nb/")]
        data = {name: archive.read(name) for name in names if not name.endswith((".py", ".typed"))}
    assert data.keys() == expected.keys()
    assert [name for name in data if data[name] != expected[name]] == []


def test_the_command_opens_the_tutorial(stranger):
    folder = stranger.home / "opened"
    with launched(folder, stranger.bin / "logit-nb", stranger.env) as address:
        server, token = address.partition("/lab")[0], address.partition("?")[2]
        assert "@jupyter-widgets/jupyterlab-manager" in fetch(address)
        assert json.loads(fetch(f"{server}/api/contents/index.ipynb?{token}"))["type"] == "notebook"
    for name in ["nbs/03_batch.ipynb", "nbs/engine/driver.ipynb", "settings.ini"]:
        copy = folder / name.removeprefix("nbs/")
        assert copy.read_bytes() == (stranger.package / name).read_bytes()


def test_the_notebooks_run_offline_with_no_extras(stranger):
    guard = stranger.home / "guard"
    guard.mkdir()
    (guard / "sitecustomize.py").write_text(OFFLINE)
    prepare = """
import importlib.util, pathlib, sitecustomize, logit_nb.ui.launcher as launcher
assert sitecustomize.refuse
assert not any(map(importlib.util.find_spec, ["dask", "nbdev", "fastcore", "polars", "pytest"]))
launcher.copy_tutorial(pathlib.Path("tutorial"))
"""
    stranger.run("-c", prepare, PYTHONPATH=str(guard))
    report = stranger.run(
        shutil.copy(ROOT / "tests/stranger.py", stranger.home),
        folder="tutorial",
        PYTHONPATH=str(guard),
        NUMBA_CACHE_DIR=str(stranger.home / "numba"),
        IN_TEST="1",  # a lab raises its error, and does not just show it
    )
    outcomes = json.loads(report)
    assert {name: result["error"] for name, result in outcomes.items() if result["error"]} == {}
    assert {"index.ipynb", "engine/distributed/rows.ipynb", "ui/lab.ipynb"} <= outcomes.keys()
    assert "needs the dask extra" in outcomes["14_scale.ipynb"]["text"]
    assert not (guard / "attempts").exists(), (guard / "attempts").read_text()


def test_the_library_works_where_nothing_can_be_written(stranger):
    # Permissions do not stop root, but nobody can make a folder where a file is in the way.
    for module in list(stranger.package.rglob("__init__.py")):
        shutil.rmtree(module.with_name("__pycache__"), ignore_errors=True)
        module.with_name("__pycache__").touch()
    before = set(stranger.package.rglob("*"))
    code = """
import logit_nb as ln
from logit_nb.batch import batch_loop
X, y = ln.make_points()
A = ln.with_intercept(X)
climb = ln.gradient_ascent(A, y, ln.safe_step(A), 300_000)
assert abs(ln.Logit().fit(X, y).coef_ - climb.weights[1:]).max() < 1e-3
assert batch_loop.signatures and batch_loop.stats.cache_path is None
"""
    stranger.run("-c", code, folder=stranger.package, HOME=os.devnull, PYTHONSAFEPATH="1")
    assert set(stranger.package.rglob("*")) == before


def test_type_hints_reach_the_user(stranger):
    code = "import logit_nb as ln; reveal_type(ln.gradient_ascent); reveal_type(ln.Logit)"
    mypy = [sys.executable, "-m", "mypy", "--python-executable", stranger.python]
    version = stranger.package.parent.parent.name.removeprefix("python")
    report = run(*mypy, "--python-version", version, "-c", code, cwd=stranger.home)
    climb, estimator = report.splitlines()[:2]
    assert "alpha: float" in climb.replace("builtins.", "")
    assert "-> logit_nb.engine.driver.Run" in climb
    assert "l1_ratio: float" in estimator.replace("builtins.", "")
    assert "-> logit_nb.engine.models.estimator.Logit" in estimator


@pytest.mark.parametrize(
    "words, folder, flags",
    [
        ([], "logit-nb-tutorial", []),
        (["--port", "9000"], "logit-nb-tutorial", ["--port", "9000"]),
        (["my notes", "--no-browser"], "my notes", ["--no-browser"]),
    ],
)
def test_the_command_line(words, folder, flags, tmp_path, monkeypatch):
    opened = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", ["logit-nb", *words])
    monkeypatch.setattr(launcher, "open_lab", lambda *arguments: opened.append(arguments))
    launcher.main()
    assert opened == [(Path(folder), flags)] and (tmp_path / folder / "index.ipynb").exists()


@pytest.mark.parametrize("words, message", [(["--no-browser", "x"], "first"), (["file"], "cannot")])
def test_a_bad_command_line_is_explained(words, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "file").touch()
    monkeypatch.setattr(sys, "argv", ["logit-nb", *words])
    with pytest.raises(SystemExit, match=message):
        launcher.main()
