// The verifier's NTT, modulo both primes side by side.
//
// The second half of a polynomial goes through the first half's layers with every root inverted.
// So a step that has the values at z and -z is followed by one with those at 1/z and -1/z.
//
// Polynomials pass in runs of two: q00 and q01, or w1 and w0.
#ifndef PQFPGA_HAWK_VERIFY_NTT_HPP
#define PQFPGA_HAWK_VERIFY_NTT_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/wide_product.hpp"
#include "common/widths.hpp"
#include "hawk/params.hpp"
#include "hawk/residues.hpp"
#include "hawk/verify/loose_residues.hpp"
#include "hawk/verify/quads.hpp"
#include "hawk/verify/stages.hpp"

namespace hawk {
namespace verifier {

struct Loose {
  int64_t p1;
  int64_t p2;
};

// A LoosePair in no more bits than it has, since a FIFO or a RAM is as wide as its type.
struct LooseBits {
  uint64_t x_lows;
  uint64_t y_lows;
  uint16_t tops;
};

using LooseStream = hls::stream<LooseBits>;

struct LoosePair {
  Loose x;
  Loose y;

  // For regroup.
  Loose first() const { return x; }
  Loose second() const { return y; }

  LooseBits packed() const {
#pragma HLS inline
    return {lows_of(x), lows_of(y), static_cast<uint16_t>(tops_of(x) | tops_of(y) << 2 * TOP_BITS)};
  }

  static LoosePair unpacked(LooseBits bits) {
#pragma HLS inline
    return {joined(bits.x_lows, bits.tops), joined(bits.y_lows, bits.tops >> 2 * TOP_BITS)};
  }

private:
  static constexpr uint32_t TOP_BITS = LOOSE_BITS - 32;

  static uint64_t lows_of(Loose both) {
#pragma HLS inline
    return static_cast<uint32_t>(both.p1) | static_cast<uint64_t>(both.p2) << 32;
  }

  static uint64_t tops_of(Loose both) {
#pragma HLS inline
    return low_bits<TOP_BITS>(fits_signed<LOOSE_BITS>(both.p1) >> 32) |
           low_bits<TOP_BITS>(fits_signed<LOOSE_BITS>(both.p2) >> 32) << TOP_BITS;
  }

