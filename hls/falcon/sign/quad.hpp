// The four leaves of a quad and the walk between them, for the low-latency signer.
//
// A lone signature is a chain of latencies, and three of its four steps lie within a quad. Here
// they stay in registers, beside the sampler's window and on operators of their own, so that a
// step costs neither a round nor a trip through a stack.
#ifndef PQFPGA_FALCON_SIGN_QUAD_HPP
#define PQFPGA_FALCON_SIGN_QUAD_HPP

#include <stdint.h>

#include "falcon/sign/ffsampling.hpp"
#include "falcon/sign/sampler/sampler.hpp"
#include "falcon/sign/signing_key.hpp"
#include "fft/complex.hpp"

namespace falcon {

// With as many operators as it could use, a quad would be three cycles shorter.
constexpr uint32_t QUAD_ADDERS = 2;
constexpr uint32_t QUAD_MULTIPLIERS = 4;

// What a quad keeps from leaf to leaf, and through the rounds that a leaf may need.
struct OpenQuad {
  Halves twin; // t1 is the centres of the open leaf
  Real isigma; // of the open leaf
};

// Opens leaf number `left`, the first of a quad whose targets are in the stacks.
inline void enter_quad(uint32_t left, const SlotPair key[KEY_PAIRS], const Stack &t1,
                       OpenQuad &quad) {
#pragma HLS inline
  quad.twin = split_quad(t1[0][1]);
  quad.isigma = leaf_isigma(key, left | 3);
}

// Goes on from the open leaf, number `left`, to the end of its twin, and gives the samples of the
// leaf at which it stops, and the twin's y1. It stops early, and returns false, unless each window
// gives its pair and leaves trials for the next.
//
// The loops of this file have their one exit in mid-body, where it costs no cycle.
template <typename Observer>
bool sample_twin(uint32_t logn, uint32_t &left, const SlotPair key[KEY_PAIRS], Stack &y1,
                 OpenQuad &quad, Leaf &leaf, Stock &stock, Complex &z, Complex &twin_y1) {
#pragma HLS inline
leaves:
  while (true) {
#pragma HLS pipeline off
#pragma HLS loop_tripcount min = 1 max = 2
    Observer::observe(0, left, quad.twin.t1);
    const Real next_isigma = leaf_isigma(key, (left - 1) % MAX_N);
    const SamplePair pair = judge_way(0, quad.twin.t1, quad.isigma, logn == 10, leaf, stock);
    z = pair.z;
    twin_y1 = y1[0][0].odd;
    // After the restock, a window for a finished pair takes no trial and gives the same samples.
    leaf.unfinished |= stock.empty;
    leaf.fresh = pair.ok && (stock.empty & EVERY_WAY) == 0;
    quad.isigma = leaf.fresh ? next_isigma : quad.isigma;
    if (!leaf.fresh | (left % 2 == 0)) {
      return leaf.fresh;
    }
    const Complex l = key_slot(key, ROW_SIZE_2, left / 2);
    quad.twin.t1 = left_target(quad.twin.t0, quad.twin.t1, z, l);
    y1[0][0].odd = rotate_for_quad(z);
    left = (left - 1) % MAX_N;
  }
}

// The same to the end of the quad, if it is `wanted`. It leaves a finished quad's z0 and y1 in the
// stacks, and otherwise the centres, for the exact path.
template <typename Observer>
void sample_quad(bool wanted, uint32_t logn, uint32_t &left, const SlotPair key[KEY_PAIRS],
                 const Stack &t0, Stack &t1, Stack &z0, Stack &y1, OpenQuad &quad, Leaf &leaf,
                 Stock &stock) {
#pragma HLS inline
  if (wanted) {
    SlotPair merged;
  twins:
    while (true) {
#pragma HLS pipeline off
#pragma HLS loop_tripcount min = 1 max = 2
      Complex z;
      Complex twin_y1;
      const bool has_twin =
          sample_twin<Observer>(logn, left, key, y1, quad, leaf, stock, z, twin_y1);
      merged = merge(z, twin_y1);
      if (!has_twin | (left % 4 == 0)) {
        break;
      }
      const SlotPair l = key[key_address(ROW_SIZE_4, left / 4)];
      quad.twin = split_quad(left_target(t0[0][1], t1[0][1], merged, l));
      y1[0][1] = rotate(merged, {FFT_ROOTS[2], FFT_ROOTS[3]});
      left = (left - 1) % MAX_N;
    }
    z0[0][1] = merged;
    t1[0][0].odd = quad.twin.t1;
  }
}

} // namespace falcon

#endif
