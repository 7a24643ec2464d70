"""Count the host's instructions and estimate a board's rates, into docs/host-cost.json.

That also rewrites the tables of the docs and of the README.
"""

import argparse
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from pqflow.errors import FlowError
from pqflow.reports import recorded, store
from pqflow.reports.store import Report
from pqfpga import AcceleratorError
from pqfpga.bench.host_cost import RECORD
from pqfpga.families import SCHEMES

from ..__main__ import DOCS, save
from . import counts, estimate
from .guests import Guests


def _counts(guests: Guests, schemes: Sequence[str]) -> Report:
    entries = [each for caller in counts.CALLERS for each in counts.count(guests, caller, schemes)]
    return {"tool": guests.callgrind.description, "items": counts.ITEMS, "entries": entries}


def _estimates(guests: Guests, schemes: Sequence[str]) -> Report:
    cycles = recorded.load_record()
    return {
        "tool": guests.emulator.description,
        "assumptions": estimate.ASSUMPTIONS,
        "entries": [
            each
            for caller in estimate.CALLERS
            for each in estimate.estimate(guests, caller, cycles, schemes)
        ],
    }


PARTS = {"estimates": _estimates, "counts": _counts}


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog=f"python -m {__package__}", description=__doc__)
    parser.add_argument("--only", choices=PARTS, help="the other part keeps its figures")
    options = parser.parse_args(argv)
    try:
        with tempfile.TemporaryDirectory() as scratch:
            guests = Guests(Path(scratch))
            for name in [options.only] if options.only else PARTS:
                part = PARTS[name](guests, list(SCHEMES))
                store.write_json(RECORD, store.load_json(RECORD, ()) | {name: part})
                save(recorded.load_record(), DOCS)
                print(f"{name}: {len(part['entries'])} entries", flush=True)
    except (FlowError, AcceleratorError, ValueError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
