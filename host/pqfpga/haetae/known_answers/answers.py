"""HAETAE for the runner and the command: the official records, the rare cases, the forgeries."""

from ...kat.rare import AnswersWithCases, Case
from . import forged, rare


class HaetaeAnswers(AnswersWithCases):
    def cases(self, scheme: str) -> list[Case]:
        return [*rare.load(scheme), *forged.load(scheme)]
