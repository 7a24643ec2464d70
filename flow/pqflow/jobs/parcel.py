"""The files of a kernel and its bench as they were at one moment, to be built anywhere."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from pqflow.build import bench_data
from pqflow.build.cache import cached
from pqflow.build.includes import computed_includes, with_headers, without_comments
from pqflow.build.kernel import Bench, Kernel
from pqflow.errors import FlowError
from pqflow.vendor import workspace

_ABSOLUTE_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*["<](/[^">]*)', re.MULTILINE)


class CannotPackError(FlowError):
    """A copy of the source would not hold all that it reads."""


@dataclass(frozen=True)
class Parcel:
    # By absolute path, less its first slash. Keeping the layout keeps relative includes right.
    files: Mapping[str, bytes]
    folders: tuple[str, ...]  # which must be there even if no file is in them
    programs: tuple[str, ...]  # data that the bench may run

    @classmethod
    def of(cls, kernel: Kernel, bench: Bench | None) -> "Parcel":
        mains = [*kernel.sources, *(bench.sources if bench else ())]
        contents = with_headers(mains, kernel.include_dirs)
        for file, data in contents.items():
            if found := computed_includes(data) + _ABSOLUTE_INCLUDE.findall(without_comments(data)):
                raise CannotPackError(
                    f"{file} cannot be copied with its headers: "
                    f"#include must name a file by a relative path, not {found[0]}"
                )
        entries = bench_data.entries(bench.data if bench else ()).values()
        data_files = list(filter(Path.is_file, entries))
        contents |= {file: file.read_bytes() for file in data_files}
        return cls(
            {_name(file): data for file, data in contents.items()},
            tuple(map(_name, (*kernel.include_dirs, *filter(Path.is_dir, entries)))),
            tuple(_name(file) for file in data_files if os.access(file, os.X_OK)),
        )

    @property
    def digest(self) -> str:
        return workspace.digest(self.files, self.folders, self.programs)

    def unpack(self) -> "Copy":
        def write(folder: Path) -> list[Path]:
            root = folder / "root"
            workspace.write_tree(root, self.files)
            for name in self.folders:
                (root / name).mkdir(parents=True, exist_ok=True)
            for name in self.programs:
                (root / name).chmod(0o755)
            return []

        return Copy(cached("sources", [self.digest], write).resolve() / "root")


@dataclass(frozen=True)
class Copy:
    root: Path

    def kernel(self, original: Kernel) -> Kernel:
        source, *more = self._places(original.sources)
        folders = self._places(original.include_dirs)
        return replace(original, source=source, more_sources=more, include_dirs=folders)

    def bench(self, original: Bench | None) -> Bench | None:
        if original is None:
            return None
        sources, data = self._places(original.sources), self._places(original.data)
        return replace(original, sources=sources, data=data)

    def as_original(self, message: str) -> str:
        """Names the files that the user would edit."""
        return message.replace(str(self.root), "")

    def _places(self, originals: Iterable[Path]) -> tuple[Path, ...]:
        return tuple(self.root / _name(path) for path in originals)


def _name(path: Path) -> str:
    return str(path.relative_to("/"))
