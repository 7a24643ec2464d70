"""The keyword arguments of ML-DSA's calls."""

from collections.abc import Iterable
from typing import Annotated, TypedDict

from ..runtime.messages import Bytes
from ..runtime.options import Flag, OptionTypes


class HashOptions(TypedDict, total=False):
    prehash: Annotated[
        str | None, Flag("HashML-DSA, with a hash such as sha2-512 or shake-256.", "HASH")
    ]
    prehashed: Annotated[
        str | None, Flag("HashML-DSA, where each FILE is that hash's raw digest.", "HASH")
    ]
    external_mu: Annotated[bool, Flag("each FILE is the 64 bytes of mu.")]
    internal: Annotated[bool, Flag("the internal interface, where each FILE is M' itself.")]


class MessageOptions(HashOptions, total=False):
    context: Annotated[Bytes | None, Flag("up to 255 bytes of UTF-8.")]


class BatchOptions(HashOptions, total=False):
    # One for all items, or one for each.
    context: Bytes | Iterable[Bytes] | None


class SignOptions(MessageOptions, total=False):
    deterministic: Annotated[bool, Flag("use no fresh randomness.", of_signer=True)]


class KnownAnswerOptions(MessageOptions):
    # FIPS 204's rnd.
    seed: Bytes


OPTION_TYPES = OptionTypes(KnownAnswerOptions, SignOptions, MessageOptions, BatchOptions)
