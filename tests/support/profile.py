"""What the contract tests need to know of a family, beyond what its schemes say themselves.

tests/NAME/profile.py holds one Profile, under the family's name in capitals. No field has a
default, so a family states even that it has nothing to declare.
"""

import functools
import hashlib
import random
import zlib
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from enum import Enum
from typing import Any, NamedTuple

from pqflow.build.knobs import kernel_of
from pqfpga import Accelerator
from pqfpga.kat import unchecked
from pqfpga.runtime.expanded_key import copy_words
from pqfpga.runtime.family import Family
from pqfpga.runtime.interface import BUS_BUFFER_WORDS, Status
from pqfpga.runtime.scheme import EXPAND, KEYGEN, SIGN, VERIFY, Operation, Scheme
from pqplatform.overlay import shipped_overlays
from tests.support.planted import Change
from tests.support.records import Job

UNKNOWN_FLAG = 0x80


class Keys(NamedTuple):
    public: bytes
    secret: bytes
    expanded: bytes | None  # as the signer reads it, if the family has an expander


class Case(NamedTuple):
    """A call that an IP accepts, and the status that each of its jobs must get."""

    jobs: list[Job]
    key: bytes | None
    statuses: list[Status]
    is_long: bool = False  # millions of cycles, which is too many for the RTL


class Budget(NamedTuple):
    """How many hostile calls an operation gets. It takes some 30 to meet every refusal."""

    csim_calls: int
    rtl_calls: int
    fuzzer_corpus: int
    fuzzer_runs: int


class Timing(Enum):
    CONSTANT = "every secret takes the same cycles"
    SAME_MEAN = "the cycles vary with the job's randomness, and their mean not with the key"
    # Not for a signer. Memcheck still holds all but the declassified values.
    SHOWS_REJECTIONS = "the cycles show how many candidates the secret gave"


class Secrecy(NamedTuple):
    """What an operation that has a secret may show, and faults that make it show more."""

    timing: Timing
    # Parts of the names of the files that address a ROM or a RAM with a secret.
    secret_addresses: Sequence[str]
    # The streams, and the number of Keccak cores, that end with public data made from the secret.
    public_streams: Set[str]
    public_cores: int
    secret_jump: Change  # for memcheck to find
    missing_wipe: Change  # of a static variable


class Leftovers(NamedTuple):
    """The public data that the family's IPs do not clear. All but `streams` are patterns."""

    variables: Sequence[str]  # mangled names in C++
    arrays: Sequence[str]  # paths in the RTL
    # What not even a blank call clears.
    streams: Set[str]
    cores: Sequence[str]
    # The static arrays that a knob leaves unused, so that an optimiser removes them.
    unused_with_knobs: Sequence[str]

    def together_with(self, other: "Leftovers") -> "Leftovers":
        both = zip(self, other, strict=True)
        return Leftovers(*(type(ours)([*ours, *theirs]) for ours, theirs in both))


class Campaign(NamedTuple):
    """Bit flips in the RTL of the smallest scheme's signer."""

    randomness: Mapping[str, bytes]  # with which the signature takes few attempts
    # A pattern of arrays. A flip in their first word, half way through, spoils the signature.
    vital_arrays: str
    flips: int
    outcomes: Set[str]  # that so many flips give, beside "unaffected" and "withheld"


class Stages(NamedTuple):
    """Of the signer, for the test of its switching activity."""

    reads_the_key: str
    see_no_secret: Set[str]


class CBinding(NamedTuple):
    """What host/c/pqfpga_NAME.h has of its own. Members are as in ctypes's `_fields_`."""

    # Those of a job between `message_bytes` and what the driver sets. Arrays are its randomness.
    sign_members: Sequence[tuple[str, type]]
    # Those between `message_bytes` and `signature`.
    verify_members: Sequence[tuple[str, type]]
    # The usual value of the argument before the jobs, or None if there is no such argument.
    option: int | None


@functools.cache
def accelerator(scheme: str) -> Accelerator:
    return Accelerator(scheme, backend="csim")


