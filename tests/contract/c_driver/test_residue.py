"""Blank calls: when the driver makes them, and what the RTL holds afterwards."""

import re
from collections import Counter

import pytest

from pqflow.build.kernel import project_kernel
from pqflow.device.instrumented import open_instrumented
from pqfpga.runtime.interface import BLANK_VERIFICATIONS, BUS_BUFFER_WORDS, Status
from pqfpga.runtime.scheme import EXPAND, KEYGEN, SIGN, VERIFY
from tests.support.c_binding import Error
from tests.support.families import (
    LARGEST,
    WITH_EXPANDERS,
    each_smallest_scheme,
    each_target,
    schemes,
    targets,
)


def watch_starts(ip):
    """Gives a list that gets, for each call that ends, its arguments and whether it read zeros."""
    calls = []

    def note():
        arguments = map(ip.argument, (ip.ip.selector, "count", "job_words", "result_words"))
        calls.append((*arguments, not ip.ddr[: 8 * ip.argument("results")].any()))

    ip.on_done = note
    return calls


def blank_calls(rig, role):
    """One for each operation of the IP that has this role."""
    calls = []
    for each in rig.profile.roles_of(rig.profile.top(role)):
        operation = rig.scheme.operations[each]
        count = BLANK_VERIFICATIONS if each == VERIFY else 1
        words = count + BUS_BUFFER_WORDS, count * operation.record_words + BUS_BUFFER_WORDS
        calls.append((operation.parameter_set, count, *words, True))
    return calls


each_largest_scheme = pytest.mark.parametrize("scheme", schemes(chosen=LARGEST))


@each_target(targets())
def test_open_makes_a_blank_call_of_the_largest_set(make_rig, target):
    rig = make_rig(target.profile.family.scheme_names[-1])
    ip = rig.attach(target.role)
    calls = watch_starts(ip)
    assert ip.open() == Status.OK
    assert calls == blank_calls(rig, target.role)
    assert ip.is_clear


@pytest.mark.parametrize("scheme", schemes(WITH_EXPANDERS))
def test_a_smaller_memory_gets_the_blank_call_of_its_own_set(make_rig, scheme):
    """An expanded key is what fills the memory."""
    rig = make_rig(scheme, count=1)
    calls = watch_starts(rig.expander)
    assert rig.expander.open() == Status.OK
    assert calls == blank_calls(rig, EXPAND)


