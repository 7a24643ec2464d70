// The small polynomials f, g, x0 and x1 on their way to the transform, four coefficients at a time.
#ifndef PQFPGA_HAWK_SIGN_SMALL_HPP
#define PQFPGA_HAWK_SIGN_SMALL_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/bus.hpp"
#include "common/countdown.hpp"
#include "common/flush.hpp"
#include "common/widths.hpp"
#include "hawk/binomial.hpp"
#include "hawk/params.hpp"
#include "hawk/sign/pass.hpp"
#include "hawk/sign/streams.hpp"

namespace hawk {

// With the sign. A sample's magnitude is at most 26.
constexpr uint32_t SMALL_BITS = 6;

// Four coefficients in a row, the first in the low bits.
using Quad = uint32_t;
using QuadStream = hls::stream<Quad>;
constexpr uint32_t QUAD_BITS = 4 * SMALL_BITS;

// Of two polynomials.
constexpr uint32_t quad_count(uint32_t logn) { return degree(logn) / 2; }

inline Quad in_quad(int32_t coefficient, uint32_t place) {
#pragma HLS inline
  return low_bits<SMALL_BITS>(static_cast<uint32_t>(fits_signed<SMALL_BITS>(coefficient)))
         << SMALL_BITS * place;
}

inline int16_t of_quad(Quad quad, uint32_t place) {
#pragma HLS inline
  const uint32_t half = (place & 2) != 0 ? quad >> 2 * SMALL_BITS : quad;
  const uint32_t field = (place & 1) != 0 ? half >> SMALL_BITS : half;
  return static_cast<int16_t>(wrap_signed<SMALL_BITS>(static_cast<int32_t>(field)));
}

//   in   key_words   those of sort_words, a word in 4, 2 or 1 cycles from the streams in turn
//   out  quads       f and g, a quad a cycle; a flush
//   out  parities    f and g modulo 2; a flush
inline void expand_key(uint32_t logn, WordStream (&key_words)[STREAMS], QuadStream &quads,
                       WordStream &parities) {
#pragma HLS inline off
  const uint32_t quads_in_word = binomials_in_word(logn) / 4;
  uint64_t word = 0;
  uint64_t bits = 0;
  uint8_t j = 0;
  uint8_t i = 0;
each_quad:
  for (Countdown left(quad_count(logn)); left.any(); left.step()) {
#pragma HLS pipeline II = 1
    word = (logn & 1) != 0 ? word >> 32 : word >> 16; // a word of degree 1024 is used at once
    if ((i & (quads_in_word - 1)) == 0) {
      word = OneOf<STREAMS>::read(key_words, j);
      j = (j + 1) % STREAMS;
    }
    Quad quad = 0;
    bits >>= 4;
  each_coefficient:
    for (uint32_t k = 0; k < 4; k++) {
#pragma HLS unroll
      const uint32_t field =
          by_degree(logn, static_cast<uint16_t>(word >> 4 * k),
                    static_cast<uint16_t>(word >> 8 * k), static_cast<uint16_t>(word >> 16 * k));
      const int8_t coefficient = binomial_coefficient(logn, field);
      quad |= in_quad(coefficient, k);
      bits |= static_cast<uint64_t>(coefficient & 1) << (60 + k);
    }
    quads.write(quad);
    if (i == 15) {
      parities.write(bits);
    }
    i = (i + 1) % 16;
  }
  drop_flushes(key_words, SLOW_DEPTH);
  flush(quads);
  flush(parities, SLOW_DEPTH);
}

} // namespace hawk

#endif
