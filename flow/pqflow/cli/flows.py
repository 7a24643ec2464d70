"""The two ways from C++ to an IP, and the choice between them."""

import argparse
from typing import Protocol

from pqflow.cli import open_stages, vitis_stages
from pqflow.cli.console import say
from pqflow.cli.request import Request, Target
from pqflow.errors import MissingToolError
from pqflow.jobs import require_cluster
from pqflow.vendor.launchers import find_vitis
from pqflow.vendor.workspace import Files
from pqplatform.boards import Resources


class Flow(Protocol):
    """A module. Each function first does whatever its stage builds on."""

    __name__: str
    NAME: str

    def simulate(self, request: Request, target: Target) -> None: ...

    def synthesise(self, request: Request, target: Target) -> None: ...

    def cosimulate(self, request: Request, target: Target) -> None: ...

    def area(self, request: Request, target: Target) -> tuple[Resources, str]:
        """The estimate, and the tool that made it."""

    def package(self, request: Request, target: Target, part: str) -> Files:
        """The IP, for Vivado's catalogue."""

    def preview(self, request: Request, target: Target, stage: str, part: str) -> str | None:
        """For --dry-run: how csim, csynth, cosim or export would be run."""


def choose(options: argparse.Namespace) -> Flow:
    if options.scheduler:
        require_cluster()  # now, and not after hours of the stages that run here
    if options.flow != "auto":
        return vitis_stages if options.flow == "vitis" else open_stages
    if options.stall_seed is not None:
        say("flow: open, because of --stall-seed")
        return open_stages
    try:
        vitis = find_vitis()
    except MissingToolError as error:
        say(f"flow: open, because {error}")
        return open_stages
    say(f"flow: vitis, because {vitis} is at {vitis.path}; --flow open is the other")
    return vitis_stages
