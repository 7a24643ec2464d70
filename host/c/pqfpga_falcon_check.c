// Falcon's keys, checked in software. The time depends on logn and the header byte alone.
#include "pqfpga_falcon_parts.h"
#include "pqfpga_ring.h"
#include "pqfpga_secrets.h"

enum { Q = 12289, MAX_N = 1024, SECRET_HEADER = 0x50, H_BITS = 14, BIG_BITS = 8, MAX_BIG = 127 };

// 7^1024 is -1 modulo q.
enum { ROOT = 7, ROOT_LOG_ORDER = 11 };

// The sections of an encoded secret key. G is not stored.
typedef struct {
  size_t n;
  uint32_t small_bits;
  const uint8_t *f, *g, *big_f;
} secret_sections;

// Two polynomials, which each step uses again.
typedef struct {
  union {
    uint16_t residues[MAX_N];
    int16_t big_g[MAX_N];
  } first;
  union {
    uint16_t residues[MAX_N];
    struct {
      int8_t f[MAX_N], g[MAX_N];
    } small;
  } second;
} workspace;

// Fields are packed from the most significant bit.
static uint32_t field(const uint8_t *bytes, size_t index, uint32_t bits) {
  const size_t end = (index + 1) * bits;
  uint32_t window = 0;
  for (size_t i = index * bits / 8; i < (end + 7) / 8; i++) {
    window = window << 8 | bytes[i];
  }
  return window >> ((0 - end) % 8) & ((UINT32_C(1) << bits) - 1);
}

static int32_t signed_field(const uint8_t *bytes, size_t index, uint32_t bits) {
  const uint32_t sign = UINT32_C(1) << (bits - 1);
  return (int32_t)(field(bytes, index, bits) ^ sign) - (int32_t)sign;
}

// Put the NTT of a section in `values`. Gives bits if a field has the forbidden, least value.
static uint32_t evaluate_section(const pqfpga_ring *ring, const uint8_t *bytes, uint32_t bits,
                                 const pqfpga_polynomial *values) {
  const uint32_t sign = UINT32_C(1) << (bits - 1);
  uint32_t forbidden = 0;
  for (size_t i = 0; i < (size_t)1 << ring->logn; i++) {
    const uint32_t raised = field(bytes, i, bits) ^ sign;
    forbidden |= pqfpga_mask_below(raised, 1);
    values->narrow[i] = (uint16_t)pqfpga_ring_subtract(ring, raised, sign);
  }
  pqfpga_ring_evaluate(ring, values);
  return forbidden;
}

static void encode_public_key(uint32_t logn, const uint16_t *h, uint8_t *public_key) {
  *public_key++ = (uint8_t)logn;
  uint32_t window = 0;
  uint32_t held = 0;
  for (size_t i = 0; i < (size_t)1 << logn; i++) {
    window = window << H_BITS | h[i];
    for (held += H_BITS; held >= 8; held -= 8) {
      *public_key++ = (uint8_t)(window >> (held - 8));
    }
  }
}

// Take G from its residues to those nearest to zero. Gives bits if one is out of range.
static uint32_t centre_big_g(workspace *work, size_t n) {
  uint32_t too_large = 0;
  for (size_t i = 0; i < n; i++) {
    const uint32_t residue = work->first.residues[i];
    too_large |= pqfpga_mask_below(MAX_BIG, residue) & pqfpga_mask_below(residue, Q - MAX_BIG);
    work->first.big_g[i] =
        (int16_t)((int32_t)residue - (int32_t)(Q & pqfpga_mask_below(Q / 2, residue)));
  }
  return too_large;
}

// Coefficient i of f and g times coefficient j of G and F.
static int32_t cross_term(const secret_sections *key, const workspace *work, size_t i, size_t j) {
  const int32_t big_f = (key->big_f[j] ^ 0x80) - 0x80;
  return work->second.small.f[i] * work->first.big_g[j] - work->second.small.g[i] * big_f;
}

