"""A build cache keyed by content.

What a build depends on is known in two parts: the recipe (tool versions, flags, text), known
beforehand, and the files that it turns out to read. The layout follows:

    cache/STAGE/<digest of the recipe>/<digest of the manifest>/    the outputs, and the manifest

An entry appears by one rename and is checked before each use. So readers neither lock nor write,
a killed build leaves nothing that looks finished, and a damaged entry is built again.
"""

import fcntl
import shutil
import tempfile
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from pqflow import paths
from pqflow.build import cache_entry
from pqflow.build.cache_entry import digest, digest_file
from pqflow.build.lock_files import lock_file
from pqflow.build.progress import announce
from pqflow.errors import BuildError

_ATTEMPTS = 3
_ENTRY_NAME = "[0-9a-f]" * 32

# Writes its outputs into the given empty folder, and returns the files that it read. Of those,
# one from the cache must follow from the recipe, as it does if the recipe has its path.
Builder = Callable[[Path], Iterable[Path]]


def digest_files(files: Iterable[Path]) -> str:
    """A recipe item that stands for the names and contents of these files, wherever they lie."""
    return digest([[file.name, digest_file(file)] for file in sorted(files)])


def digest_tree(folder: Path) -> str:
    """As digest_files, of all below it but what Python and editors leave behind."""
    return digest_files(
        file
        for file in folder.rglob("*")
        if file.is_file() and "__pycache__" not in file.parts
        if not (file.name.startswith((".", "#")) or file.name.endswith(("~", ".pyc")))
    )


def cached(stage: str, recipe: Sequence[str], build: Builder, activity: str | None = None) -> Path:
    """The folder with the outputs of `build`, which runs only if no sound entry matches."""
    home = _root() / stage / digest(list(recipe))
    if entry := _find_entry(home):
        return entry
    try:
        home.mkdir(parents=True, exist_ok=True)
        with lock_file(home / "lock") as lock, announce(activity):
            # Whoever waits here finds the holder's result. The kernel unlocks if the holder dies.
            fcntl.flock(lock, fcntl.LOCK_EX)
            return _find_entry(home) or _add_entry(home, build)
    except OSError as error:
        raise BuildError(_explain(error, home)) from error


def _root() -> Path:
    return paths.build_dir() / "cache"


def _entries(home: Path) -> list[Path]:
    try:
        return sorted(home.glob(_ENTRY_NAME))
    except OSError:
        return []


def _find_entry(home: Path) -> Path | None:
    current = filter(cache_entry.is_current, _entries(home))
    return next(filter(cache_entry.is_sound, current), None)


def _damaged_entries(home: Path) -> list[Path]:
    return [entry for entry in _entries(home) if not cache_entry.is_sound(entry)]


def _add_entry(home: Path, build: Builder) -> Path:
    for leftover in (*home.glob("work-*"), *_damaged_entries(home)):
        _remove(leftover)
    for _ in range(_ATTEMPTS):
        # A fresh name, because the children of a killed build may still write to the old one.
        work = Path(tempfile.mkdtemp(prefix="work-", dir=home))
        try:
            started = work.stat().st_ctime_ns
            files = sorted({file.absolute() for file in build(work)})
            sources = [file for file in files if not _entry_of(file)]
            _check_earlier_entries(files)
            work.chmod(home.stat().st_mode)
            entry = home / cache_entry.seal(work, sources)
            # Of a file that was saved meanwhile, we cannot tell which version the build read.
            if any(file.stat().st_ctime_ns > started for file in sources):
                continue
            # It can be there already, if a source was changed and then changed back.
            if not cache_entry.is_sound(entry):
                _remove(entry)
                work.rename(entry)
                cache_entry.sync(home)
            return entry
        finally:
            _remove(work)
    raise BuildError(f"the sources changed during each of {_ATTEMPTS} attempts to build them")


def _entry_of(file: Path) -> Path | None:
    """The entry that holds this file, if it is in the cache."""
    root, file = _root().resolve(), file.resolve()
    if not file.is_relative_to(root):
        return None
    return root.joinpath(*file.relative_to(root).parts[:3])


def _check_earlier_entries(files: Iterable[Path]) -> None:
    """Damage that came after an entry's check must not be sealed into what is built from it."""
    for entry in {_entry_of(file) for file in files}:
        if entry and not cache_entry.is_sound(entry):
            raise BuildError(f"{entry} was damaged while a build read it; the next run mends it")


def _remove(path: Path) -> None:
    shutil.rmtree(path, ignore_errors=True)
    with suppress(OSError):
        path.unlink()  # damage can leave a file in the place of a folder


def _explain(error: OSError, home: Path) -> str:
    if isinstance(error.filename, str):
        file = Path(error.filename)
        if not (file.is_relative_to(_root()) or _root().is_relative_to(file)):
            return f"a build cannot use {file}: {error.strerror}"
    state = "is damaged" if _damaged_entries(home) else "is not there yet"
    return (
        f"cannot write the build cache in {paths.build_dir()}: {error.strerror}. "
        f"A build that is needed ({home.parent.name}) {state}; "
        "set PQFLOW_BUILD_DIR to a folder that can be written"
    )
