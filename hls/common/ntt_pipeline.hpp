// Transforms of 256 points, as dataflow pipelines of one stage a layer. They take and give a slice
// a cycle. The arithmetic is the caller's: Layer<SPAN>::butterfly(0, index, pair) gets each pair of
// a polynomial with its number.
//
// A vector passes without a gap, and leaves whole before the next is needed. With `wipe` a flush
// follows the last, and comes out once nothing stays in any stage.
#ifndef PQFPGA_COMMON_NTT_PIPELINE_HPP
#define PQFPGA_COMMON_NTT_PIPELINE_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/countdown.hpp"
#include "common/flush.hpp"
#include "common/ntt_stage.hpp"
#include "common/slices.hpp"
#include "common/twiddle_rom.hpp"
#include "common/vectors.hpp"
#include "common/widths.hpp"

namespace ring {

// A layer has PAIRS / SPAN blocks, each with its own entry of the ROM.
template <typename Layer, uint32_t SPAN> int32_t twiddle(uint32_t index) {
#pragma HLS inline
  return TwiddleRom<Layer, PAIRS / SPAN>::read(index / SPAN);
}

// A layer's butterflies for one slice. The halves of a quad are partners as wholes, except in the
// layer of span 1, where each is a pair.
template <template <uint32_t> class Layer, uint32_t SPAN> struct SliceLayer {
  template <typename Two> static Two butterfly(uint32_t setting, uint32_t index, Two pair) {
#pragma HLS inline
    return Layer<SPAN>::butterfly(setting, index, pair);
  }

  static Quad butterfly(uint32_t setting, uint32_t index, Quad quad) {
#pragma HLS inline
    if (SPAN == 1) {
      return {butterfly(setting, 2 * index, quad.low),
              butterfly(setting, 2 * index + 1, quad.high)};
    }
    const Pair even = butterfly(setting, 2 * index, Pair{quad.low.even, quad.high.even});
    const Pair odd = butterfly(setting, 2 * index, Pair{quad.low.odd, quad.high.odd});
    return {{even.even, odd.even}, {even.odd, odd.odd}};
  }
};

// One layer of a vector, behind a line of DELAY slices.
template <typename Layer, uint32_t DELAY> struct LayerLoop {
  template <typename Slice>
  static void run(uint16_t slices, hls::stream<Slice> &in, hls::stream<Slice> &out) {
#pragma HLS inline
    ntt_regrouped_layer<Layer, DELAY, N / Slice::WIDTH>(0, slices, in, out);
  }
};

// The same where the input is paired as the layer needs.
template <typename Layer> struct LayerLoop<Layer, 0> {
  template <typename Slice>
  static void run(uint16_t slices, hls::stream<Slice> &in, hls::stream<Slice> &out) {
#pragma HLS inline
    uint8_t i = 0;
  butterflies:
    for (Countdown left(slices); left.any(); left.step()) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
      out.write(Layer::butterfly(0, i, in.read()));
      i = (i + 1) % (N / Slice::WIDTH);
    }
  }
};

// The stage of one layer, whose input is regrouped over PAIR_DELAY pairs.
//   in   in    vectors, a slice a cycle; the end; with `wipe`, a flush
//   out  out   the same, after this layer and that many pairs behind
template <template <uint32_t> class Layer, uint32_t SPAN, uint32_t PAIR_DELAY, typename Slice>
void ntt_stage(bool wipe, hls::stream<Slice> &in, hls::stream<Slice> &out) {
vectors:
  while (const uint16_t slices = relay_header(in, out)) {
#pragma HLS pipeline off
    LayerLoop<SliceLayer<Layer, SPAN>, 2 * PAIR_DELAY / Slice::WIDTH>::run(slices, in, out);
  }
  if (wipe) {
    relay_flush(in, out);
  }
}

