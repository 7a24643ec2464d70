// The products s2 * h, by an NTT of four coefficients a cycle.
//
// Every layer but that of span 1 treats the two halves of a duo alike, so a stage here is a stage
// of falcon/ntt.hpp with two butterflies and one twiddle. The layer of span 1 is left out. A duo of
// a transform is then a residue modulo x^2 - r or x^2 + r, and is multiplied as one.
#ifndef PQFPGA_FALCON_VERIFY_PRODUCT_HPP
#define PQFPGA_FALCON_VERIFY_PRODUCT_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "falcon/jobs.hpp"
#include "falcon/modq.hpp"
#include "falcon/ntt.hpp"
#include "falcon/params.hpp"
#include "falcon/verify/duos.hpp"

namespace falcon {

// What NttPair is of coefficients, this is of duos.
struct Quad {
  Duo low;
  Duo high;

  Duo first() const { return low; }
  Duo second() const { return high; }

  uint64_t packed() const {
#pragma HLS inline
    return low.packed() | static_cast<uint64_t>(high.packed()) << 32;
  }

  static Quad unpacked(uint64_t word) {
#pragma HLS inline
    return {Duo::unpacked(static_cast<uint32_t>(word)),
            Duo::unpacked(static_cast<uint32_t>(word >> 32))};
  }
};

using QuadStream = hls::stream<Quad>;

constexpr uint32_t MAX_QUADS = MAX_N / 4;

constexpr uint16_t quad_count(uint32_t logn) { return degree(logn) / 4; }

// A layer of span 2 or more, on duos.
template <typename Layer> struct OnDuos {
  using Pair = Quad;
  static constexpr uint32_t MAX_PAIRS = MAX_QUADS;
  static constexpr uint16_t pairs(uint32_t logn) { return quad_count(logn); }

  static Quad butterfly(uint32_t logn, uint32_t index, Quad in) {
#pragma HLS inline
    const NttPair even = Layer::butterfly(logn, 2 * index, {in.low.even, in.high.even});
    const NttPair odd = Layer::butterfly(logn, 2 * index, {in.low.odd, in.high.odd});
    return {{even.low, odd.low}, {even.high, odd.high}};
  }
};

// Turns duos in natural order into the quads (duo i, duo i + n/4).
//   in   in    `count` polynomials of n/2 duos, one a cycle
//   out  out   n/4 quads for each, one a cycle during its second half
inline void pair_halves(uint32_t logn, uint32_t count, DuoStream &in, QuadStream &out) {
  uint32_t first_half[MAX_QUADS];
#pragma HLS bind_storage variable = first_half type = ram_s2p

polynomials:
  for (uint16_t polynomial = 0; polynomial != batch_size(count); polynomial++) {
#pragma HLS pipeline off
  pair_up:
    for (uint16_t i = 0; i != duo_count(logn); i++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
      // A slot is read n/4 trips after it was written.
#pragma HLS dependence variable = first_half type = inter dependent = true distance = 128
      const Duo duo = in.read();
      const uint32_t slot = i & (quad_count(logn) - 1) & (MAX_QUADS - 1);
      if ((i & quad_count(logn)) != 0) {
        const Quad quad = {Duo::unpacked(first_half[slot]), duo};
        out.write(quad);
      } else {
        first_half[slot] = duo.packed();
      }
    }
  }
}

// The first layer, for each h and then the s2 under it: that is how they share the one forward NTT.
//   in   h     n/4 quads for each key, one a cycle
//   in   s2    n/4 quads for each job, one a cycle
//   out  out   all of those, after the layer
inline void start_transforms(uint32_t logn, bool own_keys, uint32_t transforms, QuadStream &h,
                             QuadStream &s2, QuadStream &out) {
  bool is_key = true;
polynomials:
  for (uint16_t polynomial = 0; polynomial != polynomial_count(transforms); polynomial++) {
#pragma HLS pipeline off
  butterflies:
    for (uint16_t i = 0; i != quad_count(logn); i++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
      const Quad quad = is_key ? h.read() : s2.read();
      out.write(OnDuos<ForwardLayer<512>>::butterfly(logn, i, quad));
    }
    is_key = own_keys && !is_key;
  }
}

struct QuadRoots {
  static constexpr int16_t entry(uint32_t k) { return mul9_constant(ntt_root(k)); }
};

// 9 times a sum of two products of transforms, in [-131, 12413]. With nine layers the sum's
// magnitude is at most 2(2q + 540)^2 < 2^31.
inline int16_t reduce_products(int32_t sum) {
#pragma HLS inline
  return static_cast<int16_t>(modq_triple(modq_triple(sum)));
}

// Keeps the transform of the latest h, and gives 9 * h * s2 for each job. Quad i holds the
// residues modulo x^2 - r and x^2 + r, where r is root n/4 + i.
//   in   in         the transforms, in the order of start_transforms: a quad a cycle
//   out  products   n/4 quads for each job, one a cycle
inline void multiply_by_key(uint32_t logn, bool own_keys, uint32_t count, QuadStream &in,
                            QuadStream &products) {
  uint64_t h[MAX_QUADS];
#pragma HLS bind_storage variable = h type = ram_s2p
  uint32_t odd_times_root[MAX_QUADS];
#pragma HLS bind_storage variable = odd_times_root type = ram_s2p

  bool with_key = true;
multiply_batch:
  for (uint16_t index = 0; index != batch_size(count); index++) {
#pragma HLS pipeline off
    if (with_key) {
    store_key:
      for (uint16_t i = 0; i != quad_count(logn); i++) {
#pragma HLS pipeline II = 1
        const Quad key = in.read();
        const int16_t root = TwiddleRom<QuadRoots, 2 * MAX_QUADS>::read(quad_count(logn) | i);
        const NttPair wrapped = {modq_mul9(key.low.odd, root), modq_mul9(key.high.odd, root)};
        h[i] = key.packed();
        odd_times_root[i] = wrapped.packed();
      }
    }
    with_key = own_keys;
  multiply:
    for (uint16_t i = 0; i != quad_count(logn); i++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
      const Quad s2 = in.read();
      const Quad key = Quad::unpacked(h[i]);
      const NttPair wrapped = NttPair::unpacked(odd_times_root[i]);
      const Quad product = {
          {reduce_products(s2.low.even * key.low.even + s2.low.odd * wrapped.low),
           reduce_products(s2.low.even * key.low.odd + s2.low.odd * key.low.even)},
          {reduce_products(s2.high.even * key.high.even - s2.high.odd * wrapped.high),
           reduce_products(s2.high.even * key.high.odd + s2.high.odd * key.high.even)}};
      products.write(product);
    }
  }
}

// `transforms` counts the keys and the jobs, since a dataflow region may not compute an argument.
//   in   h          prescaled: n/4 quads from pair_halves for each key, one a cycle
//   in   s2         n/4 such quads for each job
//   out  products   s2 * h for each job, in the same order and in [-66, 12349]
inline void multiply_polynomials(uint32_t logn, bool own_keys, uint32_t count, uint32_t transforms,
                                 QuadStream &h, QuadStream &s2, QuadStream &products) {
#pragma HLS dataflow
  QuadStream forward[MAX_LOGN - 1];
  QuadStream inverse[MAX_LOGN - 1];
  start_transforms(logn, own_keys, transforms, h, s2, forward[0]);
  ntt_stage<OnDuos<ForwardLayer<256>>, 128>(logn, transforms, forward[0], forward[1]);
  ntt_stage<OnDuos<ForwardLayer<128>>, 64>(logn, transforms, forward[1], forward[2]);
  ntt_stage<OnDuos<ForwardLayer<64>>, 32>(logn, transforms, forward[2], forward[3]);
  ntt_stage<OnDuos<ForwardLayer<32>>, 16>(logn, transforms, forward[3], forward[4]);
  ntt_stage<OnDuos<ForwardLayer<16>>, 8>(logn, transforms, forward[4], forward[5]);
  ntt_stage<OnDuos<ForwardLayer<8>>, 4>(logn, transforms, forward[5], forward[6]);
  ntt_stage<OnDuos<ForwardLayer<4>>, 2>(logn, transforms, forward[6], forward[7]);
  ntt_stage<OnDuos<ForwardLayer<2>>, 1>(logn, transforms, forward[7], forward[8]);
  multiply_by_key(logn, own_keys, count, forward[8], inverse[0]);
  ntt_first_stage<OnDuos<InverseLayer<2>>>(logn, count, inverse[0], inverse[1]);
  ntt_stage<OnDuos<InverseLayer<4>>, 1>(logn, count, inverse[1], inverse[2]);
  ntt_stage<OnDuos<InverseLayer<8>>, 2>(logn, count, inverse[2], inverse[3]);
  ntt_stage<OnDuos<InverseLayer<16>>, 4>(logn, count, inverse[3], inverse[4]);
  ntt_stage<OnDuos<InverseLayer<32>>, 8>(logn, count, inverse[4], inverse[5]);
  ntt_stage<OnDuos<InverseLayer<64>>, 16>(logn, count, inverse[5], inverse[6]);
  ntt_stage<OnDuos<InverseLayer<128>>, 32>(logn, count, inverse[6], inverse[7]);
  ntt_stage<OnDuos<InverseLayer<256>>, 64>(logn, count, inverse[7], inverse[8]);
  ntt_stage<OnDuos<InverseLayer<512>>, 128>(logn, count, inverse[8], products);
}

} // namespace falcon

#endif
