"""Regenerate HAETAE's data/ from its authors' files and the rare cases, as kat/README.md says."""

import json
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import kat_files
from pqfpga.haetae.known_answers.forged import changed
from pqfpga.haetae.params import PARAMETER_SETS, Params
from pqfpga.kat import rsp_store, store
from pqfpga.kat.rare import RARE_CASES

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

# The verifier's cases that are stored, by how their reasons start. A signature does not compress,
# so these are one for each rule and stream, and those that differ from such a one in a few bytes.
_FORGED = re.compile(
    r"valid: constructed, with (every symbol|the squared norm)|norm alone: .* one above"
    r"|length|padding|size|first state alone: (high stream, below|hint stream, 2)"
    r"|last state|unread|starved|challenge alone: .* coefficient 0"
)
_MAX_CHANGES = 8


def rare_cases(lists: Mapping[str, Any]) -> list[dict[str, str]]:
    return [
        {stored: case[name] for name, stored in fields.items()}
        for kind, fields in _FIELDS.items()
        for case in lists[kind]
    ]


def forgeries(cases: Sequence[Mapping[str, Any]]) -> dict[str, object]:
    chosen = [case for case in cases if _FORGED.match(case["why"])]
    public_keys = {case["pk"] for case in chosen}
    if len(public_keys) != 1:
        raise ValueError(f"the forged signatures have {len(public_keys)} public keys, not one")
    entries, whole = [], b""
    for case in chosen:
        signature = bytes.fromhex(case["sig"])
        entry = {"why": case["why"], "valid": case["valid"]}
        entry |= {"message": case["msg"], "context": case["context"]}
        pairs = zip(changed(whole, len(signature), {}), signature, strict=True)
        changes = {str(at): new for at, (old, new) in enumerate(pairs) if old != new}
        if len(changes) <= _MAX_CHANGES:
            entries.append(entry | {"length": len(signature), "changes": changes})
        else:
            entries.append(entry | {"signature": signature.hex()})
            whole = signature
    return {"forged_public_key": public_keys.pop(), "forged": entries}


def files_of(params: Params, folder: Path) -> Iterator[tuple[str, bytes]]:
    """Each kind of file."""
    name, title = params.name, f"haetae_mode{params.mode}"
    official = folder / "v1.2.0" / f"PQCsignKAT_{title}.rsp"
    digests = rsp_store.digests_of_file(official, title, detached=True)
    yield rsp_store.DIGESTS, rsp_store.render_digests(name, digests)
    lists = json.loads((folder / "edge" / f"haetae{params.mode}.json").read_bytes())
    fields = {"cases": rare_cases(lists), **forgeries(lists["verify"])}
    yield RARE_CASES, store.render(name, RARE_CASES, fields)


def main() -> int:
    return kat_files.regenerate(
        PARAMETER_SETS,
        files_of,
        family="haetae",
        description=__doc__,
        folder_holds="v1.2.0/ with the .rsp files, and edge/ with the rare cases",
    )


if __name__ == "__main__":
    sys.exit(main())
