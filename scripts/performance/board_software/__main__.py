"""Count each candidate's instructions under the emulator, into docs/host-cost.json.

Each entry is saved as it arrives. The file's other keys, and the other schemes, are kept.
"""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from pqflow.errors import FlowError
from pqflow.reports import store
from pqflow.reports.store import Report
from pqfpga.bench.host_cost import RECORD
from pqfpga.bench.workload import MESSAGE_BYTES
from pqfpga.families import SCHEMES, family_of

from ..emulator import Emulator
from .candidates import CANDIDATES, Candidate
from .counting import Samples, count

KEY = "board_software"
# What varies most is Falcon's keygen, the attempts of an ML-DSA signature, and both in HAETAE.
SAMPLES = {
    "falcon": Samples(keys=20, signatures_per_key=4),
    "mldsa": Samples(40, 25),
    "haetae": Samples(100, 3),
}


def rows() -> list[tuple[str, Candidate]]:
    return [
        (scheme, candidate)
        for scheme in SCHEMES
        for candidate in CANDIDATES
        if candidate.family == family_of(scheme).name
    ]


def load(path: Path) -> Report:
    return store.load_json(path, ()) if path.exists() else {"format": store.FORMAT_VERSION}


def save(path: Path, tool: str, entry: Report) -> None:
    record = load(path)
    entries = [*record.get(KEY, {}).get("entries", ()), entry]
    latest = {(each["scheme"], each["name"]): each for each in entries}
    order = ((scheme, candidate.name) for scheme, candidate in rows())
    record[KEY] = {
        "tool": tool,
        "message_bytes": MESSAGE_BYTES,
        "entries": [latest[key] for key in order if key in latest],
    }
    store.write_json(path, record)


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog=f"python -m {__package__}", description=__doc__)
    known = list(dict.fromkeys(scheme for scheme, _ in rows()))
    parser.add_argument("--scheme", action="append", choices=known, help="count only these")
    parser.add_argument("--out", type=Path, default=RECORD, metavar="FILE", help="the record")
    options = parser.parse_args(argv)
    try:
        load(options.out)  # so that a damaged record shows before the wait
        emulator = Emulator()
        for scheme, candidate in rows():
            if scheme not in (options.scheme or known):
                continue
            entry = count(emulator, candidate, scheme, SAMPLES[candidate.family])
            save(options.out, emulator.description, entry)
            means = (f"{name} {each['mean']:,}" for name, each in entry["instructions"].items())
            print(f"{scheme}, {candidate.name}: {', '.join(means)}", flush=True)
    except (FlowError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
