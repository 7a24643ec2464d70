#!/usr/bin/env python3
"""Simulate and synthesise an HLS kernel. See --help and docs/building.md."""

import sys
from pathlib import Path

if __name__ == "__main__":
    if sys.version_info < (3, 10):  # noqa: UP036
        sys.exit("error: run_test.py needs Python 3.10 or later")
    # The flow needs only the standard library here, so any Python will do, activated or not.
    sys.path.insert(0, str(Path(__file__).resolve().parent / "flow"))
    from pqflow.cli import main

    sys.exit(main())
