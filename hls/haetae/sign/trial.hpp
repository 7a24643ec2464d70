// One trial of the Gaussian sampler, exactly and without a branch.
#ifndef PQFPGA_HAETAE_SIGN_TRIAL_HPP
#define PQFPGA_HAETAE_SIGN_TRIAL_HPP

#include <stdint.h>

#include "common/twiddle_rom.hpp"
#include "common/wide_product.hpp"
#include "common/widths.hpp"
#include "haetae/sign/wide.hpp"
#include "haetae/tables.hpp"

namespace haetae {

constexpr uint32_t U_HIGH_BITS = 19;
constexpr uint32_t PROBABILITY_BITS = 48; // of V, and the fraction of P and of its argument
constexpr uint32_t SQUARE_BITS = 84;

// The random numbers of a trial.
struct Draw {
  uint64_t u_low;
  uint32_t u_high;
  uint64_t v;
  Wide f; // 72 bits

  // From the first 26 bytes of four words.
  static Draw of(uint64_t first, uint64_t second, uint64_t third, uint64_t fourth) {
#pragma HLS inline
    return {first,
            low_bits<U_HIGH_BITS>(static_cast<uint32_t>(second)),
            low_bits<PROBABILITY_BITS>(second >> 24 | third << 40),
            {low_bits<LIMB_BITS>(third >> 56 | fourth << 8), low_bits<HALF_BITS>(third >> 8)}};
  }
};

struct Trial {
  uint64_t magnitude;
  Wide square;
  bool accepted;
};

// The entries that decide bit BIT of x, by the bits above it. No U is above those past the end.
template <uint32_t BIT, bool IS_HIGH> struct Probes {
  static constexpr uint64_t entry(uint32_t above) {
    const uint32_t index = (2 * above + 1) * (1U << BIT) - 1;
    if (index >= GAUSS_ENTRIES) {
      return IS_HIGH ? (1U << U_HIGH_BITS) - 1 : ~uint64_t{0};
    }
    return IS_HIGH ? GAUSS_CDT_HIGH[index] : GAUSS_CDT_LOW[index];
  }
};

// A step of the binary search, with a ROM of its own. It appends bit BIT of x.
template <uint32_t BIT> uint32_t search_step(const Draw &draw, uint32_t above) {
#pragma HLS inline
  const uint64_t low = TwiddleRom<Probes<BIT, false>, (128 >> BIT)>::read(above);
  const uint64_t high = TwiddleRom<Probes<BIT, true>, (128 >> BIT)>::read(above);
  const uint32_t twice_u = 2 * fits<U_HIGH_BITS>(draw.u_high) | (low < draw.u_low ? 1 : 0);
  return 2 * above | (2 * fits<U_HIGH_BITS>(high) < twice_u ? 1 : 0);
}

// x: how many entries of the table are below U.
inline uint32_t whole_part(const Draw &draw) {
#pragma HLS inline
  const uint32_t two_bits = search_step<6>(draw, search_step<7>(draw, 0));
  const uint32_t four_bits = search_step<4>(draw, search_step<5>(draw, two_bits));
  const uint32_t six_bits = search_step<2>(draw, search_step<3>(draw, four_bits));
  return search_step<0>(draw, search_step<1>(draw, six_bits));
}

// Q - x^2 2^68, which is floor((2^73 x F + F^2) / 2^76).
inline Wide square_beyond(uint64_t x, const Wide &f) {
#pragma HLS inline
  const uint64_t f0 = limb(f, 0);
  const uint64_t f1 = limb(f, 1);
  const uint64_t f2 = limb(f, 2);
  const uint64_t first = 2 * wide_product(f0, f1) + (wide_product(f0, f0) >> LIMB_BITS);
  const uint64_t second = 2 * wide_product(f0, f2) + wide_product(f1, f1) + (first >> LIMB_BITS);
  const uint64_t third = 2 * (wide_product(f1, f2) + x * f0) + (second >> LIMB_BITS);
  const uint64_t fourth = wide_product(f2, f2) + 2 * (x * f1) + (third >> LIMB_BITS);
  const uint64_t fifth = 2 * (x * f2) + (fourth >> LIMB_BITS);
  return {fits<29>(fifth >> 4), low_bits<LIMB_BITS>(third) >> 4 |
                                    low_bits<LIMB_BITS>(fourth) << 20 | low_bits<4>(fifth) << 44};
}

// floor(n t / 2^48), for n of BITS with the sign, in limbs of 16 bits. No sum overflows, since t is
// below 0.66 * 2^48 and the result below 2^47 in magnitude.
template <uint32_t BITS> int64_t times_fraction(int64_t n, uint64_t t) {
#pragma HLS inline
  constexpr uint32_t TOP = BITS <= 32 ? 16 : 32;
  const uint64_t bits = static_cast<uint64_t>(n);
  uint64_t lower = wide_product(low_bits<16>(bits), t) >> 16;
  if (TOP == 32) {
    lower = (wide_product(low_bits<16>(bits >> 16), t) + lower) >> 16;
  }
  const int64_t upper = wide_product(fits_signed<BITS>(n) >> TOP, static_cast<int64_t>(t));
  return (upper + static_cast<int64_t>(lower)) >> (PROBABILITY_BITS - TOP);
}

constexpr uint32_t signed_bits_for(int64_t x) { return x == 0 ? 1 : 1 + signed_bits_for(x / 2); }

// Horner's rule down to coefficient I. It runs on -P, which turns each ceiling into a floor. The
// signs alternate, so no P is larger than its coefficient.
template <uint32_t I> int64_t negated_exp(uint64_t t) {
#pragma HLS inline
  constexpr int64_t COEFFICIENT = EXP_COEFFICIENTS[I];
  constexpr uint32_t BITS = signed_bits_for(EXP_COEFFICIENTS[I + 1]);
  return times_fraction<BITS>(negated_exp<I + 1>(t), t) - COEFFICIENT;
}

template <> inline int64_t negated_exp<EXP_DEGREE>(uint64_t /*t*/) {
#pragma HLS inline
  constexpr int64_t COEFFICIENT = EXP_COEFFICIENTS[EXP_DEGREE];
  return -COEFFICIENT;
}

inline Trial run_trial(const Draw &draw) {
#pragma HLS inline
  const uint64_t x = whole_part(draw);
  const Wide f = wrap_wide<72>(draw.f);
  const Wide beyond = square_beyond(x, f);
  const uint64_t t = fits<PROBABILITY_BITS>(((beyond.high << 20 | beyond.low >> 28) + 1) >> 1);

  Trial trial = {};
  trial.magnitude = (x << 56 | f.high << 32 | f.low >> 16) + (f.low >> 15 & 1);
  trial.square = {fits<SQUARE_BITS - HALF_BITS>(beyond.high + (x * x << 20)), beyond.low};
  const int64_t even_v = static_cast<int64_t>(fits<PROBABILITY_BITS>(draw.v) & ~uint64_t{1});
  const bool is_likely = fits_signed<PROBABILITY_BITS + 2>(even_v + negated_exp<0>(t)) < 0;
  // Zero has both signs, so it is accepted half as often.
  trial.accepted = is_likely & ((trial.magnitude != 0) | ((draw.v & 1) != 0));
  return trial;
}

} // namespace haetae

#endif
