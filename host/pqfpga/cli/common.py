"""Options and output that the subcommands share."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import NoReturn

import click
from tqdm import tqdm

from .. import backends
from ..accelerator import Accelerator
from ..keyfiles.files import blaming

JSON_VERSION = 1

# Work that is over sooner shows no progress bar.
QUIET_SECONDS = 1

backend_option = click.option(
    "--backend",
    type=click.Choice(backends.NAMES),
    default="auto",
    show_default=True,
    help="Where the IPs run; auto is the board on a Zynq, and csim elsewhere.",
)
overlay_option = click.option(
    "--overlay",
    metavar="NAME|PATH",
    help="The overlay to run on; by default, a shipped one that has the operation.",
)
scheme_option = click.option(
    "--scheme",
    type=str.lower,
    metavar="TEXT",
    help="By default, the scheme that the input belongs to. A raw seed needs it, and so does HAWK.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")


def open_accelerator(scheme: str, backend: str, overlay: str | None) -> Accelerator:
    """The commands say where they ran, so they need no warning that auto chose a simulator."""
    return Accelerator(scheme, backend=backends.resolve(backend), overlay=overlay)


def progress_bar(total: int | None, unit: str) -> "tqdm[NoReturn]":
    """A bar on standard error, shown only to a terminal that would otherwise wait in silence."""
    return tqdm(
        total=total,
        unit=unit,
        unit_scale=unit == "B",
        delay=QUIET_SECONDS,
        leave=False,
        disable=None,
    )


def shown(name: str | os.PathLike[str]) -> str:
    """A file's name for one line of output, where a line break in it could forge a verdict."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in os.fspath(name))


def note(name: str, text: str) -> None:
    click.echo(f"note: {name}: {text}", err=True)


def note_backup(path: Path, what: str, backup: Path) -> None:
    """`backup` is shown beside `path` where it lies there, however that folder was named."""
    if backup.parent == path.parent.resolve():
        backup = path.with_name(backup.name)
    note(shown(path), f"it held {what}, which is kept as {shown(backup)}")


def where(accelerator: Accelerator) -> str:
    """Which scheme ran on which back end, for a line of text."""
    description = backends.find(accelerator.backend).description
    overlay = f", overlay {accelerator.overlay}" if accelerator.overlay else ""
    return f"{accelerator.scheme} on {accelerator.backend} ({description}){overlay}"


def run_fields(accelerator: Accelerator) -> dict[str, object]:
    """Where the last call ran and what it took, for JSON."""
    return {
        "scheme": accelerator.scheme,
        "backend": accelerator.backend,
        "overlay": accelerator.overlay,
        "cycles": accelerator.last_cycles,
    }


def run_text(accelerator: Accelerator) -> str:
    cycles = accelerator.last_cycles
    return where(accelerator) + ("" if cycles is None else f", {cycles:,} cycles")


def emit(as_json: bool, fields: Mapping[str, object], text: str, *, err: bool = False) -> None:
    with blaming("standard error" if err else "standard output"):
        click.echo(json.dumps({"version": JSON_VERSION, **fields}) if as_json else text, err=err)
