"""HAETAE's benchmark: a seeded key for each run, beside the `kpqc` package."""

import importlib
import importlib.metadata

from ..bench.peers import Calls, Peer, signing_calls
from ..bench.workload import MESSAGE_BYTES, SeededWorkload
from .keys import key_pair_of
from .params import PARAMETER_SETS


class Benchmark(SeededWorkload):
    description = "a seeded key for each run; signing from the encoded secret key"
    # Candidates and attempts are geometric, so even this many leave a mean 5 % uncertain.
    default_count = 400
    max_count = 10_000
    signs_expanded = False
    peer_package = "kpqc==0.2.1"
    is_in_pqclean = False

    def __init__(self, scheme: str) -> None:
        super().__init__(scheme)
        self._params = PARAMETER_SETS[scheme]

    def pair_of_seed(self, seed: bytes) -> tuple[bytes, bytes]:
        return key_pair_of(self._params, seed)

    def peer_from_package(self) -> Peer | None:
        try:
            haetae = getattr(importlib.import_module("kpqc.haetae"), f"haetae{self._params.mode}")
        except (ImportError, AttributeError):
            return None
        public_key, secret_key = self.key_pair(0)
        calls: Calls = {
            "keygen": haetae.generate_key_pair,
            **signing_calls(
                lambda message: haetae.sign(message, secret_key),
                lambda message, signature: haetae.verify(message, signature, public_key),
                bytes(MESSAGE_BYTES),
            ),
        }
        return Peer.of("kpqc", f"HAETAE from kpqc {importlib.metadata.version('kpqc')}", calls)


BENCH = Benchmark
