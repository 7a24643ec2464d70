#!/usr/bin/env python3
"""Simulate and synthesise an HLS kernel, or build an overlay. See --help and docs/building.md."""

import importlib
import os
import sys
from pathlib import Path

if __name__ == "__main__":
    # The Python of `make setup` has the packages, so it takes the place of a system one.
    project = Path(__file__).resolve().parent
    prepared = project / ".venv" / "bin" / "python"
    if sys.prefix == sys.base_prefix and prepared.exists() and sys.executable != str(prepared):
        os.execv(prepared, [str(prepared), __file__, *sys.argv[1:]])
    if sys.version_info < (3, 10):  # noqa: UP036
        sys.exit("error: run_test.py needs Python 3.10 or later")
    sys.path[:0] = [str(project / "flow"), str(project / "host")]
    try:
        from pqflow.cli import main
    except ModuleNotFoundError as error:
        sys.exit(f"error: run_test.py needs the package {error.name}; run `make setup`")

    sys.exit(main(stimuli=lambda: importlib.import_module("pqfpga.stimuli").stimuli()))
