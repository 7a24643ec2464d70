"""The two classes of input for `run_test.py --leakage`.

The classes differ in the long-term secret alone. The message is the same in both, and a signature's
randomness is fresh in both, as it is in use. Each family has its `Inputs` in stimuli.py.
"""

import random
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, closing, contextmanager
from functools import partial
from typing import NamedTuple

from .accelerator import Accelerator
from .backends import functions
from .backends.functions import Device
from .families import FAMILIES
from .runtime import expanded_key
from .runtime.scheme import EXPAND, KEYGEN, PLAIN, Scheme
from .runtime.signing import Signing

# Runs an IP once: on the fixed secret if told True, and else on one drawn from the generator.
Stimulus = Callable[[bool, random.Random], None]


class Inputs(NamedTuple):
    """Of a family's first scheme."""

    # The options of sign_known_answer, with the bytes of each.
    randomness: Mapping[str, int]
    # The public parts of an encoded secret key. Every key gets those of the fixed one.
    public_parts: tuple[slice, ...] = ()


def stimuli() -> dict[str, Callable[[Device], AbstractContextManager[Stimulus]]]:
    """For each IP that has a secret: given a device, a context with its stimulus.

    An IP that serves several such operations is given the last, which is signing.
    """
    return {
        choice.ip.name: partial(_stimulus, family.schemes[0], family.part("stimuli"), name)
        for family in FAMILIES
        for name, operation in family.schemes[0].operations.items()
        if operation.reads_secrets
        for choice in operation.choices
    }


@contextmanager
def _stimulus(scheme: Scheme, inputs: Inputs, operation: str, device: Device) -> Iterator[Stimulus]:
    """Whatever else the IP needs comes from the C model."""
    core = functions.open_fabric(scheme.name, lambda _: [device]).core
    fixed_seed = bytes(range(scheme.seed_bytes))
    with closing(core), Accelerator(scheme.name, backend="csim") as model:
        public_key, fixed_key = model.keygen(seed=fixed_seed)

        def key_of(seed: bytes) -> bytes:
            key = bytearray(model.keygen(seed=seed)[1])
            for part in inputs.public_parts:
                key[part] = fixed_key[part]
            return bytes(key)

        def run(fixed: bool, draw: random.Random) -> None:
            seed = fixed_seed if fixed else draw.randbytes(scheme.seed_bytes)
            if operation == KEYGEN:
                core.call().keygen_unchecked(seed)
            elif operation == EXPAND:
                core.call().expand_unchecked(key_of(seed))
            else:
                fresh = {name: draw.randbytes(size) for name, size in inputs.randomness.items()}
                signing = Signing(scheme, PLAIN, False, scheme.randomness(fresh))
                key = key_of(seed)
                if not scheme.signs_encoded_keys:
                    key = expanded_key.copy_words(model.expand_privkey(key)).tobytes()
                call = core.call()
                signing.sign(call, call.key_unchecked(key, public_key), [b"message"])

        yield run
