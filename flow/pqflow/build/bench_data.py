"""The data files of a bench, as it finds them in its working folder."""

import shutil
import stat
from collections.abc import Iterable
from pathlib import Path

from pqflow.errors import FlowError

# Each run copies them all. These also end the walk of a folder that was named by mistake.
MAX_ENTRIES = 10_000
MAX_BYTES = 1 << 30


def entries(data: Iterable[Path]) -> dict[Path, Path]:
    """Each file and folder, by its place in the working folder. A link counts as its target."""
    found: dict[Path, Path] = {}
    pending, size = [(Path(given.name), given) for given in data], 0
    for place, original in pending:
        if (first := found.setdefault(place, original)) != original:
            raise FlowError(f"the bench would find both {first} and {original} as {place}")
        if original.is_dir():
            pending += [(place / entry.name, entry) for entry in sorted(original.iterdir())]
        elif original.is_file():
            size += original.stat().st_size
        else:
            raise FlowError(f"the bench's data {original} is neither a file nor a folder")
        if len(pending) > MAX_ENTRIES or size > MAX_BYTES:
            raise FlowError(
                f"a bench's data is at most {MAX_ENTRIES:,} files and {MAX_BYTES >> 30} GiB, "
                f"and {original} goes past that"
            )
    return found


def copy(data: Iterable[Path], folder: Path) -> None:
    """The bench may write to any copy, and so never reaches an original."""
    for place, original in entries(data).items():
        if original.is_dir():
            (folder / place).mkdir()
        else:
            shutil.copyfile(original, folder / place)
            (folder / place).chmod(stat.S_IMODE(original.stat().st_mode) | stat.S_IWUSR)
