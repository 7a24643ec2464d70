"""The stage that takes an IP into the user's own design."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

from pqflow.build.kernel import Kernel
from pqflow.cli import open_stages
from pqflow.cli.console import say
from pqflow.cli.flows import Flow
from pqflow.cli.request import Request, Target
from pqflow.compiler import Design
from pqflow.deliverable import calls, enclosures
from pqflow.deliverable.area import recorded_area
from pqflow.deliverable.bench import bench_files, takes
from pqflow.deliverable.header import c_header
from pqflow.deliverable.packaging import packaging_files
from pqflow.deliverable.readme import Export, readme
from pqflow.errors import BuildError, MissingToolError
from pqflow.vendor import export, ip, open_ip, registers
from pqflow.vendor.fit import Fit, judge_fit
from pqflow.vendor.launchers import find_vivado
from pqflow.vendor.workspace import Files


def export_folder(request: Request, target: Target) -> Path:
    return Path(request.options.export, target.kernel.top)


def export_part(request: Request) -> str:
    return request.options.part or request.board.part


def export_ip(flow: Flow, request: Request, target: Target) -> None:
    kernel, top = target.kernel, target.kernel.top
    part, folder = export_part(request), export_folder(request, target)
    recorded, why_no_bench = _calls(kernel)  # first, since it is quick and may fail
    has_warned = request.options.csynth or request.options.cosim
    is_open = flow is open_stages
    design = open_stages.compile_target(target, warn=not has_warned) if is_open else None
    if design:
        files, register_map = _open_ip(target, design, part), registers.register_map(design)
    else:
        files = flow.package(request, target, part)
        register_map = _packaged_registers(files, top)
    if not all(takes(register_map, call) for call in recorded):
        recorded, why_no_bench = (), "the IP's registers do not match the arguments of its calls"
    exported = Export(
        top=top,
        module=f"{top}_ip" if design else top,
        by_vitis=design is None,
        part=part,
        clock_mhz=target.clock_mhz,
        defines=kernel.defines,
        registers=register_map,
        fit=_fit(flow, request, target, design),
        family=enclosures.family_of(kernel),
        calls=recorded,
        why_no_bench=why_no_bench,
    )
    files = {**_companions(exported), **files}
    files["README.md"] = readme(exported, files).encode()
    export.deliver(folder, files, _description(flow, exported))
    _announce(exported, folder, is_packaged=ip.COMPONENT in files)


def _calls(kernel: Kernel) -> tuple[Sequence[calls.Call], str]:
    """Those of the bench, or else why there are none."""
    program = calls.program_of(kernel)
    if program is None:
        return (), f"pqfpga has no test vectors for {kernel.top}"
    try:
        return calls.record(kernel, program), ""
    except MissingToolError as error:
        return (), str(error)


def _open_ip(target: Target, design: Design, part: str) -> Files:
    top = target.kernel.top
    constraint = open_ip.clock_constraint(top, target.clock_mhz)
    verilog = open_ip.verilog_files(top, design)
    files = {**verilog, **constraint, **packaging_files(top, design, part)}
    try:
        find_vivado()
    except MissingToolError as error:
        say(f"{top}: not packaged for Vivado's catalogue, because {error}")
        return files
    return {**files, **open_ip.package(top, design, part, constraint)}


def _packaged_registers(files: Files, top: str) -> list[registers.Register]:
    """Empty for a kernel with other buses: a map that we cannot give must not cost the IP."""
    try:
        ip.check_usual_buses(files, top)
        return registers.packaged_register_map(files, top)
    except BuildError as error:
        say(f"{top}: exported without a register map: {error}")
        return []


def _fit(flow: Flow, request: Request, target: Target, design: Design | None) -> Fit:
    part = export_part(request)
    # Vitis has just synthesised for that part, and would do it again for the board's.
    on_part = replace(request, board=replace(request.board, part=part))
    try:
        used, tool = (design and recorded_area(design)) or flow.area(on_part, target)
    except MissingToolError as error:
        return Fit(None, f"may or may not fit the {part}: {error}")
    return judge_fit(used, part, tool)


def _companions(exported: Export) -> Files:
    top = exported.top
    files = {"LICENSE": enclosures.licence()}
    if exported.registers:
        files[f"c/{top}_registers.h"] = c_header(top, exported.registers).encode()
    if exported.family:
        files |= enclosures.driver_and_manuals(exported.family)
    if exported.calls:
        files |= bench_files(exported.module, exported.registers, exported.calls)
    return files


def _description(flow: Flow, exported: Export) -> dict[str, object]:
    fit = exported.fit
    return {
        "top": exported.top,
        "flow": flow.NAME,
        "part": exported.part,
        "assumed_clock_mhz": exported.clock_mhz,
        "defines": list(exported.defines),
        "fits": fit.fits,
        "area": {"tool": fit.tool, **asdict(fit.used)} if fit.used else None,
    }


def _announce(exported: Export, folder: Path, *, is_packaged: bool) -> None:
    untried = ", which is untried on Vitis's Verilog" if exported.by_vitis else ""
    lines = [
        exported.fit.verdict,
        *exported.fit.cautions,
        f"exported to {folder}; start with its README.md",
        f"`make sim` there runs its bench{untried}"
        if exported.calls
        else f"it has no bench, because {exported.why_no_bench}",
        f"add {folder.parent} to your project's IP repositories"
        if is_packaged
        else f"its top module is {exported.module}, and its package.tcl packages it in Vivado",
    ]
    for line in lines:
        say(f"{exported.top}: {line}")
