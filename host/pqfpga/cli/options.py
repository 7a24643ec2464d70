"""The options of `sign` and `verify` that belong to a scheme.

Each becomes the keyword argument of its name if it is given, and the scheme refuses one it lacks.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import TypeVar

import click

from ..runtime.scheme import UnknownOptionError

_Command = TypeVar("_Command", bound=Callable[..., object])

_OF_SIGNER = ("format", "deterministic")
_MESSAGE_OPTIONS = (
    click.option("--context", metavar="TEXT", help="ML-DSA: up to 255 bytes of UTF-8."),
    click.option("--context-hex", metavar="HEX", help="ML-DSA: the context as bytes."),
    click.option(
        "--prehash", metavar="HASH", help="HashML-DSA, with a hash such as sha2-512 or shake-256."
    ),
    click.option(
        "--prehashed", metavar="HASH", help="HashML-DSA, where each FILE is that hash's raw digest."
    ),
    click.option("--external-mu", is_flag=True, help="ML-DSA: each FILE is the 64 bytes of mu."),
)


def signing(command: _Command) -> _Command:
    return _decorated(
        command,
        click.option("--format", help="Falcon: padded (the default), compressed or ct."),
        click.option("--deterministic", is_flag=True, help="ML-DSA: use no fresh randomness."),
    )


def verifying(command: _Command) -> _Command:
    return _decorated(
        command, click.option("--format", help="Falcon: accept only this format; by default, any.")
    )


def keywords(values: Mapping[str, str | bool | None]) -> dict[str, object]:
    given = {name: value for name, value in values.items() if value not in (None, False)}
    in_text, in_hex = given.pop("context", None), given.pop("context_hex", None)
    if in_text is not None and in_hex is not None:
        raise ValueError("give --context or --context-hex, not both")
    if isinstance(in_text, str):
        # Bytes of an argument that the locale could not decode come back as they were.
        return {**given, "context": in_text.encode("utf-8", "surrogateescape")}
    if isinstance(in_hex, str):
        try:
            return {**given, "context": bytes.fromhex(in_hex)}
        except ValueError:
            raise ValueError("--context-hex takes two hex digits for each byte") from None
    return dict(given)


def of_message(keywords: Mapping[str, object]) -> dict[str, object]:
    """Of the keywords of signing, those that say what was signed, and that a verifier needs too."""
    return {name: value for name, value in keywords.items() if name not in _OF_SIGNER}


@contextmanager
def as_flags() -> Iterator[None]:
    """Name an option that the scheme lacks as the user typed it."""
    try:
        yield
    except UnknownOptionError as error:
        raise ValueError(f"{error.scheme} has no --{error.option.replace('_', '-')}") from None


def _decorated(command: _Command, *own: Callable[[_Command], _Command]) -> _Command:
    for option in reversed((*own, *_MESSAGE_OPTIONS)):
        command = option(command)
    return command
