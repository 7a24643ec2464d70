// ML-DSA's keys, checked in software by making again what FIPS 204, algorithm 6, derives. The time
// depends on the level, on the public rho and, for a seed, on which half-bytes ExpandS rejects.
#include "pqfpga_mldsa_parts.h"
#include "pqfpga_ring.h"
#include "pqfpga_secrets.h"
#include "pqfpga_shake.h"

enum { Q = 8380417, LOGN = 8, N = 1 << LOGN, ZETA = 1753, T0_BITS = 13, T1_BITS = 10 };

// A secret key is rho, K, tr, s1, s2 and t0. An expanded one has the first three behind its tag.
enum { RHO_BYTES = 32, K_BYTES = 32, TR_BYTES = 64, RHO_PRIME_BYTES = 64, TAG_BYTES = 8 };
enum { K_AT = RHO_BYTES, TR_AT = K_AT + K_BYTES, SHORT_AT = TR_AT + TR_BYTES };

// FIPS 204, table 1.
typedef struct {
  uint8_t rows, columns, eta, short_bits;
} shape;

static const shape *shape_of(uint32_t level) {
  static const shape shapes[] = {{4, 4, 2, 3}, {6, 5, 4, 4}, {8, 7, 2, 3}};
  return &shapes[level == 44 ? 0 : level == 65 ? 1 : 2];
}

// One row of t at a time. s1 is transformed again for each, which saves up to 6 KiB of stack.
typedef struct {
  uint32_t t[N];
  uint32_t s[N];
  uint8_t packed_t1[N / 8 * T1_BITS];
} workspace;

// The encoding of polynomial `number` of s1 and then s2. t0 follows the last.
static const uint8_t *short_section(const shape *set, const uint8_t *secret_key, size_t number) {
  return secret_key + SHORT_AT + number * (N / 8) * set->short_bits;
}

// Each field is eta less the coefficient. Gives bits if one is out of range.
static uint32_t decode_short(const pqfpga_ring *ring, const shape *set, const uint8_t *section,
                             uint32_t s[N]) {
  uint32_t out_of_range = 0;
  for (size_t i = 0; i < N; i++) {
    const uint32_t stored = pqfpga_field(section, i, set->short_bits);
    out_of_range |= pqfpga_mask_below(2u * set->eta, stored);
    s[i] = pqfpga_ring_subtract(ring, set->eta, stored);
  }
  return out_of_range;
}

// Add an entry of A times s to t, in NTT form. The entry is used as it is sampled (algorithm 30).
static void add_product(const pqfpga_ring *ring, const uint8_t *rho, uint8_t row, uint8_t column,
                        workspace *work) {
  const uint8_t position[] = {column, row};
  pqfpga_shake shake;
  pqfpga_shake128_init(&shake);
  pqfpga_shake_update(&shake, rho, RHO_BYTES);
  pqfpga_shake_update(&shake, position, sizeof position);
  for (size_t i = 0; i < N;) {
    uint8_t drawn[3];
    pqfpga_shake_read(&shake, drawn, sizeof drawn);
    const uint32_t entry = pqfpga_field(drawn, 0, 23);
    if (entry < Q) {
      work->t[i] = pqfpga_ring_add(ring, work->t[i], pqfpga_ring_multiply(ring, entry, work->s[i]));
      i++;
    }
  }
}

// A row of t = A s1 + s2. Gives bits if a coefficient that it read is out of range.
static uint32_t compute_row(const pqfpga_ring *ring, const shape *set, const uint8_t *secret_key,
                            uint8_t row, workspace *work) {
  const pqfpga_polynomial s = {NULL, work->s};
  const pqfpga_polynomial t = {NULL, work->t};
  uint32_t out_of_range = 0;
  pqfpga_wipe(work->t, sizeof work->t);
  for (uint8_t column = 0; column < set->columns; column++) {
    out_of_range |= decode_short(ring, set, short_section(set, secret_key, column), work->s);
    pqfpga_ring_evaluate(ring, &s);
    add_product(ring, secret_key, row, column, work);
  }
  pqfpga_ring_interpolate(ring, &t);
  const uint8_t *s2 = short_section(set, secret_key, (size_t)set->columns + row);
  out_of_range |= decode_short(ring, set, s2, work->s);
  for (size_t i = 0; i < N; i++) {
    work->t[i] = pqfpga_ring_add(ring, work->t[i], work->s[i]);
  }
  return out_of_range;
}

// Power2Round (algorithm 35): pack t1, and give bits unless t0 is as stored, which is 2^12 - t0.
static uint32_t split_row(const uint8_t *stored_t0, workspace *work) {
  const uint32_t half = UINT32_C(1) << (T0_BITS - 1);
  uint8_t *packed = work->packed_t1;
  uint32_t difference = 0;
  uint32_t window = 0;
  uint32_t held = 0;
  for (size_t i = 0; i < N; i++) {
    const uint32_t t1 = (work->t[i] + half - 1) >> T0_BITS;
    difference |= (half + (t1 << T0_BITS) - work->t[i]) ^ pqfpga_field(stored_t0, i, T0_BITS);
    window |= t1 << held;
    for (held += T1_BITS; held >= 8; held -= 8) {
      *packed++ = (uint8_t)window;
      window >>= 8;
    }
  }
  return difference;
}

