"""Generated from hls/mldsa/ by scripts/make_interface.py; do not edit."""

from ..runtime.interface import INTERFACE_VERSION
from ..runtime.registers import Argument, Ip

IDENTITY_KEYGEN = 0x50510500
IDENTITY_EXPAND_PRIVKEY = 0x50510600
IDENTITY_SIGN = 0x50510700
IDENTITY_VERIFY = 0x50510800
IDENTITY_UNIFIED = 0x50510900
IDENTITY_BOOT_VERIFY = 0x50510A00
SELECT_KEYGEN = 0x1000
SELECT_VERIFY = 0x2000
SEED_BYTES = 32
MU_BYTES = 64
MAX_ATTEMPTS = 1024
EXPANDED_TAG = 0x50514D4558500200
PUBLIC_KEY_BYTES_44 = 1312
PUBLIC_KEY_BYTES_65 = 1952
PUBLIC_KEY_BYTES_87 = 2592
SECRET_KEY_BYTES_44 = 2560
SECRET_KEY_BYTES_65 = 4032
SECRET_KEY_BYTES_87 = 4896
EXPANDED_KEY_BYTES_44 = 28816
EXPANDED_KEY_BYTES_65 = 48272
EXPANDED_KEY_BYTES_87 = 81040
SIGNATURE_BYTES_44 = 2420
SIGNATURE_BYTES_65 = 3309
SIGNATURE_BYTES_87 = 4627

MLDSA_KEYGEN = Ip(
    name="mldsa_keygen",
    identity=IDENTITY_KEYGEN + INTERFACE_VERSION,
    return_offset=0x10,
    arguments=(
        Argument("jobs", 0x18, is_buffer=True),
        Argument("results", 0x24, is_buffer=True, writable=True),
        Argument("level", 0x30),
        Argument("count", 0x38),
        Argument("job_words", 0x40),
        Argument("result_words", 0x48),
    ),
)

MLDSA_EXPAND_PRIVKEY = Ip(
    name="mldsa_expand_privkey",
    identity=IDENTITY_EXPAND_PRIVKEY + INTERFACE_VERSION,
    return_offset=0x10,
    arguments=(
        Argument("jobs", 0x18, is_buffer=True),
        Argument("results", 0x24, is_buffer=True, writable=True),
        Argument("level", 0x30),
        Argument("count", 0x38),
        Argument("job_words", 0x40),
        Argument("result_words", 0x48),
    ),
)

MLDSA_SIGN = Ip(
    name="mldsa_sign",
    identity=IDENTITY_SIGN + INTERFACE_VERSION,
    return_offset=0x10,
    arguments=(
        Argument("jobs", 0x18, is_buffer=True),
        Argument("results", 0x24, is_buffer=True, writable=True),
        Argument("level", 0x30),
        Argument("count", 0x38),
        Argument("job_words", 0x40),
        Argument("result_words", 0x48),
        Argument("key", 0x50, is_buffer=True),
        Argument("key_bytes", 0x5C),
    ),
)

MLDSA_VERIFY = Ip(
    name="mldsa_verify",
    identity=IDENTITY_VERIFY + INTERFACE_VERSION,
    return_offset=0x10,
    arguments=(
        Argument("jobs", 0x18, is_buffer=True),
        Argument("results", 0x24, is_buffer=True, writable=True),
        Argument("level", 0x30),
        Argument("count", 0x38),
        Argument("job_words", 0x40),
        Argument("result_words", 0x48),
        Argument("key", 0x50, is_buffer=True),
        Argument("key_bytes", 0x5C),
    ),
)

MLDSA_BOOT_VERIFY = Ip(
    name="mldsa_boot_verify",
    identity=IDENTITY_BOOT_VERIFY + INTERFACE_VERSION,
    return_offset=0x10,
    arguments=(
        Argument("jobs", 0x18, is_buffer=True),
        Argument("results", 0x24, is_buffer=True, writable=True),
        Argument("level", 0x30),
        Argument("count", 0x38),
        Argument("job_words", 0x40),
        Argument("result_words", 0x48),
        Argument("key", 0x50, is_buffer=True),
        Argument("key_bytes", 0x5C),
    ),
)

MLDSA_UNIFIED = Ip(
    name="mldsa_unified",
    identity=IDENTITY_UNIFIED + INTERFACE_VERSION,
    return_offset=0x10,
    arguments=(
        Argument("jobs", 0x18, is_buffer=True),
        Argument("results", 0x24, is_buffer=True, writable=True),
        Argument("level", 0x30),
        Argument("count", 0x38),
        Argument("job_words", 0x40),
        Argument("result_words", 0x48),
        Argument("key", 0x50, is_buffer=True),
        Argument("key_bytes", 0x5C),
    ),
)
