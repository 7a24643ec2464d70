// The NTT and its inverse (FIPS 204, algorithms 41 and 42), as dataflow pipelines of one stage a
// layer. Both take and give a slice a cycle, which is a pair or a quad.
//
// A vector passes without a gap, and leaves whole before the next is needed. With `wipe` a flush
// follows the last, and comes out once nothing stays in any stage.
#ifndef PQFPGA_MLDSA_NTT_HPP
#define PQFPGA_MLDSA_NTT_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/countdown.hpp"
#include "common/flush.hpp"
#include "common/ntt_stage.hpp"
#include "common/twiddle_rom.hpp"
#include "common/widths.hpp"
#include "mldsa/modq.hpp"
#include "mldsa/params.hpp"
#include "mldsa/slices.hpp"
#include "mldsa/vectors.hpp"

namespace mldsa {

constexpr int32_t ZETA = 1753;
static_assert(modq_power(ZETA, N) == Q - 1, "zeta must be a root of x^256 + 1");

constexpr int32_t ntt_root(uint32_t k) { return modq_power(ZETA, reverse_bits(k, 8)); }
constexpr int32_t ntt_inverse_root(uint32_t k) {
  return modq_power(ZETA, 2 * N - reverse_bits(k, 8));
}

// A layer has PAIRS / SPAN blocks, each with its own entry of the ROM.
template <typename Layer, uint32_t SPAN> int32_t twiddle(uint32_t index) {
#pragma HLS inline
  return TwiddleRom<Layer, PAIRS / SPAN>::read(index / SPAN);
}

// Cooley-Tukey: (x + wy, x - wy). A layer takes magnitudes of B to at most B + B / 16 + q + 2^10,
// so from q they stay below 10 q before the last. That one also reduces x, and gives less than
// 2^25.
template <uint32_t SPAN> struct ForwardLayer {
  static constexpr int32_t entry(uint32_t block) {
    return times_constant(ntt_root(PAIRS / SPAN + block));
  }

  static Pair butterfly(uint32_t /*setting*/, uint32_t index, Pair wide) {
#pragma HLS inline
    constexpr int32_t ONE = times_constant(1);
    const Pair in = fits_signed<RESIDUE_BITS>(wide);
    const int32_t x = SPAN == 1 ? modq_times(in.even, ONE) : in.even;
    const int32_t y = modq_times(in.odd, twiddle<ForwardLayer, SPAN>(index));
    return {x + y, x - y};
  }
};

// Gentleman-Sande, times 1023: folding is what reduces the sum. The layer of span 1 comes first and
// takes any residues. It divides by n, by the 1023 of each later layer, and by the 1023^2 that
// modq_reduce leaves in a product. It gives less than 2^25, and the last layer [-q / 2, 3q / 2).
template <uint32_t SPAN> struct InverseLayer {
  static constexpr int32_t factor() {
    return SPAN == 1 ? modq_inverse(modq_product(N, modq_power(FOLD_FACTOR, 7 + 2))) : FOLD_FACTOR;
  }

  static constexpr int32_t entry(uint32_t block) {
    return times_constant(modq_product(factor(), ntt_inverse_root(PAIRS / SPAN + block)));
  }

  static Pair butterfly(uint32_t /*setting*/, uint32_t index, Pair wide) {
#pragma HLS inline
    constexpr int32_t SCALE = times_constant(factor());
    const Pair in = fits_signed<(SPAN == 1 ? RESIDUE_BITS : TRANSFORM_BITS)>(wide);
    const int32_t sum = in.even + in.odd;
    return {SPAN == 1 ? modq_times(sum, SCALE) : static_cast<int32_t>(modq_fold(sum)),
            modq_times(in.even - in.odd, twiddle<InverseLayer, SPAN>(index))};
  }
};

// A layer's butterflies for one slice. The halves of a quad are partners as wholes, except in the
// layer of span 1, where each is a pair.
template <template <uint32_t> class Layer, uint32_t SPAN> struct SliceLayer {
  static Pair butterfly(uint32_t setting, uint32_t index, Pair pair) {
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

// Takes small coefficients, paired by halves, to transforms, as modq.hpp defines them.
//   in   in    vectors, a slice a cycle; the end; with `wipe`, a flush
//   out  out   the same, transformed
template <typename Slice>
void ntt_from_halves(bool wipe, hls::stream<Slice> &in, hls::stream<Slice> &out) {
#pragma HLS dataflow
  hls::stream<Slice> link[7];
  ntt_stage<ForwardLayer, 128, 0>(wipe, in, link[0]);
  ntt_stage<ForwardLayer, 64, 64>(wipe, link[0], link[1]);
  ntt_stage<ForwardLayer, 32, 32>(wipe, link[1], link[2]);
  ntt_stage<ForwardLayer, 16, 16>(wipe, link[2], link[3]);
  ntt_stage<ForwardLayer, 8, 8>(wipe, link[3], link[4]);
  ntt_stage<ForwardLayer, 4, 4>(wipe, link[4], link[5]);
  ntt_stage<ForwardLayer, 2, 2>(wipe, link[5], link[6]);
  ntt_stage<ForwardLayer, 1, 1>(wipe, link[6], out);
}

// Takes products as modq_reduce leaves them.
//   in   in    vectors, a slice a cycle; the end; with `wipe`, a flush
//   out  out   the same, transformed back and paired by halves
template <typename Slice>
void ntt_to_halves(bool wipe, hls::stream<Slice> &in, hls::stream<Slice> &out) {
#pragma HLS dataflow
  hls::stream<Slice> link[7];
  ntt_stage<InverseLayer, 1, 0>(wipe, in, link[0]);
  ntt_stage<InverseLayer, 2, 1>(wipe, link[0], link[1]);
  ntt_stage<InverseLayer, 4, 2>(wipe, link[1], link[2]);
  ntt_stage<InverseLayer, 8, 4>(wipe, link[2], link[3]);
  ntt_stage<InverseLayer, 16, 8>(wipe, link[3], link[4]);
  ntt_stage<InverseLayer, 32, 16>(wipe, link[4], link[5]);
  ntt_stage<InverseLayer, 64, 32>(wipe, link[5], link[6]);
  ntt_stage<InverseLayer, 128, 64>(wipe, link[6], out);
}

// ntt_from_halves for coefficients in their order.
//   in   in    vectors, a pair a cycle; the end; with `wipe`, a flush
//   out  out   the same, transformed
inline void ntt_forward(bool wipe, PairStream &in, PairStream &out) {
#pragma HLS dataflow
  PairStream halves("halves");
  change_pairing<true, RESIDUE_BITS>(wipe, in, halves);
  ntt_from_halves(wipe, halves, out);
}

// ntt_to_halves, and back to the coefficients' order. read_canonical finishes what it gives.
//   in   in    vectors, a pair a cycle; the end; with `wipe`, a flush
//   out  out   the same, transformed back
inline void ntt_inverse(bool wipe, PairStream &in, PairStream &out) {
#pragma HLS dataflow
  PairStream halves("halves");
  ntt_to_halves(wipe, in, halves);
  change_pairing<false, RESIDUE_BITS>(wipe, halves, out);
}

inline Pair read_canonical(PairStream &in) {
#pragma HLS inline
  const Pair pair = fits_signed<INVERSE_BITS>(in.read());
  return {modq_canonical(pair.even), modq_canonical(pair.odd)};
}

} // namespace mldsa

#endif
