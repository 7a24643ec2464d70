// Generated from the registry of families by scripts/make_interface.py; do not edit.
// clang-format off
#include "registry.h"

extern const pqfpga_family PQFPGA_FALCON_FAMILY;
extern const pqfpga_family PQFPGA_MLDSA_FAMILY;
extern const pqfpga_family PQFPGA_HAETAE_FAMILY;
extern const pqfpga_family PQFPGA_HAWK_FAMILY;

const pqfpga_ip PQFPGA_IPS[] = {
    {"falcon_keygen", 0x50510102u},
    {"falcon_expand_privkey", 0x50510202u},
    {"falcon_sign", 0x50510302u},
    {"falcon_verify", 0x50510402u},
    {"mldsa_keygen", 0x50510502u},
    {"mldsa_expand_privkey", 0x50510602u},
    {"mldsa_sign", 0x50510702u},
    {"mldsa_verify", 0x50510802u},
    {"mldsa_unified", 0x50510902u},
    {"mldsa_boot_verify", 0x50510A02u},
    {"haetae_keygen", 0x50510B02u},
    {"haetae_sign", 0x50510C02u},
    {"haetae_verify", 0x50510D02u},
    {"hawk_keygen", 0x50510E02u},
    {"hawk_sign", 0x50510F02u},
    {"hawk_verify", 0x50511002u},
};
const size_t PQFPGA_IP_COUNT = sizeof PQFPGA_IPS / sizeof *PQFPGA_IPS;
_Static_assert(sizeof PQFPGA_IPS / sizeof *PQFPGA_IPS <= PQFPGA_MAX_IPS, "raise PQFPGA_MAX_IPS");

const pqfpga_scheme PQFPGA_SCHEMES[] = {
    {"falcon-512", NULL, &PQFPGA_FALCON_FAMILY, 9, false, {
        [PQFPGA_KEYGEN] = {&PQFPGA_IPS[0], 9, 2185, 281920000u},
        [PQFPGA_EXPAND] = {&PQFPGA_IPS[1], 9, 57360, 1000000u},
        [PQFPGA_SIGN] = {&PQFPGA_IPS[2], 9, 809, 20000000u},
        [PQFPGA_VERIFY] = {&PQFPGA_IPS[3], 9, 0, 200000u},
    }},
    {"falcon-1024", NULL, &PQFPGA_FALCON_FAMILY, 10, false, {
        [PQFPGA_KEYGEN] = {&PQFPGA_IPS[0], 10, 4105, 281920000u},
        [PQFPGA_EXPAND] = {&PQFPGA_IPS[1], 10, 122896, 1000000u},
        [PQFPGA_SIGN] = {&PQFPGA_IPS[2], 10, 1577, 20000000u},
        [PQFPGA_VERIFY] = {&PQFPGA_IPS[3], 10, 0, 200000u},
    }},
    {"ml-dsa-44", NULL, &PQFPGA_MLDSA_FAMILY, 44, true, {
        [PQFPGA_KEYGEN] = {&PQFPGA_IPS[4], 44, 3872, 200000u},
        [PQFPGA_EXPAND] = {&PQFPGA_IPS[5], 44, 28816, 200000u},
        [PQFPGA_SIGN] = {&PQFPGA_IPS[6], 44, 2420, 40960000u},
        [PQFPGA_VERIFY] = {&PQFPGA_IPS[7], 44, 0, 200000u},
    }},
    {"ml-dsa-65", NULL, &PQFPGA_MLDSA_FAMILY, 65, true, {
        [PQFPGA_KEYGEN] = {&PQFPGA_IPS[4], 65, 5984, 200000u},
        [PQFPGA_EXPAND] = {&PQFPGA_IPS[5], 65, 48272, 200000u},
        [PQFPGA_SIGN] = {&PQFPGA_IPS[6], 65, 3309, 40960000u},
        [PQFPGA_VERIFY] = {&PQFPGA_IPS[7], 65, 0, 200000u},
    }},
    {"ml-dsa-87", NULL, &PQFPGA_MLDSA_FAMILY, 87, true, {
        [PQFPGA_KEYGEN] = {&PQFPGA_IPS[4], 87, 7488, 200000u},
        [PQFPGA_EXPAND] = {&PQFPGA_IPS[5], 87, 81040, 200000u},
        [PQFPGA_SIGN] = {&PQFPGA_IPS[6], 87, 4627, 40960000u},
        [PQFPGA_VERIFY] = {&PQFPGA_IPS[7], 87, 0, 200000u},
    }},
    {"haetae-2", NULL, &PQFPGA_HAETAE_FAMILY, 2, true, {
        [PQFPGA_KEYGEN] = {&PQFPGA_IPS[10], 2, 2400, 10240000u},
        [PQFPGA_SIGN] = {&PQFPGA_IPS[11], 2, 1474, 81920000u},
        [PQFPGA_VERIFY] = {&PQFPGA_IPS[12], 2, 0, 200000u},
    }},
    {"haetae-3", NULL, &PQFPGA_HAETAE_FAMILY, 3, true, {
        [PQFPGA_KEYGEN] = {&PQFPGA_IPS[10], 3, 3584, 10240000u},
        [PQFPGA_SIGN] = {&PQFPGA_IPS[11], 3, 2349, 81920000u},
        [PQFPGA_VERIFY] = {&PQFPGA_IPS[12], 3, 0, 200000u},
    }},
    {"haetae-5", NULL, &PQFPGA_HAETAE_FAMILY, 5, true, {
        [PQFPGA_KEYGEN] = {&PQFPGA_IPS[10], 5, 4832, 10240000u},
        [PQFPGA_SIGN] = {&PQFPGA_IPS[11], 5, 2948, 81920000u},
        [PQFPGA_VERIFY] = {&PQFPGA_IPS[12], 5, 0, 200000u},
    }},
    {"hawk-256", "HAWK is reported broken, and withdrawn from NIST's process. It is here for research, and must protect nothing.", &PQFPGA_HAWK_FAMILY, 8, true, {
        [PQFPGA_KEYGEN] = {&PQFPGA_IPS[13], 8, 552, 593920000u},
        [PQFPGA_SIGN] = {&PQFPGA_IPS[14], 8, 249, 3200000u},
        [PQFPGA_VERIFY] = {&PQFPGA_IPS[15], 8, 0, 200000u},
    }},
    {"hawk-512", "HAWK is reported broken, and withdrawn from NIST's process. It is here for research, and must protect nothing.", &PQFPGA_HAWK_FAMILY, 9, true, {
        [PQFPGA_KEYGEN] = {&PQFPGA_IPS[13], 9, 1208, 593920000u},
        [PQFPGA_SIGN] = {&PQFPGA_IPS[14], 9, 555, 3200000u},
        [PQFPGA_VERIFY] = {&PQFPGA_IPS[15], 9, 0, 200000u},
    }},
    {"hawk-1024", "HAWK is reported broken, and withdrawn from NIST's process. It is here for research, and must protect nothing.", &PQFPGA_HAWK_FAMILY, 10, true, {
        [PQFPGA_KEYGEN] = {&PQFPGA_IPS[13], 10, 2800, 593920000u},
        [PQFPGA_SIGN] = {&PQFPGA_IPS[14], 10, 1221, 3200000u},
        [PQFPGA_VERIFY] = {&PQFPGA_IPS[15], 10, 0, 200000u},
    }},
};
const size_t PQFPGA_SCHEME_COUNT = sizeof PQFPGA_SCHEMES / sizeof *PQFPGA_SCHEMES;

