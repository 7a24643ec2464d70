"""HAETAE's official files and rare cases beside the project, and what a plain clone has of them."""

import functools
import json
from typing import NamedTuple

import pytest

from pqfpga.haetae.keys import key_pair_of
from pqfpga.haetae.known_answers import KNOWN_ANSWERS, forged
from pqfpga.haetae.params import PARAMETER_SETS
from pqfpga.kat import rsp, store
from tests.support.profile import accelerator

each_scheme = pytest.mark.parametrize("scheme", PARAMETER_SETS)


class Sample(NamedTuple):
    seed: bytes
    public: bytes
    secret: bytes
    message: bytes
    context: bytes
    rnd: bytes
    signature: bytes


class Verification(NamedTuple):
    why: str
    public: bytes
    message: bytes
    context: bytes
    signature: bytes
    is_valid: bool

    @property
    def is_malformed(self):
        """Whether it fails to decode, as `why` tells by the first rule that it breaks."""
        return not self.why.startswith(("valid", "norm", "challenge"))


def _sample_of(scheme, record):
    """With what the record's seed gives."""
    layout = KNOWN_ANSWERS.for_rsp_files.layout(scheme, record)
    draws, signature = layout.draws(record.seed), record.sm.removesuffix(record.msg)
    context, rnd = layout.options["context"], draws.signings[0]["seed"]
    return Sample(draws.keygen_seed, record.pk, record.sk, record.msg, context, rnd, signature)


@functools.cache
def record_0(scheme="haetae-2"):
    """Made again by the host and the signer's C model, and held against the official digests."""
    example = KNOWN_ANSWERS.example(scheme)
    public, secret = key_pair_of(PARAMETER_SETS[scheme], example.seed)
    assert (store.sha256(public), store.sha256(secret)) == example.key_digests
    signature = accelerator(scheme).sign_known_answer(
        secret, example.message, verify=False, **example.options
    )
    assert example.is_signature(signature)
    inputs = _sample_of(scheme, rsp.nist_records()[0])
    return inputs._replace(public=public, secret=secret, signature=signature)


def official_file(shared, scheme):
    return shared / f"data/haetae/v1.2.0/PQCsignKAT_haetae_mode{PARAMETER_SETS[scheme].mode}.rsp"


def published_records(shared, scheme):
    records = rsp.read(official_file(shared, scheme))
    assert len(records) == 100
    return [_sample_of(scheme, record) for record in records]


def rare_cases(shared, name, operation=None):
    """A scheme's for one operation, or else the "trials" or the "gains"."""
    cases = json.loads((shared / f"data/haetae/edge/{name.replace('-', '')}.json").read_bytes())
    cases = cases[operation] if operation else cases
    assert cases
    return cases


def rare_verifications(shared, scheme):
    fields = ("pk", "msg", "context", "sig")
    cases = [
        Verification(case["why"], *(bytes.fromhex(case[name]) for name in fields), case["valid"])
        for case in rare_cases(shared, scheme, "verify")
    ]
    assert len(cases) == 37
    return cases


def stored_verifications(scheme):
    """Those of them that the project has: at least one for each rule."""
    return [
        Verification(c.why, c.public_key, c.message, c.context, c.signature, c.is_valid)
        for c in forged.load(scheme)
    ]


def wrong_verdicts(acc, cases):
    """Each case alone, and then all in one call, where they have a key for each job."""
    alone = [acc.verify(c.public, c.message, c.signature, context=c.context) for c in cases]
    _, keys, messages, contexts, signatures, _ = zip(*cases, strict=True)
    together = acc.verify_many(keys, messages, signatures, context=contexts)
    return [
        (case.why, verdicts)
        for case, *verdicts in zip(cases, alone, together, strict=True)
        if verdicts != [case.is_valid] * 2
    ]
