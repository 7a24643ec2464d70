"""Reading and writing the user's files."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

# Before the umask.
_ORDINARY_MODE = 0o666
_SECRET_MODE = 0o600


def read_limited(path: Path, limit: int, what: str) -> bytes:
    """A file's bytes, refusing an oversized one without reading it all."""
    with path.open("rb") as file:
        data = file.read(limit + 1)
    if len(data) > limit:
        raise ValueError(f"{path} is too large for {what}: the limit is {limit:,} bytes")
    return data


def write_atomically(path: Path, data: bytes) -> None:
    """Leave either the old contents or the new, whenever the process dies."""
    if path.exists() and not path.is_file():
        # A pipe or device must be written to, not replaced.
        path.write_bytes(data)
        return
    target = path.resolve()
    with _staged(target, data, _ORDINARY_MODE, path) as temporary, _blaming(path):
        temporary.replace(target)


def write_key_pair(paths: tuple[Path, Path], keys: tuple[bytes, bytes], *, overwrite: bool) -> None:
    """Write a public and then a secret key, which is never readable by anyone else.

    Both are complete on disk before either takes its name, and an old secret key is the last thing
    to go. A link in a key's place is replaced, not followed.
    """
    public, secret = paths
    with (
        _staged(public, keys[0], _ORDINARY_MODE, public) as new_public,
        _staged(secret, keys[1], _SECRET_MODE, secret) as new_secret,
    ):
        _publish(new_public, public, overwrite)
        try:
            _publish(new_secret, secret, overwrite)
        except BaseException:
            if not overwrite:
                public.unlink()
            raise


def _publish(temporary: Path, target: Path, overwrite: bool) -> None:
    with _blaming(target):
        if not overwrite:
            try:
                # Unlike a rename, a hard link fails if the name is taken.
                os.link(temporary, target)
                return
            except FileExistsError:
                raise
            except OSError:
                # The file system has no hard links, as on a memory card, so claim the name first.
                target.touch(_SECRET_MODE, exist_ok=False)
        temporary.replace(target)


@contextmanager
def _staged(target: Path, data: bytes, mode: int, shown: Path) -> Iterator[Path]:
    """A file beside the target that holds the data, until it is renamed or the block ends."""
    temporary = target.with_name(f".pqfpga-{secrets.token_hex(8)}.tmp")
    try:
        with _blaming(shown):
            descriptor = os.open(temporary, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode)
            with os.fdopen(descriptor, "wb") as file:
                file.write(data)
                file.flush()
                os.fsync(descriptor)
        yield temporary
    finally:
        temporary.unlink(missing_ok=True)


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    """Name the user's file in an error, not a temporary one."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
