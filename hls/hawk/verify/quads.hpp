// The order in which the verifier's polynomials travel.
//
// Both transforms split a polynomial into two halves of n/2 numbers: the FFT into real and
// imaginary parts, the NTT into its residues modulo x^(n/2) - i and x^(n/2) + i. The halves take
// turns. A *step* moves a pair of one half, so a polynomial takes n/2 steps.
#ifndef PQFPGA_HAWK_VERIFY_QUADS_HPP
#define PQFPGA_HAWK_VERIFY_QUADS_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/countdown.hpp"
#include "hawk/params.hpp"

namespace hawk {
namespace verifier {

// The polynomials of a job that come before its w0. The first two are those of its key, if any.
enum Polynomial : uint8_t { Q00, Q01, W1, POLYNOMIALS };

using CoefficientStream = hls::stream<int16_t>;

// Quad j has the coefficients j, j + n/4, j + n/2 and j + 3n/4: the first two steps' worth.
struct Quad {
  int16_t a0;
  int16_t a1;
  int16_t a2;
  int16_t a3;
};

using QuadStream = hls::stream<Quad>;

constexpr uint32_t MAX_QUADS = MAX_N / 4;

constexpr uint32_t quad_count(uint32_t logn) { return by_degree(logn, 64, 128, 256); }
constexpr uint32_t step_count(uint32_t logn) { return by_degree(logn, 128, 256, 512); }

// Keeps coefficient i until the last quarter comes. True if it completes `quad`.
inline bool gather_quad(uint32_t logn, uint32_t i, int16_t coefficient,
                        int16_t (&quarters)[3][MAX_QUADS], Quad &quad) {
#pragma HLS inline
  const uint32_t quarter = by_degree(logn, i >> 6, i >> 7, i >> 8) % 4;
  const uint32_t j = i & by_degree(logn, 63, 127, 255);
  if (quarter == 3) {
    quad = {quarters[0][j], quarters[1][j], quarters[2][j], coefficient};
  } else {
    quarters[quarter][j] = coefficient;
  }
  return quarter == 3;
}

// The ROM of a layer of span SPAN serves every degree. Block i of b has entries 2 (b + i) and the
// next, one for each half.
template <uint32_t SPAN> constexpr uint32_t TWIDDLES = MAX_N / SPAN;

template <uint32_t SPAN> inline uint32_t twiddle_place(uint32_t logn, uint32_t step) {
#pragma HLS inline
  const uint32_t within = step & by_degree(logn, 127, 255, 511);
  return (step_count(logn) | within) / (2 * SPAN) * 2 + step % 2;
}

// Stands in for a layer that the degree lacks.
template <typename Pair>
void skip_layer(uint32_t steps, hls::stream<Pair> &in, hls::stream<Pair> &out) {
#pragma HLS inline
skip_layer:
  for (Countdown left(steps); left.any(); left.step()) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
    out.write(in.read());
  }
}

} // namespace verifier
} // namespace hawk

#endif
