// HAETAE's parameters. `mode` is 2, 3 or 5: check_call refuses every other value, so two of its
// bits tell them apart. Each function is a choice among constants, and takes no adder.
#ifndef PQFPGA_HAETAE_PARAMS_HPP
#define PQFPGA_HAETAE_PARAMS_HPP

#include <stdint.h>

#include "common/bus.hpp"
#include "common/slices.hpp"
#include "haetae/interface.hpp"

namespace haetae {

using namespace ring;

constexpr int32_t Q = 64513;

constexpr uint32_t MAX_ROWS = 4;
constexpr uint32_t MAX_COLUMNS = 7;
constexpr uint32_t MAX_MASK_ROWS = MAX_ROWS + MAX_COLUMNS;

constexpr uint32_t SEED_WORDS = SEED_BYTES / 8; // of the seed, rho, kappa and rnd
constexpr uint32_t DIGEST_WORDS = MU_BYTES / 8; // of sigma, mu and lambda
constexpr uint32_t BIT_WORDS = N / 64;          // of a polynomial of bits: c or p
constexpr uint32_t MAX_PUBLIC_KEY_WORDS = PUBLIC_KEY_BYTES_5 / 8;

constexpr bool is_mode_5(uint32_t mode) { return (mode & 4) != 0; }

constexpr uint32_t by_mode(uint32_t mode, uint32_t of_2, uint32_t of_3, uint32_t of_5) {
  return is_mode_5(mode) ? of_5 : (mode & 1) != 0 ? of_3 : of_2;
}

constexpr uint32_t rows(uint32_t mode) { return by_mode(mode, 2, 3, 4); }       // k
constexpr uint32_t columns(uint32_t mode) { return by_mode(mode, 4, 6, 7); }    // l
constexpr uint32_t mask_rows(uint32_t mode) { return by_mode(mode, 6, 9, 11); } // d
constexpr uint32_t g_columns(uint32_t mode) { return by_mode(mode, 3, 5, 6); }  // the rows of s1
constexpr uint32_t g_entries(uint32_t mode) { return by_mode(mode, 2 * 3, 3 * 5, 4 * 6); }
// Mode 5 does not round its public key, and has no vector a.
constexpr uint32_t a_rows(uint32_t mode) { return by_mode(mode, 2, 3, 0); }
constexpr uint32_t tau(uint32_t mode) { return by_mode(mode, 58, 80, 128); }
constexpr uint32_t alpha(uint32_t mode) { return by_mode(mode, 512, 512, 256); }
constexpr uint32_t buckets(uint32_t mode) { return by_mode(mode, 252, 252, 504); } // H

constexpr uint32_t score_bound(uint32_t mode) { return by_mode(mode, 611098, 852505, 778065); }
// The squares of B0, B1 and B2: the bounds on a mask, on a response, and of verification.
constexpr uint32_t b0_squared(uint32_t mode) {
  return by_mode(mode, 96944109, 335438492, 499239142);
}
constexpr uint32_t b1_squared(uint32_t mode) {
  return by_mode(mode, 96805527, 335171879, 498849991);
}
constexpr uint32_t b2_squared(uint32_t mode) {
  return by_mode(mode, 163265017, 479901314, 597386433);
}
// The length to which a mask is scaled, with 13 fractional bits.
constexpr uint32_t radius(uint32_t mode) { return by_mode(mode, 80658615, 150036340, 183039289); }

// The largest high part of z, and the largest hint, that a signature can hold.
constexpr uint32_t high_reach(uint32_t mode) { return by_mode(mode, 6, 8, 9); }
constexpr uint32_t hint_reach(uint32_t mode) { return by_mode(mode, 6, 8, 16); }
// What a signature's two length bytes count from, and the bytes that both streams may take.
constexpr uint32_t high_base(uint32_t mode) { return by_mode(mode, 132, 376, 501); }
constexpr uint32_t hint_base(uint32_t mode) { return by_mode(mode, 7, 127, 358); }
constexpr uint32_t stream_room(uint32_t mode) { return by_mode(mode, 416, 779, 1122); }

// Bits of a packed coefficient.
constexpr uint32_t S1_BITS = 2;
constexpr uint32_t s2_bits(uint32_t mode) { return by_mode(mode, 3, 3, 2); }
constexpr uint32_t t_bits(uint32_t mode) { return by_mode(mode, 15, 15, 16); }

// Words of the parts of keys and signatures.
constexpr uint32_t t_words(uint32_t mode) { return by_mode(mode, 2 * 60, 3 * 60, 4 * 64); }
constexpr uint32_t s1_words(uint32_t mode) { return by_mode(mode, 3 * 8, 5 * 8, 6 * 8); }
constexpr uint32_t s2_words(uint32_t mode) { return by_mode(mode, 2 * 12, 3 * 12, 4 * 8); }
constexpr uint32_t low_words(uint32_t mode) { return by_mode(mode, 4 * 32, 6 * 32, 7 * 32); }

constexpr uint32_t public_key_bytes(uint32_t mode) {
  return by_mode(mode, PUBLIC_KEY_BYTES_2, PUBLIC_KEY_BYTES_3, PUBLIC_KEY_BYTES_5);
}
constexpr uint32_t secret_key_bytes(uint32_t mode) {
  return by_mode(mode, SECRET_KEY_BYTES_2, SECRET_KEY_BYTES_3, SECRET_KEY_BYTES_5);
}
constexpr uint32_t key_pair_bytes(uint32_t mode) {
  return by_mode(mode, PUBLIC_KEY_BYTES_2 + SECRET_KEY_BYTES_2,
                 PUBLIC_KEY_BYTES_3 + SECRET_KEY_BYTES_3, PUBLIC_KEY_BYTES_5 + SECRET_KEY_BYTES_5);
}
constexpr uint32_t signature_bytes(uint32_t mode) {
  return by_mode(mode, SIGNATURE_BYTES_2, SIGNATURE_BYTES_3, SIGNATURE_BYTES_5);
}
constexpr uint32_t signature_words(uint32_t mode) {
  return by_mode(mode, words_for(SIGNATURE_BYTES_2), words_for(SIGNATURE_BYTES_3),
                 words_for(SIGNATURE_BYTES_5));
}

constexpr bool sizes_agree(uint32_t mode) {
  const uint32_t k = rows(mode);
  const uint32_t l = columns(mode);
  return mask_rows(mode) == k + l && g_columns(mode) == l - 1 && g_entries(mode) == k * (l - 1) &&
         alpha(mode) * buckets(mode) == 2 * Q - 2 &&
         t_words(mode) == k * t_bits(mode) * BIT_WORDS &&
         s1_words(mode) == (l - 1) * S1_BITS * BIT_WORDS &&
         s2_words(mode) == k * s2_bits(mode) * BIT_WORDS && low_words(mode) == l * N / 8 &&
         public_key_bytes(mode) == SEED_BYTES + 8 * t_words(mode) &&
         secret_key_bytes(mode) ==
             public_key_bytes(mode) + 8 * (s1_words(mode) + s2_words(mode)) + SEED_BYTES &&
         signature_bytes(mode) == 8 * (BIT_WORDS + low_words(mode)) + 2 + stream_room(mode);
}
static_assert(sizes_agree(2) && sizes_agree(3) && sizes_agree(5), "a size is not its formula's");

} // namespace haetae

#endif
