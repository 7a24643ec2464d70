"""The C driver takes one opened stand-in wherever it takes an IP that that replaces."""

from pqfpga.runtime.interface import Status
from pqfpga.runtime.scheme import KEYGEN, SIGN, VERIFY
from tests.support.c_binding import Error
from tests.support.c_rig import MESSAGE, assert_nothing_released
from tests.support.families import each_stand_in
from tests.support.profile import accelerator, flipped


@each_stand_in
def test_it_serves_its_operations_and_no_other(make_rig, attach_ip, profile, top):
    rig, roles = make_rig(profile.scheme().name), profile.roles_of(top)
    ip = attach_ip(top, "csim", rig.parameter_set, 3, len(MESSAGE))
    rig.signer = ip if SIGN in roles else rig.signer
    rig.verifier = ip if VERIFY in roles else rig.verifier

    before = ip.starts
    outcome, jobs = rig.sign(rig.jobs(3))
    assert outcome == Status.OK
    assert rig.are_valid([job.result for job in jobs]) == [True] * 3
    assert rig.verdict(jobs[0].result) == Status.VALID
    assert rig.verdict(flipped(jobs[0].result, 800)) == Status.INVALID
    assert ip.starts > before and ip.is_clear

    outcome, *pair = ip.keygen(rig.parameter_set, rig.seed)
    if KEYGEN in roles:
        assert (outcome, *pair) == (Status.OK, *accelerator(rig.scheme.name).keygen(seed=rig.seed))
    else:
        assert outcome == Error.WRONG_IP

    rig.spoil_public_key()
    assert_nothing_released(*rig.sign(rig.jobs(2)), Error.WITHHELD)
    assert ip.is_clear
