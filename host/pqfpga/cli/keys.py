"""Reading the keys and signatures that a command names."""

import stat
from collections.abc import Mapping
from functools import partial

import click

from .. import families
from ..keyfiles import frames, near_misses, saved
from ..keyfiles.formats import CERTIFICATE, Expected, Item, Kind
from . import passphrases, streams
from .common import note

raw_option = click.option(
    "--raw", is_flag=True, help="Accept only the exact bytes that a device would, never text."
)


def read_key(name: str, kind: Kind, scheme: str | None, *, raw: bool) -> Item:
    """A key of that kind, and of that scheme if one is given."""
    return identify(name, streams.read(name, saved.MAX_FILE_BYTES, "a key"), kind, scheme, raw=raw)


def identify(name: str, data: bytes, kind: Kind | None, scheme: str | None, *, raw: bool) -> Item:
    """What a file holds, which must be of the kind and of the scheme that are given."""
    if scheme is not None:
        families.find(scheme)
    read = partial(saved.identify, families.catalogue(), data, raw=raw, kind=kind, scheme=scheme)
    ask = partial(passphrases.to_open, streams.input_name(name))
    try:
        # Nobody is asked for a passphrase where a secret key would be refused anyway.
        item = read() if raw or kind == "public key" else read(passphrase=ask)
    except ValueError as error:
        if isinstance(error, frames.FrameError) and kind is None and not raw:
            raise
        raise ValueError(f"{streams.input_name(name)}: {error}") from None
    if kind not in (None, item.kind) or scheme not in (None, item.scheme):
        fault = near_misses.unexpected(families.catalogue(), item, Expected(kind, scheme))
        hint = ""
        if (item.kind, kind) == ("secret key", "public key"):
            hint = "; keep it private: `pqfpga convert --to public` gives its public key"
        raise ValueError(f"{streams.input_name(name)}: {fault}{hint}")
    note_repairs(name, item)
    if item.origin and item.origin.form == CERTIFICATE:
        note(
            streams.input_name(name),
            "took the key of its first certificate; the certificate itself was not checked",
        )
    if item.kind == "secret key" and not (item.origin and item.origin.is_encrypted):
        _note_readable(name)
    return item


def require_allowed(name: str, key: Item, keywords: Mapping[str, object]) -> None:
    """Refuse options that the key's file forbids, of which its raw bytes say nothing."""
    if key.restriction:
        framing = families.find(key.scheme).framing(keywords)
        try:
            key.restriction.check(framing)
        except ValueError as error:
            raise ValueError(f"{streams.input_name(name)}: {error} (--prehash)") from None


def note_repairs(name: str, item: Item) -> None:
    if item.repairs:
        note(streams.input_name(name), ", ".join(item.repairs))


def _note_readable(name: str) -> None:
    mode = streams.status_of(name).st_mode
    if stat.S_ISREG(mode) and mode & (stat.S_IRGRP | stat.S_IROTH):
        note(
            streams.input_name(name),
            f"others can read this secret key, whose mode is {stat.S_IMODE(mode):04o}; "
            "`chmod 600` keeps it private",
        )
