"""The driver against devices that are watched, or that fail."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from pqfpga import Accelerator, AcceleratorError, families
from pqfpga.backends.simulation import SimulatedDevice
from pqfpga.falcon.params import PARAMETER_SETS
from pqfpga.kat import rsp_store
from pqfpga.runtime import interface
from pqfpga.runtime.interface import RESULT_LENGTH_SHIFT, Status
from tests.falcon.samples import bad_secret_keys, signature_of
from tests.support.host import replace_backend

KEYS = rsp_store.load_first_record("falcon-512")
SIGNATURE = signature_of(KEYS)
CYCLES_PER_RUN = 1000


class Watched(SimulatedDevice):
    """A csim device that keeps what it was given, and calls `rig.after_run` after each run."""

    def __init__(self, rig, ip_name):
        super().__init__("csim", ip_name)
        self.rig = rig
        self.name = ip_name
        self.mapped = {}
        self.closed = False
        rig.devices.append(self)

    def map(self, array, *, writable):
        address = super().map(array, writable=writable)
        self.mapped[address] = array
        if writable:
            self.results = array
        if self.name != "falcon_verify":
            self.rig.secret_buffers.append(array)
        return address

    def unmap(self, address):
        super().unmap(address)
        del self.mapped[address]

    def run(self, max_cycles):
        super().run(max_cycles)
        self.rig.runs.append(self.name)
        self.rig.after_run(self)

    @property
    def cycles(self):
        return CYCLES_PER_RUN

    def close(self):
        super().close()
        self.closed = True


class Rig:
    def __init__(self):
        self.devices = []
        self.runs = []
        self.secret_buffers = []
        self.after_run = lambda device: None


@pytest.fixture
def rig(monkeypatch):
    rig = Rig()
    replace_backend(monkeypatch, "csim", lambda ip_name: Watched(rig, ip_name))
    with Accelerator("falcon-512", backend="csim") as rig.acc:
        yield rig
    assert all(device.closed and not device.mapped for device in rig.devices)


def verify(acc):
    return acc.verify(KEYS.pk, KEYS.msg, SIGNATURE)


def test_ips_are_opened_when_first_needed_and_once(rig):
    with pytest.raises(ValueError, match="length"):
        rig.acc.sign(b"short", b"")
    assert rig.devices == []
    assert verify(rig.acc)
    assert verify(rig.acc)
    assert [device.name for device in rig.devices] == ["falcon_verify"]


def test_a_closed_accelerator_says_so(rig):
    assert verify(rig.acc)
    rig.acc.close()
    with pytest.raises(ValueError, match="accelerator is closed"):
        verify(rig.acc)


@pytest.mark.parametrize(("limit", "value"), [("MAX_BATCH", 2), ("MAX_JOB_WORDS", 26)])
def test_batches_split_at_the_limits_and_their_cycles_add_up(monkeypatch, rig, limit, value):
    # A signing job with a one-byte message has 13 words.
    messages = [bytes([i]) for i in range(5)]
    with monkeypatch.context() as patch:
        patch.setattr(interface, limit, value)
        signatures = rig.acc.sign_many(KEYS.sk, messages, verify=False)
    assert rig.runs == ["falcon_expand_privkey"] + ["falcon_sign"] * 3
    assert rig.acc.last_cycles == 4 * CYCLES_PER_RUN
    assert all(rig.acc.verify_many(KEYS.pk, messages, signatures))


def test_last_cycles_belongs_to_the_calling_thread(rig):
    verify(rig.acc)
    with ThreadPoolExecutor(1) as pool:
        pool.submit(rig.acc.sign, KEYS.sk, b"").result()
        assert pool.submit(lambda: rig.acc.last_cycles).result() == 3 * CYCLES_PER_RUN
    assert rig.acc.last_cycles == CYCLES_PER_RUN


def test_close_waits_for_a_run_in_progress(rig):
    closer = threading.Thread(target=rig.acc.close)

    def close_meanwhile(device):
        closer.start()
        closer.join(0.05)
        assert not device.closed

    rig.after_run = close_meanwhile
    assert verify(rig.acc)
    closer.join()
    assert rig.devices[0].closed


def test_secret_buffers_are_zeroed_after_success(rig):
    held = []
    rig.after_run = lambda device: held.extend(array.any() for array in device.mapped.values())
    rig.acc.sign(KEYS.sk, b"message")
    assert held == [True] * 8  # the last three are the verifier's
    assert [array.any() for array in rig.secret_buffers] == [False] * 5


def test_secret_buffers_are_zeroed_after_a_refused_key(rig):
    key, _ = bad_secret_keys(PARAMETER_SETS["falcon-512"], KEYS.sk)["F changed"]
    with pytest.raises(ValueError, match="KEY_G_RANGE"):
        rig.acc.expand_privkey(key)
    assert [array.any() for array in rig.secret_buffers] == [False] * 2


@pytest.mark.parametrize("failure", [AcceleratorError("bus fault"), KeyboardInterrupt()], ids=repr)
def test_a_failed_run_leaves_no_secret_and_the_next_call_works(rig, failure):
    def fail_once(device):
        if device.name == "falcon_sign":
            rig.after_run = lambda device: None
            raise failure

    rig.after_run = fail_once
    with pytest.raises(type(failure)):
        rig.acc.sign(KEYS.sk, b"message")
    assert [array.any() for array in rig.secret_buffers] == [False] * 5
    assert rig.devices[-1].closed
    assert rig.acc.verify(KEYS.pk, b"message", rig.acc.sign(KEYS.sk, b"message"))


@pytest.mark.parametrize("status", [0, Status.OK, Status.JOB_TRUNCATED, 2**31 + Status.VALID])
def test_an_unexpected_record_is_an_error_and_never_a_verdict(rig, status):
    rig.after_run = lambda device: device.results.fill(status)
    with pytest.raises(AcceleratorError, match="falcon_verify failed a job"):
        verify(rig.acc)


def test_a_refused_call_is_an_error_whatever_the_records_say(rig):
    def refuse(device):
        device.read = lambda offset: Status.BAD_COUNT

    rig.after_run = refuse
    with pytest.raises(AcceleratorError, match=r"refused the call: count is 0 .*BAD_COUNT"):
        verify(rig.acc)


def test_an_impossible_signature_length_is_an_error(rig):
    key = rig.acc.expand_privkey(KEYS.sk)
    word = 5000 << RESULT_LENGTH_SHIFT | Status.OK
    rig.after_run = lambda device: device.results.fill(word)
    with pytest.raises(AcceleratorError, match="5000 bytes"):
        rig.acc.sign(key, b"")


def test_the_wait_on_rtl_is_bounded_and_the_next_call_works(monkeypatch):
    scheme = families.find("falcon-512")
    with Accelerator("falcon-512", backend="rtl") as acc:
        with monkeypatch.context() as patch:
            patch.setitem(
                scheme.operations, "verify", scheme.verifying._replace(max_cycles_per_job=300)
            )
            patch.setattr("pqfpga.runtime.records._MAX_CYCLES_PER_WORD", 0)
            with pytest.raises(AcceleratorError, match=r"falcon_verify failed: .*300"):
                verify(acc)
        assert verify(acc)


def test_a_back_end_that_cannot_build_is_an_accelerator_error():
    with pytest.raises(AcceleratorError, match="no_such_ip"):
        SimulatedDevice("csim", "no_such_ip")
