"""The files that a command names, where - is standard input or output."""

import os
import re
import stat
import sys
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path
from typing import BinaryIO

import click

from ..keyfiles.files import blaming, read_stream
from . import leftovers
from .common import shown

STANDARD = "-"
_STANDARD_INPUT = (STANDARD, "/dev/stdin", "/dev/fd/0", "/proc/self/fd/0")
_STANDARD_OUTPUT = (STANDARD, "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1")

# No file system takes a longer name, and every key in hex or base64 is longer but for a seed.
_MAX_NAME_LENGTH = 255
# A seed in hex or base64, bare or in PKCS#8.
_SPELLED_SEED = re.compile(r"(?:0x)?[A-Za-z0-9+/_-]{43,}=*|.*-----BEGIN.*", re.DOTALL)
_KEY_PARAMETERS = ("key", "public_key", "file")


class _Input(click.Path):
    def convert(
        self,
        value: str | os.PathLike[str],
        param: click.Parameter | None,
        ctx: click.Context | None,
    ) -> str | bytes | os.PathLike[str]:
        name = os.fspath(value)
        may_be_key = len(name) > _MAX_NAME_LENGTH or (
            param is not None and param.name in _KEY_PARAMETERS and _SPELLED_SEED.fullmatch(name)
        )
        if may_be_key and not os.path.lexists(name):
            # click would repeat it, perhaps into a log.
            self.fail(
                "no such file; give a key or signature in a file, or on standard input", param, ctx
            )
        if param is not None and param.name == "key" and not os.path.lexists(name):
            # A keygen that was killed may not have given the key its name.
            leftovers.clear_beside([name])
        return super().convert(value, param, ctx)


INPUT = _Input(exists=True, dir_okay=False, allow_dash=True)
OUTPUT = click.Path(dir_okay=False, allow_dash=True, readable=False)


def input_name(name: str) -> str:
    return "standard input" if name == STANDARD else shown(name)


def output_name(name: str) -> str:
    return "standard output" if name == STANDARD else shown(name)


def check_inputs(names: Iterable[str | None]) -> None:
    """The second to read standard input would find it empty."""
    if sum(name in _STANDARD_INPUT for name in names) > 1:
        raise ValueError("only one input can be - (standard input)")


def signature_names(files: Sequence[str], given: str | None, option: str) -> list[str]:
    """Where each file's signature is: in FILE.sig, unless the option names one file's."""
    if given is None:
        if any(name in _STANDARD_INPUT for name in files):
            raise ValueError(f"standard input has no FILE.sig; give it alone, with {option}")
        return [f"{name}.sig" for name in files]
    if len(files) > 1:
        raise ValueError(f"{option} is for one file; without it each FILE has its FILE.sig")
    return [given]


def is_standard_input(name: str) -> bool:
    return name in _STANDARD_INPUT


def can_read_twice(name: str) -> bool:
    return not is_standard_input(name) and Path(name).is_file()


def is_standard_output(name: str | None) -> bool:
    """Whether a result goes there, so that the report must go to standard error."""
    return name in _STANDARD_OUTPUT


def is_output(name: str, out: str) -> bool:
    """Whether `out` is that file, by its name or as the target of standard output."""
    with suppress(OSError):
        status = os.fstat(sys.stdout.fileno()) if is_standard_output(out) else Path(out).stat()
        return os.path.samestat(status, Path(name).stat())
    return False


def open_input(name: str) -> AbstractContextManager[BinaryIO]:
    if name != STANDARD:
        return Path(name).open("rb")
    stream = _standard_input()
    if (size := size_of(name)) is not None and 0 < size <= stream.tell():
        raise ValueError(
            "standard input is a file that stands at its end, and would read as empty; "
            "name the file, or redirect it again"
        )
    return nullcontext(stream)


def read(name: str, limit: int, what: str) -> bytes:
    with open_input(name) as stream, blaming(input_name(name)):
        return read_stream(stream, input_name(name), limit, what)


def check_outputs(outputs: Iterable[str], inputs: Iterable[str], *, binary: bool = True) -> None:
    """Fail before the work, and never write over an input."""
    sources = {_identity(name): name for name in inputs}
    for name in outputs:
        if is_standard_output(name):
            if sys.stdout is None:
                raise ValueError("standard output is closed")
            if binary and sys.stdout.isatty():
                raise ValueError("raw bytes would garble the terminal; redirect standard output")
            continue
        path = Path(name)
        if path.is_dir() or name.endswith(os.sep):
            raise ValueError(f"cannot write {shown(name)!r}: it names a directory")
        if not path.parent.is_dir():
            raise ValueError(
                f"cannot write {shown(name)}: there is no directory {shown(path.parent)}"
            )
        if path.is_file() and (source := sources.get(_identity(name))):
            raise ValueError(
                f"writing {shown(name)} would overwrite an input, {input_name(source)}"
            )


def write_standard_output(data: bytes) -> None:
    with blaming(output_name(STANDARD)):
        click.echo(data, nl=False)


def _standard_input() -> BinaryIO:
    if sys.stdin is None:
        raise ValueError("standard input is closed")
    return sys.stdin.buffer


def status_of(name: str) -> os.stat_result:
    return os.fstat(_standard_input().fileno()) if name == STANDARD else Path(name).stat()


def _identity(name: str) -> tuple[int, int]:
    status = status_of(name)
    return status.st_dev, status.st_ino


def size_of(name: str) -> int | None:
    status = status_of(name)
    return status.st_size if stat.S_ISREG(status.st_mode) else None
