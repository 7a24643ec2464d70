"""Builds with one deliberate fault, to show that a test can fail.

A fault is made in a copy, so that the product's source never holds one. Every fault is defined in
a profile or a tests/*/faults.py, where test_planted_faults.py finds it and sees that it applies.
"""

import shutil
from dataclasses import replace
from typing import NamedTuple

from pqflow import paths
from pqflow.build.cache import cached, digest_files
from pqflow.build.kernel import project_kernel


class Change(NamedTuple):
    file: str
    old: str  # must occur exactly once, so that an edit of the source cannot disarm the fault
    new: str
    below: str = "hls"  # the folder of the project that `file` is in

    def applied_to(self, text):
        if (count := text.count(self.old)) != 1:
            raise LookupError(f"{self.below}/{self.file} has {self.old!r} {count} times, not once")
        return text.replace(self.old, self.new)

    def make_in(self, copy):
        """`copy` is a copy of the folder `below`."""
        (copy / self.file).write_text(self.applied_to((copy / self.file).read_text()))


def broken_hls(*changes):
    """A folder like hls/, with the changes made. Without any, hls/ itself."""
    if not changes:
        return paths.HLS

    def build(folder):
        copy = shutil.copytree(paths.HLS, folder / "hls")
        for change in changes:
            change.make_in(copy)
        return []

    sources = digest_files(file for file in paths.HLS.rglob("*") if file.is_file())
    return cached("broken", [sources, repr(changes)], build) / "hls"


def broken_kernel(top, *changes, defines=()):
    hls = broken_hls(*changes)
    return replace(
        project_kernel(top), source=hls / top_file(top), include_dirs=[hls], defines=defines
    )


def top_file(top):
    """Relative to hls/."""
    return project_kernel(top).source.relative_to(paths.HLS).as_posix()


def stall_on_a_bit(top, call, word, cycles):
    """Before that call, the top function waits so many cycles if a word of its input is odd."""
    wait = f"for (uint32_t i = 0, end = ({word} & 1) * {cycles}; i != end; i++) {{}}\n"
    return Change(top_file(top), call, wait + call)
