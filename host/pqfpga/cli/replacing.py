"""What `sign` and `convert` may write over. Each function refuses, or says how to go on."""

import os
import stat
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ..families import catalogue
from ..keyfiles import saved
from ..keyfiles.files import Destination
from ..keyfiles.formats import CERTIFICATE, KEY_KINDS, Item, Kind
from .common import shown

# Room for the largest expanded key as a C array.
_EXAMINED_BYTES = 4 << 20


class _Occupant(NamedTuple):
    """A file that is in the way."""

    # None if it is nothing of ours, or damaged.
    item: Item | None
    may_be_key: bool


def signature_to_keep(destination: Destination, scheme: str, *, force: bool) -> Item | None:
    """The old signature that needs a backup, unless it is shown to be the signing key's own."""
    name = shown(destination.name)
    occupant = _examine(destination, scheme, "signature")
    if occupant and occupant.may_be_key:
        raise ValueError(
            f"writing {name} would overwrite a key, or a file shaped like one, "
            "which --force does not do either"
        )
    if force or destination.occupant is None or not destination.name.is_file():
        return None
    item = occupant.item if occupant else None
    if _is_read_only(destination.target):
        what = "a read-only file"
    elif occupant is None:
        # An empty file is what mktemp leaves.
        return None
    elif item and (item.scheme, item.kind) == (scheme, "signature"):
        return item
    else:
        what = str(item) if item else f"a file that is no signature of {scheme}"
    raise ValueError(
        f"writing {name} would overwrite {what}; name another with --out, or replace it "
        "with --force"
    )


def conversion_needs_backup(destination: Destination, result: Item | bytes, scheme: str) -> bool:
    """For `convert --force`: a secret key gives way to itself alone, and a public one is kept."""
    occupant = _examine(destination, scheme, None)
    if occupant is None or not occupant.may_be_key:
        return False
    old = occupant.item
    new = result if isinstance(result, Item) and result.kind in KEY_KINDS else None
    if old is None or old.kind not in KEY_KINDS:
        what = "a file that may be a secret key: a damaged or encrypted one, or another tool's"
    elif old.origin and old.origin.has_other_keys:
        what = "a file that holds several keys, or a key and a certificate"
    elif old.kind == "public key":
        is_certificate = old.origin is not None and old.origin.form == CERTIFICATE
        is_same = new is not None and new.restriction == old.restriction and _is_of_pair(new, old)
        return is_certificate or not is_same
    elif new is None or new.kind != "secret key" or _secret_key(new) != _secret_key(old):
        what = f"{old} with something other than that key"
    elif old.seed is not None and new.seed is None:
        what = f"{old} with a form that lacks its seed"
    elif old.restriction and not new.restriction:
        what = f"{old} that is for one pre-hash with a form that is not"
    else:
        return False
    raise ValueError(
        f"writing {shown(destination.name)} would overwrite {what}, which even --force does not "
        "do; name another file, or remove that one yourself"
    )


def _examine(destination: Destination, scheme: str, kind: Kind | None) -> _Occupant | None:
    """None if there is nothing to lose: no file, an empty one, a pipe or a device."""
    path = destination.name
    if not path.is_file():
        return None
    with path.open("rb") as file:
        data = file.read(_EXAMINED_BYTES)
    if not data:
        return None
    item = None
    with suppress(ValueError):
        item = saved.identify(catalogue(), data, kind=kind, scheme=scheme)
    # Of a key that was cut short, the name may be all that is left to go by.
    is_named_key = item is None and ".key" in (path.suffix, destination.target.suffix)
    return _Occupant(item, is_named_key or saved.may_be_key(catalogue(), data))


def _is_read_only(path: Path) -> bool:
    """The mode counts for root too, whom the system lets write anything."""
    return not (path.stat().st_mode & stat.S_IWUSR and os.access(path, os.W_OK))


def _is_of_pair(key: Item, public_key: Item) -> bool:
    if key.kind == "public key":
        return key.data == public_key.data
    return catalogue().formats_of(key.scheme).belongs_to(key, public_key.data)


def _secret_key(key: Item) -> bytes:
    return catalogue().formats_of(key.scheme).encoded_secret_key(key)
