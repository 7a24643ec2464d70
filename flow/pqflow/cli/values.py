"""Parsers of option values, for argparse's `type`."""

import argparse
import math
import re
from collections.abc import Callable


def whole_number(least: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not (re.fullmatch(r"[0-9]{1,20}", text) and least <= int(text) < 1 << 64):
            raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from {least} up")
        return int(text)

    return parse


def megahertz(text: str) -> float:
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not 0 < value < math.inf:
        raise argparse.ArgumentTypeError(f"{text!r} is not a positive number of MHz")
    return value


def part(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}", text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a part, such as xczu3eg-sbva484-1-e")
    return text


def knob(text: str) -> tuple[str, int]:
    match = re.fullmatch(r"([A-Za-z_][A-Za-z0-9_]*)=([0-9]{1,9})", text)
    if not match:
        raise argparse.ArgumentTypeError(f"{text!r} is not NAME=N, with a whole number N")
    return match[1], int(match[2])


def clocks(text: str) -> list[float]:
    return list(dict.fromkeys(map(megahertz, text.split(","))))
