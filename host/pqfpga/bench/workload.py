"""The inputs of a benchmark. Item i is the same however many are asked for."""

import hashlib
import itertools
from abc import ABC, abstractmethod
from collections.abc import Iterator
from pathlib import Path
from typing import ClassVar

from .. import families
from ..runtime.scheme import EXPAND, KEYGEN, SIGN, VERIFY
from .peers import Peer

OPERATIONS = (KEYGEN, EXPAND, SIGN, VERIFY)
BATCHED = (SIGN, VERIFY)

# The length of NIST's first message, which published figures use too.
MESSAGE_BYTES = 33
MAX_BATCH = 4096


class Workload(ABC):
    """How one scheme is measured. Its keys need no IP, since an overlay may lack key generation."""

    description: ClassVar[str]
    default_count: ClassVar[int]
    max_count: ClassVar[int]
    # Whether "sign" starts from an expanded key, or from the encoded secret key.
    signs_expanded: ClassVar[bool]
    # What to install when there is no peer, if a package has the scheme.
    peer_package: ClassVar[str | None] = None
    # Whether peer_from_source can build it from PQClean's source.
    is_in_pqclean: ClassVar[bool] = True

    def __init__(self, scheme: str) -> None:
        self.scheme = scheme

    @abstractmethod
    def keygen_cases(self) -> Iterator[tuple[bytes, str]]:
        """Seeds, each with the SHA-256 in hexadecimal of the public key that it must give."""

    @abstractmethod
    def key_pair(self, run: int) -> tuple[bytes, bytes]:
        """The public and the secret key of a run of any other operation."""

    def peer_from_source(self, source: Path) -> Peer:
        """The fastest code in this copy of PQClean that the processor runs."""
        raise ValueError(f"PQClean has no {self.scheme}")

    def peer_from_package(self) -> Peer | None:
        """None if the package is absent, or its release lacks the scheme."""
        return None


class SeededWorkload(Workload):
    """For a scheme whose keys the host can make: a seeded pair for each run."""

    @abstractmethod
    def pair_of_seed(self, seed: bytes) -> tuple[bytes, bytes]: ...

    def seed(self, run: int) -> bytes:
        return hashlib.shake_256(b"key %d" % run).digest(families.find(self.scheme).seed_bytes)

    def keygen_cases(self) -> Iterator[tuple[bytes, str]]:
        for run in itertools.count():
            yield self.seed(run), hashlib.sha256(self.key_pair(run)[0]).hexdigest()

    def key_pair(self, run: int) -> tuple[bytes, bytes]:
        return self.pair_of_seed(self.seed(run))


def workload_of(scheme: str) -> Workload:
    benchmark: type[Workload] = families.family_of(scheme).part("bench")
    return benchmark(families.find(scheme).name)


def messages(run: int, batch: int) -> list[bytes]:
    return [hashlib.shake_256(b"%d %d" % (run, i)).digest(MESSAGE_BYTES) for i in range(batch)]


def signer_seeds(scheme: str, run: int, batch: int) -> list[bytes]:
    """Those of the keys of a run in which each item has its own."""
    size = families.find(scheme).seed_bytes
    return [hashlib.shake_256(b"key %d %d" % (run, i)).digest(size) for i in range(batch)]
