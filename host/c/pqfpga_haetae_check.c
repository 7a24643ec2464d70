// HAETAE's keys, checked in software. The time depends on the mode and on the public key and, for a
// seed, on which bytes its ternary polynomials skip and on how many candidates came first.
#include "pqfpga_haetae_parts.h"
#include "pqfpga_ring.h"
#include "pqfpga_secrets.h"
#include "pqfpga_shake.h"

enum { Q = 64513, LOGN = 8, N = 1 << LOGN, ZETA = 426, ONE_HALF = (Q + 1) / 2 };
enum { RHO_BYTES = 32, SIGMA_BYTES = 64, KAPPA_BYTES = 32, S1_BITS = 2 };

// A byte below 3^5 gives five ternary digits.
enum { DIGITS = 5, DIGIT_BYTE_BOUND = 243 };

// A secret key is rho, t, s1, s2 and kappa, and its first two are the public key. A field of s1 is
// 1 less the coefficient, and one of s2 is `s2_reach` less it.
typedef struct {
  uint8_t rows, s1_rows, t_bits, s2_bits, s2_reach;
  bool is_rounded; // t is about half of a + G s1 + s2, or else the transform of -2 (G s1 + s2)
} shape;

static const shape *shape_of(uint32_t mode) {
  static const shape shapes[] = {
      {2, 3, 15, 3, 2, true}, {3, 5, 15, 3, 2, true}, {4, 6, 16, 2, 1, false}};
  return &shapes[mode == 2 ? 0 : mode == 3 ? 1 : 2];
}

// Each part ends where its row after the last would start.
static const uint8_t *t_row(const shape *set, const uint8_t *secret_key, size_t row) {
  return secret_key + RHO_BYTES + row * (N / 8) * set->t_bits;
}

static const uint8_t *s1_row(const shape *set, const uint8_t *secret_key, size_t row) {
  return t_row(set, secret_key, set->rows) + row * (N / 8) * S1_BITS;
}

static const uint8_t *s2_row(const shape *set, const uint8_t *secret_key, size_t row) {
  return s1_row(set, secret_key, set->s1_rows) + row * (N / 8) * set->s2_bits;
}

static const uint8_t *kappa_of(const shape *set, const uint8_t *secret_key) {
  return s2_row(set, secret_key, set->rows);
}

static void absorb_numbered(pqfpga_shake *shake, const uint8_t *seed, size_t seed_bytes,
                            size_t number) {
  const uint8_t nonce[] = {(uint8_t)number, (uint8_t)(number >> 8)};
  pqfpga_shake_update(shake, seed, seed_bytes);
  pqfpga_shake_update(shake, nonce, sizeof nonce);
}

// An entry of G in NTT form, or a row of a.
static void draw_uniform(const uint8_t *rho, size_t number, uint16_t values[N]) {
  pqfpga_shake shake;
  pqfpga_shake128_init(&shake);
  absorb_numbered(&shake, rho, RHO_BYTES, number);
  for (size_t i = 0; i < N;) {
    uint8_t drawn[2];
    pqfpga_shake_read(&shake, drawn, sizeof drawn);
    values[i] = (uint16_t)pqfpga_field(drawn, 0, 16);
    i += values[i] < Q;
  }
}

// Gives bits if a coefficient is out of range.
static uint32_t decode_short(const pqfpga_ring *ring, const uint8_t *row, uint32_t bits,
                             uint32_t reach, uint16_t s[N]) {
  uint32_t out_of_range = 0;
  for (size_t i = 0; i < N; i++) {
    const uint32_t stored = pqfpga_field(row, i, bits);
    out_of_range |= pqfpga_mask_below(2 * reach, stored);
    s[i] = (uint16_t)pqfpga_ring_subtract(ring, reach, stored);
  }
  return out_of_range;
}

// One row at a time. s1 is transformed again for each, which saves up to 2.5 KiB of stack.
typedef struct {
  uint16_t sum[N];
  uint16_t s[N];
  uint16_t uniform[N];
} workspace;

