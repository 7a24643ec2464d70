// HAWK's parameters. `logn` is 8, 9 or 10: check_call refuses every other value, so two of its bits
// tell them apart. Each function is a choice among constants, and takes no adder.
#ifndef PQFPGA_HAWK_PARAMS_HPP
#define PQFPGA_HAWK_PARAMS_HPP

#include <stdint.h>

#include "common/bus.hpp"
#include "hawk/interface.hpp"

namespace hawk {

constexpr uint32_t MIN_LOGN = 8;
constexpr uint32_t MAX_LOGN = 10;
constexpr uint32_t MAX_N = 1U << MAX_LOGN;

constexpr uint32_t HM_WORDS = HM_BYTES / 8;
constexpr uint32_t SAMPLER_SEED_BYTES = 40;

constexpr uint32_t by_degree(uint32_t logn, uint32_t of_256, uint32_t of_512, uint32_t of_1024) {
  return (logn & 2) != 0 ? of_1024 : (logn & 1) != 0 ? of_512 : of_256;
}

constexpr uint32_t degree(uint32_t logn) { return by_degree(logn, 256, 512, 1024); }
constexpr uint32_t bit_words(uint32_t logn) { return by_degree(logn, 4, 8, 16); } // of n bits

constexpr uint32_t kgseed_bytes(uint32_t logn) {
  return by_degree(logn, KEYGEN_UNIT_BYTES_256, KEYGEN_UNIT_BYTES_512, KEYGEN_UNIT_BYTES_1024);
}
constexpr uint32_t signing_unit_bytes(uint32_t logn) {
  return by_degree(logn, SIGNING_UNIT_BYTES_256, SIGNING_UNIT_BYTES_512, SIGNING_UNIT_BYTES_1024);
}
constexpr uint32_t hpub_bytes(uint32_t logn) {
  return by_degree(logn, HPUB_BYTES_256, HPUB_BYTES_512, HPUB_BYTES_1024);
}
constexpr uint32_t salt_bytes(uint32_t logn) { return by_degree(logn, 14, 24, 40); }
constexpr uint32_t public_key_bytes(uint32_t logn) {
  return by_degree(logn, PUBLIC_KEY_BYTES_256, PUBLIC_KEY_BYTES_512, PUBLIC_KEY_BYTES_1024);
}
constexpr uint32_t secret_key_bytes(uint32_t logn) {
  return by_degree(logn, SECRET_KEY_BYTES_256, SECRET_KEY_BYTES_512, SECRET_KEY_BYTES_1024);
}
constexpr uint32_t signature_bytes(uint32_t logn) {
  return by_degree(logn, SIGNATURE_BYTES_256, SIGNATURE_BYTES_512, SIGNATURE_BYTES_1024);
}

constexpr uint32_t kgseed_words(uint32_t logn) { return kgseed_bytes(logn) / 8; }
constexpr uint32_t hpub_words(uint32_t logn) { return hpub_bytes(logn) / 8; }
constexpr uint32_t secret_key_words(uint32_t logn) { return secret_key_bytes(logn) / 8; }
constexpr uint32_t salt_words(uint32_t logn) {
  return by_degree(logn, words_for(salt_bytes(8)), words_for(salt_bytes(9)),
                   words_for(salt_bytes(10)));
}
constexpr uint32_t public_words(uint32_t logn) {
  return by_degree(logn, words_for(PUBLIC_KEY_BYTES_256), words_for(PUBLIC_KEY_BYTES_512),
                   words_for(PUBLIC_KEY_BYTES_1024));
}
constexpr uint32_t signature_words(uint32_t logn) {
  return by_degree(logn, words_for(SIGNATURE_BYTES_256), words_for(SIGNATURE_BYTES_512),
                   words_for(SIGNATURE_BYTES_1024));
}

// A coefficient of f or g is the number of ones among so many bits, less half of them.
constexpr uint32_t binomial_bits(uint32_t logn) { return by_degree(logn, 4, 8, 16); }
constexpr uint32_t fg_norm_min(uint32_t logn) { return by_degree(logn, 556, 2080, 7981); }
constexpr uint32_t beta_max(uint32_t logn) { return by_degree(logn, 17179869, 4294967, 1431655); }
constexpr uint32_t norm_bound(uint32_t logn) { return by_degree(logn, 2223, 8317, 20218); }

// A Golomb-Rice code stores `low` bits of a value plainly, and holds -2^high to 2^high - 1.
constexpr uint32_t low_q00(uint32_t logn) { return by_degree(logn, 5, 5, 6); }
constexpr uint32_t high_q00(uint32_t logn) { return by_degree(logn, 9, 9, 10); }
constexpr uint32_t low_q01(uint32_t logn) { return by_degree(logn, 8, 9, 10); }
constexpr uint32_t high_q01(uint32_t logn) { return by_degree(logn, 11, 12, 14); }
constexpr uint32_t low_s1(uint32_t logn) { return by_degree(logn, 5, 5, 6); }
constexpr uint32_t high_s1(uint32_t logn) { return by_degree(logn, 9, 9, 10); }
// The low bits of q00's constant term, which follow the code of q00.
constexpr uint32_t constant_rest_bits(uint32_t logn) { return by_degree(logn, 7, 7, 6); }
// Bounds of the same kind, on what is never stored.
constexpr uint32_t high_q11(uint32_t logn) { return by_degree(logn, 13, 15, 17); }
constexpr uint32_t high_s0(uint32_t logn) { return by_degree(logn, 12, 13, 14); }

constexpr bool sizes_agree(uint32_t logn) {
  return degree(logn) == 1U << logn && 64 * bit_words(logn) == degree(logn) &&
         constant_rest_bits(logn) + high_q00(logn) == 16 &&
         signing_unit_bytes(logn) == salt_bytes(logn) + SAMPLER_SEED_BYTES &&
         secret_key_bytes(logn) == kgseed_bytes(logn) + degree(logn) / 4 + hpub_bytes(logn);
}
static_assert(sizes_agree(8) && sizes_agree(9) && sizes_agree(10), "a size is not its formula's");

} // namespace hawk

#endif
