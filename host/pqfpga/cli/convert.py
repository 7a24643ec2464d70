"""pqfpga convert."""

from dataclasses import replace
from pathlib import Path

import click

from ..families import catalogue
from ..keyfiles import containers, conversion, expanded_files, frames, text
from ..keyfiles.files import Destination, is_stream
from ..keyfiles.formats import JOINED, Item
from . import keys, leftovers, mending, partner, passphrases, replacing, streams
from .common import (
    backend_option,
    emit,
    json_option,
    note_backup,
    open_accelerator,
    overlay_option,
    run_fields,
    run_text,
    scheme_option,
    shown,
)
from .streams import INPUT, OUTPUT

# A signed message is held whole. The input's limit leaves room for the largest in hex.
MAX_MESSAGE_BYTES = 4 << 20
MAX_INPUT_BYTES = 16 << 20


@click.command()
@click.option(
    "--to",
    "target",
    type=str.lower,
    metavar="FORM",
    help=" ".join(
        ["By default the form stays. For a secret key: public or secret."]
        + ["For a signed message: signature or message."]
        + [family.conversions for family in catalogue().formats if family.conversions]
    ),
)
@click.option(
    "--encoding",
    type=click.Choice(conversion.ENCODINGS, case_sensitive=False),
    help="Of the output: by default raw, or pem with --encrypt. The input's is detected.",
)
@passphrases.encrypt_option
@click.option("--decrypt", is_flag=True, help="Write an encrypted secret key in the clear.")
@click.option(
    "--unrestricted", is_flag=True, help="Drop the rule of a key that is for one pre-hash alone."
)
@click.option(
    "--message", type=INPUT, help="The signed file, for --to sm, or to settle a signature's frame."
)
@click.option("--out", type=OUTPUT, required=True, help="Where the result goes.")
@click.option("--force", is_flag=True, help="Replace that file, unless a key would be lost.")
@partner.public_key_option
@keys.raw_option
@scheme_option
@backend_option
@overlay_option
@json_option
@click.argument("file", type=INPUT)
def convert(
    target: str | None,
    encoding: str | None,
    encrypt: bool,
    decrypt: bool,
    unrestricted: bool,
    message: str | None,
    out: str,
    force: bool,
    public_key: str | None,
    raw: bool,
    scheme: str | None,
    backend: str,
    overlay: str | None,
    as_json: bool,
    file: str,
) -> None:
    """Change the format or encoding of a key or signature.

    Any name may be - for standard input or output. A signature in another tool's frame is mended,
    and none is verified unless its frame is in doubt. An IP is needed only for that, to bring a key
    that was expanded for the signer up to date, and to find the public key of a HAWK secret key.
    """
    if encrypt and decrypt:
        raise ValueError("give --encrypt or --decrypt, not both")
    encoding = encoding or ("pem" if encrypt else "raw")
    if target in conversion.ENCODINGS:
        raise ValueError(f"{target} is an encoding, not a form; give --encoding {target}")
    inputs = [name for name in (file, message, public_key) if name is not None]
    streams.check_inputs(inputs)
    streams.check_outputs([out], inputs, binary=encoding in conversion.BINARY_ENCODINGS)
    leftovers.clear_beside([out])
    signed = None if message is None else streams.read(message, MAX_MESSAGE_BYTES, "an sm")
    try:
        item, stated = _read(file, scheme, raw, public_key, out)
    except frames.FrameError as error:
        evidence = mending.Evidence(scheme, public_key, signed, backend, overlay)
        item, stated = mending.mended(file, error, evidence), None
        if public_key is not None and target != "sm":
            signed = None
    if unrestricted:
        item = replace(item, restriction=None)
    formats = catalogue().formats_of(item.scheme)
    if target in formats.writers and encoding not in containers.ENCODINGS:
        raise ValueError(f"--to {target} is a layout of PEM and DER; give --encoding pem or der")
    ran, ran_fields = "", {}
    if target in ("public", JOINED) and formats.lacks_public_key(item):
        if stated is None:
            with open_accelerator(item.scheme, backend, overlay) as accelerator:
                stated = accelerator.public_key_of(item.data)
            ran, ran_fields = f"; generated again, {run_text(accelerator)}", run_fields(accelerator)
        item = formats.joined(item, stated)
    result = conversion.as_held_by(encoding, conversion.convert(catalogue(), item, target, signed))
    kind = result.kind if isinstance(result, Item) else "message"
    if encrypt:
        conversion.require_encryptable(catalogue(), result, encoding)
    elif kind == "secret key" and item.origin and item.origin.is_encrypted and not decrypt:
        raise ValueError(
            f"{streams.input_name(file)} is encrypted, and the result would not be; "
            "give --encrypt, or --decrypt to write the key in the clear"
        )
    destination = None if streams.is_standard_output(out) else _destination(out, kind, force)
    keep_old = bool(
        destination and replacing.conversion_needs_backup(destination, result, item.scheme)
    )
    conversion.require_restriction_kept(result, encoding)
    form = result.format if isinstance(result, Item) else None
    if isinstance(result, Item) and result.expansion and encoding in text.ENCODINGS:
        with (
            open_accelerator(item.scheme, backend, overlay) as accelerator,
            accelerator.expand_privkey(result.data) as expanded,
        ):
            data = text.encode(expanded_files.write(expanded, result.expansion), encoding)
        form = result.expansion.form
        ran, ran_fields = f"; expanded again, {run_text(accelerator)}", run_fields(accelerator)
    else:
        passphrase = passphrases.to_encrypt() if encrypt else None
        data = conversion.encode(catalogue(), result, encoding, passphrase)
    backup = None
    if destination is None:
        streams.write_standard_output(data)
    elif backup := destination.write(data, secret=kind == "secret key", backup=keep_old):
        note_backup(destination.name, "another public key, or a certificate", backup)
    fields = {
        "scheme": item.scheme,
        "kind": kind,
        "format": form,
        "encoding": encoding,
        "encrypted": encrypt,
        "out": out,
        "bytes": len(data),
        "backup": backup and str(backup),
    }
    what = result if isinstance(result, Item) else "the message"
    how = f"{encoding}, encrypted" if encrypt else encoding
    line = f"wrote {what} to {streams.output_name(out)}: {len(data):,} bytes, {how}{ran}"
    emit(as_json, {**fields, **ran_fields}, line, err=destination is None)


def _read(
    name: str, scheme: str | None, raw: bool, public_key: str | None, out: str
) -> tuple[Item, bytes | None]:
    """With the public key that a secret one was checked against."""
    contents = streams.read(name, MAX_INPUT_BYTES, "converting")
    item = keys.identify(name, contents, None, scheme, raw=raw)
    if item.kind == "secret key":
        # Or a damaged seed would become a sound key of nobody's, with no NAME.pub to show it.
        stated = partner.check(item, name, public_key, out)
        return (item.restricted_like(stated.key), stated.key.data) if stated else (item, None)
    if public_key is not None:
        raise ValueError(f"--public-key is to check a secret key, and this is {item}")
    return item, None


def _destination(name: str, kind: str, force: bool) -> Destination:
    # A link could lead a secret key to a place that others can reach.
    destination = Destination.of(Path(name), follow_links=force and kind != "secret key")
    if not (force or is_stream(destination.name)) and destination.occupant is not None:
        raise ValueError(f"{shown(name)} exists; --force replaces it, unless a key would be lost")
    return destination
