"""Generated from hls/falcon/ by scripts/make_interface.py; do not edit."""

from enum import IntEnum

from ..runtime.interface import INTERFACE_VERSION
from ..runtime.registers import Argument, Ip


class Format(IntEnum):
    ANY = 0
    PADDED = 1
    COMPRESSED = 2
    CT = 3


IDENTITY_KEYGEN = 0x50510100
IDENTITY_EXPAND_PRIVKEY = 0x50510200
IDENTITY_SIGN = 0x50510300
IDENTITY_VERIFY = 0x50510400
MAX_SEED_BYTES = 128
MAX_KEYGEN_CANDIDATES = 4096
MAX_SIGNATURE_BYTES = 3113
NONCE_BYTES = 40
EXPANDED_TAG = 0x5051464558500200
PUBLIC_KEY_BYTES_512 = 897
PUBLIC_KEY_BYTES_1024 = 1793
SECRET_KEY_BYTES_512 = 1281
SECRET_KEY_BYTES_1024 = 2305
EXPANDED_KEY_BYTES_512 = 57360
EXPANDED_KEY_BYTES_1024 = 122896
PADDED_SIGNATURE_BYTES_512 = 666
PADDED_SIGNATURE_BYTES_1024 = 1280
CT_SIGNATURE_BYTES_512 = 809
CT_SIGNATURE_BYTES_1024 = 1577

FALCON_KEYGEN = Ip(
    name="falcon_keygen",
    identity=IDENTITY_KEYGEN + INTERFACE_VERSION,
    return_offset=0x10,
    arguments=(
        Argument("jobs", 0x18, is_buffer=True),
        Argument("results", 0x24, is_buffer=True, writable=True),
        Argument("logn", 0x30),
        Argument("count", 0x38),
        Argument("job_words", 0x40),
        Argument("result_words", 0x48),
    ),
)

FALCON_EXPAND_PRIVKEY = Ip(
    name="falcon_expand_privkey",
    identity=IDENTITY_EXPAND_PRIVKEY + INTERFACE_VERSION,
    return_offset=0x10,
    arguments=(
        Argument("jobs", 0x18, is_buffer=True),
        Argument("results", 0x24, is_buffer=True, writable=True),
        Argument("logn", 0x30),
        Argument("count", 0x38),
        Argument("job_words", 0x40),
        Argument("result_words", 0x48),
    ),
)

FALCON_SIGN = Ip(
    name="falcon_sign",
    identity=IDENTITY_SIGN + INTERFACE_VERSION,
    return_offset=0x10,
    arguments=(
        Argument("jobs", 0x18, is_buffer=True),
        Argument("results", 0x24, is_buffer=True, writable=True),
        Argument("logn", 0x30),
        Argument("count", 0x38),
        Argument("job_words", 0x40),
        Argument("result_words", 0x48),
        Argument("key", 0x50, is_buffer=True),
        Argument("key_bytes", 0x5C),
    ),
)

FALCON_VERIFY = Ip(
    name="falcon_verify",
    identity=IDENTITY_VERIFY + INTERFACE_VERSION,
    return_offset=0x10,
    arguments=(
        Argument("jobs", 0x18, is_buffer=True),
        Argument("results", 0x24, is_buffer=True, writable=True),
        Argument("logn", 0x30),
        Argument("count", 0x38),
        Argument("job_words", 0x40),
        Argument("result_words", 0x48),
        Argument("key", 0x50, is_buffer=True),
        Argument("key_bytes", 0x5C),
    ),
)
