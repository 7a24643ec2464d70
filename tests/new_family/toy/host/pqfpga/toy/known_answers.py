"""The toy's known answers, in NIST's .rsp layout. tests/toy/make_answers.py writes data/."""

from dataclasses import replace

from ..kat.drbg import Drbg
from ..kat.nist import Draws, Layout, NistAnswers, signature_first
from ..kat.rsp import Record
from . import FAMILY
from .interface import SALT_BYTES


class ToyAnswers(NistAnswers):
    author = "the model"

    def layout(self, scheme: str, record: Record) -> Layout:
        toy = FAMILY.schemes[FAMILY.scheme_names.index(scheme)]

        def draws(record_seed: bytes) -> Draws:
            drbg = Drbg(record_seed)
            return Draws(drbg.draw(toy.seed_bytes), [{"salt": drbg.draw(SALT_BYTES)}])

        return replace(signature_first(draws, toy.sizes["signature"]), has_digests=True)


KNOWN_ANSWERS = ToyAnswers()
