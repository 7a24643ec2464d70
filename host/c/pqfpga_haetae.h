// HAETAE 1.2.0 on the pqfpga IPs. `mode` is 2, 3 or 5. Keys and signatures are in the scheme's own
// encodings, in the caller's ordinary memory.
//
// No outcome is zero, so compare it with PQFPGA_OK or PQFPGA_VALID: never test its truth.
#ifndef PQFPGA_HAETAE_H
#define PQFPGA_HAETAE_H

#include "pqfpga.h"
#include "pqfpga_stream.h"

#ifdef __cplusplus
extern "C" {
#endif

#define PQFPGA_HAETAE_MAX_CONTEXT_BYTES 255

// Enough memory for any operation on `count` jobs whose messages have at most `message_bytes`.
// The largest job is a verification with its own key.
#define PQFPGA_HAETAE_MEMORY_BYTES(mode, count, message_bytes)                                     \
  PQFPGA_MEMORY_BYTES(PQFPGA_HAETAE_SECRET_KEY_BYTES(mode), count,                                 \
                      (size_t)(message_bytes) + PQFPGA_HAETAE_MAX_CONTEXT_BYTES +                  \
                          PQFPGA_HAETAE_PUBLIC_KEY_BYTES(mode) +                                   \
                          PQFPGA_HAETAE_SIGNATURE_BYTES(mode))

typedef struct {
  const uint8_t *message;
  size_t message_bytes;
  const uint8_t *context;
  size_t context_bytes;
  // Fill it from a cryptographic generator for every signature. The driver zeroes it when it uses
  // it, and refuses one that is zero or that it has seen.
  uint8_t rnd[PQFPGA_HAETAE_SEED_BYTES];

  // Set by the driver. Unless the status is PQFPGA_OK, the length is zero.
  uint32_t status;
  size_t signature_bytes;
  uint8_t signature[PQFPGA_HAETAE_SIGNATURE_BYTES(5)];
} pqfpga_haetae_sign_job;

typedef struct {
  const uint8_t *message;
  size_t message_bytes;
  const uint8_t *context;
  size_t context_bytes;
  const uint8_t *signature;
  size_t signature_bytes;

  uint32_t status; // set by the driver
} pqfpga_haetae_verify_job;

// A key to sign with. It points to the caller's secret key, which must outlive it. Signing only
// reads it, so threads may share it. There is nothing to free.
typedef struct {
  pqfpga_signing_key secret;
  uint8_t public_key[PQFPGA_HAETAE_PUBLIC_KEY_BYTES(5)]; // the caller may read it
} pqfpga_haetae_key;

// Write PQFPGA_HAETAE_PUBLIC_KEY_BYTES(mode) and PQFPGA_HAETAE_SECRET_KEY_BYTES(mode) bytes. The
// seed comes from a cryptographic generator, and is as secret as the key. A pair that is none of
// the seed's candidates gives PQFPGA_ERROR_RESULT and zeros.
uint32_t pqfpga_haetae_keygen(pqfpga_device *device, uint32_t mode,
                              const uint8_t seed[PQFPGA_HAETAE_SEED_BYTES], uint8_t *public_key,
                              uint8_t *secret_key);

// Make a handle, once for a key. A damaged key gives PQFPGA_KEY_COEFFICIENT or PQFPGA_KEY_EQUATION,
// or PQFPGA_ERROR_KEY_MISMATCH if its last 32 bytes, the seed of its masks, are blank.
uint32_t pqfpga_haetae_key_from_secret(pqfpga_haetae_key *key, uint32_t mode,
                                       const uint8_t *secret_key, size_t secret_key_bytes);

// Sign, and verify each signature. Unless all verify, none is released. PQFPGA_OK if every job was
// signed, and otherwise the reason for withholding, or the first other status.
uint32_t pqfpga_haetae_sign(pqfpga_device *signer, pqfpga_device *verifier,
                            const pqfpga_haetae_key *key, pqfpga_haetae_sign_job *jobs,
                            size_t count);

// Sign without verifying, with a secret key that is not checked. A signature that a fault or a
// damaged key has spoilt is released, and can reveal the key.
uint32_t pqfpga_haetae_sign_unchecked(pqfpga_device *device, uint32_t mode, const uint8_t *key,
                                      size_t key_bytes, pqfpga_haetae_sign_job *jobs, size_t count);

// PQFPGA_VALID if every signature is valid, and otherwise the first other status.
uint32_t pqfpga_haetae_verify(pqfpga_device *device, uint32_t mode, const uint8_t *public_key,
                              size_t public_key_bytes, pqfpga_haetae_verify_job *jobs,
                              size_t count);

// The same with a key for each job. One of a wrong length fails its own job.
uint32_t pqfpga_haetae_verify_each(pqfpga_device *device, uint32_t mode,
                                   const pqfpga_span *public_keys, pqfpga_haetae_verify_job *jobs,
                                   size_t count);

// One message of any size, in pieces: see pqfpga_stream.h. The devices need the memory for one job
// with PQFPGA_HAETAE_MU_BYTES. A job's own message, which may be empty, is the first piece.
uint32_t pqfpga_haetae_sign_init(pqfpga_stream *stream, const pqfpga_haetae_key *key,
                                 pqfpga_haetae_sign_job *job);
uint32_t pqfpga_haetae_sign_final(pqfpga_stream *stream, pqfpga_device *signer,
                                  pqfpga_device *verifier);
uint32_t pqfpga_haetae_verify_init(pqfpga_stream *stream, uint32_t mode, const uint8_t *public_key,
                                   size_t public_key_bytes, const uint8_t *context,
                                   size_t context_bytes, const uint8_t *signature,
                                   size_t signature_bytes);
uint32_t pqfpga_haetae_verify_final(pqfpga_stream *stream, pqfpga_device *device);

#ifdef __cplusplus
}
#endif

#endif
