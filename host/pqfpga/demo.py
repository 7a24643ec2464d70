"""`make run`: NIST's first Falcon known answers on the simulated RTL, through the driver."""

import contextlib
import multiprocessing
import os
import sys
from collections.abc import Iterator, Sequence

from . import baselines
from .accelerator import Accelerator
from .backends import SimulatedDevice
from .errors import AcceleratorError
from .expanded_key import ExpandedKey
from .falcon.interface import FALCON_SIGN
from .falcon.params import PARAMETER_SETS
from .kat import falcon, store

OPERATIONS = ("expand_privkey", "sign", "verify")

INTRODUCTION = """\
pqfpga: Falcon from HLS source to Verilog, simulated cycle by cycle in Verilator.
The inputs are record 0 of NIST's known-answer tests. A first run builds the IPs.
"""

CAVEAT = """\
These are cycles in Verilator simulation of one record, start to done with all memory traffic, at
the operator latencies assumed for 250 MHz. No Vitis, Vivado or board was used, and that clock has
not been closed. The published figures were not read in the papers themselves:"""

Cycles = dict[tuple[str, str], int | None]


class CheckFailedError(Exception):
    pass


class Demonstration:
    """The steps for one scheme. Each checks its result, and notes its cycles in `cycles`."""

    def __init__(self, accelerator: Accelerator, cycles: Cycles) -> None:
        self._accelerator = accelerator
        self._cycles = cycles
        self._record = store.load_first_record(accelerator.scheme)
        self._official = store.load_digests(accelerator.scheme).records[0]

    def verify_stored(self) -> None:
        record = self._record
        _, signature = falcon.detach(record.sm)
        valid = self._accelerator.verify(record.pk, record.msg, signature)
        self._note_cycles("verify")
        self._check(valid, "falcon_verify accepts the stored signature")
        self._check(
            store.RecordDigests.of(record) == self._official,
            "that signature and its keys have NIST's digests",
        )

    def expand(self) -> ExpandedKey:
        key = self._accelerator.expand_privkey(self._record.sk)
        self._note_cycles("expand_privkey")
        return key

    def sign(self, key: ExpandedKey) -> None:
        accelerator, record = self._accelerator, self._record
        drawn = falcon.randomness(record.seed)
        known = accelerator.sign_known_answer(
            key, record.msg, nonce=drawn.nonce, seed=drawn.sign_seed, format="compressed"
        )
        self._note_cycles("sign")
        self._check(
            store.sha256(falcon.attach(record.msg, known)) == self._official.sm,
            "falcon_expand_privkey and falcon_sign reproduce NIST's signature",
        )
        fresh = accelerator.sign(key, b"pay 10")
        genuine, tampered = accelerator.verify_many(record.pk, [b"pay 10", b"pay 90"], [fresh] * 2)
        self._check(genuine, "a signature with fresh randomness verifies")
        self._check(not tampered, "it is rejected for a tampered message")

    def _note_cycles(self, operation: str) -> None:
        self._cycles[operation, self._accelerator.scheme] = self._accelerator.last_cycles

    def _check(self, holds: bool, claim: str) -> None:
        line = f"{self._accelerator.scheme:<12} {claim}"
        if not holds:
            raise CheckFailedError(line)
        print(f"ok    {line}", flush=True)


def _build_quietly(ip_name: str) -> None:
    # The first result is waiting on the foreground's build, so that one goes first.
    os.nice(10)
    # The foreground opens this IP too, and reports any failure then.
    with contextlib.suppress(AcceleratorError, KeyboardInterrupt):
        SimulatedDevice("rtl", ip_name, progress=False).close()


@contextlib.contextmanager
def _background_build(ip_name: str) -> Iterator[None]:
    """Build an IP meanwhile. Opening it before that is over waits at the build cache."""
    # A process, since the HLS compiler is Python and a thread would not get the second core.
    process = multiprocessing.get_context("spawn").Process(target=_build_quietly, args=[ip_name])
    process.start()
    try:
        yield
    finally:
        process.terminate()
        process.join()


def measure() -> Cycles:
    """Run every step, in the order that needs each IP as late as possible."""
    cycles: Cycles = {}
    with contextlib.ExitStack() as stack:
        stack.enter_context(_background_build(FALCON_SIGN.name))
        demonstrations = [
            Demonstration(stack.enter_context(Accelerator(scheme, backend="rtl")), cycles)
            for scheme in PARAMETER_SETS
        ]
        for demonstration in demonstrations:
            demonstration.verify_stored()
        keys = [stack.enter_context(demonstration.expand()) for demonstration in demonstrations]
        for demonstration, key in zip(demonstrations, keys, strict=True):
            demonstration.sign(key)
    return cycles


def comparison(cycles: Cycles) -> str:
    """Our cycles beside the published ones, with a numbered note on each source."""
    sources = [*baselines.HLS, *baselines.HAND_WRITTEN]

    def published(group: Sequence[baselines.Baseline], operation: str, scheme: str) -> str:
        for baseline in group:
            if operation in baseline.cycles:
                return f"{baseline.cycles[operation][scheme]:,} [{sources.index(baseline) + 1}]"
        return ""

    rows = [("cycles", "", "pqfpga", "published HLS", "published RTL")]
    rows += [
        (
            operation,
            scheme,
            f"{cycles[operation, scheme]:,}",
            published(baselines.HLS, operation, scheme),
            published(baselines.HAND_WRITTEN, operation, scheme),
        )
        for operation in OPERATIONS
        for scheme in PARAMETER_SETS
    ]
    table = ["{:<16}{:<12}{:>10}{:>17}{:>17}".format(*row).rstrip() for row in rows]
    notes = [f"[{i}] {b.standing}: {b.source}" for i, b in enumerate(sources, start=1)]
    return "\n".join([*table, "", CAVEAT, *notes])


def main() -> int:
    print(INTRODUCTION, flush=True)
    try:
        cycles = measure()
    except CheckFailedError as failure:
        print(f"FAIL  {failure}")
        return 1
    except (AcceleratorError, OSError, ValueError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    print(f"\n{comparison(cycles)}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
