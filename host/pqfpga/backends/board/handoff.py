"""What must be known of a design before it is loaded, read from Vivado's .hwh file.

PYNQ reads the same file, but takes seconds over it on a board, and changes its own state.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from ...errors import AcceleratorError

# A design with one IP has 300 kB.
MAX_BYTES = 32 << 20

DESIGN_ID_CELL = "design_id"

_PS_TYPE = "zynq_ultra_ps_e"
_CLOCK_PARAMETER = "PSU__CRL_APB__PL0_REF_CTRL__ACT_FREQMHZ"
_DESIGN_ID_PARAMETER = "C_DOUT_DEFAULT"


class Cell(NamedTuple):
    vlnv: str
    # The addresses that its AXI master reaches.
    windows: tuple[range, ...]


class Handoff(NamedTuple):
    device: str  # a part without its package and grade, as "xck26"
    clock_mhz: float  # pl_clk0, at which timing was closed
    design_id: int | None
    cells: Mapping[str, Cell]

    def instances(self, ip_name: str) -> list[str]:
        return [name for name, cell in self.cells.items() if cell.vlnv == vlnv_of(ip_name)]


def vlnv_of(ip_name: str) -> str:
    """Vendor, library, name and version, as Vitis HLS and the open flow package an IP."""
    return f"xilinx.com:hls:{ip_name}:1.0"


def read_handoff(path: Path) -> Handoff:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise ValueError(f"it is above the limit of {MAX_BYTES:,} bytes")
        return _handoff(ElementTree.parse(path).getroot())
    except OSError as error:
        raise AcceleratorError(f"cannot read {path}: {error.strerror}") from error
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise AcceleratorError(f"{path} is not a usable .hwh file: {error}") from error


def _handoff(root: ElementTree.Element) -> Handoff:
    processor = _find(root, f"MODULES/MODULE[@MODTYPE='{_PS_TYPE}']", "Zynq UltraScale+ PS")
    clock_mhz = float(_parameter(processor, _CLOCK_PARAMETER))
    if not 1 <= clock_mhz <= 1000:
        raise ValueError(f"its clock is {clock_mhz} MHz")
    # PYNQ names a cell by its path in the block design.
    modules = {
        _attribute(module, "FULLNAME").lstrip("/"): module
        for module in root.iterfind("MODULES/MODULE")
    }
    design_id = None
    if DESIGN_ID_CELL in modules:
        design_id = int(_parameter(modules[DESIGN_ID_CELL], _DESIGN_ID_PARAMETER), 0)
    return Handoff(
        _attribute(_find(root, "SYSTEMINFO", "SYSTEMINFO"), "DEVICE"),
        clock_mhz,
        design_id,
        {name: _cell(module) for name, module in modules.items()},
    )


def _cell(module: ElementTree.Element) -> Cell:
    windows = (
        range(int(_attribute(r, "BASEVALUE"), 16), int(_attribute(r, "HIGHVALUE"), 16) + 1)
        for r in module.iter("MEMRANGE")
    )
    return Cell(module.get("VLNV", ""), tuple(windows))


def _parameter(module: ElementTree.Element, name: str) -> str:
    return _attribute(_find(module, f"PARAMETERS/PARAMETER[@NAME='{name}']", name), "VALUE")


def _find(parent: ElementTree.Element, path: str, what: str) -> ElementTree.Element:
    element = parent.find(path)
    if element is None:
        raise ValueError(f"it has no {what}")
    return element


def _attribute(element: ElementTree.Element, name: str) -> str:
    if name not in element.attrib:
        raise ValueError(f"a {element.tag} has no {name}")
    return element.attrib[name]
