// What HAWK's source files share. Not for applications.
#ifndef PQFPGA_HAWK_PARTS_H
#define PQFPGA_HAWK_PARTS_H

#include "pqfpga_family.h"
#include "pqfpga_hawk.h"

enum { PQFPGA_HAWK_MIN_LOGN = 8, PQFPGA_HAWK_MAX_LOGN = 10 };

static inline bool pqfpga_hawk_has_set(uint32_t logn) {
  return logn >= PQFPGA_HAWK_MIN_LOGN && logn <= PQFPGA_HAWK_MAX_LOGN;
}

static inline uint32_t pqfpga_hawk_check_length(uint32_t logn, size_t key_bytes, size_t due) {
  if (!pqfpga_hawk_has_set(logn)) {
    return PQFPGA_BAD_PARAMETER_SET;
  }
  return key_bytes == due ? PQFPGA_OK : PQFPGA_KEY_LENGTH;
}

// The IPs take the message, or else hm. The blob is the seed for the signer, and the signature for
// the verifier.
void pqfpga_hawk_put_job(pqfpga_batch *batch, const pqfpga_message *message, pqfpga_span blob);
void pqfpga_hawk_put_verifying(pqfpga_batch *batch, const pqfpga_message *message,
                               pqfpga_span signature);

extern const pqfpga_framing PQFPGA_HAWK_FRAMING;

// Write the hpub of a public or a secret key, and give its length.
size_t pqfpga_hawk_hpub_of(uint32_t logn, pqfpga_span key, uint8_t *hpub);

// The checks of a pqfpga_key_rules. Each key has the right length for a known `logn`.
uint32_t pqfpga_hawk_check_secret_key(uint32_t logn, const uint8_t *secret_key,
                                      uint8_t *public_key);
uint32_t pqfpga_hawk_check_seed(uint32_t logn, pqfpga_span seed, const uint8_t *secret_key);
uint32_t pqfpga_hawk_check_pair(uint32_t logn, const uint8_t *secret_key,
                                const uint8_t *public_key);

#endif
