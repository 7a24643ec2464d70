"""The IPs without the host's checks, for known answers and experiments. Never for a real key.

Some of an IP's branches are reached only by keys that Accelerator refuses, such as one with a
crafted t0. Secret keys are raw here, and no signature is verified.
"""

from ..accelerator import Accelerator
from ..runtime.expanded_key import ExpandedKey
from ..runtime.messages import Message
from ..runtime.signing import signer_words


def keygen(accelerator: Accelerator, seed: bytes) -> tuple[bytes, bytes]:
    with accelerator._call() as call:
        return accelerator._scheme.run_keygen(call, seed)


def expand_privkey(accelerator: Accelerator, secret_key: bytes) -> ExpandedKey:
    with accelerator._call() as call:
        words = accelerator._scheme.run_expander(call, secret_key)
        return ExpandedKey(accelerator.scheme, words, secret_key)


def sign_known_answer(
    accelerator: Accelerator,
    public_key: bytes,
    key: ExpandedKey | bytes,
    message: Message,
    **options: object,
) -> bytes:
    """The public key serves only where the host hashes the message with it."""
    scheme = accelerator._scheme
    with accelerator._call() as call, signer_words(scheme, call, key) as words:
        job = scheme.known_answer_jobs(options)(public_key, message)
        return scheme.run_signer(call, words, [job])[0]
