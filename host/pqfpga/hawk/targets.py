"""HAWK's rows and targets."""

from functools import partial

from ..bench.targets import BATCH, Targets, for_each, large_batches, verified_signing, with_own_keys
from .params import PARAMETER_SETS

SCHEMES = tuple(PARAMETER_SETS)

_each = partial(for_each, SCHEMES)

CASES = [
    *_each("keygen", "keygen", "keygen"),
    *_each("sign", "sign", "sign"),
    *_each("verify", "verify", "verify"),
    *_each("batch", f"sign, each of {BATCH}", "sign", batch=BATCH),
    *_each("batch", f"verify, each of {BATCH}", "verify", batch=BATCH),
    *with_own_keys(SCHEMES),
    *verified_signing(SCHEMES),
    *large_batches(SCHEMES),
]

TARGETS = Targets(CASES, area_caps={})
