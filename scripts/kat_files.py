"""The command that regenerates a family's data/ from a folder of its authors' files."""

import argparse
import sys
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TypeVar

from pqfpga.kat import store
from pqfpga.keyfiles.files import write_atomically

_SHARED_DATA = Path(__file__).resolve().parents[2] / "shared/data"

Params = TypeVar("Params")


def regenerate(
    parameter_sets: Mapping[str, Params],
    files_of: Callable[[Params, Path], Iterable[tuple[str, bytes]]],
    *,
    family: str,
    description: str | None,
    folder_holds: str,
) -> int:
    """`files_of` gives each kind of file with its bytes. The result is the exit status."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument(
        "--data", type=Path, default=_SHARED_DATA / family, help=f"holds {folder_holds}"
    )
    folder = parser.parse_args().data
    try:
        for name, params in parameter_sets.items():
            for kind, data in files_of(params, folder):
                write_atomically(store.path_of(name, kind), data)
                print(f"wrote {store.path_of(name, kind).name}")
    except (OSError, ValueError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    return 0
