"""ML-DSA's rows and targets."""

from functools import partial

from pqfpga.bench.workload import OPERATIONS, messages, workload_of
from pqfpga.mldsa.attempts import count_attempts
from pqfpga.mldsa.interface import SEED_BYTES
from pqfpga.mldsa.params import PARAMETER_SETS
from pqplatform.overlay import OverlayIp

from .. import simulation
from ..cases import BATCH, Case, Family, Samples, for_each, verified_signing

SCHEMES = tuple(PARAMETER_SETS)
SIGNER_OVERLAY = "zcu104-mldsa-signer"
LOW_MEMORY = {"LOW_MEMORY": 1}
IPS = [*(OverlayIp(f"mldsa_{name}") for name in OPERATIONS), OverlayIp("mldsa_sign", 1, LOW_MEMORY)]

_each = partial(for_each, SCHEMES)

CASES = [
    *_each("keygen", "keygen", "keygen", 4_900, 8_200, 14_000),
    *_each("sign", "sign", "sign", 30_000, 49_000, 55_000, strategy="A made on chip for each call"),
    *_each("verify", "verify", "verify", 6_500, 9_700, 14_500),
    *_each(
        "batch",
        f"sign, each of {BATCH}",
        "sign",
        batch=BATCH,
        strategy=f"A made on chip for a batch of {BATCH}",
    ),
    *_each("batch", f"verify, each of {BATCH}", "verify", batch=BATCH),
    *_each(
        "signers",
        f"sign, each of {BATCH} on {SIGNER_OVERLAY}",
        "sign",
        batch=BATCH,
        overlay=SIGNER_OVERLAY,
        in_ci=False,  # "sign, each of 64" has the same IP and batch
    ),
    *_each("expanded", "expand_privkey", "expand_privkey"),
    *_each(
        "expanded",
        "sign, expanded key",
        "sign",
        expanded=True,
        strategy="A and the secrets precomputed",
    ),
    *_each("low-memory", "sign, low memory", "sign", knobs=LOW_MEMORY, strategy="A and y streamed"),
    *verified_signing(SCHEMES),
]


def simulate(case: Case, runs: int) -> Samples:
    cycles, signatures = simulation.run(case, runs)
    workload, draw, attempts = workload_of(case.scheme), simulation.seeded_urandom(), []
    for run, made in enumerate(signatures):
        _, secret_key = workload.key_pair(run)
        for message, signature in zip(messages(run, case.batch), made, strict=True):
            attempts.append(count_attempts(secret_key, message, signature, rnd=draw(SEED_BYTES)))
    return Samples(cycles, attempts)


FAMILY = Family(
    "ML-DSA",
    SCHEMES,
    CASES,
    simulate,
    area_caps={ip: {"lut": 55_000} for ip in IPS},
    together=("mldsa_keygen", "mldsa_sign", "mldsa_verify"),
)
