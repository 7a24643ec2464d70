// Generated from hls/ by scripts/make_interface.py; do not edit.
// clang-format off
#ifndef PQFPGA_INTERFACE_H
#define PQFPGA_INTERFACE_H

#define PQFPGA_REGISTER_RETURN 0x10u
#define PQFPGA_REGISTER_JOBS 0x18u
#define PQFPGA_REGISTER_RESULTS 0x24u
#define PQFPGA_REGISTER_PARAMETER_SET 0x30u
#define PQFPGA_REGISTER_COUNT 0x38u
#define PQFPGA_REGISTER_JOB_WORDS 0x40u
#define PQFPGA_REGISTER_RESULT_WORDS 0x48u
#define PQFPGA_REGISTER_KEY 0x50u
#define PQFPGA_REGISTER_KEY_BYTES 0x5Cu
#define PQFPGA_OK 1u // the call ran, or the job succeeded
#define PQFPGA_VALID 2u // verify: the signature is valid
#define PQFPGA_INVALID 3u // verify: well formed, but not valid
#define PQFPGA_BAD_PARAMETER_SET 16u // the first scalar argument names no parameter set
#define PQFPGA_BAD_COUNT 17u // count is 0 or above MAX_BATCH
#define PQFPGA_BAD_JOB_WORDS 18u // job_words is below count or above MAX_JOB_WORDS
#define PQFPGA_BAD_RESULT_WORDS 19u // result_words is too small for count records
#define PQFPGA_KEY_LENGTH 32u // the key has the wrong length
#define PQFPGA_KEY_HEADER 33u // the key's header does not match its kind and parameter set
#define PQFPGA_KEY_COEFFICIENT 34u // a coefficient of the key is out of range
#define PQFPGA_KEY_NOT_INVERTIBLE 35u // Falcon: f has no inverse modulo q
#define PQFPGA_KEY_G_RANGE 36u // Falcon: the recomputed G has a coefficient above 127
#define PQFPGA_KEY_EQUATION 37u // the key fails fG - gF = q (Falcon) or A s = 0 (HAETAE)
#define PQFPGA_KEY_CHECKSUM 38u // sign: the expanded key is damaged
#define PQFPGA_KEY_ENCODING 39u // HAWK: the public key does not decode, or has stray bits
#define PQFPGA_KEY_SINGULAR 40u // HAWK: the public key's q00 is not positive and invertible
#define PQFPGA_KEY_PARITY 41u // HAWK: the secret key fails fG - gF = 1 modulo 2
#define PQFPGA_JOB_TRUNCATED 48u // the record, or an earlier one, runs past job_words
#define PQFPGA_JOB_HEADER 49u // unknown format or flag, or a length that the job cannot have
#define PQFPGA_JOB_POINT 50u // Falcon: a coefficient of the point is not below q
#define PQFPGA_SIGNATURE_MALFORMED 51u // verify: the signature does not decode
#define PQFPGA_SIGN_EXHAUSTED 52u // sign: no signature within the bounded attempts and trials
#define PQFPGA_SIGN_UNENCODABLE 53u // Falcon sign: a coefficient of s2 is above 2047
#define PQFPGA_KEYGEN_EXHAUSTED 54u // keygen: no key pair among the bounded candidates
#define PQFPGA_IDENTIFY 255u
#define PQFPGA_INTERFACE_VERSION 2u
#define PQFPGA_SELECT_OWN_KEYS 0x100u
#define PQFPGA_MAX_BATCH 4096u
#define PQFPGA_MAX_JOB_WORDS 16777216u
#define PQFPGA_BUS_BUFFER_WORDS 256u
#define PQFPGA_BLANK_VERIFICATIONS 16u
#define PQFPGA_JOB_MESSAGE_SHIFT 0u
#define PQFPGA_JOB_BLOB_SHIFT 32u
#define PQFPGA_JOB_FORMAT_SHIFT 48u
#define PQFPGA_JOB_FLAGS_SHIFT 56u
#define PQFPGA_JOB_FLAG_HASHED 1u
#define PQFPGA_RESULT_STATUS_SHIFT 0u
#define PQFPGA_RESULT_LENGTH_SHIFT 32u

#define PQFPGA_FALCON_FORMAT_ANY 0u
#define PQFPGA_FALCON_FORMAT_PADDED 1u
#define PQFPGA_FALCON_FORMAT_COMPRESSED 2u
#define PQFPGA_FALCON_FORMAT_CT 3u
#define PQFPGA_FALCON_IP_KEYGEN 0x50510102u
#define PQFPGA_FALCON_IP_EXPAND_PRIVKEY 0x50510202u
#define PQFPGA_FALCON_IP_SIGN 0x50510302u
#define PQFPGA_FALCON_IP_VERIFY 0x50510402u
#define PQFPGA_FALCON_MAX_SEED_BYTES 128u
#define PQFPGA_FALCON_MAX_KEYGEN_CANDIDATES 4096u
#define PQFPGA_FALCON_MAX_SIGNATURE_BYTES 3113u
#define PQFPGA_FALCON_NONCE_BYTES 40u
#define PQFPGA_FALCON_EXPANDED_TAG 0x5051464558500200u
#define PQFPGA_FALCON_PUBLIC_KEY_BYTES(logn) ((logn) == 9 ? 897u : 1793u)
#define PQFPGA_FALCON_SECRET_KEY_BYTES(logn) ((logn) == 9 ? 1281u : 2305u)
#define PQFPGA_FALCON_EXPANDED_KEY_BYTES(logn) ((logn) == 9 ? 57360u : 122896u)
#define PQFPGA_FALCON_PADDED_SIGNATURE_BYTES(logn) ((logn) == 9 ? 666u : 1280u)
#define PQFPGA_FALCON_CT_SIGNATURE_BYTES(logn) ((logn) == 9 ? 809u : 1577u)

