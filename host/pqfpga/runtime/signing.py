"""Signing, for every family. The library verifies each signature before it releases any."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from pqplatform.overlay import OverlayError, shipped_overlays

from ..errors import AcceleratorError
from ..native.outcomes import KeyFaultError, NoVerifierError
from . import expanded_key, secret_keys
from .expanded_key import ExpandedKey
from .messages import Bytes, Message, as_messages, in_pieces, payload_of
from .scheme import Framing, Operation, Randomness, Scheme

if TYPE_CHECKING:
    from ..native._core import Batch, Call, Hash, Key


class Signing(NamedTuple):
    """What the messages of one call have in common."""

    scheme: Scheme
    framing: Framing
    verify: bool
    known: Randomness | None = None

    def sign(self, call: "Call", key: "Key", messages: Iterable[Message]) -> list[bytes]:
        """Messages of any kind and number. If it raises, nothing is released."""
        batch = as_messages(messages)
        # Whether the IPs are there, before a file is read, which cannot be done twice.
        self._run(call, self.batch(call, key, []))
        signatures: list[bytes] = []
        for piece in in_pieces(self.payloads(call, key, batch), _size_of):
            signatures += self._run(call, self.batch(call, key, piece, len(signatures)))
        call.end()
        return signatures

    def payloads(
        self, call: "Call", key: "Key", messages: Iterable[Message]
    ) -> "Iterator[bytes | Hash]":
        nonce = None if self.known is None else self.known.nonce
        begin_hash = partial(call.hash_to_sign, key, self.framing, nonce)
        return map(self.framing.digest or partial(payload_of, begin_hash=begin_hash), messages)

    def batch(
        self, call: "Call", key: "Key", payloads: "list[bytes | Hash]", first_number: int = 0
    ) -> "Batch":
        return call.signing(key, payloads, self.framing, self.verify, self.known, first_number)

    def results(self, batch: "Batch") -> list[bytes]:
        try:
            return batch.signed()
        except KeyFaultError as error:
            raise _fault_of_key(self.scheme.name, error) from None
        except NoVerifierError as error:
            raise _lack_of_verifier(self.scheme, error) from None

    def _run(self, call: "Call", batch: "Batch") -> list[bytes]:
        call.run(batch)
        return self.results(batch)


def sign(
    scheme: Scheme,
    call: "Call",
    key: ExpandedKey | Bytes,
    messages: Iterable[Message],
    framing: Framing,
    verify: bool,
    known: Randomness | None = None,
) -> list[bytes]:
    """The whole of a call."""
    require_bool(verify)
    handle = secret_keys.handle_of(scheme, call, key, framing)
    try:
        if done := call.sign_at_once(handle, messages, framing, verify, known):
            return done
        signing = Signing(scheme, secret_keys.bind(scheme, call, key, framing), verify, known)
        return signing.sign(call, handle, messages) if done is None else signing.results(done)
    finally:
        handle.close()


def require_bool(verify: object) -> None:
    if verify is not True and verify is not False:
        raise TypeError(f"verify= must be True or False, not {type(verify).__name__}")


def _size_of(payload: "bytes | Hash") -> int:
    return len(payload) if isinstance(payload, bytes) else 0


def _fault_of_key(scheme: str, error: KeyFaultError) -> ValueError:
    if error.status == "KEY_CHECKSUM":
        return expanded_key.damaged(scheme)
    if error.status == "SIGN_EXHAUSTED":
        return ValueError(f"the {scheme} secret key is damaged: it gives no short signature")
    if error.status == "KEY_PARITY":
        # The host checks that too, so only an unchecked key can be to blame.
        return ValueError(f"the signer is faulty, or the {scheme} secret key is damaged: {error}")
    return ValueError(f"malformed {scheme} secret key: {error}")


def _lack_of_verifier(scheme: Scheme, error: NoVerifierError) -> AcceleratorError:
    overlays = " or ".join(_shipped_overlays_for(scheme.signing, scheme.verifying))
    return AcceleratorError(
        f"{error}. Every signature is verified before it is released, which needs that IP: "
        f"use an overlay that has it{overlays and f', such as {overlays}'}, "
        "or sign unchecked with verify=False (--no-verify)"
    )


def _shipped_overlays_for(*operations: Operation) -> list[str]:
    try:
        overlays = shipped_overlays()
    except OverlayError:
        return []  # they were only advice
    return [
        overlay.name
        for overlay in overlays
        if all(operation.among([ip.top for ip in overlay.ips]) for operation in operations)
    ]
