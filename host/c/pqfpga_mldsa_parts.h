// What ML-DSA's source files share. Not for applications.
#ifndef PQFPGA_MLDSA_PARTS_H
#define PQFPGA_MLDSA_PARTS_H

#include "pqfpga_batch.h"
#include "pqfpga_mldsa.h"

static inline bool pqfpga_mldsa_has_set(uint32_t level) {
  return level == 44 || level == 65 || level == 87;
}

// The IPs take M', which is the message behind its domain byte and context, or else mu. The blob is
// rnd for the signer, and the signature for the verifier.
void pqfpga_mldsa_put_job(pqfpga_batch *batch, uint32_t options, pqfpga_span blob,
                          pqfpga_span context, pqfpga_span message);

// The checks of a pqfpga_key_rules. Each key has the right length for a known `level`.
uint32_t pqfpga_mldsa_check_secret_key(uint32_t level, const uint8_t *secret_key,
                                       uint8_t *public_key);
uint32_t pqfpga_mldsa_check_public_key(uint32_t level, const uint8_t *public_key,
                                       const uint8_t *expanded_key);
uint32_t pqfpga_mldsa_check_seed(uint32_t level, const uint8_t *seed, const uint8_t *secret_key);

#endif
