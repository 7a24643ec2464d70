"""The keyword arguments of the toy's calls."""

from typing import Annotated, TypedDict

from ..runtime.messages import Bytes
from ..runtime.options import Flag, OptionTypes


class MessageOptions(TypedDict, total=False):
    purpose: Annotated[Bytes, Flag("what the signature is for.")]


class KnownAnswerOptions(MessageOptions):
    salt: Bytes


OPTION_TYPES = OptionTypes(KnownAnswerOptions, sign=MessageOptions, verify=MessageOptions)
