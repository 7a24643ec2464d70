"""HAWK's IPs, and the options of its calls. host/c/pqfpga_hawk.c lays out its jobs."""

from ..runtime.messages import as_bytes
from ..runtime.options import Options
from ..runtime.registers import WORD_BYTES, words_for
from ..runtime.scheme import (
    KEYGEN,
    PLAIN,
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
from .options import OPTION_TYPES
from .params import Params

# The longest wait for one job, several times what degree 1024 can take, so that only a fault
# reaches it. More than half of the solver's runs give a key, so 128 all fail once in 2^128 times.
_MAX_KEYGEN_CYCLES = interface.MAX_CANDIDATES * 10_000 + 128 * 4_000_000
_MAX_SIGN_CYCLES = interface.MAX_ATTEMPTS * 50_000
_MAX_VERIFY_CYCLES = 200_000


class Hawk(Scheme):
    option_types = OPTION_TYPES
    public_key_needs_keygen = True

    def __init__(self, params: Params) -> None:
        self.params = params
        self.name = params.name
        self.seed_bytes = params.kgseed_bytes
        self.sizes = {
            "public_key": params.public_key_bytes,
            "secret_key": params.secret_key_bytes,
            "signature": params.signature_bytes,
        }
        pair_bytes = words_for(params.public_key_bytes) * WORD_BYTES + params.secret_key_bytes
        self.operations = {
            KEYGEN: Operation(interface.HAWK_KEYGEN, params.logn, pair_bytes, _MAX_KEYGEN_CYCLES),
            SIGN: Operation(
                interface.HAWK_SIGN,
                params.logn,
                params.signature_bytes,
                _MAX_SIGN_CYCLES,
                key_bytes=params.secret_key_bytes,
            ),
            VERIFY: Operation(
                interface.HAWK_VERIFY,
                params.logn,
                0,
                _MAX_VERIFY_CYCLES,
                reads_secrets=False,
                key_bytes=params.public_key_bytes,
            ),
        }

    @property
    def variants(self) -> tuple[Variant, ...]:
        signature_bytes = self.params.signature_bytes
        return (Variant(f"Hawk-{self.params.n}", signature_bytes, envelope="PQFPGA_HAWK_ENVELOPE"),)

    def framing(self, options: Options) -> Framing:
        return PLAIN

    def randomness(self, options: Options) -> Randomness:
        if "seed" not in options:
            raise TypeError(
                f"a {self.name} known answer needs seed=, "
                f"of one or more units of {self.params.signing_unit_bytes} bytes"
            )
        return Randomness(as_bytes(options["seed"], "seed"))

    def raw_key(self, key: bytes, kind: KeyKind) -> bytes:
        self.params.check_length(key, kind)
        return key
