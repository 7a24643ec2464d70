"""The two flows side by side: which loops Vitis scheduled worse than the open flow did."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from pqflow.build.kernel import Kernel
from pqflow.reports import provenance, store
from pqflow.reports.document import Table, number
from pqflow.reports.figures import Loop
from pqflow.reports.store import Report
from pqplatform.boards import Board

# Vitis's name for a loop without a label holds its line.
_UNLABELLED = r"VITIS_LOOP_(\d+)_\d+"


@dataclass(frozen=True)
class LoopPair:
    """One of the two is None if that flow has no such loop."""

    open: Loop | None
    vitis: Loop | None
    worse: bool
    verdict: str


def side_by_side(kernel: Kernel, board: Board, clock_mhz: float) -> str | None:
    """Area, and the loops that differ, worst first. None unless both flows have a report."""
    name = store.variant_name(kernel.top, kernel.defines)
    files = [store.path_of(flow, board, clock_mhz, kernel) for flow in store.FLOWS]
    if not all(file.is_file() for file in files):
        return None
    ours, theirs = map(store.load_report, files)
    pairs = compare_loops(ours, theirs)
    figures = [
        [resource, *(number(report[resource]) for report in (ours, theirs))]
        for resource in store.RESOURCES
    ]
    if all(report["cosim"] and report["cosim"]["max"] for report in (ours, theirs)):
        figures.append(["longest call", *(f"{r['cosim']['max']:,}" for r in (ours, theirs))])
    headings = ["", ours["tool"], theirs["tool"]]
    stale = [
        f"STALE: the figures by {report['tool']} are of another source; run that flow again."
        for report in (ours, theirs)
        if report["made"]["sources"] and not provenance.is_of(report["made"], kernel)
    ]
    parts = [Table(f"{name}: the two flows side by side", headings, figures, notes=stale).text()]
    loops = loops_table(theirs["tool"], pairs, with_equal=False)
    return "\n\n".join([*parts, loops.text() if loops.rows else loops.caption])


def loops_table(tool: str, pairs: Sequence[LoopPair], *, with_equal: bool = True) -> Table:
    worse = sum(pair.worse for pair in pairs)
    caption = f"{tool} scheduled {worse} of {len(pairs)} pipelined loops worse than the open flow."
    headings = ["Loop", "Source", "Open II / depth", "Vitis II / depth", "In Vitis"]
    rows = [_row(pair) for pair in pairs if with_equal or pair.verdict != "same"]
    return Table(caption, headings, rows, folded=not worse)


def _row(pair: LoopPair) -> list[str]:
    def schedule(loop: Loop | None) -> str:
        return f"{loop.ii} / {loop.depth or '?'}" if loop and loop.pipelined else "-"

    named = pair.open or pair.vitis
    assert named
    name = f"{named.function}/{named.label}"
    return [name, named.location or "", schedule(pair.open), schedule(pair.vitis), pair.verdict]


def compare_loops(open_report: Report, vitis_report: Report) -> list[LoopPair]:
    """Every loop that either flow pipelined, worst first. Vitis's clones share one partner."""
    ours = list(dict.fromkeys(Loop(**loop) for loop in open_report["loops"]))
    labels = {loop.label for loop in ours}
    matches: list[tuple[Loop | None, Loop | None]] = [
        (_partner(loop, ours, labels), loop)
        for loop in (Loop(**entry) for entry in vitis_report["loops"])
    ]
    matched = {(loop.function, loop.label) for loop, _ in matches if loop}
    matches += [(loop, None) for loop in ours if (loop.function, loop.label) not in matched]
    judged = [
        (*_judge(*match), match)
        for match in matches
        if any(loop and loop.pipelined for loop in match)
    ]
    judged.sort(key=lambda entry: entry[0], reverse=True)
    return [LoopPair(*match, rank > (0, 0), verdict) for rank, verdict, match in judged]


def _judge(ours: Loop | None, theirs: Loop | None) -> tuple[tuple[int, float], str]:
    """A rank, above (0, 0) if Vitis did worse, and the words for it."""
    if ours is None or theirs is None:
        return (0, 0), "not found" if theirs is None else "has no partner"
    if theirs.ii is None:
        return (3, 0), "WORSE: not pipelined"
    if ours.ii is None:
        return (-1, 0), "better: pipelined"
    if theirs.ii > ours.ii:
        return (2, theirs.ii / ours.ii), f"WORSE: II {theirs.ii}, not {ours.ii}"
    if theirs.ii < ours.ii:
        return (-1, 0), f"better: II {theirs.ii}"
    deeper = theirs.depth - ours.depth if theirs.depth and ours.depth else 0
    if deeper > 0:
        return (1, deeper), f"worse: deeper by {deeper}"
    return ((-1, 0), f"better: shallower by {-deeper}") if deeper else ((-2, 0), "same")


def _partner(theirs: Loop, ours: Sequence[Loop], labels: set[str]) -> Loop | None:
    """Of our loops with that label, the one whose function is most like Vitis's module.

    The function need not match at all, since either flow may have inlined it.
    """
    candidates = [loop for loop in ours if _same_label(loop, theirs.label, labels)]
    exact = [loop for loop in candidates if loop.label == theirs.label]
    # Vitis moves a pipelined loop into a module FUNCTION_Pipeline_LABEL.
    module = _words(theirs.function.partition("_Pipeline_")[0].removesuffix("_s"))

    def likeness(loop: Loop) -> tuple[bool, float]:
        function = _words(loop.function.partition("<")[0])
        words = SequenceMatcher(None, _words(loop.function), module).ratio()
        return "_".join(module).startswith("_".join(function)), words

    return max(exact or candidates, key=likeness, default=None)


def _same_label(ours: Loop, label: str, labels: set[str]) -> bool:
    """Vitis flattens a nest into one loop named OUTER_INNER, which is our inner one."""
    if unlabelled := re.search(f"{_UNLABELLED}$", label):
        return (ours.location or "").endswith(f":{unlabelled[1]}")
    outer = label.removesuffix(f"_{ours.label}")
    return label == ours.label or (outer != label and _is_nest(outer, labels))


def _is_nest(name: str, labels: set[str]) -> bool:
    one = "|".join([_UNLABELLED, *map(re.escape, labels)])
    return bool(re.fullmatch(f"(?:{one})(?:_(?:{one}))*", name))


def _words(name: str) -> list[str]:
    """`stage<ns::Layer<256U>, 2U>` as Vitis spells it: stage_Layer_256u_2u."""
    return re.findall(r"[a-z0-9]+", re.sub(r"\w+::", "", name).lower())
