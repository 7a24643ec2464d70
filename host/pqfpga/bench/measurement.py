"""Running one operation again and again, and checking what it gives."""

import hashlib
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from itertools import islice
from typing import TypeVar

from .. import families
from ..accelerator import Accelerator
from ..errors import AcceleratorError
from ..runtime.expanded_key import ExpandedKey
from ..runtime.scheme import VERIFY
from .results import Row
from .workload import BATCHED, MAX_BATCH, Workload, messages, signer_seeds, workload_of

_Value = TypeVar("_Value")
# The arguments of verify_many.
_Signed = tuple[bytes | list[bytes], list[bytes], list[bytes]]


class _Stopwatch:
    """Notes the cycles and wall time of the calls that count, among those that prepare or check."""

    def __init__(self, accelerator: Accelerator) -> None:
        self.accelerator = accelerator
        self.cycles: list[int] = []
        self.seconds: list[float] = []

    def time(
        self, function: Callable[..., _Value], *arguments: object, **options: object
    ) -> _Value:
        simulated = self.accelerator.backend == "rtl"
        if not simulated and not self.seconds:
            function(*arguments, **options)  # the first call loads an overlay or builds a model
        start = time.perf_counter()
        value = function(*arguments, **options)
        if not simulated:
            self.seconds.append(time.perf_counter() - start)
        if self.accelerator.last_cycles is not None:
            self.cycles.append(self.accelerator.last_cycles)
        return value


class _Runs:
    """Each operation's runs, one for each step of its iterator.

    Signing and verifying do not alternate: a board might change its overlay within a timed call.
    """

    def __init__(
        self,
        stopwatch: _Stopwatch,
        assistant: Accelerator,
        count: int,
        batch: int,
        expanded: bool,
        verified: bool,
        own_keys: bool,
    ) -> None:
        self._time, self._measured = stopwatch.time, stopwatch.accelerator
        self._assistant = assistant
        self._workload = workload_of(assistant.scheme)
        self._count, self._batch, self._expanded = count, batch, expanded
        self._verified, self._own_keys = verified, own_keys

    def keygen(self) -> Iterator[None]:
        for seed, digest in islice(self._workload.keygen_cases(), self._count):
            public_key, _ = self._time(self._measured.keygen, seed=seed)
            _require(hashlib.sha256(public_key).hexdigest() == digest, "a key is not its seed's")
            yield

    def expand_privkey(self) -> Iterator[None]:
        for _, secret_key, _ in self._inputs():
            self._time(self._measured.expand_privkey, secret_key).close()
            yield

    def sign(self) -> Iterator[None]:
        signed = []
        for public_key, secret_key, batch in self._inputs():
            with self._signing_key(secret_key) as key:
                made = self._time(self._measured.sign_many, key, batch, verify=self._verified)
            signed.append((public_key, batch, made))
            yield
        for arguments in signed:
            _require(all(self._assistant.verify_many(*arguments)), "a signature does not verify")

    def verify(self) -> Iterator[None]:
        signed = list(self._signed_by_many() if self._own_keys else self._signed_by_one())
        for arguments in signed:
            verdicts = self._time(self._measured.verify_many, *arguments)
            _require(all(verdicts), "a signature does not verify")
            yield

    def _signed_by_one(self) -> Iterator[_Signed]:
        for public_key, secret_key, batch in self._inputs():
            yield public_key, batch, self._assistant.sign_many(secret_key, batch)

    def _signed_by_many(self) -> Iterator[_Signed]:
        for run in range(self._count):
            batch = messages(run, self._batch)
            seeds = signer_seeds(self._assistant.scheme, run, self._batch)
            public_keys, secret_keys = zip(
                *(self._assistant.keygen(seed=seed) for seed in seeds), strict=True
            )
            signed = zip(secret_keys, batch, strict=True)
            yield list(public_keys), batch, [self._assistant.sign(*each) for each in signed]

    def _inputs(self) -> Iterator[tuple[bytes, bytes, list[bytes]]]:
        for run in range(self._count):
            yield *self._workload.key_pair(run), messages(run, self._batch)

    def _signing_key(self, secret_key: bytes) -> AbstractContextManager[ExpandedKey | bytes]:
        if self._expanded:
            return self._assistant.expand_privkey(secret_key)
        return nullcontext(secret_key)


def measure(
    accelerator: Accelerator,
    operation: str,
    *,
    runs: int,
    batch: int = 1,
    expanded: bool | None = None,
    verified: bool = False,
    own_keys: bool = False,
    lacks_ips: bool = False,
    progress: Callable[[], object] = lambda: None,
) -> Row:
    """Make `runs` calls of `batch` items each, and call `progress` after each.

    `expanded` says which form of the key signs, where the scheme's workload is not to decide.
    `verified` adds verifying after signing, which published figures and software leave out.
    `own_keys` gives each item of a verification another key, which the C model makes.
    `lacks_ips` says that the overlay cannot both sign and verify, to make inputs and check answers.
    Signatures take fresh randomness, as in use, so their cycles vary between benchmarks.
    """
    workload = workload_of(accelerator.scheme)
    check_request(workload, operation, runs, batch)
    if own_keys and operation != VERIFY:
        raise ValueError(f"{operation} takes no key for each item")
    expanded = workload.signs_expanded if expanded is None else expanded
    stopwatch = _Stopwatch(accelerator)
    # The C model then does that untimed work, as it does for RTL, which would take far longer.
    apart = lacks_ips or own_keys or accelerator.backend == "rtl"
    helper = Accelerator(accelerator.scheme, backend="csim") if apart else nullcontext(accelerator)
    with helper as assistant:
        all_runs = _Runs(stopwatch, assistant, runs, batch, expanded, verified, own_keys)
        for _ in getattr(all_runs, operation)():
            progress()
    return Row(
        operation,
        batch,
        [cycles / batch for cycles in stopwatch.cycles],
        [seconds / batch for seconds in stopwatch.seconds],
        accelerator.clock_mhz,
    )


def check_request(workload: Workload, operation: str, runs: int, batch: int) -> None:
    if operation not in (known := families.find(workload.scheme).operations):
        raise ValueError(f"unknown operation {operation!r}; choose from {', '.join(known)}")
    if not 1 <= runs <= workload.max_count:
        raise ValueError(
            f"the count for {workload.scheme} must be from 1 to {workload.max_count}, not {runs}"
        )
    if not 1 <= batch <= MAX_BATCH:
        raise ValueError(f"a batch must have from 1 to {MAX_BATCH} items, not {batch}")
    if batch > 1 and operation not in BATCHED:
        raise ValueError(f"{operation} takes no batch")


def _require(holds: bool, fault: str) -> None:
    if not holds:
        raise AcceleratorError(f"{fault}, so its time would mean nothing")
