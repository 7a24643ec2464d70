// The NTT and its inverse (FIPS 204, algorithms 41 and 42): the layers that common/ntt_pipeline.hpp
// runs. The forward ones take small coefficients to transforms, as modq.hpp defines them, and the
// inverse ones take products as modq_reduce leaves them.
#ifndef PQFPGA_MLDSA_NTT_HPP
#define PQFPGA_MLDSA_NTT_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/ntt_pipeline.hpp"
#include "common/slices.hpp"
#include "common/twiddle_rom.hpp"
#include "common/vectors.hpp"
#include "common/widths.hpp"
#include "mldsa/modq.hpp"
#include "mldsa/params.hpp"

namespace mldsa {

constexpr int32_t ZETA = 1753;
static_assert(modq_power(ZETA, N) == Q - 1, "zeta must be a root of x^256 + 1");

constexpr int32_t ntt_root(uint32_t k) { return modq_power(ZETA, reverse_bits(k, 8)); }
constexpr int32_t ntt_inverse_root(uint32_t k) {
  return modq_power(ZETA, 2 * N - reverse_bits(k, 8));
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

// ntt_from_halves for coefficients in their order.
//   in   in    vectors, a pair a cycle; the end; with `wipe`, a flush
//   out  out   the same, transformed
inline void ntt_forward(bool wipe, PairStream &in, PairStream &out) {
#pragma HLS dataflow
  PairStream halves("halves");
  change_pairing<true, RESIDUE_BITS>(wipe, in, halves);
  ntt_from_halves<ForwardLayer>(wipe, halves, out);
}

// ntt_to_halves, and back to the coefficients' order. read_canonical finishes what it gives.
//   in   in    vectors, a pair a cycle; the end; with `wipe`, a flush
//   out  out   the same, transformed back
inline void ntt_inverse(bool wipe, PairStream &in, PairStream &out) {
#pragma HLS dataflow
  PairStream halves("halves");
  ntt_to_halves<InverseLayer>(wipe, in, halves);
  change_pairing<false, RESIDUE_BITS>(wipe, halves, out);
}

inline Pair read_canonical(PairStream &in) {
#pragma HLS inline
  const Pair pair = fits_signed<INVERSE_BITS>(in.read());
  return {modq_canonical(pair.even), modq_canonical(pair.odd)};
}

} // namespace mldsa

#endif
