"""A profile as text and as JSON. docs/simulation.md describes both."""

import json
from collections.abc import Iterator
from dataclasses import asdict

from pqflow.build.kernel import Kernel
from pqflow.profile.callgrind import Call, CallProfile
from pqflow.profile.cycles import CycleProfile, Usage

FORMAT = 1

# The text leaves out what takes less than this share of the whole; the JSON has it.
_SMALLEST_CYCLES, _SMALLEST_INSTRUCTIONS = 0.001, 0.01
_MOST_CALLED = 15


def as_json(
    kernel: Kernel, clock_mhz: float, rtl: CycleProfile, c_model: CallProfile | None
) -> str:
    fields = {
        "format": FORMAT,
        "top": kernel.top,
        "defines": kernel.defines,
        "assumed_clock_mhz": clock_mhz,
        "call_cycles": rtl.call_cycles,
        "call": rtl.call,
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
            _usage_row(header, "function, loop: or (wait)"),
            *_usage_lines(profile.top, profile.top.cycles, ""),
        ]
    )


def calls_text(profile: CallProfile) -> str:
    most_called = list(profile.most_called.items())[:_MOST_CALLED]
    return "\n".join(
        [
            f"Call tree of the unoptimised C model (Callgrind, {profile.tool})",
            f"{'instructions':>15}{'share':>8}{'calls':>13}  function",
            *_call_lines(profile.top, profile.top.instructions, ""),
            "",
            "Most-called functions",
            *(f"{calls:>15,}  {name}" for name, calls in most_called),
        ]
    )


def _usage_row(cells: tuple[int | str | None, ...], name: str) -> str:
    texts = (f"{cell:,}" if isinstance(cell, int) else cell or "" for cell in cells)
    widths = (12, 7, 11, 9, 11, 3, 5)
    return " ".join(text.rjust(n) for text, n in zip(texts, widths, strict=True)) + f"  {name}"


def _usage_lines(usage: Usage, whole: int, indent: str) -> Iterator[str]:
    name = {"function": "{}", "loop": "{}:", "wait": "({})"}[usage.kind].format(usage.name)
    time = (usage.cycles, f"{usage.cycles / whole:.1%}", usage.stalls)
    cells = (*time, usage.entries, usage.trips, usage.ii, usage.depth)
    yield _usage_row(cells, f"{indent}{name}  {usage.location}")
    for part in usage.parts:
        if part.cycles >= whole * _SMALLEST_CYCLES:
            yield from _usage_lines(part, whole, indent + "  ")


def _call_lines(call: Call, whole: int, indent: str) -> Iterator[str]:
    share = call.instructions / whole
    yield f"{call.instructions:>15,}{share:>8.1%}{call.calls:>13,}  {indent}{call.name}"
    for callee in call.callees:
        if callee.instructions >= whole * _SMALLEST_INSTRUCTIONS:
            yield from _call_lines(callee, whole, indent + "  ")
