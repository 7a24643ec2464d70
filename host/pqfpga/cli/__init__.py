"""The `pqfpga` command."""

import sys
import traceback
from collections.abc import Sequence

import click

from ..errors import AcceleratorError
from .common import EXIT_ERROR, EXIT_INTERRUPTED, EXIT_OK
from .info import info
from .kat import kat
from .keygen import keygen
from .signing import sign, verify


@click.group(
    commands=[keygen, sign, verify, kat, info],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="pqfpga")
def pqfpga() -> None:
    """Post-quantum signatures on an FPGA accelerator, or on a simulation of one."""


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command and return its exit status, which is 1 only for a negative answer."""
    try:
        status: int | None = pqfpga.main(arguments, "pqfpga", standalone_mode=False)
    except click.Abort:
        return EXIT_INTERRUPTED
    except click.ClickException as error:
        error.show()
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}" if error.filename else error
        click.echo(f"Error: {cause}", err=True)
    except (ValueError, NotImplementedError, AcceleratorError) as error:
        click.echo(f"Error: {error}", err=True)
    except Exception:
        # A fault of ours keeps its traceback, but not Python's status 1, which means "invalid".
        traceback.print_exc(file=sys.stderr)
    else:
        return EXIT_OK if status is None else status
    return EXIT_ERROR
