"""The .rsp files of HAWK 1.0.

A record draws a kgseed for each candidate, and then signs with the same generator. So its draws
follow from its seed only together with the number of its candidates.
"""

import functools
from functools import partial

from ...kat import store
from ...kat.drbg import Drbg, nist_inputs
from ...kat.nist import Draws, Layout, NistAnswers
from ...kat.rsp import Record
from ..interface import MAX_KEYGEN_SEED_BYTES
from ..keys import is_pair
from ..params import PARAMETER_SETS, SAMPLER_SEED_BYTES, Params

CANDIDATES = "candidates"

# A record needs more of either less than once in 10^11 times.
_MOST_CANDIDATES = 2048
_MOST_ATTEMPTS = 16


def count_candidates(params: Params, record: Record) -> int | None:
    """Up to the one that starts the record's secret key, if it has one."""
    draw = Drbg(record.seed).draw
    numbers = range(1, _MOST_CANDIDATES + 1) if record.sk else ()
    return next((n for n in numbers if record.sk.startswith(draw(params.kgseed_bytes))), None)


def _stored_candidates(scheme: str, seed: bytes) -> int | None:
    document = store.load(scheme, CANDIDATES)
    try:
        counts = [int(count) for count in document["counts"].split()]
        return dict(zip(_nist_seeds(), counts, strict=True)).get(seed)
    except (AttributeError, KeyError, ValueError):
        raise store.damaged(scheme, CANDIDATES) from None


@functools.cache
def _nist_seeds() -> list[bytes]:
    return [seed for seed, _ in nist_inputs()]


def draws_of(scheme: str, record: Record) -> Draws:
    params, draw = PARAMETER_SETS[scheme], Drbg(record.seed).draw
    most = MAX_KEYGEN_SEED_BYTES // params.kgseed_bytes
    # A record whose key is none of its candidates fails, whatever is taken for their number.
    count = _stored_candidates(scheme, record.seed) or count_candidates(params, record) or most
    candidates = [draw(params.kgseed_bytes) for _ in range(count)]
    units = (draw(params.salt_bytes) + draw(SAMPLER_SEED_BYTES) for _ in range(_MOST_ATTEMPTS))
    # Those that are left out of a seed too long for the IP were all rejected.
    return Draws(b"".join(candidates[-most:]), [{"seed": b"".join(units)}])


def _detach(params: Params, signed: bytes) -> tuple[bytes, bytes]:
    size = params.signature_bytes
    if len(signed) < size:
        raise ValueError(f"sm is shorter than a signature, which has {size} bytes")
    return signed[:-size], signed[-size:]


def _signing_key(params: Params, record: Record) -> bytes:
    """Joined, which needs no keygen IP, unless a wrong public key would then fail signing too."""
    is_whole = (len(record.pk), len(record.sk)) == (
        params.public_key_bytes,
        params.secret_key_bytes,
    )
    return (
        record.sk + record.pk if is_whole and is_pair(params, record.pk, record.sk) else record.sk
    )


class OfficialAnswers(NistAnswers):
    author = "HAWK 1.0"

    def layout(self, scheme: str, record: Record) -> Layout:
        params = PARAMETER_SETS[scheme]
        return Layout(
            functools.cache(lambda seed: draws_of(scheme, record)),
            attach=lambda message, signature: message + signature,
            detach=partial(_detach, params),
            has_digests=True,
            signing_key=partial(_signing_key, params),
        )
