"""Runs kept under the user's labels. Each is a snapshot, which no later edit or run touches."""

import itertools
import re
import unicodedata
from dataclasses import replace
from pathlib import Path

from pqflow.build.cache_entry import digest
from pqflow.reports import provenance, runs, store
from pqflow.reports.runs import Run
from pqflow.reports.store import Report

MAX_LABEL = 100


def tidy(label: str) -> str:
    """One spelling for labels that look alike. Raises ValueError for what cannot be a label."""
    label = unicodedata.normalize("NFC", label.strip())
    if not 0 < len(label) <= MAX_LABEL:
        raise ValueError(f"a label has 1 to {MAX_LABEL} characters, not {len(label)}")
    if any(unicodedata.category(each) in ("Cc", "Cs", "Zl", "Zp") for each in label):
        raise ValueError(f"a label is one line of text, and {label!r} is not")
    return label


def keep(run: Run, label: str) -> str | None:
    """Returns the label to which an earlier run has moved, if this one lacks its figures."""
    moved = None
    if (path := _path(run, label)).is_file():
        earlier = _load(path)
        run = _joined(run, earlier)
        kept = {name: _figures(part) for name, part in run.parts.items()}
        if any(_figures(part) != kept.get(name) for name, part in earlier.parts.items()):
            spare = (f"{label[: MAX_LABEL - 8]}~{count}" for count in itertools.count(1))
            moved = next(name for name in spare if not _path(run, name).exists())
            _save(earlier, moved)
    _save(run, label)
    return moved


def load_kept(label: str | None = None) -> list[Run]:
    """Those of one label, or of all."""
    folder = _folder(label) if label else "*"
    return [_load(file) for file in sorted(_root().glob(f"{folder}/*/*/*.json"))]


def _joined(run: Run, earlier: Run) -> Run:
    """-s 1 and -o 1 may come in two commands, with other experiments between them."""
    if run.failures or earlier.failures or earlier.stale or not (run.parts and earlier.parts):
        return run
    ours, theirs = (next(iter(each.parts.values()))["made"] for each in (run, earlier))
    if not provenance.same_hardware(ours, theirs):
        return run
    return replace(
        run,
        synthesis=run.synthesis or earlier.synthesis,
        simulation=run.simulation or earlier.simulation,
    )


def _figures(part: Report) -> Report:
    """The same hardware, made later or by another compiler, is no other result."""
    return part | {"made": part["made"] | {"at": None, "compilers": []}}


def _root() -> Path:
    return store.reports_dir() / "labels"


def _folder(label: str) -> str:
    """The digest tells labels apart, also where file names ignore case. The rest is for the eye."""
    return "-".join([*re.findall(r"[A-Za-z0-9]+", label[:40]), digest(label)[:12]])


def _path(run: Run, label: str) -> Path:
    setting = f"{run.board}-{run.assumed_clock_mhz:g}"
    return _root() / _folder(label) / run.flow / setting / f"{run.name}.json"


def _save(run: Run, label: str) -> None:
    store.write_json(_path(run, label), replace(run, label=label).as_json())


def _load(path: Path) -> Run:
    return Run.from_json(store.load_json(path, runs.KEYS))
