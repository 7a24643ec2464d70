"""HAWK's known answers: its authors' .rsp files, and rare cases that those do not reach."""

from .official import OfficialAnswers
from .rare import HawkAnswers

KNOWN_ANSWERS = HawkAnswers(OfficialAnswers())
