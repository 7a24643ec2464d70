"""pqfpga verify."""

from pathlib import Path
from typing import NamedTuple

import click

from ..families import catalogue
from ..keyfiles import near_misses, saved
from ..keyfiles.files import require_end
from ..keyfiles.formats import Expected, Item
from ..keyfiles.text import WideElementsError
from . import keys, leftovers, options, streams
from .common import (
    backend_option,
    emit,
    json_option,
    open_accelerator,
    overlay_option,
    run_fields,
    run_text,
    scheme_option,
    shown,
)
from .messages import open_messages
from .status import EXIT_NO, EXIT_OK
from .streams import INPUT

NO_MATCH = "well formed, but not this key's signature of these bytes"


class _Signature(NamedTuple):
    """What the IP is given, and the explanation in case it refuses. The verdict is the IP's."""

    data: bytes
    reason: str


@click.command()
@click.option(
    "--key",
    type=INPUT,
    required=True,
    help="The public key: raw, text, PEM, DER or JWK, or a certificate, which is not checked.",
)
@click.option("--sig", type=INPUT, help="The signature of one FILE; by default FILE.sig.")
@options.verifying
@keys.raw_option
@scheme_option
@backend_option
@overlay_option
@json_option
@click.argument("files", metavar="FILE...", type=INPUT, nargs=-1, required=True)
def verify(
    key: str,
    sig: str | None,
    raw: bool,
    scheme: str | None,
    backend: str,
    overlay: str | None,
    as_json: bool,
    files: tuple[str, ...],
    **scheme_options: str | bool | None,
) -> int:
    """Check the signature of each FILE.

    The files make one batch. Any one name may be - for standard input. The exit status is 0 if
    all are valid, 1 if any is invalid or malformed, and 2 for other errors.
    """
    keywords = options.keywords(scheme_options)
    names = streams.signature_names(files, sig, "--sig")
    streams.check_inputs([key, sig, *files])
    for file, name in zip(files, names, strict=True):
        if sig is None and file.endswith(".sig") and not Path(name).exists():
            raise ValueError(
                f"there is no {shown(name)}; name the signed file, not its signature {shown(file)}"
            )
    leftovers.clear_beside([key])
    public_key = keys.read_key(key, "public key", scheme, raw=raw)
    keys.require_allowed(key, public_key, keywords)
    signatures = [_read_signature(name, public_key, keywords.get("format"), raw) for name in names]
    with (
        open_accelerator(public_key.scheme, backend, overlay) as accelerator,
        open_messages(files) as messages,
        options.as_flags(),
    ):
        verdicts = accelerator.verify_many(
            public_key.data, messages, [s.data for s in signatures], **keywords
        )
    results = []
    lines = []
    for file, name, signature, valid in zip(files, names, signatures, verdicts, strict=True):
        reason = None if valid else signature.reason
        results.append({"file": file, "sig": name, "valid": valid, "reason": reason})
        detail = "" if valid else f" ({streams.input_name(name)}: {reason})"
        lines.append(f"{'valid' if valid else 'INVALID'}: {streams.input_name(file)}{detail}")
    tally = f"{sum(verdicts)} of {len(files)} accepted; " if len(files) > 1 else ""
    emit(
        as_json,
        {"valid": all(verdicts), "files": results, **run_fields(accelerator)},
        "\n".join([*lines, tally + run_text(accelerator)]),
    )
    return EXIT_OK if all(verdicts) else EXIT_NO


def _read_signature(name: str, key: Item, encoding: object, raw: bool) -> _Signature:
    with streams.open_input(name) as stream:
        data = stream.read(saved.MAX_FILE_BYTES + 1) or b""
        if len(data) > saved.MAX_FILE_BYTES:
            limit = f"the limit is {saved.MAX_FILE_BYTES:,} bytes"
            return _Signature(b"", f"too large for a signature: {limit}")
        require_end(stream, streams.input_name(name))
    try:
        item = saved.identify(catalogue(), data, raw=raw, kind="signature", scheme=key.scheme)
    except WideElementsError as error:
        # It may well be valid in one of the two orders, so there is no verdict.
        raise ValueError(f"{streams.input_name(name)}: {error}") from None
    except ValueError as error:
        # Among these is a signature in another frame, which is named and never mended here.
        return _Signature(data, str(error))
    if item.kind == "signed message":
        return _Signature(b"", f"this is {item}; `pqfpga convert` takes its signature out")
    if (item.kind, item.scheme) != ("signature", key.scheme):
        expected = Expected("signature", key.scheme)
        return _Signature(b"", near_misses.unexpected(catalogue(), item, expected))
    keys.note_repairs(name, item)
    if encoding not in (None, item.format):
        return _Signature(item.data, f"--format asks for {encoding}, and this is {item}")
    return _Signature(item.data, NO_MATCH + catalogue().formats_of(key.scheme).mismatch_hint)
