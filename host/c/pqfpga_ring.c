#include "pqfpga_ring.h"
#include "pqfpga_secrets.h"

#include <stdbool.h>

// From [0, 2q) to [0, q).
static uint32_t reduced(const pqfpga_ring *ring, uint32_t a) {
  return a - (ring->q & ~pqfpga_mask_below(a, ring->q));
}

uint32_t pqfpga_ring_add(const pqfpga_ring *ring, uint32_t a, uint32_t b) {
  return reduced(ring, a + b);
}

uint32_t pqfpga_ring_subtract(const pqfpga_ring *ring, uint32_t a, uint32_t b) {
  return reduced(ring, a + ring->q - b);
}

// ab / 2^32, by Montgomery's method, since a division's time depends on its operands. The sum is
// below q^2 + 2^32 q, so its upper half is below 2q.
static uint32_t scaled_product(const pqfpga_ring *ring, uint32_t a, uint32_t b) {
  const uint64_t product = (uint64_t)a * b;
  const uint32_t multiple = (uint32_t)product * ring->minus_inverse;
  return reduced(ring, (uint32_t)((product + (uint64_t)multiple * ring->q) >> 32));
}

// 2^32 a, as a factor for scaled_product.
static uint32_t scaled(const pqfpga_ring *ring, uint32_t a) {
  return scaled_product(ring, a, ring->radix_squared);
}

uint32_t pqfpga_ring_multiply(const pqfpga_ring *ring, uint32_t a, uint32_t b) {
  return scaled_product(ring, scaled(ring, a), b);
}

// The exponent is public.
static uint32_t power(const pqfpga_ring *ring, uint32_t base, uint32_t exponent) {
  uint32_t result = 1;
  for (uint32_t square = scaled(ring, base); exponent != 0; exponent >>= 1) {
    if ((exponent & 1) != 0) {
      result = scaled_product(ring, result, square);
    }
    square = scaled_product(ring, square, square);
  }
  return result;
}

uint32_t pqfpga_ring_invert(const pqfpga_ring *ring, uint32_t a) {
  return power(ring, a, ring->q - 2);
}

void pqfpga_ring_init(pqfpga_ring *ring, uint32_t q, uint32_t logn, uint32_t root,
                      uint32_t root_log_order) {
  ring->q = q;
  ring->logn = logn;
  // An odd q is its own inverse in 3 bits, and each step of Newton's doubles them.
  uint32_t inverse = q;
  for (uint32_t bits = 3; bits < 32; bits *= 2) {
    inverse *= 2 - q * inverse;
  }
  ring->minus_inverse = 0u - inverse;
  ring->radix_squared = 1;
  for (size_t i = 0; i < 64; i++) {
    ring->radix_squared = reduced(ring, 2 * ring->radix_squared);
  }
  ring->root = power(ring, root, UINT32_C(1) << (root_log_order - logn - 1));
}

static uint32_t get(const pqfpga_polynomial *a, size_t i) {
  return a->narrow != NULL ? a->narrow[i] : a->wide[i];
}

static void set(const pqfpga_polynomial *a, size_t i, uint32_t residue) {
  if (a->narrow != NULL) {
    a->narrow[i] = (uint16_t)residue;
  } else {
    a->wide[i] = residue;
  }
}

static size_t bit_reversed(size_t number, uint32_t bits) {
  size_t reversed = 0;
  for (uint32_t i = 0; i < bits; i++) {
    reversed = reversed << 1 | (number >> i & 1);
  }
  return reversed;
}

// Layer d splits each of 2^d blocks in two, or with the inverse root joins them, doubled. Block
// BitRev(j) has the factor root^(half (2j + 1)), so in that order each follows from the last.
static void transform_layer(const pqfpga_ring *ring, const pqfpga_polynomial *a, uint32_t depth,
                            uint32_t root, bool joins) {
  const uint32_t half = UINT32_C(1) << (ring->logn - depth - 1);
  uint32_t factor = scaled(ring, power(ring, root, half));
  const uint32_t step = scaled_product(ring, factor, factor);
  for (size_t j = 0; j < (size_t)1 << depth; j++) {
    const size_t start = bit_reversed(j, depth) * 2 * half;
    for (size_t i = start; i < start + half; i++) {
      const uint32_t low = get(a, i);
      const uint32_t high =
          joins ? get(a, i + half) : scaled_product(ring, get(a, i + half), factor);
      const uint32_t difference = pqfpga_ring_subtract(ring, low, high);
      set(a, i, pqfpga_ring_add(ring, low, high));
      set(a, i + half, joins ? scaled_product(ring, difference, factor) : difference);
    }
    factor = scaled_product(ring, factor, step);
  }
}

void pqfpga_ring_evaluate(const pqfpga_ring *ring, const pqfpga_polynomial *a) {
  for (uint32_t depth = 0; depth < ring->logn; depth++) {
    transform_layer(ring, a, depth, ring->root, false);
  }
}

void pqfpga_ring_interpolate(const pqfpga_ring *ring, const pqfpga_polynomial *a) {
  const uint32_t n = UINT32_C(1) << ring->logn;
  const uint32_t inverse_root = pqfpga_ring_invert(ring, ring->root);
  for (uint32_t depth = ring->logn; depth-- > 0;) {
    transform_layer(ring, a, depth, inverse_root, true);
  }
  const uint32_t one_nth = scaled(ring, pqfpga_ring_invert(ring, n));
  for (size_t i = 0; i < n; i++) {
    set(a, i, scaled_product(ring, get(a, i), one_nth));
  }
}
