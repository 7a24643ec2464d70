"""A profile as text and as JSON. docs/internals/simulation.md describes both."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict

from tabulate import tabulate

from pqflow.build.kernel import Kernel
from pqflow.profile.callgrind import Call, CallProfile
from pqflow.profile.cycles import CycleProfile, Usage

FORMAT = 1

# The text leaves out what takes less than this share of the whole; the JSON has it.
_SMALLEST_CYCLES, _SMALLEST_INSTRUCTIONS = 0.001, 0.01
# The figures of a line, and its indented name.
_Row = tuple[Sequence[int | str | None], str]

_MOST_CALLED = 15


def as_json(
    kernel: Kernel,
    clock_mhz: float,
    rtl: CycleProfile,
    c_model: CallProfile | None,
    **about: object,
) -> str:
    """`about` has further keys, which say how the profile was made."""
    fields = {
        "format": FORMAT,
        "top": kernel.top,
        "defines": kernel.defines,
        "assumed_clock_mhz": clock_mhz,
        "call_cycles": rtl.call_cycles,
        "call": rtl.call,
        **about,
        "rtl": asdict(rtl.top),
        "c_model": asdict(c_model) if c_model else None,
    }
    return json.dumps(fields, indent=1) + "\n"


def cycles_text(profile: CycleProfile, clock_mhz: float) -> str:
    calls = len(profile.call_cycles)
    which = f"call {profile.call} of {calls}" if profile.call else f"the sum of {calls} calls"
    header = ("cycles", "share", "stalls", "entries", "trips", "II", "depth")
    return "\n".join(
        [
            f"RTL cycles of {which} (Verilator, {clock_mhz:g} MHz latencies)",
            *_table(
                header,
                "function, loop: or (wait)",
                _usage_rows(profile.top, profile.top.cycles, ""),
            ),
        ]
    )


def calls_text(profile: CallProfile) -> str:
    most_called = list(profile.most_called.items())[:_MOST_CALLED]
    return "\n".join(
        [
            f"Call tree of the unoptimised C model (Callgrind, {profile.tool})",
            *_table(
                ("instructions", "share", "calls"),
                "function",
                _call_rows(profile.top, profile.top.instructions, ""),
            ),
            "",
            "Most-called functions",
            *_table(("calls",), "function", (((calls,), name) for name, calls in most_called)),
        ]
    )


def _table(headings: Sequence[str], last_heading: str, rows: Iterable[_Row]) -> list[str]:
    """The names are added afterwards, since tabulate would strip their indentation."""
    listed = list(rows)
    figures = [[f"{c:,}" if isinstance(c, int) else c for c in cells] for cells, _ in listed]
    lines = tabulate(figures, headings, "plain", disable_numparse=True, stralign="right").split(
        "\n"
    )
    names = [last_heading, *(name for _, name in listed)]
    return [f"{line:{len(lines[0])}}  {name}" for line, name in zip(lines, names, strict=True)]


def _usage_rows(usage: Usage, whole: int, indent: str) -> Iterator[_Row]:
    name = {"function": "{}", "loop": "{}:", "wait": "({})"}[usage.kind].format(usage.name)
    time = (usage.cycles, f"{usage.cycles / whole:.1%}", usage.stalls)
    cells = (*time, usage.entries, usage.trips, usage.ii, usage.depth)
    yield cells, f"{indent}{name}  {usage.location}"
    for part in usage.parts:
        if part.cycles >= whole * _SMALLEST_CYCLES:
            yield from _usage_rows(part, whole, indent + "  ")


def _call_rows(call: Call, whole: int, indent: str) -> Iterator[_Row]:
    share = call.instructions / whole
    yield (call.instructions, f"{share:.1%}", call.calls), indent + call.name
    for callee in call.callees:
        if callee.instructions >= whole * _SMALLEST_INSTRUCTIONS:
            yield from _call_rows(callee, whole, indent + "  ")
