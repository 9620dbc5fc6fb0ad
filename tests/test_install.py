import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from logit_nb.ui import launcher

ROOT = Path(__file__).parent.parent


def test_the_wheel_carries_the_tutorial_and_copies_it_out(tmp_path):
    build = [sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert not [name for name in wheel.namelist() if "checkpoint" in name or "cache" in name]
        wheel.extractall(tmp_path / "site")
    code = """
import pathlib, logit_nb.ui.launcher as launcher
assert pathlib.Path(launcher.__file__).is_relative_to(pathlib.Path.cwd())
launcher.copy_tutorial(pathlib.Path("../out"))
"""
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path / "site", check=True)
    for name in ["index.ipynb", "03_batch.ipynb", "engine/driver.ipynb"]:
        assert (tmp_path / "out" / name).read_bytes() == (ROOT / "nbs" / name).read_bytes()
    assert (tmp_path / "out/settings.ini").read_bytes() == (ROOT / "settings.ini").read_bytes()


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
