// Polynomials modulo x^n + 1 and a prime q, for checking keys. No branch or address depends on a
// coefficient, and there are no tables. Not for applications.
#ifndef PQFPGA_RING_H
#define PQFPGA_RING_H

#include <stddef.h>
#include <stdint.h>

// Residues are in [0, q), as arguments and as results.
typedef struct {
  uint32_t q;
  uint32_t logn;
  uint32_t root;          // of x^n + 1
  uint32_t minus_inverse; // -1 / q modulo 2^32
  uint32_t radix_squared; // 2^64 modulo q
} pqfpga_ring;

// n residues, in the one of these that is not null. The narrow kind halves the stack for a small q.
typedef struct {
  uint16_t *narrow;
  uint32_t *wide;
} pqfpga_polynomial;

// A coefficient of up to 25 bits, among those that are packed from the least significant bit.
static inline uint32_t pqfpga_field(const uint8_t *bytes, size_t index, uint32_t bits) {
  const size_t start = index * bits;
  uint32_t window = 0;
  for (size_t i = (start + bits + 7) / 8; i-- > start / 8;) {
    window = window << 8 | bytes[i];
  }
  return window >> start % 8 & ((UINT32_C(1) << bits) - 1);
}

// q is below 2^30, and `root` has the order 2^root_log_order, which is at least 2n.
void pqfpga_ring_init(pqfpga_ring *ring, uint32_t q, uint32_t logn, uint32_t root,
                      uint32_t root_log_order);

uint32_t pqfpga_ring_add(const pqfpga_ring *ring, uint32_t a, uint32_t b);
uint32_t pqfpga_ring_subtract(const pqfpga_ring *ring, uint32_t a, uint32_t b);
uint32_t pqfpga_ring_multiply(const pqfpga_ring *ring, uint32_t a, uint32_t b);

// 1 / a, and 0 for 0.
uint32_t pqfpga_ring_invert(const pqfpga_ring *ring, uint32_t a);

// The NTT and its inverse, in place. Entry i is the value at root^(2 BitRev(i) + 1), which is the
// order of FIPS 204.
void pqfpga_ring_evaluate(const pqfpga_ring *ring, const pqfpga_polynomial *a);
void pqfpga_ring_interpolate(const pqfpga_ring *ring, const pqfpga_polynomial *a);

#endif
