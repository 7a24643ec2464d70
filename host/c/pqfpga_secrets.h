// Secret bytes and numbers, handled without a branch or an address that depends on them. Not for
// applications.
#ifndef PQFPGA_SECRETS_H
#define PQFPGA_SECRETS_H

#include <stddef.h>
#include <stdint.h>

static inline uint64_t pqfpga_load_word(const uint8_t *bytes) {
  return (uint64_t)bytes[0] | (uint64_t)bytes[1] << 8 | (uint64_t)bytes[2] << 16 |
         (uint64_t)bytes[3] << 24 | (uint64_t)bytes[4] << 32 | (uint64_t)bytes[5] << 40 |
         (uint64_t)bytes[6] << 48 | (uint64_t)bytes[7] << 56;
}

// All ones if a < b, and otherwise zero. Both are below 2^31. A compiler that knew the result to be
// one of two values could turn its use into a branch, so it passes through a volatile.
static inline uint32_t pqfpga_mask_below(uint32_t a, uint32_t b) {
  const volatile uint32_t mask = 0u - ((a - b) >> 31);
  return mask;
}

// `failure` if `faults` has any bit set, and else `otherwise`.
uint32_t pqfpga_status_if(uint32_t faults, uint32_t failure, uint32_t otherwise);

// Zero exactly if the bytes are equal.
uint32_t pqfpga_difference(const uint8_t *a, const uint8_t *b, size_t count);

// All ones if the bytes are all zeros or all ones, as wiped memory or erased flash is. Else zero.
uint32_t pqfpga_mask_blank(const uint8_t *bytes, size_t count);

// 64 bits that tell values apart, unless someone chose them to collide. A change within one
// aligned word always shows.
uint64_t pqfpga_fingerprint(const uint8_t *bytes, size_t count);

// Zero memory, even if nothing reads it again.
void pqfpga_wipe(void *start, size_t bytes);

// Zero the stack that the caller's earlier calls used, for the copies that C cannot name: spilled
// and saved registers. The deepest is Falcon's check of a key, with its 4 KiB of polynomials.
#define PQFPGA_WIPED_STACK_BYTES 5120
void pqfpga_wipe_stack(void);

#endif
