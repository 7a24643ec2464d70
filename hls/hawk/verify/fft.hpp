// The fixed-point FFT of verification and its inverse, bit for bit, at a stage a layer.
//
// A step has the real parts of a butterfly's two numbers, and the next step their imaginary parts.
// So a stage needs two of a complex product's four multipliers, and FIFOs of half the width.
#ifndef PQFPGA_HAWK_VERIFY_FFT_HPP
#define PQFPGA_HAWK_VERIFY_FFT_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/wide_product.hpp"
#include "common/widths.hpp"
#include "hawk/params.hpp"
#include "hawk/tables.hpp"
#include "hawk/verify/long_products.hpp"
#include "hawk/verify/quads.hpp"
#include "hawk/verify/stages.hpp"

namespace hawk {
namespace verifier {

// The same part of two complex numbers.
struct Parts {
  int32_t x;
  int32_t y;

  // For regroup.
  int32_t first() const { return x; }
  int32_t second() const { return y; }

  uint64_t packed() const {
#pragma HLS inline
    return static_cast<uint32_t>(x) | uint64_t{static_cast<uint32_t>(y)} << 32;
  }

  static Parts unpacked(uint64_t word) {
#pragma HLS inline
    return {static_cast<int32_t>(word), static_cast<int32_t>(word >> 32)};
  }
};

using PartsStream = hls::stream<uint64_t>; // packed

// A forward transform starts from parts of at most 2^29 + 2^19, and no layer but for its rounding
// raises the greatest modulus.
constexpr uint32_t SPECTRUM_BITS = 31;

// Entry 2 k gives the real part of a product with root k or its conjugate, and the next one the
// imaginary part. Each holds what multiplies the other factor's real part, and its imaginary part.
constexpr uint64_t root_entry(uint32_t place, bool conjugate) {
  const int32_t real = NARROW_ROOT_REAL[place / 2];
  const int32_t imaginary = (conjugate ? -1 : 1) * NARROW_ROOT_IMAGINARY[place / 2];
  return static_cast<uint32_t>(place % 2 == 0 ? real : imaginary) |
         uint64_t{static_cast<uint32_t>(place % 2 == 0 ? -imaginary : real)} << 32;
}

// A butterfly is `split`, a product of the second number with a root, and `join`.
struct Forward {
  static constexpr uint64_t entry(uint32_t place) { return root_entry(place, false); }

  static Parts split(Parts in) {
#pragma HLS inline
    return {fits_signed<SPECTRUM_BITS>(in.x), fits_signed<SPECTRUM_BITS>(in.y)};
  }

  // (2^31 x + z) >> 32 and (2^31 x - z) >> 32. Of z's low bits it only matters whether any is set.
  static Parts join(int32_t x, int64_t z) {
#pragma HLS inline
    const int64_t high = z >> 31;
    const int64_t rounded_up = 2 * high + (low_bits<31>(z) != 0 ? 1 : 0);
    return {fits_signed<SPECTRUM_BITS>(static_cast<int32_t>((x + high) >> 1)),
            fits_signed<SPECTRUM_BITS>(static_cast<int32_t>((2 * int64_t{x} - rounded_up) >> 2))};
  }
};

struct Inverse {
  static constexpr uint64_t entry(uint32_t place) { return root_entry(place, true); }

  static Parts split(Parts in) {
#pragma HLS inline
    const auto x = static_cast<uint32_t>(in.x);
    const auto y = static_cast<uint32_t>(in.y);
    return {static_cast<int32_t>(x + y) >> 1, static_cast<int32_t>(x - y)};
  }

