"""Regenerate ML-DSA's files in kat/, with answers from dilithium-py and cryptography.

No IP runs. The inputs of the rare branches are those already in kat/, unless --search is given.
"""

import argparse
import sys
from collections.abc import Iterator
from dataclasses import replace

from mldsa_cases import forge, search
from mldsa_cases.model import LEVELS
from mldsa_cases.oracle import Oracle
from pqfpga.kat import store
from pqfpga.keyfiles.files import write_atomically
from pqfpga.mldsa.known_answers import rule, stored
from pqfpga.mldsa.known_answers.record import Record
from pqfpga.mldsa.params import PARAMETER_SETS


def answer(scheme: str, seed: bytes, record: Record) -> tuple[dict[str, str], bytes]:
    """The digests and the signature, once the verdicts that the runner expects are confirmed."""
    oracle = Oracle(scheme)
    public_key, secret_key = oracle.keygen(seed)
    signature = oracle.sign(rule.with_t0(PARAMETER_SETS[scheme], secret_key, record.t0_row), record)
    if not record.t0_row:
        if not oracle.verify(public_key, record, signature):
            raise ValueError(f"{scheme}: the signature of {record} is not valid")
        for what, (message, altered) in rule.alterations(record, signature).items():
            if oracle.verify(public_key, replace(record, message=message), altered):
                raise ValueError(f"{scheme}: the signature of {record} is valid with {what}")
    values = {"pk": public_key, "sk": secret_key, "signature": signature}
    return {name: store.sha256(value) for name, value in values.items()}, signature


def ordinary(scheme: str) -> dict[str, object]:
    answers = [answer(scheme, record.seed or b"", record) for record in rule.ordinary_inputs()]
    return {"records": [digests for digests, _ in answers], "first_signature": answers[0][1].hex()}


def signing_cases(scheme: str, found: list[search.Found]) -> Iterator[dict[str, str]]:
    first = len(list(rule.ordinary_inputs()))
    for number, (why, seed, message, t0_row) in enumerate(found, first):
        digests, _ = answer(scheme, seed, Record(number, why, message=message, t0_row=t0_row))
        inputs = {"why": why, "seed": seed.hex(), "message": message.hex(), "t0_row": t0_row.hex()}
        yield inputs | digests


def forged_cases(scheme: str) -> Iterator[dict[str, object]]:
    level, params = LEVELS[scheme], PARAMETER_SETS[scheme]
    for case in forge.forgeries(level):
        commitment = forge.commitment_of(level, case, rule.FORGED_MESSAGE)
        signature = rule.forged_signature(
            params, commitment, case.z_index, case.z_value, case.hints
        )
        record = Record(0, case.why, message=rule.FORGED_MESSAGE)
        yield {
            "why": case.why,
            "commitment": commitment.hex(),
            "z_index": case.z_index,
            "z_value": case.z_value,
            "hints": case.hints.hex(),
            "valid": Oracle(scheme).verify(forge.zero_key(level), record, signature),
        }


def found_before(scheme: str) -> list[search.Found]:
    return [
        search.Found(case["why"], *(bytes.fromhex(case[n]) for n in ("seed", "message", "t0_row")))
        for case in store.load(scheme, stored.RARE_CASES)["signing"]
    ]


def render_files(scheme: str, found: list[search.Found]) -> dict[str, bytes]:
    """The contents of each kind of file."""
    rare = {"signing": list(signing_cases(scheme, found)), "forged": list(forged_cases(scheme))}
    contents = {stored.ANSWERS: ordinary(scheme), stored.RARE_CASES: rare}
    return {kind: store.render(scheme, kind, fields) for kind, fields in contents.items()}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--search", action="store_true", help="find the rare branches again")
    parser.add_argument("--scheme", choices=list(LEVELS), help="by default, all three")
    arguments = parser.parse_args()
    try:
        for scheme in [arguments.scheme] if arguments.scheme else LEVELS:
            found = search.find_all(LEVELS[scheme]) if arguments.search else found_before(scheme)
            for kind, data in render_files(scheme, found).items():
                write_atomically(store.path_of(scheme, kind), data)
                print(f"wrote {store.path_of(scheme, kind).name}", flush=True)
    except (OSError, ValueError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
