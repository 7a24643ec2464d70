"""The page's sections with a table for each run: area, loops and latency."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from pqflow.reports import kinds, store, summary
from pqflow.reports.both_flows import LoopPair, loops_table
from pqflow.reports.document import Cell, Section, Table, number
from pqflow.reports.figures import Loop
from pqflow.reports.page.overview import RESOURCE_HEADINGS, origin
from pqflow.reports.runs import Run
from pqflow.reports.store import RESOURCES, Report
from pqplatform.boards import BOARDS

MOST_OPEN_ROWS = 30
_MOST_MODULES = 16


def by_run(title: str, tables: Sequence[Table], *notes: str) -> Section | None:
    """Only the first table is open, which is that of the newest run, unless it is long."""
    folded = [
        replace(table, folded=index > 0 or len(table.rows) > MOST_OPEN_ROWS)
        for index, table in enumerate(tables)
    ]
    return Section(title, notes=notes, tables=folded) if tables else None


def area(runs: Sequence[Run]) -> Section | None:
    tables = [_modules(run) for run in runs if run.synthesis and run.synthesis["modules"]]
    notes = ["A row counts all instances of a module, with the modules inside it, so rows overlap."]
    if any(row[0].startswith("pq_") for table in tables for row in table.rows):
        notes.append(
            "Modules named pq_ are the open flow's own: pq_axi_master is the bus port, pq_control "
            "the registers, and others the operators, RAMs and queues. Brackets mark variants."
        )
    return by_run("Area by module", tables, *notes)


def _modules(run: Run) -> Table:
    report = run.parts["synthesis"]
    modules = sorted(report["modules"], key=lambda each: -each["instances"] * each["total"]["lut"])
    rows = []
    for module in modules[:_MOST_MODULES]:
        lut, *others = (module["instances"] * module["total"][name] for name in RESOURCES)
        name = module["name"].removeprefix(f"{run.top}_")
        name = "the whole IP" if module["name"] == run.top else name
        share = lut / report["lut"] if report["lut"] else 0
        amounts = Cell(number(lut), share=min(share, 1)), *map(number, others)
        rows.append([name, number(module["instances"]), *amounts])
    notes = []
    if hidden := len(modules) - len(rows):
        which = "module is" if hidden == 1 else "modules are"
        notes.append(f"{hidden:,} smaller {which} only in report.json.")
    if path := report["deepest_path"]:
        notes.append(
            f"Deepest logic in {report['tool']}'s netlist, by the open flow's delay model: "
            f"{report['logic_depth_ns']:.2f} ns, from {path['start']} to {path['end']}."
        )
    if period := report["estimated_period_ns"]:
        notes.append(f"{report['tool']} estimates a clock period of {period:g} ns.")
    caption = f"{run.setting}. Area {origin(run, 'synthesis')}."
    return Table(
        caption, ["Module", "Copies", *RESOURCE_HEADINGS], rows, notes=notes, subject=run.title
    )


def loops(runs: Sequence[Run]) -> Section | None:
    tables = [
        _loops(run, part) for run in runs if (part := run.scheduled_in) and run.schedule["loops"]
    ]
    note = (
        "The initiation interval, II, is the cycles from the start of one iteration to the next. "
        "The depth is the cycles of one iteration."
    )
    return by_run("Loops and their II", tables, note)


def _loops(run: Run, part: str) -> Table:
    copies = Counter(Loop(**entry) for entry in run.schedule["loops"])
    rows = [
        [
            Cell(loop.label + (f" ×{count}" if count > 1 else ""), _place(loop)),
            Cell(number(loop.ii), tone="bad" if _is_missed(loop, run) else ""),
            number(loop.depth),
        ]
        for loop, count in sorted(copies.items(), key=lambda each: -(each[0].ii or 0))
    ]
    intervals = [loop.ii for loop in copies.elements() if loop.ii]
    highest = f", the highest II is {max(intervals)}" if intervals else ""
    missed = ", and an II is MISSED" if run.misses else ""
    scheduler = run.parts[part]["tool"] if run.flow == "vitis" else "the open flow's compiler"
    caption = (
        f"{run.setting}. {len(intervals)} of {copies.total()} loops pipelined{highest}{missed}. "
        f"Scheduled {origin(run, part, scheduler)}."
    )
    notes = [f"Warning: {warning}" for warning in dict.fromkeys(run.schedule["warnings"])]
    return Table(caption, ["Loop", "II", "Depth"], rows, notes=notes, subject=run.title)


def _place(loop: Loop) -> str:
    return ", ".join(filter(None, (f"in {loop.function}", loop.location)))


def _is_missed(loop: Loop, run: Run) -> bool:
    """Vitis names the loop. The open flow gives its line, which other instances share."""
    starts = f"{loop.function}/{loop.label}: ", f"{loop.location}: II="
    named = [miss for miss in run.misses if miss.startswith(starts)]
    return any(f"with II={loop.ii}:" in miss or "violation" in miss for miss in named)


def latency(runs: Sequence[Run]) -> Section | None:
    tables = []
    for run in runs:
        if run.simulation:
            caption = f"{run.setting}. Cycles {origin(run, 'simulation')}."
            tables.append(replace(kinds.table(caption, run.simulation), subject=run.title))
        if (report := run.synthesis) and report["latency"] is not None:
            caption = f"{run.setting}. The worst case, as estimated {origin(run, 'synthesis')}."
            rows = [["any", number(report["latency"])]]
            tables.append(Table(caption, ["Calls", "Cycles"], rows, subject=run.title))
    note = "A kind of call is the scalar arguments that the bench gives, and the result."
    return by_run("Latency by kind of call", tables, note)


def both_flows(comparisons: Sequence[Report]) -> Section | None:
    def loop(entry: Report | None) -> Loop | None:
        return Loop(**entry) if entry else None

    tables = []
    for each in comparisons:
        pairs = [
            LoopPair(loop(pair["open"]), loop(pair["vitis"]), pair["worse"], pair["verdict"])
            for pair in each["loops"]
        ]
        table = loops_table(each["tool"], pairs)
        design = "{name} ({board}, assumed {assumed_clock_mhz:g} MHz)".format(**each)
        stale = "".join(f"; the {flow} flow's figures are STALE" for flow in each["stale"])
        tables.append(replace(table, caption=f"{design}{stale}: {table.caption}"))
    note = "Each flow's last synthesis, so run both again after an edit."
    return Section("Vitis beside the open flow", notes=[note], tables=tables) if tables else None


def fit(runs: Sequence[Run]) -> Section | None:
    tables = [_fit(run) for run in runs if run.synthesis]
    return by_run("Share of each board", tables)


def _fit(run: Run) -> Table:
    used, rows = store.area_of(run.parts["synthesis"]), []
    for name, board in BOARDS.items():
        lacking, shares = used.exceeding(board.resources), summary.shares(used, board)
        cells = (Cell(f"{shares[each]:.1%}", share=min(shares[each], 1)) for each in RESOURCES)
        rows.append([name.upper(), *cells, f"NO: {', '.join(lacking)}" if lacking else "yes"])
    caption = f"{run.setting}. Area {origin(run, 'synthesis')}."
    return Table(caption, ["Board", *RESOURCE_HEADINGS, "Fits"], rows, subject=run.title)
