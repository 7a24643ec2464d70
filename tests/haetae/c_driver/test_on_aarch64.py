"""HAETAE's kernels behind the C driver give the official answers on the boards' processor."""

import pytest

from tests.haetae.profile import HAETAE
from tests.haetae.samples import record_0


@pytest.mark.slow
def test_record_0_of_each_mode_on_aarch64(aarch64, tmp_path):
    samples = {mode: record_0(scheme.name) for mode, scheme in HAETAE.schemes.items()}
    given = b"".join(
        bytes([mode, len(s.context), len(s.message)]) + s.seed + s.rnd + s.context + s.message
        for mode, s in samples.items()
    )
    expected = [(s.public, s.secret, s.signature) for s in samples.values()]
    assert aarch64.answers(HAETAE, aarch64.kernels(HAETAE), given, tmp_path) == expected
