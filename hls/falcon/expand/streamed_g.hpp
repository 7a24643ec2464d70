// G = gF / f modulo q at a pair a cycle, with a stage for each layer of the inverse NTT. So G is
// there when the FFT of f and g ends. falcon/recompute_g.hpp has the smaller way.
#ifndef PQFPGA_FALCON_EXPAND_STREAMED_G_HPP
#define PQFPGA_FALCON_EXPAND_STREAMED_G_HPP

#include <stdint.h>

#include "common/countdown.hpp"
#include "common/flush.hpp"
#include "falcon/modq.hpp"
#include "falcon/ntt.hpp"
#include "falcon/recompute_g.hpp"
#include "falcon/secret_key.hpp"

namespace falcon {

// G, and the zeros that flush every stage.
constexpr uint32_t QUOTIENT_POLYNOMIALS = 2;

// The polynomial of zeros is one more factor, which clears the RAM. Its transform is zero only
// modulo q, so true zeros stand in for it.
//   in   factors           the transforms of f, g and F, a pair a cycle; a polynomial of zeros
//   in   after_decoding    one status
//   out  quotient          the transform of G, scaled, a pair a cycle; a polynomial of zeros
//   out  after_inverting   the first fault so far, between those two
inline void divide_transforms(uint32_t logn, NttStream &factors, StatusStream &after_decoding,
                              NttStream &quotient, StatusStream &after_inverting) {
#pragma HLS inline off
  static uint32_t products[MAX_N / 2];
#pragma HLS bind_storage variable = products type = ram_s2p impl = bram
  const int16_t scale = quotient_scale(logn);
  bool invertible = true;

each_factor:
  for (uint8_t factor = 0; factor != STORED_POLYNOMIALS + 1; factor++) {
#pragma HLS pipeline off
    const bool of_f = factor == 0;
    uint16_t i = 0;
  factor_loop:
    for (Countdown left(pair_count(logn)); left.any(); left.step()) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
      // Each trip has a row of its own.
#pragma HLS dependence variable = products type = inter dependent = false
      const NttPair given = factors.read();
      const NttPair values = NttPair::unpacked(factor == STORED_POLYNOMIALS ? 0 : given.packed());
      const NttPair inverses = {modq_invert(given.low), modq_invert(given.high)};
      invertible &= !of_f | ((inverses.low != 0) & (inverses.high != 0));
      const NttPair so_far = NttPair::unpacked(products[i]);
      const NttPair product = {
          modq_mul9(of_f ? scale : so_far.low, of_f ? inverses.low : values.low),
          modq_mul9(of_f ? scale : so_far.high, of_f ? inverses.high : values.high)};
      products[i] = product.packed();
      i = (i + 1) % (MAX_N / 2);
      if (factor >= STORED_POLYNOMIALS - 1) {
        quotient.write(product);
      }
    }
    if (factor == STORED_POLYNOMIALS - 1) {
      after_inverting.write(
          first_fault(after_decoding.read(), !invertible, STATUS_KEY_NOT_INVERTIBLE));
    }
  }
}

// A reduced residue is in [-66, 12349], so only those between the two limits are out of range.
inline bool is_reduced_g(int16_t residue) {
#pragma HLS inline
  return (residue <= BIG_G_LIMIT) | (residue >= Q - BIG_G_LIMIT);
}

// For such a residue, one bit tells whether it is near q or near 0.
inline int8_t g_from_reduced(int16_t residue) {
#pragma HLS inline
  return static_cast<int8_t>(residue - (residue >> 13 == 1 ? Q : 0));
}

//   in   residues          G, a pair a cycle; a polynomial of zeros
//   in   after_inverting   one status
//   out  big_g             n/2 pairs whatever the key, one a cycle; a flush
//   out  after_division    the first fault so far, after those pairs
inline void centre_big_g(uint32_t logn, NttStream &residues, StatusStream &after_inverting,
                         SmallStream &big_g, StatusStream &after_division) {
#pragma HLS inline off
  bool in_range = true;
coefficient_loop:
  for (Countdown left(pair_count(logn)); left.any(); left.step()) {
#pragma HLS pipeline II = 1
    const NttPair pair = residues.read();
    in_range &= is_reduced_g(pair.low);
    in_range &= is_reduced_g(pair.high);
    big_g.write({g_from_reduced(pair.low), g_from_reduced(pair.high)});
  }
  after_division.write(first_fault(after_inverting.read(), !in_range, STATUS_KEY_G_RANGE));
  drop_zero_polynomial(logn, residues);
  flush(big_g);
}

// The streams are those of recompute_big_g, with `factors` at a pair a cycle.
inline void stream_big_g(uint32_t logn, NttStream &factors, StatusStream &after_decoding,
                         SmallStream &big_g, StatusStream &after_division) {
#pragma HLS dataflow
  NttStream link[MAX_LOGN + 1];
  StatusStream after_inverting("after_inverting");
  divide_transforms(logn, factors, after_decoding, link[0], after_inverting);
  ntt_first_stage<InverseLayer<1>>(logn, QUOTIENT_POLYNOMIALS, link[0], link[1]);
  ntt_stage<InverseLayer<2>, 1>(logn, QUOTIENT_POLYNOMIALS, link[1], link[2]);
  ntt_stage<InverseLayer<4>, 2>(logn, QUOTIENT_POLYNOMIALS, link[2], link[3]);
  ntt_stage<InverseLayer<8>, 4>(logn, QUOTIENT_POLYNOMIALS, link[3], link[4]);
  ntt_stage<InverseLayer<16>, 8>(logn, QUOTIENT_POLYNOMIALS, link[4], link[5]);
  ntt_stage<InverseLayer<32>, 16>(logn, QUOTIENT_POLYNOMIALS, link[5], link[6]);
  ntt_stage<InverseLayer<64>, 32>(logn, QUOTIENT_POLYNOMIALS, link[6], link[7]);
  ntt_stage<InverseLayer<128>, 64>(logn, QUOTIENT_POLYNOMIALS, link[7], link[8]);
  ntt_stage<InverseLayer<256>, 128>(logn, QUOTIENT_POLYNOMIALS, link[8], link[9]);
  ntt_stage<InverseLayer<512>, 256>(logn, QUOTIENT_POLYNOMIALS, link[9], link[10]);
  centre_big_g(logn, link[10], after_inverting, big_g, after_division);
}

} // namespace falcon

#endif
