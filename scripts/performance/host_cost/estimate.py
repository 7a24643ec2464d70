"""The time of each call on a board, estimated: the real library, on AArch64, on guest/model.h.

The fabric's part is the RTL's cycles for that call. The host's is how much longer the model takes
than with a host that takes no time.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from pqflow.errors import FlowError
from pqflow.reports.store import Report
from pqfpga import families
from pqfpga.bench.host_cost import Record
from pqfpga.bench.targets import CLOCK_MHZ, LARGE_BATCH
from pqfpga.runtime.scheme import EXPAND, KEYGEN, SIGN, VERIFY

from ..targets import CASES
from .guests import Caller, Guests
from .plan import WARM_CALLS, Call, Costs, Pace, Session, signing_calls

CALLERS = [Caller("Python", "cached"), Caller("C", "cached"), Caller("C", "uio")]

# All of these are assumed. None was measured on a board.
PROCESSOR_MHZ = 1200
# Instructions a cycle: the one that is reported, and the ends of its range.
HOST_IPC = {"assumed": 0.5, "least": 0.35, "most": 1.0}
# Its tuned loops stay in the caches, so the host's 0.5 would wrong it. The processor allows 2.
SOFTWARE_IPC = {"assumed": 1.0, "least": 0.5, "most": 2.0}
OTHER_COSTS = Costs(
    system_call=3000,
    clock_read=100,
    sleep=60_000,
    register_access=250,
    cache_line=10,
    uncached_write=30,
    uncached_read=150,
)
ASSUMPTIONS = {
    "processor_mhz": PROCESSOR_MHZ,
    "fabric_mhz": CLOCK_MHZ,
    "host_ipc": HOST_IPC,
    "software_ipc": SOFTWARE_IPC,
    "nanoseconds": {name: cost for name, cost in OTHER_COSTS._asdict().items() if cost},
}

# The least share of the fabric's rate that a large batch should reach.
MIN_SHARE = 0.8

_CYCLE_NANOSECONDS = 1e3 / CLOCK_MHZ
_COSTS = [OTHER_COSTS._replace(instruction=1e3 / PROCESSOR_MHZ / ipc) for ipc in HOST_IPC.values()]


class Workload(NamedTuple):
    """A call, and what the RTL takes for it."""

    call: Call
    cycles: float
    overlay: str | None = None
    signers: int = 1


def workloads(record: Report, scheme: str) -> list[Workload]:
    """From the record of cycles."""
    rows = {row["name"]: row for row in record["cycles"] if row["scheme"] == scheme}
    cases = [case for case in CASES if case.scheme == scheme and not case.is_block]
    if missing := [case.section for case in cases if case.name not in rows]:
        raise FlowError(f"first run python -m scripts.performance {missing[0]}")
    alone = {case.operation: rows[case.name]["mean"] for case in cases if case.is_plain}
    signing = [SIGN, VERIFY] if families.find(scheme).signs_encoded_keys else [EXPAND, SIGN, VERIFY]
    steps = {
        "verify": [VERIFY],
        **dict(zip(signing_calls(scheme), (signing, [SIGN, VERIFY]), strict=False)),
        "sign_first": signing,
        "keygen": [KEYGEN],
    }
    paces = {name: Pace(0, cycles * _CYCLE_NANOSECONDS) for name, cycles in alone.items()}
    cycles = {call: sum(alone[name] for name in names) for call, names in steps.items()}
    lone = {call: Workload(Call(call, paces=paces), total) for call, total in cycles.items()}
    if families.find(scheme).public_key_needs_keygen:
        # That tests one candidate, which passes. No recorded run did less.
        finding = rows[KEYGEN]["min"]
        first = Call("sign_first", paces=paces | {KEYGEN: Pace(0, finding * _CYCLE_NANOSECONDS)})
        lone[first.name] = Workload(first, cycles[first.name] + finding)
    return [
        *lone.values(),
        *(_large(rows[case.name], alone) for case in cases if case.batch == LARGE_BATCH),
    ]


def _large(row: Report, alone: Mapping[str, int]) -> Workload:
    """Each IP is as busy as the RTL was. A start costs what a lone item takes beyond the mean."""
    paces = {}
    for operation, work in row["ips"].items():
        start = max(0, alone[operation] - work["busy"] / work["jobs"])
        job = (work["busy"] - start * work["starts"]) / work["jobs"]
        paces[operation] = Pace(start * _CYCLE_NANOSECONDS, job * _CYCLE_NANOSECONDS)
    signs = row["operation"] == SIGN
    return Workload(
        Call(signing_calls(row["scheme"])[-1] if signs else "verify", LARGE_BATCH, paces=paces),
        row["samples"][0] * LARGE_BATCH,
        row["overlay"],
        row["ips"][SIGN]["instances"] if signs else 1,
    )


def estimate(
    guests: Guests, caller: Caller, record: Report, schemes: Sequence[str]
) -> list[Report]:
    groups = [(scheme, group) for scheme in schemes for group in _groups(workloads(record, scheme))]
    sessions = [_session(scheme, group) for scheme, group in groups]
    entries = []
    for (scheme, group), (empty, *regions) in zip(
        groups, guests.time(caller, sessions), strict=True
    ):
        accounts = iter(regions)
        for workload in group:
            free, *timed = (next(accounts) for _ in range(1 + len(_COSTS)))
            place = {"scheme": scheme, **caller._asdict()}
            entries.append(place | _entry(workload, empty["events"]["instruction"], free, timed))
    return entries


def _groups(every: Sequence[Workload]) -> Iterator[list[Workload]]:
    for signers in dict.fromkeys(workload.signers for workload in every):
        yield [workload for workload in every if workload.signers == signers]


def _session(scheme: str, group: Sequence[Workload]) -> Session:
    calls = [workload.call for workload in group]
    again = [call for call in calls if call.name not in ("sign_first", "keygen")]
    warm = [
        *(call._replace(items=min(call.items, 2)) for call in again * WARM_CALLS),
        *calls,
        *again,
    ]
    counted = [call._replace(costs=costs) for call in calls for costs in (Costs(), *_COSTS)]
    return Session(scheme, warm, counted, group[0].signers)


def _entry(workload: Workload, marks: int, free: Report, timed: Sequence[Report]) -> Report:
    """`marks` is the instructions of an empty region, which are the guest's and no user's."""
    fabric = workload.cycles * _CYCLE_NANOSECONDS
    added = [
        account["nanoseconds"] - marks * costs.instruction - free["nanoseconds"]
        for account, costs in zip(timed, _COSTS, strict=True)
    ]
    return {
        "call": workload.call.name,
        "batch": workload.call.items,
        "overlay": workload.overlay,
        "signers": workload.signers,
        # With next to no polling, of which a real wait has as much as it has time for.
        "events": free["events"] | {"instruction": free["events"]["instruction"] - marks},
        "fabric_microseconds": round(fabric / 1e3, 2),
        "microseconds": {
            name: round((fabric + host) / 1e3, 2)
            for name, host in zip(HOST_IPC, added, strict=True)
        },
        "idle": {when: timed[0][when] for when in ("before", "between", "after")},
    }


def share(entry: Record, end: str = "assumed") -> float:
    """Of the fabric's rate."""
    return float(entry["fabric_microseconds"] / entry["microseconds"][end])
