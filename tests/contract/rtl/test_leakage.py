"""The inputs of `run_test.py --leakage`, and what the test finds in the unmasked signers."""

import random

import pytest

from pqflow.build.kernel import project_kernel
from pqflow.device import open_device
from pqflow.device.instrumented import INTERFACES, open_instrumented
from pqflow.leakage.experiment import measure_leakage
from pqfpga.stimuli import stimuli
from tests.support.families import TOPS_WITH_SECRETS, family_of

STIMULI = stimuli()


@pytest.mark.parametrize("top", TOPS_WITH_SECRETS)
def test_only_the_fixed_class_repeats_its_secret(monkeypatch, top):
    inputs, draw = [], random.Random(1)
    with open_device(top, "csim") as device, STIMULI[top](device) as stimulus:
        real_map = device.map

        def spy(array, *, writable):
            if not writable:
                inputs[-1].append(array.tobytes())
            return real_map(array, writable=writable)

        monkeypatch.setattr(device, "map", spy)
        for fixed in (True, False, True, False):
            inputs.append([])
            stimulus(fixed, draw)
    secrets = [buffers[-1] for buffers in inputs]
    assert secrets[0] == secrets[2] and len(set(secrets)) == 3
    if top == family_of(top).sign:  # its jobs hold the signature's randomness
        assert len({buffers[0] for buffers in inputs}) == 4


@pytest.mark.parametrize(
    ("top", "never_see_a_secret"),
    [
        pytest.param("falcon_sign", {"frame_jobs", "squeeze_jobs"}, marks=pytest.mark.slow),
        pytest.param("mldsa_sign", {"frame_jobs", "request_entries"}, marks=pytest.mark.full),
    ],
)
def test_the_key_shows_where_it_passes_and_the_control_shows_nothing(top, never_see_a_secret):
    with open_instrumented(project_kernel(top)) as device, STIMULI[top](device) as stimulus:
        leakage = measure_leakage(device, stimulus, 20)
    assert INTERFACES in leakage.leaking
    assert any(name.endswith("key_and_jobs") for name in leakage.leaking)
    assert never_see_a_secret <= {stage.name for stage in leakage.stages} - set(leakage.leaking)
    assert leakage.false_alarms == []
