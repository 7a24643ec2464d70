"""pqfpga_NAME_verify_each: one start for jobs under many keys."""

from ctypes import Structure, c_char_p, c_size_t

import pytest

from pqfpga.runtime.interface import SELECT_OWN_KEYS, Status
from tests.support.c_binding import Error, types_of
from tests.support.c_rig import MESSAGE
from tests.support.families import schemes
from tests.support.profile import accelerator, flipped


class Span(Structure):
    _fields_ = (("bytes", c_char_p), ("count", c_size_t))


def spans(keys):
    return (Span * len(keys))(*(Span(key, len(key)) for key in keys))


def signed(rig, signer):
    keys = rig.profile.keys(rig.parameter_set, signer)
    return keys.public, accelerator(rig.scheme.name).sign(keys.secret, MESSAGE)


def verify_each(rig, keys, signatures, parameter_set=None):
    """The outcome, and the status of each job."""
    job_type = types_of(rig.profile).verify_job
    jobs = (job_type * len(signatures))(*(job_type.of(MESSAGE, each) for each in signatures))
    options = [] if rig.option is None else [rig.option]
    arguments = (parameter_set or rig.parameter_set, keys, *options, jobs, c_size_t(len(jobs)))
    outcome = rig.verifier.call(f"{rig.profile.name}_verify_each", *arguments)
    assert rig.verifier.is_clear
    return outcome, [job.status for job in jobs]


@pytest.mark.parametrize("scheme", schemes())
@pytest.mark.parametrize("backend", ["csim", pytest.param("rtl", marks=pytest.mark.slow)])
def test_one_start_checks_each_job_under_its_own_key(make_rig, scheme, backend):
    # So many that the memory of a signer's key does not hide a macro that forgot theirs.
    count = 300 if backend == "csim" else 6
    rig = make_rig(scheme, backend, count)
    keys, signatures = zip(
        *[signed(rig, signer) for signer in range(3)] * (count // 3), strict=True
    )
    starts = rig.verifier.starts
    assert verify_each(rig, spans(keys), signatures) == (Status.VALID, [Status.VALID] * count)
    assert rig.verifier.starts == starts + 1
    swapped = spans([keys[0], keys[2], keys[2]])
    statuses = [Status.VALID, Status.INVALID, Status.VALID]
    assert verify_each(rig, swapped, signatures[:3]) == (Status.INVALID, statuses)


def test_a_bad_key_fails_its_own_job_with_the_status_that_it_gives_alone(rig):
    key, signature = signed(rig, 0)
    for bad in (key[:-1], key + b"\0", b"", flipped(key, 0), key[:1].ljust(len(key), b"\xff")):
        rig.public_key = bad
        alone = rig.verdict(signature)
        assert alone != Status.VALID and (alone == Status.KEY_LENGTH) == (len(bad) != len(key))
        found = verify_each(rig, spans([key, bad, key]), [signature] * 3)
        assert found == (alone, [Status.VALID, alone, Status.VALID])


def test_the_ip_itself_refuses_the_job_of_a_key_of_a_wrong_length(rig):
    key, signature = signed(rig, 0)
    verifier, seen = rig.verifier, []
    verifier.on_done = lambda: seen.append(verifier.ddr.view("u8")[verifier.argument("results")])
    verify_each(rig, spans([key]), [signature])
    verify_each(rig, spans([key[:-1]]), [signature])
    # Zeros stand in for that key, and a family may find them malformed first.
    refusals = (Status.JOB_HEADER, Status.KEY_HEADER, Status.KEY_ENCODING)
    assert seen[0] == Status.VALID and seen[1] in refusals


def test_a_wrong_call_starts_nothing(rig):
    key, signature = signed(rig, 0)
    starts, null_key = rig.verifier.starts, (Span * 2)(Span(key, len(key)), Span(None, len(key)))
    for refusal, keys, count, parameter_set in [
        (Error.ARGUMENT, None, 2, None),
        (Error.ARGUMENT, null_key, 2, None),
        (Status.BAD_COUNT, spans([key]), 0, None),
        (Status.BAD_PARAMETER_SET, spans([key]), 1, rig.parameter_set + SELECT_OWN_KEYS),
        (Error.MEMORY, spans([key] * 200), 200, None),
    ]:
        found = verify_each(rig, keys, [signature] * count, parameter_set)
        assert found == (refusal, [refusal] * count)
    assert rig.verifier.starts == starts
