"""Finished points, each under the digest of all that it depends on."""

from pathlib import Path

from pqflow import paths
from pqflow.reports import ReportError, store
from pqflow.sweep.point import Measurement

_RECORD = "point.json"


def load(key: str) -> Measurement | None:
    """Without the contents of its files. A point that is damaged counts as not there."""
    try:
        record = store.load_json(_folder(key) / _RECORD, ("figures", "tools", "files"))
    except ReportError:
        return None
    if not all((_folder(key) / name).is_file() for name in record["files"]):
        return None
    return Measurement(record["figures"], record["tools"])


def save(key: str, measurement: Measurement) -> Measurement:
    """Returns it as `load` would."""
    folder, figures = _folder(key), dict(measurement.figures)
    for name, data in measurement.files.items():
        store.replace_file(folder / name, data)
        figures["files"] = str(folder.relative_to(paths.build_dir()))
    # Last, so that a point which was cut short is not there.
    record = {"figures": figures, "tools": measurement.tools, "files": list(measurement.files)}
    store.write_json(folder / _RECORD, {"format": store.FORMAT_VERSION, **record})
    return Measurement(figures, measurement.tools)


def _folder(key: str) -> Path:
    return paths.build_dir() / "sweep-points" / key
