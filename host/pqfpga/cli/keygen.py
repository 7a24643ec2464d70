"""pqfpga keygen."""

import itertools
import os
from pathlib import Path

import click

from ..accelerator import Accelerator
from ..families import catalogue, family_of, find
from ..keyfiles import conversion
from ..keyfiles.files import KeyPaths, is_stream, write_key_pair
from . import leftovers, passphrases
from .common import (
    backend_option,
    emit,
    json_option,
    open_accelerator,
    overlay_option,
    run_fields,
    run_text,
    shown,
)


@click.command()
@click.option(
    "--scheme",
    type=str.lower,
    metavar="TEXT",
    required=True,
    help="For example falcon-512, ml-dsa-65 or haetae-2.",
)
@click.option("--out", required=True, metavar="NAME", help="For NAME.pub and NAME.key.")
@click.option(
    "--encoding",
    type=click.Choice(["raw", *conversion.KEY_ENCODINGS], case_sensitive=False),
    help="By default raw, or pem with --encrypt. The others keep a key's seed, if it has one.",
)
@passphrases.encrypt_option
@click.option(
    "--as-seed", is_flag=True, help="Write a raw secret key as its seed, if the scheme allows."
)
@click.option("--force", is_flag=True, help="Replace those files if they exist.")
@backend_option
@overlay_option
@json_option
def keygen(
    scheme: str,
    out: str,
    encoding: str | None,
    encrypt: bool,
    as_seed: bool,
    force: bool,
    backend: str,
    overlay: str | None,
    as_json: bool,
) -> None:
    """Make a key pair. Only its owner can read the secret key."""
    if out == "-" or out.rpartition(os.sep)[2] in ("", ".", ".."):
        raise ValueError(f"--out {out!r} must end in a name for the two files, as in keys/alice")
    public, secret = paths = _paths(out)
    leftovers.clear_beside(paths)
    for path in (secret, public):
        _check_output(path, force)
    encoding = encoding or ("pem" if encrypt else "raw")
    if encrypt:
        conversion.require_encryption(catalogue(), find(scheme).name, encoding)
    passphrase = passphrases.to_encrypt() if encrypt else None
    with open_accelerator(scheme, backend, overlay) as accelerator:
        keys = _generate(accelerator, encoding, as_seed, passphrase)
    write_key_pair(paths, keys, _free_pair(out) if force else None)
    fields = {"public_key": str(public), "secret_key": str(secret), **run_fields(accelerator)}
    lines = [f"wrote {shown(public)} and {shown(secret)}; {run_text(accelerator)}"]
    if caution := family_of(scheme).caution:
        fields["caution"] = caution
        lines.append(f"caution: {caution}")
    emit(as_json, fields, "\n".join(lines))


def _paths(name: str) -> KeyPaths:
    return KeyPaths(Path(f"{name}.pub"), Path(f"{name}.key"))


def _free_pair(name: str) -> KeyPaths:
    """Where a kill would leave the old keys: under names that a rule for *.key still covers."""
    candidates = (_paths(f"{name}.old-{number}") for number in itertools.count(1))
    return next(pair for pair in candidates if not any(map(os.path.lexists, pair)))


def _generate(
    accelerator: Accelerator, encoding: str, as_seed: bool, passphrase: bytes | None
) -> tuple[bytes, bytes]:
    """The contents of the two files. All but raw ones keep the seed, if the scheme can."""
    if encoding == "raw" and not as_seed:
        return accelerator.keygen()
    seed_bytes = catalogue().formats_of(accelerator.scheme).seed_bytes(accelerator.scheme)
    if encoding != "raw":
        conversion.require_encoding(catalogue(), accelerator.scheme, encoding)
    if as_seed and seed_bytes is None:
        raise ValueError(f"{accelerator.scheme} has no seed form of a secret key; keep it raw")
    seed = None if seed_bytes is None else os.urandom(seed_bytes)
    public_key, secret_key = accelerator.keygen(seed=seed)
    secret_key = seed or secret_key
    if encoding == "raw":
        return public_key, secret_key
    return (
        accelerator.export_key(public_key, encoding=encoding),
        accelerator.export_key(secret_key, encoding=encoding, passphrase=passphrase),
    )


def _check_output(path: Path, force: bool) -> None:
    """Fail before the work."""
    if not path.parent.is_dir():
        raise ValueError(f"cannot write {shown(path)}: there is no directory {shown(path.parent)}")
    if is_stream(path):
        raise ValueError(f"cannot write {shown(path)}: it is not a regular file")
    if os.path.lexists(path) and not force:
        raise ValueError(f"{shown(path)} exists; --force replaces it, and the old key is then lost")