def flipped(data: bytes, bit: int) -> bytes:
    changed = bytearray(data)
    changed[bit // 8] ^= 1 << bit % 8
    return bytes(changed)


def resealed(expanded: bytes) -> bytes:
    """An altered expanded key with a sound checksum, so that it gets into the signer's datapath."""
    return expanded[:-8] + zlib.crc32(expanded[:-8]).to_bytes(8, "little")


@functools.cache
def keys_of(scheme: Scheme, seed: bytes) -> Keys:
    acc = accelerator(scheme.name)
    public, secret = unchecked.keygen(acc, seed)
    if EXPAND not in scheme.operations:
        return Keys(public, secret, None)
    return Keys(public, secret, copy_words(acc.expand_privkey(secret)).tobytes())


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Profile(ABC):
    """A `role` is the name of an operation. A `parameter_set` is the word that selects a scheme in
    its verifier, which is also what the family's C functions take.
    """

    family: Family  # whose schemes go from the smallest to the largest
    budgets: Mapping[str, Budget]  # of every operation
    secrecy: Mapping[str, Secrecy]  # of every operation that reads a secret
    leftovers: Leftovers
    campaign: Campaign
    stages: Stages
    c_binding: CBinding
    # The bytes of an encoded secret key in which any value gives a key for the same public key.
    # Negative ones count from its end.
    free_key_bytes: range
    # The kinds of file, in test_file_tables.py's words, whose bytes may fit another kind too. Each
    # makes other families' files harder to tell, so it needs a reason: other software writes it.
    colliding_rows: Set[str]
    # Options, beside none, that both signing and verifying take.
    options: Sequence[Mapping[str, object]]
    # If the signer takes millions of cycles to give up on a damaged key: what makes it do so soon.
    fewer_attempts: Change | None

    @abstractmethod
    def randomness(self, parameter_set: int, draw: random.Random) -> dict[str, bytes]:
        """The options of sign_known_answer."""

    @abstractmethod
    def signing_job(self, parameter_set: int, message: bytes, options: Mapping[str, Any]) -> Job:
        """As docs/ip.md has it, from the options of sign_known_answer that sound_job is given.

        With the signature for its blob, and no nonce, it is the verifier's job.
        """

    @abstractmethod
    def unusual_job(self, role: str, parameter_set: int, draw: random.Random) -> Job:
        """One of any kind that the IP takes. It need not succeed."""

    @abstractmethod
    def cases(self, role: str, parameter_set: int, secret: int) -> dict[str, Case]:
        """A call for each way in which an operation with a secret ends, by name.

        The first has one job, which succeeds. `secret` numbers the secrets: calls that differ in
        it must agree in all that the key makes public and the IP's time or state may show.
        """

    @abstractmethod
    def public_prefix(self, key: bytes) -> int:
        """How many bytes are no secret at the start of an encoded or an expanded secret key."""

    def flushing_zeros(self, top: str, parameter_set: int) -> int:
        """How many spare words an IP with a secret zeroes, if it is given that many."""
        return BUS_BUFFER_WORDS

    # All the rest follows from the schemes.

    def __repr__(self) -> str:
        return self.name

    @property
    def name(self) -> str:
        return self.family.name

    @property
    def schemes(self) -> dict[int, Scheme]:
        return {scheme.verifying.parameter_set: scheme for scheme in self.family.schemes}

    @property
    def smallest(self) -> int:
        return next(iter(self.schemes))

    @property
    def largest(self) -> int:
        return next(reversed(self.schemes))

    @property
    def roles(self) -> list[str]:
        return list(self.family.schemes[0].operations)

    @property
    def secret_roles(self) -> list[str]:
        return [role for role in self.roles if self.operation(role).reads_secrets]

    @property
    def tops(self) -> list[str]:
        return [ip.name for ip in self.family.schemes[0].ips]

    @property
    def all_tops(self) -> list[str]:
        """With those that stand in for others."""
        return [*self.tops, *(ip.name for ip in self.family.schemes[0].stand_ins)]

    def scheme(self, parameter_set: int | None = None) -> Scheme:
        """By default the smallest, here and below."""
        return self.schemes[self.smallest if parameter_set is None else parameter_set]

    def operation(self, role: str, parameter_set: int | None = None) -> Operation:
        return self.scheme(parameter_set).operations[role]

    def top(self, role: str) -> str:
        return self.operation(role).ip.name

    def roles_of(self, top: str) -> list[str]:
        return [role for role in self.roles if self.operation(role).among([top])]

    def knobs(self, top: str) -> list[tuple[str, ...]]:
        """The macros of each build of it, beside the default, that a shipped overlay has."""
        ips = (ip for overlay in shipped_overlays() for ip in overlay.ips)
        return sorted({tuple(kernel_of(ip).defines) for ip in ips if ip.top == top and ip.knobs})

    def seed(self, label: str, parameter_set: int | None = None) -> bytes:
        """A seed for key generation."""
        return hashlib.shake_256(label.encode()).digest(self.scheme(parameter_set).seed_bytes)

    def keys(self, parameter_set: int, number: int = 0) -> Keys:
        """One of a seeded sequence of valid keys."""
        return keys_of(self.scheme(parameter_set), self.seed(f"key {number}", parameter_set))

    def signing_key(self, parameter_set: int, number: int = 0) -> bytes:
        """That secret key in the form that the library signs with, and no key generation."""
        return self.scheme(parameter_set).signing_key(*self.keys(parameter_set, number)[:2])

    def sound_keys(self, role: str, parameter_set: int, number: int = 0) -> list[bytes | None]:
        """That key in each form that the operation takes as its `key` argument."""
        keys = self.keys(parameter_set, number)
        if role != SIGN:
            return [keys.public if role == VERIFY else None]
        encoded = [keys.secret] if self.scheme(parameter_set).signs_encoded_keys else []
        return [keys.expanded, *encoded] if keys.expanded else encoded

    def sound_job(
        self, role: str, parameter_set: int, draw: random.Random, message_bytes: int = 33, **options
    ) -> Job:
        """A job that succeeds under each of sound_keys(). `options` are those of signing."""
        scheme = self.scheme(parameter_set)
        if role == KEYGEN:
            return Job(draw.randbytes(scheme.seed_bytes))
        keys = self.keys(parameter_set)
        if role == EXPAND:
            return Job(keys.secret)
        options |= self.randomness(parameter_set, draw)
        message = draw.randbytes(message_bytes)
        job = self.signing_job(parameter_set, message, options)
        if role == SIGN:
            return job
        signature = accelerator(scheme.name).sign_known_answer(
            self.signing_key(parameter_set), message, **options
        )
        return job._replace(blob=signature, nonce=b"")

    def is_free_byte(self, secret_key: bytes, at: int) -> bool:
        return at in self.free_key_bytes or at - len(secret_key) in self.free_key_bytes

    def first_case(self, role: str, parameter_set: int, secret: int) -> Case:
        return next(iter(self.cases(role, parameter_set, secret).values()))

    def damage_to_key_word(self, role: str, word: int, draw: random.Random) -> int:
        """The bits to flip in a word of the `key` argument."""
        return 1 << draw.randrange(64)
