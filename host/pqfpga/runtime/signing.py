"""Signing, for every family: a sound key goes in, and only verified signatures come out."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from pqplatform.overlay import OverlayError, shipped_overlays

from ..errors import AcceleratorError, MissingIpError
from . import expanded_key
from .checked_keys import CheckedKeys
from .driver import Call
from .expanded_key import ExpandedKey
from .messages import Message
from .records import Job, pack, split
from .registers import Words
from .scheme import JobMaker, Scheme


def sign(
    scheme: Scheme,
    call: Call,
    checked: CheckedKeys,
    key: ExpandedKey | bytes,
    messages: Iterable[Message],
    make_job: JobMaker,
    *,
    verify: bool,
) -> list[bytes]:
    """With `verify`, no signature is returned unless all are valid."""
    if not isinstance(verify, bool):
        raise TypeError(f"verify= must be True or False, not {type(verify).__name__}")
    if isinstance(key, ExpandedKey):
        expanded_key.require_scheme(key, scheme.name)
        # From the secret key, so that the check owes nothing to the words that sign.
        public_key = expanded_key.public_key(key, lambda secret: checked.pair(call, secret).public)
    else:
        public_key, key = checked.pair(call, key)
    with signer_words(scheme, call, key) as words:
        jobs = (make_job(public_key, message) for message in messages)
        if not verify:
            return scheme.run_signer(call, words, jobs)
        _require_verifier(scheme, call)
        signatures: list[bytes] = []
        # A message can be read only once, so each start's jobs are kept for its check.
        for batch in split(jobs, scheme.signing.record_words, call.max_jobs):
            signatures += _sign_and_verify(scheme, call, words, public_key, batch, len(signatures))
        return signatures


@contextmanager
def signer_words(scheme: Scheme, call: Call, key: ExpandedKey | bytes) -> Iterator[Words]:
    """An expanded or an encoded key as the signer reads it, zeroed after the block."""
    if isinstance(key, ExpandedKey):
        words = _expanded_words(scheme, call, key)
    else:
        words = pack([key]) if scheme.signs_encoded_keys else scheme.run_expander(call, key)
    try:
        yield words
    finally:
        words.fill(0)


def _expanded_words(scheme: Scheme, call: Call, key: ExpandedKey) -> Words:
    if expanded_key.is_outdated(key):
        secret_key = expanded_key.secret_key_of(key)
        try:
            expanded_key.renew(key, scheme.run_expander(call, secret_key))
        except MissingIpError:
            if not scheme.signs_encoded_keys:
                raise
            return pack([secret_key])
    return expanded_key.copy_words(key, scheme.name, scheme.expanding.body_bytes)


def _sign_and_verify(
    scheme: Scheme, call: Call, words: Words, public_key: bytes, jobs: list[Job], first: int
) -> list[bytes]:
    """`first` is the number of the first job's message."""
    signatures: list[bytes] = []
    with call.keeping_open():
        try:
            signatures += scheme.run_signer(call, words, jobs)
            checks = map(scheme.check_job, jobs, signatures)
            verdicts = scheme.run_verifier(call, public_key, checks)
            if not all(verdicts):
                raise AcceleratorError(
                    f"the signature of message {first + verdicts.index(False)} does not verify "
                    "and was withheld, since it could reveal the key: the hardware is faulty, "
                    "or the expanded key is not its secret key's"
                )
        except BaseException:
            # What was not shown to be valid is as secret as the key. A traceback keeps the list.
            signatures.clear()
            for operation in (scheme.verifying, scheme.signing):
                call.clear(operation.ip, operation.parameter_set)
            raise
    return signatures


def _require_verifier(scheme: Scheme, call: Call) -> None:
    signer, verifier = scheme.signing.ip, scheme.verifying.ip
    try:
        call.require(verifier)
    except MissingIpError as error:
        if signer.name not in error.present:
            call.require(signer)  # the greater lack, which no option mends
        overlays = " or ".join(_shipped_overlays_with({signer.name, verifier.name}))
        raise AcceleratorError(
            f"{error}. Every signature is verified before it is released, which needs that IP: "
            f"use an overlay that has it{overlays and f', such as {overlays}'}, "
            "or sign unchecked with verify=False (--no-verify)"
        ) from None


def _shipped_overlays_with(ip_names: set[str]) -> list[str]:
    try:
        overlays = shipped_overlays()
    except OverlayError:
        return []  # they were only advice
    return [overlay.name for overlay in overlays if ip_names <= {ip.top for ip in overlay.ips}]
