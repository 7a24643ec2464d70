"""Falcon's rows and targets."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any
from unittest import mock

import numpy as np

from pqflow.build import hardware
from pqflow.build.kernel import Kernel
from pqflow.compiler import Design
from pqflow.device import open_device
from pqflow.errors import FlowError
from pqfpga.falcon.params import PARAMETER_SETS
from pqfpga.runtime.interface import Status
from pqplatform.overlay import OverlayIp

from .. import simulation
from ..cases import BATCH, Case, Family, Samples, for_each, verified_signing

SCHEMES = tuple(PARAMETER_SETS)
SIGNER_OVERLAY = "zcu104-signer"
# What a double addition or multiplication may take in Vitis, if 8 cycles do not close timing.
SLOW_DOUBLE_CYCLES = 11

AREA_CAPS = {
    OverlayIp("falcon_keygen"): {"lut": 80_000, "dsp": 500},
    OverlayIp("falcon_expand_privkey"): {"lut": 30_000, "dsp": 300},
    OverlayIp("falcon_sign"): {"lut": 45_000, "dsp": 300},
    OverlayIp("falcon_verify"): {"lut": 15_000, "dsp": 100},
}

_both = partial(for_each, SCHEMES)

CASES = [
    *_both("keygen", "keygen", "keygen", 1_200_000, 3_500_000),
    *_both("sign", "expand_privkey", "expand_privkey", 25_000, 50_000),
    *_both("sign", "sign", "sign", 100_000, 200_000),
    *_both(
        "slow-doubles",
        f"sign, {SLOW_DOUBLE_CYCLES} cycles a double operation",
        "sign",
        double_cycles=SLOW_DOUBLE_CYCLES,
        in_ci=False,  # it takes a build of its own
    ),
    *_both(
        "batch",
        f"sign, each of {BATCH} on {SIGNER_OVERLAY}",
        "sign",
        25_000,
        50_000,
        batch=BATCH,
        overlay=SIGNER_OVERLAY,
    ),
    *_both("verify", "verify", "verify", 2_300, 4_600),
    *_both("verify", f"verify, each of {BATCH}", "verify", 1_000, 2_000, batch=BATCH),
    *verified_signing(SCHEMES),
    Case("transforms", "fft", "fft", "falcon-1024", 5_000),
    Case("transforms", "ntt", "ntt", "falcon-1024", 2_000),
]


def simulate(case: Case, runs: int) -> Samples:
    if case.section == "transforms":
        return Samples([_transform_cycles(case)])
    with _slow_signer(case.double_cycles):
        return Samples(simulation.run(case, runs).cycles)


@contextmanager
def _slow_signer(double_cycles: int | None) -> Iterator[None]:
    """Compile falcon_sign with slower doubles, a what-if that the driver has no option for."""
    compile_kernel, slowed = hardware.compile_kernel, []

    def compile_slowly(kernel: Kernel, **options: Any) -> Design:
        if double_cycles and kernel.top == "falcon_sign":
            # A loop that misses its II with them is part of the answer, not an error.
            options |= {"double_cycles": double_cycles, "strict": False}
            slowed.append(kernel)
        return compile_kernel(kernel, **options)

    with mock.patch.object(hardware, "compile_kernel", compile_slowly):
        yield
    if double_cycles and not slowed:
        raise FlowError("the signer was built without the slower doubles")


def _transform_cycles(case: Case) -> int:
    """One polynomial, from memory to memory. The cycles do not depend on its values."""
    params = PARAMETER_SETS[case.scheme]
    before, after = np.zeros(params.n, np.uint64), np.zeros(params.n, np.uint64)
    with open_device(case.operation, "rtl") as device:
        status = device.call(before, after, params.logn, 1)
        if status != Status.OK or device.cycles is None:
            raise FlowError(f"{case.operation} returned the status {status}")
        return device.cycles


FAMILY = Family("Falcon", SCHEMES, CASES, simulate, AREA_CAPS)
