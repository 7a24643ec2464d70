"""Regenerate Falcon's data/ from NIST's Falcon files and an independent software model.

The digests come from the official files. Record 0's key pair and signed message come from the
model, run on that record's seed, and must have the official digests.
"""

import argparse
import importlib
import sys
from pathlib import Path

from pqfpga.falcon.params import PARAMETER_SETS, Params
from pqfpga.kat import rsp, rsp_store, store
from pqfpga.kat.drbg import nist_inputs
from pqfpga.keyfiles.files import write_atomically

ROOT = Path(__file__).resolve().parents[1]


def digests_of(path: Path, params: Params) -> rsp_store.Digests:
    records = rsp.read(path)
    title = params.name.capitalize()
    if [(record.seed, record.msg) for record in records] != list(nist_inputs()):
        raise ValueError(f"{path} does not have NIST's seeds and messages")
    if rsp.render(title, records) != path.read_bytes():
        raise ValueError(f"{path} is not laid out as NIST's generator writes {title}")
    return rsp_store.Digests(
        title, store.sha256(path.read_bytes()), [rsp_store.RecordDigests.of(r) for r in records]
    )


def first_record(params: Params, expected: rsp_store.RecordDigests) -> rsp.Record:
    seed, message = next(nist_inputs())
    made = importlib.import_module("model.nist").make_record(params.n, seed, message)
    record = rsp.Record(0, seed, message, made.pk, made.sk, made.sm)
    if rsp_store.RecordDigests.of(record) != expected:
        raise ValueError(f"the model does not reproduce record 0 of {params.name}")
    return record


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--shared",
        type=Path,
        default=ROOT.parent / "shared",
        help="holds data/falcon/kat and the package spec/model",
    )
    shared = parser.parse_args().shared
    sys.path.insert(0, str(shared / "spec"))
    sys.dont_write_bytecode = True
    files = {}
    try:
        for name, params in PARAMETER_SETS.items():
            digests = digests_of(shared / f"data/falcon/kat/falcon{params.n}-KAT.rsp", params)
            record = first_record(params, digests.records[0])
            files[store.path_of(name, rsp_store.DIGESTS)] = rsp_store.render_digests(name, digests)
            files[store.path_of(name, rsp_store.FIRST_RECORD)] = rsp_store.render_first_record(
                name, record
            )
    except (OSError, ValueError, ImportError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    for path, data in files.items():
        write_atomically(path, data)
        print(f"wrote {path.name}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