pqfpga_outcome_text pqfpga_text_of(uint32_t outcome) {
  switch (outcome) {
  case PQFPGA_OK: return (pqfpga_outcome_text){"OK", "the call ran, or the job succeeded"};
  case PQFPGA_VALID: return (pqfpga_outcome_text){"VALID", "verify: the signature is valid"};
  case PQFPGA_INVALID: return (pqfpga_outcome_text){"INVALID", "verify: well formed, but not valid"};
  case PQFPGA_BAD_PARAMETER_SET: return (pqfpga_outcome_text){"BAD_PARAMETER_SET", "the first scalar argument names no parameter set"};
  case PQFPGA_BAD_COUNT: return (pqfpga_outcome_text){"BAD_COUNT", "count is 0 or above MAX_BATCH"};
  case PQFPGA_BAD_JOB_WORDS: return (pqfpga_outcome_text){"BAD_JOB_WORDS", "job_words is below count or above MAX_JOB_WORDS"};
  case PQFPGA_BAD_RESULT_WORDS: return (pqfpga_outcome_text){"BAD_RESULT_WORDS", "result_words is too small for count records"};
  case PQFPGA_KEY_LENGTH: return (pqfpga_outcome_text){"KEY_LENGTH", "the key has the wrong length"};
  case PQFPGA_KEY_HEADER: return (pqfpga_outcome_text){"KEY_HEADER", "the key's header does not match its kind and parameter set"};
  case PQFPGA_KEY_COEFFICIENT: return (pqfpga_outcome_text){"KEY_COEFFICIENT", "a coefficient of the key is out of range"};
  case PQFPGA_KEY_NOT_INVERTIBLE: return (pqfpga_outcome_text){"KEY_NOT_INVERTIBLE", "Falcon: f has no inverse modulo q"};
  case PQFPGA_KEY_G_RANGE: return (pqfpga_outcome_text){"KEY_G_RANGE", "Falcon: the recomputed G has a coefficient above 127"};
  case PQFPGA_KEY_EQUATION: return (pqfpga_outcome_text){"KEY_EQUATION", "the key fails fG - gF = q (Falcon) or A s = 0 (HAETAE)"};
  case PQFPGA_KEY_CHECKSUM: return (pqfpga_outcome_text){"KEY_CHECKSUM", "sign: the expanded key is damaged"};
  case PQFPGA_KEY_ENCODING: return (pqfpga_outcome_text){"KEY_ENCODING", "HAWK: the public key does not decode, or has stray bits"};
  case PQFPGA_KEY_SINGULAR: return (pqfpga_outcome_text){"KEY_SINGULAR", "HAWK: the public key's q00 is not positive and invertible"};
  case PQFPGA_KEY_PARITY: return (pqfpga_outcome_text){"KEY_PARITY", "HAWK: the secret key fails fG - gF = 1 modulo 2"};
  case PQFPGA_JOB_TRUNCATED: return (pqfpga_outcome_text){"JOB_TRUNCATED", "the record, or an earlier one, runs past job_words"};
  case PQFPGA_JOB_HEADER: return (pqfpga_outcome_text){"JOB_HEADER", "unknown format or flag, or a length that the job cannot have"};
  case PQFPGA_JOB_POINT: return (pqfpga_outcome_text){"JOB_POINT", "Falcon: a coefficient of the point is not below q"};
  case PQFPGA_SIGNATURE_MALFORMED: return (pqfpga_outcome_text){"SIGNATURE_MALFORMED", "verify: the signature does not decode"};
  case PQFPGA_SIGN_EXHAUSTED: return (pqfpga_outcome_text){"SIGN_EXHAUSTED", "sign: no signature within the bounded attempts and trials"};
  case PQFPGA_SIGN_UNENCODABLE: return (pqfpga_outcome_text){"SIGN_UNENCODABLE", "Falcon sign: a coefficient of s2 is above 2047"};
  case PQFPGA_KEYGEN_EXHAUSTED: return (pqfpga_outcome_text){"KEYGEN_EXHAUSTED", "keygen: no key pair among the bounded candidates"};
  case PQFPGA_ERROR_ARGUMENT: return (pqfpga_outcome_text){"ERROR_ARGUMENT", "a null pointer, an unknown option, or one cache function alone"};
  case PQFPGA_ERROR_ALIGNMENT: return (pqfpga_outcome_text){"ERROR_ALIGNMENT", "the memory is not made of whole cache lines"};
  case PQFPGA_ERROR_MEMORY: return (pqfpga_outcome_text){"ERROR_MEMORY", "there is too little memory for the call"};
  case PQFPGA_ERROR_WRONG_IP: return (pqfpga_outcome_text){"ERROR_WRONG_IP", "another kind of IP is there, or the device was never opened"};
  case PQFPGA_ERROR_VERSION: return (pqfpga_outcome_text){"ERROR_VERSION", "the right kind of IP, with another version of the interface"};
  case PQFPGA_ERROR_BUSY: return (pqfpga_outcome_text){"ERROR_BUSY", "the IP is still in an earlier call, or another user keeps it"};
  case PQFPGA_ERROR_TIMEOUT: return (pqfpga_outcome_text){"ERROR_TIMEOUT", "the IP did not finish in time"};
  case PQFPGA_ERROR_RESULT: return (pqfpga_outcome_text){"ERROR_RESULT", "an answer that no working IP gives; suspect the caches or clock"};
  case PQFPGA_ERROR_SEED: return (pqfpga_outcome_text){"ERROR_SEED", "a seed has a wrong length, is all zeros or ones, or was used"};
  case PQFPGA_ERROR_CONTEXT: return (pqfpga_outcome_text){"ERROR_CONTEXT", "a message's context is too long, or cannot be given there"};
  case PQFPGA_ERROR_NONCE: return (pqfpga_outcome_text){"ERROR_NONCE", "a nonce has a wrong length, is all zeros or ones, or was used"};
  case PQFPGA_ERROR_NO_VERIFIER: return (pqfpga_outcome_text){"ERROR_NO_VERIFIER", "signing has no IP to verify on"};
  case PQFPGA_ERROR_KEY_MISMATCH: return (pqfpga_outcome_text){"ERROR_KEY_MISMATCH", "the parts of a key disagree, or its signing seed is blank"};
  case PQFPGA_ERROR_WITHHELD: return (pqfpga_outcome_text){"ERROR_WITHHELD", "a signature of the call did not verify, so none is released"};
  case PQFPGA_ERROR_LENGTH: return (pqfpga_outcome_text){"ERROR_LENGTH", "an output has too little room, or a digest has a wrong length"};
  case PQFPGA_ERROR_SCHEME: return (pqfpga_outcome_text){"ERROR_SCHEME", "no scheme has that name, or the scheme lacks the operation"};
  case PQFPGA_ERROR_DEVICE: return (pqfpga_outcome_text){"ERROR_DEVICE", "the back end cannot be opened, or has failed"};
  case PQFPGA_ERROR_MISSING_IP: return (pqfpga_outcome_text){"ERROR_MISSING_IP", "the overlay lacks the IP that the operation needs"};
  case PQFPGA_ERROR_RANDOM: return (pqfpga_outcome_text){"ERROR_RANDOM", "the operating system gives no random bytes"};
  case PQFPGA_ERROR_CANCELLED: return (pqfpga_outcome_text){"ERROR_CANCELLED", "the call was given up before its end"};
  default: return (pqfpga_outcome_text){NULL, NULL};
  }
}
