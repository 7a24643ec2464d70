"""The inputs of `run_test.py --leakage`, and what the test finds in the unmasked signers."""

import random

import pytest

from pqflow.build.kernel import project_kernel
from pqflow.device import open_device
from pqflow.device.instrumented import INTERFACES, open_instrumented
from pqflow.leakage.experiment import measure_leakage
from pqfpga.runtime.scheme import SIGN
from pqfpga.stimuli import stimuli
from tests.support.families import PROFILES, case, each_profile
from tests.support.figures import record

STIMULI = stimuli()


@pytest.mark.parametrize(
    ("profile", "top"),
    [
        case(profile, profile, top, id=top)
        for profile in PROFILES
        for top in dict.fromkeys(map(profile.top, profile.secret_roles))
    ],
)
def test_only_the_fixed_class_repeats_its_secret(monkeypatch, profile, top):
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
    if top == profile.top(SIGN):  # its jobs hold the signature's randomness
        assert len({buffers[0] for buffers in inputs}) == 4


@pytest.mark.slow
@each_profile
def test_the_key_shows_where_it_passes_and_the_control_shows_nothing(profile):
    top, stages = profile.top(SIGN), profile.stages
    with open_instrumented(project_kernel(top)) as device, STIMULI[top](device) as stimulus:
        leakage = measure_leakage(device, stimulus, 20)
    assert INTERFACES in leakage.leaking
    assert any(name.endswith(stages.reads_the_key) for name in leakage.leaking)
    assert stages.see_no_secret <= {stage.name for stage in leakage.stages} - set(leakage.leaking)
    assert leakage.false_alarms == []
    record(f"{profile.name}.leaking_stages", len(leakage.leaking))
    record(f"{profile.name}.stages", len(leakage.stages))
