"""The order in which CI takes the `slow` and `full` tests."""

import enum
import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple


class Stage(enum.IntEnum):
    # Runs however late it is.
    ALWAYS = 0
    # The `slow` tests of what changed, and any test whose own file did.
    CHANGED = 1
    # All the rest.
    TURNS = 2


# The `slow` tests that every run makes for every family: the cycles and area of today's RTL, and
# the benches on it.
ALWAYS = (
    "tests/reports/test_recorded_performance.py",
    "tests/flow/test_area.py",
    "tests/contract/test_benches.py",
)
_TOOLS = ("pyproject.toml", "requirements", "scripts/install_tools.py", "tests/conftest.py")
_HOST = ("host/pq", "host/lib/", "host/c/")
_PRODUCT = ("flow/", "hls/", *_HOST, "overlays/", "tests/support/", *_TOOLS)
# What the tests under a path depend on, besides that path. Any others depend on all the code.
INPUTS = {
    "tests/vendor/": ("tcl/", "vivado/", "run_test.py", "tests/board/", *_PRODUCT),
    "tests/rtl/": ("flow/", *_TOOLS),
    "tests/compiler/": ("flow/", *_TOOLS),
    "tests/flow/test_calibration.py": (
        "flow/",
        "hls/",
        "scripts/",
        "docs/internals/calibration.md",
        "docs/internals/thesis-examples.md",
    ),
    "tests/docs/": ("README.md", "docs/", "Makefile", "run_test.py", "host/", *_PRODUCT),
    "tests/notebooks/": ("host/notebooks/", *_PRODUCT),
    "tests/packaging/": (
        "docs/installing.md",
        "docs/library.md",
        "host/notebooks/",
        "tests/board/",
        "Makefile",
        "scripts/",
        "host/openssl/",
        *_PRODUCT,
    ),
    "tests/openssl/": (
        "host/openssl/",
        "docs/openssl.md",
        "docs/internals/host.md",
        "Makefile",
        "scripts/",
        "tests/library/",
        "tests/packaging/",
        *_PRODUCT,
    ),
    "tests/board/": ("scripts/wheel", *_PRODUCT),
}


class Case(NamedTuple):
    name: str  # pytest's: the file's path, "::", and the rest
    family: str | None
    is_full: bool

    @property
    def file(self) -> str:
        return self.name.partition("::")[0]

    @property
    def group(self) -> str:
        """Tests that share builds and fixtures, and so go to one worker."""
        return f"{self.file}-{self.family}"


def folders_of(family: str) -> tuple[str, ...]:
    return (
        f"hls/{family}/",
        f"host/pqfpga/{family}/",
        f"host/c/pqfpga_{family}",
        f"host/lib/pqclean/{family}",
        f"tests/{family}/",
    )


@dataclass(frozen=True)
class Plan:
    families: Sequence[str]
    # None if every file counts as changed.
    changed: Sequence[str] | None
    turn: int

    def stage(self, case: Case) -> Stage:
        if case.is_full:
            return Stage.CHANGED if case.file in (self.changed or ()) else Stage.TURNS
        if case.file in ALWAYS:
            return Stage.ALWAYS
        return Stage.CHANGED if self._is_affected(case) else Stage.TURNS

    def rank(self, case: Case) -> tuple[int, int, bytes, bytes]:
        """The least goes first. Within a stage, the family whose turn it is leads.

        What the time does not reach differs from turn to turn, since each shuffles anew.
        """
        place = self.families.index(case.family) if case.family else self.turn
        stage = self.stage(case)
        within_group = self._shuffled(case.name) if stage == Stage.TURNS else b""
        return (
            stage,
            (place - self.turn) % len(self.families),
            self._shuffled(case.group),
            within_group,
        )

    def _shuffled(self, name: str) -> bytes:
        return hashlib.sha256(f"{self.turn} {name}".encode()).digest()

    def _is_affected(self, case: Case) -> bool:
        if self.changed is None:
            return True
        for folder, inputs in INPUTS.items():
            if case.file.startswith(folder):
                return any(file.startswith((folder, *inputs)) for file in self.changed)
        others = [name for name in self.families if case.family not in (None, name)]
        theirs = tuple(folder for name in others for folder in folders_of(name))
        return any(
            not file.startswith(theirs) and not file.endswith(".md") for file in self.changed
        )
