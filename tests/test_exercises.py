"""Each coding exercise turns down its stub, and accepts the answer folded beneath it."""

import json
import re
import symtable
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pytest

from logit_nb.ui.exercises import check

CHAPTERS = sorted((Path(__file__).parent.parent / "nbs").glob("[01]*.ipynb"))
STUB = re.compile(r"^def \w+\(.*\): \.\.\.$", re.M)


def needed_by(code, earlier):
    "The `earlier` cells that `code` depends on, going by the names that each one sets."
    cells, wanted = [], set(re.findall(r"\w+", code))
    for cell in reversed(earlier):
        symbols = symtable.symtable(cell, "cell", "exec").get_symbols()
        sets = {symbol.get_name() for symbol in symbols if symbol.is_local()}
        if sets & wanted:
            cells.insert(0, cell)
            wanted |= set(re.findall(r"\w+", cell))
    return cells


@pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda path: path.stem)
def test_the_folded_answer_is_right_and_the_stub_is_not(chapter, capsys):
    cells = json.loads(chapter.read_text())["cells"]
    sources = ["".join(cell["source"]) for cell in cells]
    (k,) = [k for k, source in enumerate(sources) if STUB.search(source)]
    (answer,) = re.findall(r"<details>.*?~~~python\n(.*?)~~~", sources[k + 1], re.S)
    solved = STUB.sub(lambda _: answer, sources[k])
    earlier = [
        source
        for cell, source in zip(cells[:k], sources, strict=False)
        if cell["cell_type"] == "code" and not re.search(r"^#\| (book|eval)", source, re.M)
    ]
    names = {"__name__": "__main__"}
    for source in needed_by(solved, earlier):
        exec(source, names)
    plt.close("all")
    capsys.readouterr()
    exec(sources[k], names)
    assert capsys.readouterr().out.startswith("Not yet")
    exec(solved, names)
    assert capsys.readouterr().out == "Right!\n"


@pytest.mark.parametrize("answer", [None, ..., [1, 3], [1, np.nan], 1, [[1, 2]], ["1", "2"]])
def test_a_wrong_answer_is_told_so(answer, capsys):
    check(answer, [1, 2])
    assert capsys.readouterr().out.startswith("Not yet")
