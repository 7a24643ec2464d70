"""Where the flow finds its inputs and puts its outputs, in a clone or once installed."""

import os
from pathlib import Path

import platformdirs

from pqplatform import paths as platform

PACKAGE = Path(__file__).resolve().parent
INCLUDE = PACKAGE / "include"
RTL = PACKAGE / "rtl"
SIM = PACKAGE / "sim"

PROJECT = platform.PROJECT
HLS = PROJECT / "hls"
TCL = PROJECT / "tcl"
TOOLS = PROJECT / ".tools"
VIVADO = PROJECT / "vivado"


def build_dir() -> Path:
    """The folder of the cache and the reports.

    That is $PQFLOW_BUILD_DIR, or else build/ in a clone and the user's cache folder otherwise.
    """
    if named := os.environ.get("PQFLOW_BUILD_DIR"):
        return Path(named).resolve()
    folder = platformdirs.user_cache_path("pqfpga") if platform.INSTALLED else PROJECT / "build"
    return folder.resolve()
