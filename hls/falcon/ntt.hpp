// The negacyclic NTT modulo q and its inverse, as dataflow pipelines of one stage a layer.
//
// A pair of coefficients enters and leaves every cycle. A stage of span s takes the pairs
// (a[j], a[j + s]) in order of j, so its one butterfly is always busy. The stage before it gives
// pairs of another span, and a delay line regroups them. Degree 512 bypasses one stage.
#ifndef PQFPGA_FALCON_NTT_HPP
#define PQFPGA_FALCON_NTT_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/ntt_stage.hpp"
#include "falcon/jobs.hpp"
#include "falcon/modq.hpp"
#include "falcon/ntt_roots.hpp"
#include "falcon/params.hpp"

namespace falcon {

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

constexpr uint16_t pair_count(uint32_t logn) { return degree(logn) / 2; }

// A layer gives its butterfly for pair `index` of a polynomial, and the entries of its twiddle ROM.

// Cooley-Tukey: (x + wy, x - wy). From |x| <= q, k layers give magnitudes of at most 2q + 60k.
template <uint32_t SPAN> struct ForwardLayer {
  static constexpr int16_t entry(uint32_t k) { return mul9_constant(ntt_root(k)); }

  static NttPair butterfly(uint32_t logn, uint32_t index, NttPair in) {
#pragma HLS inline
    // The first layer, whose span is n / 2 at either degree, has a single block.
    const uint32_t root = SPAN == MAX_N / 2 ? 1 : (pair_count(logn) | index) / SPAN;
    const int16_t x = modq_shrink(in.low);
    const int16_t y = modq_mul9(in.high, TwiddleRom<ForwardLayer, MAX_N / SPAN>::read(root));
    return {static_cast<int16_t>(x + y), static_cast<int16_t>(x - y)};
  }
};

// Gentleman-Sande, times 3: (3(x + y), 3(x - y) / w). Tripling is what reduces the sum.
template <uint32_t SPAN> struct InverseLayer {
  static constexpr int16_t entry(uint32_t k) { return mul9_constant(3 * ntt_inverse_root(k) % Q); }

  static NttPair butterfly(uint32_t logn, uint32_t index, NttPair in) {
#pragma HLS inline
    const int16_t twiddle =
        TwiddleRom<InverseLayer, MAX_N / SPAN>::read((pair_count(logn) | index) / SPAN);
    return {static_cast<int16_t>(modq_triple(in.low + in.high)),
            modq_mul9(in.low - in.high, twiddle)};
  }
};

// The inverse's first layer, of span 1. It also divides by n, by DIVISOR, and by the 3 of each
// later layer.
template <int32_t DIVISOR> struct ScalingLayer {
  static constexpr int32_t scale(uint32_t logn) {
    return modq_inverse(2 * modq_power(6, logn - 1) * DIVISOR % Q);
  }

  // In this layer the two degrees use different roots.
  static constexpr int16_t entry(uint32_t k) {
    return mul9_constant(scale(k < MAX_N / 2 ? MIN_LOGN : MAX_LOGN) * ntt_inverse_root(k) % Q);
  }

  static NttPair butterfly(uint32_t logn, uint32_t index, NttPair in) {
#pragma HLS inline
    constexpr int16_t SCALE_512 = mul9_constant(scale(MIN_LOGN));
    constexpr int16_t SCALE_1024 = mul9_constant(scale(MAX_LOGN));
    const int16_t twiddle = TwiddleRom<ScalingLayer, MAX_N>::read(pair_count(logn) | index);
    return {modq_mul9(in.low + in.high, degree(logn) == MAX_N ? SCALE_1024 : SCALE_512),
            modq_mul9(in.low - in.high, twiddle)};
  }
};

inline void copy_pairs(uint32_t logn, NttStream &in, NttStream &out) {
#pragma HLS inline
copy:
  for (uint16_t i = 0; i != pair_count(logn); i++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
    out.write(in.read());
  }
}

// The first stage, whose input is paired as it needs.
//   in   in    `count` polynomials of n/2 pairs, a pair a cycle
//   out  out   the same, after this layer
template <typename Layer>
void ntt_first_stage(uint32_t logn, uint32_t count, NttStream &in, NttStream &out) {
polynomials:
  for (uint16_t polynomial = 0; polynomial != batch_size(count); polynomial++) {
#pragma HLS pipeline off
  butterflies:
    for (uint16_t i = 0; i != pair_count(logn); i++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
      out.write(Layer::butterfly(logn, i, in.read()));
    }
  }
}

// Any later stage. Only degree 1024 has the layer with the longest delay.
//   in   in    `count` polynomials of n/2 pairs, a pair a cycle, and a pause of DELAY after each
//   out  out   the same, after this layer and DELAY pairs behind
template <typename Layer, uint32_t DELAY>
void ntt_stage(uint32_t logn, uint32_t count, NttStream &in, NttStream &out) {
polynomials:
  for (uint16_t polynomial = 0; polynomial != batch_size(count); polynomial++) {
#pragma HLS pipeline off
    if (DELAY == MAX_N / 4 && degree(logn) != MAX_N) {
      copy_pairs(logn, in, out);
    } else {
      ntt_regrouped_layer<Layer, DELAY, MAX_N / 2>(logn, pair_count(logn), in, out);
    }
  }
}

// Transforms `count` polynomials, fewer than 2 * MAX_BATCH. Each enters as the pairs
// (a[i], a[i + n/2]) with |a[i]| <= q. Output pair i holds the values at root n/2 + i and at its
// negative.
//   in   in    `count` polynomials of n/2 pairs, a pair a cycle within each
//   out  out   the same, transformed
inline void ntt_forward(uint32_t logn, uint32_t count, NttStream &in, NttStream &out) {
#pragma HLS dataflow
  NttStream link[MAX_LOGN - 1];
  ntt_first_stage<ForwardLayer<512>>(logn, count, in, link[0]);
  ntt_stage<ForwardLayer<256>, 256>(logn, count, link[0], link[1]);
  ntt_stage<ForwardLayer<128>, 128>(logn, count, link[1], link[2]);
  ntt_stage<ForwardLayer<64>, 64>(logn, count, link[2], link[3]);
  ntt_stage<ForwardLayer<32>, 32>(logn, count, link[3], link[4]);
  ntt_stage<ForwardLayer<16>, 16>(logn, count, link[4], link[5]);
  ntt_stage<ForwardLayer<8>, 8>(logn, count, link[5], link[6]);
  ntt_stage<ForwardLayer<4>, 4>(logn, count, link[6], link[7]);
  ntt_stage<ForwardLayer<2>, 2>(logn, count, link[7], link[8]);
  ntt_stage<ForwardLayer<1>, 1>(logn, count, link[8], out);
}

// Undoes ntt_forward, from any residues, and divides by DIVISOR: that removes the factor which
// modq_mul9 leaves in a product. The results are in [-66, 12349].
//   in   in    `count` polynomials of n/2 pairs, a pair a cycle within each
//   out  out   the same, transformed back
template <int32_t DIVISOR = 1>
void ntt_inverse(uint32_t logn, uint32_t count, NttStream &in, NttStream &out) {
#pragma HLS dataflow
  NttStream link[MAX_LOGN - 1];
  ntt_first_stage<ScalingLayer<DIVISOR>>(logn, count, in, link[0]);
  ntt_stage<InverseLayer<2>, 1>(logn, count, link[0], link[1]);
  ntt_stage<InverseLayer<4>, 2>(logn, count, link[1], link[2]);
  ntt_stage<InverseLayer<8>, 4>(logn, count, link[2], link[3]);
  ntt_stage<InverseLayer<16>, 8>(logn, count, link[3], link[4]);
  ntt_stage<InverseLayer<32>, 16>(logn, count, link[4], link[5]);
  ntt_stage<InverseLayer<64>, 32>(logn, count, link[5], link[6]);
  ntt_stage<InverseLayer<128>, 64>(logn, count, link[6], link[7]);
  ntt_stage<InverseLayer<256>, 128>(logn, count, link[7], link[8]);
  ntt_stage<InverseLayer<512>, 256>(logn, count, link[8], out);
}

// Turns coefficients in natural order into the pairs (a[i], a[i + n/2]).
//   in   in    `count` polynomials of n coefficients, one a cycle
//   out  out   n/2 pairs for each, one a cycle during its second half
inline void pair_halves(uint32_t logn, uint32_t count, hls::stream<int16_t> &in, NttStream &out) {
  int16_t first_half[MAX_N / 2];

polynomials:
  for (uint16_t polynomial = 0; polynomial != batch_size(count); polynomial++) {
#pragma HLS pipeline off
  store_half:
    for (uint16_t i = 0; i != pair_count(logn); i++) {
#pragma HLS pipeline II = 1
      first_half[i] = in.read();
    }
  pair_up:
    for (uint16_t i = 0; i != pair_count(logn); i++) {
#pragma HLS pipeline II = 1
      const NttPair pair = {first_half[i], in.read()};
      out.write(pair);
    }
  }
}

} // namespace falcon

#endif
