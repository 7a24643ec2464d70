"""pqfpga notebooks."""

import os
from pathlib import Path

import click

from pqplatform import paths

from ..keyfiles.files import Destination
from .common import emit, json_option, shown


@click.command()
@click.argument("folder", default="pqfpga-notebooks", type=click.Path(path_type=Path))
@click.option("--force", is_flag=True, help="Replace notebooks that have been changed there.")
@json_option
def notebooks(folder: Path, force: bool, as_json: bool) -> None:
    """Copy the Jupyter notebooks into FOLDER, by default pqfpga-notebooks."""
    sources = sorted(paths.NOTEBOOKS.glob("*.ipynb"))
    if not sources:
        raise ValueError(f"there are no notebooks in {shown(paths.NOTEBOOKS)}; install again")
    if os.path.lexists(folder) and not folder.is_dir():
        raise ValueError(f"{shown(folder)} is not a directory")
    wanted = {folder / source.name: source.read_bytes() for source in sources}
    due = [path for path, data in wanted.items() if not path.is_file() or path.read_bytes() != data]
    destinations = [Destination.of(path) for path in due]
    # Before the first write, so that a refusal leaves the folder as it was.
    if not force and (changed := [shown(path) for path in due if os.path.lexists(path)]):
        raise ValueError(
            f"these differ from the shipped notebooks: {', '.join(changed)}; "
            "name another folder, or replace them with --force"
        )
    folder.mkdir(parents=True, exist_ok=True)
    for destination in destinations:
        destination.write(wanted[destination.name])
    emit(
        as_json,
        {"notebooks": [str(path) for path in wanted]},
        f"{len(wanted)} notebooks are in {shown(folder)}; they need Jupyter and matplotlib",
    )
