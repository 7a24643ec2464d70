"""Regenerate HAWK's data/ from its authors' files and the rare cases, as kat/README.md says."""

import json
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import kat_files
from pqfpga.hawk.known_answers.official import CANDIDATES, count_candidates
from pqfpga.hawk.params import PARAMETER_SETS, Params
from pqfpga.kat import rsp, rsp_store, store
from pqfpga.kat.rare import RARE_CASES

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
    return kat_files.regenerate(
        PARAMETER_SETS,
        files_of,
        family="hawk",
        description=__doc__,
        folder_holds="the .rsp files, and edge/ with the rare cases",
    )


if __name__ == "__main__":
    sys.exit(main())
