"""Generated from hls/falcon/ by scripts/make_interface.py; do not edit."""

from enum import IntEnum

from ..driver import Argument, Ip


class Status(IntEnum):
    OK = 1
    VALID = 2
    INVALID = 3
    BAD_DEGREE = 16
    BAD_COUNT = 17
    BAD_JOB_WORDS = 18
    BAD_RESULT_WORDS = 19
    KEY_LENGTH = 32
    KEY_HEADER = 33
    KEY_COEFFICIENT = 34
    KEY_NOT_INVERTIBLE = 35
    KEY_G_RANGE = 36
    KEY_EQUATION = 37
    JOB_TRUNCATED = 48
    JOB_HEADER = 49
    JOB_POINT = 50
    SIGNATURE_MALFORMED = 51
    SIGN_EXHAUSTED = 52
    SIGN_UNENCODABLE = 53
    KEYGEN_EXHAUSTED = 54


class Format(IntEnum):
    ANY = 0
    PADDED = 1
    COMPRESSED = 2
    CT = 3


STATUS_MEANINGS = {
    Status.OK: "the call ran, or the job succeeded",
    Status.VALID: "verify: the signature is valid",
    Status.INVALID: "verify: well formed, but its norm is too large",
    Status.BAD_DEGREE: "logn is neither 9 nor 10",
    Status.BAD_COUNT: "count is 0 or above MAX_BATCH",
    Status.BAD_JOB_WORDS: "job_words is below count or above MAX_JOB_WORDS",
    Status.BAD_RESULT_WORDS: "result_words is too small for count records",
    Status.KEY_LENGTH: "the key has the wrong length",
    Status.KEY_HEADER: "the key's header does not match its kind and degree",
    Status.KEY_COEFFICIENT: "a coefficient of the key is out of range",
    Status.KEY_NOT_INVERTIBLE: "f has no inverse modulo q",
    Status.KEY_G_RANGE: "the recomputed G has a coefficient above 127",
    Status.KEY_EQUATION: "the key does not satisfy fG - gF = q",
    Status.JOB_TRUNCATED: "the record, or an earlier one, runs past job_words",
    Status.JOB_HEADER: "unknown format or flag, or a length that the job cannot have",
    Status.JOB_POINT: "a coefficient of the point is not below q",
    Status.SIGNATURE_MALFORMED: "verify: the signature does not decode",
    Status.SIGN_EXHAUSTED: "sign: no signature within the bounded attempts and trials",
    Status.SIGN_UNENCODABLE: "sign: a coefficient of s2 is above 2047",
    Status.KEYGEN_EXHAUSTED: "keygen: no key pair among the bounded number of candidates",
}

IDENTIFY = 255
INTERFACE_VERSION = 1
IDENTITY_KEYGEN = 0x50510100
IDENTITY_EXPAND_PRIVKEY = 0x50510200
IDENTITY_SIGN = 0x50510300
IDENTITY_VERIFY = 0x50510400
MAX_BATCH = 4096
MAX_JOB_WORDS = 16777216
MAX_SEED_BYTES = 128
MAX_KEYGEN_CANDIDATES = 4096
MAX_SIGNATURE_BYTES = 3113
NONCE_BYTES = 40
JOB_MESSAGE_SHIFT = 0
JOB_BLOB_SHIFT = 32
JOB_FORMAT_SHIFT = 48
JOB_FLAGS_SHIFT = 56
JOB_FLAG_HASHED = 1
RESULT_STATUS_SHIFT = 0
RESULT_LENGTH_SHIFT = 32
EXPANDED_TAG = 0x5051464558500100
PUBLIC_KEY_BYTES_512 = 897
PUBLIC_KEY_BYTES_1024 = 1793
SECRET_KEY_BYTES_512 = 1281
SECRET_KEY_BYTES_1024 = 2305
EXPANDED_KEY_BYTES_512 = 57352
EXPANDED_KEY_BYTES_1024 = 122888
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
