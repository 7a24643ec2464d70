// The tests modulo the two primes. The verifier divides by q00 modulo both. The reference
// implementation's solver also divides by f modulo the first, and rejects where it cannot.
//
// A polynomial has an inverse if no value of its NTT is zero. Only a candidate that has been solved
// gets here, so a butterfly in two cycles is fast enough.
#ifndef PQFPGA_HAWK_KEYGEN_INVERTIBILITY_HPP
#define PQFPGA_HAWK_KEYGEN_INVERTIBILITY_HPP

#include <stdint.h>

#include "common/twiddle_rom.hpp"
#include "common/widths.hpp"
#include "hawk/keygen/solver/words.hpp"
#include "hawk/params.hpp"
#include "hawk/residues.hpp"

namespace hawk {

using Residues = uint32_t[MAX_N];

template <uint32_t P> struct ForwardRoots {
  static constexpr uint32_t entry(uint32_t k) { return ntt_root<P>(k); }
};

// True if neither result is zero.
template <uint32_t P>
inline bool residue_butterfly(uint32_t first, uint32_t second, uint32_t root, Residues &values) {
#pragma HLS inline
  const uint32_t x = values[first];
  const uint32_t z =
      residue_multiply<P>(values[second], TwiddleRom<ForwardRoots<P>, MAX_N>::read(root));
  const uint32_t sum = residue_add<P>(x, z);
  const uint32_t difference = residue_subtract<P>(x, z);
  values[first] = sum;
  values[second] = difference;
  return sum != 0 && difference != 0;
}

// f is in the key region and q00 in the Gram region. Their coefficients are below 2^30.
inline bool is_invertible(uint32_t logn, const ntru::Words &work, Residues &modulo_p1,
                          Residues &modulo_p2) {
#pragma HLS inline off
  const uint32_t n = degree(logn);
  bool invertible = true;
each_polynomial:
  for (uint32_t polynomial = 0; polynomial < 2; polynomial++) {
#pragma HLS pipeline off
    const bool is_f = polynomial == 0;
  each_coefficient:
    for (uint32_t i = 0; i < n; i++) {
#pragma HLS pipeline II = 1
      const int32_t of_f = work[0][solver::KEY_REGION + i];
      const int32_t of_q00 = work[1][solver::GRAM_REGION + i];
      modulo_p1[i] = residue_of<P1>(is_f ? of_f : of_q00);
      modulo_p2[i] = residue_of<P2>(of_q00);
    }
  each_layer:
    for (uint32_t layers_left = by_degree(logn, 8, 9, 10); layers_left != 0;) {
#pragma HLS pipeline off
      layers_left = fits<4>(layers_left - 1);
      const uint32_t stride = (1U << layers_left) % MAX_N;
    each_butterfly:
      for (uint32_t i = 0; i < n / 2; i++) {
#pragma HLS pipeline II = 2
#pragma HLS loop_flatten off
        // A layer touches each value once.
#pragma HLS dependence variable = modulo_p1 type = inter dependent = false
#pragma HLS dependence variable = modulo_p2 type = inter dependent = false
        const uint32_t first = (i + (i & (0 - stride))) % MAX_N;
        const uint32_t root = (n / 2 | i) >> layers_left;
        const bool at_p1 = residue_butterfly<P1>(first, first | stride, root, modulo_p1);
        const bool at_p2 = residue_butterfly<P2>(first, first | stride, root, modulo_p2);
        invertible &= layers_left != 0 || (at_p1 && at_p2);
      }
    }
  }
  return invertible;
}

} // namespace hawk

#endif
