// A toy scheme, which is INSECURE: its public key gives the secret key away. `size` is 72 or 104.
// docs/c-driver.md says what each function does. Both keygen and signing take toy_signer's device.
#ifndef PQFPGA_TOY_H
#define PQFPGA_TOY_H

#include "pqfpga.h"
#include "pqfpga_stream.h"

// The IPs get only a digest of each message.
#define PQFPGA_TOY_MEMORY_BYTES(size, count, message_bytes)                                        \
  PQFPGA_MEMORY_BYTES(PQFPGA_TOY_SECRET_KEY_BYTES(size), count, 3 * (size_t)(size))

typedef struct {
  const uint8_t *message;
  size_t message_bytes;
  uint8_t salt[PQFPGA_TOY_SALT_BYTES]; // fresh for each signature

  // Set by the driver.
  uint32_t status;
  size_t signature_bytes;
  uint8_t signature[PQFPGA_TOY_SIGNATURE_BYTES(104)];
} pqfpga_toy_sign_job;

typedef struct {
  const uint8_t *message;
  size_t message_bytes;
  const uint8_t *signature;
  size_t signature_bytes;

  uint32_t status; // set by the driver
} pqfpga_toy_verify_job;

typedef struct {
  pqfpga_signing_key secret;
  uint8_t public_key[PQFPGA_TOY_PUBLIC_KEY_BYTES(104)];
} pqfpga_toy_key;

uint32_t pqfpga_toy_keygen(pqfpga_device *signer, uint32_t size, const uint8_t *seed,
                           uint8_t *public_key, uint8_t *secret_key);

uint32_t pqfpga_toy_key_from_secret(pqfpga_toy_key *key, uint32_t size, const uint8_t *secret_key,
                                    size_t secret_key_bytes);

uint32_t pqfpga_toy_sign(pqfpga_device *signer, pqfpga_device *verifier, const pqfpga_toy_key *key,
                         pqfpga_toy_sign_job *jobs, size_t count);

uint32_t pqfpga_toy_sign_unchecked(pqfpga_device *signer, uint32_t size, const uint8_t *key,
                                   size_t key_bytes, pqfpga_toy_sign_job *jobs, size_t count);

uint32_t pqfpga_toy_verify(pqfpga_device *verifier, uint32_t size, const uint8_t *public_key,
                           size_t public_key_bytes, pqfpga_toy_verify_job *jobs, size_t count);

uint32_t pqfpga_toy_verify_each(pqfpga_device *verifier, uint32_t size,
                                const pqfpga_span *public_keys, pqfpga_toy_verify_job *jobs,
                                size_t count);

// A message in pieces, as pqfpga_stream.h says. The job's own message is the first piece.
uint32_t pqfpga_toy_sign_init(pqfpga_stream *stream, const pqfpga_toy_key *key,
                              pqfpga_toy_sign_job *job);
uint32_t pqfpga_toy_sign_final(pqfpga_stream *stream, pqfpga_device *signer,
                               pqfpga_device *verifier);
uint32_t pqfpga_toy_verify_init(pqfpga_stream *stream, uint32_t size, const uint8_t *public_key,
                                size_t public_key_bytes, const uint8_t *signature,
                                size_t signature_bytes);
uint32_t pqfpga_toy_verify_final(pqfpga_stream *stream, pqfpga_device *verifier);

#endif