def test_open_refuses_a_memory_that_holds_no_blank_call(rig):
    jobs = results = 8 * (BLANK_VERIFICATIONS + BUS_BUFFER_WORDS)
    least = -(-(max(jobs, len(rig.public_key)) + results) // 64) * 64
    for memory_bytes, outcome in ((least, Status.OK), (least - 64, Error.MEMORY)):
        rig.verifier.platform.memory_bytes = memory_bytes
        assert rig.verifier.open() == outcome
    assert rig.sign(rig.jobs(1))[0] == Error.WRONG_IP


def test_only_the_results_of_keys_get_spare_words(rig):
    ips = {KEYGEN: rig.attach(KEYGEN), SIGN: rig.signer}
    ips |= {EXPAND: rig.expander} if rig.expands else {}
    watched = {role: watch_starts(ip) for role, ip in ips.items()}
    assert ips[KEYGEN].keygen(rig.parameter_set, rig.seed)[0] == Status.OK
    assert rig.sign(rig.jobs(1))[0] == Status.OK
    for role, calls in watched.items():
        spare = calls[0][3] - rig.scheme.operations[role].record_words
        assert spare == (0 if role == SIGN else BUS_BUFFER_WORDS)


@each_largest_scheme
def test_a_withheld_signature_is_followed_by_blank_calls(make_rig, scheme):
    rig = make_rig(scheme)
    rig.spoil_public_key()
    signer_calls, verifier_calls = watch_starts(rig.signer), watch_starts(rig.verifier)
    assert rig.sign(rig.jobs(1))[0] == Error.WITHHELD
    assert signer_calls[1:] == blank_calls(rig, SIGN)
    assert verifier_calls[1:] == blank_calls(rig, VERIFY)


@each_largest_scheme
def test_a_blank_call_is_owed_until_one_has_ended(make_rig, scheme):
    rig = make_rig(scheme)
    signer, calls = rig.signer, watch_starts(rig.signer)
    signer.hangs_at = signer.starts + 1
    assert rig.sign(rig.jobs(1))[0] == Error.TIMEOUT
    assert signer.call("recover") == Error.BUSY
    signer.hangs_at += 1
    assert signer.call("recover") == Error.TIMEOUT
    signer.hangs_at = None
    assert [signer.call("recover") for _ in range(2)] == [Status.OK] * 2
    assert calls == blank_calls(rig, SIGN)
    assert signer.is_clear


@each_largest_scheme
def test_the_blank_call_of_open_is_owed_too(make_rig, scheme):
    rig = make_rig(scheme)
    signer, calls = rig.signer, watch_starts(rig.signer)
    signer.hangs_at = signer.starts + 2  # the first start asks for its identity
    assert signer.open() == Error.TIMEOUT
    signer.hangs_at = None
    assert signer.call("recover") == Status.OK
    assert calls[-1] == blank_calls(rig, SIGN)[-1]
    assert rig.sign(rig.jobs(1))[0] == Status.OK


def instrumented(top):
    return open_instrumented(project_kernel(top), progress=False)


def rams(ip):
    return {s: ip.simulated.contents(s) for s in ip.simulated.storage if s.is_ram}


def differing_words(first, second):
    """For each RAM, of two results of `rams`, how many words the first has and the second lacks."""

    def words(storage, contents):
        # Where a word lies in a FIFO's ring follows from how many have passed.
        is_ring = storage.kind == "buffer"
        return Counter((None if is_ring else at, bytes(word)) for at, word in enumerate(contents))

    counts = {s.name: (words(s, first[s]) - words(s, second[s])).total() for s in first}
    return {name: count for name, count in counts.items() if count}


def words_held(ip, data):
    """How many of the data's words are in a RAM. Those with few bits could be there by chance."""
    held = {bytes(word[:8]) for words in rams(ip).values() for word in words}
    words = {data[at : at + 8] for at in range(0, len(data) - 7, 8)}
    return sum(word.count(0) < 4 for word in words & held)


@pytest.mark.slow
@each_smallest_scheme
def test_neither_ip_keeps_a_withheld_signature(make_rig, scheme):
    rig = make_rig(scheme, instrumented)
    jobs = rig.jobs(1)
    outcome, (job,) = rig.sign(jobs)
    assert outcome == Status.OK
    released = [words_held(ip, job.result) for ip in (rig.signer, rig.verifier)]
    # The same signature again, which now does not verify.
    assert rig.signer.open() == Status.OK
    rig.spoil_public_key()
    assert rig.sign(jobs)[0] == Error.WITHHELD
    withheld = [words_held(ip, job.result) for ip in (rig.signer, rig.verifier)]
    print(f"\n{scheme}: words in the signer and the verifier: {released}, withheld {withheld}")
    assert all(released) and withheld == [0, 0]


@pytest.mark.slow
@each_smallest_scheme
def test_no_ram_depends_on_a_withheld_signature(make_rig, scheme):
    """Two instances sign with different seeds. A nonce, which FIFOs may keep, is the same."""
    left = []
    for number in range(2):
        rig = make_rig(scheme, instrumented)
        job = rig.job()
        getattr(job, min(rig.random_members, key=rig.random_members.get))[0] ^= number
        rig.spoil_public_key()
        assert rig.sign([job])[0] == Error.WITHHELD
        left.append([rams(rig.signer), rams(rig.verifier)])
    assert list(map(differing_words, *left)) == [{}, {}]


@pytest.mark.full
@pytest.mark.parametrize("step", ["recover", "open"])
@each_smallest_scheme
def test_no_array_keeps_a_key_after_a_reset(make_rig, scheme, step):
    """Two instances are cut off half way with different keys. What then differs depends on one."""
    rig, ips = make_rig(scheme), []
    for number in range(2):
        ip = rig.attach(EXPAND if rig.expands else KEYGEN, instrumented)
        call, secret = ip.keygen, rig.profile.seed(f"seed {number}")
        if rig.expands:
            call, secret = ip.expand, rig.profile.keys(rig.parameter_set, number).secret
        assert call(rig.parameter_set, secret)[0] == Status.OK
        half, ip.patient = ip.simulated.cycles // 2, False
        assert call(rig.parameter_set, secret)[0] == Error.TIMEOUT
        assert ip.simulated.advance(half)
        ip.simulated.reset()
        ip.patient = True
        ips.append(ip)

    def differing():
        counts, public = differing_words(*map(rams, ips)), rig.profile.leftovers.arrays
        return sum(n for name, n in counts.items() if not any(re.search(p, name) for p in public))

    before = differing()
    assert [ip.open() if step == "open" else ip.call(step) for ip in ips] == [Status.OK] * 2
    print(f"\n{scheme}: {before} words differ after the reset, and {differing()} after {step}")
    assert before > 0 and differing() == 0
    assert all(ip.is_clear for ip in ips)
