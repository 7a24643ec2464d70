"""The check of NIST's .rsp records, for any scheme. A family supplies only their Layout."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from operator import attrgetter
from typing import Any

from ..accelerator import Accelerator
from . import rsp, rsp_store, store
from .answers import OPERATIONS, Check, Example, KnownAnswers, Report, Selection
from .drbg import NIST_RECORDS, nist_inputs
from .rsp import Record, nist_records

STORED_ONLY = "only record 0 has stored keys; put keygen and sign in --ops, or give --rsp FILE"

Options = Mapping[str, Any]


@dataclass(frozen=True, repr=False)
class Draws:
    """What a scheme takes from the generator that a record's seed starts."""

    keygen_seed: bytes
    # Options of sign_known_answer, for each way of signing that the standard allows and that a
    # file does not declare. The usual one is first.
    signings: Sequence[Options]


@dataclass(frozen=True)
class Layout:
    draws: Callable[[bytes], Draws]
    # From a message and its signature to sm, and back. The latter may raise ValueError.
    attach: Callable[[bytes, bytes], bytes]
    detach: Callable[[bytes], tuple[bytes, bytes]]
    # Of signing and verifying alike.
    options: Options = field(default_factory=dict)
    # Whether the scheme's official file has this layout, and data/ holds its digests.
    has_digests: bool = False
    # Set if sm is a signature of this length and then the message, so that `sig` can stand for it.
    signature_bytes: int | None = None
    # The form in which a record's secret key is given to sign.
    signing_key: Callable[[Record], bytes] = attrgetter("sk")


def signature_first(
    draws: Callable[[bytes], Draws], signature_bytes: int, **options: object
) -> Layout:
    """The layout in which sm is a signature of a fixed length, and then the message."""

    def detach(signed: bytes) -> tuple[bytes, bytes]:
        if len(signed) < signature_bytes:
            raise ValueError(f"sm is shorter than a signature, which has {signature_bytes} bytes")
        return signed[signature_bytes:], signed[:signature_bytes]

    def attach(message: bytes, signature: bytes) -> bytes:
        return signature + message

    return Layout(draws, attach, detach, options, signature_bytes=signature_bytes)


class NistCheck(Check):
    """One record on its way through the operations.

    An operation starts from the record's own fields where it has them, so that one fault does not
    show as several.
    """

    def __init__(
        self, record: Record, layout: Layout, official: rsp_store.RecordDigests | None, author: str
    ) -> None:
        super().__init__(record.count, OPERATIONS)
        self.record = record
        self.official = official
        # The record with what the operations have made in place of its own fields.
        self.made = record
        self._layout, self._author = layout, author
        self.causes += _digest_faults(record, official, author) if official else []

    def keygen(self, accelerator: Accelerator) -> None:
        pk, sk = accelerator.keygen(seed=self._layout.draws(self.record.seed).keygen_seed)
        self._compare("pk", pk, "keygen: the public key")
        self._compare("sk", sk, "keygen: the secret key")
        self.made = replace(self.made, pk=pk, sk=sk)

    def sign(self, accelerator: Accelerator) -> None:
        try:
            signed = self._signed_message(accelerator)
        except ValueError as error:
            signed = b""
            self.causes.append(f"sign: {error}")
        else:
            self._compare("sm", signed, "sign: the signature")
        self.made = replace(self.made, sm=signed)

    def verify(self, accelerator: Accelerator) -> None:
        record = self._inputs()
        try:
            message, signature = self._layout.detach(record.sm)
            # The altered message keeps a verifier that accepts everything from passing.
            genuine, altered = accelerator.verify_many(
                record.pk, [message, message + b"\0"], [signature] * 2, **self._layout.options
            )
        except ValueError as error:
            self.causes.append(f"verify: {error}")
            return
        faults = {
            "verify: sm holds a message other than msg": message != record.msg,
            "verify: the record's signature was rejected": not genuine,
            "verify: the signature was accepted for an altered message": altered,
        }
        self.causes += [cause for cause, found in faults.items() if found]

    def _signed_message(self, accelerator: Accelerator) -> bytes:
        """By the way of signing that gives the answer, or else by the last."""
        record, layout = self._inputs(), self._layout
        for signing in layout.draws(record.seed).signings:
            # The answer is the check, and an overlay may have no verifier.
            signature = accelerator.sign_known_answer(
                layout.signing_key(record), record.msg, verify=False, **signing, **layout.options
            )
            signed = layout.attach(record.msg, signature)
            if self._is_answer("sm", signed):
                break
        return signed

    def _inputs(self) -> Record:
        given, made = self.record, self.made
        return replace(
            given, pk=given.pk or made.pk, sk=given.sk or made.sk, sm=given.sm or made.sm
        )

    def _is_answer(self, name: str, value: bytes) -> bool:
        if given := getattr(self.record, name):
            return bool(value == given)
        return self.official is not None and store.sha256(value) == getattr(self.official, name)

    def _compare(self, name: str, value: bytes, what: str) -> None:
        if not self._is_answer(name, value):
            is_given = getattr(self.record, name)
            fault = (
                "differs from the record's"
                if is_given
                else f"does not have {self._author}'s digest"
            )
            self.causes.append(f"{what} {fault}")


