// The signer's transforms modulo 12289, as pipelines of a stage for each layer. The forward one
// takes two polynomials side by side, which share its twiddles and its control.
//
// Each polynomial is announced on a stream of its own, and is followed by a flush that the
// butterflies make from zeros. So a stage writes in one place, which spares it a LUT a bit.
#ifndef PQFPGA_HAWK_SIGN_NTT_HPP
#define PQFPGA_HAWK_SIGN_NTT_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/countdown.hpp"
#include "common/flush.hpp"
#include "common/ntt_stage.hpp"
#include "common/q12289_ntt.hpp"
#include "common/registers.hpp"
#include "common/widths.hpp"
#include "hawk/params.hpp"

namespace hawk {

using q12289::NttPair;
using q12289::NttStream;

static_assert(MAX_N == q12289::MAX_N, "the layers must reach this degree");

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

// True before each polynomial, and false at the end.
using Announcements = hls::stream<bool>;

inline bool announce(bool follows, Announcements &out) {
#pragma HLS inline
  out.write(follows);
  return follows;
}

// ntt_regrouped_layer for one polynomial and its flush. The line is zeros before the flush is made.
template <typename Layer, uint32_t DELAY, typename Pair>
void layer_with_flush(uint32_t logn, hls::stream<Pair> &in, hls::stream<Pair> &out) {
#pragma HLS inline
  using Word = decltype(Pair{}.packed());
  constexpr bool SHIFTS = DELAY <= 2; // in registers, being too short for a RAM
  Word line[SHIFTS ? 4 : DELAY];
#pragma HLS bind_storage variable = line type = ram_s2p
  Word recent[2];
#pragma HLS array_partition variable = recent type = complete
  clear_registers(recent);

  const uint32_t pairs = OnPairs::pairs(logn);
  bool is_past = false;  // the polynomial
  bool was_past = false; // a trip ago
  bool reads = true;
  bool is_full = false; // the line
  bool is_over = false;
butterflies:
  for (uint16_t i = 0; !is_over; i = fits<10>(i + 1)) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
    // A slot is next read DELAY trips after it was written.
#pragma HLS dependence variable = line type = inter dependent = true distance = DELAY
    Pair next = {};
    if (reads) {
      next = in.read();
    }
    next = is_past ? Pair{} : next;
    if (is_full) {
      const Word held = SHIFTS ? recent[(DELAY - 1) % 2] : line[i % DELAY];
      const Pair pair = regroup<DELAY>(i, Pair::unpacked(held), next);
      out.write(Layer::butterfly(logn, (i - DELAY) % MAX_PAIRS, pair));
    }
    shift_registers(recent, next.packed());
    if (!SHIFTS) {
      line[i % DELAY] = next.packed();
    }
    is_over = i == (pairs | (DELAY + DEFAULT_DEPTH - 1));
    reads = !was_past;
    was_past = is_past;
    is_past = is_past || i == pairs - 1;
    is_full = is_full || i % DELAY == DELAY - 1;
  }
}

// A layer behind a line of DELAY pairs. A degree that has no more pairs than that lacks the layer.
//   in   in    polynomials with their flushes, a pair a cycle and a pause of DELAY after each
//   out  out   the same, after this layer and DELAY pairs behind
template <typename Layer, uint32_t DELAY, typename Pair>
void ntt_stage(uint32_t logn, Announcements &announced, hls::stream<Pair> &in,
               Announcements &announcing, hls::stream<Pair> &out) {
polynomials:
  while (announce(announced.read(), announcing)) {
#pragma HLS pipeline off
    if (DELAY >= OnPairs::pairs(MIN_LOGN) && DELAY >= OnPairs::pairs(logn)) {
    bypass:
      for (Countdown left(OnPairs::pairs(logn) | DEFAULT_DEPTH); left.any(); left.step()) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
        out.write(in.read());
      }
    } else {
      layer_with_flush<Layer, DELAY>(logn, in, out);
    }
  }
}

// Every layer but the first. Output pair i holds the values at root n/2 + i and at its negative.
inline void forward_layers(uint32_t logn, Announcements &announced, TwinStream &in,
                           Announcements &announcing, TwinStream &out) {
#pragma HLS dataflow
  Announcements told[MAX_LOGN - 2];
  TwinStream link[MAX_LOGN - 2];
  ntt_stage<TwinLayer<256>, 256>(logn, announced, in, told[0], link[0]);
  ntt_stage<TwinLayer<128>, 128>(logn, told[0], link[0], told[1], link[1]);
  ntt_stage<TwinLayer<64>, 64>(logn, told[1], link[1], told[2], link[2]);
  ntt_stage<TwinLayer<32>, 32>(logn, told[2], link[2], told[3], link[3]);
  ntt_stage<TwinLayer<16>, 16>(logn, told[3], link[3], told[4], link[4]);
  ntt_stage<TwinLayer<8>, 8>(logn, told[4], link[4], told[5], link[5]);
  ntt_stage<TwinLayer<4>, 4>(logn, told[5], link[5], told[6], link[6]);
  ntt_stage<TwinLayer<2>, 2>(logn, told[6], link[6], told[7], link[7]);
  ntt_stage<TwinLayer<1>, 1>(logn, told[7], link[7], announcing, out);
}

// Every inverse layer but the first. Output pair i holds coefficients i and i + n/2.
inline void inverse_layers(uint32_t logn, Announcements &announced, NttStream &in,
                           Announcements &announcing, NttStream &out) {
#pragma HLS dataflow
  Announcements told[MAX_LOGN - 2];
  NttStream link[MAX_LOGN - 2];
  ntt_stage<InverseLayer<2>, 1>(logn, announced, in, told[0], link[0]);
  ntt_stage<InverseLayer<4>, 2>(logn, told[0], link[0], told[1], link[1]);
  ntt_stage<InverseLayer<8>, 4>(logn, told[1], link[1], told[2], link[2]);
  ntt_stage<InverseLayer<16>, 8>(logn, told[2], link[2], told[3], link[3]);
  ntt_stage<InverseLayer<32>, 16>(logn, told[3], link[3], told[4], link[4]);
  ntt_stage<InverseLayer<64>, 32>(logn, told[4], link[4], told[5], link[5]);
  ntt_stage<InverseLayer<128>, 64>(logn, told[5], link[5], told[6], link[6]);
  ntt_stage<InverseLayer<256>, 128>(logn, told[6], link[6], told[7], link[7]);
  ntt_stage<InverseLayer<512>, 256>(logn, told[7], link[7], announcing, out);
}

} // namespace hawk

#endif
