"""Falcon's known answers: the records of NIST's .rsp files, and those of padded Falcon."""

from collections.abc import Sequence

from ..falcon.params import PARAMETER_SETS
from . import falcon, store
from .drbg import NIST_RECORDS
from .family import Selection
from .nist import Draws, Layout, NistFamily, signature_first
from .rsp import Record, nist_records

SOURCE = "NIST's KAT"
STORED_ONLY = "only record 0 has stored keys; put keygen and sign in --ops, or give --rsp FILE"

_PADDED_HEADER = 0x30


def _draws(record_seed: bytes) -> Draws:
    drawn = falcon.randomness(record_seed)
    return Draws(drawn.keygen_seed, [{"nonce": drawn.nonce, "seed": drawn.sign_seed}])


_ROUND_3 = Layout(_draws, falcon.attach, falcon.detach, {"format": "compressed"}, has_digests=True)


class FalconFamily(NistFamily):
    schemes = tuple(PARAMETER_SETS)

    def built_in(self, scheme: str, operations: Sequence[str]) -> Selection[Record]:
        if "keygen" not in operations:
            return Selection([store.load_first_record(scheme)], NIST_RECORDS, SOURCE, STORED_ONLY)
        if "verify" in operations and "sign" not in operations:
            raise ValueError(
                f"verify has no {scheme} signatures to check; add sign to --ops, or give --rsp FILE"
            )
        return Selection(nist_records(), NIST_RECORDS, SOURCE)

    def layout(self, scheme: str, record: Record) -> Layout:
        params = PARAMETER_SETS[scheme]
        # Round 3's sm starts with the signature's length, whose high byte is far below a header.
        if record.sm.startswith(bytes([_PADDED_HEADER + params.logn])):
            return signature_first(_draws, params.padded_signature_bytes, format="padded")
        return _ROUND_3
