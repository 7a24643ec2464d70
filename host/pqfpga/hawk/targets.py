"""HAWK's rows and targets."""

from functools import partial

from pqplatform.overlay import OverlayIp

from ..bench.targets import BATCH, Targets, for_each, large_batches, verified_signing, with_own_keys
from .params import PARAMETER_SETS

SCHEMES = tuple(PARAMETER_SETS)

LUT_CAPS = {"hawk_keygen": 68_000, "hawk_sign": 42_000, "hawk_verify": 35_000}

_each = partial(for_each, SCHEMES)

CASES = [
    *_each("keygen", "keygen", "keygen", 130_000, 520_000, 2_400_000, checked_runs=1),
    *_each("sign", "sign", "sign", 1_800, 2_700, 5_000),
    *_each("verify", "verify", "verify", 2_100, 3_400, 6_200),
    *_each("batch", f"sign, each of {BATCH}", "sign", 650, 1_000, 2_000, batch=BATCH),
    *_each("batch", f"verify, each of {BATCH}", "verify", 500, 900, 1_700, batch=BATCH),
    *with_own_keys(SCHEMES),
    *verified_signing(SCHEMES),
    *large_batches(SCHEMES),
]

TARGETS = Targets(CASES, area_caps={OverlayIp(top): {"lut": cap} for top, cap in LUT_CAPS.items()})
