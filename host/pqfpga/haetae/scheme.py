"""HAETAE's IPs, and the options of its calls. host/c/pqfpga_haetae.c lays out its jobs."""

from ..keyfiles.exact import KeyReader
from ..runtime.messages import as_bytes, as_context
from ..runtime.options import Options
from ..runtime.scheme import KEYGEN, SIGN, VERIFY, Framing, KeyKind, Operation, Randomness, Scheme
from . import interface
from .keys import public_key_of
from .options import OPTION_TYPES
from .params import Params

# The longest wait for one job, several times what mode 5 can take, so that only a fault reaches it.
# Key generation and signing give up by themselves.
_MAX_KEYGEN_CYCLES = interface.MAX_CANDIDATES * 5_000
_MAX_SIGN_CYCLES = interface.MAX_ATTEMPTS * 80_000
_MAX_VERIFY_CYCLES = 200_000


class Haetae(Scheme):
    seed_bytes = interface.SEED_BYTES
    option_types = OPTION_TYPES

    def __init__(self, params: Params) -> None:
        self.params = params
        self.name = params.name
        self.sizes = {
            "public_key": params.public_key_bytes,
            "secret_key": params.secret_key_bytes,
            "signature": params.signature_bytes,
        }
        self._keys = KeyReader(__package__, params.name, params.check_length)
        pair_bytes = params.public_key_bytes + params.secret_key_bytes
        self.operations = {
            KEYGEN: Operation(interface.HAETAE_KEYGEN, params.mode, pair_bytes, _MAX_KEYGEN_CYCLES),
            SIGN: Operation(
                interface.HAETAE_SIGN,
                params.mode,
                params.signature_bytes,
                _MAX_SIGN_CYCLES,
                key_bytes=params.secret_key_bytes,
            ),
            VERIFY: Operation(
                interface.HAETAE_VERIFY,
                params.mode,
                0,
                _MAX_VERIFY_CYCLES,
                reads_secrets=False,
                key_bytes=params.public_key_bytes,
            ),
        }

    def framing(self, options: Options) -> Framing:
        return Framing(as_context(options.get("context")))

    def randomness(self, options: Options) -> Randomness:
        if "seed" not in options:
            raise TypeError(f"a {self.name} known answer needs seed=, which is rnd")
        return Randomness(as_bytes(options["seed"], "seed"))

    def raw_key(self, key: bytes, kind: KeyKind) -> bytes:
        if kind == "secret" and len(key) == self.sizes["secret_key"] + self.sizes["public_key"]:
            return self._keys.raw_key(key, kind, None)
        self.params.check_length(key, kind)
        return key

    def explain_secret_key(self, key: bytes) -> None:
        public_key_of(self.params, key)
