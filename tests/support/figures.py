"""The figures that scripts/make_security_page.py puts in docs/internals/security-evidence.md."""

import fcntl
import json
import os

from pqflow import paths

RECORD = paths.PROJECT / "docs" / "security.json"


def record(name, value):
    """Print a figure, and with PQFPGA_RECORD_FIGURES=1 keep it, if the record has its name."""
    print(f"\n{name}: {value}")
    if os.environ.get("PQFPGA_RECORD_FIGURES") != "1":
        return
    with RECORD.open("r+", encoding="utf-8") as file:
        fcntl.flock(file, fcntl.LOCK_EX)  # against other pytest workers
        figures = json.load(file)
        if name in figures:
            file.seek(0)
            file.write(json.dumps(figures | {name: value}, indent=2, sort_keys=True) + "\n")
            file.truncate()
