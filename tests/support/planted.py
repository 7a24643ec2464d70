"""Kernels with one deliberate fault, to show that a test can fail.

The fault is made in a copy of hls/, so that the product's source never holds one.
"""

import shutil
from typing import NamedTuple

from pqflow import paths
from pqflow.build.cache import cached, digest_files
from pqflow.build.kernel import Kernel, project_kernel


class Change(NamedTuple):
    file: str  # below hls/
    old: str  # must occur exactly once, so that an edit of the kernel cannot disarm the fault
    new: str


def broken_hls(*changes):
    """A folder like hls/, with the changes made. Without any, hls/ itself."""
    if not changes:
        return paths.HLS

    def build(folder):
        copy = shutil.copytree(paths.HLS, folder / "hls")
        for change in changes:
            text = (copy / change.file).read_text()
            count = text.count(change.old)
            if count != 1:
                raise LookupError(f"hls/{change.file} has {change.old!r} {count} times, not once")
            (copy / change.file).write_text(text.replace(change.old, change.new))
        return []

    sources = digest_files(file for file in paths.HLS.rglob("*") if file.is_file())
    return cached("broken", [sources, repr(changes)], build) / "hls"


def broken_kernel(top, *changes):
    hls = broken_hls(*changes)
    return Kernel(hls / top_file(top), top, [hls])


def top_file(top):
    """Relative to hls/."""
    return project_kernel(top).source.relative_to(paths.HLS).as_posix()