// Turns one pairing into the other, for signed numbers of BITS. Two polynomials take turns in the
// RAM.
//   in   in    vectors, a slice a cycle; the end; with `wipe`, a flush
//   out  out   the same, paired the other way and LAG slices behind
template <bool TO_HALVES, uint32_t BITS, typename Slice>
void change_pairing(bool wipe, hls::stream<Slice> &in, hls::stream<Slice> &out) {
  constexpr uint32_t STEPS = N / Slice::WIDTH;
  // A coefficient is wanted at most half a polynomial before it comes.
  constexpr uint32_t LAG = STEPS / 2 + 4;
  static Side<Slice> waiting[2][2 * STEPS];
#pragma HLS array_partition variable = waiting type = complete dim = 1
#pragma HLS bind_storage variable = waiting type = ram_s2p

vectors:
  while (const uint16_t slices = relay_header(in, out)) {
#pragma HLS pipeline off
    bool emptying = false;
  steps:
    for (uint16_t step = 0; step != slices + LAG; step++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
      // A place is read at least 4 steps after it is written, and 56 before it is written again.
#pragma HLS dependence variable = waiting type = inter dependent = true distance = 4
#pragma HLS dependence variable = waiting type = intra dependent = false
      if (!emptying) {
        bank_slice<!TO_HALVES>(fits_signed<BITS>(in.read()), step, waiting);
      }
      emptying = emptying || step == slices - 1;
      if (step >= LAG) {
        out.write(fits_signed<BITS>(banked_slice<TO_HALVES, Slice>(waiting, step - LAG)));
      }
    }
  }

  if (wipe) {
  wipe_waiting:
    for (uint16_t row = 0; row != 2 * STEPS; row++) {
#pragma HLS pipeline II = 1
      waiting[0][row] = {};
      waiting[1][row] = {};
    }
    relay_flush(in, out);
  }
}

// The layers of span 128 down to 1, on coefficients that are paired by halves.
//   in   in    vectors, a slice a cycle; the end; with `wipe`, a flush
//   out  out   the same, transformed
template <template <uint32_t> class Layer, typename Slice>
void ntt_from_halves(bool wipe, hls::stream<Slice> &in, hls::stream<Slice> &out) {
#pragma HLS dataflow
  hls::stream<Slice> link[7];
  ntt_stage<Layer, 128, 0>(wipe, in, link[0]);
  ntt_stage<Layer, 64, 64>(wipe, link[0], link[1]);
  ntt_stage<Layer, 32, 32>(wipe, link[1], link[2]);
  ntt_stage<Layer, 16, 16>(wipe, link[2], link[3]);
  ntt_stage<Layer, 8, 8>(wipe, link[3], link[4]);
  ntt_stage<Layer, 4, 4>(wipe, link[4], link[5]);
  ntt_stage<Layer, 2, 2>(wipe, link[5], link[6]);
  ntt_stage<Layer, 1, 1>(wipe, link[6], out);
}

// The layers of span 1 up to 128.
//   in   in    vectors, a slice a cycle; the end; with `wipe`, a flush
//   out  out   the same, transformed back and paired by halves
template <template <uint32_t> class Layer, typename Slice>
void ntt_to_halves(bool wipe, hls::stream<Slice> &in, hls::stream<Slice> &out) {
#pragma HLS dataflow
  hls::stream<Slice> link[7];
  ntt_stage<Layer, 1, 0>(wipe, in, link[0]);
  ntt_stage<Layer, 2, 1>(wipe, link[0], link[1]);
  ntt_stage<Layer, 4, 2>(wipe, link[1], link[2]);
  ntt_stage<Layer, 8, 4>(wipe, link[2], link[3]);
  ntt_stage<Layer, 16, 8>(wipe, link[3], link[4]);
  ntt_stage<Layer, 32, 16>(wipe, link[4], link[5]);
  ntt_stage<Layer, 64, 32>(wipe, link[5], link[6]);
  ntt_stage<Layer, 128, 64>(wipe, link[6], out);
}

} // namespace ring

#endif
