"""HAETAE's rows and targets."""

from functools import partial

from pqplatform.overlay import OverlayIp

from ..bench.targets import BATCH, Targets, for_each, large_batches, verified_signing, with_own_keys
from .params import PARAMETER_SETS

SCHEMES = tuple(PARAMETER_SETS)
SMALL_SIGNER = {"MASK_CORES": 1}

LUT_CAPS = {
    OverlayIp("haetae_keygen"): 40_000,
    OverlayIp("haetae_sign"): 62_000,
    OverlayIp("haetae_sign", 1, SMALL_SIGNER): 38_000,
    OverlayIp("haetae_verify"): 36_000,
}

_each = partial(for_each, SCHEMES)

CASES = [
    *_each("keygen", "keygen", "keygen", 10_000, 15_000, 15_000),
    *_each("sign", "sign", "sign", 29_000, 37_000, 47_000),
    *_each("verify", "verify", "verify", 6_500, 9_200, 10_500),
    *_each("batch", f"sign, each of {BATCH}", "sign", 15_000, 19_000, 27_000, batch=BATCH),
    *_each("batch", f"verify, each of {BATCH}", "verify", 1_400, 2_000, 2_300, batch=BATCH),
    *with_own_keys(SCHEMES),
    *_each("small", "sign, small signer", "sign", 90_000, 115_000, 165_000, knobs=SMALL_SIGNER),
    *verified_signing(SCHEMES),
    *large_batches(SCHEMES),
]

TARGETS = Targets(CASES, area_caps={ip: {"lut": cap} for ip, cap in LUT_CAPS.items()})
