"""The keyword arguments of HAETAE's calls."""

from collections.abc import Iterable
from typing import Annotated, TypedDict

from ..runtime.messages import Bytes
from ..runtime.options import Flag, OptionTypes


class MessageOptions(TypedDict, total=False):
    context: Annotated[Bytes | None, Flag("up to 255 bytes of UTF-8.")]


class BatchOptions(TypedDict, total=False):
    # One for all items, or one for each.
    context: Bytes | Iterable[Bytes] | None


class KnownAnswerOptions(MessageOptions):
    # The specification's rnd.
    seed: Bytes


OPTION_TYPES = OptionTypes(KnownAnswerOptions, MessageOptions, MessageOptions, BatchOptions)
