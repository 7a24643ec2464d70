// Residues modulo P1 and P2 that are reduced only as far as the next product needs. The verifier
// has too many products for the shifts and comparisons of residues.hpp, so the folds here are DSP
// blocks.
//
//   representation   magnitude         width         made by
//   loose            below 16 * 2^31   LOOSE_BITS    the NTT's layers
//   tight            2^30 + 2^21       32            tightened, montgomery_reduce
//
// A tight number is zero if it is a multiple of P. Values and terms of the norm carry a factor R,
// the power of two in P - 1, which a product of two of them takes out again.
#ifndef PQFPGA_HAWK_VERIFY_LOOSE_RESIDUES_HPP
#define PQFPGA_HAWK_VERIFY_LOOSE_RESIDUES_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/twiddle_rom.hpp"
#include "common/wide_product.hpp"
#include "common/widths.hpp"
#include "hawk/residues.hpp"
#include "hawk/verify/long_products.hpp"

namespace hawk {
namespace verifier {

constexpr uint32_t LOOSE_BITS = 36;

template <uint32_t P> constexpr int64_t EXCESS = (int64_t{1} << RESIDUE_BITS) - P;
template <uint32_t P> constexpr uint32_t R_BITS = bits_for((P - 1) & (1 - P)) - 1;
template <uint32_t P> constexpr uint32_t R = 1U << R_BITS<P>;

// For constants only.
template <uint32_t P> constexpr int32_t centred(uint64_t x) {
  return static_cast<int32_t>(static_cast<int64_t>((x + P / 2) % P) - P / 2);
}

// x >> BITS, to nearest: what is left of x without wrap_signed<BITS>(x).
template <uint32_t BITS> inline int64_t rounded_high(int64_t x) {
#pragma HLS inline
  return (x >> BITS) + (x >> (BITS - 1) & 1);
}

// x itself, within 2^30 + EXCESS (|x| / 2^31 + 1), for x of 50 bits.
template <uint32_t P> inline int64_t folded(int64_t x) {
#pragma HLS inline
  return wrap_signed<RESIDUE_BITS>(x) + rounded_high<RESIDUE_BITS>(fits_signed<50>(x)) * EXCESS<P>;
}

// What the top six bits of a loose number stand for, less the nearest multiple of P.
template <uint32_t P> struct TopBits {
  static constexpr int32_t entry(uint32_t bits) {
    const int64_t top = int64_t{bits} - (bits >= 32 ? 64 : 0);
    return static_cast<int32_t>(top * (1 << 30) - (top + bits % 2) / 2 * P);
  }
};

template <uint32_t P> inline int32_t tightened(int64_t loose) {
#pragma HLS inline
  const auto top = static_cast<uint32_t>(fits_signed<LOOSE_BITS>(loose) >> 30);
  return static_cast<int32_t>(low_bits<30>(loose)) + TwiddleRom<TopBits<P>, 64>::read(top);
}

// The two constants by which a twiddle w multiplies: w itself, and w 2^18.
constexpr uint32_t PIECE_BITS = 18;

template <uint32_t P> constexpr uint64_t twiddle_entry(uint64_t w) {
  return uint64_t{static_cast<uint32_t>(centred<P>(w)) % (1U << RESIDUE_BITS)} |
         uint64_t{static_cast<uint32_t>(centred<P>(w << PIECE_BITS)) % (1U << RESIDUE_BITS)}
             << RESIDUE_BITS;
}

// y w, for y below 15 * 2^31 and the twiddle_entry of w. Each piece of y has its own constant, so
// the product has 49 bits and one fold reduces it. In units of 2^31, the result is at most
// 0.82 + 0.02 |y| modulo P1, and 3.38 + 0.18 |y| modulo P2.
template <uint32_t P> inline int64_t times_twiddle(int64_t y, uint64_t entry) {
#pragma HLS inline
  const int64_t low = wrap_signed<PIECE_BITS>(y);
  const int64_t high = fits_signed<PIECE_BITS>(rounded_high<PIECE_BITS>(y));
  const int64_t of_low = wrap_signed<RESIDUE_BITS>(static_cast<int64_t>(entry));
  const int64_t of_high = wrap_signed<RESIDUE_BITS>(static_cast<int64_t>(entry >> RESIDUE_BITS));
  return folded<P>(wide_product(low, of_low) + wide_product(high, of_high));
}

// x / R, for a sum of up to two products of tight numbers. The top is folded down while the low
// bits are folded up, by 1 / R = -(P - 1) / R.
template <uint32_t P> inline int32_t montgomery_reduce(int64_t x) {
#pragma HLS inline
  const int64_t rest = fits_signed<63>(x) >> R_BITS<P>;
  const int64_t from_top = (rest >> RESIDUE_BITS) * EXCESS<P>;
  const int64_t from_bottom = low_bits<R_BITS<P>>(x) * ((P - 1) / R<P>);
  return tightened<P>((low_bits<RESIDUE_BITS>(rest) - from_bottom) + from_top);
}

// One tight number for each prime.
struct Tight {
  int32_t p1;
  int32_t p2;
};

using TightStream = hls::stream<Tight>;

// a b / R.
inline Tight montgomery_product(Tight a, Tight b) {
#pragma HLS inline
  return {montgomery_reduce<P1>(long_product(a.p1, b.p1)),
          montgomery_reduce<P2>(long_product(a.p2, b.p2))};
}

// (a b + c d) / R.
inline Tight montgomery_sum(Tight a, Tight b, Tight c, Tight d) {
#pragma HLS inline
  return {montgomery_reduce<P1>(sum_of_products(a.p1, b.p1, c.p1, d.p1)),
          montgomery_reduce<P2>(sum_of_products(a.p2, b.p2, c.p2, d.p2))};
}

} // namespace verifier
} // namespace hawk

#endif
