"""What the command line asks for, with every name looked up."""

import argparse
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pqflow import paths
from pqflow.build import doubles
from pqflow.build.includes import code_of
from pqflow.build.kernel import SOURCE_SUFFIXES, Bench, Kernel, project_bench, project_tops
from pqflow.build.knobs import buildable_overlay, kernel_of, knob_names
from pqflow.errors import FlowError
from pqplatform import paths as platform_paths
from pqplatform.boards import BOARDS, Board
from pqplatform.overlay import Overlay, OverlayIp, shipped_overlays

DEFAULT_BOARD = "zcu104"

_HEADER_SUFFIXES = (".h", ".hh", ".hpp", ".hxx")


@dataclass(frozen=True)
class Target:
    kernel: Kernel  # with the knobs among its defines
    bench: Bench | None  # None only for a --src without --tb
    clock_mhz: float

    @property
    def required_bench(self) -> Bench:
        if self.bench is None:
            raise FlowError(f"simulating {self.kernel.source} needs --tb")
        return self.bench


@dataclass(frozen=True)
class Bitstream:
    overlay: Overlay
    targets: tuple[Target, ...]  # one for each of the overlay's IPs


@dataclass(frozen=True)
class Request:
    options: argparse.Namespace
    board: Board
    clock_mhz: float
    targets: tuple[Target, ...] = ()
    bitstreams: tuple[Bitstream, ...] = ()  # with -v 1


def resolve(options: argparse.Namespace) -> Request:
    board = BOARDS[options.board or DEFAULT_BOARD]
    clock_mhz = options.clock or board.clock_mhz
    if options.top is None:
        return Request(options, board, clock_mhz)
    knobs = knobs_of(options)
    for folder in options.include_dirs:
        if not folder.is_dir():
            raise FlowError(f"there is no include folder {folder}")
    if options.src:
        overlay = _overlay_of([options.top], board, clock_mhz)
        target = Target(_own_kernel(options, knobs), _own_bench(options), clock_mhz)
        bitstreams = [Bitstream(overlay, (target,))]
    else:
        overlays = _overlays(options, board, clock_mhz)
        _require_knobs(dict(options.knob), [ip.top for overlay in overlays for ip in overlay.ips])
        bitstreams = [_bitstream(overlay, knobs, options) for overlay in overlays]

    targets = tuple(dict.fromkeys(t for bitstream in bitstreams for t in bitstream.targets))
    for target in targets:
        # The option is checked even where no IP has doubles.
        for cycles in {doubles.cycles_of(target.kernel), options.double_cycles}:
            if cycles is not None:
                doubles.require_possible(cycles, target.clock_mhz)
    for given, flag in ((options.tb, "--tb"), (options.export, "--export")):
        if given and len(targets) > 1:
            raise FlowError(f"{flag} goes with one IP, and {options.top} has {len(targets)}")
    first = bitstreams[0].overlay
    built = tuple(bitstreams) if options.vivado else ()
    return Request(options, first.board, first.clock_mhz, targets, built)


def knobs_of(options: argparse.Namespace) -> dict[str, int]:
    """Those of --knob, and the one that --double-cycles stands for."""
    knobs, cycles = dict(options.knob), options.double_cycles
    name = doubles.MACRO if options.src else doubles.KNOB
    if cycles is not None and knobs.setdefault(name, cycles) != cycles:
        raise FlowError(f"--double-cycles {cycles} conflicts with the knob {name}={knobs[name]}")
    return knobs


