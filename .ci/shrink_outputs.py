"""Reduce the pictures stored in the named notebooks to 128 colours, and drop progress bars."""

import base64
import sys

from fastcore.nbio import read_nb, write_nb

from logit_nb.ui.canvas import shrink

for path in sys.argv[1:]:
    notebook = read_nb(path)
    for cell in notebook.cells:
        for output in list(cell.get("outputs", [])):
            if output.get("name") == "stderr" and "\r" in "".join(output["text"]):
                cell["outputs"].remove(output)
            if png := output.get("data", {}).get("image/png"):
                small = shrink(base64.b64decode("".join(png)))
                output["data"]["image/png"] = base64.b64encode(small).decode()
    write_nb(notebook, path)
