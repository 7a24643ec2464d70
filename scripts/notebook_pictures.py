"""Runs the notebooks, and writes their plots to docs/notebooks/ for docs/notebooks.md to show.

python -m scripts.notebook_pictures [NUMBER ...]
"""

import argparse
import base64
import io
import tempfile
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbformat import NotebookNode
from PIL import Image

from pqplatform import paths

PICTURES = paths.PROJECT / "docs" / "notebooks"

# Enough for a chart's lines and the grey edges of its letters, at a third of the bytes.
_COLOURS = 64


def read(file: Path) -> NotebookNode:
    notebook: NotebookNode = nbformat.read(file, as_version=4)  # type: ignore[no-untyped-call]
    return notebook


def number_of(file: Path) -> str:
    return file.name.partition("-")[0]


def plots_of(file: Path, executed: NotebookNode) -> dict[str, bytes]:
    """As PNG, each by its picture's name: the notebook's number and the id of its cell."""
    plots = {}
    for cell in executed.cells:
        for output in cell.get("outputs", ()):
            if encoded := output.get("data", {}).get("image/png"):
                name = f"{number_of(file)}-{cell.id}.png"
                if name in plots:
                    raise ValueError(f"{file.name}: the cell {cell.id} has more than one plot")
                plots[name] = base64.b64decode(encoded)
    return plots


def pictures_of(file: Path) -> set[Path]:
    return set(PICTURES.glob(f"{number_of(file)}-*.png"))


def write_pictures(file: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        client = NotebookClient(read(file), timeout=None, resources={"metadata": {"path": folder}})
        plots = plots_of(file, client.execute())
    stale = {picture for picture in pictures_of(file) if picture.name not in plots}
    if stale and not plots:
        raise SystemExit(f"{file.name} drew nothing, so its pictures stay; is a tool missing?")
    PICTURES.mkdir(exist_ok=True)
    for name, png in plots.items():
        plot = Image.open(io.BytesIO(png)).convert("RGB")
        plot.quantize(_COLOURS, Image.Quantize.MAXCOVERAGE).save(PICTURES / name, optimize=True)
        print(f"wrote {PICTURES / name}", flush=True)
    for picture in stale:
        picture.unlink()


def main() -> None:
    files = {number_of(file): file for file in sorted(paths.NOTEBOOKS.glob("*.ipynb"))}
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("numbers", nargs="*", metavar="NUMBER", help="of notebooks; by default all")
    chosen = parser.parse_args().numbers or list(files)
    if unknown := [number for number in chosen if number not in files]:
        parser.error(f"there is no notebook {unknown[0]}; choose from {', '.join(files)}")
    for number in chosen:
        write_pictures(files[number])


if __name__ == "__main__":
    main()
