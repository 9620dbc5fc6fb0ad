import json
import re
from pathlib import Path

import pytest

import logit_nb as ln

ROOT = Path(__file__).parent.parent
PAGES = [*ROOT.glob("*.md"), *(p for p in ROOT.glob("nbs/**/*.ipynb") if p.parent.name[0] != ".")]


def cells(path, kind):
    return [cell for cell in json.loads(path.read_text())["cells"] if cell["cell_type"] == kind]


def prose(path):
    if path.suffix == ".md":
        return path.read_text()
    return "\n".join("".join(cell["source"]) for cell in cells(path, "markdown"))


@pytest.mark.filterwarnings("ignore::logit_nb.FitWarning")
def test_the_readmes_example_runs(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (code,) = re.findall(r"```python\n(.*?)```", prose(ROOT / "README.md"), re.S)
    exec(code, {})
    assert "body_mass_g" in capsys.readouterr().out and (tmp_path / "penguins.json").exists()


def test_every_link_leads_to_a_file():
    links = [(page, to) for page in PAGES for to in re.findall(r"\]\(([\w./]+)[#)]", prose(page))]
    assert len(links) > 50
    assert [(page.name, to) for page, to in links if not (page.parent / to).exists()] == []


def test_the_reference_names_everything_public():
    text = prose(ROOT / "nbs" / "reference.ipynb")
    assert [name for name in ln.__all__ if not (getattr(ln, name) and name in text)] == []


@pytest.mark.parametrize(
    "chapter", sorted(ROOT.glob("nbs/[01]*.ipynb")), ids=lambda path: path.stem
)
def test_a_chapter_has_its_parts(chapter):
    text = prose(chapter)
    assert "?" in text.split("\n## ")[0]
    assert "## Recap" in text and "<details>" in text.split("## Exercise")[1]
    figures = [cell for cell in cells(chapter, "code") if "image/png" in str(cell["outputs"])]
    assert [cell["id"] for cell in figures if "#| fig-alt:" not in "".join(cell["source"])] == []


def test_a_title_cell_holds_nothing_that_the_site_would_drop():
    "nbdev keeps the heading and the quoted line of a notebook's first cell, and no more."
    notebooks = [page for page in PAGES if page.suffix == ".ipynb"]
    titles = {page: "".join(cells(page, "markdown")[0]["source"]) for page in notebooks}
    assert [page for page, text in titles.items() if not re.fullmatch(r"# .+\n\n> .+", text)] == []