#define PQFPGA_HAETAE_IP_KEYGEN 0x50510B02u
#define PQFPGA_HAETAE_IP_SIGN 0x50510C02u
#define PQFPGA_HAETAE_IP_VERIFY 0x50510D02u
#define PQFPGA_HAETAE_SEED_BYTES 32u
#define PQFPGA_HAETAE_MU_BYTES 64u
#define PQFPGA_HAETAE_MAX_CANDIDATES 2048u
#define PQFPGA_HAETAE_MAX_ATTEMPTS 1024u
#define PQFPGA_HAETAE_MAX_ROW_BLOCKS 64u
#define PQFPGA_HAETAE_PUBLIC_KEY_BYTES(mode) ((mode) == 2 ? 992u : (mode) == 3 ? 1472u : 2080u)
#define PQFPGA_HAETAE_SECRET_KEY_BYTES(mode) ((mode) == 2 ? 1408u : (mode) == 3 ? 2112u : 2752u)
#define PQFPGA_HAETAE_SIGNATURE_BYTES(mode) ((mode) == 2 ? 1474u : (mode) == 3 ? 2349u : 2948u)

#define PQFPGA_HAWK_IP_KEYGEN 0x50510E02u
#define PQFPGA_HAWK_IP_SIGN 0x50510F02u
#define PQFPGA_HAWK_IP_VERIFY 0x50511002u
#define PQFPGA_HAWK_HM_BYTES 64u
#define PQFPGA_HAWK_MAX_KEYGEN_SEED_BYTES 8192u
#define PQFPGA_HAWK_MAX_CANDIDATES 8192u
#define PQFPGA_HAWK_MAX_ATTEMPTS 64u
#define PQFPGA_HAWK_KEYGEN_UNIT_BYTES(logn) ((logn) == 8 ? 16u : (logn) == 9 ? 24u : 40u)
#define PQFPGA_HAWK_SIGNING_UNIT_BYTES(logn) ((logn) == 8 ? 54u : (logn) == 9 ? 64u : 80u)
#define PQFPGA_HAWK_HPUB_BYTES(logn) ((logn) == 8 ? 16u : (logn) == 9 ? 32u : 64u)
#define PQFPGA_HAWK_PUBLIC_KEY_BYTES(logn) ((logn) == 8 ? 450u : (logn) == 9 ? 1024u : 2440u)
#define PQFPGA_HAWK_SECRET_KEY_BYTES(logn) ((logn) == 8 ? 96u : (logn) == 9 ? 184u : 360u)
#define PQFPGA_HAWK_SIGNATURE_BYTES(logn) ((logn) == 8 ? 249u : (logn) == 9 ? 555u : 1221u)

#define PQFPGA_MLDSA_IP_KEYGEN 0x50510502u
#define PQFPGA_MLDSA_IP_EXPAND_PRIVKEY 0x50510602u
#define PQFPGA_MLDSA_IP_SIGN 0x50510702u
#define PQFPGA_MLDSA_IP_VERIFY 0x50510802u
#define PQFPGA_MLDSA_IP_UNIFIED 0x50510902u
#define PQFPGA_MLDSA_IP_BOOT_VERIFY 0x50510A02u
#define PQFPGA_MLDSA_SELECT_KEYGEN 0x1000u
#define PQFPGA_MLDSA_SELECT_VERIFY 0x2000u
#define PQFPGA_MLDSA_SEED_BYTES 32u
#define PQFPGA_MLDSA_MU_BYTES 64u
#define PQFPGA_MLDSA_MAX_ATTEMPTS 1024u
#define PQFPGA_MLDSA_EXPANDED_TAG 0x50514d4558500200u
#define PQFPGA_MLDSA_PUBLIC_KEY_BYTES(level) ((level) == 44 ? 1312u : (level) == 65 ? 1952u : 2592u)
#define PQFPGA_MLDSA_SECRET_KEY_BYTES(level) ((level) == 44 ? 2560u : (level) == 65 ? 4032u : 4896u)
#define PQFPGA_MLDSA_EXPANDED_KEY_BYTES(level) ((level) == 44 ? 28816u : (level) == 65 ? 48272u : 81040u)
#define PQFPGA_MLDSA_SIGNATURE_BYTES(level) ((level) == 44 ? 2420u : (level) == 65 ? 3309u : 4627u)

#endif
