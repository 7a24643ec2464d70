"""The flags of `sign` and `verify` that belong to a scheme, from the options that families declare.

Each becomes the keyword argument of its name if it is given, and the scheme refuses one it lacks.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Annotated, Literal, NamedTuple, TypeVar, get_args, get_origin

import click

from ..families import FAMILIES
from ..runtime.options import Flag, UnknownOptionError

_Command = TypeVar("_Command", bound=Callable[..., object])


class _Declared(NamedTuple):
    family: str
    kind: object
    flag: Flag

    @property
    def is_bytes(self) -> bool:
        return bytes in (self.kind, *get_args(self.kind))


def _declared(call: Literal["sign", "verify"]) -> dict[str, list[_Declared]]:
    """By the option's name."""
    found: dict[str, list[_Declared]] = {}
    for family in FAMILIES:
        for name, hint in getattr(family.schemes[0].option_types, call).__annotations__.items():
            if get_origin(hint) is Annotated:
                found.setdefault(name, []).append(_Declared(family.title, *get_args(hint)))
    for name, sharers in found.items():
        if len({(each.kind is bool, each.is_bytes, each.flag.of_signer) for each in sharers}) > 1:
            raise TypeError(f"the families that have the option {name} declare it differently")
    return found


_SIGN, _VERIFY = _declared("sign"), _declared("verify")


def signing(command: _Command) -> _Command:
    return _decorated(command, _SIGN)


def verifying(command: _Command) -> _Command:
    return _decorated(command, _VERIFY)


def keywords(values: Mapping[str, str | bool | None]) -> dict[str, object]:
    given: dict[str, object] = {
        k: value for k, value in values.items() if value not in (None, False)
    }
    for name in (name for name, (first, *_) in (_SIGN | _VERIFY).items() if first.is_bytes):
        in_text, in_hex = given.pop(name, None), given.pop(f"{name}_hex", None)
        if in_text is not None and in_hex is not None:
            raise ValueError(f"give {_typed(name)} or {_typed(name)}-hex, not both")
        if isinstance(in_text, str):
            # Bytes of an argument that the locale could not decode come back as they were.
            given[name] = in_text.encode("utf-8", "surrogateescape")
        if isinstance(in_hex, str):
            try:
                given[name] = bytes.fromhex(in_hex)
            except ValueError:
                raise ValueError(f"{_typed(name)}-hex takes two hex digits for each byte") from None
    return given


def of_message(keywords: Mapping[str, object]) -> dict[str, object]:
    """Of the keywords of signing, those that say what was signed, and that a verifier needs too."""
    return {name: value for name, value in keywords.items() if not _SIGN[name][0].flag.of_signer}


@contextmanager
def as_flags() -> Iterator[None]:
    """Name an option that the scheme lacks as the user typed it."""
    try:
        yield
    except UnknownOptionError as error:
        raise ValueError(f"{error.scheme} has no {_typed(error.option)}") from None


def _typed(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _decorated(command: _Command, options: Mapping[str, list[_Declared]]) -> _Command:
    for name, declared in reversed(list(options.items())):
        first, flag = declared[0], _typed(name)
        if first.is_bytes:
            command = click.option(f"{flag}-hex", metavar="HEX", help=f"{flag} as bytes.")(command)
        sharers: dict[str, list[str]] = {}
        for each in declared:
            sharers.setdefault(each.flag.help, []).append(each.family)
        text = " ".join(f"{', '.join(names)}: {words}" for words, names in sharers.items())
        is_flag = first.kind is bool
        command = click.option(flag, is_flag=is_flag, metavar=first.flag.metavar, help=text)(
            command
        )
    return command
