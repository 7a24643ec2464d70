// ffSampling without recursion. Each node of the tree does
//
//   z1 = merge(sample(split(t1), right child))
//   z0 = merge(sample(split(t0 + (t1 - z1) L), left child))
//
// and every step waits for the one before, so one signature costs latency, not throughput. Each
// step is therefore a pipelined pass over all ways. A node of size 8 or more has three: enter, turn
// and leave. Those of size 4 (quads) and 2 (twins) have passes of their own.
//
// A merge is z0 +- z1 w for a root w, and a node knows its z1 long before its z0. So it hands its
// parent y1 = z1 w, multiplied while it waits anyway, and a merge is one addition deep.
//
// One node of each size is open at a time. The one with p = size / 4 pairs keeps t0, t1, z0 and y1
// at addresses p to 2p - 1 of four stacks. The same address selects the root of its butterfly.
// A twin has one slot of each, the odd one of address 0, through which it talks to the sampler.
#ifndef PQFPGA_FALCON_SIGN_FFSAMPLING_HPP
#define PQFPGA_FALCON_SIGN_FFSAMPLING_HPP

#include <stdint.h>

#include "common/widths.hpp"
#include "falcon/sign/signing_key.hpp"
#include "falcon/sign/slot_pairs.hpp"
#include "falcon/sign/ways.hpp"
#include "fft/complex.hpp"
#include "fft/fft_layers.hpp"
#include "fft/roots.hpp"

// Cycles a pair in the turn pass. Its 26 additions and 20 multiplications set how many operators
// the signer has; the other loops share them.
#ifndef PQFPGA_TURN_II
#define PQFPGA_TURN_II 3
#endif

namespace falcon {

constexpr uint32_t STACK_PAIRS = 2 * MAX_PAIRS; // of one way
using Stack = SlotPair[WAYS][STACK_PAIRS];

constexpr uint32_t TURN_II = PQFPGA_TURN_II;
static_assert(TURN_II >= 1 && TURN_II <= 4,
              "TURN_II must be from 1 to 4: a butterfly a cycle needs 6 adders and 4 multipliers");
constexpr uint32_t SIGN_ADDERS = (26 + TURN_II - 1) / TURN_II;
// At 3 the turn needs seven, and an eighth halves the time of the products with the basis.
constexpr uint32_t SIGN_MULTIPLIERS = TURN_II == 3 ? 8 : (20 + TURN_II - 1) / TURN_II;

// The least II of a loop with so many operations.
constexpr uint32_t least_ii(uint32_t additions, uint32_t multiplications) {
  const uint32_t adding = (additions + SIGN_ADDERS - 1) / SIGN_ADDERS;
  const uint32_t multiplying = (multiplications + SIGN_MULTIPLIERS - 1) / SIGN_MULTIPLIERS;
  return adding > multiplying ? adding : multiplying;
}

constexpr uint32_t TWIN_TURN_II = least_ii(8, 6);
constexpr uint32_t QUAD_TURN_II = least_ii(16, 16);

constexpr Real INVERSE_SQRT_2 = 0.7071067811865476;
constexpr Real INVERSE_SQRT_8 = INVERSE_SQRT_2 / 2;

// One slot of each of a child's two targets.
struct Halves {
  Complex t0;
  Complex t1;
};

// splitfft for one pair of slots.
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

// mergefft for one pair of slots, after its product.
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

// The nodes of one size, in all ways. A pass takes a trip for each pair of each way. It tests for
// its end after the body, which keeps that test off the select lines of the RAMs' addresses.
struct Level {
  uint32_t log_pairs;
  uint32_t pairs;
  uint32_t trips;

  // Pair j of a node is at address pairs + j, and slot j of its child is slot pairs + j.
  uint32_t pair(uint32_t trip) const { return WAYS == 1 ? trip : trip & (pairs - 1); }
  uint32_t address(uint32_t trip) const { return (pairs | pair(trip)) % STACK_PAIRS; }
  // Counted, since a shift of the trip would lie in front of the RAMs' addresses.
  uint32_t next_way(uint32_t way, uint32_t trip) const {
    return (pair(trip) == pairs - 1 ? way + 1 : way) % WAYS;
  }

