"""Seeds that take key generation and signing down their rare branches, with digests for answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ...accelerator import Accelerator
from ...kat import store
from ...kat.answers import Check
from ...kat.drbg import NIST_RECORDS
from ...kat.rare import RARE_CASES, Case, CaseCheck
from ..keys import key_pair_of
from ..params import PARAMETER_SETS


@dataclass(frozen=True, repr=False)
class RareCase(Case):
    seed: bytes
    # SHA-256 of "pk" and "sk", or else of the "signature" of what follows.
    digests: Mapping[str, str]
    message: bytes = b""
    context: bytes = b""
    rnd: bytes = b""

    def operations_among(self, asked: Sequence[str]) -> list[str]:
        if "signature" not in self.digests:
            return [name for name in asked if name == "keygen"]
        # Its key's seed has no answer of its own, and is checked through the signature.
        return list(asked) if "sign" in asked else []

    def check(self, scheme: str, asked: Sequence[str]) -> Check:
        return RareCheck(scheme, self, asked)


def load(scheme: str) -> list[RareCase]:
    document = store.load(scheme, RARE_CASES)
    try:
        return [_case(*each) for each in enumerate(document["cases"], NIST_RECORDS)]
    except (KeyError, TypeError, ValueError):
        raise store.damaged(scheme, RARE_CASES) from None


def _case(number: int, entry: Mapping[str, Any]) -> RareCase:
    answers = ("signature",) if "signature" in entry else ("pk", "sk")
    inputs = ("message", "context", "rnd") if "signature" in entry else ()
    return RareCase(
        number,
        entry["why"],
        bytes.fromhex(entry["seed"]),
        {name: entry[name] for name in answers},
        *(bytes.fromhex(entry[name]) for name in inputs),
    )


class RareCheck(CaseCheck):
    def __init__(self, scheme: str, case: RareCase, asked: Sequence[str]) -> None:
        super().__init__(case, asked)
        self._params = PARAMETER_SETS[scheme]
        self._case = case
        self._pair: tuple[bytes, bytes] | None = None
        self._signature = b""

    def keygen(self, accelerator: Accelerator) -> None:
        self._pair = accelerator.keygen(seed=self._case.seed)
        self._compare("pk", self._pair[0], "keygen: the public key")
        self._compare("sk", self._pair[1], "keygen: the secret key")

    def sign(self, accelerator: Accelerator) -> None:
        case = self._case
        try:
            # The answer is the check, and an overlay may have no verifier.
            self._signature = accelerator.sign_known_answer(
                self._keys()[1], case.message, verify=False, seed=case.rnd, context=case.context
            )
        except ValueError as error:
            self.fail(f"sign: {error}")
        else:
            self._compare("signature", self._signature, "sign: the signature")

    def verify(self, accelerator: Accelerator) -> None:
        if not self._signature:
            # Signing failed, and has said so.
            return
        case, signature = self._case, self._signature
        # The last byte is padding, or else the end of the hints' stream.
        altered = signature[:-1] + bytes([signature[-1] ^ 1])
        is_valid, is_altered_valid = accelerator.verify_many(
            self._keys()[0], [case.message] * 2, [signature, altered], context=case.context
        )
        if not is_valid:
            self.fail("verify: a valid signature was rejected")
        if is_altered_valid:
            self.fail("verify: the signature was accepted with its last byte changed")

    def _keys(self) -> tuple[bytes, bytes]:
        """The keygen IP's, or the host's if that did not run."""
        if self._pair is None:
            self._pair = key_pair_of(self._params, self._case.seed)
        return self._pair

    def _compare(self, name: str, value: bytes, what: str) -> None:
        self.compare(value, self._case.digests.get(name), what)
