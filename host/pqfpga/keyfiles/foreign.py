"""What people have in place of a key that we read, and what to tell them."""

import re

ENCRYPTED = "it is an encrypted key; `openssl pkey -in FILE -out PLAIN` decrypts it"
CERTIFICATE = (
    "it is a certificate or a request for one, not a key; once you trust it, "
    "`openssl x509 -in FILE -pubkey -noout` gives a certificate's public key"
)

# By a pattern for the identifier.
_OTHER_ALGORITHMS = {
    r"1\.2\.840\.113549\.1\.1\.\d+": "RSA",
    r"1\.2\.840\.10045\.2\.1": "elliptic-curve",
    r"1\.3\.101\.11[01]": "X25519 or X448",
    r"1\.3\.101\.11[23]": "EdDSA",
    r"2\.16\.840\.1\.101\.3\.4\.3\.(2\d|3[01])": "SLH-DSA",
    r"2\.16\.840\.1\.101\.3\.4\.3\.3[234]": "HashML-DSA only",
    r"2\.16\.840\.1\.101\.3\.4\.4\.[123]": "ML-KEM",
    r"1\.3\.6\.1\.4\.1\.2\.267\.(7|12)\.\d\.\d": "Dilithium from before FIPS 204",
}
# The first word of a PEM label.
_OTHER_MAKERS = ("RSA", "DSA", "EC", "OPENSSH", "PGP")


def describe(kind: str, oid: str) -> str:
    """A key in PEM or DER that no family has taken."""
    names = (name for pattern, name in _OTHER_ALGORITHMS.items() if re.fullmatch(pattern, oid))
    return f"a {kind} of another algorithm ({next(names, f'OID {oid}')})"


def refuse_block(label: str, body: str) -> None:
    """Raise a ValueError for a PEM block of an encrypted key, or of another tool's."""
    if label.startswith("ENCRYPTED") or "Proc-Type:" in body:
        raise ValueError(ENCRYPTED)
    if (maker := label.partition(" ")[0]) in _OTHER_MAKERS:
        raise ValueError(f"it is a key of another algorithm or tool ({maker})")
