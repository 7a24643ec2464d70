"""`make run`: the first known answer of each scheme on the simulated RTL, through the driver."""

import contextlib
import multiprocessing
import sys
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence

from . import baselines
from .accelerator import Accelerator
from .backends.simulation import SimulatedDevice
from .errors import AcceleratorError
from .falcon.interface import FALCON_EXPAND_PRIVKEY, FALCON_SIGN, FALCON_VERIFY
from .falcon.known_answers import records as falcon
from .falcon.params import PARAMETER_SETS as FALCON_SCHEMES
from .kat import rsp_store, store
from .kat.drbg import nist_inputs
from .mldsa.interface import MLDSA_SIGN, MLDSA_VERIFY
from .mldsa.known_answers import stored
from .mldsa.params import PARAMETER_SETS as MLDSA_SCHEMES

OPERATIONS = ("keygen", "expand_privkey", "sign", "verify")

INTRODUCTION = """\
pqfpga: Falcon and ML-DSA from HLS source to Verilog, simulated cycle by cycle in Verilator.
The only inputs are the seeds and message of each scheme's first known answer.
A first run builds the IPs, which takes some minutes.
"""

CAVEAT = """\
These are cycles in Verilator simulation of one record, start to done with all memory traffic, at
the operator latencies assumed for 250 MHz. No Vitis, Vivado or board was used, and that clock has
not been closed. Falcon's key generation and ML-DSA's signing retry, so one record may be far from
the mean, which docs/performance.md has. Each published figure is given with its standing:"""

GENUINE, TAMPERED = b"pay 10", b"pay 90"

Cycles = dict[tuple[str, str], int | None]
# A message and its signature.
Signed = tuple[bytes, bytes]


class CheckFailedError(Exception):
    pass


class Demonstration(ABC):
    """The steps for one scheme. Each checks its result, and notes its cycles in `cycles`."""

    def __init__(self, accelerator: Accelerator, cycles: Cycles) -> None:
        self._accelerator = accelerator
        self._cycles = cycles

    @abstractmethod
    def keygen(self) -> tuple[bytes, bytes]: ...

    @abstractmethod
    def sign_and_verify(self, public_key: bytes, secret_key: bytes) -> None: ...

    def _check_verifier(self, ip: str, public_key: bytes, known: Signed, fresh: bytes) -> None:
        valid = self._accelerator.verify(public_key, *known)
        self._note_cycles("verify")
        self._check(valid, f"{ip} accepts it")
        genuine, tampered = self._accelerator.verify_many(
            public_key, [GENUINE, TAMPERED], [fresh] * 2
        )
        self._check(genuine, "a signature with fresh randomness verifies")
        self._check(not tampered, "it is rejected for a tampered message")

    def _note_cycles(self, operation: str) -> None:
        self._cycles[operation, self._accelerator.scheme] = self._accelerator.last_cycles

    def _check(self, holds: bool, claim: str) -> None:
        line = f"{self._accelerator.scheme:<12} {self._accelerator.backend:<5} {claim}"
        if not holds:
            raise CheckFailedError(line)
        print(f"ok    {line}", flush=True)


class FalconDemonstration(Demonstration):
    def __init__(self, accelerator: Accelerator, cycles: Cycles) -> None:
        super().__init__(accelerator, cycles)
        seed, self._message = next(nist_inputs())
        self._drawn = falcon.randomness(seed)
        self._official = rsp_store.load_digests(accelerator.scheme).records[0]

    def keygen(self) -> tuple[bytes, bytes]:
        public_key, secret_key = self._accelerator.keygen(seed=self._drawn.keygen_seed)
        self._note_cycles("keygen")
        digests = store.sha256(public_key), store.sha256(secret_key)
        self._check(
            digests == (self._official.pk, self._official.sk),
            "falcon_keygen reproduces NIST's key pair",
        )
        return public_key, secret_key

    def sign_and_verify(self, public_key: bytes, secret_key: bytes) -> None:
        accelerator, message, drawn = self._accelerator, self._message, self._drawn
        with accelerator.expand_privkey(secret_key) as key:
            self._note_cycles("expand_privkey")
            # Unverified, so that the cycles are the signer's alone.
            known = accelerator.sign_known_answer(
                key,
                message,
                nonce=drawn.nonce,
                seed=drawn.sign_seed,
                format="compressed",
                verify=False,
            )
            self._note_cycles("sign")
            self._check(
                store.sha256(falcon.attach(message, known)) == self._official.sm,
                "falcon_expand_privkey and falcon_sign reproduce NIST's signature",
            )
            fresh = accelerator.sign(key, GENUINE)
        self._check_verifier("falcon_verify", public_key, (message, known), fresh)


