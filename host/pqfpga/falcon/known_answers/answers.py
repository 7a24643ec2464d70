"""Falcon's known answers: the records of NIST's .rsp files, and those of padded Falcon."""

from ...kat.nist import Draws, Layout, NistAnswers, signature_first
from ...kat.rsp import Record
from ..params import PARAMETER_SETS
from . import records as falcon

_PADDED_HEADER = 0x30


def _draws(record_seed: bytes) -> Draws:
    drawn = falcon.randomness(record_seed)
    return Draws(drawn.keygen_seed, [{"nonce": drawn.nonce, "seed": drawn.sign_seed}])


_ROUND_3 = Layout(_draws, falcon.attach, falcon.detach, {"format": "compressed"}, has_digests=True)


class FalconAnswers(NistAnswers):
    def layout(self, scheme: str, record: Record) -> Layout:
        params = PARAMETER_SETS[scheme]
        # Round 3's sm starts with the signature's length, whose high byte is far below a header.
        if record.sm.startswith(bytes([_PADDED_HEADER + params.logn])):
            return signature_first(_draws, params.padded_signature_bytes, format="padded")
        return _ROUND_3