  static Loose joined(uint64_t lows, uint64_t tops) {
#pragma HLS inline
    return {wrap_signed<LOOSE_BITS>(static_cast<int64_t>(tops << 32 | low_bits<32>(lows))),
            wrap_signed<LOOSE_BITS>(static_cast<int64_t>(tops >> TOP_BITS << 32 | lows >> 32))};
  }
};

inline LoosePair sum_and_difference(Loose x, Loose y) {
#pragma HLS inline
  return {{x.p1 + y.p1, x.p2 + y.p2}, {x.p1 - y.p1, x.p2 - y.p2}};
}

// Root k for the first half, and its inverse for the second.
template <uint32_t P> constexpr uint64_t root_of_half(uint32_t k, uint32_t half) {
  return half == 0 ? ntt_root<P>(k) : ntt_inverse_root<P>(k);
}

// Block i of a half's b blocks has root 2 b + i.
template <uint32_t P> struct HalfRoots {
  static constexpr uint64_t entry(uint32_t place) {
    const uint32_t blocks = 1U << bits_for(place / 2) >> 1;
    return twiddle_entry<P>(root_of_half<P>(place / 2 + blocks, place % 2));
  }
};

// A Layer of stages.hpp. In units of 2^31, the first two layers give at most 1.3 modulo P1 and 3.2
// modulo P2. By the bounds of times_twiddle, P1 then stays below 10. P2 has x tightened in every
// second layer, which keeps it below 10.2 until the last, and below 15.4 in that one. The last
// layer gives tight values.
template <uint32_t SPAN> struct NttLayer {
  using Pair = LoosePair;
  static constexpr uint32_t POLYNOMIALS = 2;
  static constexpr uint32_t LAG = 0;

  static LoosePair advance(uint32_t logn, uint32_t step, LoosePair in) {
#pragma HLS inline
    constexpr bool TIGHTENS = SPAN == 64 || SPAN == 16 || SPAN == 4;
    const Loose x = {in.x.p1, TIGHTENS ? tightened<P2>(in.x.p2) : in.x.p2};
    const Loose y = {times_twiddle<P1>(in.y.p1, twiddle_of<HalfRoots<P1>, SPAN>(logn, step)),
                     times_twiddle<P2>(in.y.p2, twiddle_of<HalfRoots<P2>, SPAN>(logn, step))};
    const LoosePair out = sum_and_difference(x, y);
    return {finished(out.x), finished(out.y)};
  }

private:
  static Loose finished(Loose x) {
#pragma HLS inline
    return {SPAN == 1 ? tightened<P1>(x.p1) : x.p1, SPAN == 1 ? tightened<P2>(x.p2) : x.p2};
  }
};

// The roots of the first two layers, times R.
template <uint32_t P, uint32_t HALF> struct FirstRoots {
  static constexpr int32_t OF_A1 = centred<P>(root_of_half<P>(2, HALF) * R<P>);
  static constexpr int32_t OF_A2 = centred<P>(root_of_half<P>(1, HALF) * R<P>);
  static constexpr int32_t OF_A3 =
      centred<P>(root_of_half<P>(1, HALF) * root_of_half<P>(2, HALF) % P * R<P>);
};

// A coefficient is short enough for two layers to need one reduction: the pair is even +- odd.
template <uint32_t P> inline int64_t even_terms(const Quad &quad, bool is_second_half) {
#pragma HLS inline
  const int64_t root = is_second_half ? +FirstRoots<P, 1>::OF_A2 : +FirstRoots<P, 0>::OF_A2;
  return folded<P>(wide_product<int64_t>(quad.a2, root) + quad.a0 * int64_t{R<P>});
}

template <uint32_t P> inline int64_t odd_terms(const Quad &quad, bool is_second_half) {
#pragma HLS inline
  const int64_t of_a1 = is_second_half ? +FirstRoots<P, 1>::OF_A1 : +FirstRoots<P, 0>::OF_A1;
  const int64_t of_a3 = is_second_half ? +FirstRoots<P, 1>::OF_A3 : +FirstRoots<P, 0>::OF_A3;
  return folded<P>(wide_product<int64_t>(quad.a1, of_a1) + wide_product<int64_t>(quad.a3, of_a3));
}

//   in   known   n/4 quads of q00 and q01 for each key, and of w1 for each job: one in 2 cycles
//   in   w0      n/4 for each job, likewise
//   out  out     `runs`, times R and after two layers, a step a cycle
inline void start_ntt(uint32_t logn, bool own_keys, uint16_t runs, QuadStream &known,
                      QuadStream &w0, LooseStream &out) {
  bool is_key = true;
each_run:
  for (uint16_t run = 0; run != runs; run++) {
#pragma HLS pipeline off
    Quad quad = {};
  steps:
    for (CountUp i(degree(logn)); i.any(); i.step()) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
      const bool is_second_half = i.index() % 2 != 0;
      const bool is_known = is_key || (i.index() & step_count(logn)) == 0;
      if (!is_second_half) {
        quad = is_known ? known.read() : w0.read();
      }
      const Loose x = {even_terms<P1>(quad, is_second_half), even_terms<P2>(quad, is_second_half)};
      const Loose y = {odd_terms<P1>(quad, is_second_half), odd_terms<P2>(quad, is_second_half)};
      out.write(sum_and_difference(x, y).packed());
    }
    is_key = own_keys && !is_key;
  }
}

// The layers after start_ntt.
//   in   in    `runs`, a step a cycle
//   out  out   their values, tight
inline void finish_ntt(uint32_t logn, uint16_t runs, LooseStream &in, LooseStream &out) {
#pragma HLS dataflow
  LooseStream link[7];
  stage<NttLayer<128>, 256, 1024>(logn, runs, in, link[0]);
  stage<NttLayer<64>, 128, 512>(logn, runs, link[0], link[1]);
  stage<NttLayer<32>, 64>(logn, runs, link[1], link[2]);
  stage<NttLayer<16>, 32>(logn, runs, link[2], link[3]);
  stage<NttLayer<8>, 16>(logn, runs, link[3], link[4]);
  stage<NttLayer<4>, 8>(logn, runs, link[4], link[5]);
  stage<NttLayer<2>, 4>(logn, runs, link[5], link[6]);
  stage<NttLayer<1>, 2>(logn, runs, link[6], out);
}

} // namespace verifier
} // namespace hawk

#endif
