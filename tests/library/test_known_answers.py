"""Every known answer, through a C program that has only libpqfpga.h. `pytest -s` gives counts."""

from collections import Counter
from contextlib import AbstractContextManager

import pytest

from pqfpga import families
from pqfpga.kat import acvp, runner
from pqfpga.kat.lookup import answers_of
from pqfpga.runtime.interface import Status
from tests.support.families import PROFILES, each_scheme, each_smallest_scheme, schemes
from tests.support.profile import accelerator, flipped

each_sample = pytest.mark.parametrize(
    "step", [pytest.param(37, id="some"), pytest.param(1, id="all", marks=pytest.mark.full)]
)


class Expanded(AbstractContextManager):
    def __init__(self, *forms):
        self.forms = forms

    def __exit__(self, *_):
        pass


class ThroughC:
    """What the runner asks of an Accelerator. Every signature is verified after signing."""

    def __init__(self, client, scheme):
        self.scheme, self._scheme = scheme, families.find(scheme)
        self._client = client.open(scheme)
        self.counts = Counter()

    @property
    def _core(self):
        """For kat.unchecked: the public API refuses a blank seed and a crafted key."""
        self.counts["steps with the library's checks off"] += 1
        return accelerator(self.scheme)._core

    def _framed(self, options, *messages):
        """As host/c/pqfpga_options.h has the options."""
        framing = self._scheme.framing(options)
        word = framing.format | framing.deterministic << 9 | framing.external_mu << 10
        digests = map(framing.digest, messages) if framing.digest else messages
        return word | framing.digest_arc << 16, framing.context, *digests

    def _take(self, key):
        self.counts["signatures"] += 1
        self._client.call("take_key", *(key.forms if isinstance(key, Expanded) else [key]))

    def keygen(self, seed):
        self.counts["key pairs"] += 1
        return self._client.call("keygen", seed)

    def expand_privkey(self, secret_key):
        return Expanded(*self._client.call("expand", secret_key), secret_key)

    def sign(self, key, message, verify, **options):
        word, *fields = self._framed(options, message)
        self._take(key)
        return self._client.call("sign_many", *fields, options=word)[0]

    def sign_known_answer(self, key, message, verify, **options):
        word, *fields = self._framed(options, message)
        self._take(key)
        randomness = self._scheme.randomness(options)
        return self._client.call("sign_known_answer", *fields, *randomness, options=word)[0]

    def verify_many(self, public_key, messages, signatures, **options):
        word, context, *messages = self._framed(options, *messages)
        self.counts["verdicts"] += len(messages)
        pairs = zip(messages, signatures, strict=True)
        verdicts = self._client.verdicts(public_key, pairs, context, word)
        if faults := [each.name for each in verdicts if each.name.startswith("KEY_")]:
            raise ValueError(f"malformed public key: {faults[0]}")
        assert set(verdicts) <= {Status.VALID, Status.INVALID, Status.SIGNATURE_MALFORMED}
        return [verdict == Status.VALID for verdict in verdicts]


def check(place, scheme, records):
    with place.serve() as client:
        through = ThroughC(client, scheme)
        report = runner.run(through, records)
    print(f"\n{scheme}: {report.checked} records,", dict(through.counts))
    assert report.passed, report.mismatches
    assert (report.checked, report.operations) == (len(records), list(runner.OPERATIONS))


@each_scheme
@each_sample
def test_the_stored_answers(csim, scheme, step):
    check(csim, scheme, runner.known_records(scheme)[::step])


@pytest.mark.parametrize(
    "scheme", schemes([p for p in PROFILES if answers_of(p.scheme().name).has_acvp])
)
@each_sample
def test_acvps_vectors(csim, shared, scheme, step):
    records = []
    for file in sorted((shared / "data" / families.family_of(scheme).name).glob("*.json")):
        tests = [test for test in acvp.parse(file.read_bytes()) if test.scheme == scheme]
        records += [answers_of(scheme).from_acvp(scheme, test) for test in tests[:: min(step, 9)]]
    check(csim, scheme, records)


@each_smallest_scheme
def test_a_wrong_signature_fails_them(csim, monkeypatch, scheme):
    sign = ThroughC.sign_known_answer
    monkeypatch.setattr(ThroughC, "sign_known_answer", lambda *a, **k: flipped(sign(*a, **k), 400))
    with pytest.raises(AssertionError, match="sign: the signature"):
        check(csim, scheme, runner.known_records(scheme)[:1])
