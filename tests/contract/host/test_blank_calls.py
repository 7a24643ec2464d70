"""After a withheld signature or a failed run, the library makes the IPs clear themselves."""

import random
from collections import Counter
from contextlib import closing
from types import SimpleNamespace

import pytest

from pqflow.build.kernel import project_kernel
from pqflow.device.instrumented import open_instrumented
from pqfpga import AcceleratorError, families
from pqfpga.backends.simulation import Simulation
from pqfpga.native import core_type
from pqfpga.runtime.interface import BLANK_VERIFICATIONS, BUS_BUFFER_WORDS
from pqfpga.runtime.scheme import EXPAND, KEYGEN, PLAIN, SIGN, VERIFY
from tests.support.devices import Watch, accelerator_on
from tests.support.families import case, each_smallest_scheme, profile_of, targets
from tests.support.figures import record
from tests.support.spoiling import SpoiltSignature

INSTANCES = 2


def keys_of(scheme):
    profile, parameter_set = profile_of(scheme)
    return profile.keys(parameter_set)._replace(secret=profile.signing_key(parameter_set))


def signing_key(acc, secret_key):
    """By way of the expander, if there is one."""
    expands = EXPAND in families.find(acc.scheme).operations
    return acc.expand_privkey(secret_key) if expands else secret_key


@pytest.fixture
def watch(scheme):
    """Two of each IP. They outlast a failure, as a board's do."""
    with Watch(scheme, INSTANCES) as watch:
        yield watch


def blank_calls(watch):
    return Counter((run.role, run.instance) for run in watch.runs if run.is_blank)


def one_on_each_instance(scheme, *roles):
    """An IP gets one for each operation that it serves."""
    profile, _ = profile_of(scheme)
    served = {each for role in roles for each in profile.roles_of(profile.top(role))}
    return Counter((role, instance) for role in served for instance in range(INSTANCES))


def withhold_a_signature(watch, acc):
    """Returns the signature that nobody was given."""
    acc._core.use_random(random.Random(1).randbytes)
    watch.after = spoilt = SpoiltSignature(acc.scheme)
    with pytest.raises(AcceleratorError, match="withheld"):
        acc.sign(keys_of(acc.scheme).secret, b"message")
    return spoilt.made


def failing(role, error):
    def fail(run):
        if run.role == role:
            raise error

    return fail


@each_smallest_scheme
def test_sound_calls_need_none_and_push_their_secrets_out_of_the_bus_adapter(watch, scheme):
    """With zeros after a secret job, and room for zeros after a key, as rtl/residue.py does."""
    operations, found = families.find(scheme).operations, {}

    def note(run):
        spare = len(run.results) - operations[run.role].record_words
        found[run.role] = (not run.jobs[-BUS_BUFFER_WORDS:].any(), spare)

    watch.before = note
    watch.acc.keygen()
    watch.acc.sign(signing_key(watch.acc, keys_of(scheme).secret), b"message")
    assert found == {
        role: (role != VERIFY, BUS_BUFFER_WORDS * (role in (KEYGEN, EXPAND))) for role in operations
    }
    assert watch.roles() == list(operations) and not blank_calls(watch)


@each_smallest_scheme
def test_a_withheld_signature_clears_every_verifier_and_signer(watch, scheme):
    withhold_a_signature(watch, watch.acc)
    assert blank_calls(watch) == one_on_each_instance(scheme, SIGN, VERIFY)
    # That covers the smaller sets, which other users of the IP may have had.
    largest = families.family_of(scheme).schemes[-1]
    for run in (run for run in watch.runs if run.is_blank):
        operation = largest.operations[run.role]
        count = BLANK_VERIFICATIONS if run.role == VERIFY else 1
        assert (run.selector, run.count) == (operation.parameter_set, count)
        assert len(run.jobs) == count + BUS_BUFFER_WORDS
        assert len(run.results) == count * operation.record_words + BUS_BUFFER_WORDS
        is_encoded = run.role == SIGN and largest.signs_encoded_keys
        assert run.key_bytes == (
            largest.sizes["secret_key"] if is_encoded else operation.key_bytes or 0
        )


@each_smallest_scheme
@pytest.mark.parametrize("error", [AcceleratorError("timeout"), KeyboardInterrupt()], ids=repr)
def test_a_check_that_is_cut_short_clears_both_too(watch, scheme, error):
    watch.after = failing(VERIFY, error)
    with pytest.raises(type(error)):
        watch.acc.sign(keys_of(scheme).secret, b"message")
    assert blank_calls(watch) == one_on_each_instance(scheme, SIGN, VERIFY)


@pytest.mark.parametrize(
    ("scheme", "role"),
    [case(t.profile, t.profile.scheme().name, t.role, id=t.name) for t in targets()],
)
def test_a_failed_run_is_followed_by_blank_calls(watch, scheme, role):
    acc, keys = watch.acc, keys_of(scheme)
    watch.after = failing(role, AcceleratorError("timeout"))
    with pytest.raises(AcceleratorError, match="timeout"):
        acc.keygen()
        acc.verify(keys.public, b"", acc.sign(signing_key(acc, keys.secret), b"", verify=False))
    assert blank_calls(watch) == one_on_each_instance(scheme, role)


@pytest.mark.slow
@each_smallest_scheme
def test_a_simulator_that_has_failed_is_thrown_away_instead(scheme):
    opened, public_key = [], keys_of(scheme).public

    def find(ip_name):
        opened.append(ip_name)
        return Simulation("rtl").find(ip_name)

    with closing(core_type().on_simulators(scheme, "rtl", find)) as core:

        def verify(max_cycles):
            core.limit(max_cycles=max_cycles)
            return core.call().verify_at_once(public_key, [b""], [b""], PLAIN, b"")

        assert verify(1 << 40) == verify(1 << 40) == [False] and len(opened) == 1
        with pytest.raises(AcceleratorError, match="timeout"):
            verify(10)
        assert verify(1 << 40) == [False] and len(opened) == 2


def words_left(device, signature):
    """How many of its distinct words, padding aside, lie anywhere in the RTL's state."""
    state = b"".join(device.contents(storage).tobytes() for storage in device.storage)
    words = {signature[at : at + 8] for at in range(0, len(signature) - 7, 8)}
    return sum(word in state for word in words if word.count(0) < 4)


@pytest.mark.slow
@each_smallest_scheme
def test_no_word_of_a_withheld_signature_stays_in_the_verifiers_rtl(watch, scheme):
    top, left = families.find(scheme).verifying.ip.name, []
    with open_instrumented(project_kernel(top)) as device:

        def call(*values, max_cycles):
            returned = device.call(*values, max_cycles=max_cycles)
            left.append(words_left(device, watch.after.made))
            return returned

        verifier = SimpleNamespace(call=call, cycles=None)
        with accelerator_on(
            scheme, lambda ip: [verifier] if ip.name == top else watch.open_devices(ip)
        ) as acc:
            withhold_a_signature(watch, acc)
    uncleared, cleared = left
    assert cleared == 0 < uncleared
    record(f"{scheme}.words_without_a_blank_call", uncleared)
