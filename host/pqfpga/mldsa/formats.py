"""Telling ML-DSA's keys and signatures apart, and converting them.

They have no header, so the length says what bytes are meant to be. An expanded key and a signature
can then be checked; any bytes of the right length are a public key or a seed.
"""

from collections.abc import Iterator
from functools import partial

from ..keyfiles.formats import SEED, Container, Formats, Item, Lookalike, Row
from ..runtime.scheme import is_blank
from . import containers, recovery
from .interface import EXPANDED_TAG, SEED_BYTES
from .keys import key_pair_of, public_key_of
from .params import PARAMETER_SETS, Params

_DILITHIUM = (
    "it has the length of a key or signature of round-3 Dilithium, which is not compatible with "
    "ML-DSA"
)


def _rows(params: Params) -> Iterator[Row]:
    row = partial(Row, params.name)
    yield row(
        "public key", params.public_key_bytes, check=_refuse_secret_key_with_seed, weak_check=True
    )
    yield row(
        "secret key",
        params.secret_key_bytes,
        format="expanded",
        check=partial(public_key_of, params),
    )
    yield row("secret key", SEED_BYTES, format=SEED, check=_refuse_blank, weak_check=True)
    yield row("signature", params.signature_bytes, check=partial(_check_hints, params))


def _refuse_blank(seed: bytes) -> None:
    if is_blank(seed):
        raise ValueError("it is all zeros or all ones: as a seed, anyone could sign with it")


def _refuse_secret_key_with_seed(data: bytes) -> None:
    """Those of ML-DSA-44 have the length of an ML-DSA-87 public key, which anyone may read."""
    for params in PARAMETER_SETS.values():
        if len(data) != SEED_BYTES + params.secret_key_bytes:
            continue
        for part in (data[SEED_BYTES:], data[:-SEED_BYTES]):
            try:
                public_key_of(params, part)
            except ValueError:
                continue
            raise ValueError(f"this is an {params.name} secret key and {SEED_BYTES} more bytes")


def _check_hints(params: Params, signature: bytes) -> None:
    """FIPS 204, algorithm 21: each row's positions in rising order, zeros, and each row's end."""
    positions = signature[-params.max_hints - params.rows : -params.rows]
    ends = list(signature[-params.rows :])
    rows = [list(positions[start:end]) for start, end in zip([0, *ends], ends, strict=False)]
    if (
        ends != sorted(ends)
        or ends[-1] > params.max_hints
        or any(row != sorted(set(row)) for row in rows)
        or any(positions[ends[-1] :])
    ):
        raise ValueError(f"malformed {params.name} signature: its hints are not encoded in order")


class MlDsaFormats(Formats):
    table = tuple(row for params in PARAMETER_SETS.values() for row in _rows(params))
    # The lengths of round 3 that differ from FIPS 204's.
    lookalikes = (
        *(Lookalike("secret key", length, _DILITHIUM) for length in (2528, 4000, 4864)),
        *(Lookalike("signature", length, _DILITHIUM) for length in (3293, 4595)),
    )
    expanded_tag = EXPANDED_TAG
    algorithms = containers.ALGORITHMS
    jwk_algorithms = containers.NAMES
    conversions = "For an ML-DSA secret key: seed, expanded or both."
    mismatch_hint = (
        ", or it was made with another --context or --prehash, "
        "or through the internal interface (--internal)"
    )

    def public_key_of(self, secret_key: Item) -> bytes:
        return public_key_of(PARAMETER_SETS[secret_key.scheme], secret_key.data)

    def recover_secret_key(self, scheme: str, body: bytes) -> bytes:
        return recovery.secret_key_of(PARAMETER_SETS[scheme], body)

    def encoded_secret_key(self, secret_key: Item) -> bytes:
        if secret_key.format != "seed":
            return secret_key.data
        return key_pair_of(PARAMETER_SETS[secret_key.scheme], secret_key.data)[1]

    def convert(self, item: Item, target: str, message: bytes | None) -> Item | None:
        if item.kind != "secret key" or target not in ("seed", "expanded", "both"):
            return None
        if target == item.format:
            return item
        if item.seed is None:
            raise ValueError(
                "this key has no seed, and one cannot be recovered from an expanded key, "
                "which is derived from it by hashing"
            )
        params = PARAMETER_SETS[item.scheme]
        expanded = None if target == "seed" else key_pair_of(params, item.seed)[1]
        return containers.secret_key(params, None if target == "expanded" else item.seed, expanded)

    def raw(self, item: Item) -> bytes:
        if item.format == "both":
            raise ValueError(
                "only PEM and DER hold both a seed and its expanded key; "
                "give --encoding pem or der, or --to seed or expanded"
            )
        return item.data

    def unwrap(self, container: Container, *, is_checked: bool = False) -> Item:
        return containers.read(container, is_checked=is_checked)

    def wrap(self, key: Item) -> Container:
        return containers.write(key)


FORMATS = MlDsaFormats()
