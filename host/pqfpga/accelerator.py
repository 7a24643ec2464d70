"""The public face of the accelerator."""

import os
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from . import backends, families
from .errors import SimulatorWarning, warn_caller
from .keyfiles import conversion
from .runtime import signing
from .runtime.checked_keys import CheckedKeys
from .runtime.driver import Call, Driver
from .runtime.expanded_key import ExpandedKey, refuse_stored_form
from .runtime.messages import Bytes, Message, as_bytes, as_messages, as_signed
from .runtime.options import refuse_unknown
from .runtime.scheme import EXPAND, JobMaker
from .runtime.verdicts import Verdicts

_Self = TypeVar("_Self")


class Accelerator:
    """One signature scheme on one back end. Threads may share it.

    An IP is loaded, or for simulation built, when an operation first needs it. `overlay` is a name
    or a path; `download=False` attaches to the one that a board has loaded. A family's options.py
    has the options of its calls. Signing returns no signature unless all are valid, or it is given
    `verify=False`.
    """

    def __init__(
        self,
        scheme: str,
        *,
        backend: str = "auto",
        overlay: str | os.PathLike[str] | None = None,
        download: bool = True,
    ) -> None:
        self._scheme = families.find(scheme)
        self._backend = backends.find(backend)
        self._driver = Driver(self._backend.open_fabric(overlay, download))
        self._checked_keys = CheckedKeys(self._scheme)
        self._thread = threading.local()
        self._owes_warning = backend == "auto" and self._backend.is_simulator

    @property
    def scheme(self) -> str:
        return self._scheme.name

    @property
    def backend(self) -> str:
        """The back end in use: never "auto"."""
        return self._backend.name

    @property
    def overlay(self) -> str | None:
        """The name of the overlay that was asked for, or else of the one that a board last used."""
        return self._driver.fabric.overlay

    @property
    def clock_mhz(self) -> float | None:
        """The IPs' clock: read back in a board's last call, assumed on rtl, and otherwise None."""
        return self._driver.fabric.clock_mhz

    @property
    def last_cycles(self) -> int | None:
        """Clock cycles of this thread's last call, start to done, summed over its IP runs.

        Instances that share a batch count from the first start to the last done. None where
        unknown: on csim, on a board, and after a call that failed or ran no IP.
        """
        cycles: int | None = getattr(self._thread, "cycles", None)
        return cycles

    def keygen(self, *, seed: Bytes | None = None) -> tuple[bytes, bytes]:
        """A public and a secret key, from a seed that by default the operating system gives.

        A `seed` decides the key pair, so it must be as secret and as hard to guess as a key.
        """
        with self._call(has_secret=True) as call:
            chosen = os.urandom(self._scheme.seed_bytes) if seed is None else as_bytes(seed, "seed")
            public_key, secret_key = self._scheme.keygen(call, chosen)
            return public_key, secret_key

    def export_key(self, key: Bytes, *, encoding: str = "pem") -> bytes:
        """A public key as SubjectPublicKeyInfo, or a secret one as PKCS#8, in "pem" or "der".

        A secret key keeps its form: give the seed for a library that loads no expanded key.
        """
        return conversion.export_key(
            families.catalogue(), self.scheme, as_bytes(key, "the key"), encoding
        )

    def expand_privkey(self, secret_key: Bytes) -> ExpandedKey:
        """Do once the part of signing that depends on the key alone."""
        with self._call(has_secret=True) as call:
            self._scheme.require(EXPAND)
            pair = self._checked_keys.pair(call, _secret_key(secret_key))
            words = self._scheme.run_expander(call, pair.secret)
            return ExpandedKey(self.scheme, words, pair.secret, pair.public)

    def sign(
        self, key: ExpandedKey | Bytes, message: Message, *, verify: bool = True, **options: object
    ) -> bytes:
        """A detached signature, with fresh randomness from the operating system."""
        return self.sign_many(key, [message], verify=verify, **options)[0]

    def sign_many(
        self,
        key: ExpandedKey | Bytes,
        messages: Iterable[Message],
        *,
        verify: bool = True,
        **options: object,
    ) -> list[bytes]:
        """A signature for each message. A generator is read as the work goes on."""
        with self._call(has_secret=True) as call:
            refuse_unknown(self.scheme, options, self._scheme.option_types.sign)
            return self._sign(call, key, messages, self._scheme.signing_jobs(options), verify)

    def sign_known_answer(
        self, key: ExpandedKey | Bytes, message: Message, *, verify: bool = True, **options: object
    ) -> bytes:
        """Sign with the randomness that is given. For tests only: reuse can reveal the key."""
        with self._call(has_secret=True) as call:
            refuse_unknown(self.scheme, options, self._scheme.option_types.known_answer)
            make_job = self._scheme.known_answer_jobs(options)
            return self._sign(call, key, [message], make_job, verify)[0]

    def verify(
        self, public_key: Bytes, message: Message, signature: Bytes, **options: object
    ) -> bool:
        """Whether the signature is valid. A malformed one is not; a malformed key is an error."""
        return self.verify_many(public_key, [message], [signature], **options)[0]

    def verify_many(
        self,
        public_key: Bytes,
        messages: Iterable[Message],
        signatures: Iterable[Bytes],
        **options: object,
    ) -> Sequence[bool]:
        """A verdict for each pair. The sequence has no truth value: use all()."""
        with self._call() as call:
            refuse_unknown(self.scheme, options, self._scheme.option_types.verify)
            key = as_bytes(public_key, "the public key")
            signed = as_signed(messages, signatures)
            return Verdicts(self._scheme.verify(call, key, signed, options))

    def close(self) -> None:
        """Release the IPs, once the runs in progress have ended.

        From inside a call, as in a signal handler, it returns at once, and that call releases them.
        """
        self._driver.close()
        self._checked_keys.clear()

    def __enter__(self: _Self) -> _Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"Accelerator({self.scheme!r}, backend={self.backend!r})"

    def _sign(
        self,
        call: Call,
        key: ExpandedKey | Bytes,
        messages: Iterable[Message],
        make_job: JobMaker,
        verify: bool,
    ) -> list[bytes]:
        key = key if isinstance(key, ExpandedKey) else _secret_key(key)
        batch = as_messages(messages)
        return signing.sign(
            self._scheme, call, self._checked_keys, key, batch, make_job, verify=verify
        )

    @contextmanager
    def _call(self, *, has_secret: bool = False) -> Iterator[Call]:
        self._thread.cycles = None
        self._driver.require_open()
        if has_secret and self._owes_warning:
            warn_caller(
                f"this computer has no board, so a secret key is on the simulator {self.backend}, "
                "which is for development and does not hide a key from timing; "
                f'name it with backend="{self.backend}" if you mean that',
                SimulatorWarning,
            )
            # Only now, so that a filter which makes it an error stops every call.
            self._owes_warning = False
        call = Call(self._driver)
        yield call
        self._thread.cycles = call.cycles


def _secret_key(key: Bytes) -> bytes:
    data = as_bytes(key, "the secret key")
    refuse_stored_form(data)
    return data
