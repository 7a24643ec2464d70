"""The families under test, and calls of their IPs that do not go through the driver's checks."""

from collections.abc import Sequence

import numpy as np
import pytest

from pqflow import paths
from pqflow.build.kernel import Kernel, project_kernel
from pqflow.device import Device
from pqfpga.runtime.interface import Status
from pqfpga.runtime.records import Job, Result, pack, pack_jobs
from tests.falcon.profile import FALCON
from tests.mldsa.profile import MLDSA
from tests.support.profile import Family

FAMILIES = (FALCON, MLDSA)
TOPS = [top for family in FAMILIES for top in family.tops]
TOPS_WITH_SECRETS = [top for family in FAMILIES for top in family.tops if top != family.verify]


def family_of(top: str) -> Family:
    return next(family for family in FAMILIES if top in family.tops)


def family_of_scheme(scheme: str) -> Family:
    return next(family for family in FAMILIES if scheme in family.schemes.values())


def on_schemes(family: Family) -> pytest.MarkDecorator:
    """Limits the fixture `csim` to one family."""
    return pytest.mark.parametrize("csim", family.schemes.values(), indirect=True)


def each_shipped_kernel(tops: Sequence[str]) -> pytest.MarkDecorator:
    """Each top with its default knobs, and the other signers. CI has time for Falcon's alone."""
    kernels = [pytest.param(project_kernel(top), id=top) for top in tops]
    for family in (family for family in FAMILIES if family.sign in tops):
        marks = () if family is FALCON else pytest.mark.full
        kernels += [
            pytest.param(k, id=name, marks=marks) for name, k in family.other_signers.items()
        ]
    return pytest.mark.parametrize("kernel", kernels)


def preprocessor_flags(kernel: Kernel) -> list[str]:
    includes = (f"-I{folder}" for folder in (*kernel.include_dirs, paths.INCLUDE))
    return [*includes, *(f"-D{define}" for define in kernel.defines)]


def call_top_flags(kernel: Kernel) -> list[str]:
    """Tells call_top.hpp which IP to call."""
    return [f"-DPQ_TOP={kernel.top}", f'-DPQ_TOPS="{family_of(kernel.top).name}/tops.hpp"']


def record_words(top: str, parameter_set: int) -> int:
    return family_of(top).operation(top, parameter_set).record_words


def run_batch(
    device: Device, top: str, parameter_set: int, jobs: Sequence[Job], key: bytes | None = None
) -> list[Result]:
    """The result of each job, from a call that has to be accepted."""
    packed = pack_jobs(jobs)
    results = np.zeros((len(jobs), record_words(top, parameter_set)), np.uint64)
    arguments = [packed, results.reshape(-1), parameter_set, len(jobs), len(packed), results.size]
    if key is not None:
        arguments += [pack([key]), len(key)]
    assert device.call(*arguments, max_cycles=len(jobs) * 50_000_000) == Status.OK
    return [Result.of(record) for record in results]
