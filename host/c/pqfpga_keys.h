// Making, expanding and checking keys, alike in every scheme. Not for applications.
#ifndef PQFPGA_KEYS_H
#define PQFPGA_KEYS_H

#include "pqfpga_batch.h"

// A scheme's keys, at one parameter set. Each check gives PQFPGA_OK or the key's fault. A scheme
// with no expander leaves `expanded_key_bytes` zero and `check_public_key` null.
typedef struct {
  uint32_t parameter_set;
  bool is_known_set;
  size_t seed_bytes, public_key_bytes, secret_key_bytes, expanded_key_bytes;

  // Check the key's parts against each other, and write its public key unless that is null.
  uint32_t (*check_secret_key)(uint32_t set, const uint8_t *secret_key, uint8_t *public_key);
  // Check that the public key is well formed and, as far as software can, the expanded key's.
  uint32_t (*check_public_key)(uint32_t set, const uint8_t *public_key,
                               const uint8_t *expanded_key);
  // Check that the key is the seed's. Null if that would take a whole key generation.
  uint32_t (*check_seed)(uint32_t set, pqfpga_span seed, const uint8_t *secret_key);
  // Check that the public key is the secret key's. Null unless only key generation can find that
  // one. Then `check_secret_key` writes none, and a secret key starts with a seed that gives it.
  uint32_t (*check_pair)(uint32_t set, const uint8_t *secret_key, const uint8_t *public_key);
} pqfpga_key_rules;

// Check a secret key, and that it is the seed's unless that is null, and leave nothing on the
// stack. A public key that is not null is written, or checked if the rules have `check_pair`.
uint32_t pqfpga_keys_check_secret(const pqfpga_key_rules *rules, pqfpga_span key,
                                  const pqfpga_span *seed, uint8_t *public_key);

// `selector` is the word that asks this IP for the operation, at the rules' parameter set.
uint32_t pqfpga_keys_generate(const pqfpga_key_rules *rules, pqfpga_device *device,
                              uint32_t identity, uint32_t selector, const uint8_t *seed,
                              uint8_t *public_key, uint8_t *secret_key);

uint32_t pqfpga_keys_expand(const pqfpga_key_rules *rules, pqfpga_device *device, uint32_t identity,
                            uint32_t selector, pqfpga_span secret_key, uint8_t *expanded_key);

// Fill the two members of a scheme's handle. After a failure it signs nothing.
uint32_t pqfpga_keys_from_secret(const pqfpga_key_rules *rules, pqfpga_signing_key *handle,
                                 uint8_t *public_key, pqfpga_span secret_key);
uint32_t pqfpga_keys_from_expanded(const pqfpga_key_rules *rules, pqfpga_signing_key *handle,
                                   uint8_t *public_key, pqfpga_span expanded_key,
                                   pqfpga_span encoded_key);
// The same under rules with `check_pair`: with the public key given, or made again by the IP.
uint32_t pqfpga_keys_from_pair(const pqfpga_key_rules *rules, pqfpga_signing_key *handle,
                               uint8_t *public_key, pqfpga_span secret_key,
                               pqfpga_span given_public_key);
uint32_t pqfpga_keys_from_keygen(const pqfpga_key_rules *rules, pqfpga_signing_key *handle,
                                 uint8_t *public_key, pqfpga_span secret_key, pqfpga_device *device,
                                 uint32_t identity, uint32_t selector);

// The first member of a scheme's handle. A null handle gives that of one that was never made.
const pqfpga_signing_key *pqfpga_keys_secret_of(const void *handle);

// PQFPGA_OK if the handle was made, and its key has not changed in a way that the signer would
// miss.
uint32_t pqfpga_keys_check_handle(const pqfpga_signing_key *handle);

#endif
