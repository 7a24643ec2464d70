"""Overlay definitions: a board, a clock, and the IPs to put on it.

Whether the kernels have those tops and knobs is checked by whoever builds them.
"""

import os
import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pqplatform import decoding, pasted, paths
from pqplatform.boards import BOARDS, Board

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

FORMAT = 1
MAX_FILE_BYTES = 16_384
# A SmartConnect has 16 ports a side. The design identifier and the interrupt controller take two.
MAX_INSTANCES = 14
# The upper one is the limit of the PS's AXI ports.
MIN_CLOCK_MHZ, MAX_CLOCK_MHZ = 10, 333
MAX_KNOB = 2**31 - 1

# The name goes into file names and tool scripts.
_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,39}")


class OverlayError(ValueError):
    """A definition cannot be found or read. The message names the file and the cause."""


@dataclass(frozen=True)
class OverlayIp:
    top: str
    count: int = 1
    knobs: Mapping[str, int] = field(default_factory=dict, hash=False)

    @property
    def instance_names(self) -> list[str]:
        return [f"{self.top}_{index}" for index in range(self.count)]


@dataclass(frozen=True)
class Overlay:
    name: str
    board: Board
    clock_mhz: float
    ips: tuple[OverlayIp, ...]


def load_overlay(name_or_path: str | os.PathLike[str]) -> Overlay:
    """A shipped overlay by its name, or any by the path of its .toml file."""
    path = locate(name_or_path)
    try:
        return _overlay(path.stem, _read_table(path))
    except OverlayError as error:
        raise OverlayError(f"{path}: {error}") from None


def shipped_overlays(board: str | None = None) -> list[Overlay]:
    """The overlays of overlays/, by name; with `board`, only that board's."""
    if board is not None:
        _board(board)
    overlays = (load_overlay(path) for path in sorted(paths.OVERLAYS.glob("*.toml")))
    return [overlay for overlay in overlays if board in (None, overlay.board.name)]


def locate(name_or_path: str | os.PathLike[str]) -> Path:
    if not (isinstance(name_or_path, str) and _NAME.fullmatch(name_or_path)):
        if Path(name_or_path).suffix.lower() != ".toml":
            raise OverlayError(
                f"{os.fspath(name_or_path)!r} is neither an overlay's name nor a .toml file"
            )
        return Path(name_or_path)
    shipped = {path.stem: path for path in sorted(paths.OVERLAYS.glob("*.toml"))}
    if name_or_path not in shipped:
        known = ", ".join(shipped) or "none"
        raise OverlayError(f"unknown overlay {name_or_path!r}; {paths.OVERLAYS} has {known}")
    return shipped[name_or_path]


def _read_table(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise OverlayError(f"cannot be read: {error.strerror}") from None
    if len(data) > MAX_FILE_BYTES:
        raise OverlayError(f"an overlay file may have at most {MAX_FILE_BYTES:,} bytes")
    try:
        return tomllib.loads(pasted.tidy(decoding.decode(data)))
    except ValueError as error:
        raise OverlayError(f"is not valid TOML: {error}") from None
    except RecursionError:
        raise OverlayError("is nested too deeply") from None


def _overlay(name: str, table: dict[str, Any]) -> Overlay:
    if not _NAME.fullmatch(name):
        raise OverlayError("an overlay's name has up to 40 letters, digits, '-' and '_'")
    # A later format may have other keys, so its number is the mistake to report.
    version = table.get("format", FORMAT)
    if type(version) is not int:
        raise OverlayError(f"format must be a whole number without quotes, not {version!r}")
    if version != FORMAT:
        raise OverlayError(f"has format {version!r}, and this release reads format {FORMAT}")
    keys = ("format", "board", "clock_mhz", "ips")
    _refuse_unknown_keys(table, keys, "")
    if missing := [key for key in keys if key not in table]:
        raise OverlayError(
            f"lacks {', '.join(missing)} (format, board and clock_mhz go above [ips])"
        )

    clock = table["clock_mhz"]
    if type(clock) not in (int, float) or not MIN_CLOCK_MHZ <= clock <= MAX_CLOCK_MHZ:
        raise OverlayError(
            f"clock_mhz must be a number from {MIN_CLOCK_MHZ} to {MAX_CLOCK_MHZ}, not {clock!r}"
        )
    if not isinstance(table["ips"], dict) or not table["ips"]:
        raise OverlayError("[ips] must be a table that names at least one IP")
    ips = tuple(_ip(top, entry) for top, entry in table["ips"].items())
    if (instances := sum(ip.count for ip in ips)) > MAX_INSTANCES:
        raise OverlayError(f"has {instances} instances, and the limit is {MAX_INSTANCES}")
    return Overlay(name, _board(table["board"]), clock, ips)


def _board(name: object) -> Board:
    if not isinstance(name, str) or name not in BOARDS:
        raise OverlayError(f"unknown board {name!r}; choose from {', '.join(BOARDS)}")
    return BOARDS[name]


def _ip(top: str, entry: object) -> OverlayIp:
    table = entry if isinstance(entry, dict) else {"count": entry}
    _refuse_unknown_keys(table, ("count", "knobs"), f" for {top}")
    count = _integer(table.get("count", 1), 1, MAX_INSTANCES, f"the count of {top}")
    knobs = table.get("knobs", {})
    if not isinstance(knobs, dict):
        raise OverlayError(f"the knobs of {top} must be a table of names and integers")
    for knob, value in knobs.items():
        _integer(value, 0, MAX_KNOB, f"the knob {knob} of {top}")
    return OverlayIp(top, count, knobs)


def _integer(value: object, lowest: int, highest: int, what: str) -> int:
    if type(value) is not int or not lowest <= value <= highest:
        raise OverlayError(f"{what} must be an integer from {lowest} to {highest:,}, not {value!r}")
    return value


def _refuse_unknown_keys(table: dict[str, Any], known: tuple[str, ...], where: str) -> None:
    for key in table:
        if key not in known:
            raise OverlayError(f"unknown key {key!r}{where}; the keys are {', '.join(known)}")