  Level above() const {
    return {fits<4>(log_pairs + 1), 2 * pairs % STACK_PAIRS, 2 * trips % (WAYS * STACK_PAIRS)};
  }
  Level below() const { return {fits<4>(log_pairs - 1), pairs / 2, trips / 2}; }
};

// Splits t1 into the targets of the right child.
inline void enter_nodes(const Level &level, Stack &t0, Stack &t1) {
#pragma HLS inline
  uint16_t trip = 0;
  uint32_t way = 0;
enter:
  do {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
#pragma HLS loop_tripcount min = 2 max = 4096
    // Reads are at addresses from `pairs` up. Writes are below it, each to a slot of its own.
#pragma HLS dependence variable = t0 type = inter dependent = false
#pragma HLS dependence variable = t1 type = inter dependent = false
    const uint32_t at = level.address(trip);
    const Halves child = split(t1[way][at], FFT_ROOTS[at]);
    put_slot(t0[way], at, child.t0);
    put_slot(t1[way], at, child.t1);
    way = level.next_way(way, trip);
  } while (++trip != level.trips);
}

// Merges the right child's result into z1, and splits the new target for the left child. The node's
// L starts at `l_address` of the key. The tree's root has no parent, and keeps z1 itself in y1.
inline void turn_nodes(bool wanted, const Level &level, bool is_root, const SlotPair key[KEY_PAIRS],
                       uint32_t l_address, Stack &t0, Stack &t1, const Stack &z0, Stack &y1) {
#pragma HLS inline
  uint16_t trip = 0;
  uint32_t way = 0;
  if (wanted) {
  turn:
    do {
#pragma HLS pipeline II = TURN_II
#pragma HLS loop_tripcount min = 2 max = 4096
      // Of each stack, the loop reads one side of address `pairs` and writes the other, each slot
      // once.
#pragma HLS dependence variable = t0 type = inter dependent = false
#pragma HLS dependence variable = t1 type = inter dependent = false
#pragma HLS dependence variable = y1 type = inter dependent = false
      const uint32_t at = level.address(trip);
      const SlotPair z1 = merge(get_slot(z0[way], at), get_slot(y1[way], at));
      const SlotPair l = key[l_address | level.pair(trip)];
      const Halves child = split(left_target(t0[way][at], t1[way][at], z1, l), FFT_ROOTS[at]);
      put_slot(t0[way], at, child.t0);
      put_slot(t1[way], at, child.t1);

      // Entry 0 of the table is 1.
      const uint32_t even_root = is_root ? 0 : 2 * at % STACK_PAIRS;
      const uint32_t odd_root = is_root ? 0 : even_root | 1;
      y1[way][at] = rotate(z1, {FFT_ROOTS[even_root], FFT_ROOTS[odd_root]});
      way = level.next_way(way, trip);
    } while (++trip != level.trips);
  }
}

// Merges the left child's result into z0.
inline void leave_nodes(const Level &level, Stack &z0, const Stack &y1) {
#pragma HLS inline
  uint16_t trip = 0;
  uint32_t way = 0;
leave:
  do {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
#pragma HLS loop_tripcount min = 2 max = 4096
    // Reads are at addresses below `pairs`. Writes are from it up, each to an address of its own.
#pragma HLS dependence variable = z0 type = inter dependent = false
    const uint32_t at = level.address(trip);
    z0[way][at] = merge(get_slot(z0[way], at), get_slot(y1[way], at));
    way = level.next_way(way, trip);
  } while (++trip != level.trips);
}

// Splits a quad's t1 into the targets of a twin, whose t1 is the centres of its right leaf.
inline void enter_quads(uint32_t ways, Stack &t0, Stack &t1) {
#pragma HLS inline
  uint32_t way = 0;
enter_quad:
  do {
#pragma HLS pipeline II = 1
    // Each trip has a way of its own.
#pragma HLS dependence variable = t1 type = inter dependent = false
    const Halves twin = split_quad(t1[way][1]);
    t0[way][0].odd = twin.t0;
    t1[way][0].odd = twin.t1;
  } while (++way < way_count(ways));
}

// Takes the right leaf's samples from z0, and leaves the centres of the left leaf in t1.
inline void turn_twins(uint32_t ways, const Complex &l, const Stack &t0, Stack &t1, const Stack &z0,
                       Stack &y1) {
#pragma HLS inline
  uint32_t way = 0;
turn_twin:
  do {
#pragma HLS pipeline II = TWIN_TURN_II
    // Each trip has a way of its own.
#pragma HLS dependence variable = t1 type = inter dependent = false
    const Complex z1 = z0[way][0].odd;
    t1[way][0].odd = left_target(t0[way][0].odd, t1[way][0].odd, z1, l);
    y1[way][0].odd = rotate_for_quad(z1);
  } while (++way < way_count(ways));
}

// Merges a twin's result into the quad's z0.
inline void leave_quads(uint32_t ways, Stack &z0, const Stack &y1) {
#pragma HLS inline
  uint32_t way = 0;
leave_quad:
  do {
#pragma HLS pipeline II = 1
    // Each trip has a way of its own.
#pragma HLS dependence variable = z0 type = inter dependent = false
    z0[way][1] = merge(z0[way][0].odd, y1[way][0].odd);
  } while (++way < way_count(ways));
}

// Takes the right twin's result from z0, and leaves the target for the left twin in t1.
inline void turn_quads(uint32_t ways, const SlotPair &l, const Stack &t0, Stack &t1,
                       const Stack &z0, Stack &y1) {
#pragma HLS inline
  const SlotPair roots = {FFT_ROOTS[2], FFT_ROOTS[3]};
  uint32_t way = 0;
turn_quad:
  do {
#pragma HLS pipeline II = QUAD_TURN_II
    // Each trip has a way of its own.
#pragma HLS dependence variable = t1 type = inter dependent = false
    const SlotPair z1 = z0[way][1];
    t1[way][1] = left_target(t0[way][1], t1[way][1], z1, l);
    y1[way][1] = rotate(z1, roots);
  } while (++way < way_count(ways));
}

// From the finished quad number `quad` to the one on its left. Quad n / 4 stands for the start.
//
// The trailing zeros of a quad's number count the nodes above it that it completes; the next node
// up has finished only its right child, and turns. Each loop tests `wanted` itself, since an `if`
// round them all would take cycles of its own.
inline void walk_between_quads(bool wanted, uint32_t logn, uint32_t ways, uint32_t quad,
                               const SlotPair key[KEY_PAIRS], Stack &t0, Stack &t1, Stack &z0,
                               Stack &y1) {
#pragma HLS inline
  const uint32_t root_pairs = full_pairs(logn);
  const uint32_t count = way_count(ways);
  const bool starting = quad == root_pairs;
  Level level = {starting ? by_degree(logn, MIN_LOGN - 2, MAX_LOGN - 2) : 0,
                 starting ? root_pairs : 1,
                 starting ? by_degree(logn, count * MAX_PAIRS / 2, count * MAX_PAIRS) : count};

  // The bit at root_pairs ends the climb from quad 0 after the root.
  const uint32_t path = quad | root_pairs;
  if (wanted && !starting && quad % 2 == 0) {
  ascend:
    do {
#pragma HLS pipeline off
#pragma HLS loop_tripcount min = 1 max = 8
      level = level.above();
      leave_nodes(level, z0, y1);
    } while ((path & level.pairs) == 0);
  }

  // Unless the walk starts or ends, `level` is that of a finished right child.
  const Level parent = level.above();
  turn_nodes(wanted && level.pairs != root_pairs, parent, parent.pairs == root_pairs, key,
             key_address(ROW_SIZE_4 + parent.log_pairs, quad ^ level.pairs), t0, t1, z0, y1);

  if (wanted && level.pairs > 1 && quad != 0) {
  descend:
    do {
#pragma HLS pipeline off
#pragma HLS loop_tripcount min = 1 max = 8
      enter_nodes(level, t0, t1);
      level = level.below();
    } while (level.pairs > 1);
  }
}

// Leaves are visited from right to left, and `left` of them remain. That is all the state that the
// walk has outside its stacks. When it is odd, the next leaf belongs to the same twin.
inline void walk_within_twin(uint32_t ways, uint32_t left, const SlotPair key[KEY_PAIRS],
                             const Stack &t0, Stack &t1, const Stack &z0, Stack &y1) {
#pragma HLS inline
  turn_twins(ways, key_slot(key, ROW_SIZE_2, left / 2), t0, t1, z0, y1);
}

// The walk for an even `left`. With n, it takes the root's targets from t0 and t1. With 0, it
// leaves the root's z0 in z0 and its z1 in y1. All four start at address n / 4.
inline void walk_between_twins(uint32_t logn, uint32_t ways, uint32_t left,
                               const SlotPair key[KEY_PAIRS], Stack &t0, Stack &t1, Stack &z0,
                               Stack &y1) {
#pragma HLS inline
  // At the start this merges zeros into an address that is not read before it is written again.
  leave_quads(ways, z0, y1);
  if (left % 4 != 0) {
    turn_quads(ways, key[key_address(ROW_SIZE_4, left / 4)], t0, t1, z0, y1);
  } else {
    walk_between_quads(true, logn, ways, left / 4, key, t0, t1, z0, y1);
  }
  // At the end this splits what nothing will read.
  enter_quads(ways, t0, t1);
}

// The centres of the leaf that the walk has reached.
inline Complex leaf_centres(const Stack &t1, uint32_t way) {
#pragma HLS inline
  return t1[way][0].odd;
}

inline void put_leaf_samples(Stack &z0, uint32_t way, const Complex &samples) {
#pragma HLS inline
  z0[way][0].odd = samples;
}

inline Real leaf_isigma(const SlotPair key[KEY_PAIRS], uint32_t leaf) {
#pragma HLS inline
  const Complex leaves = key_slot(key, ROW_LEAVES, leaf / 2);
  return leaf % 2 != 0 ? leaves.im : leaves.re;
}

} // namespace falcon

#endif
