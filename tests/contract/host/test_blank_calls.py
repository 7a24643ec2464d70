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
from pqfpga.runtime.driver import Instances
from pqfpga.runtime.interface import BLANK_VERIFICATIONS, BUS_BUFFER_WORDS
from tests.support.families import family_of_scheme
from tests.support.instrumented_ips import accelerator_with
from tests.support.profile import accelerator

SEED = bytes(range(32))
INSTANCES = 2

each_family = pytest.mark.parametrize("scheme", ["falcon-512", "ml-dsa-44"])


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

    def run(instances, starts, max_cycles):
        buffers = [v for start in starts for v in start.values() if isinstance(v, np.ndarray)]
        noted = Run(instances.ip.name.partition("_")[2], not any(map(np.any, buffers)), starts)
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

        bench.public_key, bench.secret_key = accelerator(scheme).keygen(seed=SEED)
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
        signature[100] ^= 1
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


@each_family
def test_sound_calls_need_none_and_leave_room_after_a_key(bench):
    bench.acc.keygen()
    bench.acc.sign(bench.acc.expand_privkey(bench.secret_key), b"message")
    operations = families.find(bench.acc.scheme).operations.values()
    spare = {
        run.role: run.starts[0]["result_words"] - operation.record_words
        for run, operation in zip(bench.runs, operations, strict=True)
    }
    room = BUS_BUFFER_WORDS
    assert spare == {"keygen": room, "expand_privkey": room, "sign": 0, "verify": 0}
    assert bench.blanks() == []


@each_family
def test_a_withheld_signature_clears_every_verifier_and_signer(bench, monkeypatch):
    withhold_a_signature(monkeypatch, bench.acc, bench.secret_key)
    assert bench.blanks() == [("verify", INSTANCES), ("sign", INSTANCES)]
    scheme = families.find(bench.acc.scheme)
    shapes = [
        (scheme.verifying, BLANK_VERIFICATIONS, len(bench.public_key)),
        (scheme.signing, 1, scheme.expanding.body_bytes),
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


@each_family
@pytest.mark.parametrize("error", [AcceleratorError("timeout"), KeyboardInterrupt()], ids=repr)
def test_a_check_that_is_cut_short_clears_both_too(bench, error):
    bench.fail = failing("verify", error)
    with pytest.raises(type(error)):
        bench.acc.sign(bench.secret_key, b"message")
    assert set(bench.blanks()) == {("verify", INSTANCES), ("sign", INSTANCES)}


@each_family
@pytest.mark.parametrize("role", ["keygen", "expand_privkey", "sign", "verify"])
def test_a_failed_run_is_followed_by_blank_calls(bench, role):
    acc, key = bench.acc, bench.secret_key
    bench.fail = failing(role, AcceleratorError("timeout"))
    with pytest.raises(AcceleratorError, match="timeout"):
        acc.keygen()
        acc.verify(bench.public_key, b"", acc.sign(acc.expand_privkey(key), b"", verify=False))
    assert set(bench.blanks()) == {(role, INSTANCES)}


@each_family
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
@each_family
def test_no_word_of_a_withheld_signature_stays_in_the_verifiers_rtl(monkeypatch, scheme):
    top, (_, secret_key) = family_of_scheme(scheme).verify, accelerator(scheme).keygen(seed=SEED)
    with (
        open_instrumented(project_kernel(top)) as device,
        accelerator_with(monkeypatch, scheme, top, device) as acc,
    ):
        cleared = words_left(device, withhold_a_signature(monkeypatch, acc, secret_key))
        monkeypatch.setattr(simulation, "run_blank_calls", lambda *_: None)
        uncleared = words_left(device, withhold_a_signature(monkeypatch, acc, secret_key))
    print(f"\n{top}: {cleared} words left, and {uncleared} without the blank call")
    assert cleared == 0 < uncleared
