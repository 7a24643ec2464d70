"""The keyword arguments of Falcon's calls."""

from typing import Annotated, Literal, TypedDict

from ..runtime.messages import Bytes
from ..runtime.options import Flag, OptionTypes

FormatName = Literal["padded", "compressed", "ct"]


class SignOptions(TypedDict, total=False):
    format: Annotated[
        FormatName | None, Flag("padded (the default), compressed or ct.", of_signer=True)
    ]


class KnownAnswerOptions(SignOptions):
    nonce: Bytes
    seed: Bytes


class VerifyOptions(TypedDict, total=False):
    format: Annotated[FormatName | None, Flag("accept only this format; by default, any.")]


OPTION_TYPES = OptionTypes(KnownAnswerOptions, SignOptions, VerifyOptions)
