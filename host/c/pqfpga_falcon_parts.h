// What Falcon's source files share. Not for applications.
#ifndef PQFPGA_FALCON_PARTS_H
#define PQFPGA_FALCON_PARTS_H

#include "pqfpga_batch.h"
#include "pqfpga_falcon.h"

static inline bool pqfpga_falcon_has_set(uint32_t logn) { return logn == 9 || logn == 10; }

// The checks of a pqfpga_key_rules. Each key has the right length for a known `logn`.
uint32_t pqfpga_falcon_check_secret_key(uint32_t logn, const uint8_t *secret_key,
                                        uint8_t *public_key);
uint32_t pqfpga_falcon_check_public_key(uint32_t logn, const uint8_t *public_key,
                                        const uint8_t *expanded_key);

#endif
