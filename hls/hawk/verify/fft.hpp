// The fixed-point FFT of verification and its inverse, bit for bit, at a stage a layer.
//
// A step has the real parts of a butterfly's two numbers, and the next step their imaginary parts.
// So a stage needs two of a complex product's four multipliers, and FIFOs of half the width.
#ifndef PQFPGA_HAWK_VERIFY_FFT_HPP
#define PQFPGA_HAWK_VERIFY_FFT_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/countdown.hpp"
#include "common/ntt_stage.hpp"
#include "common/twiddle_rom.hpp"
#include "common/wide_product.hpp"
#include "common/widths.hpp"
#include "hawk/params.hpp"
#include "hawk/tables.hpp"
#include "hawk/verify/quads.hpp"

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

using PartsStream = hls::stream<Parts>;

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

// Butterflies that take and give a step at a time, LAG steps apart.
template <typename Direction, uint32_t SPAN> class Butterflies {
public:
  static constexpr uint32_t LAG = 2;

  // Takes step `step` + LAG, and gives `step`.
  Parts advance(uint32_t logn, uint32_t step, Parts in) {
#pragma HLS inline
    using Rom = TwiddleRom<Direction, TWIDDLES<SPAN>>;
    const Parts root = Parts::unpacked(Rom::read(twiddle_place<SPAN>(logn, step)));
    const int64_t z =
        wide_product<int64_t>(real_, root.x) + wide_product<int64_t>(imaginary_, root.y);
    const Parts out = Direction::join(older_x_, z);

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

// One layer of a polynomial, behind a line of DELAY steps. ntt_regrouped_layer cannot serve, since
// its butterflies keep nothing from one trip to the next.
template <typename Direction, uint32_t SPAN, uint32_t DELAY>
void fft_layer(uint32_t logn, PartsStream &in, PartsStream &out) {
#pragma HLS inline
  constexpr uint32_t BEHIND = DELAY + Butterflies<Direction, SPAN>::LAG;
  constexpr uint32_t LINE = DELAY > 2 ? DELAY : 4;
  uint64_t line[LINE];
#pragma HLS bind_storage variable = line type = ram_s2p
  // A line of two steps is these instead.
  Parts newer = {};
  Parts older = {};
  Butterflies<Direction, SPAN> butterflies;
  bool is_reading = true;
  bool is_running = true;

steps:
  for (uint16_t i = 0; is_running; i = wrap<10>(i + 1)) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
    // A slot is next read a whole line after it was written.
#pragma HLS dependence variable = line type = inter dependent = true distance = LINE
    Parts next = {};
    if (is_reading) {
      next = in.read();
    }
    is_reading &= i != by_degree(logn, 127, 255, 511);
    is_running = i != by_degree(logn, 127 + BEHIND, 255 + BEHIND, 511 + BEHIND);
    if (DELAY == 0 || i / (DELAY == 0 ? 1 : DELAY) != 0) {
      const Parts held = DELAY > 2 ? Parts::unpacked(line[i % LINE]) : older;
      const Parts pair = DELAY == 0 ? next : regroup<DELAY>(i, held, next);
      const int32_t step = i - int32_t{BEHIND};
      const Parts result = butterflies.advance(logn, static_cast<uint32_t>(step), pair);
      if (step >= 0) {
        out.write(result);
      }
    }
    older = newer;
    newer = next;
    if (DELAY > 2) {
      line[i % LINE] = next.packed();
    }
  }
}

// The stage of a layer that the degrees from LEAST_N on have.
//   in   in    `polynomials`, a step a cycle, and a pause of DELAY after each
//   out  out   the same, after this layer
template <typename Direction, uint32_t SPAN, uint32_t DELAY, uint32_t LEAST_N = 0>
void fft_stage(uint32_t logn, uint16_t polynomials, PartsStream &in, PartsStream &out) {
each_polynomial:
  for (Countdown left(polynomials); left.any(); left.step()) {
#pragma HLS pipeline off
    if (LEAST_N != 0 && degree(logn) < LEAST_N) {
      skip_layer(step_count(logn), in, out);
    } else {
      fft_layer<Direction, SPAN, DELAY>(logn, in, out);
    }
  }
}

// The first layer, on a quad whose coefficients are times 2^(15 + shift). Both parts of its root
// are equal, so a step takes one product.
inline Parts first_fft_step(const Quad &quad, bool is_imaginary, uint32_t shift) {
#pragma HLS inline
  static_assert(NARROW_ROOT_REAL[1] == NARROW_ROOT_IMAGINARY[1], "see above");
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
  fft_stage<Forward, 128, 256, 1024>(logn, polynomials, in, link[0]);
  fft_stage<Forward, 64, 128, 512>(logn, polynomials, link[0], link[1]);
  fft_stage<Forward, 32, 64>(logn, polynomials, link[1], link[2]);
  fft_stage<Forward, 16, 32>(logn, polynomials, link[2], link[3]);
  fft_stage<Forward, 8, 16>(logn, polynomials, link[3], link[4]);
  fft_stage<Forward, 4, 8>(logn, polynomials, link[4], link[5]);
  fft_stage<Forward, 2, 4>(logn, polynomials, link[5], link[6]);
  fft_stage<Forward, 1, 2>(logn, polynomials, link[6], out);
}

//   in   in    `polynomials` as finish_fft gives them, up to a step a cycle
//   out  out   for each of their quads, (a0, a1) and then (a2, a3): a step a cycle
inline void inverse_fft(uint32_t logn, uint16_t polynomials, PartsStream &in, PartsStream &out) {
#pragma HLS dataflow
  PartsStream link[8];
  fft_stage<Inverse, 1, 0>(logn, polynomials, in, link[0]);
  fft_stage<Inverse, 2, 2>(logn, polynomials, link[0], link[1]);
  fft_stage<Inverse, 4, 4>(logn, polynomials, link[1], link[2]);
  fft_stage<Inverse, 8, 8>(logn, polynomials, link[2], link[3]);
  fft_stage<Inverse, 16, 16>(logn, polynomials, link[3], link[4]);
  fft_stage<Inverse, 32, 32>(logn, polynomials, link[4], link[5]);
  fft_stage<Inverse, 64, 64>(logn, polynomials, link[5], link[6]);
  fft_stage<Inverse, 128, 128, 512>(logn, polynomials, link[6], link[7]);
  fft_stage<Inverse, 256, 256, 1024>(logn, polynomials, link[7], out);
}

} // namespace verifier
} // namespace hawk

#endif
