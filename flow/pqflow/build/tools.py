"""Finding and running the external programs, and finding the optional packages."""

import functools
import importlib.util
import os
import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pqflow import paths
from pqflow.errors import BuildError, MissingToolError
from pqplatform import paths as platform_paths
from pqplatform.forking import no_fork

_SHOWN_LINES = 30


@dataclass(frozen=True)
class Tool:
    path: Path

    @property
    def version(self) -> str:
        return _version(self)

    def run(self, *arguments: str | Path, cwd: Path | None = None) -> str:
        """Run to the end and return the standard output; a failure raises BuildError."""
        with self._start(arguments, cwd) as process:
            try:
                output, errors = process.communicate()
            except BaseException:
                process.kill()
                raise
        if process.returncode < 0:
            raise BuildError(f"{self.path.name} was ended by signal {-process.returncode}")
        if process.returncode > 0:
            raise BuildError(f"{self.path.name} failed:\n{_excerpt(output + errors)}")
        return output

    def _start(self, arguments: Sequence[str | Path], cwd: Path | None) -> subprocess.Popen[str]:
        try:
            # A child forked meanwhile would hold the pipes open, and we would wait for its end.
            with no_fork:
                return subprocess.Popen(
                    [self.path, *arguments],
                    cwd=cwd,
                    env=self._environment(),
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.PIPE,
                    text=True,
                    errors="replace",
                )
        except OSError as error:
            raise MissingToolError(f"cannot run {self.path}: {error.strerror}") from error

    def _environment(self) -> dict[str, str]:
        environment = dict(os.environ)
        if self.path.is_relative_to(paths.TOOLS):
            # Our Verilator is a Perl script, and must not pick up the files of another install.
            environment["PATH"] = f"{self.path.parent}{os.pathsep}{os.environ.get('PATH', '')}"
            environment.pop("VERILATOR_ROOT", None)
            environment.pop("VERILATOR_BIN", None)
        return environment


def _excerpt(output: str) -> str:
    """The lines from just before the first error on, which warnings would otherwise bury."""
    lines = output.strip().splitlines()
    first = next((i for i, line in enumerate(lines) if "error" in line.lower()), 0)
    start = max(first - 3, 0)
    return "\n".join(lines[start : start + _SHOWN_LINES])


# Not a cached_property, whose lock a forked child can find taken before Python 3.12.
@functools.cache
def _version(tool: Tool) -> str:
    return tool.run("--version").partition("\n")[0].strip()


def find(*names: str, purpose: str) -> Tool:
    """The first of `names` in the project's .tools/bin, or else on PATH."""
    for folders in (str(paths.TOOLS / "bin"), None):
        for name in names:
            if found := shutil.which(name, path=folders):
                return Tool(Path(found).absolute())
    advice = (
        "not on PATH; install it, or add the .tools/bin that `make setup` fills in a clone"
        if platform_paths.INSTALLED
        else "neither in .tools/bin nor on PATH; `make setup` installs it"
    )
    raise MissingToolError(f"{purpose} needs {' or '.join(names)}, which is {advice}")


def cxx() -> Tool:
    return find("g++", "clang++", "c++", purpose="simulation")


def clang() -> Tool:
    return find("clang-19", purpose="compiling to Verilog")


def verilator() -> Tool:
    return find("verilator", purpose="RTL simulation")


def yosys() -> Tool:
    return find("yosys", purpose="estimating area")


def require_plots(purpose: str) -> None:
    """Call this before importing jinja2 or matplotlib, which a plain install leaves out."""
    missing = [name for name in ("jinja2", "matplotlib") if not importlib.util.find_spec(name)]
    if missing:
        raise MissingToolError(
            f"{purpose} needs {' and '.join(missing)}; run `make setup` in a clone, "
            f"or `pip install {' '.join(missing)}`"
        )
