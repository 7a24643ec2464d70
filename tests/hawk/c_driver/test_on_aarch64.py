"""HAWK's kernels behind the C driver give the official answers on the boards' processor."""

import pytest

from tests.hawk.profile import HAWK
from tests.hawk.samples import record_0


@pytest.mark.slow
def test_record_0_of_each_degree_on_aarch64(aarch64, tmp_path):
    for logn, scheme in HAWK.schemes.items():
        s = record_0(scheme.name)
        given = bytes([logn, len(s.message)]) + s.secret[: scheme.seed_bytes]
        given += s.signing_seed[: scheme.params.signing_unit_bytes] + s.message
        answers = aarch64.answers(HAWK, aarch64.kernels(HAWK), given, tmp_path)
        assert answers == [(s.public, s.secret, s.signature)], logn