// The sum becomes a row of G s1, in NTT form. Gives bits if s1 is out of range.
static uint32_t multiply_row(const pqfpga_ring *ring, const shape *set, const uint8_t *secret_key,
                             size_t row, workspace *work) {
  const pqfpga_polynomial s = {work->s, NULL};
  uint32_t out_of_range = 0;
  pqfpga_wipe(work->sum, sizeof work->sum);
  for (size_t column = 0; column < set->s1_rows; column++) {
    out_of_range |= decode_short(ring, s1_row(set, secret_key, column), S1_BITS, 1, work->s);
    pqfpga_ring_evaluate(ring, &s);
    draw_uniform(secret_key, row << 8 | column, work->uniform);
    for (size_t i = 0; i < N; i++) {
      const uint32_t product = pqfpga_ring_multiply(ring, work->uniform[i], work->s[i]);
      work->sum[i] = (uint16_t)pqfpga_ring_add(ring, work->sum[i], product);
    }
  }
  return out_of_range;
}

// A field of a public key counts modulo q, and is below 2q.
static void add_multiple_of_t(const pqfpga_ring *ring, const shape *set, const uint8_t *t,
                              uint32_t factor, uint16_t sum[N]) {
  for (size_t i = 0; i < N; i++) {
    const uint32_t stored = pqfpga_field(t, i, set->t_bits);
    const uint32_t product = pqfpga_ring_multiply(ring, stored < Q ? stored : stored - Q, factor);
    sum[i] = (uint16_t)pqfpga_ring_add(ring, sum[i], product);
  }
}

// Add half of A's first column to the sum, and take that out of NTT form.
static void add_first_column(const pqfpga_ring *ring, const shape *set, const uint8_t *secret_key,
                             size_t row, workspace *work) {
  const pqfpga_polynomial sum = {work->sum, NULL};
  if (!set->is_rounded) {
    add_multiple_of_t(ring, set, t_row(set, secret_key, row), ONE_HALF, work->sum);
    pqfpga_ring_interpolate(ring, &sum);
    return;
  }
  pqfpga_ring_interpolate(ring, &sum);
  add_multiple_of_t(ring, set, t_row(set, secret_key, row), Q - 2, work->sum);
  draw_uniform(secret_key, ((size_t)set->rows << 8) + set->s1_rows + row, work->uniform);
  for (size_t i = 0; i < N; i++) {
    work->sum[i] = (uint16_t)pqfpga_ring_add(ring, work->sum[i], work->uniform[i]);
  }
}

// The equation is A (1, s1) + 2 s2 = 0 modulo q, here halved. Nothing in it depends on kappa, so
// short of the key's seed only a blank kappa shows as damaged.
uint32_t pqfpga_haetae_check_secret_key(uint32_t mode, const uint8_t *secret_key,
                                        uint8_t *public_key) {
  const shape *set = shape_of(mode);
  pqfpga_ring ring;
  pqfpga_ring_init(&ring, Q, LOGN, ZETA, LOGN + 1);
  workspace work;
  uint32_t out_of_range = 0;
  uint32_t remainder = 0;
  for (size_t row = 0; row < set->rows; row++) {
    out_of_range |= multiply_row(&ring, set, secret_key, row, &work);
    add_first_column(&ring, set, secret_key, row, &work);
    out_of_range |=
        decode_short(&ring, s2_row(set, secret_key, row), set->s2_bits, set->s2_reach, work.s);
    for (size_t i = 0; i < N; i++) {
      remainder |= pqfpga_ring_add(&ring, work.sum[i], work.s[i]);
    }
  }
  pqfpga_wipe(&work, sizeof work);
  for (size_t i = 0; public_key != NULL && i < PQFPGA_HAETAE_PUBLIC_KEY_BYTES(mode); i++) {
    public_key[i] = secret_key[i];
  }
  const uint32_t blank = pqfpga_mask_blank(kappa_of(set, secret_key), KAPPA_BYTES);
  uint32_t status = pqfpga_status_if(blank, PQFPGA_ERROR_KEY_MISMATCH, PQFPGA_OK);
  status = pqfpga_status_if(remainder, PQFPGA_KEY_EQUATION, status);
  return pqfpga_status_if(out_of_range, PQFPGA_KEY_COEFFICIENT, status);
}

