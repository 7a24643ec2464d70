"""HAETAE's known answers: its authors' .rsp files, and rare cases that those do not reach."""

from .answers import HaetaeAnswers
from .official import OfficialAnswers

KNOWN_ANSWERS = HaetaeAnswers(OfficialAnswers())
