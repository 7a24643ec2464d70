"""The public face of the accelerator."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from contextlib import ExitStack
from typing import TYPE_CHECKING, TypeVar

from . import backends, families
from .errors import SimulatorWarning, warn_caller
from .keyfiles import conversion
from .runtime import secret_keys, signing
from .runtime.expanded_key import ExpandedKey
from .runtime.messages import Bytes, Message, as_bytes, as_held_message
from .runtime.options import Options, refuse_unknown
from .runtime.scheme import PLAIN, Framing
from .runtime.submissions import Submissions
from .runtime.verdicts import FutureVerdict, Verdicts
from .runtime.verifying import Shared, Verifying, is_for_each

if TYPE_CHECKING:
    from .native._core import Batch, Call

_Self = TypeVar("_Self")


class Accelerator:
    """One signature scheme on one back end. Threads may share it, and their calls join batches.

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
        self._core, self._place = self._backend.open_fabric(self._scheme.name, overlay, download)
        self._submissions = Submissions(self._core)
        self._owes_warning = backend == "auto" and self._backend.is_simulator

    @property
    def scheme(self) -> str:
        return self._scheme.name

    @property
    def caution(self) -> str | None:
        """Why the scheme must protect nothing, as with HAWK, or else None."""
        return families.family_of(self.scheme).caution

    @property
    def backend(self) -> str:
        """The back end in use: never "auto"."""
        return self._backend.name

    @property
    def overlay(self) -> str | None:
        """The name of the overlay that was asked for, or else of the one that a board last used."""
        return self._place.overlay

    @property
    def clock_mhz(self) -> float | None:
        """The IPs' clock: read back in a board's last call, assumed on rtl, and otherwise None."""
        return self._place.clock_mhz

    @property
    def last_cycles(self) -> int | None:
        """Clock cycles of this thread's last call, start to done, summed over its IP runs.

        Runs that overlap count from the first start to the last done, and one that other calls
        joined counts whole. None where unknown: on csim, on a board, and after a call that failed
        or ran no IP.
        """
        return self._core.last_cycles

    def keygen(self, *, seed: Bytes | None = None) -> tuple[bytes, bytes]:
        """A public and a secret key, from a seed that by default the operating system gives.

        A `seed` decides the key pair, so it must be as secret and as hard to guess as a key.
        """
        call = self._call_with_secret()
        pair = call.keygen(None if seed is None else as_bytes(seed, "seed"))
        call.end()
        return pair

    def public_key_of(self, secret_key: Bytes) -> bytes:
        """That of a sound secret key. For a seed, or a HAWK key alone, it takes the keygen IP."""
        call = self._call_with_secret()
        pair = secret_keys.pair_of(self._scheme, call, secret_keys.as_encoded_key(secret_key))
        call.end()
        return pair.public

    def export_key(
        self, key: Bytes, *, encoding: str = "pem", passphrase: Bytes | str | None = None
    ) -> bytes:
        """A public key as SubjectPublicKeyInfo, or a secret one as PKCS#8, in "pem" or "der".

        A secret key keeps its form: give the seed for a library that loads no expanded key. A
        `passphrase` encrypts it. The encoding "jwk" takes a public key or a seed.
        """
        secret = None if passphrase is None else _as_passphrase(passphrase)
        data = as_bytes(key, "the key")
        return conversion.export_key(families.catalogue(), self.scheme, data, encoding, secret)

    def decrypt_key(self, key: Bytes, passphrase: Bytes | str) -> bytes:
        """The PKCS#8 in an encrypted key, as DER, for any call that takes a secret key."""
        data, secret = as_bytes(key, "the key"), _as_passphrase(passphrase)
        return conversion.decrypt_key(families.catalogue(), self.scheme, data, secret)

    def expand_privkey(self, secret_key: Bytes) -> ExpandedKey:
        """Do once the part of signing that depends on the key alone."""
        call = self._call_with_secret()
        expanded = secret_keys.expand(self._scheme, call, secret_keys.as_encoded_key(secret_key))
        call.end()
        return expanded

    def sign(
        self, key: ExpandedKey | Bytes, message: Message, *, verify: bool = True, **options: object
    ) -> bytes:
        """A detached signature, with fresh randomness from the operating system."""
        call = self._call_with_secret()
        framing = self._framing(options, self._scheme.option_types.sign) if options else PLAIN
        return signing.sign(self._scheme, call, key, [message], framing, verify)[0]

    def sign_many(
        self,
        key: ExpandedKey | Bytes,
        messages: Iterable[Message],
        *,
        verify: bool = True,
        **options: object,
    ) -> list[bytes]:
        """A signature for each message. A generator is read as the work goes on."""
        call = self._call_with_secret()
        framing = self._framing(options, self._scheme.option_types.sign) if options else PLAIN
        return signing.sign(self._scheme, call, key, messages, framing, verify)

    def submit_sign(
        self, key: ExpandedKey | Bytes, message: Message, *, verify: bool = True, **options: object
    ) -> Future[bytes]:
        """As sign(), without waiting. Calls that wait for an IP join its next batch.

        A message file, and an ExpandedKey, must stay open until the future is done.
        """
        self._call_with_secret()
        scheme, framing = self._scheme, self._framing(options, self._scheme.option_types.sign)
        signing.require_bool(verify)
        given, held = secret_keys.as_key(key), as_held_message(message)

        def job(call: "Call", stack: ExitStack) -> "tuple[Batch, Callable[[], bytes]]":
            handle = secret_keys.handle_of(scheme, call, given, framing)
            stack.callback(handle.close)
            signer = signing.Signing(scheme, secret_keys.bind(scheme, call, given, framing), verify)
            batch = signer.batch(call, handle, list(signer.payloads(call, handle, [held])))
            return batch, lambda: signer.results(batch)[0]

        return self._submissions.submit(job, Future())

    def sign_known_answer(
        self, key: ExpandedKey | Bytes, message: Message, *, verify: bool = True, **options: object
    ) -> bytes:
        """Sign with the randomness that is given. For tests only: reuse can reveal the key."""
        call = self._call_with_secret()
        framing = self._framing(options, self._scheme.option_types.known_answer)
        known = self._scheme.randomness(options)
        return signing.sign(self._scheme, call, key, [message], framing, verify, known)[0]

    def verify(
        self, public_key: Bytes, message: Message, signature: Bytes, **options: object
    ) -> bool:
        """Whether the signature is valid. A malformed one is not; a malformed key is an error."""
        call = self._core.call()
        framing = self._framing(options, self._scheme.option_types.verify) if options else PLAIN
        key = public_key if type(public_key) is bytes else as_bytes(public_key, "the public key")
        if valid := call.verify_at_once(key, [message], [signature], framing, framing.context):
            return valid[0]
        verifying = Verifying(self._scheme, framing)
        return verifying.verify(call, key, [message], [signature], framing.context, valid)[0]

    def verify_many(
        self,
        public_key: Bytes | Iterable[Bytes],
        messages: Iterable[Message],
        signatures: Iterable[Bytes],
        **options: object,
    ) -> Verdicts:
        """A verdict for each pair. The sequence has no truth value: use all().

        The key, and a `context`, is one for all items or a list with one for each. In a list, a
        malformed key fails its own item alone, and the result's `key_errors` say why.
        """
        call = self._core.call()
        contexts: Shared | None = None
        if "context" in options and is_for_each(options["context"]):
            contexts, options["context"] = options["context"], None  # type: ignore[assignment]
        framing = self._framing(options, self._scheme.option_types.verify) if options else PLAIN
        contexts = framing.context if contexts is None else contexts
        if valid := call.verify_at_once(public_key, messages, signatures, framing, contexts):
            return Verdicts(valid, {})
        verifying = Verifying(self._scheme, framing)
        return verifying.verify(call, public_key, messages, signatures, contexts, valid)

    def submit_verify(
        self, public_key: Bytes, message: Message, signature: Bytes, **options: object
    ) -> Future[bool]:
        """As verify(), without waiting. A message file must stay open until the future is done."""
        self._core.call()  # is it open?
        framing = self._framing(options, self._scheme.option_types.verify)
        verifying, held = Verifying(self._scheme, framing), as_held_message(message)
        key, signed = as_bytes(public_key, "the public key"), as_bytes(signature, "a signature")

        def job(call: "Call", _: ExitStack) -> "tuple[Batch, Callable[[], bool]]":
            item = verifying.item(call, verifying.raw_key(key), held, signed, framing.context)
            batch = verifying.batch(call, [item])
            return batch, lambda: verifying.results(batch, has_one_key=True)[0][0]

        return self._submissions.submit(job, FutureVerdict())

    def close(self) -> None:
        """Release the IPs, once the runs in progress have ended and every future is done.

        From inside a call, as in a signal handler, it returns at once, and that call releases them.
        """
        self._submissions.close()

    def __enter__(self: _Self) -> _Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"Accelerator({self.scheme!r}, backend={self.backend!r})"

    def _framing(self, options: Options, declared: type) -> Framing:
        refuse_unknown(self._scheme.name, options, declared)
        return self._scheme.framing(options)

    def _call_with_secret(self) -> "Call":
        call = self._core.call()
        if self._owes_warning:
            warn_caller(
                f"this computer has no board, so a secret key is on the simulator {self.backend}, "
                "which is for development and does not hide a key from timing; "
                f'name it with backend="{self.backend}" if you mean that',
                SimulatorWarning,
            )
            # Only now, so that a filter which makes it an error stops every call.
            self._owes_warning = False
        return call


def _as_passphrase(passphrase: Bytes | str) -> bytes:
    if isinstance(passphrase, str):
        # An error of the codec would hold the text.
        return passphrase.encode("utf-8", "surrogatepass")
    return as_bytes(passphrase, "a passphrase that is no str")
