"""HAWK's benchmark: the keys of its authors' records. No package has it to compare with."""

from collections.abc import Iterator

from ..bench.workload import Workload
from ..kat import rsp_store
from ..kat.drbg import NIST_RECORDS
from ..kat.rsp import nist_records
from .known_answers.official import draws_of


class Benchmark(Workload):
    description = (
        "the official seeds for keygen, and otherwise the first key; "
        "signing from the encoded secret key"
    )
    default_count = NIST_RECORDS
    max_count = NIST_RECORDS
    signs_expanded = False
    is_in_pqclean = False

    def keygen_cases(self) -> Iterator[tuple[bytes, str]]:
        official = rsp_store.load_digests(self.scheme).records
        for record, digests in zip(nist_records(), official, strict=True):
            yield draws_of(self.scheme, record).keygen_seed, digests.pk

    def key_pair(self, run: int) -> tuple[bytes, bytes]:
        """The secret key is joined, so that no signature's time includes a key generation."""
        record = rsp_store.load_first_record(self.scheme)
        return record.pk, record.sk + record.pk


BENCH = Benchmark
