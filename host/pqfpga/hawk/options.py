"""The keyword arguments of HAWK's calls."""

from typing import TypedDict

from ..runtime.messages import Bytes
from ..runtime.options import OptionTypes


class KnownAnswerOptions(TypedDict):
    # Whole units, each r_salt and r_sampler of an attempt. Later attempts draw on its SHAKE256.
    seed: Bytes


OPTION_TYPES = OptionTypes(KnownAnswerOptions)
