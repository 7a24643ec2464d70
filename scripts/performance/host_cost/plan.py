"""A plan is the lines that a guest reads: what to open, and each call with the model's speeds."""

import hashlib
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from pqfpga import Accelerator, families
from pqfpga.backends.simulation import Simulation
from pqfpga.bench.workload import OPERATIONS, messages
from pqfpga.runtime import expanded_key
from pqfpga.runtime.registers import WORD_BYTES

# Enough for the interpreter to have specialised its code.
WARM_CALLS = 10
UNSEEN_KEYS = 5


class Costs(NamedTuple):
    """Nanoseconds of each, in the order of guest/model.h. By default the host takes no time."""

    instruction: float = 0
    system_call: float = 0
    clock_read: float = 0
    sleep: float = 0  # beyond what was asked for
    register_access: float = 0
    cache_line: float = 0
    uncached_write: float = 0
    uncached_read: float = 0


class Pace(NamedTuple):
    """Nanoseconds that an IP takes for a start, and for each of its jobs."""

    start: float
    job: float


class Call(NamedTuple):
    name: str  # of a function in guest/caller.c
    items: int = 1
    costs: Costs = Costs()
    paces: Mapping[str, Pace] = {}  # by operation

    def line(self, *, counts: bool) -> str:
        paces = (number for name in OPERATIONS for number in self.paces.get(name, Pace(0, 1)))
        words = (self.name, self.items, "count" if counts else "warm", *self.costs, *paces)
        return " ".join(map(str, words))


# What the marks themselves take.
NOTHING = Call("nothing", 0)


class Session(NamedTuple):
    """One accelerator's calls."""

    scheme: str
    warm: list[Call]
    counted: list[Call]
    signers: int = 1

    def lines(self) -> list[str]:
        return [
            f"open {self.signers} {self.scheme}",
            *(call.line(counts=False) for call in [*[NOTHING] * WARM_CALLS, *self.warm]),
            *(call.line(counts=True) for call in [NOTHING, *self.counted]),
        ]


def signing_calls(scheme: str) -> list[str]:
    """From a plain key, and from an expanded one where the signer takes no other."""
    return ["sign"] if families.find(scheme).signs_encoded_keys else ["sign", "sign_expanded"]


def _as_the_ip_gives(public: bytes, secret: bytes) -> bytes:
    return public + bytes(-len(public) % WORD_BYTES) + secret


def write_inputs(scheme: str, folder: Path) -> None:
    """The guests' keys and message, the answers of the model's IPs, and the kernels of csim."""
    found, (message,) = families.find(scheme), messages(0, 1)
    seeds = [
        hashlib.shake_256(b"key %d" % number).digest(found.seed_bytes)
        for number in range(1 + UNSEEN_KEYS)
    ]
    with Accelerator(scheme, backend="csim") as acc:
        (public, secret), *others = (acc.keygen(seed=seed) for seed in seeds)
        files = {
            "seed": seeds[0],
            "public_key": public,
            "secret_key": secret,
            "unseen_keys": b"".join(key for _, key in others),
            "message": message,
            "signature": acc.sign(secret, message),
            "pair": _as_the_ip_gives(public, secret),
            "unseen_pairs": b"".join(_as_the_ip_gives(*pair) for pair in others),
        }
        if not found.signs_encoded_keys:
            files["expanded"] = expanded_key.copy_words(acc.expand_privkey(secret)).tobytes()
    folder.mkdir()
    for name, data in files.items():
        (folder / name).write_bytes(data)
    for ip in {operation.ip.name for operation in found.operations.values()}:
        (folder / ip).symlink_to(Simulation("csim").find(ip)[0])
