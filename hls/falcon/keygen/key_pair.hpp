// The public key of (f, g), which is the last step of Keygen, and the result record that holds both
// keys.
#ifndef PQFPGA_FALCON_KEYGEN_KEY_PAIR_HPP
#define PQFPGA_FALCON_KEYGEN_KEY_PAIR_HPP

#include <stdint.h>

#include "common/bit_fields.hpp"
#include "common/bus.hpp"
#include "falcon/modq.hpp"
#include "falcon/ntt.hpp"
#include "falcon/params.hpp"
#include "falcon/public_key.hpp"
#include "falcon/recompute_g.hpp"
#include "falcon/secret_key.hpp"

namespace falcon {

// multiply_factors gives gF / f, so the polynomial 1 stands in for F.
//   out  residues   f, g and 1, n/2 pairs each, one a cycle
inline void give_factors(uint32_t logn, const int8_t f[MAX_N], const int8_t g[MAX_N],
                         NttStream &residues) {
#pragma HLS inline off
  const uint32_t pairs = degree(logn) / 2;
factor_loop:
  for (uint32_t i = 0; i < by_degree(logn, 3 * 256, 3 * 512); i++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_tripcount min = 768 max = 1536
    const uint32_t j = i & (pairs - 1);
    const bool second = (i & pairs) != 0;
    const bool third = (i & 2 * pairs) != 0;
    const NttPair of_f = {f[j], f[pairs | j]};
    const NttPair of_g = {g[j], g[pairs | j]};
    const int16_t low = third ? static_cast<int16_t>(j == 0) : second ? of_g.low : of_f.low;
    const int16_t high = third ? static_cast<int16_t>(0) : second ? of_g.high : of_f.high;
    residues.write({low, high});
  }
}

//   in   factors   their transforms, a pair in 2 cycles
inline void divide_factors(uint32_t logn, NttStream &factors, ResidueBanks &h, bool &invertible) {
#pragma HLS inline off
  invertible = multiply_factors(logn, factors, h);
  inverse_ntt_layers(logn, h);
}

// h = g / f modulo q, if f is invertible. Its coefficients are any residues.
inline void derive_public_key(uint32_t logn, const int8_t f[MAX_N], const int8_t g[MAX_N],
                              ResidueBanks &h, bool &invertible) {
#pragma HLS inline off
#pragma HLS dataflow
  NttStream residues("residues");
  NttStream factors("factors");

  give_factors(logn, f, g, residues);
  ntt_forward(logn, STORED_POLYNOMIALS, residues, factors);
  divide_factors(logn, factors, h, invertible);
}

// A key's fields fill whole words, so after its header byte 56 bits of zeros complete the last.
constexpr uint32_t KEY_PADDING_BITS = 56;

// Without `present`, either encoder gives the same number of words, all zero.
inline void encode_public_key(uint32_t logn, bool present, const ResidueBanks &h, WordStream &out) {
#pragma HLS inline off
  const uint32_t n = degree(logn);
  FieldWriter writer(present ? by_degree(logn, MIN_LOGN, MAX_LOGN) : 0);
encode_loop:
  for (uint32_t i = 0; i < n + KEY_PADDING_BITS / PUBLIC_KEY_FIELD_BITS; i++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_tripcount min = 516 max = 1028
    const uint32_t j = i & (n - 1);
    const int16_t even = h[0][j / 2];
    const int16_t odd = h[1][j / 2];
    const int16_t value = modq_canonical(fft_bank(j) ? odd : even);
    writer.put(present && i < n ? value : 0, PUBLIC_KEY_FIELD_BITS, out);
  }
}

inline void encode_secret_key(uint32_t logn, bool present, const int8_t f[MAX_N],
                              const int8_t g[MAX_N], const int8_t big_f[MAX_N], WordStream &out) {
#pragma HLS inline off
  const uint32_t n = degree(logn);
  const uint32_t fields = by_degree(logn, STORED_POLYNOMIALS * 512, STORED_POLYNOMIALS * 1024);
  FieldWriter writer(present ? SECRET_KEY_HEADER + by_degree(logn, MIN_LOGN, MAX_LOGN) : 0);
encode_loop:
  for (uint32_t i = 0; i < fields + KEY_PADDING_BITS / BIG_F_WIDTH; i++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_tripcount min = 1543 max = 3079
    const uint32_t j = i & (n - 1);
    const int8_t of_f = f[j];
    const int8_t of_g = g[j];
    const int8_t of_big_f = big_f[j];
    const bool wide = (i & 2 * n) != 0;
    const uint8_t field = static_cast<uint8_t>(wide ? of_big_f : (i & n) != 0 ? of_g : of_f);
    writer.put(present && i < fields ? field : 0, wide ? BIG_F_WIDTH : fg_width(logn), out);
  }
}

} // namespace falcon

#endif
