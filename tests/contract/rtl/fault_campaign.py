"""Single bit flips in one RTL signing run, and what the driver's caller gets from each.

The run up to a flip is simulated once: at each flip the process forks, and the child carries on.
"""

import os
import random
import traceback
from typing import NamedTuple

from pqflow.build.kernel import project_kernel
from pqflow.device import DeviceError
from pqflow.device.instrumented import Storage, open_instrumented
from pqfpga import Accelerator, AcceleratorError
from pqfpga.kat import unchecked
from pqfpga.runtime.interface import Status
from pqfpga.runtime.scheme import SIGN
from tests.support.instrumented_ips import accelerator_with

MESSAGE = b"a message of thirty-three bytes.."
# A run is cut short after this many times its usual cycles, which allows more attempts.
PATIENCE = 3

OUTCOMES = (
    "unaffected",
    "other valid signature",
    "invalid signature released",
    "withheld",
    "status",
    "timeout",
    "bus fault",
)


class Flip(NamedTuple):
    group: str
    cycle: int
    storage: Storage
    word: int
    bit: int


class Trial(NamedTuple):
    flip: Flip
    checked: str  # the outcome with verify=True
    unchecked: str


def random_flips(count, storage, cycles):
    """A third each in any RAM bit, in any register bit, and in any RAM, at any cycle.

    The key fills most RAM bits, so the last third gives the small RAMs their turn.
    """
    draw, flips = random.Random(1), []
    rams, registers = ([s for s in storage if s.is_ram == is_ram] for is_ram in (True, False))
    for group, pool, weights in (
        ("RAM bits", rams, [s.bits * s.words for s in rams]),
        ("register bits", registers, [s.bits for s in registers]),
        ("RAMs", rams, None),
    ):
        for hit in draw.choices(pool, weights, k=count // 3):
            place = draw.randrange(hit.words), draw.randrange(hit.bits)
            flips.append(Flip(group, draw.randrange(cycles), hit, *place))
    return flips


class FaultySigner:
    """The driver's Device. Its next run forks for each of `flips`, and returns in every child.

    A child's later runs repeat the faulty one's effect, so that one simulation serves two calls.
    Its blank calls, whose buffers are all zeros, do nothing.
    """

    def __init__(self, device):
        self.flips, self.limit = [], None
        self.reports = []  # in the parent: what each child sent
        self.pipe = None  # in a child
        self._device = device
        self._results = None
        self._effect = None
        self._is_blank = False
        self._inputs = []
        self.write, self.unmap = device.write, device.unmap

    @property
    def cycles(self):
        return self._device.cycles

    def map(self, array, *, writable):
        if writable:
            self._results = array
        else:
            self._inputs.append(array)
        return self._device.map(array, writable=writable)

    def read(self, offset):
        if self.pipe is None:
            return self._device.read(offset)
        return Status.OK if self._is_blank else self._effect[1]

    def run(self, max_cycles):
        self._is_blank, self._inputs = not any(words.any() for words in self._inputs), []
        if self.pipe is None and not self._fork_at_flips(max_cycles):
            self._device.run(max_cycles)
        elif self._is_blank:
            return
        elif isinstance(self._effect, DeviceError):
            raise self._effect
        else:
            # A blank call, which follows a withheld signature, has spare words.
            self._results[: len(self._effect[0])] = self._effect[0]

    def _fork_at_flips(self, max_cycles):
        """True in a child, once its run has ended."""
        for flip in self.flips:
            assert self._device.advance(flip.cycle)
            reader, writer = os.pipe()
            if (child := os.fork()) == 0:
                self.pipe = writer
                self._finish_with(flip, min(max_cycles, self.limit))
                return True
            os.close(writer)
            with os.fdopen(reader) as report:
                self.reports.append(report.read())
            os.waitpid(child, 0)
        return False

    def _finish_with(self, flip, limit):
        self._device.flip(flip.storage, flip.word, flip.bit)
        try:
            self._device.run(limit)
            self._effect = self._results.copy(), self._device.read(self._device.return_offset)
        except DeviceError as error:
            self._effect = error
        self.write = lambda offset, value: None


def kind_of(error):
    if not isinstance(error.__cause__, DeviceError):
        return "withheld" if "withheld" in str(error) else "status"
    # A board has no deadlock monitor: there the driver's limit ends the wait.
    return "timeout" if str(error.__cause__).startswith(("timeout", "deadlock")) else "bus fault"


def run_campaign(monkeypatch, profile, choose_flips):
    """`choose_flips` takes the signer's storage and the cycles of a sound run."""
    scheme, top, randomness = profile.scheme(), profile.top(SIGN), profile.campaign.randomness
    with (
        Accelerator(scheme.name, backend="csim") as model,
        open_instrumented(project_kernel(top)) as device,
        accelerator_with(monkeypatch, scheme.name, top, signer := FaultySigner(device)) as acc,
    ):
        public_key, secret_key = unchecked.keygen(model, profile.seed("fault campaign"))
        key = secret_key if scheme.signs_encoded_keys else model.expand_privkey(secret_key)
        expected = model.sign_known_answer(key, MESSAGE, **randomness)

        def outcome(verify):
            try:
                signature = acc.sign_known_answer(key, MESSAGE, verify=verify, **randomness)
            except (AcceleratorError, ValueError) as error:
                return kind_of(error)
            if signature == expected:
                return "unaffected"
            valid = model.verify(public_key, MESSAGE, signature)
            return "other valid signature" if valid else "invalid signature released"

        assert outcome(True) == "unaffected" and model.verify(public_key, MESSAGE, expected)
        signer.flips = sorted(choose_flips(device.storage, device.cycles), key=lambda f: f.cycle)
        signer.limit = PATIENCE * device.cycles
        report = ""
        try:
            report = outcome(True)
            if signer.pipe is not None:
                report += "," + outcome(False)
        except BaseException:
            report = traceback.format_exc()
            raise
        finally:
            if signer.pipe is not None:  # a child must never return into the test runner
                os.write(signer.pipe, report.encode())
                os._exit(0)
        assert report == "unaffected"
    trials = []
    for flip, report in zip(signer.flips, signer.reports, strict=True):
        assert set(report.split(",")) <= set(OUTCOMES), f"{flip}: {report or 'crashed'}"
        trials.append(Trial(flip, *report.split(",")))
    return trials
