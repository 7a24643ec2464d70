// What ML-DSA's source files share. Not for applications.
#ifndef PQFPGA_MLDSA_PARTS_H
#define PQFPGA_MLDSA_PARTS_H

#include "pqfpga_family.h"
#include "pqfpga_mldsa.h"

static inline bool pqfpga_mldsa_has_set(uint32_t level) {
  return level == 44 || level == 65 || level == 87;
}

static inline uint32_t pqfpga_mldsa_check_length(uint32_t level, size_t key_bytes, size_t due) {
  if (!pqfpga_mldsa_has_set(level)) {
    return PQFPGA_BAD_PARAMETER_SET;
  }
  return key_bytes == due ? PQFPGA_OK : PQFPGA_KEY_LENGTH;
}

// From the options of pqfpga_mldsa.h to those of a message.
static inline uint32_t pqfpga_mldsa_message_options(uint32_t options) {
  return ((options & PQFPGA_MLDSA_DETERMINISTIC) != 0 ? PQFPGA_DETERMINISTIC : 0u) |
         ((options & PQFPGA_MLDSA_EXTERNAL_MU) != 0 ? PQFPGA_EXTERNAL_MU : 0u);
}

// The first byte of M' (FIPS 204, algorithms 2 and 4).
enum { PQFPGA_MLDSA_PURE_DOMAIN, PQFPGA_MLDSA_PREHASH_DOMAIN };

// The IPs take M', which is the message behind its domain byte and context, or else mu. The blob is
// rnd for the signer, and the signature for the verifier.
void pqfpga_mldsa_put_job(pqfpga_batch *batch, const pqfpga_message *message, pqfpga_span blob);
void pqfpga_mldsa_put_verifying(pqfpga_batch *batch, const pqfpga_message *message,
                                pqfpga_span signature);

extern const pqfpga_framing PQFPGA_MLDSA_FRAMING;

// The checks of a pqfpga_key_rules. Each key has the right length for a known `level`.
uint32_t pqfpga_mldsa_check_secret_key(uint32_t level, const uint8_t *secret_key,
                                       uint8_t *public_key);
uint32_t pqfpga_mldsa_check_public_key(uint32_t level, const uint8_t *public_key,
                                       const uint8_t *expanded_key);
uint32_t pqfpga_mldsa_check_seed(uint32_t level, pqfpga_span seed, const uint8_t *secret_key);

#endif
