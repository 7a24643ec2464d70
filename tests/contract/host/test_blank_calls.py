"""After a withheld signature or a failed run, the driver makes the IPs clear themselves."""

from contextlib import ExitStack
from typing import NamedTuple

import numpy as np
import pytest

from pqflow.build.kernel import project_kernel
from pqflow.device.instrumented import open_instrumented
from pqfpga import Accelerator, AcceleratorError, backends, families
from pqfpga.backends import simulation
from pqfpga.backends.simulation import SimulatedDevice, Simulation
from pqfpga.runtime.interface import BLANK_VERIFICATIONS, BUS_BUFFER_WORDS
from pqfpga.runtime.registers import Instances
from pqfpga.runtime.scheme import EXPAND, KEYGEN, SIGN, VERIFY
from tests.support.families import case, each_smallest_scheme, profile_of, targets
from tests.support.figures import record
from tests.support.instrumented_ips import accelerator_with

INSTANCES = 2


def keys_of(scheme):
    profile, parameter_set = profile_of(scheme)
    return profile.keys(parameter_set)


def signing_key(acc, secret_key):
    """By way of the expander, if there is one."""
    expands = EXPAND in families.find(acc.scheme).operations
    return acc.expand_privkey(secret_key) if expands else secret_key


class Run(NamedTuple):
    role: str
    is_blank: bool
    starts: list[dict]


class Bench:
    """An overlay with two of each IP, whose runs are noted. `fail` may raise after each."""

    def __init__(self):
        self.runs = []
        self.fail = lambda run: None

    def blanks(self):
        return [(run.role, len(run.starts)) for run in self.runs if run.is_blank]


@pytest.fixture
def bench(monkeypatch, scheme, tmp_path):
    """Its devices outlast a failure, as a board's do."""
    bench, real = Bench(), Instances.run
    path = tmp_path / "double.toml"
    ips = "".join(f"{ip.name} = {INSTANCES}\n" for ip in families.find(scheme).ips)
    path.write_text(f'format = 1\nboard = "zcu104"\nclock_mhz = 250\n[ips]\n{ips}')
    open_in_overlay, kept = simulation._open_in_overlay, {}
    roles = {
        (operation.ip.name, operation.parameter_set): role
        for each in families.family_of(scheme).schemes
        for role, operation in each.operations.items()
    }

    def run(instances, starts, max_cycles):
        buffers = [v for start in starts for v in start.values() if isinstance(v, np.ndarray)]
        role = roles[instances.ip.name, starts[0][instances.ip.selector]]
        noted = Run(role, not any(map(np.any, buffers)), starts)
        statuses = real(instances, starts, max_cycles)
        bench.runs.append(noted)
        if not noted.is_blank:
            bench.fail(noted)
        return statuses

    with ExitStack() as opened:

        def open_once(kind, overlay, ip, release):
            if ip.name not in kept:
                kept[ip.name] = open_in_overlay(kind, overlay, ip, opened)
                kept[ip.name].is_disposable = False
            return kept[ip.name]

        bench.public_key, bench.secret_key, _ = keys_of(scheme)
        monkeypatch.setattr(simulation, "_open_in_overlay", open_once)
        monkeypatch.setattr(Instances, "run", run)
        with Accelerator(scheme, backend="csim", overlay=path) as bench.acc:
            yield bench


def withhold_a_signature(monkeypatch, acc, key):
    """Returns the signature that nobody was given."""
    scheme, made = families.find(acc.scheme), []
    read = scheme._read_signature

    def faulty(result):
        signature = bytearray(read(result))
        signature[100 % len(signature)] ^= 1
        made.append(bytes(signature))
        return made[-1]

    with monkeypatch.context() as patch:
        patch.setitem(vars(scheme), "_read_signature", faulty)
        with pytest.raises(AcceleratorError, match="withheld"):
            acc.sign(key, b"message")
    return made[0]


def failing(role, error):
    def fail(run):
        if run.role == role:
            raise error

    return fail


@each_smallest_scheme
def test_sound_calls_need_none_and_leave_room_after_a_key(bench):
    bench.acc.keygen()
    bench.acc.sign(signing_key(bench.acc, bench.secret_key), b"message")
    operations = families.find(bench.acc.scheme).operations.values()
    spare = {
        run.role: run.starts[0]["result_words"] - operation.record_words
        for run, operation in zip(bench.runs, operations, strict=True)
    }
    roles = families.find(bench.acc.scheme).operations
    assert spare == {role: BUS_BUFFER_WORDS * (role in (KEYGEN, EXPAND)) for role in roles}
    assert bench.blanks() == []


