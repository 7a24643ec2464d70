"""HAWK's official files and rare cases beside the project, and what a plain clone has of them."""

import functools
import hashlib
import json
from typing import NamedTuple

import pytest

from pqfpga.hawk.known_answers import KNOWN_ANSWERS
from pqfpga.hawk.known_answers.official import draws_of
from pqfpga.hawk.known_answers.rare import cases_in
from pqfpga.hawk.params import PARAMETER_SETS
from pqfpga.kat import rsp_store

SMALL = "hawk-256"

each_scheme = pytest.mark.parametrize("scheme", PARAMETER_SETS)


class Sample(NamedTuple):
    public: bytes
    secret: bytes
    message: bytes
    signature: bytes
    signing_seed: bytes

    @property
    def joined(self):
        return self.secret + self.public


@functools.cache
def record_0(scheme=SMALL):
    record = rsp_store.load_first_record(scheme)
    seed = draws_of(scheme, record).signings[0]["seed"]
    return Sample(record.pk, record.sk, record.msg, record.sm.removeprefix(record.msg), seed)


def official_file(shared, scheme):
    return shared / f"data/hawk/PQCsignKAT_{PARAMETER_SETS[scheme].secret_key_bytes}.rsp"


def all_rare_cases(shared, scheme):
    file = shared / f"data/hawk/edge/{scheme.replace('-', '')}.json"
    return list(cases_in(json.loads(file.read_bytes())))


def stored_cases(scheme, kind):
    return [case for case in KNOWN_ANSWERS.cases(scheme) if isinstance(case, kind)]


def stored_case(scheme, kind, why):
    return next(case for case in stored_cases(scheme, kind) if case.why.startswith(why))


def secret_key_with_parity(kgseed, public_key):
    """A key of degree 256 that passes the host's checks, whether or not its kgseed is accepted.

    Its F is zero, and its G the inverse of f modulo 2. That is f^255, since an f with an odd sum
    has f^256 = 1. So the kgseed's f must have one.
    """
    n, words = 256, [hashlib.shake_256(kgseed + bytes([j])).digest(32) for j in range(4)]
    drawn = b"".join(stream[at : at + 8] for at in range(0, 32, 8) for stream in words)
    fields = int.from_bytes(drawn, "little")
    odd_places = [i for i in range(n) if (fields >> 4 * i & 15).bit_count() % 2]
    assert len(odd_places) % 2 == 1
    power = 1
    for _ in range(n - 1):
        product = functools.reduce(lambda total, i, p=power: total ^ p << i, odd_places, 0)
        power = (product ^ product >> n) % (1 << n)
    hpub = hashlib.shake_256(public_key).digest(16)
    return kgseed + bytes(n // 8) + power.to_bytes(n // 8, "little") + hpub