// Gives bits unless fG - gF = q over the integers; modulo q it holds for any F. A sum is below
// n 2^5 (q / 2 + 2^7) < 2^28, even if G is out of range.
static uint32_t equation_faults(const secret_sections *key, workspace *work) {
  for (size_t i = 0; i < key->n; i++) {
    work->second.small.f[i] = (int8_t)signed_field(key->f, i, key->small_bits);
    work->second.small.g[i] = (int8_t)signed_field(key->g, i, key->small_bits);
  }
  uint32_t faults = 0;
  for (size_t degree = 0; degree < key->n; degree++) {
    int32_t sum = degree == 0 ? -Q : 0;
    for (size_t i = 0; i <= degree; i++) {
      sum += cross_term(key, work, i, degree - i);
    }
    for (size_t i = degree + 1; i < key->n; i++) {
      sum -= cross_term(key, work, i, key->n + degree - i); // x^n is -1
    }
    faults |= (uint32_t)sum;
  }
  return faults;
}

uint32_t pqfpga_falcon_check_secret_key(uint32_t logn, const uint8_t *secret_key,
                                        uint8_t *public_key) {
  if (secret_key[0] != SECRET_HEADER + logn) {
    return PQFPGA_KEY_HEADER;
  }
  secret_sections key;
  key.n = (size_t)1 << logn;
  key.small_bits = logn == 9 ? 6 : 5;
  key.f = secret_key + 1;
  key.g = key.f + key.n / 8 * key.small_bits;
  key.big_f = key.g + key.n / 8 * key.small_bits;
  pqfpga_ring ring;
  pqfpga_ring_init(&ring, Q, logn, ROOT, ROOT_LOG_ORDER);
  workspace work;
  const pqfpga_polynomial a = {work.first.residues, NULL};
  const pqfpga_polynomial h = {work.second.residues, NULL};

  // h = g / f, and G = hF, modulo q.
  uint32_t forbidden = evaluate_section(&ring, key.f, key.small_bits, &a);
  forbidden |= evaluate_section(&ring, key.g, key.small_bits, &h);
  uint32_t singular = 0;
  for (size_t i = 0; i < key.n; i++) {
    singular |= pqfpga_mask_below(a.narrow[i], 1);
    const uint32_t inverse = pqfpga_ring_invert(&ring, a.narrow[i]);
    h.narrow[i] = (uint16_t)pqfpga_ring_multiply(&ring, h.narrow[i], inverse);
  }
  forbidden |= evaluate_section(&ring, key.big_f, BIG_BITS, &a);
  for (size_t i = 0; i < key.n; i++) {
    a.narrow[i] = (uint16_t)pqfpga_ring_multiply(&ring, a.narrow[i], h.narrow[i]);
  }
  pqfpga_ring_interpolate(&ring, &a);
  if (public_key != NULL) {
    pqfpga_ring_interpolate(&ring, &h);
    encode_public_key(logn, h.narrow, public_key);
  }
  const uint32_t too_large = centre_big_g(&work, key.n);
  const uint32_t unsolved = equation_faults(&key, &work);
  pqfpga_wipe(&work, sizeof work);

  // The earliest fault wins, as in falcon_expand_privkey.
  uint32_t status = pqfpga_status_if(unsolved, PQFPGA_KEY_EQUATION, PQFPGA_OK);
  status = pqfpga_status_if(too_large, PQFPGA_KEY_G_RANGE, status);
  status = pqfpga_status_if(singular, PQFPGA_KEY_NOT_INVERTIBLE, status);
  return pqfpga_status_if(forbidden, PQFPGA_KEY_COEFFICIENT, status);
}

// The expanded key is in floating point, so only a signature shows that the two belong together.
uint32_t pqfpga_falcon_check_public_key(uint32_t logn, const uint8_t *public_key,
                                        const uint8_t *expanded_key) {
  (void)expanded_key;
  if (public_key[0] != logn) {
    return PQFPGA_KEY_HEADER;
  }
  for (size_t i = 0; i < (size_t)1 << logn; i++) {
    if (field(public_key + 1, i, H_BITS) >= Q) {
      return PQFPGA_KEY_COEFFICIENT;
    }
  }
  return PQFPGA_OK;
}
