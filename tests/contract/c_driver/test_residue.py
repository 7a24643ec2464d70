"""Blank calls: when the driver makes them, and what the RTL holds afterwards."""

from collections import Counter

import pytest

from pqflow.build.kernel import project_kernel
from pqflow.device.instrumented import open_instrumented
from pqfpga.runtime.interface import BLANK_VERIFICATIONS, BUS_BUFFER_WORDS, Status
from tests.support.c_binding import Error
from tests.support.c_rig import SCHEMES

OPERATIONS = ("keygen", "expand_privkey", "sign", "verify")
each_family = pytest.mark.parametrize("scheme", ["falcon-512", "ml-dsa-44"])


def watch_starts(ip):
    """Gives a list that gets, for each call that ends, its arguments and whether it read zeros."""
    calls = []

    def note():
        arguments = [ip.argument(n) for n in ("logn", "count", "job_words", "result_words")]
        calls.append((*arguments, not ip.ddr[: 8 * ip.argument("results")].any()))

    ip.on_done = note
    return calls


def blank_call(rig, operation):
    params = rig.params
    result_bytes = {
        "keygen": -(-params.public_key_bytes // 8) * 8 + params.secret_key_bytes,
        "expand_privkey": params.expanded_key_bytes,
        "sign": params.ct_signature_bytes if rig.is_falcon else params.signature_bytes,
        "verify": 0,
    }[operation]
    count = BLANK_VERIFICATIONS if operation == "verify" else 1
    result_words = count * (-(-result_bytes // 8) + 1) + BUS_BUFFER_WORDS
    return rig.parameter_set, count, count + BUS_BUFFER_WORDS, result_words, True


@pytest.mark.parametrize("operation", OPERATIONS)
@pytest.mark.parametrize("scheme", ["falcon-1024", "ml-dsa-87"])
def test_open_makes_a_blank_call_of_the_largest_set(make_rig, scheme, operation):
    rig = make_rig(scheme)
    ip = rig.attach(operation)
    calls = watch_starts(ip)
    assert ip.open() == Status.OK
    assert calls == [blank_call(rig, operation)]
    assert ip.is_clear


@pytest.mark.parametrize("scheme", SCHEMES)
def test_a_smaller_memory_gets_the_blank_call_of_its_own_set(make_rig, scheme):
    rig = make_rig(scheme, count=1)
    calls = watch_starts(rig.expander)
    assert rig.expander.open() == Status.OK
    assert calls == [blank_call(rig, "expand_privkey")]


def test_open_refuses_a_memory_that_holds_no_blank_call(rig):
    for memory_bytes, outcome in ((4352, Status.OK), (4352 - 64, Error.MEMORY)):
        rig.verifier.platform.memory_bytes = memory_bytes
        assert rig.verifier.open() == outcome
    assert rig.sign(rig.jobs(1))[0] == Error.WRONG_IP


def test_only_the_results_of_keys_get_spare_words(rig):
    keygen = rig.attach("keygen")
    watched = [watch_starts(ip) for ip in (keygen, rig.expander, rig.signer)]
    assert keygen.keygen(rig.params, b"s" * rig.seed_bytes)[0] == Status.OK
    assert rig.sign(rig.jobs(1))[0] == Status.OK
    missing = [
        blank_call(rig, o)[3] - calls[0][3] for o, calls in zip(OPERATIONS, watched, strict=False)
    ]
    assert missing == [0, 0, BUS_BUFFER_WORDS]


def test_a_withheld_signature_is_followed_by_blank_calls(make_rig):
    rig = make_rig("falcon-1024")
    rig.key.public_key[100] ^= 1
    signer_calls, verifier_calls = watch_starts(rig.signer), watch_starts(rig.verifier)
    assert rig.sign(rig.jobs(1))[0] == Error.WITHHELD
    assert signer_calls[1:] == [blank_call(rig, "sign")]
    assert verifier_calls[1:] == [blank_call(rig, "verify")]


def test_a_blank_call_is_owed_until_one_has_ended(make_rig):
    rig = make_rig("ml-dsa-87")
    signer, calls = rig.signer, watch_starts(rig.signer)
    signer.hangs_at = signer.starts + 1
    assert rig.sign(rig.jobs(1))[0] == Error.TIMEOUT
    assert signer.call("recover") == Error.BUSY
    signer.hangs_at += 1
    assert signer.call("recover") == Error.TIMEOUT
    signer.hangs_at = None
    assert [signer.call("recover") for _ in range(2)] == [Status.OK] * 2
    assert calls == [blank_call(rig, "sign")]
    assert signer.is_clear


def test_the_blank_call_of_open_is_owed_too(make_rig):
    rig = make_rig("ml-dsa-87")
    signer, calls = rig.signer, watch_starts(rig.signer)
    signer.hangs_at = signer.starts + 2  # the first start asks for its identity
    assert signer.open() == Error.TIMEOUT
    signer.hangs_at = None
    assert signer.call("recover") == Status.OK
    assert calls[-1] == blank_call(rig, "sign")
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
@each_family
def test_neither_ip_keeps_a_withheld_signature(make_rig, scheme):
    rig = make_rig(scheme, instrumented)
    jobs = rig.jobs(1)
    outcome, (job,) = rig.sign(jobs)
    assert outcome == Status.OK
    released = [words_held(ip, job.result) for ip in (rig.signer, rig.verifier)]
    # The same signature again, which now does not verify.
    assert rig.signer.open() == Status.OK
    rig.key.public_key[100] ^= 1
    assert rig.sign(jobs)[0] == Error.WITHHELD
    withheld = [words_held(ip, job.result) for ip in (rig.signer, rig.verifier)]
    print(f"\n{scheme}: words in the signer and the verifier: {released}, withheld {withheld}")
    assert all(released) and withheld == [0, 0]


@pytest.mark.slow
@each_family
def test_no_ram_depends_on_a_withheld_signature(make_rig, scheme):
    """Two instances sign with different seeds. Falcon's nonce, which FIFOs keep, is the same."""
    left = []
    for number in range(2):
        rig = make_rig(scheme, instrumented)
        job = rig.job()
        (job.seed if rig.is_falcon else job.rnd)[0] ^= number
        rig.key.public_key[100] ^= 1
        assert rig.sign([job])[0] == Error.WITHHELD
        left.append([rams(rig.signer), rams(rig.verifier)])
    assert list(map(differing_words, *left)) == [{}, {}]


@pytest.mark.full
@pytest.mark.parametrize("step", ["recover", "open"])
@pytest.mark.parametrize(("scheme", "cycle"), [("falcon-512", 5000), ("ml-dsa-44", 300)])
def test_no_array_keeps_a_key_after_a_reset(make_rig, scheme, cycle, step):
    """Two instances are cut off with different keys. What then differs depends on one."""
    rig = make_rig(scheme)
    other_key = rig.attach("keygen").keygen(rig.params, b"s" * rig.seed_bytes)[2]
    ips = [rig.attach("expand_privkey", instrumented) for _ in range(2)]
    for ip, secret_key in zip(ips, (rig.secret_key, other_key), strict=True):
        ip.patient = False
        assert ip.expand(rig.params, secret_key)[0] == Error.TIMEOUT
        assert ip.simulated.advance(cycle)
        ip.simulated.reset()
        ip.patient = True

    def differing():
        return sum(differing_words(*map(rams, ips)).values())

    before = differing()
    assert [ip.open() if step == "open" else ip.call(step) for ip in ips] == [Status.OK] * 2
    print(f"\n{scheme}: {before} words differ after the reset, and {differing()} after {step}")
    assert before > 0 and differing() == 0
    assert all(ip.is_clear for ip in ips)
