"""A build cache keyed by content.

What a build depends on is known in two parts: the recipe (tool versions, flags, text), known
beforehand, and the files that it turns out to read. The layout follows:

    cache/STAGE/<digest of the recipe>/<digest of the files>/    the outputs, and inputs.json

An entry appears by one rename and never changes, so readers take no lock, and a killed build
leaves nothing that looks finished.
"""

import fcntl
import hashlib
import json
import shutil
import tempfile
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from pqflow import paths
from pqflow.errors import BuildError
from pqflow.progress import announce

_MANIFEST = "inputs.json"
_ATTEMPTS = 3

# Writes its outputs into the given empty folder, and returns the files that it read.
Builder = Callable[[Path], Iterable[Path]]


def digest_files(files: Iterable[Path]) -> str:
    """A recipe item that stands for the names and contents of these files, wherever they lie."""
    return _digest([[file.name, _digest_file(file)] for file in sorted(files)])


def cached(stage: str, recipe: Sequence[str], build: Builder, activity: str | None = None) -> Path:
    """The folder with the outputs of `build`, which runs only if no entry matches."""
    home = paths.build_dir() / "cache" / stage / _digest(list(recipe))
    if entry := _find_entry(home):
        return entry
    try:
        home.mkdir(parents=True, exist_ok=True)
        lock = (home / "lock").open("w")
    except OSError as error:
        raise BuildError(
            f"cannot write the build cache in {paths.build_dir()}: {error.strerror}; "
            "PQFLOW_BUILD_DIR names another place"
        ) from error
    with lock, announce(activity):
        # Whoever waits here finds the holder's result. The kernel unlocks if the holder dies.
        fcntl.flock(lock, fcntl.LOCK_EX)
        return _find_entry(home) or _add_entry(home, build)


def _find_entry(home: Path) -> Path | None:
    for manifest in home.glob(f"[0-9a-f]*/{_MANIFEST}"):
        try:
            inputs = json.loads(manifest.read_text())
            if all(_digest_file(Path(name)) == digest for name, digest in inputs.items()):
                return manifest.parent
        except (OSError, ValueError):
            continue  # an input is gone, or the entry is damaged
    return None


def _add_entry(home: Path, build: Builder) -> Path:
    for leftover in home.glob("work-*"):
        shutil.rmtree(leftover, ignore_errors=True)
    for _ in range(_ATTEMPTS):
        # A fresh name, because the children of a killed build may still write to the old one.
        work = Path(tempfile.mkdtemp(prefix="work-", dir=home))
        try:
            started = work.stat().st_ctime_ns
            files = sorted({file.absolute() for file in build(work)})
            inputs = {str(file): _digest_file(file) for file in files}
            # Of a file that was saved meanwhile, we cannot tell which version the build read.
            if any(file.stat().st_ctime_ns > started for file in files):
                continue
            (work / _MANIFEST).write_text(json.dumps(inputs, indent=1))
            work.chmod(home.stat().st_mode)
            entry = home / _digest(inputs)
            shutil.rmtree(entry, ignore_errors=True)  # only a damaged entry can be in the way
            return work.rename(entry)
        finally:
            shutil.rmtree(work, ignore_errors=True)
    raise BuildError(f"the sources changed during each of {_ATTEMPTS} attempts to build them")


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:32]


def _digest_file(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()
