"""Reports of one small kernel from each flow, written into the build folder."""

from pathlib import Path
from types import SimpleNamespace

from pqflow import reports
from pqflow.area.depth import LogicPath
from pqflow.area.estimate import Area, ModuleArea
from pqflow.build.bench import Call
from pqflow.build.kernel import Kernel
from pqflow.reports import provenance, simulations, store, verdicts
from pqflow.reports.figures import Loop
from pqplatform.boards import BOARDS, Resources

SAMPLES = Path(__file__).parent / "samples"
BOARD = BOARDS["zcu104"]
KERNEL = Kernel(Path(__file__), "scale")
CALLS = [Call(90, "n=0, returns 1"), Call(2000, "n=9, returns 0"), Call(2210, "n=9, returns 0")]


def loop(function, label, ii=None, depth=None, line=1):
    return Loop(function, label, f"scale.cpp:{line}", ii is not None, ii, depth)


def design_of(loops=(), warnings=()):
    verilog = "module scale; endmodule"
    return SimpleNamespace(loops=loops, warnings=warnings, verilog=verilog, sources=[], library=[])


def write_open(kernel=KERNEL, loops=None, warnings=(), calls=CALLS, clock_mhz=250):
    loops = loops or [
        loop("scale", "load", 1, 3),
        loop("scale", "rows"),
        loop("row", "columns", 1, 11, 21),
    ]
    design = design_of(loops, warnings)
    used = Resources(1500, 1900, 12, 1.5, 0)
    deepest = LogicPath(1.25, "sum", "total", ["LUT2", "CARRY4"])
    loaded = LogicPath(2.5, "state", "total", ["LUT2"], "enable", 1600)
    area = Area("Yosys 0.69", used, [ModuleArea("scale", 1, used, used)], deepest, loaded)
    path = reports.write_open_report(kernel, BOARD, clock_mhz, design, area)
    with verdicts.at_stake(path, kernel, simulations.STAGE):
        made = provenance.by_open_flow(provenance.made_from([kernel]), design)
        simulations.add(path, simulations.of_calls(calls, made, store.schedule_of(design)))
    return path


def write_vitis():
    synthesis = reports.read_synthesis(SAMPLES / "csynth.xml")
    cosim = reports.read_cosim(SAMPLES / "cosim.rpt")
    path = reports.write_vitis_report(KERNEL, BOARD, 250, synthesis)
    with verdicts.at_stake(path, KERNEL, simulations.STAGE):
        made = provenance.by_vitis(provenance.made_from([KERNEL]), synthesis.tool)
        simulations.add(path, simulations.of_totals(cosim, made))
    return path


def write_overlay():
    implemented = [
        reports.read_utilisation(SAMPLES / "utilisation.rpt"),
        reports.read_timing(SAMPLES / "timing.rpt"),
        reports.read_power(SAMPLES / "power.rpt"),
    ]
    return reports.write_overlay_report("mine", "vitis", BOARD, 300, *implemented, built_mhz=250)


HOSTILE_LABELS = [
    'a_b & 50% #1 <script>, "x" = ../y',
    "../../outside",
    "=1+1",
    "-O3 --fast",
    "@cell",
    r"[1] $x^2$ \input{z} ~|`q''",
    "*",
    "café 中 σ ð 🙂",
    "Base",
    "base",
    "long " * 19 + "label",
]