  static Parts join(int32_t x, int64_t z) {
#pragma HLS inline
    return {x, static_cast<int32_t>(z >> 32)};
  }
};

// A Layer of stages.hpp. A product begins once both parts of its factor are there.
template <typename Direction, uint32_t SPAN> class FftLayer {
public:
  using Pair = Parts;
  static constexpr uint32_t POLYNOMIALS = 1;
  static constexpr uint32_t LAG = 2;

  Parts advance(uint32_t logn, uint32_t step, Parts in) {
#pragma HLS inline
    const Parts root = Parts::unpacked(twiddle_of<Direction, SPAN>(logn, step));
    const Parts out = Direction::join(older_x_, sum_of_products(real_, root.x, imaginary_, root.y));

    const Parts parts = Direction::split(in);
    if (step % 2 != 0) {
      real_ = newer_.y;
      imaginary_ = parts.y;
    }
    older_x_ = newer_.x;
    newer_ = parts;
    return out;
  }

private:
  Parts newer_ = {};
  int32_t older_x_ = 0;
  int32_t real_ = 0;
  int32_t imaginary_ = 0;
};

// The first layer, on a quad whose coefficients are times 2^(15 + shift). Both parts of its root
// are equal, so a step takes one product.
inline Parts first_fft_step(const Quad &quad, bool is_imaginary, uint32_t shift) {
#pragma HLS inline
  static_assert(NARROW_ROOT_REAL[1] == NARROW_ROOT_IMAGINARY[1], "root 1 must have equal parts");
  const int32_t x = is_imaginary ? quad.a2 : quad.a0;
  const int32_t y = quad.a1 + (is_imaginary ? quad.a3 : -quad.a3);
  const int64_t z = wide_product<int64_t>(fits_signed<17>(y * (1 << shift)), NARROW_ROOT_REAL[1]);
  return Forward::join(fits_signed<16>(x * (1 << shift)) * (1 << 15), z * (1 << 15));
}

// The layers after first_fft_step.
//   in   in    `polynomials`, a step a cycle
//   out  out   their slots, as the real and then the imaginary parts of slots 2 k and 2 k + 1
inline void finish_fft(uint32_t logn, uint16_t polynomials, PartsStream &in, PartsStream &out) {
#pragma HLS dataflow
  PartsStream link[7];
  stage<FftLayer<Forward, 128>, 256, 1024>(logn, polynomials, in, link[0]);
  stage<FftLayer<Forward, 64>, 128, 512>(logn, polynomials, link[0], link[1]);
  stage<FftLayer<Forward, 32>, 64>(logn, polynomials, link[1], link[2]);
  stage<FftLayer<Forward, 16>, 32>(logn, polynomials, link[2], link[3]);
  stage<FftLayer<Forward, 8>, 16>(logn, polynomials, link[3], link[4]);
  stage<FftLayer<Forward, 4>, 8>(logn, polynomials, link[4], link[5]);
  stage<FftLayer<Forward, 2>, 4>(logn, polynomials, link[5], link[6]);
  stage<FftLayer<Forward, 1>, 2>(logn, polynomials, link[6], out);
}

//   in   in    `polynomials` as finish_fft gives them, up to a step a cycle
//   out  out   for each of their quads, (a0, a1) and then (a2, a3): a step a cycle
inline void inverse_fft(uint32_t logn, uint16_t polynomials, PartsStream &in, PartsStream &out) {
#pragma HLS dataflow
  // The divider gives a step in two cycles, for which a single register is enough. Only the long
  // lines gain from emptying faster than that.
  PartsStream slow[5];
#pragma HLS stream variable = slow depth = 1
  PartsStream link[3];
  stage<FftLayer<Inverse, 1>, 0>(logn, polynomials, in, slow[0]);
  stage<FftLayer<Inverse, 2>, 2>(logn, polynomials, slow[0], slow[1]);
  stage<FftLayer<Inverse, 4>, 4>(logn, polynomials, slow[1], slow[2]);
  stage<FftLayer<Inverse, 8>, 8>(logn, polynomials, slow[2], slow[3]);
  stage<FftLayer<Inverse, 16>, 16>(logn, polynomials, slow[3], slow[4]);
  stage<FftLayer<Inverse, 32>, 32>(logn, polynomials, slow[4], link[0]);
  stage<FftLayer<Inverse, 64>, 64>(logn, polynomials, link[0], link[1]);
  stage<FftLayer<Inverse, 128>, 128, 512>(logn, polynomials, link[1], link[2]);
  stage<FftLayer<Inverse, 256>, 256, 1024>(logn, polynomials, link[2], out);
}

} // namespace verifier
} // namespace hawk

#endif
