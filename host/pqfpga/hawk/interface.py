"""Generated from hls/hawk/ by scripts/make_interface.py; do not edit."""

from ..runtime.interface import INTERFACE_VERSION
from ..runtime.registers import Argument, Ip

IDENTITY_KEYGEN = 0x50510E00
IDENTITY_SIGN = 0x50510F00
IDENTITY_VERIFY = 0x50511000
HM_BYTES = 64
MAX_KEYGEN_SEED_BYTES = 8192
MAX_CANDIDATES = 8192
MAX_ATTEMPTS = 64
KEYGEN_UNIT_BYTES_256 = 16
KEYGEN_UNIT_BYTES_512 = 24
KEYGEN_UNIT_BYTES_1024 = 40
SIGNING_UNIT_BYTES_256 = 54
SIGNING_UNIT_BYTES_512 = 64
SIGNING_UNIT_BYTES_1024 = 80
HPUB_BYTES_256 = 16
HPUB_BYTES_512 = 32
HPUB_BYTES_1024 = 64
PUBLIC_KEY_BYTES_256 = 450
PUBLIC_KEY_BYTES_512 = 1024
PUBLIC_KEY_BYTES_1024 = 2440
SECRET_KEY_BYTES_256 = 96
SECRET_KEY_BYTES_512 = 184
SECRET_KEY_BYTES_1024 = 360
SIGNATURE_BYTES_256 = 249
SIGNATURE_BYTES_512 = 555
SIGNATURE_BYTES_1024 = 1221

HAWK_KEYGEN = Ip(
    name="hawk_keygen",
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

HAWK_SIGN = Ip(
    name="hawk_sign",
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

HAWK_VERIFY = Ip(
    name="hawk_verify",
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
