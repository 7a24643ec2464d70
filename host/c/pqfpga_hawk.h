// HAWK 1.0 on the pqfpga IPs. `logn` is 8, 9 or 10. Keys and signatures are in the scheme's own
// encodings, in the caller's ordinary memory.
//
// HAWK is reported broken and withdrawn. It is here for research, and must protect nothing.
//
// No outcome is zero, so compare it with PQFPGA_OK or PQFPGA_VALID: never test its truth.
#ifndef PQFPGA_HAWK_H
#define PQFPGA_HAWK_H

#include "pqfpga.h"
#include "pqfpga_stream.h"

#ifdef __cplusplus
extern "C" {
#endif

// The two parts of a signing unit.
#define PQFPGA_HAWK_SAMPLER_SEED_BYTES 40u
#define PQFPGA_HAWK_SALT_BYTES(logn)                                                               \
  (PQFPGA_HAWK_SIGNING_UNIT_BYTES(logn) - PQFPGA_HAWK_SAMPLER_SEED_BYTES)

// Enough memory for any operation on `count` jobs whose messages have at most `message_bytes`.
// The longest key is the public one, and the largest job a verification with its own key.
#define PQFPGA_HAWK_MEMORY_BYTES(logn, count, message_bytes)                                       \
  PQFPGA_MEMORY_BYTES(PQFPGA_HAWK_PUBLIC_KEY_BYTES(logn), count,                                   \
                      (size_t)(message_bytes) + PQFPGA_HAWK_PUBLIC_KEY_BYTES(logn) +               \
                          PQFPGA_HAWK_SIGNATURE_BYTES(logn))

typedef struct {
  const uint8_t *message;
  size_t message_bytes;
  // Fill both from a cryptographic generator for every signature. The driver zeroes them when it
  // uses them. It refuses either if it is zero or has been seen, since to repeat one alone can
  // reveal the key. Of the first it reads PQFPGA_HAWK_SALT_BYTES(logn).
  uint8_t salt_seed[PQFPGA_HAWK_SALT_BYTES(10)];
  uint8_t sampler_seed[PQFPGA_HAWK_SAMPLER_SEED_BYTES];

  // Set by the driver. Unless the status is PQFPGA_OK, the length is zero.
  uint32_t status;
  size_t signature_bytes;
  uint8_t signature[PQFPGA_HAWK_SIGNATURE_BYTES(10)];
} pqfpga_hawk_sign_job;

typedef struct {
  const uint8_t *message;
  size_t message_bytes;
  const uint8_t *signature;
  size_t signature_bytes;

  uint32_t status; // set by the driver
} pqfpga_hawk_verify_job;

// A key to sign with. It points to the caller's secret key, which must outlive it. Signing only
// reads it, so threads may share it. There is nothing to free.
typedef struct {
  pqfpga_signing_key secret;
  uint8_t public_key[PQFPGA_HAWK_PUBLIC_KEY_BYTES(10)]; // the caller may read it
} pqfpga_hawk_key;

// Write PQFPGA_HAWK_PUBLIC_KEY_BYTES(logn) and PQFPGA_HAWK_SECRET_KEY_BYTES(logn) bytes. The seed
// has PQFPGA_HAWK_KEYGEN_UNIT_BYTES(logn), comes from a cryptographic generator, and is as secret
// as the key. A pair that is none of the seed's candidates gives PQFPGA_ERROR_RESULT and zeros.
uint32_t pqfpga_hawk_keygen(pqfpga_device *device, uint32_t logn, const uint8_t *seed,
                            uint8_t *public_key, uint8_t *secret_key);

// Make a handle, once for a key. A secret key does not hold the public key that verifies its
// signatures, so give that. A damaged secret key gives PQFPGA_KEY_PARITY, and one whose hpub is
// not that public key's hash PQFPGA_ERROR_KEY_MISMATCH.
uint32_t pqfpga_hawk_key_from_pair(pqfpga_hawk_key *key, uint32_t logn, const uint8_t *secret_key,
                                   size_t secret_key_bytes, const uint8_t *public_key,
                                   size_t public_key_bytes);

// The same from the secret key alone, by a key generation from its kgseed. Unless that gives the
// very same key, the outcome is PQFPGA_ERROR_KEY_MISMATCH.
uint32_t pqfpga_hawk_key_from_keygen(pqfpga_device *keygen, pqfpga_hawk_key *key, uint32_t logn,
                                     const uint8_t *secret_key, size_t secret_key_bytes);

// Sign, and verify each signature. Unless all verify, none is released. PQFPGA_OK if every job was
// signed, and otherwise the reason for withholding, or the first other status.
uint32_t pqfpga_hawk_sign(pqfpga_device *signer, pqfpga_device *verifier,
                          const pqfpga_hawk_key *key, pqfpga_hawk_sign_job *jobs, size_t count);

// Sign without verifying, with a secret key that is not checked. A signature that a fault or a
// damaged key has spoilt is released, and can reveal the key.
uint32_t pqfpga_hawk_sign_unchecked(pqfpga_device *device, uint32_t logn, const uint8_t *key,
                                    size_t key_bytes, pqfpga_hawk_sign_job *jobs, size_t count);

// PQFPGA_VALID if every signature is valid, and otherwise the first other status.
uint32_t pqfpga_hawk_verify(pqfpga_device *device, uint32_t logn, const uint8_t *public_key,
                            size_t public_key_bytes, pqfpga_hawk_verify_job *jobs, size_t count);

// The same with a key for each job. One that is malformed fails its own job.
uint32_t pqfpga_hawk_verify_each(pqfpga_device *device, uint32_t logn,
                                 const pqfpga_span *public_keys, pqfpga_hawk_verify_job *jobs,
                                 size_t count);

// One message of any size, in pieces: see pqfpga_stream.h. The devices need the memory for one job
// with PQFPGA_HAWK_HM_BYTES. A job's own message, which may be empty, is the first piece.
uint32_t pqfpga_hawk_sign_init(pqfpga_stream *stream, const pqfpga_hawk_key *key,
                               pqfpga_hawk_sign_job *job);
uint32_t pqfpga_hawk_sign_final(pqfpga_stream *stream, pqfpga_device *signer,
                                pqfpga_device *verifier);
uint32_t pqfpga_hawk_verify_init(pqfpga_stream *stream, uint32_t logn, const uint8_t *public_key,
                                 size_t public_key_bytes, const uint8_t *signature,
                                 size_t signature_bytes);
uint32_t pqfpga_hawk_verify_final(pqfpga_stream *stream, pqfpga_device *device);

#ifdef __cplusplus
}
#endif

#endif
