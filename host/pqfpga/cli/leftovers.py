"""The temporary files of commands that were killed."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from ..families import catalogue
from ..keyfiles import saved
from ..keyfiles.files import abandoned_temporaries, read_limited
from .common import note, shown


def clear_beside(names: Iterable[str | Path]) -> None:
    """Remove those that hold nothing of value, and report the rest."""
    for folder in {path.resolve(): path for path in {Path(name).parent for name in names}}.values():
        left = [
            p for p in abandoned_temporaries(folder) if not _remove_if_worthless(p) and p.exists()
        ]
        for path in left:
            note(
                shown(path),
                "a command was killed before it gave this file its name. It may be the only "
                "copy of a key: rename it or remove it",
            )
        for path in sorted(folder.glob("*.old-[0-9]*.key")) if left else ():
            note(
                shown(path),
                "this may be the old key, which a killed `keygen --force` had set aside",
            )


def _remove_if_worthless(path: Path) -> bool:
    """That is a second name of a file that has its own, or a signature."""
    with suppress(OSError, ValueError):
        data = read_limited(path, saved.MAX_FILE_BYTES, "a signature")
        if path.stat().st_nlink > 1 or (
            saved.is_signature(catalogue(), data) and not saved.may_be_key(catalogue(), data)
        ):
            path.unlink()
            return True
    return False
