"""What people have in place of a key that we read, and what to tell them."""

import re

from .formats import Container

NO_CERTIFICATE = (
    "it is a damaged certificate, a request for one or a list of revoked ones, and not a key; "
    "`openssl req -in FILE -pubkey -noout` gives a request's public key"
)
_CMS = (
    "it is CMS (PKCS#7), whose signature as a rule covers attributes of its own and not the "
    "file's bytes; `openssl cms -verify` checks it"
)
_KEY_STORE = (
    "it is a PKCS#12 key store; `openssl pkcs12 -in FILE -nocerts -out KEY` gives its secret key, "
    "still encrypted, and `-nokeys -clcerts` its certificate, and both can be read"
)
_JAVA_KEY_STORE = (
    "it is a Java key store; `keytool -importkeystore -deststoretype pkcs12` turns it into "
    "PKCS#12, which `openssl pkcs12` opens"
)
_COSE_KEY = (
    "it is a COSE_Key in CBOR; give its parameter -1, the public key, or -2, the seed, as a file "
    "of its own"
)

# A SEQUENCE of any length, even BER's open one.
_SEQUENCE = rb"\x30(?:[\x00-\x80]|\x81.|\x82..|\x83...|\x84....)"
_PKCS7_TYPE = rb"\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x07"
_CMS_START = re.compile(_SEQUENCE + _PKCS7_TYPE, re.DOTALL)
_KEY_STORES = {
    re.compile(_SEQUENCE + rb"\x02\x01\x03" + _SEQUENCE + _PKCS7_TYPE, re.DOTALL): _KEY_STORE,
    re.compile(rb"(?:\xfe\xed\xfe\xed|\xce\xce\xce\xce)\0\0\0[\1\2]"): _JAVA_KEY_STORE,
}
# A small map that starts with the key type 7, AKP.
_COSE_START = re.compile(rb"[\xa2-\xa8]\x01\x07")
_MAIL = re.compile(r"^Content-Type:.{0,80}application/(?:x-)?pkcs7-", re.MULTILINE)

# By a pattern for the identifier.
_OTHER_ALGORITHMS = {
    r"1\.2\.840\.113549\.1\.1\.\d+": "RSA",
    r"1\.2\.840\.10045\.2\.1": "elliptic-curve",
    r"1\.3\.101\.11[01]": "X25519 or X448",
    r"1\.3\.101\.11[23]": "EdDSA",
    r"2\.16\.840\.1\.101\.3\.4\.3\.(2\d|3[01])": "SLH-DSA",
    r"2\.16\.840\.1\.101\.3\.4\.4\.[123]": "ML-KEM",
    r"1\.3\.6\.1\.4\.1\.2\.267\.(7|12)\.\d\.\d": "Dilithium from before FIPS 204",
}
# The first word of a PEM label.
_OTHER_MAKERS = ("RSA", "DSA", "EC", "OPENSSH", "PGP")


class OtherToolError(ValueError):
    """Of a PEM block that may be passed over, if its file has a key of ours too."""


def describe(key: Container) -> str:
    """One that no family has taken."""
    names = (
        name for pattern, name in _OTHER_ALGORITHMS.items() if re.fullmatch(pattern, key.algorithm)
    )
    unnamed = f"OID {key.algorithm}" if key.algorithm[0].isdigit() else key.algorithm
    return f"a {key.kind} of another algorithm ({next(names, unnamed)})"


def refuse_block(label: str, body: str) -> None:
    is_encrypted = "Proc-Type:" in body
    if (maker := label.partition(" ")[0]) in _OTHER_MAKERS:
        key = "an encrypted key" if is_encrypted else "a key"
        raise OtherToolError(f"it is {key} of another algorithm or tool ({maker})")
    if is_encrypted:
        raise ValueError("it is an encrypted key in PEM's old way, and not in PKCS#8")


def refuse_structure(data: bytes) -> None:
    """Raise a ValueError for binary formats whose start cannot be chance."""
    for start, cause in {**_KEY_STORES, _CMS_START: _CMS}.items():
        if start.match(data):
            raise ValueError(cause)


def refuse_mail(text: str) -> None:
    """S/MIME is what `openssl cms -sign` writes by default."""
    if _MAIL.search(text):
        raise ValueError(_CMS)


def cose_fault(data: bytes) -> str | None:
    """For bytes that are nothing else, since a raw key may start like this."""
    return _COSE_KEY if _COSE_START.match(data) else None


def holds_keys(data: bytes) -> bool:
    return any(start.match(data) for start in (*_KEY_STORES, _COSE_START))
