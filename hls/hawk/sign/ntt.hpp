// The signer's transforms modulo 12289, as pipelines of a stage for each layer. The forward one
// takes two polynomials side by side, which share its twiddles and its control.
//
// On their streams a header stands before each polynomial, and one of zeros is the end.
#ifndef PQFPGA_HAWK_SIGN_NTT_HPP
#define PQFPGA_HAWK_SIGN_NTT_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/countdown.hpp"
#include "common/flush.hpp"
#include "common/ntt_stage.hpp"
#include "common/q12289_ntt.hpp"
#include "hawk/params.hpp"

namespace hawk {

using q12289::NttPair;
using q12289::NttStream;

static_assert(MAX_N == q12289::MAX_N, "the first layer is the one of this span");

// The same coefficient of f and g, or of x0 and x1.
using Twins = NttPair;

// What NttPair is of coefficients, this is of twins.
struct TwinPair {
  Twins low;
  Twins high;

  Twins first() const { return low; }
  Twins second() const { return high; }

  uint64_t packed() const {
#pragma HLS inline
    return low.packed() | static_cast<uint64_t>(high.packed()) << 32;
  }

  static TwinPair unpacked(uint64_t word) {
#pragma HLS inline
    return {Twins::unpacked(static_cast<uint32_t>(word)),
            Twins::unpacked(static_cast<uint32_t>(word >> 32))};
  }
};

using TwinStream = hls::stream<TwinPair>;

constexpr uint32_t MAX_PAIRS = MAX_N / 2;

struct OnPairs {
  static constexpr uint16_t pairs(uint32_t logn) { return static_cast<uint16_t>(degree(logn) / 2); }
};

template <uint32_t SPAN> struct TwinLayer {
  static TwinPair butterfly(uint32_t logn, uint32_t index, TwinPair in) {
#pragma HLS inline
    using Layer = q12289::ForwardLayer<OnPairs, SPAN>;
    const NttPair firsts = Layer::butterfly(logn, index, {in.low.first(), in.high.first()});
    const NttPair seconds = Layer::butterfly(logn, index, {in.low.second(), in.high.second()});
    return {{firsts.low, seconds.low}, {firsts.high, seconds.high}};
  }
};

template <uint32_t SPAN> using InverseLayer = q12289::InverseLayer<OnPairs, SPAN>;

// Writes a header, and returns what it says.
template <typename Pair> bool announce(bool follows, hls::stream<Pair> &out) {
#pragma HLS inline
  out.write(Pair::unpacked(follows ? 1 : 0));
  return follows;
}

template <typename Pair> bool is_announced(hls::stream<Pair> &in) {
#pragma HLS inline
  return (in.read().packed() & 1) != 0;
}

// A layer behind a line of DELAY pairs. A degree that has no more pairs than that lacks the layer.
//   in   in    polynomials, a pair a cycle and a pause of DELAY after each; the end; a flush
//   out  out   the same, after this layer and DELAY pairs behind
template <typename Layer, uint32_t DELAY, typename Pair>
void ntt_stage(uint32_t logn, hls::stream<Pair> &in, hls::stream<Pair> &out) {
polynomials:
  while (announce(is_announced(in), out)) {
#pragma HLS pipeline off
    if (DELAY >= OnPairs::pairs(MIN_LOGN) && DELAY >= OnPairs::pairs(logn)) {
    bypass:
      for (Countdown left(OnPairs::pairs(logn)); left.any(); left.step()) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
        out.write(in.read());
      }
    } else {
      ntt_regrouped_layer<Layer, DELAY, MAX_PAIRS>(logn, OnPairs::pairs(logn), in, out);
    }
  }
  relay_flush(in, out);
}

// Every layer but the first. Output pair i holds the values at root n/2 + i and at its negative.
inline void forward_layers(uint32_t logn, TwinStream &in, TwinStream &out) {
#pragma HLS dataflow
  TwinStream link[MAX_LOGN - 2];
  ntt_stage<TwinLayer<256>, 256>(logn, in, link[0]);
  ntt_stage<TwinLayer<128>, 128>(logn, link[0], link[1]);
  ntt_stage<TwinLayer<64>, 64>(logn, link[1], link[2]);
  ntt_stage<TwinLayer<32>, 32>(logn, link[2], link[3]);
  ntt_stage<TwinLayer<16>, 16>(logn, link[3], link[4]);
  ntt_stage<TwinLayer<8>, 8>(logn, link[4], link[5]);
  ntt_stage<TwinLayer<4>, 4>(logn, link[5], link[6]);
  ntt_stage<TwinLayer<2>, 2>(logn, link[6], link[7]);
  ntt_stage<TwinLayer<1>, 1>(logn, link[7], out);
}

// Every inverse layer but the first. Output pair i holds coefficients i and i + n/2.
inline void inverse_layers(uint32_t logn, NttStream &in, NttStream &out) {
#pragma HLS dataflow
  NttStream link[MAX_LOGN - 2];
  ntt_stage<InverseLayer<2>, 1>(logn, in, link[0]);
  ntt_stage<InverseLayer<4>, 2>(logn, link[0], link[1]);
  ntt_stage<InverseLayer<8>, 4>(logn, link[1], link[2]);
  ntt_stage<InverseLayer<16>, 8>(logn, link[2], link[3]);
  ntt_stage<InverseLayer<32>, 16>(logn, link[3], link[4]);
  ntt_stage<InverseLayer<64>, 32>(logn, link[4], link[5]);
  ntt_stage<InverseLayer<128>, 64>(logn, link[5], link[6]);
  ntt_stage<InverseLayer<256>, 128>(logn, link[6], link[7]);
  ntt_stage<InverseLayer<512>, 256>(logn, link[7], out);
}

} // namespace hawk

#endif
