// ML-DSA's parameters (FIPS 204, table 1). `level` is 44, 65 or 87: check_call refuses every other
// value, so two of its bits tell them apart.
#ifndef PQFPGA_MLDSA_PARAMS_HPP
#define PQFPGA_MLDSA_PARAMS_HPP

#include <stdint.h>

#include "common/bus.hpp"
#include "common/slices.hpp"
#include "common/widths.hpp"
#include "mldsa/interface.hpp"

namespace mldsa {

using namespace ring;

constexpr int32_t Q = 8380417;
constexpr uint32_t DROPPED_BITS = 13;
constexpr uint32_t T1_BITS = 10;

constexpr uint32_t MAX_ROWS = 8;
constexpr uint32_t MAX_COLUMNS = 7;
constexpr uint32_t VECTOR_PAIRS = MAX_ROWS * PAIRS;

constexpr uint32_t SEED_WORDS = SEED_BYTES / 8;                    // of xi, rho, K and rnd
constexpr uint32_t DIGEST_WORDS = MU_BYTES / 8;                    // of rho', rho'', tr and mu
constexpr uint32_t KEY_HEAD_WORDS = 2 * SEED_WORDS + DIGEST_WORDS; // rho, K and tr

constexpr uint32_t by_level(uint32_t level, uint32_t of_44, uint32_t of_65, uint32_t of_87) {
  return (level & 1) == 0 ? of_44 : (level & 2) == 0 ? of_65 : of_87;
}

constexpr uint32_t rows(uint32_t level) { return by_level(level, 4, 6, 8); }    // k
constexpr uint32_t columns(uint32_t level) { return by_level(level, 4, 5, 7); } // l
constexpr uint32_t entries(uint32_t level) { return by_level(level, 4 * 4, 6 * 5, 8 * 7); }
constexpr uint32_t secret_polynomials(uint32_t level) { return columns(level) + 2 * rows(level); }
constexpr uint32_t eta(uint32_t level) { return by_level(level, 2, 4, 2); }
constexpr uint32_t tau(uint32_t level) { return by_level(level, 39, 49, 60); }
constexpr uint32_t omega(uint32_t level) { return by_level(level, 80, 55, 75); }

constexpr uint32_t GAMMA1_44 = 1 << 17;
constexpr uint32_t GAMMA1_65_87 = 1 << 19;
constexpr uint32_t GAMMA2_44 = (Q - 1) / 88;
constexpr uint32_t GAMMA2_65_87 = (Q - 1) / 32;

constexpr uint32_t by_gamma(uint32_t level, uint32_t of_44, uint32_t of_65_87) {
  return (level & 1) == 0 ? of_44 : of_65_87;
}

constexpr uint32_t gamma1(uint32_t level) { return by_gamma(level, GAMMA1_44, GAMMA1_65_87); }
constexpr uint32_t gamma2(uint32_t level) { return by_gamma(level, GAMMA2_44, GAMMA2_65_87); }

// gamma - beta, with beta = tau eta, folded into one constant for each level.
constexpr uint32_t z_bound(uint32_t level) {
  return by_level(level, GAMMA1_44 - 39 * 2, GAMMA1_65_87 - 49 * 4, GAMMA1_65_87 - 60 * 2);
}
constexpr uint32_t low_bound(uint32_t level) {
  return by_level(level, GAMMA2_44 - 39 * 2, GAMMA2_65_87 - 49 * 4, GAMMA2_65_87 - 60 * 2);
}

// Bits of a packed coefficient. A polynomial takes four words for each.
constexpr uint32_t eta_bits(uint32_t level) { return by_level(level, 3, 4, 3); }
constexpr uint32_t z_bits(uint32_t level) { return by_gamma(level, 18, 20); }
constexpr uint32_t w1_bits(uint32_t level) { return by_gamma(level, 6, 4); }
constexpr uint32_t packed_words(uint32_t bits) { return bits * (N / 64); }

// Words of the parts of keys and signatures.
constexpr uint32_t s1_words(uint32_t level) { return by_level(level, 4 * 12, 5 * 16, 7 * 12); }
constexpr uint32_t short_words(uint32_t level) { return by_level(level, 8 * 12, 11 * 16, 15 * 12); }
constexpr uint32_t t1_words(uint32_t level) { return by_level(level, 4 * 40, 6 * 40, 8 * 40); }
constexpr uint32_t w1_words(uint32_t level) { return by_level(level, 4 * 24, 6 * 16, 8 * 16); }
constexpr uint32_t z_words(uint32_t level) { return by_level(level, 4 * 72, 5 * 80, 7 * 80); }
constexpr uint32_t commitment_words(uint32_t level) { return by_level(level, 4, 6, 8); }
constexpr uint32_t hint_words(uint32_t level) { return words_for(omega(level) + rows(level)); }

constexpr uint32_t public_key_bytes(uint32_t level) {
  return by_level(level, PUBLIC_KEY_BYTES_44, PUBLIC_KEY_BYTES_65, PUBLIC_KEY_BYTES_87);
}
constexpr uint32_t secret_key_bytes(uint32_t level) {
  return by_level(level, SECRET_KEY_BYTES_44, SECRET_KEY_BYTES_65, SECRET_KEY_BYTES_87);
}
constexpr uint32_t key_pair_bytes(uint32_t level) {
  return by_level(level, PUBLIC_KEY_BYTES_44 + SECRET_KEY_BYTES_44,
                  PUBLIC_KEY_BYTES_65 + SECRET_KEY_BYTES_65,
                  PUBLIC_KEY_BYTES_87 + SECRET_KEY_BYTES_87);
}
constexpr uint32_t expanded_key_bytes(uint32_t level) {
  return by_level(level, EXPANDED_KEY_BYTES_44, EXPANDED_KEY_BYTES_65, EXPANDED_KEY_BYTES_87);
}
constexpr uint32_t signature_bytes(uint32_t level) {
  return by_level(level, SIGNATURE_BYTES_44, SIGNATURE_BYTES_65, SIGNATURE_BYTES_87);
}

inline uint64_t expanded_tag(uint32_t level) {
#pragma HLS inline
  return EXPANDED_TAG | fits<8>(level);
}

constexpr bool is_expanded(uint32_t level, uint32_t key_bytes) {
  return key_bytes == expanded_key_bytes(level);
}

constexpr bool sizes_agree(uint32_t level) {
  const uint32_t k = rows(level);
  const uint32_t l = columns(level);
  const uint32_t beta = tau(level) * eta(level);
  return entries(level) == k * l && z_bound(level) == gamma1(level) - beta &&
         low_bound(level) == gamma2(level) - beta &&
         s1_words(level) == l * packed_words(eta_bits(level)) &&
         short_words(level) == (k + l) * packed_words(eta_bits(level)) &&
         t1_words(level) == k * packed_words(T1_BITS) &&
         w1_words(level) == k * packed_words(w1_bits(level)) &&
         z_words(level) == l * packed_words(z_bits(level)) &&
         public_key_bytes(level) == 8 * (SEED_WORDS + k * packed_words(T1_BITS)) &&
         secret_key_bytes(level) ==
             8 * (KEY_HEAD_WORDS + short_words(level) + k * packed_words(DROPPED_BITS)) &&
         expanded_key_bytes(level) ==
             8 * (2 + KEY_HEAD_WORDS + (secret_polynomials(level) + k * l) * PAIRS) &&
         signature_bytes(level) ==
             8 * (commitment_words(level) + z_words(level)) + omega(level) + k;
}
static_assert(sizes_agree(44) && sizes_agree(65) && sizes_agree(87), "a size is not its formula's");

} // namespace mldsa

#endif
