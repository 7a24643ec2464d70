// The order in which the verifier's polynomials travel.
//
// Both transforms split a polynomial into two halves of n/2 numbers: the FFT into real and
// imaginary parts, the NTT into its residues modulo x^(n/2) - i and x^(n/2) + i. The halves take
// turns. A *step* moves a pair of one half, so a polynomial takes n/2 steps.
#ifndef PQFPGA_HAWK_VERIFY_QUADS_HPP
#define PQFPGA_HAWK_VERIFY_QUADS_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/widths.hpp"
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

// Counts from 0 up to a power of two, of at most MAX_N. It starts from a constant and its exit test
// is one LUT, so it is smaller than a Countdown.
class CountUp {
public:
  explicit CountUp(uint32_t power_of_two) : end_(power_of_two) {}
  bool any() const { return (index_ & end_) == 0; }
  void step() { index_ = fits<MAX_LOGN + 1>(index_ + 1); }
  uint32_t index() const { return wrap<MAX_LOGN>(index_); }

private:
  uint32_t end_;
  uint32_t index_ = 0;
};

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

} // namespace verifier
} // namespace hawk

#endif
