"""The .rsp files of HAETAE 1.2.0. Their signatures are detached, and they omit the context."""

from collections.abc import Sequence
from dataclasses import replace

from ...kat.answers import Selection
from ...kat.drbg import NIST_RECORDS, Drbg
from ...kat.nist import Draws, Layout, NistAnswers, NistCheck, signature_first
from ...kat.rsp import Record, nist_records
from ..interface import SEED_BYTES
from ..keys import key_pair_of
from ..params import PARAMETER_SETS


def _drawn(record_seed: bytes) -> tuple[Draws, bytes]:
    """The key's seed and rnd, and the context."""
    draw = Drbg(record_seed).draw
    draws = Draws(draw(SEED_BYTES), [{"seed": draw(SEED_BYTES)}])
    return draws, draw(draw(1)[0])


class OfficialAnswers(NistAnswers):
    # With its version, since 1.1.2 has the same keys and other signatures.
    author = "HAETAE 1.2.0"
    is_detached = True

    def layout(self, scheme: str, record: Record) -> Layout:
        layout = signature_first(
            lambda seed: _drawn(seed)[0],
            PARAMETER_SETS[scheme].signature_bytes,
            context=_drawn(record.seed)[1],
        )
        return replace(layout, has_digests=True)

    def built_in(self, scheme: str, operations: Sequence[str]) -> Selection[Record]:
        """Only digests are stored, so verifying alone has nothing to check."""
        records = nist_records() if {"keygen", "sign"} & set(operations) else []
        return Selection(records, NIST_RECORDS, f"{self.author}'s KAT")

    def checks(
        self, scheme: str, records: Sequence[Record], operations: Sequence[str]
    ) -> list[NistCheck]:
        if "keygen" not in operations:
            # The KV260's signer has no key generator beside it. The digests hold these keys too.
            records = [record if record.pk else _with_keys(scheme, record) for record in records]
        checks = super().checks(scheme, records, operations)
        for check in checks:
            if not check.record.sm and "sign" not in operations:
                # There will be no signature to verify.
                check.operations = ["keygen"]
        return [check for check in checks if set(check.operations) & set(operations)]


def _with_keys(scheme: str, record: Record) -> Record:
    pk, sk = key_pair_of(PARAMETER_SETS[scheme], _drawn(record.seed)[0].keygen_seed)
    return replace(record, pk=pk, sk=sk)