class MlDsaDemonstration(Demonstration):
    """It signs from the plain key, which saves building mldsa_expand_privkey."""

    def __init__(self, accelerator: Accelerator, cycles: Cycles) -> None:
        super().__init__(accelerator, cycles)
        self._record = stored.load_ordinary(accelerator.scheme)[0]

    def keygen(self) -> tuple[bytes, bytes]:
        public_key, secret_key = self._accelerator.keygen(seed=self._record.seed)
        self._note_cycles("keygen")
        expected = self._record.digests
        self._check(
            (store.sha256(public_key), store.sha256(secret_key))
            == (expected["pk"], expected["sk"]),
            "mldsa_keygen reproduces dilithium-py's key pair",
        )
        return public_key, secret_key

    def sign_and_verify(self, public_key: bytes, secret_key: bytes) -> None:
        accelerator, record = self._accelerator, self._record
        # Unverified, so that the cycles are the signer's alone.
        known = accelerator.sign_known_answer(
            secret_key, record.message, seed=record.rnd, verify=False
        )
        self._note_cycles("sign")
        self._check(
            store.sha256(known) == record.digests["signature"],
            "mldsa_sign reproduces dilithium-py's signature",
        )
        fresh = accelerator.sign(secret_key, GENUINE)
        self._check_verifier("mldsa_verify", public_key, (record.message, known), fresh)


def _build_quietly(ip_names: Sequence[str]) -> None:
    # The foreground opens these IPs too, and reports any failure then.
    with contextlib.suppress(AcceleratorError, KeyboardInterrupt):
        for name in ip_names:
            SimulatedDevice("rtl", name, progress=False).close()


@contextlib.contextmanager
def _background_build(ip_names: Sequence[str]) -> Iterator[None]:
    """Build IPs meanwhile. Opening one before that is over waits at the build cache."""
    # A process, since the HLS compiler is Python and a thread would not get the second core.
    process = multiprocessing.get_context("spawn").Process(target=_build_quietly, args=[ip_names])
    process.start()
    try:
        yield
    finally:
        process.terminate()
        process.join()


def _on_rtl(kind: type[Demonstration], schemes: Iterable[str], cycles: Cycles) -> None:
    with contextlib.ExitStack() as stack:
        demonstrations = [
            kind(stack.enter_context(Accelerator(scheme, backend="rtl")), cycles)
            for scheme in schemes
        ]
        pairs = [demonstration.keygen() for demonstration in demonstrations]
        for demonstration, pair in zip(demonstrations, pairs, strict=True):
            demonstration.sign_and_verify(*pair)


def measure() -> Cycles:
    """Run every step, in the order that needs each IP as late as possible."""
    cycles: Cycles = {}
    later = (FALCON_EXPAND_PRIVKEY, FALCON_SIGN, FALCON_VERIFY, MLDSA_SIGN, MLDSA_VERIFY)
    with _background_build([ip.name for ip in later]):
        # Falcon's key generator is a long build, so its source is checked before that wait.
        for scheme in FALCON_SCHEMES:
            with Accelerator(scheme, backend="csim") as accelerator:
                FalconDemonstration(accelerator, {}).keygen()
        _on_rtl(FalconDemonstration, FALCON_SCHEMES, cycles)
        _on_rtl(MlDsaDemonstration, MLDSA_SCHEMES, cycles)
    return cycles


def comparison(cycles: Cycles) -> str:
    """Our cycles beside the first published ones of each kind, with a note on each source."""
    cited: list[baselines.Baseline] = []

    def published(group: Sequence[baselines.Baseline], operation: str, scheme: str) -> str:
        for baseline, count in baselines.published(operation, scheme):
            if baseline in group:
                if baseline not in cited:
                    cited.append(baseline)
                return f"{count:,} [{cited.index(baseline) + 1}]"
        return ""

    rows = [("cycles", "", "pqfpga", "published HLS", "published RTL")]
    rows += [
        (
            operation,
            scheme,
            f"{cycles[operation, scheme]:,}",
            published(baselines.HLS, operation, scheme),
            published(baselines.HAND_WRITTEN, operation, scheme),
        )
        for family in (FALCON_SCHEMES, MLDSA_SCHEMES)
        for operation in OPERATIONS
        for scheme in family
        if (operation, scheme) in cycles
    ]
    table = ["{:<16}{:<12}{:>10}{:>17}{:>17}".format(*row).rstrip() for row in rows]
    notes = [f"[{i}] {b.standing}: {b.source}" for i, b in enumerate(cited, start=1)]
    return "\n".join([*table, "", CAVEAT, *notes])


def main() -> int:
    print(INTRODUCTION, flush=True)
    try:
        cycles = measure()
    except CheckFailedError as failure:
        print(f"FAIL  {failure}")
        return 1
    except (AcceleratorError, OSError, ValueError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    print(f"\n{comparison(cycles)}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
