"""pqfpga kat."""

import gzip
import io
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from itertools import groupby
from typing import Any, BinaryIO, NamedTuple, cast

import click

from .. import backends, families
from ..accelerator import Accelerator
from ..errors import AcceleratorError, MissingIpError
from ..kat import acvp, plans, rsp, runner
from ..kat.answers import OPERATIONS, Selection
from ..keyfiles.files import read_stream
from . import streams
from .common import backend_option, emit, json_option, overlay_option, progress_bar, where
from .status import EXIT_NO, EXIT_OK

_GZIP_MAGIC = b"\x1f\x8b"


class Outcome(NamedTuple):
    accelerator: Accelerator
    selection: Selection[Any]
    report: runner.Report


@click.command()
@click.option("--scheme", help="By default, those of the file, or else every scheme.")
@click.option(
    "--count", type=click.IntRange(min=1), help="Check at most this many records of a scheme."
)
@click.option("--rsp", "rsp_file", type=streams.INPUT, help="Records in NIST's .rsp format.")
@click.option("--acvp", "acvp_file", type=streams.INPUT, help="Test vectors in NIST's ACVP JSON.")
@click.option(
    "--expected", type=streams.INPUT, help="The expectedResults.json of --acvp prompt.json."
)
@click.option(
    "--ops", default=",".join(runner.OPERATIONS), show_default=True, help="What to check."
)
@backend_option
@overlay_option
@json_option
def kat(
    scheme: str | None,
    count: int | None,
    rsp_file: str | None,
    acvp_file: str | None,
    expected: str | None,
    ops: str,
    backend: str,
    overlay: str | None,
    as_json: bool,
) -> int:
    """Check known answers. The exit status is 0 only if all match."""
    plan = _plan(scheme, rsp_file, acvp_file, expected, ops).limited(count)
    open_accelerator = partial(Accelerator, backend=backends.resolve(backend), overlay=overlay)
    outcomes = list(run_plan(plan, open_accelerator))
    passed = all(outcome.report.passed for outcome in outcomes)
    checked = [outcome.accelerator.scheme for outcome in outcomes]
    lacking = [name for name in plan.selections if name not in checked]
    left_out = plan.left_out | dict.fromkeys(lacking, "the overlay has none of its IPs")
    ran = {name for outcome in outcomes for name in outcome.report.operations}
    fields = {
        "passed": passed,
        "backend": outcomes[0].accelerator.backend,
        "operations": [name for name in plan.operations if name in ran],
        "results": [_fields(outcome) for outcome in outcomes],
        "left_out": left_out,
    }
    lines = [line for outcome in outcomes for line in _lines(outcome)]
    lines += [f"{name} was not checked ({reason})" for name, reason in left_out.items()]
    emit(as_json, fields, "\n".join([*lines, "PASS" if passed else "FAIL"]))
    return EXIT_OK if passed else EXIT_NO


def _plan(
    scheme: str | None, rsp_file: str | None, acvp_file: str | None, expected: str | None, ops: str
) -> plans.Plan:
    operations = runner.parse_operations(ops)
    name = None if scheme is None else families.find(scheme).name
    if rsp_file is not None and acvp_file is not None:
        raise ValueError("give --rsp or --acvp, not both")
    if expected is not None and acvp_file is None:
        raise ValueError("--expected goes with --acvp, which names the prompt.json")
    streams.check_inputs([acvp_file, expected])
    if rsp_file is not None:
        data = _read(rsp_file, rsp.MAX_FILE_BYTES, "an .rsp file")
        return plans.from_rsp(data, streams.input_name(rsp_file), name, operations)
    if acvp_file is not None:
        read = partial(_read, limit=acvp.MAX_FILE_BYTES, what="an ACVP file")
        data, answers = read(acvp_file), None if expected is None else read(expected)
        return plans.from_acvp(data, streams.input_name(acvp_file), name, operations, answers)
    return plans.built_in(name, operations)


def _read(name: str, limit: int, what: str) -> bytes:
    """The limit holds before gzip is undone, and after."""
    data, shown = streams.read(name, limit, what), streams.input_name(name)
    if not data.startswith(_GZIP_MAGIC):
        return data
    try:
        with gzip.open(io.BytesIO(data)) as unpacked:
            return read_stream(cast(BinaryIO, unpacked), f"{shown}, unpacked,", limit, what)
    except (OSError, EOFError, zlib.error):
        raise ValueError(f"{shown} is gzip that is damaged or cut short") from None


def run_plan(plan: plans.Plan, open_accelerator: Callable[[str], Accelerator]) -> Iterator[Outcome]:
    """Family by family, since each has its own overlays.

    One that has no IP at all in the overlay is passed over, provided that another is checked.
    """
    groups = [list(names) for _, names in groupby(plan.selections, families.family_of)]
    records = sum(len(selection.records) for selection in plan.selections.values())
    absent = []
    with ExitStack() as stack:
        bar = stack.enter_context(progress_bar(len(plan.operations) * records, "check"))
        for names in groups:
            accelerators = [stack.enter_context(open_accelerator(name)) for name in names]
            selections = [plan.selections[name] for name in names]
            work = [(a, chosen.records) for a, chosen in zip(accelerators, selections, strict=True)]
            try:
                reports = runner.run_together(work, plan.operations, progress=bar.update)
            except MissingIpError as error:
                operations = families.find(names[0]).operations
                present = [name for name, op in operations.items() if op.among(error.present)]
                if present:
                    wanted = ",".join(name for name in OPERATIONS if name in present)
                    hint = f". Try --ops {wanted}" if wanted else ""
                    raise AcceleratorError(f"{error}{hint}") from None
                absent.append(error)
            else:
                yield from map(Outcome, accelerators, selections, reports)
    if len(absent) == len(groups):
        raise absent[0]


def _fields(outcome: Outcome) -> dict[str, object]:
    accelerator, selection, report = outcome
    return {
        "scheme": accelerator.scheme,
        "source": selection.source,
        "total": selection.total,
        "checked": report.checked,
        "reason": selection.reason,
        "official": report.official,
        "whole_file": report.whole_file,
        "notes": report.notes,
        "mismatches": [mismatch._asdict() for mismatch in report.mismatches],
    }


def _lines(outcome: Outcome) -> list[str]:
    accelerator, selection, report = outcome
    checked = f"checked {report.checked} of the {selection.total} records of {selection.source}"
    details = [checked + (f" ({selection.reason})" if selection.reason else ""), *report.notes]
    details += [f"record {record}: {cause}" for record, cause in report.mismatches]
    return [f"{where(accelerator)}: {', '.join(report.operations)}", *(f"  {d}" for d in details)]
