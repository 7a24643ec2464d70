"""HAETAE's known answers: its authors' .rsp files, and rare cases that those do not reach."""

from .answers import HaetaeAnswers

KNOWN_ANSWERS = HaetaeAnswers()
