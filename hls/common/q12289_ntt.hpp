// The layers of a negacyclic NTT modulo 12289 of up to 1,024 points, for common/ntt_stage.hpp. The
// compiler computes their twiddle factors: one small ROM for each.
//
// Root k is psi^rev(k), where psi has order 2048 modulo q and rev reverses 10 bits. A layer of m
// blocks uses roots m to 2m - 1, so the same roots serve every degree. A layer extends its family's
// `Shape`, whose pairs(logn) is n / 2.
#ifndef PQFPGA_COMMON_Q12289_NTT_HPP
#define PQFPGA_COMMON_Q12289_NTT_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/q12289.hpp"
#include "common/twiddle_rom.hpp"

namespace q12289 {

constexpr uint32_t MAX_LOGN = 10;
constexpr uint32_t MAX_N = 1U << MAX_LOGN;

constexpr int32_t NTT_PSI = 7;
static_assert(modq_power(NTT_PSI, MAX_N) == Q - 1, "psi must be a root of x^1024 + 1");

// The constant that makes modq_mul9 multiply by x. It is centred, to keep products small.
constexpr int16_t mul9_constant(int32_t x) {
  return static_cast<int16_t>((x * modq_inverse(9) + Q / 2) % Q - Q / 2);
}

constexpr int32_t ntt_root(uint32_t k) { return modq_power(NTT_PSI, reverse_bits(k, MAX_LOGN)); }

constexpr int32_t ntt_inverse_root(uint32_t k) {
  return modq_power(NTT_PSI, 2 * MAX_N - reverse_bits(k, MAX_LOGN));
}

// Coefficients j and j + s of a polynomial, where s is the span of the nearest stage.
struct NttPair {
  int16_t low;
  int16_t high;

  // For common/ntt_stage.hpp.
  int16_t first() const { return low; }
  int16_t second() const { return high; }

  uint32_t packed() const {
#pragma HLS inline
    return static_cast<uint16_t>(low) | static_cast<uint32_t>(static_cast<uint16_t>(high)) << 16;
  }

  static NttPair unpacked(uint32_t word) {
#pragma HLS inline
    return {static_cast<int16_t>(word), static_cast<int16_t>(word >> 16)};
  }
};

using NttStream = hls::stream<NttPair>;

// Cooley-Tukey: (x + wy, x - wy). From |x| <= 2q, k layers give magnitudes of at most 2q + 60k.
template <typename Shape, uint32_t SPAN> struct ForwardLayer : Shape {
  static constexpr int16_t entry(uint32_t k) { return mul9_constant(ntt_root(k)); }

  static NttPair butterfly(uint32_t logn, uint32_t index, NttPair in) {
#pragma HLS inline
    // The first layer, whose span is n / 2 at every degree, has a single block.
    const uint32_t root = SPAN == MAX_N / 2 ? 1 : (Shape::pairs(logn) | index) / SPAN;
    const int16_t x = modq_shrink(in.low);
    const int16_t y = modq_mul9(in.high, TwiddleRom<ForwardLayer, MAX_N / SPAN>::read(root));
    return {static_cast<int16_t>(x + y), static_cast<int16_t>(x - y)};
  }
};

// Gentleman-Sande, times 3: (3(x + y), 3(x - y) / w). Tripling is what reduces the sum.
template <typename Shape, uint32_t SPAN> struct InverseLayer : Shape {
  static constexpr int16_t entry(uint32_t k) { return mul9_constant(3 * ntt_inverse_root(k) % Q); }

  static NttPair butterfly(uint32_t logn, uint32_t index, NttPair in) {
#pragma HLS inline
    const int16_t twiddle =
        TwiddleRom<InverseLayer, MAX_N / SPAN>::read((Shape::pairs(logn) | index) / SPAN);
    return {static_cast<int16_t>(modq_triple(in.low + in.high)),
            modq_mul9(in.low - in.high, twiddle)};
  }
};

} // namespace q12289

#endif
