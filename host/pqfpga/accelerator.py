"""The public face of the accelerator."""

import os
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from . import backends, conversion, schemes
from .driver import Call, Driver
from .expanded_key import ExpandedKey, refuse_stored_form
from .messages import Bytes, Message, as_batch, as_bytes, as_messages, check_message
from .verdicts import Verdicts


class Accelerator:
    """One signature scheme on one back end. Threads may share it.

    An IP is loaded, or for simulation built, when an operation first needs it. `overlay` is a name
    or a path; `download=False` attaches to the one that a board has loaded. Falcon takes the
    option `format`: "padded", "compressed" or "ct". ML-DSA takes `context`, `prehash`,
    `external_mu` and, to sign, `deterministic`; its keys may be in PEM or DER, and a secret one may
    be its seed. Signing with `verify=True` returns no signature unless all are valid.
    """

    def __init__(
        self,
        scheme: str,
        *,
        backend: str = "auto",
        overlay: str | os.PathLike[str] | None = None,
        download: bool = True,
    ) -> None:
        self._scheme = schemes.find(scheme)
        self._backend = backends.find(backend)
        self._driver = Driver(self._backend.open_fabric(overlay, download))
        self._thread = threading.local()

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
        with self._call() as call:
            return self._scheme.keygen(call, None if seed is None else as_bytes(seed, "seed"))

    def export_key(self, key: Bytes, *, encoding: str = "pem") -> bytes:
        """A public key as SubjectPublicKeyInfo, or a secret one as PKCS#8, in "pem" or "der".

        A secret key keeps its form: give the seed for a library that loads no expanded key.
        """
        return conversion.export_key(self.scheme, as_bytes(key, "the key"), encoding)

    def expand_privkey(self, secret_key: Bytes) -> ExpandedKey:
        """Do once the part of signing that depends on the key alone."""
        with self._call() as call:
            return self._scheme.expand_privkey(call, _secret_key(secret_key))

    def sign(self, key: ExpandedKey | Bytes, message: Message, **options: object) -> bytes:
        """A detached signature, with fresh randomness from the operating system."""
        return self.sign_many(key, [message], **options)[0]

    def sign_many(
        self, key: ExpandedKey | Bytes, messages: Iterable[Message], **options: object
    ) -> list[bytes]:
        """A signature for each message, in as few IP runs as the IP's limits allow."""
        with self._call() as call:
            return self._scheme.sign(call, _signing_key(key), as_messages(messages), options)

    def sign_known_answer(
        self, key: ExpandedKey | Bytes, message: Message, **options: object
    ) -> bytes:
        """Sign with the randomness that is given. For tests only: reuse can reveal the key."""
        with self._call() as call:
            check_message(message)
            return self._scheme.sign_known_answer(call, _signing_key(key), message, options)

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
            key = as_bytes(public_key, "the public key")
            message_list = as_messages(messages)
            signature_list = [
                as_bytes(s, "a signature") for s in as_batch(signatures, "signatures")
            ]
            if len(message_list) != len(signature_list):
                raise ValueError(
                    f"the batch has {len(message_list)} messages "
                    f"but {len(signature_list)} signatures"
                )
            signed = list(zip(message_list, signature_list, strict=True))
            return Verdicts(self._scheme.verify(call, key, signed, options))

    def close(self) -> None:
        """Release the IPs, once the runs in progress have ended."""
        self._driver.close()

    def __enter__(self) -> "Accelerator":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"Accelerator({self.scheme!r}, backend={self.backend!r})"

    @contextmanager
    def _call(self) -> Iterator[Call]:
        self._thread.cycles = None
        self._driver.require_open()
        call = Call(self._driver)
        yield call
        self._thread.cycles = call.cycles


def _signing_key(key: ExpandedKey | Bytes) -> ExpandedKey | bytes:
    return key if isinstance(key, ExpandedKey) else _secret_key(key)


def _secret_key(key: Bytes) -> bytes:
    data = as_bytes(key, "the secret key")
    refuse_stored_form(data)
    return data
