"""Regenerate HAWK's data/ from its authors' files and the rare cases, as kat/README.md says."""

import argparse
import json
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from pqfpga.hawk.known_answers.official import CANDIDATES, count_candidates
from pqfpga.hawk.params import PARAMETER_SETS, Params
from pqfpga.kat import rsp, rsp_store, store
from pqfpga.kat.rare import RARE_CASES
from pqfpga.keyfiles.files import write_atomically

ROOT = Path(__file__).resolve().parents[1]

# Keys and signatures do not compress. So the smallest degree stores every rule of verifying, and
# the others only those whose numbers depend on the degree, by how their reasons start.
_OF_EVERY_DEGREE = re.compile(r"norm \d+|RebuildS0|sym-break")
_MAX_MESSAGE_BYTES = 1000

Cases = Sequence[Mapping[str, Any]]


def short(cases: Cases) -> Cases:
    return [case for case in cases if len(case["msg"]) <= 2 * _MAX_MESSAGE_BYTES]


def verifications(params: Params, cases: Cases) -> Iterator[dict[str, Any]]:
    """Each has its key only if that is not the last one's."""
    is_smallest, last_key = params is next(iter(PARAMETER_SETS.values())), None
    for case in short(cases):
        if is_smallest or _OF_EVERY_DEGREE.match(case["why"]):
            yield {name: v for name, v in case.items() if (name, v) != ("pk", last_key)}
            last_key = case["pk"]


def files_of(params: Params, folder: Path) -> Iterator[tuple[str, bytes]]:
    """Each kind of file."""
    name, official = params.name, folder / f"PQCsignKAT_{params.secret_key_bytes}.rsp"
    digests = rsp_store.digests_of_file(official, f"Hawk-{params.n}")
    yield rsp_store.DIGESTS, rsp_store.render_digests(name, digests)
    records = rsp.read(official)
    yield rsp_store.FIRST_RECORD, rsp_store.render_first_record(name, records[0])
    counts = [count_candidates(params, record) for record in records]
    if None in counts:
        raise ValueError(f"{official} has a key that is none of its record's candidates")
    yield CANDIDATES, store.render(name, CANDIDATES, {"counts": " ".join(map(str, counts))})
    lists = json.loads((folder / "edge" / f"hawk{params.n}.json").read_bytes())
    cases = {
        "keygen": lists["keygen"],
        "sign": short(lists["sign"]),
        "verify": list(verifications(params, lists["verify"])),
    }
    yield RARE_CASES, store.render(name, RARE_CASES, cases)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--data",
        type=Path,
        default=ROOT.parent / "shared/data/hawk",
        help="holds the .rsp files, and edge/ with the rare cases",
    )
    folder = parser.parse_args().data
    try:
        for name, params in PARAMETER_SETS.items():
            for kind, data in files_of(params, folder):
                write_atomically(store.path_of(name, kind), data)
                print(f"wrote {store.path_of(name, kind).name}")
    except (OSError, ValueError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
