"""pqfpga sign."""

from pathlib import Path

import click

from .. import saved
from ..accelerator import Accelerator
from ..files import write_atomically
from . import options, streams
from .common import (
    backend_option,
    emit,
    json_option,
    overlay_option,
    run_fields,
    run_text,
    scheme_option,
    shown,
)
from .streams import INPUT, OUTPUT


@click.command()
@click.option("--key", type=INPUT, required=True, help="The secret key: raw, text, PEM or DER.")
@click.option("--out", type=OUTPUT, help="Where one FILE's signature goes; by default FILE.sig.")
@options.signing
@click.option(
    "--no-verify",
    is_flag=True,
    help="Release signatures unchecked. One that a fault has damaged can reveal the key.",
)
@streams.raw_option
@scheme_option
@backend_option
@overlay_option
@json_option
@click.argument("files", metavar="FILE...", type=INPUT, nargs=-1, required=True)
def sign(
    key: str,
    out: str | None,
    no_verify: bool,
    raw: bool,
    scheme: str | None,
    backend: str,
    overlay: str | None,
    as_json: bool,
    files: tuple[str, ...],
    **scheme_options: str | bool | None,
) -> None:
    """Write a detached signature of each FILE.

    The files make one batch. Any name may be - for standard input or output.
    """
    keywords = options.keywords(scheme_options)
    outputs = streams.signature_names(files, out, "--out")
    streams.check_inputs([key, *files])
    streams.check_outputs(outputs, [key, *files])
    for name in outputs:
        _check_replaceable(name)
    secret_key = streams.read_key(key, "secret key", scheme, raw=raw)
    with (
        Accelerator(secret_key.scheme, backend=backend, overlay=overlay) as accelerator,
        streams.open_messages(files) as messages,
        options.as_flags(),
    ):
        signatures = accelerator.sign_many(
            secret_key.data, messages, verify=not no_verify, **keywords
        )
    results = []
    lines = []
    for file, name, signature in zip(files, outputs, signatures, strict=True):
        if streams.is_standard_output(name):
            streams.write_standard_output(signature)
        else:
            write_atomically(Path(name), signature)
        results.append({"file": file, "out": name, "signature_bytes": len(signature)})
        lines.append(f"signed: {len(signature)} bytes to {streams.output_name(name)}")
    checked = "not verified" if no_verify else "verified after signing"
    emit(
        as_json,
        {"files": results, "verified": not no_verify, **run_fields(accelerator)},
        "\n".join([*lines, f"{checked}; {run_text(accelerator)}"]),
        err=streams.is_standard_output(out),
    )


def _check_replaceable(name: str) -> None:
    """Refuse to lose anything but an old signature, as `--out *.bin` would."""
    path = Path(name)
    if streams.is_standard_output(name) or not path.is_file():
        return
    data = path.read_bytes() if path.stat().st_size <= saved.MAX_FILE_BYTES else None
    if data and saved.may_be_key(data):
        raise ValueError(f"writing {shown(name)} would overwrite a key, or a file shaped like one")
    # An empty file is what mktemp leaves, and a damaged FILE.sig is mended by signing again.
    if data is None or not (not data or path.suffix == ".sig" or saved.is_signature(data)):
        raise ValueError(
            f"writing {shown(name)} would overwrite a file that is no signature; "
            "remove it, or name another with --out"
        )
