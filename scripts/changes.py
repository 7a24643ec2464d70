"""Which files a CI run must look at: those that differ from the commit that it builds on."""

import os
import subprocess
from collections.abc import Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def git(*arguments: str, root: Path = ROOT) -> str | None:
    """None if git fails, as it does outside a clone."""
    try:
        done = subprocess.run(["git", "-C", root, *arguments], capture_output=True, check=True)
    except (OSError, subprocess.CalledProcessError):
        return None
    return os.fsdecode(done.stdout).strip()


def changed_files(root: Path = ROOT) -> Sequence[str] | None:
    """Relative to the root, since $CI_BASE or else origin/main.

    None stands for every file. That is the answer wherever the base is unknown or is HEAD itself,
    as on a clone of main, so that no change goes unchecked.
    """
    base = git("merge-base", "HEAD", os.environ.get("CI_BASE") or "origin/main", root=root)
    if base is None or base == git("rev-parse", "HEAD", root=root):
        return None
    tracked = git("diff", "--name-only", "--no-renames", "-z", base, root=root)
    new = git("ls-files", "--others", "--exclude-standard", "-z", root=root)
    if tracked is None or new is None:
        return None
    return [name for name in f"{tracked}\0{new}".split("\0") if name]