// The next bytes of the public key go to its hash, and to `*output` unless that is null.
static void emit(pqfpga_shake *hash, uint8_t **output, const uint8_t *bytes, size_t count) {
  pqfpga_shake_update(hash, bytes, count);
  for (size_t i = 0; *output != NULL && i < count; i++) {
    *(*output)++ = bytes[i];
  }
}

static uint32_t tr_difference(pqfpga_shake *hash, const uint8_t *stored_tr) {
  uint8_t tr[TR_BYTES];
  pqfpga_shake_final(hash, tr, sizeof tr);
  return pqfpga_difference(tr, stored_tr, sizeof tr);
}

// Nothing in a secret key depends on K, so short of its seed only a blank K shows as damaged.
uint32_t pqfpga_mldsa_check_secret_key(uint32_t level, const uint8_t *secret_key,
                                       uint8_t *public_key) {
  const shape *set = shape_of(level);
  const uint8_t *t0 = short_section(set, secret_key, (size_t)set->columns + set->rows);
  pqfpga_ring ring;
  pqfpga_ring_init(&ring, Q, LOGN, ZETA, LOGN + 1);
  pqfpga_shake hash;
  pqfpga_shake256_init(&hash);
  emit(&hash, &public_key, secret_key, RHO_BYTES);
  workspace work;
  uint32_t out_of_range = 0;
  uint32_t difference = 0;
  for (uint8_t row = 0; row < set->rows; row++) {
    out_of_range |= compute_row(&ring, set, secret_key, row, &work);
    difference |= split_row(t0 + (size_t)row * (N / 8) * T0_BITS, &work);
    emit(&hash, &public_key, work.packed_t1, sizeof work.packed_t1);
  }
  pqfpga_wipe(&work, sizeof work);
  difference |= tr_difference(&hash, secret_key + TR_AT);
  difference |= pqfpga_mask_blank(secret_key + K_AT, K_BYTES);
  const uint32_t status = pqfpga_status_if(difference, PQFPGA_ERROR_KEY_MISMATCH, PQFPGA_OK);
  return pqfpga_status_if(out_of_range, PQFPGA_KEY_COEFFICIENT, status);
}

uint32_t pqfpga_mldsa_check_public_key(uint32_t level, const uint8_t *public_key,
                                       const uint8_t *expanded_key) {
  pqfpga_shake hash;
  pqfpga_shake256_init(&hash);
  pqfpga_shake_update(&hash, public_key, PQFPGA_MLDSA_PUBLIC_KEY_BYTES(level));
  const uint32_t difference = tr_difference(&hash, expanded_key + TAG_BYTES + TR_AT);
  return pqfpga_status_if(difference, PQFPGA_ERROR_KEY_MISMATCH, PQFPGA_OK);
}

// Gives bits unless the section is what RejBoundedPoly (algorithm 31) makes of rho' and `number`.
static uint32_t sampled_difference(const shape *set, const uint8_t *rho_prime, uint8_t number,
                                   const uint8_t *section) {
  const uint8_t counter[] = {number, 0};
  pqfpga_shake shake;
  pqfpga_shake256_init(&shake);
  pqfpga_shake_update(&shake, rho_prime, RHO_PRIME_BYTES);
  pqfpga_shake_update(&shake, counter, sizeof counter);
  uint32_t difference = 0;
  uint8_t drawn = 0;
  for (size_t i = 0, halves = 0; i < N; halves++) {
    if (halves % 2 == 0) {
      pqfpga_shake_read(&shake, &drawn, 1);
    }
    const uint32_t half = pqfpga_field(&drawn, halves % 2, 4);
    // The only branch on a secret. What is kept is uniform, however many were rejected.
    if (half < (set->eta == 2 ? 15u : 9u)) {
      // 13 / 64 is near enough to 1 / 5 for a half-byte.
      const uint32_t stored = set->eta == 2 ? half - 5 * (13 * half >> 6) : half;
      difference |= stored ^ pqfpga_field(section, i++, set->short_bits);
    }
  }
  pqfpga_wipe(&shake, sizeof shake);
  return difference;
}

uint32_t pqfpga_mldsa_check_seed(uint32_t level, pqfpga_span seed, const uint8_t *secret_key) {
  const shape *set = shape_of(level);
  const uint8_t dimensions[] = {set->rows, set->columns};
  uint8_t seeds[RHO_BYTES + RHO_PRIME_BYTES + K_BYTES];
  const uint8_t *rho_prime = seeds + RHO_BYTES;
  pqfpga_shake shake;
  pqfpga_shake256_init(&shake);
  pqfpga_shake_update(&shake, seed.bytes, seed.count);
  pqfpga_shake_update(&shake, dimensions, sizeof dimensions);
  pqfpga_shake_final(&shake, seeds, sizeof seeds);
  uint32_t difference = pqfpga_difference(seeds, secret_key, RHO_BYTES) |
                        pqfpga_difference(rho_prime + RHO_PRIME_BYTES, secret_key + K_AT, K_BYTES);
  for (size_t i = 0; i < (size_t)set->columns + set->rows; i++) {
    difference |= sampled_difference(set, rho_prime, (uint8_t)i, short_section(set, secret_key, i));
  }
  pqfpga_wipe(seeds, sizeof seeds);
  return pqfpga_status_if(difference, PQFPGA_ERROR_KEY_MISMATCH, PQFPGA_OK);
}
