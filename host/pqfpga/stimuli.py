"""The two classes of input for `run_test.py --leakage`.

The classes differ in the long-term secret alone. The message is the same in both, and a signature's
randomness is fresh in both, as it is in use. Each family has a module `stimuli` with its `INPUTS`.
"""

import random
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from typing import NamedTuple

from . import families
from .accelerator import Accelerator
from .backends.simulation import Simulation
from .runtime.driver import Call, Device, Driver, Instances
from .runtime.signing import signer_words

# Runs an IP once: on the fixed secret if told True, and else on one drawn from the generator.
Stimulus = Callable[[bool, random.Random], None]


class Inputs(NamedTuple):
    scheme: str
    seed_bytes: int
    # The options of sign_known_answer, with the bytes of each.
    randomness: Mapping[str, int]
    # The public parts of an encoded secret key. Every key gets those of the fixed one.
    public_parts: tuple[slice, ...] = ()
    signs_expanded: bool = False


def stimuli() -> dict[str, Callable[[Device], AbstractContextManager[Stimulus]]]:
    """For each IP that has a secret: given a device, a context with its stimulus."""
    return {
        ip.name: partial(_stimulus, inputs, ip.name)
        for inputs in (family.part("stimuli") for family in families.FAMILIES)
        for ip in families.find(inputs.scheme).ips
        if not ip.name.endswith("_verify")
    }


@contextmanager
def _stimulus(inputs: Inputs, top: str, device: Device) -> Iterator[Stimulus]:
    """Whatever else the IP needs comes from the C model."""
    scheme = families.find(inputs.scheme)
    driver = Driver(Simulation(lambda ip, _: Instances(ip, [device])))
    fixed_seed = bytes(range(inputs.seed_bytes))
    with Accelerator(inputs.scheme, backend="csim") as model:
        public_key, fixed_key = model.keygen(seed=fixed_seed)

        def key_of(seed: bytes) -> bytes:
            key = bytearray(model.keygen(seed=seed)[1])
            for part in inputs.public_parts:
                key[part] = fixed_key[part]
            return bytes(key)

        def run(fixed: bool, draw: random.Random) -> None:
            seed = fixed_seed if fixed else draw.randbytes(inputs.seed_bytes)
            if top.endswith("_keygen"):
                scheme.run_keygen(Call(driver), seed)
            elif top.endswith("_expand_privkey"):
                scheme.run_expander(Call(driver), key_of(seed))
            else:
                fresh = {name: draw.randbytes(size) for name, size in inputs.randomness.items()}
                job = scheme.known_answer_jobs(fresh)(public_key, b"message")
                key = key_of(seed)
                signing_key = model.expand_privkey(key) if inputs.signs_expanded else key
                with signer_words(scheme, Call(driver), signing_key) as words:
                    scheme.run_signer(Call(driver), words, [job])

        yield run
