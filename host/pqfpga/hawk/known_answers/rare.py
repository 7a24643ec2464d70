"""Inputs that take each of the three operations down its rare branches."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

from ...accelerator import Accelerator
from ...kat import store, unchecked
from ...kat.answers import Check
from ...kat.drbg import NIST_RECORDS
from ...kat.rare import RARE_CASES, AnswersWithCases, Case, CaseCheck, Forgery
from ..params import PARAMETER_SETS


@dataclass(frozen=True, repr=False)
class RareKey(Case):
    seed: bytes
    public_digest: str
    secret_digest: str

    def operations_among(self, asked: Sequence[str]) -> list[str]:
        return [name for name in asked if name == "keygen"]

    def check(self, scheme: str, asked: Sequence[str]) -> Check:
        return _KeyCheck(self, asked)


class _KeyCheck(CaseCheck):
    def __init__(self, case: RareKey, asked: Sequence[str]) -> None:
        super().__init__(case, asked)
        self._case = case

    def keygen(self, accelerator: Accelerator) -> None:
        public_key, secret_key = accelerator.keygen(seed=self._case.seed)
        self.compare(public_key, self._case.public_digest, "keygen: the public key")
        self.compare(secret_key, self._case.secret_digest, "keygen: the secret key")


@dataclass(frozen=True, repr=False)
class RareSignature(Case):
    secret_key: bytes
    message: bytes
    seed: bytes
    digest: str

    def operations_among(self, asked: Sequence[str]) -> list[str]:
        return [name for name in asked if name == "sign"]

    def check(self, scheme: str, asked: Sequence[str]) -> Check:
        return _SignatureCheck(self, asked)


class _SignatureCheck(CaseCheck):
    def __init__(self, case: RareSignature, asked: Sequence[str]) -> None:
        super().__init__(case, asked)
        self._case = case

    def sign(self, accelerator: Accelerator) -> None:
        case = self._case
        # The answer is the check, so the signer runs alone, and nothing reads the public key.
        no_key = bytes(PARAMETER_SETS[accelerator.scheme].public_key_bytes)
        try:
            signature = unchecked.sign_known_answer(
                accelerator, no_key, case.secret_key, case.message, seed=case.seed
            )
        except ValueError as error:
            self.fail(f"sign: {error}")
        else:
            self.compare(signature, case.digest, "sign: the signature")


def cases_in(lists: Mapping[str, Any]) -> Iterator[Case]:
    """A verification that has no `pk` has that of the one before it."""
    numbers, data = count(NIST_RECORDS), bytes.fromhex
    for case in lists["keygen"]:
        digests = case["pk_sha256"], case["sk_sha256"]
        yield RareKey(next(numbers), case["why"], data(case["seed"]), *digests)
    for case in lists["sign"]:
        inputs = data(case["sk"]), data(case["msg"]), data(case["seed"])
        yield RareSignature(next(numbers), case["why"], *inputs, case["sig_sha256"])
    public_key = b""
    for case in lists["verify"]:
        if not isinstance(case["valid"], bool):
            raise TypeError
        public_key = data(case["pk"]) if "pk" in case else public_key
        yield Forgery(
            next(numbers),
            case["why"],
            public_key,
            data(case["msg"]),
            data(case["sig"]),
            case["valid"],
            has_suspect_key="key" in case["why"],
        )


class HawkAnswers(AnswersWithCases):
    def cases(self, scheme: str) -> list[Case]:
        document = store.load(scheme, RARE_CASES)
        try:
            return list(cases_in(document))
        except (KeyError, TypeError, ValueError):
            raise store.damaged(scheme, RARE_CASES) from None
