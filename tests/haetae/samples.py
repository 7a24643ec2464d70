"""HAETAE's official files and rare cases beside the project, and each mode's stored record 0."""

import functools
import json
from typing import NamedTuple

import pytest

from pqfpga.haetae.known_answers import KNOWN_ANSWERS
from pqfpga.haetae.params import PARAMETER_SETS
from pqfpga.kat import rsp_store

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


@functools.cache
def record_0(scheme="haetae-2"):
    record, example = rsp_store.load_first_record(scheme), KNOWN_ANSWERS.example(scheme)
    context, rnd = example.options["context"], example.options["seed"]
    signature = record.sm.removesuffix(record.msg)
    return Sample(example.seed, record.pk, record.sk, record.msg, context, rnd, signature)


def official_file(shared, scheme):
    return shared / f"data/haetae/v1.2.0/PQCsignKAT_haetae_mode{PARAMETER_SETS[scheme].mode}.rsp"


def rare_verifications(shared, scheme):
    path = shared / f"data/haetae/edge/haetae{PARAMETER_SETS[scheme].mode}.json"
    fields = ("pk", "msg", "context", "sig")
    cases = [
        Verification(case["why"], *(bytes.fromhex(case[name]) for name in fields), case["valid"])
        for case in json.loads(path.read_bytes())["verify"]
    ]
    assert len(cases) == 37
    return cases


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
