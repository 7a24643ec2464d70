"""HAETAE's kernels behind the C driver give the official answers on the boards' processor."""

import pytest

from tests.haetae.profile import HAETAE
from tests.haetae.samples import record_0


@pytest.mark.slow
def test_record_0_of_each_mode_on_aarch64(aarch64, tmp_path):
    """A run for each, since the records share their rnd and the driver refuses a used one."""
    for mode, scheme in HAETAE.schemes.items():
        s = record_0(scheme.name)
        given = bytes([mode, len(s.context), len(s.message)]) + s.seed + s.rnd
        given += s.context + s.message
        answers = aarch64.answers(HAETAE, aarch64.kernels(HAETAE), given, tmp_path)
        assert answers == [(s.public, s.secret, s.signature)], mode
