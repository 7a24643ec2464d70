// Around the NTTs: G s1 for every candidate of modes 2 and 3, and t for the key of mode 5.
//
// That t is -2 (G NTT(s1) + NTT(s2)), and needs no inverse NTT. Its factors go in with s1 and s2,
// where they take no multiplier.
#ifndef PQFPGA_HAETAE_KEYGEN_PRODUCT_HPP
#define PQFPGA_HAETAE_KEYGEN_PRODUCT_HPP

#include <stdint.h>

#include "common/bus.hpp"
#include "common/countdown.hpp"
#include "common/flush.hpp"
#include "common/vectors.hpp"
#include "common/widths.hpp"
#include "haetae/keygen/orders.hpp"
#include "haetae/keygen/ternary.hpp"
#include "haetae/matrix.hpp"
#include "haetae/modq.hpp"
#include "haetae/params.hpp"

namespace haetae {

// How many products with G a pass makes.
inline uint32_t pass_products(const SearchOrders &orders) {
#pragma HLS inline
  return orders.makes_t ? orders.candidates : 0;
}

// The coefficient of a field, times a constant.
template <int32_t FACTOR> int32_t scaled(int32_t field) {
#pragma HLS inline
  return (field & 1) != 0 ? 0 : (field & 2) != 0 ? -FACTOR : FACTOR;
}

// One vector has all rows of the pass, so that the NTT does not pause between candidates.
//   in   in    to_transform of spread_secrets, a word in 16 cycles; a last flush
//   out  out   a vector, if the pass makes t, by halves, a pair a cycle; the end; a last flush
inline void unpack_secrets(uint32_t mode, const SearchOrders orders, WordStream &in,
                           PairStream &out) {
#pragma HLS inline off
  constexpr int32_t OF_S1 = times_constant(Q - 2); // also undoes the factor of modq_product
  const uint32_t polynomials = !orders.makes_t   ? 0
                               : is_mode_5(mode) ? secret_rows(5)
                                                 : orders.s1_rows;
  if (polynomials != 0) {
    start_vector(polynomials, out);
  }
  TernaryReader reader;
  Countdown of_s1(g_columns(5) * PAIRS);
  uint8_t step = 0;
unpack:
  for (Countdown left(polynomials * PAIRS); left.any(); left.step()) {
#pragma HLS pipeline II = 1
    const Pair fields = reader.next(step++, true, in);
    Pair pair = {scaled<1>(fields.even), scaled<1>(fields.odd)};
    if (is_mode_5(mode) && of_s1.any()) {
      pair = {scaled<OF_S1>(fields.even), scaled<OF_S1>(fields.odd)};
    } else if (is_mode_5(mode)) {
      pair = {scaled<-2>(fields.even), scaled<-2>(fields.odd)};
    }
    out.write(pair);
    of_s1.step();
  }
  end_vectors(out);
  if (orders.wipes) {
    drop_flush(in, TO_TRANSFORM_DEPTH);
    flush(out);
  }
}

inline void end_multiplying(bool wipes, PairStream &transforms, RowStreams &sums,
                            PairStream &of_s2) {
#pragma HLS inline off
  skip_end(transforms);
  end_products(wipes, sums);
  if (wipes) {
    drop_flush(transforms);
    flush(of_s2);
  }
}

// Each stream moves a pair a cycle.
//   in   g            if the pass begins a job, its G
//   in   transforms   those of unpack_secrets; the end; a last flush
//   out  sums         the rows of each product; the end; a last flush
//   out  of_s2        in mode 5, the transforms of s2, after the product; a last flush
inline void multiply_secrets(uint32_t mode, const SearchOrders orders, PairStream &g,
                             PairStream &transforms, RowStreams &sums, PairStream &of_s2) {
#pragma HLS inline off
  static Matrix matrix;
#pragma HLS array_partition variable = matrix type = complete dim = 1
  store_columns(mode, 1, orders.begins ? g_columns(mode) : 0, g, matrix);
  if (orders.makes_t) {
    skip_header(transforms);
  }
each_candidate:
  for (CountdownIn<int8_t> left(pass_products(orders)); left.any(); left.step()) {
#pragma HLS pipeline off
    multiply_columns(mode, 1, matrix, transforms, sums);
  }
relay_s2:
  for (Countdown left(orders.makes_t && is_mode_5(mode) ? rows(5) * PAIRS : 0); left.any();
       left.step()) {
#pragma HLS pipeline II = 1
    of_s2.write(fits_signed<NARROW_BITS>(transforms.read()));
  }
  end_multiplying(orders.wipes, transforms, sums, of_s2);
}

inline void end_routing(bool wipes, PairStream &sums, PairStream &of_s2, PairStream &to_inverse,
                        PairStream &t) {
#pragma HLS inline off
  if (wipes) {
    start_vector(1, to_inverse);
    flush(to_inverse, PAIRS);
  }
  end_vectors(to_inverse);
  skip_end(sums);
  if (wipes) {
    drop_flush(sums);
    drop_flush(of_s2);
    flush(to_inverse);
    flush(t);
  }
}

// Each stream moves a pair a cycle.
//   in   sums         a vector of k for each product; the end; a last flush
//   in   of_s2        in mode 5, k polynomials for each; a last flush
//   out  to_inverse   in modes 2 and 3, those vectors; the end; a last flush. The last pass has a
//                     vector of zeros, since mode 5 would leave the inverse NTT as a reset did
//   out  t            in mode 5, k canonical polynomials for each product; a last flush
inline void route_products(uint32_t mode, const SearchOrders orders, PairStream &sums,
                           PairStream &of_s2, PairStream &to_inverse, PairStream &t) {
#pragma HLS inline off
each_candidate:
  for (CountdownIn<int8_t> products(pass_products(orders)); products.any(); products.step()) {
#pragma HLS pipeline off
    skip_header(sums);
    if (!is_mode_5(mode)) {
      start_vector(rows(mode), to_inverse);
    }
  route:
    for (Countdown left(rows(mode) * PAIRS); left.any(); left.step()) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
      const Pair sum = fits_signed<RESIDUE_BITS>(sums.read());
      if (is_mode_5(mode)) {
        const Pair s2 = fits_signed<NARROW_BITS>(of_s2.read());
        t.write({modq_canonical(modq_narrow(sum.even + s2.even)),
                 modq_canonical(modq_narrow(sum.odd + s2.odd))});
      } else {
        to_inverse.write(sum);
      }
    }
  }
  end_routing(orders.wipes, sums, of_s2, to_inverse, t);
}

} // namespace haetae

#endif
