"""Run the notebooks below the working folder, with only what a user's install brings.

Prints JSON: for each notebook, the text that it printed and the error that stopped it, if any.
"""

import json
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import nbformat
from nbclient import execute
from nbclient.exceptions import CellExecutionError

LEFT_OUT = {"benchmarks.ipynb", "08_book.ipynb"}  # they need the peers, and the book's files


def outcome(path):
    notebook, error = nbformat.read(path, 4), None
    try:
        execute(notebook, cwd=path.parent, timeout=600)
    except CellExecutionError as failure:
        error = f"{failure.ename}: {failure.evalue}"
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    return str(path), {"text": "".join(out.get("text", "") for out in outputs), "error": error}


if __name__ == "__main__":
    paths = [path for path in sorted(Path().rglob("*.ipynb")) if str(path) not in LEFT_OUT]
    with ProcessPoolExecutor(2) as pool:
        print(json.dumps(dict(pool.map(outcome, paths))))
