"""ML-DSA's benchmark: a seeded key for each run, beside PQClean or the `cryptography` package."""

import ctypes
import importlib
import importlib.metadata
from functools import partial
from pathlib import Path

from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm

from ..bench.peers import Calls, Peer, signing_calls
from ..bench.pqclean import Library, sized
from ..bench.workload import MESSAGE_BYTES, SeededWorkload
from .keys import key_pair_of
from .params import PARAMETER_SETS

_NO_CONTEXT = sized(b"")


class Benchmark(SeededWorkload):
    description = "a seeded key for each run; signing from the plain secret key"
    # The attempts of a signature are geometric, so even this many leave the mean 4 % uncertain.
    default_count = 400
    max_count = 10_000
    signs_expanded = False
    peer_package = "--upgrade cryptography"

    def __init__(self, scheme: str) -> None:
        super().__init__(scheme)
        self._params = PARAMETER_SETS[scheme]

    def pair_of_seed(self, seed: bytes) -> tuple[bytes, bytes]:
        return key_pair_of(self._params, seed)

    def peer_from_source(self, source: Path) -> Peer:
        library = Library(source, self.scheme, {"aarch64": ["keccak2x/fips202x2.c"]})
        public_key, secret_key = self.key_pair(0)
        made = ctypes.create_string_buffer(self._params.signature_bytes)
        length = ctypes.byref(ctypes.c_size_t())

        def sign(message: bytes) -> bytes:
            signed = (*sized(message), *_NO_CONTEXT)
            library.call("crypto_sign_signature_ctx", made, length, *signed, secret_key)
            return made.raw

        def verify(message: bytes, signature: bytes) -> bool:
            signed = (*sized(message), *_NO_CONTEXT)
            return not library.call(
                "crypto_sign_verify_ctx", *sized(signature), *signed, public_key
            )

        fresh_pair = (ctypes.create_string_buffer(len(key)) for key in (public_key, secret_key))
        calls: Calls = {
            "keygen": partial(library.keygen, *fresh_pair),
            **signing_calls(sign, verify, bytes(MESSAGE_BYTES)),
        }
        return Peer.of(library.implementation, library.description, calls)

    def peer_from_package(self) -> Peer | None:
        try:
            mldsa = importlib.import_module("cryptography.hazmat.primitives.asymmetric.mldsa")
            key_type = getattr(mldsa, f"MLDSA{self._params.level}PrivateKey")
            secret_key = key_type.from_seed_bytes(self.seed(0))
        except (ImportError, AttributeError, UnsupportedAlgorithm):
            return None
        public_key = secret_key.public_key()

        def verify(message: bytes, signature: bytes) -> bool:
            try:
                public_key.verify(signature, message)
            except InvalidSignature:
                return False
            return True

        calls: Calls = {
            "keygen": key_type.generate,
            **signing_calls(secret_key.sign, verify, bytes(MESSAGE_BYTES)),
        }
        backend = importlib.import_module("cryptography.hazmat.backends.openssl").backend
        library = " ".join(backend.openssl_version_text().split()[:2])
        code = f"{library}, from cryptography {importlib.metadata.version('cryptography')}"
        return Peer.of("cryptography", code, calls)


BENCH = Benchmark
