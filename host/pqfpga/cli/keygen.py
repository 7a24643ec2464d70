"""pqfpga keygen."""

import os
from functools import partial
from pathlib import Path

import click

from .. import containers, conversion, schemes
from ..accelerator import Accelerator
from ..files import is_stream, write_key_pair
from .common import backend_option, emit, json_option, overlay_option, run_fields, run_text, shown


@click.command()
@click.option("--scheme", required=True, help="For example falcon-512 or ml-dsa-65.")
@click.option("--out", required=True, metavar="NAME", help="For NAME.pub and NAME.key.")
@click.option(
    "--encoding",
    type=click.Choice(["raw", *containers.ENCODINGS]),
    default="raw",
    show_default=True,
    help="ML-DSA also has pem and der, in which the secret key is its seed.",
)
@click.option("--as-seed", is_flag=True, help="For ML-DSA, write a raw secret key as its seed.")
@click.option("--force", is_flag=True, help="Replace those files if they exist.")
@backend_option
@overlay_option
@json_option
def keygen(
    scheme: str,
    out: str,
    encoding: str,
    as_seed: bool,
    force: bool,
    backend: str,
    overlay: str | None,
    as_json: bool,
) -> None:
    """Make a key pair. Only its owner can read the secret key."""
    if out == "-" or out.rpartition(os.sep)[2] in ("", ".", ".."):
        raise ValueError(f"--out {out!r} must end in a name for the two files, as in keys/alice")
    public, secret = Path(f"{out}.pub"), Path(f"{out}.key")
    for path in (secret, public):
        _check_output(path, force)
    with Accelerator(scheme, backend=backend, overlay=overlay) as accelerator:
        keys = _generate(accelerator, encoding, as_seed)
    write_key_pair((public, secret), keys, overwrite=force)
    emit(
        as_json,
        {"public_key": str(public), "secret_key": str(secret), **run_fields(accelerator)},
        f"wrote {shown(public)} and {shown(secret)}; {run_text(accelerator)}",
    )


def _generate(accelerator: Accelerator, encoding: str, as_seed: bool) -> tuple[bytes, bytes]:
    """The contents of the two files. PEM and DER keep the seed, if the scheme can."""
    if encoding == "raw" and not as_seed:
        return accelerator.keygen()
    seed_bytes = schemes.formats_of(accelerator.scheme).seed_bytes
    if encoding != "raw":
        conversion.require_containers(accelerator.scheme)
    if as_seed and seed_bytes is None:
        raise ValueError(f"{accelerator.scheme} has no seed form of a secret key; keep it raw")
    seed = None if seed_bytes is None else os.urandom(seed_bytes)
    public_key, secret_key = accelerator.keygen(seed=seed)
    secret_key = seed or secret_key
    if encoding == "raw":
        return public_key, secret_key
    export = partial(accelerator.export_key, encoding=encoding)
    return export(public_key), export(secret_key)


def _check_output(path: Path, force: bool) -> None:
    """Fail before the work."""
    if not path.parent.is_dir():
        raise ValueError(f"cannot write {shown(path)}: there is no directory {shown(path.parent)}")
    if is_stream(path):
        raise ValueError(f"cannot write {shown(path)}: it is not a regular file")
    if os.path.lexists(path) and not force:
        raise ValueError(f"{shown(path)} exists; --force replaces it, and the old key is then lost")
