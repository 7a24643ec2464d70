"""Falcon's benchmark: NIST's keys, beside PQClean from its source or as `pqcrypto` ships it."""

import ctypes
import importlib
import importlib.metadata
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from ..bench import pqclean
from ..bench.peers import Calls, Peer, signing_calls
from ..bench.workload import MESSAGE_BYTES, Workload
from ..kat import rsp_store
from ..kat.drbg import nist_inputs
from .known_answers.records import randomness
from .params import PARAMETER_SETS
from .pqclean import PaddedFalcon


class Benchmark(Workload):
    description = "NIST's seeds for keygen, and otherwise its first key; signing from it expanded"
    default_count = 20
    # NIST's files have this many seeds.
    max_count = 100
    signs_expanded = True
    peer_package = "pqcrypto==0.3.4"

    def keygen_cases(self) -> Iterator[tuple[bytes, str]]:
        official = rsp_store.load_digests(self.scheme).records
        for (seed, _), digests in zip(nist_inputs(), official, strict=False):
            yield randomness(seed).keygen_seed, digests.pk

    def key_pair(self, run: int) -> tuple[bytes, bytes]:
        record = rsp_store.load_first_record(self.scheme)
        return record.pk, record.sk

    def peer_from_source(self, source: Path) -> Peer:
        params = PARAMETER_SETS[self.scheme]
        falcon = PaddedFalcon(source, params)
        public_key, secret_key = self.key_pair(0)
        falcon.expand_privkey(secret_key)
        sizes = params.public_key_bytes, params.secret_key_bytes
        calls: Calls = {
            "keygen": partial(falcon.library.keygen, *map(ctypes.create_string_buffer, sizes)),
            **signing_calls(falcon.sign, partial(falcon.verify, public_key), bytes(MESSAGE_BYTES)),
        }
        if falcon.has_inner_functions:
            calls["expand_privkey"] = partial(falcon.expand_privkey, secret_key)
        return Peer.of(falcon.library.implementation, falcon.library.description, calls)

    def peer_from_package(self) -> Peer | None:
        name = f"falcon_padded_{PARAMETER_SETS[self.scheme].n}"
        try:
            falcon = importlib.import_module(f"pqcrypto.sign.{name}")
            library = importlib.import_module(f"pqcrypto._sign.{name}").lib
        except ImportError:
            return None
        # PQClean puts the implementation in every symbol. The package's documentation does not say.
        found = re.search(r"PQCLEAN_FALCON\w+?_([A-Z0-9]+)_crypto_sign", " ".join(dir(library)))
        implementation = found[1].lower() if found else "unknown"
        public_key, secret_key = self.key_pair(0)
        sign, verify = partial(falcon.sign, secret_key), partial(falcon.verify, public_key)
        calls: Calls = {
            "keygen": falcon.generate_keypair,
            **signing_calls(sign, verify, bytes(MESSAGE_BYTES)),
        }
        origin = f"from pqcrypto {importlib.metadata.version('pqcrypto')}"
        return Peer.of(implementation, pqclean.describe(implementation, origin), calls)


BENCH = Benchmark
