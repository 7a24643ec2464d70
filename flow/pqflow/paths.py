"""Where the flow finds its inputs and puts its outputs."""

import os
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
INCLUDE = PACKAGE / "include"
RTL = PACKAGE / "rtl"
SIM = PACKAGE / "sim"

PROJECT = PACKAGE.parent.parent
HLS = PROJECT / "hls"
TOOLS = PROJECT / ".tools"


def build_dir() -> Path:
    """The folder of the cache and the reports: $PQFLOW_BUILD_DIR, or build/ in the project."""
    return Path(os.environ.get("PQFLOW_BUILD_DIR") or PROJECT / "build").resolve()