def _overlays(options: argparse.Namespace, board: Board, clock_mhz: float) -> list[Overlay]:
    """What -t names. IPs by themselves stand for an overlay with one of each."""
    name = options.top
    if name in project_tops():
        return [_overlay_of([name], board, clock_mhz)]
    if family := [top for top in project_tops() if top.startswith(f"{name}_")]:
        if not options.vivado:
            return [_overlay_of(family, board, clock_mhz)]
        shipped = shipped_overlays(board.name)
        if overlays := [o for o in shipped if all(ip.top in family for ip in o.ips)]:
            return overlays
        raise FlowError(f"{platform_paths.OVERLAYS} has no overlay of {name} for the {board.name}")

    known = sorted(file.stem for file in platform_paths.OVERLAYS.glob("*.toml"))
    if name not in known and not name.endswith(".toml"):
        raise FlowError(
            f"unknown top {name!r}; the IPs are {', '.join(project_tops())}, "
            f"and the overlays are {', '.join(known)} or any FILE.toml"
        )
    overlay = buildable_overlay(name)
    if options.board not in (None, overlay.board.name):
        raise FlowError(f"{overlay.name} is for the {overlay.board.name}, not the {options.board}")
    return [overlay]


def _overlay_of(tops: Sequence[str], board: Board, clock_mhz: float) -> Overlay:
    return Overlay(f"{board.name}-{tops[0]}", board, clock_mhz, tuple(map(OverlayIp, tops)))


def _require_knobs(knobs: Mapping[str, int], tops: Sequence[str]) -> None:
    known = sorted({name for top in tops for name in knob_names(top)}) if knobs else []
    for name in knobs:
        if name not in known:
            raise FlowError(f"there is no knob {name}; the knobs are {', '.join(known) or 'none'}")


def _bitstream(
    overlay: Overlay, knobs: Mapping[str, int], options: argparse.Namespace
) -> Bitstream:
    """The overlay as the command line amends it."""
    ips = tuple(
        replace(ip, knobs={**ip.knobs, **{k: knobs[k] for k in knobs if k in knob_names(ip.top)}})
        for ip in overlay.ips
    )
    overlay = replace(overlay, ips=ips, clock_mhz=options.clock or overlay.clock_mhz)
    bench = _own_bench(options)
    targets = (
        Target(_project_kernel(ip, options), bench or project_bench(ip.top), overlay.clock_mhz)
        for ip in ips
    )
    return Bitstream(overlay, tuple(targets))


def _project_kernel(ip: OverlayIp, options: argparse.Namespace) -> Kernel:
    """The user's folders come last, so that a report under its name is of the project's code."""
    kernel = kernel_of(ip)
    return replace(kernel, include_dirs=(*kernel.include_dirs, *options.include_dirs))


def _own_bench(options: argparse.Namespace) -> Bench | None:
    return Bench.of(*options.tb) if options.tb else None


def _own_kernel(options: argparse.Namespace, knobs: Mapping[str, int]) -> Kernel:
    """Here a knob is a macro, by its full name."""
    defines = tuple(f"{name}={value}" for name, value in sorted(knobs.items()))
    first, *more = _compiled(options.src)
    folders = (*options.include_dirs, *(file.parent for file in options.src), paths.HLS)
    kernel = Kernel(first, options.top, tuple(dict.fromkeys(folders)), defines, more)
    code = code_of(kernel.sources, kernel.include_dirs) if knobs else ""
    for name in knobs:
        # The flows read that one too.
        if name != doubles.MACRO and not re.search(rf"\b{name}\b", code):
            raise FlowError(f"there is no knob {name}: the --src never uses that macro")
        is_guarded = re.search(rf"(#\s*ifn?def\s+|\bdefined[\s(]+){name}\b", code)
        if re.search(rf"^[ \t]*#\s*define\s+{name}\b", code, re.M) and not is_guarded:
            raise FlowError(
                f"the --src's own #define {name} would override that knob; "
                f"put it between #ifndef {name} and #endif"
            )
    return kernel


def _compiled(files: Sequence[Path]) -> Sequence[Path]:
    """As in Vitis, a header may be listed among the sources, and is not compiled by itself."""
    sources = [file for file in files if file.suffix in SOURCE_SUFFIXES] or files[:1]
    for file in files:
        if not file.is_file():
            raise FlowError(f"there is no source file {file}")
        if file not in sources and file.suffix not in _HEADER_SUFFIXES:
            raise FlowError(f"--src takes C and C++, not {file}; a bench's data goes in --tb")
    return sources
