"""ML-DSA's .rsp files in NIST's layout, and the files that resemble them."""

import hashlib

from ...kat.drbg import Drbg
from ...kat.nist import Draws, Layout, NistAnswers, signature_first
from ...kat.rsp import Record
from ..interface import SEED_BYTES
from ..params import PARAMETER_SETS, TR

# Round 3's secret key has a shorter hash of the public key: 48 bytes, or 32 from version 3.1 on.
_ROUND_3_TR_BYTES = (48, 32)


def _draws(record_seed: bytes) -> Draws:
    draw = Drbg(record_seed).draw
    xi, rnd = draw(SEED_BYTES), draw(SEED_BYTES)
    # The deterministic variant of FIPS 204 has zeros for rnd.
    return Draws(xi, [{"seed": rnd}, {"seed": bytes(SEED_BYTES)}])


class MlDsaRspAnswers(NistAnswers):
    # Such a file does not say whether its messages were signed pure, hashed or bare.
    foreign_fields = ("xi", "rng", "ctx", "context")
    foreign_name = "an ML-DSA file"

    def layout(self, scheme: str, record: Record) -> Layout:
        return signature_first(_draws, PARAMETER_SETS[scheme].signature_bytes)

    def lookalike(self, scheme: str, record: Record) -> str | None:
        without_tr = PARAMETER_SETS[scheme].secret_key_bytes - (TR.stop - TR.start)
        if len(record.sk) - without_tr in _ROUND_3_TR_BYTES:
            return "round-3 Dilithium, which is not ML-DSA"
        # The standard hashes the dimensions along with the seed. Its draft hashed the seed alone.
        rho = hashlib.shake_256(_draws(record.seed).keygen_seed).digest(SEED_BYTES)
        if record.pk.startswith(rho):
            return "the draft of FIPS 204, whose keys and signatures are not the standard's"
        return None
