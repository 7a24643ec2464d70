"""`make run`: the first known answer of each scheme on the simulated RTL, through the driver."""

import contextlib
import multiprocessing
import os
import sys
from collections.abc import Iterator, Sequence

from tabulate import tabulate

from . import baselines, families
from .accelerator import Accelerator
from .backends.simulation import Simulation
from .errors import AcceleratorError
from .families import FAMILIES
from .kat import store
from .kat.lookup import answers_of
from .runtime.expanded_key import ExpandedKey
from .runtime.family import Family
from .runtime.scheme import EXPAND, KEYGEN, SIGN, VERIFY, Scheme

INTRODUCTION = """\
pqfpga: from HLS source to Verilog, simulated cycle by cycle in Verilator.
The only inputs are the seeds and message of each scheme's first known answer.
A first run builds the IPs, which takes some minutes.
"""

CAVEAT = """\
These are cycles in Verilator simulation of one record, start to done with all memory traffic, at
the operator latencies assumed for 250 MHz. No Vitis, Vivado or board was used, and that clock has
not been closed. An operation that retries may be far from its mean, which docs/performance.md has.
Each published figure is the least in docs/internals/measurements.md, and has this standing:"""

GENUINE, TAMPERED = b"pay 10", b"pay 90"

# Each build compiles its simulator on several cores itself.
_MOST_WORKERS = 4

# By operation and scheme.
Cycles = dict[tuple[str, str], int | None]


class CheckFailedError(Exception):
    pass


class Demonstration:
    """The steps for one scheme. Each checks its result, and notes its cycles in `cycles`."""

    def __init__(self, accelerator: Accelerator, cycles: Cycles) -> None:
        self._accelerator = accelerator
        self._cycles = cycles
        self._scheme = families.find(accelerator.scheme)
        self._example = answers_of(accelerator.scheme).example(accelerator.scheme)

    def keygen(self) -> tuple[bytes, bytes]:
        example = self._example
        public_key, secret_key = self._accelerator.keygen(seed=example.seed)
        self._note_cycles(KEYGEN)
        self._check(
            (store.sha256(public_key), store.sha256(secret_key)) == example.key_digests,
            f"{self._scheme.generating.ip.name} reproduces {example.source}'s key pair",
        )
        return public_key, secret_key

    def sign_and_verify(self, public_key: bytes, secret_key: bytes) -> None:
        accelerator, example = self._accelerator, self._example
        # Joined, since a family may otherwise run its key generator to find the public key.
        with self._signing_key(secret_key + public_key) as key:
            # Unverified, so that the cycles are the signer's alone.
            known = accelerator.sign_known_answer(
                key, example.message, verify=False, **example.options
            )
            self._note_cycles(SIGN)
            self._check(
                example.is_signature(known),
                f"{self._scheme.signing.ip.name} reproduces {example.source}'s signature",
            )
            fresh = accelerator.sign(key, GENUINE)
        valid = accelerator.verify(public_key, example.message, known, **example.verify_options)
        self._note_cycles(VERIFY)
        self._check(valid, f"{self._scheme.verifying.ip.name} accepts it")
        genuine, tampered = accelerator.verify_many(public_key, [GENUINE, TAMPERED], [fresh] * 2)
        self._check(genuine, "a signature with fresh randomness verifies")
        self._check(not tampered, "it is rejected for a tampered message")

    @contextlib.contextmanager
    def _signing_key(self, secret_key: bytes) -> Iterator[ExpandedKey | bytes]:
        if EXPAND not in operations_shown(self._scheme):
            yield secret_key
            return
        with self._accelerator.expand_privkey(secret_key) as key:
            self._note_cycles(EXPAND)
            yield key

    def _note_cycles(self, operation: str) -> None:
        self._cycles[operation, self._accelerator.scheme] = self._accelerator.last_cycles

    def _check(self, holds: bool, claim: str) -> None:
        line = f"{self._accelerator.scheme:<12} {self._accelerator.backend:<5} {claim}"
        if not holds:
            raise CheckFailedError(line)
        print(f"ok    {line}", flush=True)


def operations_shown(scheme: Scheme) -> list[str]:
    """Those that run on the RTL. Each IP takes some tens of seconds to build.

    So an expander that signing can do without is left out, and a key generator runs as C++ unless
    there are published cycles to set beside its own.
    """
    is_worth_its_build = {
        KEYGEN: bool(baselines.published(KEYGEN, scheme.name)),
        EXPAND: not scheme.signs_encoded_keys,
    }
    return [name for name in (KEYGEN, EXPAND, SIGN, VERIFY) if is_worth_its_build.get(name, True)]


def _build_quietly(ip_names: Sequence[str]) -> None:
    # The foreground opens these IPs too, and reports any failure then.
    with contextlib.suppress(AcceleratorError, KeyboardInterrupt):
        for name in ip_names:
            Simulation("rtl").find(name, progress=False)


@contextlib.contextmanager
def _background_build(ip_names: Sequence[str]) -> Iterator[None]:
    """Build IPs meanwhile, in order. Opening one before that is over waits at the build cache."""
    # Processes, since the HLS compiler is Python and threads would share one core.
    spawn = multiprocessing.get_context("spawn")
    count = min(len(os.sched_getaffinity(0)), _MOST_WORKERS)
    workers = [
        spawn.Process(target=_build_quietly, args=[ip_names[i::count]]) for i in range(count)
    ]
    with contextlib.ExitStack() as stack:
        for worker in workers:
            worker.start()
            stack.callback(worker.join)
            stack.callback(worker.terminate)
        yield


def _demonstrate(family: Family, cycles: Cycles) -> None:
    if family.caution:
        print(f"note  {family.caution}", flush=True)
    on_rtl = KEYGEN in operations_shown(family.schemes[0])
    for scheme in family.scheme_names:
        with Accelerator(scheme, backend="rtl" if on_rtl else "csim") as accelerator:
            pair = Demonstration(accelerator, cycles).keygen()
        with Accelerator(scheme, backend="rtl") as accelerator:
            Demonstration(accelerator, cycles).sign_and_verify(*pair)


def measure() -> Cycles:
    cycles: Cycles = {}
    ip_names = [
        scheme.operations[name].ip.name
        for scheme in (family.schemes[0] for family in FAMILIES)
        for name in operations_shown(scheme)
    ]
    with _background_build(ip_names):
        # The first build is a long one, so its source is checked before that wait.
        for scheme in FAMILIES[0].scheme_names:
            with Accelerator(scheme, backend="csim") as accelerator:
                Demonstration(accelerator, {}).keygen()
        for family in FAMILIES:
            _demonstrate(family, cycles)
    return cycles


def comparison(cycles: Cycles) -> str:
    """Our cycles beside the fewest published ones, with a note on each source."""
    notes: list[str] = []

    def published(operation: str, scheme: str) -> str:
        if not (figures := baselines.published(operation, scheme)):
            return ""
        design, count = min(figures, key=lambda figure: figure[1])
        if (note := f"{design.standing}: {design.source}") not in notes:
            notes.append(note)
        return f"{count:,} [{notes.index(note) + 1}]"

    rows = [
        (operation, scheme, f"{cycles[operation, scheme]:,}", published(operation, scheme))
        for family in FAMILIES
        for operation in operations_shown(family.schemes[0])
        for scheme in family.scheme_names
    ]
    headings, alignment = ("cycles", "", "pqfpga", "published"), ("left", "left", "right", "right")
    table = tabulate(rows, headings, "plain", disable_numparse=True, colalign=alignment)
    return "\n".join([table, "", CAVEAT, *(f"[{i}] {note}" for i, note in enumerate(notes, 1))])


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
