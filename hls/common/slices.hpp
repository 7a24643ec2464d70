// Polynomials modulo x^256 + 1 as they move, whatever the modulus of their coefficients.
//
// A *slice* is the coefficients that move in one cycle: a Pair, or a Quad.
//
// It has two *sides*, each a coefficient or a pair of neighbours. In order, the second side follows
// the first. Paired *by halves*, as the outer layer of an NTT has them, it is 128 places on.
#ifndef PQFPGA_COMMON_SLICES_HPP
#define PQFPGA_COMMON_SLICES_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/widths.hpp"

namespace ring {

constexpr uint32_t N = 256;
constexpr uint32_t PAIRS = N / 2;

// Coefficients 2i and 2i + 1 of a polynomial. In an NTT stage of span s they are j and j + s, where
// j / s is even.
struct Pair {
  static constexpr uint32_t WIDTH = 2;
  int32_t even;
  int32_t odd;

  // For common/ntt_stage.hpp.
  int32_t first() const { return even; }
  int32_t second() const { return odd; }

  uint64_t packed() const {
#pragma HLS inline
    return static_cast<uint32_t>(even) | uint64_t{static_cast<uint32_t>(odd)} << 32;
  }

  static Pair unpacked(uint64_t word) {
#pragma HLS inline
    return {static_cast<int32_t>(word), static_cast<int32_t>(word >> 32)};
  }
};

using PairStream = hls::stream<Pair>;

using ::fits_signed;
using ::wrap_signed;

template <uint32_t BITS> Pair fits_signed(const Pair &pair) {
#pragma HLS inline
  return {fits_signed<BITS>(pair.even), fits_signed<BITS>(pair.odd)};
}

template <uint32_t BITS> Pair wrap_signed(const Pair &pair) {
#pragma HLS inline
  return {wrap_signed<BITS>(pair.even), wrap_signed<BITS>(pair.odd)};
}

struct Quad {
  static constexpr uint32_t WIDTH = 4;
  Pair low;
  Pair high;

  // For common/ntt_stage.hpp.
  struct Words {
    uint64_t low;
    uint64_t high;
  };

  Pair first() const { return low; }
  Pair second() const { return high; }

  Words packed() const {
#pragma HLS inline
    return {low.packed(), high.packed()};
  }

  static Quad unpacked(const Words &words) {
#pragma HLS inline
    return {Pair::unpacked(words.low), Pair::unpacked(words.high)};
  }
};

template <typename Slice> using Side = decltype(Slice{}.first());

// These take their index from an unrolled loop.

inline Pair pair_of(const Pair &pair, uint32_t /*index*/) {
#pragma HLS inline
  return pair;
}

inline Pair pair_of(const Quad &quad, uint32_t index) {
#pragma HLS inline
  return index == 0 ? quad.first() : quad.second();
}

template <typename Slice> int32_t coefficient(const Slice &slice, uint32_t index) {
#pragma HLS inline
  const Pair pair = pair_of(slice, index / 2);
  return index % 2 == 0 ? pair.first() : pair.second();
}

inline void set_coefficient(Pair &pair, uint32_t index, int32_t value) {
#pragma HLS inline
  if (index == 0) {
    pair.even = value;
  } else {
    pair.odd = value;
  }
}

inline void set_coefficient(Quad &quad, uint32_t index, int32_t value) {
#pragma HLS inline
  if (index < 2) {
    set_coefficient(quad.low, index, value);
  } else {
    set_coefficient(quad.high, index - 2, value);
  }
}

// Drops the first pair of a slice, and appends another.
inline Pair shifted_in(const Pair & /*slice*/, const Pair &pair) {
#pragma HLS inline
  return pair;
}

inline Quad shifted_in(const Quad &slice, const Pair &pair) {
#pragma HLS inline
  return {slice.high, pair};
}

template <uint32_t BITS> Quad fits_signed(const Quad &quad) {
#pragma HLS inline
  return {fits_signed<BITS>(quad.low), fits_signed<BITS>(quad.high)};
}

using ::fits;

template <uint32_t BITS> Pair fits(const Pair &pair) {
#pragma HLS inline
  return {fits<BITS>(pair.even), fits<BITS>(pair.odd)};
}

template <uint32_t BITS> Quad fits(const Quad &quad) {
#pragma HLS inline
  return {fits<BITS>(quad.low), fits<BITS>(quad.high)};
}

// Two banks of RAM can take a slice in either pairing and give it in the other, since the sides
// of both lie in different banks.
struct Place {
  bool bank;
  uint16_t row;
};

// The place of the first (0) or the second (1) side of slice `step` of a vector.
template <bool BY_HALVES, typename Slice, uint32_t ROWS>
Place place_of(uint32_t step, uint32_t side) {
#pragma HLS inline
  constexpr uint32_t STEPS = N / Slice::WIDTH;
  const uint32_t i = BY_HALVES ? step % STEPS | side * STEPS : step % STEPS * 2 | side;
  return {((i ^ i / STEPS) & 1) != 0, static_cast<uint16_t>((step & (ROWS - STEPS)) | i / 2)};
}

template <typename Slice> Slice with_sides_swapped(const Slice &slice, bool swaps) {
#pragma HLS inline
  Slice result = slice;
  if (swaps) {
    result = {slice.second(), slice.first()};
  }
  return result;
}

// ROWS is a power of two, and whole polynomials.
template <bool BY_HALVES, typename Slice, uint32_t ROWS>
void bank_slice(const Slice &slice, uint32_t step, Side<Slice> (&banks)[2][ROWS]) {
#pragma HLS inline
  const Place first = place_of<BY_HALVES, Slice, ROWS>(step, 0);
  const Place second = place_of<BY_HALVES, Slice, ROWS>(step, 1);
  const Slice by_bank = with_sides_swapped(slice, first.bank);
  banks[0][first.bank ? second.row : first.row] = by_bank.first();
  banks[1][first.bank ? first.row : second.row] = by_bank.second();
}

template <bool BY_HALVES, typename Slice, uint32_t ROWS>
Slice banked_slice(const Side<Slice> (&banks)[2][ROWS], uint32_t step) {
#pragma HLS inline
  const Place first = place_of<BY_HALVES, Slice, ROWS>(step, 0);
  const Place second = place_of<BY_HALVES, Slice, ROWS>(step, 1);
  const Slice by_bank = {banks[0][first.bank ? second.row : first.row],
                         banks[1][first.bank ? first.row : second.row]};
  return with_sides_swapped(by_bank, first.bank);
}

} // namespace ring

#endif
