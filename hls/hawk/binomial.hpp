// The coefficients of f and g, from the words of a kgseed's four streams.
//
// Stream j is SHAKE256(kgseed || j). Their words take turns, and are cut into fields of
// binomial_bits. A coefficient is the number of ones in its field, less half the field's width. The
// first n are f, and the next n are g.
#ifndef PQFPGA_HAWK_BINOMIAL_HPP
#define PQFPGA_HAWK_BINOMIAL_HPP

#include <stdint.h>

#include "common/widths.hpp"
#include "hawk/params.hpp"

namespace hawk {

constexpr uint32_t BINOMIAL_STREAMS = 4;
constexpr uint32_t BINOMIAL_BITS = 5; // of a coefficient, with its sign: it is -8 to 8

constexpr uint32_t binomials_in_word(uint32_t logn) { return by_degree(logn, 16, 8, 4); }
// Of each stream, for f and g together.
constexpr uint32_t binomial_stream_words(uint32_t logn) { return by_degree(logn, 8, 32, 128); }

// The ones among the low four bits. Each bit of the count is one LUT.
inline uint32_t ones_in_nibble(uint64_t bits) {
#pragma HLS inline
  const bool a = (bits & 1) != 0;
  const bool b = (bits & 2) != 0;
  const bool c = (bits & 4) != 0;
  const bool d = (bits & 8) != 0;
  const bool odd = (a != b) != (c != d);
  const bool two_or_three = ((a && b) != (c && d)) != (a != b && c != d);
  const bool four = a && b && c && d;
  return (odd ? 1U : 0U) | (two_or_three ? 2U : 0U) | (four ? 4U : 0U);
}

// The coefficient whose field is the low binomial_bits of `bits`. The bits above it are ignored.
inline int8_t binomial_coefficient(uint32_t logn, uint64_t bits) {
#pragma HLS inline
  const uint32_t of_4 = ones_in_nibble(bits);
  const uint32_t of_8 = of_4 + ones_in_nibble(bits >> 4);
  const uint32_t of_16 = of_8 + (ones_in_nibble(bits >> 8) + ones_in_nibble(bits >> 12));
  const uint32_t ones = fits<5>(by_degree(logn, of_4, of_8, of_16));
  return static_cast<int8_t>(
      fits_signed<BINOMIAL_BITS>(static_cast<int32_t>(ones - by_degree(logn, 2, 4, 8))));
}

// Coefficient `index` of a word, which is below binomials_in_word.
inline int8_t binomial_of_word(uint32_t logn, uint64_t word, uint32_t index) {
#pragma HLS inline
  const uint32_t nibble = by_degree(logn, index, 2 * index, 4 * index);
  return binomial_coefficient(logn, word >> 4 * wrap<4>(nibble));
}

} // namespace hawk

#endif
