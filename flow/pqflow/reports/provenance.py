"""The source that a verdict belongs to."""

from pathlib import Path

from pqflow.build.cache_entry import digest_file
from pqflow.build.includes import with_headers
from pqflow.build.kernel import Kernel

# SHA-256 by absolute path.
Sources = dict[str, str]


def digest_sources(kernel: Kernel, *others: Path | None) -> Sources:
    """Of the kernel, other files such as its bench, and the headers that they include."""
    mains = [kernel.source, *(file.resolve() for file in others if file and file.is_file())]
    files = with_headers(mains, kernel.include_dirs)
    return {str(file): digest_file(file) for file in sorted(files)}


def unchanged(sources: object) -> bool:
    """`sources` comes from a stored report, and so may be anything."""
    try:
        return isinstance(sources, dict) and all(
            Path(name).is_file() and digest_file(Path(name)) == digest
            for name, digest in sources.items()
        )
    except OSError:
        return False
