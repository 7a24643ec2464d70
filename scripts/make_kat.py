"""Regenerate Falcon's data/ from NIST's Falcon files.

The digests come from the official files. Record 0's key pair and signed message are made from its
seed in C simulation, and must have the official digests.
"""

import argparse
import sys
from pathlib import Path

from pqfpga import Accelerator
from pqfpga.falcon.known_answers.records import randomness
from pqfpga.falcon.params import PARAMETER_SETS, Params
from pqfpga.falcon.signed_message import attach
from pqfpga.kat import rsp, rsp_store, store
from pqfpga.kat.drbg import nist_inputs
from pqfpga.keyfiles.files import write_atomically

ROOT = Path(__file__).resolve().parents[1]


def first_record(params: Params, expected: rsp_store.RecordDigests) -> rsp.Record:
    seed, message = next(nist_inputs())
    drawn = randomness(seed)
    with Accelerator(params.name, backend="csim") as accelerator:
        pk, sk = accelerator.keygen(seed=drawn.keygen_seed)
        signature = accelerator.sign_known_answer(
            sk, message, nonce=drawn.nonce, seed=drawn.sign_seed, format="compressed"
        )
    record = rsp.Record(0, seed, message, pk, sk, attach(message, signature))
    if rsp_store.RecordDigests.of(record) != expected:
        raise ValueError(f"C simulation does not reproduce record 0 of {params.name}")
    return record


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--shared",
        type=Path,
        default=ROOT.parent / "shared",
        help="holds falcon512-KAT.rsp and falcon1024-KAT.rsp, at any depth",
    )
    shared = parser.parse_args().shared
    files = {}
    try:
        for name, params in PARAMETER_SETS.items():
            file = f"falcon{params.n}-KAT.rsp"
            path = min(shared.rglob(file), default=shared / file)
            digests = rsp_store.digests_of_file(path, name.capitalize())
            record = first_record(params, digests.records[0])
            files[store.path_of(name, rsp_store.DIGESTS)] = rsp_store.render_digests(name, digests)
            files[store.path_of(name, rsp_store.FIRST_RECORD)] = rsp_store.render_first_record(
                name, record
            )
    except (OSError, ValueError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    for path, data in files.items():
        write_atomically(path, data)
        print(f"wrote {path.name}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
