"""Falcon's IPs, and the options of its calls."""

from ..keyfiles.exact import KeyReader
from ..runtime.messages import as_bytes
from ..runtime.options import Options
from ..runtime.registers import WORD_BYTES, words_for
from ..runtime.scheme import (
    EXPAND,
    KEYGEN,
    SIGN,
    VERIFY,
    Framing,
    KeyKind,
    Operation,
    Randomness,
    Scheme,
    Variant,
)
from . import interface
from .interface import Format
from .options import OPTION_TYPES
from .params import Params

FORMATS = {"padded": Format.PADDED, "compressed": Format.COMPRESSED, "ct": Format.CT}

SEED_BYTES = 48

# PQClean's CRYPTO_BYTES for compressed signatures, by logn.
_COMPRESSED_BYTES = {9: 752, 10: 1462}

# The longest wait for one job, several times what n = 1024 takes, so that only a fault reaches
# it. The signer gives up by itself after 16 attempts, of under 320,000 cycles each.
_MAX_EXPAND_CYCLES = 1_000_000
_MAX_SIGN_CYCLES = 20_000_000
_MAX_VERIFY_CYCLES = 200_000
# Room to screen every candidate that the IP may try, and to run the solver on dozens of them. A
# second run is needed for one key in ten.
_MAX_KEYGEN_CYCLES = interface.MAX_KEYGEN_CANDIDATES * 20_000 + 200_000_000


class Falcon(Scheme):
    seed_bytes = SEED_BYTES
    option_types = OPTION_TYPES
    signs_encoded_keys = False

    def __init__(self, params: Params) -> None:
        self.params = params
        self.name = params.name
        self.sizes = {
            "public_key": params.public_key_bytes,
            "secret_key": params.secret_key_bytes,
            "signature": params.padded_signature_bytes,
        }
        self._keys = KeyReader(__package__, params.name, params.check_key)
        self.operations = {
            KEYGEN: Operation(
                interface.FALCON_KEYGEN,
                params.logn,
                words_for(params.public_key_bytes) * WORD_BYTES + params.secret_key_bytes,
                _MAX_KEYGEN_CYCLES,
            ),
            EXPAND: Operation(
                interface.FALCON_EXPAND_PRIVKEY,
                params.logn,
                params.expanded_key_bytes,
                _MAX_EXPAND_CYCLES,
            ),
            SIGN: Operation(
                interface.FALCON_SIGN,
                params.logn,
                params.ct_signature_bytes,
                _MAX_SIGN_CYCLES,
                key_bytes=params.expanded_key_bytes,
            ),
            VERIFY: Operation(
                interface.FALCON_VERIFY,
                params.logn,
                0,
                _MAX_VERIFY_CYCLES,
                reads_secrets=False,
                key_bytes=params.public_key_bytes,
            ),
        }

    @property
    def variants(self) -> tuple[Variant, ...]:
        n, compressed = self.params.n, _COMPRESSED_BYTES[self.params.logn]
        return (
            Variant(f"Falcon-{n}", compressed, Format.COMPRESSED, "PQFPGA_FALCON_ENVELOPE"),
            Variant(f"Falcon-padded-{n}", self.sizes["signature"], Format.PADDED),
        )

    def framing(self, options: Options) -> Framing:
        name = options.get("format")
        if name is None:
            return Framing()
        if not isinstance(name, str) or name not in FORMATS:
            raise ValueError(f"unknown signature format {name!r}; choose from {', '.join(FORMATS)}")
        return Framing(format=FORMATS[name])

    def randomness(self, options: Options) -> Randomness:
        if "nonce" not in options or "seed" not in options:
            raise TypeError(f"a {self.name} known answer needs both nonce= and seed=")
        return Randomness(as_bytes(options["seed"], "seed"), as_bytes(options["nonce"], "nonce"))

    def raw_key(self, key: bytes, kind: KeyKind) -> bytes:
        if len(key) != self.params.key_bytes(kind):
            return self._keys.raw_key(key, kind, None)
        self.params.check_key(key, kind)
        return key
