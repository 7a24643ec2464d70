"""A copy of the project with the toy family, added as in docs/internals/adding-a-scheme.md."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from pqflow import paths

TOY = Path(__file__).with_name("toy")
REGISTRY = "host/pqfpga/families.py"
_NOT_SOURCE = shutil.ignore_patterns("__pycache__", ".*_cache", ".git", ".tools", ".venv")

collect_ignore = [TOY.name]


def contents(folder):
    files = (file for file in folder.rglob("*") if file.is_file() and file.suffix != ".pyc")
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


def _left_out(folder, names):
    outputs = {"build", "dist"} if Path(folder) == paths.PROJECT else set()
    return _NOT_SOURCE(folder, names) | outputs


class Copy:
    def __init__(self, root):
        self.root = shutil.copytree(paths.PROJECT, root, ignore=_left_out)
        self.before = contents(root)
        shutil.copytree(TOY, root, ignore=_NOT_SOURCE, dirs_exist_ok=True)
        registry, end = root / REGISTRY, "]\n\nFAMILIES"
        registry.write_text(registry.read_text().replace(end, f'    "toy",\n{end}'))
        for script in (
            "scripts/make_interface.py",
            "scripts/make_stub.py",
            "tests/toy/make_answers.py",
        ):
            self.run("python", script)
        self.after = contents(root)
        (root / ".tools").symlink_to(paths.TOOLS)

    def run(self, program, *arguments, status=0, cwd=None):
        """A program beside this Python, on the copy's packages. Gives its output and its errors."""
        environment = os.environ | {
            "PYTHONPATH": os.pathsep.join(str(self.root / name) for name in ("flow", "host")),
            "RUFF_NO_CACHE": "true",
            "PQFLOW_BUILD_DIR": str(paths.build_dir()),
        }
        command = [Path(sys.executable).with_name(program), *arguments]
        done = subprocess.run(
            command,
            cwd=cwd or self.root,
            env=environment,
            capture_output=True,
            text=True,
            check=False,
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done


@pytest.fixture(scope="session")
def project(tmp_path_factory):
    return Copy(tmp_path_factory.mktemp("new_family") / "project")
