"""A seed or a nonce signs once."""

import pytest

from pqfpga.runtime.interface import MAX_BATCH, Status
from tests.support.c_binding import REMEMBERED_VALUES, Error, random_members, set_member
from tests.support.families import PROFILES, case, each_smallest_scheme

each_member = pytest.mark.parametrize(
    ("scheme", "member", "error"),
    [
        case(profile, profile.scheme().name, member, error, id=f"{profile.name}-{member}")
        for profile in PROFILES
        for member, error in random_members(profile).items()
    ],
)
each_call = pytest.mark.parametrize("call", ["sign", "sign_unchecked"])


def with_member(job, member, value):
    set_member(job, member, value)
    return job


def assert_refused(rig, call, given, error):
    starts = rig.signer.starts
    outcome, jobs = getattr(rig, call)(given)
    assert {outcome, *(job.status for job in jobs)} == {error}
    assert not any(job.signature_bytes for job in jobs)
    assert list(map(rig.randomness, jobs)) == list(map(rig.randomness, given))
    assert rig.signer.starts == starts and rig.signer.is_clear


@each_call
@each_member
def test_zeros_are_refused(make_rig, call, scheme, member, error):
    rig = make_rig(scheme)
    assert_refused(rig, call, [with_member(job, member, b"") for job in rig.jobs(2)], error)
    assert_refused(rig, call, [rig.job(), with_member(rig.job(), member, b"")], error)


@each_call
def test_signing_zeroes_what_it_used(rig, call):
    outcome, jobs = getattr(rig, call)(rig.jobs(3))
    assert outcome == Status.OK
    assert not any(b"".join(map(rig.randomness, jobs)))


@each_call
@each_member
def test_two_jobs_of_a_batch_may_not_share_a_value(make_rig, call, scheme, member, error):
    rig = make_rig(scheme)
    jobs = rig.jobs(3)
    twin = with_member(rig.job(), member, getattr(jobs[0], member))
    assert_refused(rig, call, [*jobs[:2], twin], error)
    assert getattr(rig, call)(jobs)[0] == Status.OK


@each_member
def test_a_twin_is_found_anywhere_in_the_largest_batch(make_rig, scheme, member, error):
    rig = make_rig(scheme, count=MAX_BATCH)
    # Values that differ in a few bits, which must not pass for twins.
    jobs = [with_member(rig.job(), member, (n + 1).to_bytes(2, "big")) for n in range(MAX_BATCH)]
    for first, second in [
        (0, MAX_BATCH - 1),
        *(rig.rng.sample(range(MAX_BATCH), 2) for _ in "abc"),
    ]:
        twin = with_member(rig.job(), member, getattr(jobs[first], member))
        assert_refused(rig, "sign", [*jobs[:second], twin, *jobs[second + 1 :]], error)
    # Without a twin the batch reaches the IP, which is spared the signing.
    rig.signer.hangs_at, rig.signer.patient = rig.signer.starts + 1, False
    assert rig.sign(jobs)[0] == Error.TIMEOUT


@each_member
def test_a_device_remembers_its_last_values_until_it_is_opened(make_rig, scheme, member, error):
    rig = make_rig(scheme, count=REMEMBERED_VALUES)
    remembered_jobs = REMEMBERED_VALUES // len(rig.random_members)

    def constant():
        return [with_member(rig.job(), member, b"constant")]

    assert rig.sign(constant())[0] == Status.OK
    assert_refused(rig, "sign", constant(), error)
    assert rig.sign(rig.jobs(remembered_jobs - 1))[0] == Status.OK
    assert_refused(rig, "sign_unchecked", constant(), error)
    assert rig.sign(rig.jobs(1))[0] == Status.OK
    assert rig.sign(constant())[0] == Status.OK
    assert rig.signer.open() == Status.OK
    assert rig.sign(constant())[0] == Status.OK


@each_smallest_scheme
def test_a_long_batch_cannot_be_copied_back_in(make_rig, scheme):
    rig = make_rig(scheme, count=REMEMBERED_VALUES)
    jobs = rig.jobs(REMEMBERED_VALUES)
    assert rig.sign(jobs)[0] == Status.OK
    assert_refused(rig, "sign", jobs, min(rig.random_members.values()))


def test_a_withheld_job_cannot_be_copied_back_in(rig):
    jobs = rig.jobs(1)
    rig.spoil_signature(0)
    assert rig.sign(jobs)[0] == Error.WITHHELD
    assert_refused(rig, "sign", jobs, min(rig.random_members.values()))
