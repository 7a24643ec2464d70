"""The JSON files in a family's data/ folder, and the heading that each starts with."""

import hashlib
import json
from pathlib import Path
from typing import Any

from .. import families

VERSION = 1


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def folder_of(scheme: str) -> Path:
    return families.family_of(scheme).data


def path_of(scheme: str, kind: str) -> Path:
    return folder_of(scheme) / f"{scheme}.{kind}.json"


def _heading(scheme: str, kind: str) -> dict[str, object]:
    return {"format": f"pqfpga-kat-{kind}", "version": VERSION, "scheme": scheme}


def render(scheme: str, kind: str, fields: dict[str, Any]) -> bytes:
    return (json.dumps(_heading(scheme, kind) | fields, indent=1) + "\n").encode("ascii")


def load(scheme: str, kind: str) -> dict[str, Any]:
    path = path_of(scheme, kind)
    try:
        document = json.loads(path.read_bytes())
    except ValueError:
        raise damaged(scheme, kind) from None
    if not isinstance(document, dict):
        raise damaged(scheme, kind)
    for name, expected in _heading(scheme, kind).items():
        if document.get(name) != expected:
            raise ValueError(f"{path}: its {name} is {document.get(name)!r}, not {expected!r}")
    return document


def damaged(scheme: str, kind: str) -> ValueError:
    return ValueError(f"{path_of(scheme, kind)} is damaged; restore it from version control")
