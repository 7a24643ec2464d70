"""Checking a secret key against its public key.

Any 32 bytes are a seed, at every level, so nothing else shows that one is damaged or misread.
"""

import os
import re
from pathlib import Path
from typing import NamedTuple

import click

from ..families import catalogue
from ..keyfiles import saved
from ..keyfiles.formats import Item
from . import streams

public_key_option = click.option(
    "--public-key",
    type=streams.INPUT,
    help="The public key that the secret key must belong to; by default NAME.pub beside NAME.key.",
)

# As in NAME.key and NAME.key.pem.
_SECRET_NAME = re.compile(r"(.+)\.key(\.[^.]+)?", re.DOTALL)
_USUAL_ENDINGS = ("", ".pem", ".der", ".jwk")


class Partner(NamedTuple):
    file: str
    key: Item


def check(secret_key: Item, name: str, given: str | None, out: str | None = None) -> Partner | None:
    """Refuse a key that is not that of `given`, or of the file beside it. Gives the one used.

    A file that holds no key is passed over if it is `out`, where the command is about to write.
    """
    public_name = _beside(name) if given is None else given
    if public_name is None:
        return None
    secret, public = streams.input_name(name), streams.input_name(public_name)
    advice = "" if given else f". If {public} is unrelated, move it away, or give --public-key"
    try:
        # Reading a pipe that nobody named could wait for ever.
        if given is None and not Path(public_name).is_file():
            raise ValueError("it is no regular file")
        data = streams.read(public_name, saved.MAX_FILE_BYTES, "a key")
        stated = saved.identify(catalogue(), data, kind="public key", scheme=secret_key.scheme)
        if stated.kind != "public key":
            raise ValueError(f"it is {stated}")
    except (ValueError, OSError) as error:
        if given is None and out is not None and streams.is_output(public_name, out):
            return None
        cause = error.strerror if isinstance(error, OSError) else error
        raise ValueError(f"cannot check {secret} against {public}: {cause}{advice}") from None
    if stated.scheme != secret_key.scheme:
        cause = f"that is {stated}, and {secret} was read as {secret_key}"
    elif not catalogue().formats_of(stated.scheme).belongs_to(secret_key, stated.data):
        cause = "one of them is damaged, or they are of different pairs"
    else:
        return Partner(public_name, stated)
    raise ValueError(f"{secret} does not belong to {public}: {cause}{advice}")


def _beside(name: str) -> str | None:
    """The public key beside a secret one, or else beside the file that it is a link to."""
    if streams.is_standard_input(name):
        return None
    for path in (name, os.path.realpath(name)):
        if not (parts := _SECRET_NAME.fullmatch(path)):
            continue
        stem, own = parts.groups("")
        # A public key in another encoding counts, unless it has a secret key of its own.
        others = [end for end in _USUAL_ENDINGS if not os.path.lexists(f"{stem}.key{end}")]
        for ending in (own, *others):
            if os.path.lexists(public := f"{stem}.pub{ending}"):
                return public
    return None
