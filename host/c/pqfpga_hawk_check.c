// What software can check of a HAWK secret key, which is kgseed, F and G modulo 2, and hpub. No
// branch and no address depends on the key.
#include "pqfpga_hawk_parts.h"
#include "pqfpga_secrets.h"

enum { STREAMS = 4, MAX_WORDS = (1 << PQFPGA_HAWK_MAX_LOGN) / 32 };

// Set a bit for each odd coefficient of f, and then of g. A coefficient is the number of ones in
// its field less an even number. The fields are cut from the streams' 64-bit words, taken in turn.
static void expand_parities(uint32_t logn, const uint8_t *kgseed, uint32_t odd[2 * MAX_WORDS]) {
  const uint32_t log_field_bits = logn - 6;
  const uint32_t words = (2u << logn << log_field_bits) / 64;
  pqfpga_shake shake;
  uint8_t drawn[8];
  pqfpga_wipe(odd, sizeof *odd * 2 * MAX_WORDS);
  for (uint32_t stream = 0; stream < STREAMS; stream++) {
    const uint8_t number = (uint8_t)stream;
    pqfpga_shake256_init(&shake);
    pqfpga_shake_update(&shake, kgseed, PQFPGA_HAWK_KEYGEN_UNIT_BYTES(logn));
    pqfpga_shake_update(&shake, &number, 1);
    for (uint32_t word = stream; word < words; word += STREAMS) {
      pqfpga_shake_read(&shake, drawn, sizeof drawn);
      for (uint32_t bit = 0; bit < 64; bit++) {
        const uint32_t field = (64 * word + bit) >> log_field_bits;
        odd[field / 32] ^= ((uint32_t)drawn[bit / 8] >> bit % 8 & 1) << field % 32;
      }
    }
  }
  pqfpga_wipe(&shake, sizeof shake);
  pqfpga_wipe(drawn, sizeof drawn);
}

static uint32_t mask_of_bit(const uint32_t *words, uint32_t bit) {
  return pqfpga_mask_below(0, words[bit / 32] >> bit % 32 & 1);
}

static uint32_t word_at(const uint8_t *bytes, size_t word) {
  const uint8_t *first = bytes + 4 * word;
  return first[0] | (uint32_t)first[1] << 8 | (uint32_t)first[2] << 16 | (uint32_t)first[3] << 24;
}

// That f G + g F is 1 modulo 2, by Horner's rule. Signs vanish, so a product with x is a rotation.
// NOLINTBEGIN(readability-non-const-parameter): other families write the public key
uint32_t pqfpga_hawk_check_secret_key(uint32_t logn, const uint8_t *secret_key,
                                      uint8_t *public_key) {
  // NOLINTEND(readability-non-const-parameter)
  (void)public_key;
  const uint32_t n = 1u << logn;
  const size_t words = n / 32;
  const uint8_t *big_f = secret_key + PQFPGA_HAWK_KEYGEN_UNIT_BYTES(logn);
  const uint8_t *big_g = big_f + n / 8;
  uint32_t odd[2 * MAX_WORDS];
  uint32_t sum[MAX_WORDS];
  expand_parities(logn, secret_key, odd);
  pqfpga_wipe(sum, sizeof sum);
  for (uint32_t i = n; i-- != 0;) {
    const uint32_t if_f = mask_of_bit(odd, i);
    const uint32_t if_g = mask_of_bit(odd, n + i);
    uint32_t carry = sum[words - 1] >> 31;
    for (size_t word = 0; word < words; word++) {
      const uint32_t rotated = sum[word] << 1 | carry;
      carry = sum[word] >> 31;
      sum[word] = rotated ^ (word_at(big_g, word) & if_f) ^ (word_at(big_f, word) & if_g);
    }
  }
  uint32_t difference = sum[0] ^ 1;
  for (size_t word = 1; word < words; word++) {
    difference |= sum[word];
  }
  pqfpga_wipe(odd, sizeof odd);
  pqfpga_wipe(sum, sizeof sum);
  return pqfpga_status_if(difference, PQFPGA_KEY_PARITY, PQFPGA_OK);
}

// That kgseed is one of the seed's candidates. Only a key generation could tell that it is the
// first to pass. The time shows its number, as the IP's does.
uint32_t pqfpga_hawk_check_seed(uint32_t logn, pqfpga_span seed, const uint8_t *secret_key) {
  const size_t unit_bytes = PQFPGA_HAWK_KEYGEN_UNIT_BYTES(logn);
  uint8_t drawn[PQFPGA_HAWK_KEYGEN_UNIT_BYTES(PQFPGA_HAWK_MAX_LOGN)];
  pqfpga_shake shake;
  pqfpga_shake256_init(&shake);
  pqfpga_shake_update(&shake, seed.bytes, seed.count);
  uint32_t difference = 1;
  for (size_t number = 0; number < PQFPGA_HAWK_MAX_CANDIDATES && difference != 0; number++) {
    const bool is_given = number * unit_bytes < seed.count;
    if (!is_given) {
      pqfpga_shake_read(&shake, drawn, unit_bytes);
    }
    const uint8_t *unit = is_given ? seed.bytes + number * unit_bytes : drawn;
    difference = pqfpga_difference(unit, secret_key, unit_bytes);
  }
  pqfpga_wipe(&shake, sizeof shake);
  pqfpga_wipe(drawn, sizeof drawn);
  return pqfpga_status_if(difference, PQFPGA_ERROR_KEY_MISMATCH, PQFPGA_OK);
}

uint32_t pqfpga_hawk_check_pair(uint32_t logn, const uint8_t *secret_key,
                                const uint8_t *public_key) {
  const pqfpga_span key = {public_key, PQFPGA_HAWK_PUBLIC_KEY_BYTES(logn)};
  uint8_t hpub[PQFPGA_MAX_SUFFIX_BYTES];
  const size_t bytes = pqfpga_hawk_hpub_of(logn, key, hpub);
  const uint8_t *stated = secret_key + PQFPGA_HAWK_SECRET_KEY_BYTES(logn) - bytes;
  return pqfpga_status_if(pqfpga_difference(hpub, stated, bytes), PQFPGA_ERROR_KEY_MISMATCH,
                          PQFPGA_OK);
}
