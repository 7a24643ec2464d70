"""pqfpga convert."""

import os
from pathlib import Path

import click

from .. import conversion, schemes
from ..files import is_stream, write_file
from ..formats import Item
from . import streams
from .common import emit, json_option, scheme_option, shown
from .streams import INPUT, OUTPUT

# A signed message is held whole. The input's limit leaves room for the largest in hex.
MAX_MESSAGE_BYTES = 4 << 20
MAX_INPUT_BYTES = 16 << 20


@click.command()
@click.option(
    "--to",
    "target",
    metavar="FORM",
    help=" ".join(
        ["By default the form stays. For a secret key: public."]
        + [family.conversions for family in schemes.FORMATS]
    ),
)
@click.option(
    "--encoding",
    type=click.Choice(conversion.ENCODINGS),
    default="raw",
    show_default=True,
    help="Of the output. The input's is detected.",
)
@click.option("--message", type=INPUT, help="The signed file, for --to sm.")
@click.option("--out", type=OUTPUT, required=True, help="Where the result goes.")
@click.option("--force", is_flag=True, help="Replace that file if it exists.")
@streams.raw_option
@scheme_option
@json_option
@click.argument("file", type=INPUT)
def convert(
    target: str | None,
    encoding: str,
    message: str | None,
    out: str,
    force: bool,
    raw: bool,
    scheme: str | None,
    as_json: bool,
    file: str,
) -> None:
    """Change the format or encoding of a key or signature.

    Any name may be - for standard input or output. Nothing is verified, and no IP is needed.
    """
    if target in conversion.ENCODINGS:
        raise ValueError(f"{target} is an encoding, not a form; give --encoding {target}")
    streams.check_inputs([file, message])
    binary = encoding in conversion.BINARY_ENCODINGS
    streams.check_outputs([out], filter(None, [file, message]), binary=binary)
    to_stdout = streams.is_standard_output(out)
    if not (to_stdout or force or is_stream(Path(out))) and os.path.lexists(out):
        raise ValueError(f"{shown(out)} exists; --force replaces it")
    contents = streams.read(file, MAX_INPUT_BYTES, "converting")
    item = streams.identify(file, contents, None, scheme, raw=raw)
    signed = None if message is None else streams.read(message, MAX_MESSAGE_BYTES, "an sm")
    result = conversion.convert(item, target, signed)
    data = conversion.encode(result, encoding)
    kind = result.kind if isinstance(result, Item) else "message"
    if to_stdout:
        streams.write_standard_output(data)
    else:
        write_file(Path(out), data, secret=kind == "secret key", overwrite=force)
    fields = {
        "scheme": item.scheme,
        "kind": kind,
        "format": result.format if isinstance(result, Item) else None,
        "encoding": encoding,
        "out": out,
        "bytes": len(data),
    }
    what = result if isinstance(result, Item) else "the message"
    line = f"wrote {what} to {streams.output_name(out)}: {len(data):,} bytes, {encoding}"
    emit(as_json, fields, line, err=to_stdout)
