"""What the security tests need to know of a family of schemes. families.py lists them."""

import functools
import random
import zlib
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import NamedTuple

from pqflow.build.kernel import Kernel
from pqflow.build.knobs import kernel_of
from pqfpga import Accelerator, families
from pqfpga.kat import unchecked
from pqfpga.runtime.expanded_key import ExpandedKey
from pqfpga.runtime.interface import Status
from pqfpga.runtime.records import Job, Operation
from pqplatform.overlay import load_overlay

UNKNOWN_FLAG = 0x80


class Keys(NamedTuple):
    public: bytes
    secret: bytes
    expanded: bytes


class Case(NamedTuple):
    """A call that an IP accepts, and the status that each of its jobs must get."""

    jobs: list[Job]
    key: bytes | None
    statuses: list[Status]
    is_long: bool = False  # millions of cycles, which is too many for the RTL


@functools.cache
def accelerator(scheme: str) -> Accelerator:
    return Accelerator(scheme, backend="csim")


def signer_of(overlay: str) -> Kernel:
    return kernel_of(next(ip for ip in load_overlay(overlay).ips if ip.top.endswith("_sign")))


def words_of(key: ExpandedKey) -> bytes:
    return key._open_words().tobytes()


def resealed(expanded: bytes) -> bytes:
    """An altered expanded key with a sound checksum, so that it gets into the signer's datapath."""
    return expanded[:-8] + zlib.crc32(expanded[:-8]).to_bytes(8, "little")


@functools.cache
def keys_of(scheme: str, seed: bytes) -> Keys:
    # Falcon's labels are too short for the seeds of real keys.
    public, secret = unchecked.keygen(accelerator(scheme), seed)
    return Keys(public, secret, words_of(accelerator(scheme).expand_privkey(secret)))


class Family(ABC):
    """`parameter_set` is always the IPs' first scalar argument, and `top` one of the four IPs."""

    name: str
    # The scheme of each parameter set, the smallest first.
    schemes: Mapping[int, str]
    # Each signer that is shipped beside the default one, by the name of its tests.
    other_signers: Mapping[str, Kernel]

    def __init__(self) -> None:
        self.keygen, self.expand, self.sign, self.verify = self.tops = tuple(
            f"{self.name}_{role}" for role in ("keygen", "expand_privkey", "sign", "verify")
        )
        self.smallest = next(iter(self.schemes))

    def operation(self, top: str, parameter_set: int) -> Operation:
        scheme = families.find(self.schemes[parameter_set])
        operations = (scheme.generating, scheme.expanding, scheme.signing, scheme.verifying)
        return operations[self.tops.index(top)]

    def keys(self, parameter_set: int, number: int = 0) -> Keys:
        """One of a seeded sequence of valid keys."""
        return keys_of(self.schemes[parameter_set], self.seed(f"key {number}"))

    def sound_keys(self, top: str, parameter_set: int) -> list[bytes | None]:
        """The first of those keys, in each form that the IP takes as its `key` argument."""
        keys = self.keys(parameter_set)
        return [{self.sign: keys.expanded, self.verify: keys.public}.get(top)]

    @abstractmethod
    def seed(self, label: str) -> bytes:
        """A seed for key generation."""

    @abstractmethod
    def randomness(self, draw: random.Random) -> dict[str, bytes]:
        """The options of sign_known_answer."""

    @abstractmethod
    def sound_job(self, top: str, parameter_set: int, draw: random.Random) -> Job:
        """A job that succeeds under each of sound_keys()."""

    @abstractmethod
    def unusual_job(self, top: str, parameter_set: int, draw: random.Random) -> Job:
        """One of any kind that the IP takes. It need not succeed."""

    @abstractmethod
    def cases(self, top: str, parameter_set: int, secret: int) -> dict[str, Case]:
        """By name, a call for each way to end. `secret` is 0 or 1, for two sets of secrets."""

    @abstractmethod
    def public_bytes(self, top: str, key: bytes | None) -> tuple[int, int]:
        """How many bytes are no secret at the start of a sound job's blob, and of the key."""

    def damage_to_key_word(self, top: str, word: int, draw: random.Random) -> int:
        """The bits to flip in a word of the `key` argument."""
        return 1 << draw.randrange(64)
