// ffSampling without recursion. Each node of the tree does
//
//   z1 = merge(sample(split(t1), right child))
//   z0 = merge(sample(split(t0 + (t1 - z1) L), left child))
//
// and every step waits for the one before, so the cost is latency, not throughput. A node of size 4
// (a quad) is done in registers. A larger one is three pipelined passes: enter, turn and leave.
//
// A merge is z0 +- z1 w for a root w, and a node knows its z1 long before its z0. So it hands its
// parent y1 = z1 w, multiplied while it waits anyway, and a merge is one addition deep.
//
// One node of each size is open at a time. The one with p = size / 4 pairs keeps t0, t1, z0 and y1
// at addresses p to 2p - 1 of four stacks. The same address selects the root of its butterfly.
#ifndef PQFPGA_FALCON_FFSAMPLING_HPP
#define PQFPGA_FALCON_FFSAMPLING_HPP

#include <stdint.h>

#include "common/complex.hpp"
#include "common/fft_layers.hpp"
#include "common/roots.hpp"
#include "falcon/sampler.hpp"
#include "falcon/signing_key.hpp"
#include "falcon/slot_pairs.hpp"

namespace falcon {

constexpr uint32_t STACK_PAIRS = 2 * MAX_PAIRS;

// Cycles a pair in the turn pass. Its 26 additions and 20 multiplications set how many operators
// the signer has; the other loops share them.
constexpr uint32_t TURN_II = 4;
constexpr uint32_t SIGN_ADDERS = (26 + TURN_II - 1) / TURN_II;
constexpr uint32_t SIGN_MULTIPLIERS = (20 + TURN_II - 1) / TURN_II;
static_assert(SIGN_ADDERS >= 6 && SIGN_MULTIPLIERS >= 4, "a butterfly a cycle needs 6 and 4");

constexpr Real INVERSE_SQRT_2 = 0.7071067811865476;
constexpr Real INVERSE_SQRT_8 = INVERSE_SQRT_2 / 2;

// An observer sees the two centres of each leaf. They are secret: only a test has another one.
struct NoObserver {
  static void observe(const Complex & /*centres*/) {
#pragma HLS inline
  }
};

// One slot of each of a child's two targets.
struct Halves {
  Complex t0;
  Complex t1;
};

inline Halves split(const SlotPair &t, const Complex &root) {
#pragma HLS inline
  const ComplexPair both = inverse_butterfly(t.even, t.odd, root);
  return {halve(both.x), halve(both.y)};
}

// At size 4 the root has equal parts. Signing from the tree adds before it multiplies there, in the
// split and in the merge, which rounds differently from the general forms.
inline Halves split_quad(const SlotPair &t) {
#pragma HLS inline
  const Complex d = t.even - t.odd;
  return {halve(t.even + t.odd), Complex{d.re + d.im, d.im - d.re} * INVERSE_SQRT_8};
}

inline Complex rotate_for_quad(const Complex &z1) {
#pragma HLS inline
  return Complex{z1.re - z1.im, z1.re + z1.im} * INVERSE_SQRT_2;
}

inline SlotPair rotate(const SlotPair &z1, const SlotPair &roots) {
#pragma HLS inline
  return {z1.even * roots.even, z1.odd * roots.odd};
}

inline SlotPair merge(const Complex &z0, const Complex &y1) {
#pragma HLS inline
  return {z0 + y1, z0 - y1};
}

inline Complex left_target(const Complex &t0, const Complex &t1, const Complex &z1,
                           const Complex &l) {
#pragma HLS inline
  return t0 + (t1 - z1) * l;
}

inline SlotPair left_target(const SlotPair &t0, const SlotPair &t1, const SlotPair &z1,
                            const SlotPair &l) {
#pragma HLS inline
  return {left_target(t0.even, t1.even, z1.even, l.even),
          left_target(t0.odd, t1.odd, z1.odd, l.odd)};
}

// Pair j of a node is at address pairs + j, and slot j of its child is slot pairs + j of the stack.
// `pairs` is a power of two above j.
constexpr uint32_t stack_index(uint32_t pairs, uint32_t j) { return (pairs | j) % STACK_PAIRS; }

// Splits t1 into the targets of the right child.
inline void enter_node(uint32_t pairs, SlotPair t0[STACK_PAIRS], SlotPair t1[STACK_PAIRS]) {
#pragma HLS inline
enter:
  for (uint32_t j = 0; j < pairs; j++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_tripcount min = 2 max = 256
    // Reads are at addresses from `pairs` up. Writes are below it, each to a slot of its own.
#pragma HLS dependence variable = t0 type = inter dependent = false
#pragma HLS dependence variable = t1 type = inter dependent = false
    const uint32_t at = stack_index(pairs, j);
    const Halves child = split(t1[at], FFT_ROOTS[at]);
    put_slot(t0, at, child.t0);
    put_slot(t1, at, child.t1);
  }
}

// Merges the right child's result into z1, and splits the new target for the left child. The node's
// L starts at `l_address` of the key. The tree's root has no parent, and keeps z1 itself in y1.
inline void turn_node(uint32_t pairs, bool is_root, const SlotPair key[KEY_PAIRS],
                      uint32_t l_address, SlotPair t0[STACK_PAIRS], SlotPair t1[STACK_PAIRS],
                      const SlotPair z0[STACK_PAIRS], SlotPair y1[STACK_PAIRS]) {
#pragma HLS inline
turn:
  for (uint32_t j = 0; j < pairs; j++) {
#pragma HLS pipeline II = TURN_II
#pragma HLS loop_tripcount min = 2 max = 256
    // Of each stack, the loop reads one side of address `pairs` and writes the other, each slot
    // once.
#pragma HLS dependence variable = t0 type = inter dependent = false
#pragma HLS dependence variable = t1 type = inter dependent = false
#pragma HLS dependence variable = y1 type = inter dependent = false
    const uint32_t at = stack_index(pairs, j);
    const SlotPair z1 = merge(get_slot(z0, at), get_slot(y1, at));
    const SlotPair target = left_target(t0[at], t1[at], z1, key[l_address | j]);
    const Halves child = split(target, FFT_ROOTS[at]);
    put_slot(t0, at, child.t0);
    put_slot(t1, at, child.t1);

    // Entry 0 of the table is 1.
    const uint32_t even_root = is_root ? 0 : 2 * at % STACK_PAIRS;
    const uint32_t odd_root = is_root ? 0 : even_root | 1;
    y1[at] = rotate(z1, {FFT_ROOTS[even_root], FFT_ROOTS[odd_root]});
  }
}

// Merges the left child's result into z0.
inline void leave_node(uint32_t pairs, SlotPair z0[STACK_PAIRS], const SlotPair y1[STACK_PAIRS]) {
#pragma HLS inline
leave:
  for (uint32_t j = 0; j < pairs; j++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_tripcount min = 2 max = 256
    // Reads are at addresses below `pairs`. Writes are from it up, each to an address of its own.
#pragma HLS dependence variable = z0 type = inter dependent = false
    const uint32_t at = stack_index(pairs, j);
    z0[at] = merge(get_slot(z0, at), get_slot(y1, at));
  }
}

// Samples a node of size 2, whose two leaves are one slot of the key, and merges the result for the
// quad above. The loop is not unrolled, so that the sampler has one call site.
template <typename Observer>
SlotPair sample_twin(const Halves &t, const Complex &l, const Complex &leaves, bool &ok) {
#pragma HLS inline
  Complex centres = t.t1;
  Complex z = {0, 0};
  Complex y1 = {0, 0};

twin_leaves:
  for (uint32_t side = 0; side < 2; side++) {
#pragma HLS pipeline off
    if (side == 1) {
      centres = left_target(t.t0, t.t1, z, l);
      y1 = rotate_for_quad(z);
    }
    Observer::observe(centres);
    const SamplePair sample =
        sample_pair(centres.re, centres.im, side == 1 ? leaves.re : leaves.im);
    z = {sample.z0, sample.z1};
    ok = ok && sample.ok;
  }
  return merge(z, y1);
}

// Samples the node of size 4 that is number `quad` from the left. Returns false if the sampler did.
template <typename Observer>
bool sample_quad(uint32_t quad, const SlotPair key[KEY_PAIRS], const SlotPair t0[STACK_PAIRS],
                 const SlotPair t1[STACK_PAIRS], SlotPair z0[STACK_PAIRS],
                 SlotPair y1[STACK_PAIRS]) {
#pragma HLS inline
  const SlotPair l = key[key_address(ROW_SIZE_4, quad)];
  const SlotPair own_t0 = t0[1];
  SlotPair target = t1[1];
  SlotPair z = {{0, 0}, {0, 0}};
  bool ok = true;

quad_twins:
  for (uint32_t side = 0; side < 2; side++) {
#pragma HLS pipeline off
    if (side == 1) {
      target = left_target(own_t0, target, z, l);
      y1[1] = rotate(z, {FFT_ROOTS[2], FFT_ROOTS[3]});
    }
    const uint32_t twin = 2 * quad | (side ^ 1);
    z = sample_twin<Observer>(split_quad(target), key_slot(key, ROW_SIZE_2, twin),
                              key_slot(key, ROW_LEAVES, twin), ok);
  }
  z0[1] = z;
  return ok;
}

// Takes the root's targets from t0 and t1, and leaves its z0 in z0 and its z1 in y1, all from
// address n / 4. Stops early and returns false if the sampler fails.
//
// The quads are visited from right to left. The trailing zeros of a quad's number count the nodes
// above it that it completes; the next node up has finished only its right child, and turns.
template <typename Observer>
bool ff_sampling(uint32_t logn, const SlotPair key[KEY_PAIRS], SlotPair t0[STACK_PAIRS],
                 SlotPair t1[STACK_PAIRS], SlotPair z0[STACK_PAIRS], SlotPair y1[STACK_PAIRS]) {
#pragma HLS inline
  const uint32_t root_pairs = full_pairs(logn);
  uint32_t pairs = root_pairs;
  bool ok = true;

quads:
  for (uint32_t left = root_pairs; left != 0 && ok; left = (left - 1) % STACK_PAIRS) {
#pragma HLS pipeline off
#pragma HLS loop_tripcount min = 128 max = 256
    const uint32_t quad = (left - 1) % MAX_PAIRS;

  descend:
    for (; pairs > 1; pairs /= 2) {
#pragma HLS pipeline off
#pragma HLS loop_tripcount min = 0 max = 8
      enter_node(pairs, t0, t1);
    }

    ok = sample_quad<Observer>(quad, key, t0, t1, z0, y1);

    // The bit at root_pairs ends the climb from quad 0 after the root.
    const uint32_t path = quad | root_pairs;
    uint32_t row = ROW_SIZE_4 + 1;
  ascend:
    for (pairs = 1; (path & pairs) == 0; pairs = 2 * pairs % STACK_PAIRS) {
#pragma HLS pipeline off
#pragma HLS loop_tripcount min = 0 max = 8
      leave_node(2 * pairs % STACK_PAIRS, z0, y1);
      row = (row + 1) % 16;
    }

    // `pairs` is now the size of the finished right child, and the lowest set bit of `quad`.
    if (quad != 0) {
      const uint32_t parent_pairs = 2 * pairs % STACK_PAIRS;
      turn_node(parent_pairs, parent_pairs == root_pairs, key, key_address(row, quad ^ pairs), t0,
                t1, z0, y1);
    }
  }
  return ok;
}

} // namespace falcon

#endif
