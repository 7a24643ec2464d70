"""ML-DSA's IPs, the options of its calls, and the forms of its keys."""

from ..keyfiles.exact import KeyReader
from ..runtime.messages import as_bytes
from ..runtime.options import Options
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
    StandIn,
)
from . import interface
from .interface import SEED_BYTES
from .keys import public_key_of
from .message import framing_of
from .options import OPTION_TYPES
from .params import Params

# The longest wait for one job, many times what ML-DSA-87 takes, so that only a fault reaches it.
_MAX_CYCLES = 200_000
# The signer gives up by itself, and the low-memory one needs under 20,000 cycles an attempt.
_MAX_SIGN_CYCLES = interface.MAX_ATTEMPTS * 40_000


class MlDsa(Scheme):
    seed_bytes = SEED_BYTES
    option_types = OPTION_TYPES

    def __init__(self, params: Params) -> None:
        self.params = params
        self.name = params.name
        self.sizes = {
            "public_key": params.public_key_bytes,
            "secret_key": params.secret_key_bytes,
            "signature": params.signature_bytes,
        }
        self._keys = KeyReader(__package__, params.name, params.check_key)
        level = params.level
        pair_bytes = params.public_key_bytes + params.secret_key_bytes
        self.operations = {
            KEYGEN: Operation(
                interface.MLDSA_KEYGEN,
                level,
                pair_bytes,
                _MAX_CYCLES,
                stand_ins=(StandIn(interface.MLDSA_UNIFIED, interface.SELECT_KEYGEN),),
            ),
            EXPAND: Operation(
                interface.MLDSA_EXPAND_PRIVKEY, level, params.expanded_key_bytes, _MAX_CYCLES
            ),
            SIGN: Operation(
                interface.MLDSA_SIGN,
                level,
                params.signature_bytes,
                _MAX_SIGN_CYCLES,
                key_bytes=params.expanded_key_bytes,
                stand_ins=(StandIn(interface.MLDSA_UNIFIED),),
            ),
            VERIFY: Operation(
                interface.MLDSA_VERIFY,
                level,
                0,
                _MAX_CYCLES,
                reads_secrets=False,
                key_bytes=params.public_key_bytes,
                stand_ins=(
                    StandIn(interface.MLDSA_UNIFIED, interface.SELECT_VERIFY),
                    StandIn(interface.MLDSA_BOOT_VERIFY),
                ),
            ),
        }

    def framing(self, options: Options) -> Framing:
        return framing_of(options)

    def randomness(self, options: Options) -> Randomness:
        if "seed" not in options:
            raise TypeError(f"an {self.name} known answer needs seed=, which is rnd")
        return Randomness(as_bytes(options["seed"], "seed"))

    def raw_key(self, key: bytes, kind: KeyKind) -> bytes:
        return self.key_for(None, key, kind)

    def key_for(self, framing: Framing | None, key: bytes, kind: KeyKind) -> bytes:
        if len(key) in self.params.key_lengths(kind):
            return key
        return self._keys.raw_key(key, kind, framing)

    def explain_secret_key(self, key: bytes) -> None:
        public_key_of(self.params, key)
