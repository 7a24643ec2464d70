// What HAETAE's source files share. Not for applications.
#ifndef PQFPGA_HAETAE_PARTS_H
#define PQFPGA_HAETAE_PARTS_H

#include "pqfpga_family.h"
#include "pqfpga_haetae.h"

static inline bool pqfpga_haetae_has_set(uint32_t mode) {
  return mode == 2 || mode == 3 || mode == 5;
}

static inline uint32_t pqfpga_haetae_check_length(uint32_t mode, size_t key_bytes, size_t due) {
  if (!pqfpga_haetae_has_set(mode)) {
    return PQFPGA_BAD_PARAMETER_SET;
  }
  return key_bytes == due ? PQFPGA_OK : PQFPGA_KEY_LENGTH;
}

// The IPs take M', which is the message behind its context, or else mu. The blob is rnd for the
// signer, and the signature for the verifier.
void pqfpga_haetae_put_job(pqfpga_batch *batch, const pqfpga_message *message, pqfpga_span blob);
void pqfpga_haetae_put_verifying(pqfpga_batch *batch, const pqfpga_message *message,
                                 pqfpga_span signature);

extern const pqfpga_framing PQFPGA_HAETAE_FRAMING;

// The checks of a pqfpga_key_rules. Each key has the right length for a known `mode`.
uint32_t pqfpga_haetae_check_secret_key(uint32_t mode, const uint8_t *secret_key,
                                        uint8_t *public_key);
uint32_t pqfpga_haetae_check_seed(uint32_t mode, pqfpga_span seed, const uint8_t *secret_key);

#endif
