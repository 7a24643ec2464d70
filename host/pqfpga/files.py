"""Reading and writing the user's files."""

import os
import secrets
from pathlib import Path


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
    temporary = target.with_name(f".pqfpga-{secrets.token_hex(8)}.tmp")
    try:
        with temporary.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        temporary.unlink(missing_ok=True)