// Polynomial `number` of the seed's candidates, as 1 less each coefficient.
static void draw_ternary(const uint8_t *sigma, size_t number, uint8_t fields[N]) {
  pqfpga_shake shake;
  pqfpga_shake256_init(&shake);
  absorb_numbered(&shake, sigma, SIGMA_BYTES, number);
  for (size_t i = 0; i < N;) {
    uint8_t drawn = 0;
    pqfpga_shake_read(&shake, &drawn, 1);
    // A branch on a secret. What is kept is uniform, however many bytes were skipped.
    if (drawn >= DIGIT_BYTE_BOUND) {
      continue;
    }
    uint32_t rest = drawn;
    for (const size_t end = i + DIGITS; i < end && i < N; i++) {
      const uint32_t third = 171 * rest >> 9; // exact for a byte
      const uint32_t digit = rest - 3 * third;
      // The digits 0, 1 and 2 stand for 0, 1 and -1.
      fields[i] = (uint8_t)(digit ^ 1 ^ digit >> 1);
      rest = third;
    }
  }
  pqfpga_wipe(&shake, sizeof shake);
}

static uint32_t s1_difference(const uint8_t *row, const uint8_t drawn[N]) {
  uint32_t difference = 0;
  for (size_t i = 0; i < N; i++) {
    difference |= pqfpga_field(row, i, S1_BITS) ^ drawn[i];
  }
  return difference;
}

// Gives bits unless s2 is what was drawn less r, and t is as key generation writes it. Rounding
// splits b into 2t + r, where r is 0, 1, 0 or -1 as b is 0, 1, 2 or 3 modulo 4. Without it, r is 0.
static uint32_t s2_difference(const shape *set, const uint8_t *row, const uint8_t *t,
                              const uint8_t drawn[N]) {
  uint32_t difference = 0;
  for (size_t i = 0; i < N; i++) {
    const uint32_t r = pqfpga_field(row, i, set->s2_bits) + 1 - set->s2_reach - drawn[i];
    const uint32_t b = (pqfpga_field(t, i, set->t_bits) << set->is_rounded) + r;
    const uint32_t due = (b & set->is_rounded) * (2 - (b & 3));
    const uint32_t outside_q = (b | (Q - 1 - b)) >> 31;
    difference |= (r ^ due) | outside_q;
  }
  return difference;
}

// The number of the first polynomial of the candidate whose s1 starts like the key's, or else of
// the last candidate. The time shows it, as the IP's does: those before it are no part of the key.
static size_t find_candidate(const shape *set, const uint8_t *sigma, const uint8_t *secret_key,
                             uint8_t drawn[N]) {
  const size_t polynomials = (size_t)set->s1_rows + set->rows;
  size_t first = 0;
  for (; first != (PQFPGA_HAETAE_MAX_CANDIDATES - 1) * polynomials; first += polynomials) {
    draw_ternary(sigma, first, drawn);
    if (s1_difference(s1_row(set, secret_key, 0), drawn) == 0) {
      break;
    }
  }
  return first;
}

// That the key is one of the seed's candidates. Only the scores could tell that it is the right
// one, and they are most of a key generation.
uint32_t pqfpga_haetae_check_seed(uint32_t mode, pqfpga_span seed, const uint8_t *secret_key) {
  const shape *set = shape_of(mode);
  uint8_t seeds[RHO_BYTES + SIGMA_BYTES + KAPPA_BYTES];
  const uint8_t *sigma = seeds + RHO_BYTES;
  pqfpga_shake shake;
  pqfpga_shake256_init(&shake);
  pqfpga_shake_update(&shake, seed.bytes, seed.count);
  pqfpga_shake_final(&shake, seeds, sizeof seeds);
  uint32_t difference =
      pqfpga_difference(seeds, secret_key, RHO_BYTES) |
      pqfpga_difference(sigma + SIGMA_BYTES, kappa_of(set, secret_key), KAPPA_BYTES);
  uint8_t drawn[N];
  size_t number = find_candidate(set, sigma, secret_key, drawn);
  for (size_t row = 0; row < set->s1_rows; row++) {
    draw_ternary(sigma, number++, drawn);
    difference |= s1_difference(s1_row(set, secret_key, row), drawn);
  }
  for (size_t row = 0; row < set->rows; row++) {
    draw_ternary(sigma, number++, drawn);
    difference |=
        s2_difference(set, s2_row(set, secret_key, row), t_row(set, secret_key, row), drawn);
  }
  pqfpga_wipe(drawn, sizeof drawn);
  pqfpga_wipe(seeds, sizeof seeds);
  return pqfpga_status_if(difference, PQFPGA_ERROR_KEY_MISMATCH, PQFPGA_OK);
}