class NistAnswers(KnownAnswers[Record, NistCheck]):
    """Schemes that have .rsp files."""

    record_type = Record
    # Whose answers data/ holds. The seeds and messages are NIST's in any case.
    author = "NIST"
    # Whether that author's file has detached signatures.
    is_detached = False
    # Fields by which its files of some layout that is not NIST's are known, and what to call those.
    foreign_fields: tuple[str, ...] = ()
    foreign_name = ""

    def built_in(self, scheme: str, operations: Sequence[str]) -> Selection[Record]:
        source = f"{self.author}'s KAT"
        if "keygen" not in operations:
            return Selection(
                [rsp_store.load_first_record(scheme)], NIST_RECORDS, source, STORED_ONLY
            )
        if "verify" in operations and "sign" not in operations:
            raise ValueError(
                f"verify has no {scheme} signatures to check; add sign to --ops, or give --rsp FILE"
            )
        return Selection(nist_records(), NIST_RECORDS, source)

    def example(self, scheme: str) -> Example:
        record, digests = nist_records()[0], rsp_store.load_digests(scheme).records[0]
        layout = self.layout(scheme, record)
        draws = layout.draws(record.seed)
        return Example(
            self.author,
            draws.keygen_seed,
            (digests.pk, digests.sk),
            record.msg,
            {**draws.signings[0], **layout.options},
            lambda signature: store.sha256(layout.attach(record.msg, signature)) == digests.sm,
            layout.options,
        )

    @abstractmethod
    def layout(self, scheme: str, record: Record) -> Layout: ...

    def lookalike(self, scheme: str, record: Record) -> str | None:
        """What the record is, if its public key only looks like one of this scheme."""
        return None

    def detached_fault(self, scheme: str, record: Record) -> str | None:
        """Why the record's detached signature, if it has one, cannot stand for sm."""
        if record.detached_bytes is None:
            return None
        due = self.layout(scheme, record).signature_bytes
        if due is None:
            return f"it has a detached sig, but such a record of {scheme} needs smlen and sm"
        if record.detached_bytes != due:
            return f"sig has {record.detached_bytes} bytes, but a signature of {scheme} has {due}"
        return None

    def checks(
        self, scheme: str, records: Sequence[Record], operations: Sequence[str]
    ) -> list[NistCheck]:
        layouts = [self.layout(scheme, record) for record in records]
        known = {}
        if any(layout.has_digests for layout in layouts):
            known = dict(zip(nist_inputs(), rsp_store.load_digests(scheme).records, strict=True))
        return [
            NistCheck(
                r, layout, known.get((r.seed, r.msg)) if layout.has_digests else None, self.author
            )
            for r, layout in zip(records, layouts, strict=True)
        ]

    def report(self, scheme: str, checks: Sequence[NistCheck], operations: Sequence[str]) -> Report:
        report = super().report(scheme, checks, operations)
        official = [check.made for check in checks if check.official]
        report.official = len(official)
        report.notes.append(
            f"{len(official)} of these compared with the digests of {self.author}'s records"
        )
        regenerated = {record.count: record for record in official}
        if "sign" in operations and sorted(regenerated) == list(range(NIST_RECORDS)):
            digests = rsp_store.load_digests(scheme)
            in_order = (regenerated[count] for count in range(NIST_RECORDS))
            text = rsp.render(digests.title, in_order, detached=self.is_detached)
            report.whole_file = store.sha256(text) == digests.file_sha256
            has = "has" if report.whole_file else "does NOT have"
            report.notes.append(f"the regenerated file {has} the SHA-256 of {self.author}'s")
        return report


def _digest_faults(record: Record, official: rsp_store.RecordDigests, author: str) -> list[str]:
    found = rsp_store.RecordDigests.of(record)
    in_the_file = {} if record.detached_bytes is None else {"sm": "sig"}
    return [
        f"the record has NIST's seed and message, but its {in_the_file.get(name, name)} "
        f"is not {author}'s"
        for name, one, other in zip(official._fields, found, official, strict=True)
        if getattr(record, name) and one != other
    ]