@each_smallest_scheme
def test_a_withheld_signature_clears_every_verifier_and_signer(bench, monkeypatch):
    withhold_a_signature(monkeypatch, bench.acc, bench.secret_key)
    assert bench.blanks() == [("verify", INSTANCES), ("sign", INSTANCES)]
    scheme = families.find(bench.acc.scheme)
    shapes = [
        (scheme.verifying, BLANK_VERIFICATIONS, len(bench.public_key)),
        (scheme.signing, 1, scheme.signing.key_bytes),
    ]
    for run, (operation, count, key_bytes) in zip(bench.runs[-2:], shapes, strict=True):
        for start in run.starts:
            assert {name: v for name, v in start.items() if isinstance(v, int)} == {
                operation.ip.selector: operation.parameter_set,
                "count": count,
                "job_words": count + BUS_BUFFER_WORDS,
                "result_words": count * operation.record_words + BUS_BUFFER_WORDS,
                "key_bytes": key_bytes,
            }


@each_smallest_scheme
@pytest.mark.parametrize("error", [AcceleratorError("timeout"), KeyboardInterrupt()], ids=repr)
def test_a_check_that_is_cut_short_clears_both_too(bench, error):
    bench.fail = failing("verify", error)
    with pytest.raises(type(error)):
        bench.acc.sign(bench.secret_key, b"message")
    profile, _ = profile_of(bench.acc.scheme)
    cleared = {SIGN, *profile.roles_of(profile.top(VERIFY))}
    assert set(bench.blanks()) == {(role, INSTANCES) for role in cleared}


@pytest.mark.parametrize(
    ("scheme", "role"),
    [case(t.profile, t.profile.scheme().name, t.role, id=t.name) for t in targets()],
)
def test_a_failed_run_is_followed_by_blank_calls(bench, role):
    acc, key = bench.acc, bench.secret_key
    bench.fail = failing(role, AcceleratorError("timeout"))
    with pytest.raises(AcceleratorError, match="timeout"):
        acc.keygen()
        acc.verify(bench.public_key, b"", acc.sign(signing_key(acc, key), b"", verify=False))
    profile, _ = profile_of(acc.scheme)
    assert set(bench.blanks()) == {(r, INSTANCES) for r in profile.roles_of(profile.top(role))}


@each_smallest_scheme
def test_a_simulator_that_is_thrown_away_gets_none(monkeypatch, scheme):
    runs = []

    class Interrupted(SimulatedDevice):
        def run(self, max_cycles):
            runs.append(max_cycles)
            raise KeyboardInterrupt

    fabric = Simulation(simulation.alone(lambda name: Interrupted("csim", name)))
    backend = backends.BACKENDS["csim"]._replace(open_fabric=lambda *_: fabric)
    monkeypatch.setitem(backends.BACKENDS, "csim", backend)
    with Accelerator(scheme, backend="csim") as acc, pytest.raises(KeyboardInterrupt):
        acc.keygen()
    assert len(runs) == 1


def words_left(device, signature):
    """How many of its distinct words, padding aside, lie anywhere in the RTL's state."""
    state = b"".join(device.contents(storage).tobytes() for storage in device.storage)
    words = {signature[at : at + 8] for at in range(0, len(signature) - 7, 8)}
    return sum(word in state for word in words if word.count(0) < 4)


@pytest.mark.slow
@each_smallest_scheme
def test_no_word_of_a_withheld_signature_stays_in_the_verifiers_rtl(monkeypatch, scheme):
    top, secret_key = families.find(scheme).verifying.ip.name, keys_of(scheme).secret
    with (
        open_instrumented(project_kernel(top)) as device,
        accelerator_with(monkeypatch, scheme, top, device) as acc,
    ):
        cleared = words_left(device, withhold_a_signature(monkeypatch, acc, secret_key))
        monkeypatch.setattr(simulation, "run_blank_calls", lambda *_: None)
        uncleared = words_left(device, withhold_a_signature(monkeypatch, acc, secret_key))
    assert cleared == 0 < uncleared
    record(f"{scheme}.words_without_a_blank_call", uncleared)
