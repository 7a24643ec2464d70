"""The record by which a family joins the package; see docs/internals/adding-a-scheme.md."""

import importlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from pqplatform.forking import no_fork

from .scheme import Scheme

# The modules of a family that only some programs need. Each holds one object of its own name, in
# capitals.
Part = Literal["formats", "known_answers", "bench", "published", "targets", "stimuli"]


@dataclass(frozen=True)
class Family:
    # The family's package, whose last name is also that of its folders in hls/ and tests/.
    package: str
    # As prose has it.
    title: str
    schemes: tuple[Scheme, ...]
    # Why it must protect nothing, if so. No file is then taken for its own unless a user names it.
    caution: str | None = None

    @property
    def name(self) -> str:
        return self.package.rpartition(".")[2]

    @property
    def scheme_names(self) -> tuple[str, ...]:
        return tuple(scheme.name for scheme in self.schemes)

    @property
    def data(self) -> Path:
        """The folder of its stored answers."""
        return Path(importlib.import_module(self.package).__path__[0]) / "data"

    def part(self, name: Part) -> Any:
        """Imported on first use, so that a program which only signs loads none of them."""
        with no_fork:
            return getattr(importlib.import_module(f".{name}", self.package), name.upper())
