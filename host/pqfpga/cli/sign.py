"""pqfpga sign."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import click

from ..accelerator import Accelerator
from ..errors import MissingIpError
from ..families import catalogue
from ..keyfiles.files import Destination
from ..keyfiles.formats import Item
from . import keys, leftovers, options, partner, passphrases, replacing, streams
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
from .messages import open_messages
from .streams import INPUT, OUTPUT


@dataclass
class _Task:
    """One signature to make."""

    file: str
    # None for standard output.
    destination: Destination | None
    # A signature that is there now, and is to be kept.
    old: Item | None = None
    signature: bytes = b""
    backup: Path | None = None


@click.command()
@click.option(
    "--key",
    type=INPUT,
    required=True,
    help="The secret key: raw, text, PEM, DER or JWK. An encrypted one takes its passphrase from "
    f"{passphrases.VARIABLE}, or from a prompt.",
)
@partner.public_key_option
@click.option("--out", type=OUTPUT, help="Where one FILE's signature goes; by default FILE.sig.")
@click.option("--force", is_flag=True, help="Replace any file there but a key, with no backup.")
@options.signing
@click.option(
    "--no-verify",
    is_flag=True,
    help="Release signatures unchecked. One that a fault has damaged can reveal the key.",
)
@keys.raw_option
@scheme_option
@backend_option
@overlay_option
@json_option
@click.argument("files", metavar="FILE...", type=INPUT, nargs=-1, required=True)
def sign(
    key: str,
    public_key: str | None,
    out: str | None,
    force: bool,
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

    The files make one batch. Any name may be - for standard input or output. An old signature of
    the key's scheme is kept as a backup, unless it is this key's signature of the same bytes.
    """
    keywords = options.keywords(scheme_options)
    outputs = streams.signature_names(files, out, "--out")
    streams.check_inputs([key, public_key, *files])
    streams.check_outputs(outputs, filter(None, [key, public_key, *files]))
    leftovers.clear_beside([key, *outputs])
    secret_key = _read_secret_key(key, scheme, raw)
    stated = partner.check(secret_key, key, public_key)
    keys.require_allowed(key, secret_key, keywords)
    formats = catalogue().formats_of(secret_key.scheme)
    if stated:
        keys.require_allowed(stated.file, stated.key, keywords)
        if formats.lacks_public_key(secret_key):
            secret_key = formats.joined(secret_key, stated.key.data)
    task_of_file = _plan(files, outputs, secret_key.scheme, force)
    tasks = list({id(task): task for task in task_of_file}.values())
    with open_accelerator(secret_key.scheme, backend, overlay) as accelerator, options.as_flags():
        _forget_own_signatures(accelerator, secret_key, tasks, keywords)
        with open_messages([task.file for task in tasks]) as messages:
            signatures = accelerator.sign_many(
                secret_key.data, messages, verify=not no_verify, **keywords
            )
    _write(tasks, signatures)
    results = [
        {
            "file": file,
            "out": name,
            "signature_bytes": len(task.signature),
            "backup": task.backup and str(task.backup),
        }
        for file, name, task in zip(files, outputs, task_of_file, strict=True)
    ]
    lines = [
        f"signed: {len(task.signature)} bytes to {streams.output_name(name)}"
        for name, task in zip(outputs, task_of_file, strict=True)
    ]
    checked = "not verified" if no_verify else "verified after signing"
    fields = {"files": results, "verified": not no_verify, "public_key": stated and stated.file}
    emit(
        as_json,
        {**fields, **run_fields(accelerator)},
        "\n".join([*lines, f"{checked}; {run_text(accelerator)}"]),
        err=streams.is_standard_output(out),
    )


def _read_secret_key(name: str, scheme: str | None, raw: bool) -> Item:
    key = keys.read_key(name, "secret key", scheme, raw=raw)
    if key.expansion and not key.expansion.has_checksum:
        raise ValueError(
            f"{streams.input_name(name)}: this is {key}, which has no checksum; "
            "`pqfpga convert FILE --to secret --out NEW` recovers and checks its secret key"
        )
    return key


def _plan(files: Sequence[str], outputs: Sequence[str], scheme: str, force: bool) -> list[_Task]:
    """A task for each file, or a refusal. A file that is named twice has one task."""
    tasks = []
    by_target: dict[Path, _Task] = {}
    for file, name in zip(files, outputs, strict=True):
        if streams.is_standard_output(name):
            tasks.append(_Task(file, None))
            continue
        destination = Destination.of(Path(name))
        if destination.target not in by_target:
            old = replacing.signature_to_keep(destination, scheme, force=force)
            by_target[destination.target] = _Task(file, destination, old)
        elif not Path(file).samefile(other := by_target[destination.target].file):
            raise ValueError(
                f"the signatures of {shown(other)} and {shown(file)} would go to one file, "
                f"since links lead both to {shown(destination.target)}"
            )
        tasks.append(by_target[destination.target])
    return tasks


def _forget_own_signatures(
    accelerator: Accelerator, key: Item, tasks: Sequence[_Task], keywords: Mapping[str, object]
) -> None:
    """One that verifies under this key needs no backup. That takes a second reading of its file."""
    due = [(task, task.old) for task in tasks if task.old and streams.can_read_twice(task.file)]
    if not due:
        return
    formats = catalogue().formats_of(key.scheme)
    try:
        if formats.lacks_public_key(key):
            public_key = accelerator.public_key_of(key.data)
        else:
            public_key = formats.public_key_of(key)
        with open_messages([task.file for task, _ in due]) as messages:
            verdicts = accelerator.verify_many(
                public_key, messages, [old.data for _, old in due], **options.of_message(keywords)
            )
    except MissingIpError:
        # Then none can be shown to be this key's.
        return
    for (task, _), is_own in zip(due, verdicts, strict=True):
        if is_own:
            task.old = None


def _write(tasks: Sequence[_Task], signatures: Sequence[bytes]) -> None:
    for task in tasks:
        if task.destination:
            task.destination.require_unchanged()
    for task, signature in zip(tasks, signatures, strict=True):
        task.signature = signature
        if task.destination is None:
            streams.write_standard_output(signature)
            continue
        task.backup = task.destination.write(signature, backup=task.old is not None)
        if task.backup:
            what = "a signature that may be another key's, or of other bytes"
            note_backup(task.destination.name, what, task.backup)
