"""Generated from hls/common/ by scripts/make_interface.py; do not edit."""

from enum import IntEnum


class Status(IntEnum):
    OK = 1
    VALID = 2
    INVALID = 3
    BAD_PARAMETER_SET = 16
    BAD_COUNT = 17
    BAD_JOB_WORDS = 18
    BAD_RESULT_WORDS = 19
    KEY_LENGTH = 32
    KEY_HEADER = 33
    KEY_COEFFICIENT = 34
    KEY_NOT_INVERTIBLE = 35
    KEY_G_RANGE = 36
    KEY_EQUATION = 37
    KEY_CHECKSUM = 38
    KEY_ENCODING = 39
    KEY_SINGULAR = 40
    KEY_PARITY = 41
    JOB_TRUNCATED = 48
    JOB_HEADER = 49
    JOB_POINT = 50
    SIGNATURE_MALFORMED = 51
    SIGN_EXHAUSTED = 52
    SIGN_UNENCODABLE = 53
    KEYGEN_EXHAUSTED = 54


STATUS_MEANINGS = {
    Status.OK: "the call ran, or the job succeeded",
    Status.VALID: "verify: the signature is valid",
    Status.INVALID: "verify: well formed, but not valid",
    Status.BAD_PARAMETER_SET: "the first scalar argument names no parameter set",
    Status.BAD_COUNT: "count is 0 or above MAX_BATCH",
    Status.BAD_JOB_WORDS: "job_words is below count or above MAX_JOB_WORDS",
    Status.BAD_RESULT_WORDS: "result_words is too small for count records",
    Status.KEY_LENGTH: "the key has the wrong length",
    Status.KEY_HEADER: "the key's header does not match its kind and parameter set",
    Status.KEY_COEFFICIENT: "a coefficient of the key is out of range",
    Status.KEY_NOT_INVERTIBLE: "Falcon: f has no inverse modulo q",
    Status.KEY_G_RANGE: "Falcon: the recomputed G has a coefficient above 127",
    Status.KEY_EQUATION: "the key fails fG - gF = q (Falcon) or A s = 0 (HAETAE)",
    Status.KEY_CHECKSUM: "sign: the expanded key is damaged",
    Status.KEY_ENCODING: "HAWK: the public key does not decode, or has stray bits",
    Status.KEY_SINGULAR: "HAWK: the public key's q00 is not positive and invertible",
    Status.KEY_PARITY: "HAWK: the secret key fails fG - gF = 1 modulo 2",
    Status.JOB_TRUNCATED: "the record, or an earlier one, runs past job_words",
    Status.JOB_HEADER: "unknown format or flag, or a length that the job cannot have",
    Status.JOB_POINT: "Falcon: a coefficient of the point is not below q",
    Status.SIGNATURE_MALFORMED: "verify: the signature does not decode",
    Status.SIGN_EXHAUSTED: "sign: no signature within the bounded attempts and trials",
    Status.SIGN_UNENCODABLE: "Falcon sign: a coefficient of s2 is above 2047",
    Status.KEYGEN_EXHAUSTED: "keygen: no key pair among the bounded candidates",
}

IDENTIFY = 255
INTERFACE_VERSION = 2
SELECT_OWN_KEYS = 0x100
MAX_BATCH = 4096
MAX_JOB_WORDS = 16777216
BUS_BUFFER_WORDS = 256
BLANK_VERIFICATIONS = 16
JOB_MESSAGE_SHIFT = 0
JOB_BLOB_SHIFT = 32
JOB_FORMAT_SHIFT = 48
JOB_FLAGS_SHIFT = 56
JOB_FLAG_HASHED = 1
RESULT_STATUS_SHIFT = 0
RESULT_LENGTH_SHIFT = 32
