"""One finished build: a folder of outputs that can be checked for damage.

Its manifest holds the digests of the inputs and of the outputs, and the folder is named by the
digest of the manifest. So the path of an output stands for its contents.
"""

import hashlib
import json
import os
import stat
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path

MANIFEST = "manifest.json"
_CHUNK_BYTES = 1 << 16


@dataclass(frozen=True)
class _Manifest:
    inputs: dict[str, str]  # by absolute path
    outputs: dict[str, str]  # by path within the entry

    @property
    def entry_name(self) -> str:
        return digest([self.inputs, self.outputs])


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:32]


def digest_file(file: Path) -> str:
    hashed = hashlib.sha256()
    with file.open("rb", buffering=0) as stream:
        while chunk := stream.read(_CHUNK_BYTES):
            hashed.update(chunk)
    return hashed.hexdigest()


def seal(folder: Path, inputs: Iterable[Path]) -> str:
    """Write the manifest, and put everything on the disk. Returns the name that the entry needs."""
    manifest = _Manifest({str(file): digest_file(file) for file in inputs}, _outputs(folder))
    (folder / MANIFEST).write_text(json.dumps(asdict(manifest), indent=1))
    for path in (*folder.rglob("*"), folder):
        sync(path)
    return manifest.entry_name


def sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def is_current(entry: Path) -> bool:
    """Whether the files that it was built from are still the same."""
    try:
        inputs = _read_manifest(entry).inputs
        return all(digest_file(Path(name)) == known for name, known in inputs.items())
    except (OSError, ValueError):
        return False


def is_sound(entry: Path) -> bool:
    """Whether it holds exactly what its build wrote."""
    try:
        return _read_manifest(entry).outputs == _outputs(entry)
    except (OSError, ValueError):
        return False


def _read_manifest(entry: Path) -> _Manifest:
    try:
        manifest = _Manifest(**json.loads((entry / MANIFEST).read_bytes()))
    except TypeError as error:
        raise ValueError(f"{entry} has no manifest") from error
    if manifest.entry_name != entry.name:
        raise ValueError(f"the manifest of {entry} is damaged")
    return manifest


def _outputs(folder: Path) -> dict[str, str]:
    outputs = {}
    for file in sorted(folder.rglob("*")):
        mode = file.stat().st_mode
        if stat.S_ISREG(mode) and file != folder / MANIFEST:
            kind = " executable" if mode & stat.S_IXUSR else ""
            outputs[str(file.relative_to(folder))] = digest_file(file) + kind
    return outputs
