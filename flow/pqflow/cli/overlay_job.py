"""An overlay's build as a job. It runs Vivado, and leaves reporting and delivery to its caller."""

import argparse
import importlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from pqflow.cli import closure
from pqflow.cli.flows import Flow
from pqflow.cli.request import Bitstream, Request
from pqflow.errors import BuildError, FlowError
from pqflow.jobs.job import Job
from pqflow.jobs.parcel import Parcel
from pqflow.vendor import vivado, workspace
from pqflow.vendor.handoff import put_in_place

CheckFit = Callable[[Flow, Request, Bitstream], None]


@dataclass(frozen=True)
class _Tried:
    attempt: vivado.Attempt
    defines: Sequence[Sequence[str]]  # of each target, since a retry may have set a knob
    files: workspace.Files  # from a worker, what we need of the attempt's folder


@dataclass(frozen=True)
class Built:
    tried: Sequence[_Tried]
    error: str | None  # what ended the attempts early


def job(flow: Flow, request: Request, asked: Bitstream, check_fit: CheckFit) -> Job[Built]:
    plain = {name: value for name, value in vars(request.options).items() if not callable(value)}
    own = replace(request, options=argparse.Namespace(**plain), targets=(), bitstreams=())
    travels = request.options.scheduler
    parcels = [Parcel.of(each.kernel, each.bench) for each in asked.targets] if travels else []
    return Job(asked.overlay.name, partial(_build, flow.__name__, own, asked, check_fit, parcels))


def attempts(asked: Bitstream, built: Built) -> Iterator[tuple[Bitstream, vivado.Attempt]]:
    """What closure.attempts would have given here, with the files of each on this machine."""
    for tried in built.tried:
        attempt = tried.attempt
        if tried.files:
            attempt = replace(attempt, folder=workspace.root() / "returned" / attempt.folder.name)
            for name, data in tried.files.items():
                file = attempt.folder / name
                put_in_place(file.parent, {file.name: data})
        targets = tuple(
            replace(target, kernel=replace(target.kernel, defines=defines))
            for target, defines in zip(asked.targets, tried.defines, strict=True)
        )
        yield replace(asked, targets=targets), attempt
    if built.error:
        raise BuildError(built.error)


def _build(
    module: str, request: Request, asked: Bitstream, check_fit: CheckFit, parcels: Sequence[Parcel]
) -> Built:
    flow: Flow = importlib.import_module(module)
    copies = [parcel.unpack() for parcel in parcels]
    if copies:
        targets = tuple(
            replace(target, kernel=copy.kernel(target.kernel), bench=copy.bench(target.bench))
            for target, copy in zip(asked.targets, copies, strict=True)
        )
        asked = replace(asked, targets=targets)
    tried = []
    try:
        for built, attempt in closure.attempts(
            flow, request, asked, partial(check_fit, flow, request)
        ):
            defines = [target.kernel.defines for target in built.targets]
            tried.append(_Tried(attempt, defines, attempt.results() if copies else {}))
    except FlowError as error:
        message = str(error)
        for copy in copies:
            message = copy.as_original(message)
        return Built(tried, message)
    return Built(tried, None)
