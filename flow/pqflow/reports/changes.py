"""What a rerun has changed, in its inputs and in its figures."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from pqflow.reports import kinds, provenance, store
from pqflow.reports.document import number
from pqflow.reports.runs import Run, some
from pqflow.reports.store import Report

_MOST_LINES = 12  # of loops, and of kinds of call


def previous(run: Run, earlier: Sequence[Run]) -> Run | None:
    """The same design if it has run, or else the last run of its top in that flow."""
    alike = [each for each in earlier if (each.top, each.flow) == (run.top, run.flow)]
    comparable = [each for each in alike if each.parts.keys() & run.parts.keys()]
    return max(comparable, key=lambda each: (each.key == run.key, each.at), default=None)


def describe(old: Run, new: Run) -> list[str]:
    """`new` has only the parts that have just been made."""
    pairs = [(old.parts[name], part) for name, part in new.parts.items() if name in old.parts]
    alike = old.without(old.parts.keys() - new.parts.keys())
    old = alike if alike.scheduled_in else old
    causes = [*_files(pairs), *_settings(old, new), *_tools(pairs)]
    effects = [*_some_lines(_loops(old, new)), *_some_lines(_cycles(old, new)), *_area(old, new)]
    date = max(was["made"]["at"] or "" for was, _ in pairs)
    since = f"the run of {provenance.local_time(date)}" if date else "an undated run"
    if not causes and not effects:
        return [f"{new.top}: nothing has changed since {since}"]
    lines = [*causes, *(effects or ["no figure has changed"])]
    return [f"{new.top}: since {since}", *(f"  {line}" for line in lines)]


def _files(pairs: Sequence[tuple[Report, Report]]) -> Iterator[str]:
    if not all(was["made"]["sources"] for was, _ in pairs):
        yield "files: that run did not record its source"
        return
    verbs: dict[str, dict[str, None]] = {"edited": {}, "added": {}, "dropped": {}}
    for pair in pairs:
        old, new = (provenance.files_of(part["made"]) for part in pair)
        for file in sorted(old.keys() | new.keys()):
            if old.get(file) != new.get(file):
                verb = "added" if file not in old else "edited" if file in new else "dropped"
                verbs[verb][_short(file)] = None
    yield from (f"files {verb}: {some(list(files), 8)}" for verb, files in verbs.items() if files)


def _short(file: str) -> str:
    path, here = Path(file), Path.cwd()
    return str(path.relative_to(here) if path.is_relative_to(here) else path)


def _settings(old: Run, new: Run) -> Iterator[str]:
    for name, was, value in _differences(_knobs(old), _knobs(new)):
        yield f"knob {name}: {was or 'default'} -> {value or 'default'}"
    if (old.board, old.assumed_clock_mhz) != (new.board, new.assumed_clock_mhz):
        was, value = (f"{run.board} at {run.assumed_clock_mhz:g} MHz" for run in (old, new))
        yield f"board and clock: {was} -> {value}"
    ips = [_ips(run) for run in (old, new)]
    if all(ips) and ips[0] != ips[1]:
        yield f"IPs: {ips[0]} -> {ips[1]}"


def _knobs(run: Run) -> dict[str, str]:
    knobs = (define.removeprefix("PQFPGA_").partition("=") for define in run.defines)
    return {name: value or "defined" for name, _, value in knobs}


def _ips(run: Run) -> str:
    ips = (run.synthesis and run.synthesis["ips"]) or {}
    return ", ".join(f"{count} {name}" for name, count in ips.items())


def _tools(pairs: Sequence[tuple[Report, Report]]) -> Iterable[str]:
    lines = []
    for old, new in pairs:
        was, now = ([part["tool"], *part["made"]["compilers"]] for part in (old, new))
        lines += [f"tool: {a} -> {b}" for a, b in zip(was, now, strict=False) if a != b]
    return dict.fromkeys(lines)


def _loops(old: Run, new: Run) -> Iterator[str]:
    if not (old.scheduled_in and new.scheduled_in):
        return
    for name, was, now in _differences(_intervals(old), _intervals(new)):
        yield f"II of {name}: {was or 'no such loop'} -> {now or 'no such loop'}"


def _intervals(run: Run) -> dict[str, str]:
    """Not by line, which an edit moves. The copies of a loop count as one."""
    found = defaultdict(set)
    for loop in run.schedule["loops"]:
        found[f"{loop['function']}/{loop['label']}"].add(loop["ii"] or 0)
    return {
        name: " and ".join(str(ii or "not pipelined") for ii in sorted(intervals))
        for name, intervals in found.items()
    }


def _cycles(old: Run, new: Run) -> Iterator[str]:
    if not (old.simulation and new.simulation):
        return
    if kinds.kinds_of(old) and kinds.kinds_of(new):
        was, now = ({kinds.name_of(k): k for k in kinds.kinds_of(run)} for run in (old, new))
    else:
        was, now = ({"all calls": run.simulation} for run in (old, new) if run.simulation)
    for name in sorted(was.keys() & now.keys(), key=lambda name: (-(now[name]["max"] or 0), name)):
        spreads = [[each[name][key] for key in ("min", "mean", "max")] for each in (was, now)]
        if spreads[0] == spreads[1]:
            continue
        if all(len(set(spread)) == 1 for spread in spreads):
            yield f"cycles of {name}: {_change(spreads[0][0], spreads[1][0])}"
        else:
            before, after = (" / ".join(map(number, spread)) for spread in spreads)
            yield f"cycles of {name}, min / mean / max: {before} -> {after}"
    for verb, names in (("no longer", was.keys() - now.keys()), ("now also", now.keys() - was)):
        if names:
            yield f"the bench {verb} calls: {some([f'({name})' for name in sorted(names)], 3)}"


def _area(old: Run, new: Run) -> Iterator[str]:
    if not (old.synthesis and new.synthesis):
        return
    for name in (*store.RESOURCES, "built_mhz"):
        if old.synthesis[name] != new.synthesis[name]:
            heading = name.upper() if name in store.RESOURCES else "MHz built"
            yield f"{heading}: {_change(old.synthesis[name], new.synthesis[name])}"


def _change(was: float, now: float) -> str:
    share = f" ({now / was - 1:+.1%})" if was and now else ""
    return f"{number(was)} -> {number(now)}{share}"


def _differences(
    old: Mapping[str, str], new: Mapping[str, str]
) -> Iterator[tuple[str, str | None, str | None]]:
    names = (name for name in {**old, **new} if old.get(name) != new.get(name))
    return ((name, old.get(name), new.get(name)) for name in names)


def _some_lines(lines: Iterable[str]) -> list[str]:
    listed = list(lines)
    more = len(listed) - _MOST_LINES
    return [*listed[:_MOST_LINES], f"and {more:,} more such"] if more > 1 else listed
