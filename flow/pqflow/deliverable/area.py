"""The open flow's area of an IP without minutes of Yosys, if the record is of this very logic."""

import re

from pqflow import paths
from pqflow.build import hardware, tools
from pqflow.build.cache_entry import digest
from pqflow.compiler import Design
from pqflow.reports import recorded, store
from pqplatform.boards import Resources


def mapping_digest(design: Design) -> str:
    """Of all that decides an IP's area and depth: its logic, Yosys's version, and our use of it."""
    library = (file.read_text("utf-8") for file in hardware.library_files(design))
    # Comments and the messages of a deadlock name source lines, which move with every edit.
    positions = re.compile(r'[ \t]*//.*|\$display\(".*')
    logic = [positions.sub("", source) for source in (design.verilog, *library)]
    files = [*sorted((paths.PACKAGE / "area").glob("*.py")), paths.PACKAGE / "compiler/timing.py"]
    prose = re.compile(r'\s*# .*|\s*"""[\s\S]*?"""')
    method = [prose.sub("", file.read_text("utf-8")) for file in files]
    return digest([*logic, tools.yosys().version.partition(" (")[0], *method])


def recorded_area(design: Design) -> tuple[Resources, str] | None:
    """With the tool that counted it."""
    wanted = mapping_digest(design)
    for entry in store.load_json(recorded.RECORD, ["area"])["area"]:
        if entry.get("mapping_digest") == wanted:
            return store.area_of(entry), entry["tool"]
    return None
