// Falcon on the pqfpga IPs. `logn` is 9 for Falcon-512 and 10 for Falcon-1024. Keys and signatures
// are in their standard encodings, in the caller's ordinary memory.
//
// No outcome is zero, so compare it with PQFPGA_OK or PQFPGA_VALID: never test its truth.
#ifndef PQFPGA_FALCON_H
#define PQFPGA_FALCON_H

#include "pqfpga.h"
#include "pqfpga_stream.h"

#ifdef __cplusplus
extern "C" {
#endif

#define PQFPGA_FALCON_SEED_BYTES 48

// Enough memory for any operation on `count` jobs whose messages have at most `message_bytes`.
#define PQFPGA_FALCON_MEMORY_BYTES(logn, count, message_bytes)                                     \
  PQFPGA_MEMORY_BYTES(PQFPGA_FALCON_EXPANDED_KEY_BYTES(logn), count,                               \
                      (size_t)(message_bytes) + PQFPGA_FALCON_MAX_SIGNATURE_BYTES +                \
                          PQFPGA_FALCON_PUBLIC_KEY_BYTES(logn))

typedef struct {
  const uint8_t *message;
  size_t message_bytes;
  // Fill both from a cryptographic generator for every signature. The driver zeroes them when it
  // uses them, and refuses one that is zero or that it has seen. A signature holds its nonce.
  uint8_t nonce[PQFPGA_FALCON_NONCE_BYTES];
  uint8_t seed[PQFPGA_FALCON_SEED_BYTES];

  // Set by the driver. Unless the status is PQFPGA_OK, the length is zero.
  uint32_t status;
  size_t signature_bytes;
  uint8_t signature[PQFPGA_FALCON_CT_SIGNATURE_BYTES(10)];
} pqfpga_falcon_sign_job;

typedef struct {
  const uint8_t *message;
  size_t message_bytes;
  const uint8_t *signature;
  size_t signature_bytes;

  uint32_t status; // set by the driver
} pqfpga_falcon_verify_job;

// A key to sign with. It points to the caller's expanded key, which must outlive it. Signing only
// reads it, so threads may share it. There is nothing to free.
typedef struct {
  pqfpga_signing_key secret;
  uint8_t public_key[PQFPGA_FALCON_PUBLIC_KEY_BYTES(10)]; // the caller may read it
} pqfpga_falcon_key;

// Write PQFPGA_FALCON_PUBLIC_KEY_BYTES(logn) and PQFPGA_FALCON_SECRET_KEY_BYTES(logn) bytes. The
// seed comes from a cryptographic generator, and is as secret as the key. A pair that fails its
// check gives PQFPGA_ERROR_RESULT and zeros.
uint32_t pqfpga_falcon_keygen(pqfpga_device *device, uint32_t logn,
                              const uint8_t seed[PQFPGA_FALCON_SEED_BYTES], uint8_t *public_key,
                              uint8_t *secret_key);

// Check the key, and write PQFPGA_FALCON_EXPANDED_KEY_BYTES(logn) bytes, which are as secret.
uint32_t pqfpga_falcon_expand_privkey(pqfpga_device *device, uint32_t logn,
                                      const uint8_t *secret_key, size_t secret_key_bytes,
                                      uint8_t *expanded_key);

// Make a handle, once for a key. `encoded_key` is the expanded key's public key, or its secret key,
// which is checked and not kept; the length tells which.
uint32_t pqfpga_falcon_key_from_expanded(pqfpga_falcon_key *key, uint32_t logn,
                                         const uint8_t *expanded_key, size_t expanded_key_bytes,
                                         const uint8_t *encoded_key, size_t encoded_key_bytes);

// Sign, and verify each signature. Unless all verify, none is released. PQFPGA_OK if every job was
// signed, and otherwise the reason for withholding, or the first other status.
uint32_t pqfpga_falcon_sign(pqfpga_device *signer, pqfpga_device *verifier,
                            const pqfpga_falcon_key *key, uint8_t format,
                            pqfpga_falcon_sign_job *jobs, size_t count);

// Sign without verifying. A signature that a fault has spoilt is released, and can reveal the key.
uint32_t pqfpga_falcon_sign_unchecked(pqfpga_device *device, uint32_t logn,
                                      const uint8_t *expanded_key, size_t expanded_key_bytes,
                                      uint8_t format, pqfpga_falcon_sign_job *jobs, size_t count);

// PQFPGA_VALID if every signature is valid, and otherwise the first other status.
uint32_t pqfpga_falcon_verify(pqfpga_device *device, uint32_t logn, const uint8_t *public_key,
                              size_t public_key_bytes, uint8_t format,
                              pqfpga_falcon_verify_job *jobs, size_t count);

// The same with a key for each job. One that is malformed, or of a wrong length, fails its own job.
uint32_t pqfpga_falcon_verify_each(pqfpga_device *device, uint32_t logn,
                                   const pqfpga_span *public_keys, uint8_t format,
                                   pqfpga_falcon_verify_job *jobs, size_t count);

// One message of any size, in pieces: see pqfpga_stream.h. The devices need the memory for one job
// with PQFPGA_MAX_HASH_BYTES. A job's own message, which may be empty, is the first piece.
uint32_t pqfpga_falcon_sign_init(pqfpga_stream *stream, const pqfpga_falcon_key *key,
                                 uint8_t format, pqfpga_falcon_sign_job *job);
uint32_t pqfpga_falcon_sign_final(pqfpga_stream *stream, pqfpga_device *signer,
                                  pqfpga_device *verifier);
uint32_t pqfpga_falcon_verify_init(pqfpga_stream *stream, uint32_t logn, const uint8_t *public_key,
                                   size_t public_key_bytes, uint8_t format,
                                   const uint8_t *signature, size_t signature_bytes);
uint32_t pqfpga_falcon_verify_final(pqfpga_stream *stream, pqfpga_device *device);

#ifdef __cplusplus
}
#endif

#endif
