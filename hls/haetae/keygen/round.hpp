// Brings a candidate's rows together. In modes 2 and 3 that makes t, and moves s2 by what t drops.
//
// A candidate takes one step for each pair of s1. The rows of s2 and t go beside its last k rows,
// so that the first ones need not wait for the product.
#ifndef PQFPGA_HAETAE_KEYGEN_ROUND_HPP
#define PQFPGA_HAETAE_KEYGEN_ROUND_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/bus.hpp"
#include "common/countdown.hpp"
#include "common/flush.hpp"
#include "common/slices.hpp"
#include "common/vectors.hpp"
#include "common/widths.hpp"
#include "haetae/keygen/fft.hpp"
#include "haetae/keygen/orders.hpp"
#include "haetae/keygen/ternary.hpp"
#include "haetae/modq.hpp"
#include "haetae/params.hpp"

namespace haetae {

constexpr uint32_t steps_before_s2(uint32_t mode) {
  return by_mode(mode, (g_columns(2) - rows(2)) * PAIRS, (g_columns(3) - rows(3)) * PAIRS,
                 (g_columns(5) - rows(5)) * PAIRS);
}

// The fields that one place has in a key. They travel as one coefficient.
struct KeyFields {
  static constexpr uint32_t BITS = 2 + 3 + 15 + 1; // with a sign
  uint32_t s1;
  uint32_t s2;
  uint32_t t; // nothing in mode 5

  int32_t packed() const {
#pragma HLS inline
    return static_cast<int32_t>(low_bits<2>(s1) | fits<3>(s2) << 2 | fits<15>(t) << 5);
  }

  static KeyFields unpacked(int32_t bits) {
#pragma HLS inline
    const auto all = static_cast<uint32_t>(bits);
    return {low_bits<2>(all), low_bits<3>(all >> 2), low_bits<15>(all >> 5)};
  }
};

// From the fields of s1 and s2 as they were drawn, and a + G s1.
inline KeyFields key_fields(bool rounds, int32_t of_s1, int32_t of_s2, int32_t sum) {
#pragma HLS inline
  const int32_t b = modq_canonical(modq_narrow(sum + (1 - of_s2)));
  const int32_t dropped = (b & 1) == 0 ? 0 : (b & 2) == 0 ? 1 : -1;
  return {static_cast<uint32_t>(of_s1), static_cast<uint32_t>(rounds ? of_s2 + 1 + dropped : of_s2),
          static_cast<uint32_t>((b - dropped) >> 1)};
}

// The last flushes of round_candidates. Ahead of that of the products comes a vector of zeros.
inline void end_rounding(bool wipes, WordStream &s1, WordStream &s2, PairStream &products,
                         hls::stream<SecretHalves> &to_fft, PairStream &fields) {
#pragma HLS inline off
  if (wipes) {
    drop_flush(s1, S1_DEPTH);
    drop_flush(s2, S2_DEPTH);
    skip_header(products);
    drop_flush(products, PAIRS);
  }
  skip_end(products);
  if (wipes) {
    drop_flush(products);
    flush(to_fft);
    flush(fields);
  }
}

// It is read by halves.
constexpr uint32_t A_STEPS = MAX_ROWS * PAIRS;
using VectorA = int32_t[2][A_STEPS];

// Each stream moves a pair a cycle, but for a word of s1 or s2 in 16.
//   in   a          if the pass begins a job, its a
//   in   s1, s2     those of each candidate; a last flush
//   in   products   what route_products gives the inverse NTT, transformed back and by halves
//   out  to_fft     g_columns rows of each candidate; a last flush
//   out  fields     one vector of their KeyFields, by halves; the end; a last flush
inline void round_candidates(uint32_t mode, const SearchOrders orders, PairStream &a,
                             WordStream &s1, WordStream &s2, PairStream &products,
                             hls::stream<SecretHalves> &to_fft, PairStream &fields) {
#pragma HLS inline off
  static VectorA vector_a;
#pragma HLS array_partition variable = vector_a type = complete dim = 1
#pragma HLS bind_storage variable = vector_a type = ram_s2p
  uint16_t place = 0;
keep_a:
  for (Countdown left(orders.begins ? a_rows(mode) * PAIRS : 0); left.any(); left.step()) {
#pragma HLS pipeline II = 1
    bank_slice<false>(fits<CANONICAL_BITS>(a.read()), place, vector_a);
    place = fits<9>(place + 1);
  }

  if (!orders.wipes) {
    start_vector(orders.s1_rows, fields);
  }
each_candidate:
  for (CountdownIn<int8_t> candidates(orders.candidates); candidates.any(); candidates.step()) {
#pragma HLS pipeline off
    if (!is_mode_5(mode)) {
      skip_header(products);
    }
    TernaryReader s1_reader;
    TernaryReader s2_reader;
    // It is negative before s2 begins.
    auto step = static_cast<int16_t>(0 - steps_before_s2(mode));
  round:
    for (Countdown left(g_columns(mode) * PAIRS); left.any(); left.step()) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
      const uint32_t j = wrap<9>(static_cast<uint32_t>(step));
      const bool rounds = step >= 0 && !is_mode_5(mode);
      const Pair of_s1 = s1_reader.next(j, true, s1);
      const Pair of_s2 = s2_reader.next(j, step >= 0, s2);
      const Pair of_a = fits<CANONICAL_BITS>(banked_slice<true, Pair>(vector_a, j));
      Pair product = {0, 0};
      if (rounds) {
        product = fits_signed<NARROW_BITS>(products.read());
      }
      const KeyFields low = key_fields(rounds, of_s1.even, of_s2.even, of_a.even + product.even);
      const KeyFields high = key_fields(rounds, of_s1.odd, of_s2.odd, of_a.odd + product.odd);
      fields.write({low.packed(), high.packed()});
      const uint32_t s2_top = rounds ? 2 : 1;
      to_fft.write({static_cast<int8_t>(1 - low.s1), static_cast<int8_t>(1 - high.s1),
                    static_cast<int8_t>(s2_top - low.s2), static_cast<int8_t>(s2_top - high.s2)});
      step++;
    }
  }
  end_vectors(fields);
  end_rounding(orders.wipes, s1, s2, products, to_fft, fields);
}

} // namespace haetae

#endif
