"""ML-DSA's rows and targets."""

from collections.abc import Callable
from functools import partial

from pqplatform.overlay import OverlayIp

from ..bench.targets import BATCH, Targets, for_each, large_batches, verified_signing, with_own_keys
from .attempts import count_attempts
from .interface import SEED_BYTES
from .params import PARAMETER_SETS

SCHEMES = tuple(PARAMETER_SETS)
SIGNER_OVERLAY = "zcu104-mldsa-signer"
FAST_OVERLAY = "zcu104-mldsa-fast"
UNIFIED = "mldsa_unified"
BOOT = "mldsa_boot_verify"
LOW_MEMORY = {"LOW_MEMORY": 1}

LUT_CAPS = {
    OverlayIp("mldsa_keygen"): 42_000,
    OverlayIp("mldsa_expand_privkey"): 55_000,
    OverlayIp("mldsa_sign"): 45_000,
    OverlayIp("mldsa_verify"): 42_000,
    OverlayIp("mldsa_sign", 1, LOW_MEMORY): 45_000,
    OverlayIp("mldsa_sign", 1, {"COEFFICIENTS": 4}): 66_000,
    OverlayIp(UNIFIED): 48_000,
    OverlayIp(BOOT): 11_000,
}

_each = partial(for_each, SCHEMES)

CASES = [
    *_each("keygen", "keygen", "keygen", 2_000, 3_000, 4_600),
    *_each("sign", "sign", "sign", 11_000, 16_500, 18_000, strategy="A made on chip for each call"),
    *_each("verify", "verify", "verify", 2_200, 2_800, 4_400),
    *_each(
        "batch",
        f"sign, each of {BATCH}",
        "sign",
        batch=BATCH,
        strategy=f"A made on chip for a batch of {BATCH}",
    ),
    *_each("batch", f"verify, each of {BATCH}", "verify", batch=BATCH),
    *with_own_keys(SCHEMES, 1_300, 2_000, 3_700),
    *_each(
        "signers",
        f"sign, each of {BATCH} on {SIGNER_OVERLAY}",
        "sign",
        batch=BATCH,
        overlay=SIGNER_OVERLAY,
        is_costly=True,  # "sign, each of 64" has the same IP and batch
    ),
    *_each(
        "wide",
        f"sign on {FAST_OVERLAY}",
        "sign",
        6_600,
        10_000,
        12_000,
        overlay=FAST_OVERLAY,
        strategy="four coefficients a cycle",
    ),
    *_each(
        "unified",
        f"keygen on {UNIFIED}",
        "keygen",
        2_600,
        4_100,
        6_500,
        stand_in=UNIFIED,
        missed=["ml-dsa-44"],
    ),
    *_each("unified", f"sign on {UNIFIED}", "sign", 12_000, 18_000, 21_000, stand_in=UNIFIED),
    *_each("unified", f"verify on {UNIFIED}", "verify", 3_400, 5_000, 7_800, stand_in=UNIFIED),
    *_each("boot", f"verify on {BOOT}", "verify", 12_000, 18_000, 28_000, stand_in=BOOT),
    *_each("expanded", "expand_privkey", "expand_privkey"),
    *_each(
        "expanded",
        "sign, expanded key",
        "sign",
        expanded=True,
        strategy="A and the secrets precomputed",
    ),
    *_each("low-memory", "sign, low memory", "sign", knobs=LOW_MEMORY, strategy="A streamed"),
    *verified_signing(SCHEMES),
    *large_batches(SCHEMES, SIGNER_OVERLAY),
]


def _attempts(key: bytes, message: bytes, signature: bytes, draw: Callable[[int], bytes]) -> int:
    return count_attempts(key, message, signature, rnd=draw(SEED_BYTES))


TARGETS = Targets(
    CASES,
    count_attempts=_attempts,
    area_caps={ip: {"lut": cap} for ip, cap in LUT_CAPS.items()},
    together=("mldsa_keygen", "mldsa_sign", "mldsa_verify"),
)
