"""Falcon's rows and targets."""

from functools import partial

import numpy as np

from pqplatform.overlay import OverlayIp

from ..bench.targets import (
    BATCH,
    Case,
    Targets,
    for_each,
    large_batches,
    verified_signing,
    with_own_keys,
)
from ..runtime.registers import Words
from .params import PARAMETER_SETS

SCHEMES = tuple(PARAMETER_SETS)
SIGNER_OVERLAY = "zcu104-signer"
# What a double addition or multiplication may take in Vitis, if 8 cycles do not close timing.
SLOW_DOUBLE_CYCLES = 11

AREA_CAPS = {
    OverlayIp("falcon_keygen"): {"lut": 68_000, "dsp": 500},
    OverlayIp("falcon_expand_privkey"): {"lut": 36_000, "dsp": 300},
    OverlayIp("falcon_sign"): {"lut": 58_000, "dsp": 300},
    OverlayIp("falcon_verify"): {"lut": 20_000, "dsp": 100},
}

_both = partial(for_each, SCHEMES)

CASES = [
    # A key takes seconds to simulate.
    *_both("keygen", "keygen", "keygen", 330_000, 1_000_000, checked_runs=1),
    *_both("sign", "expand_privkey", "expand_privkey", 11_500, 23_500),
    *_both("sign", "sign", "sign", 57_000, 114_000, missed=SCHEMES),
    *_both(
        "slow-doubles",
        f"sign, {SLOW_DOUBLE_CYCLES} cycles a double operation",
        "sign",
        knobs={"DOUBLE_CYCLES": SLOW_DOUBLE_CYCLES},
        is_costly=True,  # it takes a build of its own
    ),
    *_both(
        "batch",
        f"sign, each of {BATCH} on {SIGNER_OVERLAY}",
        "sign",
        9_000,
        18_000,
        batch=BATCH,
        overlay=SIGNER_OVERLAY,
    ),
    *_both("verify", "verify", "verify", 1_100, 1_900),
    *_both("verify", f"verify, each of {BATCH}", "verify", 420, 800, batch=BATCH),
    *with_own_keys(SCHEMES, 720, 1_400),
    *verified_signing(SCHEMES),
    *large_batches(SCHEMES, SIGNER_OVERLAY),
    Case("transforms", "fft", "fft", "falcon-1024", 5_000),
    Case("transforms", "ntt", "ntt", "falcon-1024", 2_000),
]


def _one_polynomial(scheme: str) -> list[Words | int]:
    """From memory to memory. The cycles do not depend on its values."""
    params = PARAMETER_SETS[scheme]
    return [np.zeros(params.n, np.uint64), np.zeros(params.n, np.uint64), params.logn, 1]


TARGETS = Targets(CASES, AREA_CAPS, blocks={"fft": _one_polynomial, "ntt": _one_polynomial})
