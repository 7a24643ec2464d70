"""Generated from hls/haetae/ by scripts/make_interface.py; do not edit."""

from ..runtime.interface import INTERFACE_VERSION
from ..runtime.registers import Argument, Ip

IDENTITY_KEYGEN = 0x50510B00
IDENTITY_SIGN = 0x50510C00
IDENTITY_VERIFY = 0x50510D00
SEED_BYTES = 32
MU_BYTES = 64
MAX_CANDIDATES = 2048
MAX_ATTEMPTS = 1024
MAX_ROW_BLOCKS = 64
PUBLIC_KEY_BYTES_2 = 992
PUBLIC_KEY_BYTES_3 = 1472
PUBLIC_KEY_BYTES_5 = 2080
SECRET_KEY_BYTES_2 = 1408
SECRET_KEY_BYTES_3 = 2112
SECRET_KEY_BYTES_5 = 2752
SIGNATURE_BYTES_2 = 1474
SIGNATURE_BYTES_3 = 2349
SIGNATURE_BYTES_5 = 2948

HAETAE_KEYGEN = Ip(
    name="haetae_keygen",
    identity=IDENTITY_KEYGEN + INTERFACE_VERSION,
    return_offset=0x10,
    arguments=(
        Argument("jobs", 0x18, is_buffer=True),
        Argument("results", 0x24, is_buffer=True, writable=True),
        Argument("mode", 0x30),
        Argument("count", 0x38),
        Argument("job_words", 0x40),
        Argument("result_words", 0x48),
    ),
)

HAETAE_SIGN = Ip(
    name="haetae_sign",
    identity=IDENTITY_SIGN + INTERFACE_VERSION,
    return_offset=0x10,
    arguments=(
        Argument("jobs", 0x18, is_buffer=True),
        Argument("results", 0x24, is_buffer=True, writable=True),
        Argument("mode", 0x30),
        Argument("count", 0x38),
        Argument("job_words", 0x40),
        Argument("result_words", 0x48),
        Argument("key", 0x50, is_buffer=True),
        Argument("key_bytes", 0x5C),
    ),
)

HAETAE_VERIFY = Ip(
    name="haetae_verify",
    identity=IDENTITY_VERIFY + INTERFACE_VERSION,
    return_offset=0x10,
    arguments=(
        Argument("jobs", 0x18, is_buffer=True),
        Argument("results", 0x24, is_buffer=True, writable=True),
        Argument("mode", 0x30),
        Argument("count", 0x38),
        Argument("job_words", 0x40),
        Argument("result_words", 0x48),
        Argument("key", 0x50, is_buffer=True),
        Argument("key_bytes", 0x5C),
    ),
)
