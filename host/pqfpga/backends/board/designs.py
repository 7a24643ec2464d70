"""Built overlays on this machine: a .bit and a .hwh file of one name."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from pqplatform import paths
from pqplatform.boards import BOARDS
from pqplatform.overlay import OverlayError, load_overlay

from ...errors import AcceleratorError, MissingIpError
from ..ips import IPS, served_by
from .handoff import DESIGN_ID_CELL, Handoff, read_handoff

_SUFFIXES = (".bit", ".hwh")


class OtherBoardError(AcceleratorError):
    """The overlay is for another FPGA than this board's."""


class Design(NamedTuple):
    bit: Path
    handoff: Handoff
    # The size and time of each file, so that a rebuilt overlay is another design.
    stamp: tuple[tuple[int, int], ...]

    @property
    def name(self) -> str:
        return self.bit.stem

    @property
    def ip_names(self) -> list[str]:
        return [ip.name for ip in IPS if self.handoff.instances(ip.name)]

    @property
    def served(self) -> set[str]:
        return served_by(self.ip_names)

    def is_on_disk(self) -> bool:
        """Whether its files are still the ones that were read."""
        try:
            return _stamp(self.bit) == self.stamp
        except OSError:
            return False


def locate(overlay: str | os.PathLike[str]) -> Path:
    """The .bit file that a name stands for, or the path of an overlay's .bit, .hwh or .toml."""
    path = Path(overlay)
    # PYNQ knows the two suffixes in lower case only, so a missing file is named that way.
    if path.suffix.lower() in _SUFFIXES:
        return path.with_suffix(".bit").absolute()
    if path.suffix.lower() == ".toml" or (path.name and not path.suffix and path.name == overlay):
        return paths.built_overlays() / f"{path.stem}.bit"
    raise ValueError(f"{os.fspath(overlay)!r} is neither an overlay's name nor a .bit file")


def read_design(bit: Path) -> Design:
    """The overlay, if it is one of ours and is meant for this board."""
    design = _read(bit)
    if _board_device() not in (None, design.handoff.device):
        raise OtherBoardError(
            f"{bit} was built for an {design.handoff.device}, "
            f"and this {os.environ['BOARD']} has an {_board_device()}"
        )
    return design


def shipped_designs() -> list[Design]:
    """The shipped overlays for this board that were copied here, in order of preference.

    More kinds of IP save reloads, and so do more operations of one IP. Among equals, a knob trades
    away something that a user who has not asked for it would miss, such as the speed of ML-DSA's
    signer.
    """
    bits = (locate(definition) for definition in sorted(paths.OVERLAYS.glob("*.toml")))
    designs = [_read(bit) for bit in bits if any(map(os.path.lexists, _files(bit)))]
    designs = [design for design in designs if _board_device() in (None, design.handoff.device)]
    require_one_board(designs)
    return sorted(
        designs, key=lambda each: (-len(each.ip_names), -len(each.served), _sets_knobs(each))
    )


def in_folder() -> list[Path]:
    """The .bit file of each overlay that has either of its files there, shipped or not."""
    files = (file for suffix in _SUFFIXES for file in paths.built_overlays().glob(f"[!.]*{suffix}"))
    return sorted({file.with_suffix(".bit") for file in files})


def require_one_board(designs: Sequence[Design]) -> None:
    if len({design.handoff.device for design in designs}) > 1:
        raise AcceleratorError(
            f"{paths.built_overlays()} has overlays for several boards, and $BOARD does not say "
            f"which this is; set it to {' or '.join(BOARDS)}, or name an overlay"
        )


def shipped_design_with(ip_names: Sequence[str]) -> Design:
    designs = shipped_designs()
    for design in designs:
        if set(ip_names) <= design.served:
            return design
    found = ", ".join(design.name for design in designs) or "none"
    raise MissingIpError(
        f"no overlay for this board in {paths.built_overlays()} has {' and '.join(ip_names)} "
        f"(found: {found}); build one with run_test.py -v 1, and copy its .bit and .hwh there",
        [name for design in designs for name in design.ip_names],
    )


def _sets_knobs(design: Design) -> bool:
    """Only the definition tells: a knob changes nothing in the .hwh file."""
    try:
        return any(ip.knobs for ip in load_overlay(paths.OVERLAYS / f"{design.name}.toml").ips)
    except OverlayError as error:
        raise AcceleratorError(str(error)) from error


def _read(bit: Path) -> Design:
    if missing := [file for file in _files(bit) if not os.path.isfile(file)]:  # noqa: PTH113
        raise AcceleratorError(
            f"there is no {' and no '.join(map(str, missing))}; "
            "an overlay is a .bit and a .hwh file of one name, from one build"
        )
    if (archive := bit.with_suffix(".xsa")).exists():
        raise AcceleratorError(f"move {archive} away: PYNQ would read it instead of the .hwh file")
    stamp = _stamp(bit)
    handoff = read_handoff(bit.with_suffix(".hwh"))
    if not handoff.design_id:
        raise AcceleratorError(f"{bit} is not a pqfpga overlay: it has no {DESIGN_ID_CELL}")
    return Design(bit, handoff, stamp)


def _files(bit: Path) -> list[Path]:
    return [bit.with_suffix(suffix) for suffix in _SUFFIXES]


def _stamp(bit: Path) -> tuple[tuple[int, int], ...]:
    return tuple((status.st_size, status.st_ctime_ns) for status in map(os.stat, _files(bit)))


def _board_device() -> str | None:
    """The FPGA of the board that PYNQ's environment names, if that is one that we know."""
    board = BOARDS.get(os.environ.get("BOARD", "").lower())
    return None if board is None else board.part.partition("-")[0]
