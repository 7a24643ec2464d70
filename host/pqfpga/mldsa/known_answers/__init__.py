"""ML-DSA's known answers: the project's own records, and NIST's ACVP vectors."""

from .answers import MlDsaAnswers

KNOWN_ANSWERS = MlDsaAnswers()
