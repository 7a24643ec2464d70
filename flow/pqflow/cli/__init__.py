"""The command line of run_test.py."""

import sys
from collections.abc import Sequence

from pqflow.cli.leakage import Stimuli
from pqflow.cli.options import parse
from pqflow.cli.plan import carry_out
from pqflow.cli.request import resolve
from pqflow.errors import FlowError
from pqplatform.overlay import OverlayError


def main(argv: Sequence[str] | None = None, *, stimuli: Stimuli = dict) -> int:
    """Returns 0 if every stage passed and 1 if one failed. Wrong usage exits with 2.

    The flow does not know what a secret is, so --leakage gets its inputs from `stimuli`.
    """
    options = parse(argv)
    options.stimuli = stimuli
    try:
        carry_out(resolve(options))
    except (FlowError, OverlayError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("interrupted", file=sys.stderr)
        return 130
    return 0
