"""Falcon's known answers."""

from .answers import FalconAnswers

KNOWN_ANSWERS = FalconAnswers()
