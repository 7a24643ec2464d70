// ML-DSA (FIPS 204) on the pqfpga IPs. `level` is 44, 65 or 87. Keys and signatures are in their
// standard encodings, in the caller's ordinary memory.
//
// No outcome is zero, so compare it with PQFPGA_OK or PQFPGA_VALID: never test its truth.
#ifndef PQFPGA_MLDSA_H
#define PQFPGA_MLDSA_H

#include "pqfpga.h"
#include "pqfpga_stream.h"

#ifdef __cplusplus
extern "C" {
#endif

#define PQFPGA_MLDSA_MAX_CONTEXT_BYTES 255

// Bits of `options`. With none, a signature is hedged, and is of the context and the message.
enum {
  PQFPGA_MLDSA_DETERMINISTIC = 1, // sign only: zeros stand in for `rnd`, which is not read
  PQFPGA_MLDSA_EXTERNAL_MU = 2    // each message is the 64 bytes of mu, and has no context
};

// Enough memory for any operation on `count` jobs whose messages have at most `message_bytes`.
// A public key and a signature are longer than a secret key.
#define PQFPGA_MLDSA_MEMORY_BYTES(level, count, message_bytes)                                     \
  PQFPGA_MEMORY_BYTES(PQFPGA_MLDSA_EXPANDED_KEY_BYTES(level), count,                               \
                      (size_t)(message_bytes) + PQFPGA_MLDSA_MAX_CONTEXT_BYTES +                   \
                          PQFPGA_MLDSA_PUBLIC_KEY_BYTES(level) +                                   \
                          PQFPGA_MLDSA_SIGNATURE_BYTES(level))

typedef struct {
  const uint8_t *message;
  size_t message_bytes;
  const uint8_t *context;
  size_t context_bytes;
  // Fill it from a cryptographic generator for every signature. The driver zeroes it when it uses
  // it, and refuses one that is zero or that it has seen, so that no signature is deterministic by
  // mistake.
  uint8_t rnd[PQFPGA_MLDSA_SEED_BYTES];

  // Set by the driver. Unless the status is PQFPGA_OK, the length is zero.
  uint32_t status;
  size_t signature_bytes;
  uint8_t signature[PQFPGA_MLDSA_SIGNATURE_BYTES(87)];
} pqfpga_mldsa_sign_job;

typedef struct {
  const uint8_t *message;
  size_t message_bytes;
  const uint8_t *context;
  size_t context_bytes;
  const uint8_t *signature;
  size_t signature_bytes;

  uint32_t status; // set by the driver
} pqfpga_mldsa_verify_job;

// A key to sign with. It points to the caller's secret or expanded key, which must outlive it.
// Signing only reads it, so threads may share it. There is nothing to free.
typedef struct {
  pqfpga_signing_key secret;
  uint8_t public_key[PQFPGA_MLDSA_PUBLIC_KEY_BYTES(87)]; // the caller may read it
} pqfpga_mldsa_key;

// Write PQFPGA_MLDSA_PUBLIC_KEY_BYTES(level) and PQFPGA_MLDSA_SECRET_KEY_BYTES(level) bytes. The
// seed comes from a cryptographic generator. It is as secret as the key, and can be stored for it.
// A pair that is not the seed's gives PQFPGA_ERROR_RESULT and zeros.
uint32_t pqfpga_mldsa_keygen(pqfpga_device *device, uint32_t level,
                             const uint8_t seed[PQFPGA_MLDSA_SEED_BYTES], uint8_t *public_key,
                             uint8_t *secret_key);

// Check the key, and write PQFPGA_MLDSA_EXPANDED_KEY_BYTES(level) bytes, which are as secret.
uint32_t pqfpga_mldsa_expand_privkey(pqfpga_device *device, uint32_t level,
                                     const uint8_t *secret_key, size_t secret_key_bytes,
                                     uint8_t *expanded_key);

// Make a handle, once for a key. This checks the secret key's parts against each other.
uint32_t pqfpga_mldsa_key_from_secret(pqfpga_mldsa_key *key, uint32_t level,
                                      const uint8_t *secret_key, size_t secret_key_bytes);

// The same for an expanded key. `encoded_key` is its public key, or its secret key, which is
// checked and not kept; the length tells which.
uint32_t pqfpga_mldsa_key_from_expanded(pqfpga_mldsa_key *key, uint32_t level,
                                        const uint8_t *expanded_key, size_t expanded_key_bytes,
                                        const uint8_t *encoded_key, size_t encoded_key_bytes);

// Sign, and verify each signature. Unless all verify, none is released. PQFPGA_OK if every job was
// signed, and otherwise the reason for withholding, or the first other status.
uint32_t pqfpga_mldsa_sign(pqfpga_device *signer, pqfpga_device *verifier,
                           const pqfpga_mldsa_key *key, uint32_t options,
                           pqfpga_mldsa_sign_job *jobs, size_t count);

// Sign without verifying, with an expanded key or with a secret key that is not checked; the length
// tells which. A signature that a fault or a damaged secret key has spoilt is released, and can
// reveal the key.
uint32_t pqfpga_mldsa_sign_unchecked(pqfpga_device *device, uint32_t level, const uint8_t *key,
                                     size_t key_bytes, uint32_t options,
                                     pqfpga_mldsa_sign_job *jobs, size_t count);

// PQFPGA_VALID if every signature is valid, and otherwise the first other status.
uint32_t pqfpga_mldsa_verify(pqfpga_device *device, uint32_t level, const uint8_t *public_key,
                             size_t public_key_bytes, uint32_t options,
                             pqfpga_mldsa_verify_job *jobs, size_t count);

// The same with a key for each job. One of a wrong length fails its own job.
uint32_t pqfpga_mldsa_verify_each(pqfpga_device *device, uint32_t level,
                                  const pqfpga_span *public_keys, uint32_t options,
                                  pqfpga_mldsa_verify_job *jobs, size_t count);

// One message of any size, in pieces: see pqfpga_stream.h. The devices need the memory for one job
// with PQFPGA_MLDSA_MU_BYTES. A job's own message, which may be empty, is the first piece.
uint32_t pqfpga_mldsa_sign_init(pqfpga_stream *stream, const pqfpga_mldsa_key *key,
                                uint32_t options, pqfpga_mldsa_sign_job *job);
uint32_t pqfpga_mldsa_sign_final(pqfpga_stream *stream, pqfpga_device *signer,
                                 pqfpga_device *verifier);
uint32_t pqfpga_mldsa_verify_init(pqfpga_stream *stream, uint32_t level, const uint8_t *public_key,
                                  size_t public_key_bytes, const uint8_t *context,
                                  size_t context_bytes, const uint8_t *signature,
                                  size_t signature_bytes);
uint32_t pqfpga_mldsa_verify_final(pqfpga_stream *stream, pqfpga_device *device);

#ifdef __cplusplus
}
#endif

#endif
