"""Reports: readers of Vitis's and Vivado's, one JSON format for both flows, and their comparison.

`page` renders them all, and is imported apart because it needs optional packages. docs/reports.md
and docs/comparing.md are the manual, and docs/internals/reports.md has the rest.
"""

from pqflow.reports.both_flows import side_by_side
from pqflow.reports.figures import Cosimulation, Power, Synthesis, Timing, Utilisation
from pqflow.reports.logs import first_error
from pqflow.reports.store import write_open_report, write_overlay_report, write_vitis_report
from pqflow.reports.text import ReportError
from pqflow.reports.vitis import read_cosim, read_synthesis
from pqflow.reports.vivado import read_power, read_timing, read_utilisation

__all__ = [
    "Cosimulation",
    "Power",
    "ReportError",
    "Synthesis",
    "Timing",
    "Utilisation",
    "first_error",
    "read_cosim",
    "read_power",
    "read_synthesis",
    "read_timing",
    "read_utilisation",
    "side_by_side",
    "write_open_report",
    "write_overlay_report",
    "write_vitis_report",
]
