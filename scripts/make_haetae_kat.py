"""Regenerate HAETAE's data/ from its authors' files and from the rare cases, as kat/README.md says.

Record 0's key pair and signature are made from its seed in C simulation, and must have the official
digests.
"""

import argparse
import json
import sys
from collections.abc import Iterator
from pathlib import Path

from pqfpga import Accelerator, AcceleratorError
from pqfpga.haetae.known_answers.official import OfficialAnswers
from pqfpga.haetae.known_answers.rare import RARE_CASES
from pqfpga.haetae.params import PARAMETER_SETS, Params
from pqfpga.kat import rsp, rsp_store, store
from pqfpga.keyfiles.files import write_atomically

ROOT = Path(__file__).resolve().parents[1]

# The stored name of each field of a rare case, by the list that it is in.
_FIELDS = {
    "keygen": {"why": "why", "seed": "seed", "pk_sha256": "pk", "sk_sha256": "sk"},
    "sign": {
        "why": "why",
        "key_seed": "seed",
        "msg": "message",
        "context": "context",
        "rnd": "rnd",
        "sig_sha256": "signature",
    },
}


def first_record(scheme: str) -> rsp.Record:
    record, example = rsp.nist_records()[0], OfficialAnswers().example(scheme)
    with Accelerator(scheme, backend="csim") as accelerator:
        pk, sk = accelerator.keygen(seed=example.seed)
        signature = accelerator.sign_known_answer(sk, record.msg, **example.options)
    digests = store.sha256(pk), store.sha256(sk)
    if digests != example.key_digests or not example.is_signature(signature):
        raise ValueError(f"C simulation does not reproduce record 0 of {scheme}")
    return rsp.Record(0, record.seed, record.msg, pk, sk, signature + record.msg)


def rare_cases(path: Path) -> list[dict[str, str]]:
    """Those whose answers are digests. The verifier's would be whole keys and signatures."""
    lists = json.loads(path.read_bytes())
    return [
        {stored: case[name] for name, stored in fields.items()}
        for kind, fields in _FIELDS.items()
        for case in lists[kind]
    ]


def files_of(params: Params, folder: Path) -> Iterator[tuple[str, bytes]]:
    """Each kind of file. Record 0 comes last, since it is held against the stored digests."""
    name, title = params.name, f"haetae_mode{params.mode}"
    official = folder / "v1.2.0" / f"PQCsignKAT_{title}.rsp"
    digests = rsp_store.digests_of_file(official, title, detached=True)
    yield rsp_store.DIGESTS, rsp_store.render_digests(name, digests)
    cases = rare_cases(folder / "edge" / f"haetae{params.mode}.json")
    yield RARE_CASES, store.render(name, RARE_CASES, {"cases": cases})
    yield rsp_store.FIRST_RECORD, rsp_store.render_first_record(name, first_record(name))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--data",
        type=Path,
        default=ROOT.parent / "shared/data/haetae",
        help="holds v1.2.0/ with the .rsp files, and edge/ with the rare cases",
    )
    folder = parser.parse_args().data
    try:
        for name, params in PARAMETER_SETS.items():
            for kind, data in files_of(params, folder):
                write_atomically(store.path_of(name, kind), data)
                print(f"wrote {store.path_of(name, kind).name}")
    except (AcceleratorError, OSError, ValueError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
