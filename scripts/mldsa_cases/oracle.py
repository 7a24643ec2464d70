"""Expected answers from dilithium-py, each confirmed by the cryptography package if it can be.

That package gives no encoded secret key and no signature from a chosen rnd, so it confirms public
keys and verdicts.
"""

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import mldsa
from dilithium_py import ml_dsa

from pqfpga.mldsa.known_answers.record import Record

# In the order of their identifiers, 2.16.840.1.101.3.4.2.1 onwards. Kept apart from the driver's
# table, so that a slip there does not become the known answer.
_PREHASHES: dict[str, hashes.HashAlgorithm] = {
    "sha2-256": hashes.SHA256(),
    "sha2-384": hashes.SHA384(),
    "sha2-512": hashes.SHA512(),
    "sha2-224": hashes.SHA224(),
    "sha2-512/224": hashes.SHA512_224(),
    "sha2-512/256": hashes.SHA512_256(),
    "sha3-224": hashes.SHA3_224(),
    "sha3-256": hashes.SHA3_256(),
    "sha3-384": hashes.SHA3_384(),
    "sha3-512": hashes.SHA3_512(),
    "shake-128": hashes.SHAKE128(32),
    "shake-256": hashes.SHAKE256(64),
}


def _digest(algorithm: hashes.HashAlgorithm, data: bytes) -> bytes:
    hasher = hashes.Hash(algorithm)
    hasher.update(data)
    return hasher.finalize()


def _formatted(record: Record) -> bytes:
    """M' of algorithms 2 and 4."""
    head = bytes([record.prehash is not None, len(record.context)]) + record.context
    if record.prehash is None:
        return head + record.message
    identifier = [6, 9, 96, 134, 72, 1, 101, 3, 4, 2, 1 + list(_PREHASHES).index(record.prehash)]
    return head + bytes(identifier) + _digest(_PREHASHES[record.prehash], record.message)


class Oracle:
    def __init__(self, scheme: str) -> None:
        level = scheme.removeprefix("ml-dsa-")
        self._dilithium = getattr(ml_dsa, f"ML_DSA_{level}")
        self._private_type = getattr(mldsa, f"MLDSA{level}PrivateKey")
        self._public_type = getattr(mldsa, f"MLDSA{level}PublicKey")

    def keygen(self, seed: bytes) -> tuple[bytes, bytes]:
        public_key, secret_key = self._dilithium.key_derive(seed)
        if self._private_type.from_seed_bytes(seed).public_key().public_bytes_raw() != public_key:
            raise ValueError(f"the two implementations disagree on the key of seed {seed.hex()}")
        return public_key, secret_key

    def sign(self, secret_key: bytes, record: Record) -> bytes:
        """Through Sign_internal, the only way in which dilithium-py takes an rnd."""
        is_mu = record.form == "mu"
        message = record.message if is_mu else _formatted(record)
        rnd = record.rnd or bytes(32)
        return bytes(self._dilithium._sign_internal(secret_key, message, rnd, external_mu=is_mu))

    def verify(self, public_key: bytes, record: Record, signature: bytes) -> bool:
        verdict = self._cryptography_verdict(public_key, record, signature)
        # dilithium-py does not verify from mu.
        if (
            record.form != "mu"
            and self._dilithium_verdict(public_key, record, signature) != verdict
        ):
            raise ValueError(f"the two implementations disagree on {record.why or record}")
        return verdict

    def _dilithium_verdict(self, public_key: bytes, record: Record, signature: bytes) -> bool:
        try:
            return bool(self._dilithium._verify_internal(public_key, _formatted(record), signature))
        except ValueError:
            return False

    def _cryptography_verdict(self, public_key: bytes, record: Record, signature: bytes) -> bool:
        key = self._public_type.from_public_bytes(public_key)
        try:
            if record.form == "mu":
                key.verify_mu(signature, record.message)
            elif record.prehash is None:
                key.verify(signature, record.message, record.context)
            else:
                tr = _digest(hashes.SHAKE256(64), public_key)
                key.verify_mu(signature, _digest(hashes.SHAKE256(64), tr + _formatted(record)))
        except InvalidSignature:
            return False
        return True
