// One Gaussian sample: the number of entries of a table that are above a draw of 78 bits.
//
// Each entry is shorter than the one before it. So the draw's leading zeros settle every comparison
// but one, and only that entry is read. The time is the same for every draw.
#ifndef PQFPGA_HAWK_SIGN_GAUSS_HPP
#define PQFPGA_HAWK_SIGN_GAUSS_HPP

#include <stdint.h>

#include "common/twiddle_rom.hpp"
#include "common/widths.hpp"
#include "hawk/params.hpp"
#include "hawk/tables.hpp"

namespace hawk {

// A draw and an entry are high * 2^63 + low.
constexpr uint32_t GAUSS_LOW_BITS = 63;
constexpr uint32_t GAUSS_ROWS = 6;

constexpr uint32_t entry_bits(uint32_t row, uint32_t k) {
  uint32_t bits = GAUSS_HIGH[row][k] != 0 ? GAUSS_LOW_BITS : 0;
  for (uint64_t top = bits != 0 ? GAUSS_HIGH[row][k] : GAUSS_LOW[row][k]; top != 0; top >>= 1) {
    bits++;
  }
  return bits;
}

// Whether a draw is no longer than the entry after entry K, and so below that one.
template <uint32_t ROW, uint32_t K> bool is_clearly_below(uint32_t high, uint64_t low) {
#pragma HLS inline
  constexpr uint32_t OWN_BITS = entry_bits(ROW, K);
  constexpr uint32_t BITS = entry_bits(ROW, K + 1);
  static_assert(BITS < OWN_BITS || BITS == 0, "each entry must be shorter than the last");
  constexpr uint32_t OF_LOW = BITS < GAUSS_LOW_BITS ? BITS : GAUSS_LOW_BITS;
  return OWN_BITS != 0 && (high >> (BITS - OF_LOW) | low >> OF_LOW) == 0;
}

// Of how many of COUNT entries from FIRST that is true. They are the first ones, so each turns the
// count from its own number into the next, which takes no adder.
template <uint32_t COUNT, uint32_t FIRST = 0> struct ClearlyAbove {
  static uint32_t of(uint32_t logn, bool odd, uint32_t high, uint64_t low) {
#pragma HLS inline
    return ClearlyAbove<COUNT / 2, FIRST>::of(logn, odd, high, low) ^
           ClearlyAbove<COUNT - COUNT / 2, FIRST + COUNT / 2>::of(logn, odd, high, low);
  }
};

template <uint32_t K> struct ClearlyAbove<1, K> {
  static uint32_t of(uint32_t logn, bool odd, uint32_t high, uint64_t low) {
#pragma HLS inline
    const uint32_t if_even = of_parity<0>(logn, high, low);
    const uint32_t if_odd = of_parity<1>(logn, high, low);
    return (odd ? if_odd : if_even) != 0 ? K ^ (K + 1) : 0;
  }

  template <uint32_t ODD> static uint32_t of_parity(uint32_t logn, uint32_t high, uint64_t low) {
#pragma HLS inline
    return by_degree(logn, is_clearly_below<ODD, K>(high, low),
                     is_clearly_below<2 + ODD, K>(high, low),
                     is_clearly_below<4 + ODD, K>(high, low));
  }
};

// The tables as ROMs, with entry k of a row at GAUSS_STRIDE * row + k.
constexpr uint32_t GAUSS_STRIDE = 16;
constexpr uint32_t GAUSS_ROOM = 8 * GAUSS_STRIDE;

template <typename Entry>
constexpr Entry entry_or_zero(const Entry (&table)[GAUSS_ROWS][GAUSS_ENTRIES], uint32_t row,
                              uint32_t k) {
  return row < GAUSS_ROWS && k < GAUSS_ENTRIES ? table[row][k] : 0;
}

struct GaussHighs {
  static constexpr uint16_t entry(uint32_t at) {
    return entry_or_zero(GAUSS_HIGH, at / GAUSS_STRIDE, at % GAUSS_STRIDE);
  }
};

struct GaussLows {
  static constexpr uint64_t entry(uint32_t at) {
    return entry_or_zero(GAUSS_LOW, at / GAUSS_STRIDE, at % GAUSS_STRIDE);
  }
};

struct Sample {
  int32_t value;
  uint32_t square;
};

// The top bit of `low_word` is the sign, and that of `high_word` is unused.
inline Sample gauss_sample(uint32_t logn, bool odd, uint16_t high_word, uint64_t low_word) {
#pragma HLS inline
  const uint32_t high = low_bits<15>(high_word);
  const uint64_t low = low_bits<GAUSS_LOW_BITS>(low_word);
  const uint32_t k = fits<4>(ClearlyAbove<GAUSS_ENTRIES - 1>::of(logn, odd, high, low));
  const uint32_t at = GAUSS_STRIDE * (low_bits<2>(logn) << 1 | (odd ? 1 : 0)) | k;
  const uint32_t entry_high = TwiddleRom<GaussHighs, GAUSS_ROOM>::read(at);
  const uint64_t entry_low = TwiddleRom<GaussLows, GAUSS_ROOM>::read(at);
  const bool low_is_below = low < entry_low;
  const bool is_below = (high << 1) < (entry_high << 1 | (low_is_below ? 1 : 0));
  // Both outcomes are made while the entry is read, so that no adder follows the comparison.
  const bool is_negative = low_word >> GAUSS_LOW_BITS != 0;
  const int32_t nearer = static_cast<int32_t>(k << 1 | (odd ? 1 : 0));
  const int32_t if_not_below = is_negative ? -nearer : nearer;
  const int32_t if_below = if_not_below + (is_negative ? -2 : 2);
  const int32_t value = fits_signed<6>(is_below ? if_below : if_not_below);
  return {value, fits<10>(static_cast<uint32_t>(value * value))};
}

} // namespace hawk

#endif
