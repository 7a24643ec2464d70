"""Falcon's known answers: the records of NIST's .rsp files."""

from collections.abc import Sequence
from dataclasses import replace

from ..accelerator import Accelerator
from ..falcon.params import PARAMETER_SETS
from . import falcon, rsp, store
from .drbg import NIST_RECORDS, nist_inputs
from .family import OPERATIONS, Check, Family, Report, Selection
from .rsp import Record, nist_records

SOURCE = "NIST's KAT"
STORED_ONLY = "only record 0 has stored keys; put keygen and sign in --ops, or give --rsp FILE"


def reproduce(accelerator: Accelerator, record: Record) -> bytes:
    """The signed message that the accelerator makes from a record's key, seed and message."""
    drawn = falcon.randomness(record.seed)
    signature = accelerator.sign_known_answer(
        record.sk,
        record.msg,
        nonce=drawn.nonce,
        seed=drawn.sign_seed,
        format="compressed",
        verify=False,
    )
    return falcon.attach(record.msg, signature)


class _Check(Check):
    """One record on its way through the operations.

    An operation starts from the record's own fields where it has them, so that one fault does not
    show as several.
    """

    def __init__(self, record: Record, official: store.RecordDigests | None) -> None:
        super().__init__(record.count, OPERATIONS)
        self.record = record
        self.official = official
        # The record with what the operations have made in place of its own fields.
        self.made = record
        self.causes += _digest_faults(record, official) if official else []

    def keygen(self, accelerator: Accelerator) -> None:
        pk, sk = accelerator.keygen(seed=falcon.randomness(self.record.seed).keygen_seed)
        self._compare("pk", pk, "keygen: the public key")
        self._compare("sk", sk, "keygen: the secret key")
        self.made = replace(self.made, pk=pk, sk=sk)

    def sign(self, accelerator: Accelerator) -> None:
        try:
            signed = reproduce(accelerator, self._inputs())
        except ValueError as error:
            signed = b""
            self.causes.append(f"sign: {error}")
        else:
            self._compare("sm", signed, "sign: the signature")
        self.made = replace(self.made, sm=signed)

    def verify(self, accelerator: Accelerator) -> None:
        self.causes += _verify_faults(accelerator, self._inputs())

    def _inputs(self) -> Record:
        given, made = self.record, self.made
        return replace(
            given, pk=given.pk or made.pk, sk=given.sk or made.sk, sm=given.sm or made.sm
        )

    def _compare(self, name: str, value: bytes, what: str) -> None:
        if given := getattr(self.record, name):
            if value != given:
                self.causes.append(f"{what} differs from the record's")
        elif not self.official or store.sha256(value) != getattr(self.official, name):
            self.causes.append(f"{what} does not have NIST's digest")


class FalconFamily(Family[Record, _Check]):
    schemes = tuple(PARAMETER_SETS)
    record_type = Record

    def built_in(self, scheme: str, operations: Sequence[str]) -> Selection[Record]:
        if "keygen" not in operations:
            return Selection([store.load_first_record(scheme)], NIST_RECORDS, SOURCE, STORED_ONLY)
        if "verify" in operations and "sign" not in operations:
            raise ValueError(
                f"verify has no {scheme} signatures to check; add sign to --ops, or give --rsp FILE"
            )
        return Selection(nist_records(), NIST_RECORDS, SOURCE)

    def from_rsp(self, scheme: str, records: list[Record]) -> list[Record]:
        return records

    def checks(
        self, scheme: str, records: Sequence[Record], operations: Sequence[str]
    ) -> list[_Check]:
        expected = dict(zip(nist_inputs(), store.load_digests(scheme).records, strict=True))
        return [_Check(record, expected.get((record.seed, record.msg))) for record in records]

    def report(self, scheme: str, checks: Sequence[_Check], operations: Sequence[str]) -> Report:
        report = super().report(scheme, checks, operations)
        official = [check.made for check in checks if check.official]
        report.official = len(official)
        report.notes.append(f"{len(official)} of these compared with the digests of NIST's records")
        regenerated = {record.count: record for record in official}
        if "sign" in operations and sorted(regenerated) == list(range(NIST_RECORDS)):
            digests = store.load_digests(scheme)
            text = rsp.render(digests.title, (regenerated[count] for count in range(NIST_RECORDS)))
            report.whole_file = store.sha256(text) == digests.file_sha256
            has = "has" if report.whole_file else "does NOT have"
            report.notes.append(f"the regenerated file {has} the SHA-256 of NIST's")
        return report


def _digest_faults(record: Record, official: store.RecordDigests) -> list[str]:
    found = store.RecordDigests.of(record)
    return [
        f"the record has NIST's seed and message, but its {name} is not NIST's"
        for name, one, other in zip(official._fields, found, official, strict=True)
        if getattr(record, name) and one != other
    ]


def _verify_faults(accelerator: Accelerator, record: Record) -> list[str]:
    try:
        message, signature = falcon.detach(record.sm)
        # The altered message keeps a verifier that accepts everything from passing.
        genuine, altered = accelerator.verify_many(
            record.pk, [message, message + b"\0"], [signature, signature], format="compressed"
        )
    except ValueError as error:
        return [f"verify: {error}"]
    faults = {
        "verify: sm holds a message other than msg": message != record.msg,
        "verify: the record's signature was rejected": not genuine,
        "verify: the signature was accepted for an altered message": altered,
    }
    return [cause for cause, found in faults.items() if found]
