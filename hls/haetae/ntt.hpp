// The NTT and its inverse: the layers that common/ntt_pipeline.hpp runs, each with one DSP block.
#ifndef PQFPGA_HAETAE_NTT_HPP
#define PQFPGA_HAETAE_NTT_HPP

#include <stdint.h>

#include "common/ntt_pipeline.hpp"
#include "common/twiddle_rom.hpp"
#include "common/widths.hpp"
#include "haetae/modq.hpp"
#include "haetae/params.hpp"

namespace haetae {

constexpr int32_t ZETA = 426;
static_assert(modq_power(ZETA, N) == Q - 1, "zeta must be a root of x^256 + 1");

// Cooley-Tukey: (x + wy, x - wy). A layer takes magnitudes of B to at most B + B / 32 + q + 64, so
// from 2^17 they stay below 12 q. The last layer makes them narrow.
template <uint32_t SPAN> struct ForwardLayer {
  static constexpr int32_t entry(uint32_t block) {
    return times_constant(modq_power(ZETA, reverse_bits(PAIRS / SPAN + block, 8)));
  }

  static Pair butterfly(uint32_t /*setting*/, uint32_t index, Pair wide) {
#pragma HLS inline
    const Pair in = fits_signed<RESIDUE_BITS>(wide);
    const int32_t y = modq_times(in.odd, twiddle<ForwardLayer, SPAN>(index));
    const Pair out = fits_signed<RESIDUE_BITS>(Pair{in.even + y, in.even - y});
    return {SPAN == 1 ? modq_narrow(out.even) : out.even,
            SPAN == 1 ? modq_narrow(out.odd) : out.odd};
  }
};

// Dividing by n, and by the 63^2 that a product leaves, is multiplying by 2^12.
static_assert(modq_power(4, 6, N *FOLD_FACTOR *FOLD_FACTOR % Q) == 1, "six layers scale by 4");

// Gentleman-Sande. The six inner layers also multiply by 4, which takes no multiplier. The layer of
// span 1 comes first and takes any residues. Each gives NARROW_BITS, and the last narrow numbers.
template <uint32_t SPAN> struct InverseLayer {
  static constexpr int32_t FACTOR = SPAN == 1 || SPAN == PAIRS ? 1 : 4;

  static constexpr int32_t entry(uint32_t block) {
    return times_constant(modq_power(ZETA, 2 * N - reverse_bits(PAIRS / SPAN + block, 8), FACTOR));
  }

  static Pair butterfly(uint32_t /*setting*/, uint32_t index, Pair wide) {
#pragma HLS inline
    const Pair in = fits_signed<(SPAN == 1 ? RESIDUE_BITS : NARROW_BITS)>(wide);
    return {
        modq_narrow((in.even + in.odd) * FACTOR),
        fits_signed<NARROW_BITS>(modq_times(in.even - in.odd, twiddle<InverseLayer, SPAN>(index)))};
  }
};

//   in   in    vectors of small coefficients, a pair a cycle; the end; with `wipe`, a flush
//   out  out   the same, transformed and narrow
inline void ntt_forward(bool wipe, PairStream &in, PairStream &out) {
#pragma HLS dataflow
  PairStream halves("halves");
  change_pairing<true, NARROW_BITS>(wipe, in, halves);
  ntt_from_halves<ForwardLayer>(wipe, halves, out);
}

//   in   in    vectors of sums of modq_product, a pair a cycle; the end; with `wipe`, a flush
//   out  out   the same, transformed back, rid of the products' factor, and narrow
inline void ntt_inverse(bool wipe, PairStream &in, PairStream &out) {
#pragma HLS dataflow
  PairStream halves("halves");
  ntt_to_halves<InverseLayer>(wipe, in, halves);
  change_pairing<false, NARROW_BITS>(wipe, halves, out);
}

} // namespace haetae

#endif
