"""What the tests of HAETAE's kernels share: their devices, and the programs beside them."""

from pathlib import Path

import pytest

from tests.haetae.profile import HAETAE
from tests.support.kernels import device_fixture, on_the_rtl_too, program_at

__all__ = ["device_fixture", "each_mode", "named_check", "on_the_rtl_too", "program_of"]

each_mode = pytest.mark.parametrize("mode", HAETAE.schemes)


def program_of(top, source):
    """A program beside this file, compiled as that top is."""
    return program_at(top, Path(__file__).with_name(source))


def named_check(top, source, check):
    """What such a program prints for one of its checks."""
    return program_of(top, source).run(check)
