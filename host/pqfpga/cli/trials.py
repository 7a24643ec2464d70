"""What `pqfpga checklist` tries on one overlay. Each check gives a Finding, or raises.

Every key here is a published one, or comes from a published seed.
"""

import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack
from functools import partial
from typing import NamedTuple

from .. import families
from ..accelerator import Accelerator
from ..backends.board.designs import Design
from ..bench.workload import messages, workload_of
from ..errors import AcceleratorError
from ..kat import plans
from ..kat.answers import OPERATIONS, Mismatch
from ..runtime.scheme import EXPAND, SIGN, VERIFY
from . import cures
from .kat import Outcome, run_plan

# The library gives a shorter call smaller batches than an IP takes.
ITEMS_PER_SIGNER = 512
_SHOWN_MISMATCHES = 5


class Finding(NamedTuple):
    detail: str
    figures: Mapping[str, object] = {}
    # Given if it works, but less well than it should.
    advice: str | None = None


class Trials:
    """The other checks need `identity` to have passed."""

    def __init__(self, design: Design, count: int | None, seconds: float) -> None:
        self._design, self._count, self._seconds = design, count, seconds
        self._open = partial(Accelerator, backend="board", overlay=design.bit)
        found = {scheme: self._operations_of(scheme) for scheme in families.SCHEMES}
        self._operations = {scheme: names for scheme, names in found.items() if names}
        self._first_outcomes: list[Outcome] = []

    def identity(self) -> Finding:
        """The back end checks it when an IP is first used. The answers are judged later."""
        from ..backends.board import loader

        if not self._operations:
            raise AcceleratorError("it has no IP that can give a known answer alone")
        loader.forget_download()
        self._first_outcomes = list(self._outcomes(1))
        for scheme in self._operations:
            # Without a signer, no known answer runs the expander.
            if self._instances(scheme, EXPAND) and SIGN not in self._operations[scheme]:
                with self._open(scheme) as accelerator:
                    accelerator.expand_privkey(workload_of(scheme).key_pair(0)[1]).close()
        detail = f"loaded design {self._design.handoff.design_id:#010x}, and its IPs answer"
        if untried := ", ".join(self._untried()):
            return Finding(
                f"{detail}, except {untried}, which cannot be tried", advice=cures.PARTNER
            )
        return Finding(detail)

    def clock(self) -> Finding:
        """The back end has refused one that is too fast."""
        mhz = self._first_outcomes[-1].accelerator.clock_mhz or 0.0
        closed_mhz = self._design.handoff.clock_mhz
        return Finding(
            f"{mhz:.1f} MHz by its divisors; timing was closed at {closed_mhz:.1f}",
            {"mhz": mhz, "closed_mhz": closed_mhz},
            cures.SLOW_CLOCK if mhz < 0.99 * closed_mhz else None,
        )

    def memory(self) -> Finding:
        from ..backends.board import buffers

        count = buffers.count_available()
        return Finding(
            f"room for {count} of {buffers.MOST_BUFFERS} contiguous buffers",
            {"buffers": count},
            cures.MORE_MEMORY if count < buffers.MOST_BUFFERS else None,
        )

    def known_answers(self) -> Finding:
        checked = _judge(self._outcomes(self._count))
        _judge(self._first_outcomes)  # a fault need not come twice
        counts = ", ".join(f"{count} of {scheme}" for scheme, count in checked.items())
        return Finding(f"records match: {counts}", {"records": checked})

    def batches(self) -> Finding:
        """Only signing and verifying take batches, and each supplies or checks the other."""
        signing = [name for name, ops in self._operations.items() if {SIGN, VERIFY} <= set(ops)]
        if not signing:
            records = sum(sum(_judge(self._outcomes(self._count)).values()) for _ in self._rounds())
            detail = f"it cannot both sign and verify, so {records:,} records were repeated instead"
            return Finding(detail, {"records": records})
        signed: Counter[str] = Counter()
        seconds = dict.fromkeys(signing, 0.0)
        with ExitStack() as stack:
            batches = {scheme: self._batch_of(scheme, stack) for scheme in signing}
            for _ in self._rounds():
                for scheme, batch in batches.items():
                    start = time.monotonic()
                    signed[scheme] += batch()
                    seconds[scheme] += time.monotonic() - start
        return Finding(
            f"{signed.total():,} signatures made and verified in {sum(seconds.values()):.1f} s",
            {"signatures": dict(signed), "seconds": seconds},
        )

    def _rounds(self) -> Iterator[None]:
        end = time.monotonic() + self._seconds
        yield
        while time.monotonic() < end:
            yield

    def _batch_of(self, scheme: str, stack: ExitStack) -> Callable[[], int]:
        accelerator, workload = stack.enter_context(self._open(scheme)), workload_of(scheme)
        public_key, secret_key = workload.key_pair(0)
        expanded = None
        if workload.signs_expanded:
            expanded = stack.enter_context(accelerator.expand_privkey(secret_key))
        signed = messages(0, ITEMS_PER_SIGNER * self._instances(scheme, SIGN))
        # Or a verifier that accepts everything would pass.
        claimed, expected = [*signed[:-1], b"forged"], [True] * (len(signed) - 1) + [False]

        def batch() -> int:
            signatures = accelerator.sign_many(expanded or secret_key, signed)
            if list(accelerator.verify_many(public_key, claimed, signatures)) != expected:
                raise AcceleratorError(f"a wrong answer of {scheme}'s verifier in a full batch")
            return len(signed)

        return batch

    def _outcomes(self, count: int | None) -> Iterator[Outcome]:
        for scheme, operations in self._operations.items():
            # A new key's signature comes from the signer. Without one, the verifier has its own.
            for group in [operations] if SIGN in operations else [[name] for name in operations]:
                yield from run_plan(plans.built_in(scheme, group).limited(count), self._open)

    def _untried(self) -> list[str]:
        """The IPs that no check runs."""
        tried = {
            chosen.ip.name
            for scheme, names in self._operations.items()
            for name, operation in families.find(scheme).operations.items()
            if name in (*names, EXPAND) and (chosen := operation.among(self._design.ip_names))
        }
        return [name for name in self._design.ip_names if name not in tried]

    def _operations_of(self, scheme: str) -> list[str]:
        """Those with known answers that the overlay can run."""
        names = [name for name in OPERATIONS if self._instances(scheme, name)]
        if workload_of(scheme).signs_expanded and not self._instances(scheme, EXPAND):
            return [name for name in names if name != SIGN]
        return names

    def _instances(self, scheme: str, operation: str) -> int:
        found = families.find(scheme).operations.get(operation)
        chosen = found and found.among(self._design.ip_names)
        return len(self._design.handoff.instances(chosen.ip.name)) if chosen else 0


def _judge(outcomes: Iterable[Outcome]) -> dict[str, int]:
    """How many records of each scheme were checked, if all match."""
    checked: Counter[str] = Counter()
    mismatches: dict[str, list[Mismatch]] = {}
    for accelerator, _, report in outcomes:
        checked[accelerator.scheme] += report.checked
        if not report.passed:
            mismatches.setdefault(accelerator.scheme, []).extend(report.mismatches)
    if mismatches:
        causes = [
            f"{scheme}, record {record}: {cause}"
            for scheme, found in mismatches.items()
            for record, cause in found[:_SHOWN_MISMATCHES]
        ]
        counts = (f"{len(found)} of {scheme}" for scheme, found in mismatches.items())
        raise AcceleratorError("; ".join([f"wrong answers: {', '.join(counts)}", *causes]))
    return dict(checked)
