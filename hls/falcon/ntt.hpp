// The negacyclic NTT modulo q, as a dataflow pipeline of one stage a layer, and the layers of its
// inverse.
//
// A pair of coefficients enters and leaves every cycle. A stage of span s takes the pairs
// (a[j], a[j + s]) in order of j, so its one butterfly is always busy. The stage before it gives
// pairs of another span, and a delay line regroups them. Degree 512 bypasses one stage.
#ifndef PQFPGA_FALCON_NTT_HPP
#define PQFPGA_FALCON_NTT_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/ntt_stage.hpp"
#include "common/q12289_ntt.hpp"
#include "common/widths.hpp"
#include "falcon/jobs.hpp"
#include "falcon/modq.hpp"
#include "falcon/params.hpp"

namespace falcon {

using q12289::mul9_constant;
using q12289::ntt_inverse_root;
using q12289::ntt_root;
using q12289::NttPair;
using q12289::NttStream;

constexpr uint16_t pair_count(uint32_t logn) { return degree(logn) / 2; }

// As batch_size, for up to two polynomials a job.
inline uint16_t polynomial_count(uint32_t count) {
#pragma HLS inline
  return fits<bits_for(2 * MAX_BATCH)>(count);
}

// A layer gives its butterfly for pair `index` of a polynomial, the entries of its twiddle ROM, and
// what its pairs are. Here they are of single coefficients; verify/product.hpp has wider ones.
struct OnCoefficients {
  using Pair = NttPair;
  static constexpr uint32_t MAX_PAIRS = MAX_N / 2;
  static constexpr uint16_t pairs(uint32_t logn) { return pair_count(logn); }
};

template <typename Layer> using PairsOf = hls::stream<typename Layer::Pair>;

template <uint32_t SPAN> using ForwardLayer = q12289::ForwardLayer<OnCoefficients, SPAN>;
template <uint32_t SPAN> using InverseLayer = q12289::InverseLayer<OnCoefficients, SPAN>;

// Each inverse layer leaves a factor of 6, and a product of transforms one of 9. The verifier has
// logn - 1 such layers, and divides by all of that beforehand, in one factor of the product.
constexpr int32_t product_gain(uint32_t logn) { return 9 * modq_power(6, logn - 1) % Q; }

// A coefficient over that gain, reduced.
inline int16_t prescaled(uint32_t logn, uint16_t coefficient) {
#pragma HLS inline
  constexpr int16_t FOR_512 = mul9_constant(modq_inverse(product_gain(MIN_LOGN)));
  constexpr int16_t FOR_1024 = mul9_constant(modq_inverse(product_gain(MAX_LOGN)));
  return modq_mul9(coefficient, degree(logn) == MAX_N ? FOR_1024 : FOR_512);
}

// Stands in for a layer that the degree lacks.
template <typename Layer> void copy_pairs(uint32_t logn, PairsOf<Layer> &in, PairsOf<Layer> &out) {
#pragma HLS inline
copy:
  for (uint16_t i = 0; i != Layer::pairs(logn); i++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
    out.write(in.read());
  }
}

// The first stage, whose input is paired as it needs.
//   in   in    `count` polynomials, a pair a cycle
//   out  out   the same, after this layer
template <typename Layer>
void ntt_first_stage(uint32_t logn, uint32_t count, PairsOf<Layer> &in, PairsOf<Layer> &out) {
polynomials:
  for (uint16_t polynomial = 0; polynomial != polynomial_count(count); polynomial++) {
#pragma HLS pipeline off
  butterflies:
    for (uint16_t i = 0; i != Layer::pairs(logn); i++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
      out.write(Layer::butterfly(logn, i, in.read()));
    }
  }
}

// Any later stage. Only degree 1024 has the layer with the longest delay.
//   in   in    `count` polynomials, a pair a cycle, and a pause of DELAY after each
//   out  out   the same, after this layer and DELAY pairs behind
template <typename Layer, uint32_t DELAY>
void ntt_stage(uint32_t logn, uint32_t count, PairsOf<Layer> &in, PairsOf<Layer> &out) {
polynomials:
  for (uint16_t polynomial = 0; polynomial != polynomial_count(count); polynomial++) {
#pragma HLS pipeline off
    if (DELAY == Layer::MAX_PAIRS / 2 && degree(logn) != MAX_N) {
      copy_pairs<Layer>(logn, in, out);
    } else {
      ntt_regrouped_layer<Layer, DELAY, Layer::MAX_PAIRS>(logn, Layer::pairs(logn), in, out);
    }
  }
}

// Transforms `count` polynomials, at most 2 * MAX_BATCH. Each enters as the pairs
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

} // namespace falcon

#endif
