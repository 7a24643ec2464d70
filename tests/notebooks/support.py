"""The shipped notebooks, with their settings edited as a user would."""

import re

from nbclient import NotebookClient

from pqplatform import paths
from scripts.notebook_pictures import read

FILES = {file.stem: file for file in sorted(paths.NOTEBOOKS.glob("*.ipynb"))}


def with_settings(cell, **settings):
    for setting, value in settings.items():
        pattern, line = rf"(?m)^{setting} = .*(\n{setting} \+= .*)?", f"{setting} = {value!r}"
        cell.source, found = re.subn(pattern, line, cell.source)
        assert found == 1
    return cell


def code_cells(notebook):
    return {cell.id: cell for cell in notebook.cells if cell.cell_type == "code"}


def client_of(name, folder, **settings):
    notebook = read(FILES[name])
    with_settings(code_cells(notebook)["settings"], **settings)
    return NotebookClient(notebook, timeout=None, resources={"metadata": {"path": folder}})


def text_of(*cells):
    """What they printed. Standard error has the red of a failure in Jupyter, so it is one."""
    outputs = [output for cell in cells for output in cell.outputs]
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []
    return "".join(output.get("text", "") for output in outputs)
