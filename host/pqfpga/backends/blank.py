"""The blank call, which makes an IP clear all that an earlier or interrupted call left in it."""

import numpy as np

from .. import families
from ..runtime.interface import BLANK_VERIFICATIONS, BUS_BUFFER_WORDS
from ..runtime.records import Operation, Start, run_starts
from ..runtime.registers import Instances, words_for


def run_blank_calls(instances: Instances, parameter_set: int | None = None) -> None:
    """On every instance, for one parameter set, or for each if it is not known which ran."""
    for scheme in families.SCHEMES.values():
        for operation in scheme.operations.values():
            is_wanted = parameter_set in (None, operation.parameter_set)
            if is_wanted and operation.ip.name == instances.ip.name:
                run_starts(instances, operation, [_blank(operation) for _ in instances.devices])


def _blank(operation: Operation) -> Start:
    count = 1 if operation.reads_secrets else BLANK_VERIFICATIONS
    size = operation.key_bytes
    return Start(
        count,
        np.zeros(count + BUS_BUFFER_WORDS, dtype=np.uint64),
        np.zeros(count * operation.record_words + BUS_BUFFER_WORDS, dtype=np.uint64),
        None if size is None else (np.zeros(words_for(size), dtype=np.uint64), size),
    )
