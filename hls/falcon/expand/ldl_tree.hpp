// ffLDL* of a Gram matrix, level by level, and Keygen's normalisation of its leaves. Both loops
// give out a word a cycle, which is as fast as the result can be written.
#ifndef PQFPGA_FALCON_EXPAND_LDL_TREE_HPP
#define PQFPGA_FALCON_EXPAND_LDL_TREE_HPP

#include <stdint.h>

#include "common/bus.hpp"
#include "common/widths.hpp"
#include "fft/fft_layers.hpp"

namespace falcon {

// Bit patterns of 1 / sigma.
constexpr uint64_t INVERSE_SIGMA_512 = 0x3f78b6c2de64c7ca;
constexpr uint64_t INVERSE_SIGMA_1024 = 0x3f78531ef6311ae3;

// One slot of a node's matrix ((P, Q), (conj Q, S)). Below the root S equals P. At the root both
// are real, and p_im holds S.
struct NodeSlot {
  Real p_re;
  Real p_im;
  Real q_re;
  Real q_im;
};

// A level is n/2 slots, its nodes from left to right. Even levels start at row 0, odd ones at n/2.
using TreeLevels = NodeSlot[2 * FFT_MAX_SLOTS];

// The diagonal of a node of the last level: the squares of its two leaves, but for a factor.
struct LeafPair {
  Real left;
  Real right;
};
using LeafPairs = LeafPair[FFT_MAX_SLOTS];

// LDL*: gives out L for every slot of every level, in one loop that never drains between levels.
//
// Slots 2j and 2j + 1 of a node give slot j of both children: the left from their P, the right from
// their D. One splitter serves both. It takes P in the trip of the odd slot and D in the trip
// after. The last level has no children to compute, so no trip has to follow it.
inline void factor_levels(TreeLevels &levels, LeafPairs &leaves, WordStream &words, uint32_t logn) {
#pragma HLS inline
  const bool large = logn == 10;
  const uint32_t slots = fft_slots(logn);
  const uint32_t steps = large ? 10 * 512 : 9 * 256;
  Complex split_first = {0, 0}; // the even slot's P or D, for this trip's split
  Complex previous_d = {0, 0};

level_loop:
  for (uint32_t step = 0; step < steps; step++) {
#pragma HLS pipeline II = 2
#pragma HLS loop_tripcount min = 2304 max = 5120
    // Slot j of a child is stored at most j + 2 < n/4 + 2 steps later in its level than it is
    // loaded in the next, which leaves at least 256 - 129 steps. The same bound holds for reusing a
    // row.
#pragma HLS dependence variable = levels type = inter dependent = true distance = 127
    const NodeSlot node = levels[step & (2 * slots - 1)];
    const bool root = step < slots;
    const Complex p = {node.p_re, root ? 0 : node.p_im};
    const Complex q = {node.q_re, node.q_im};
    const Complex u = q / p;
    const Complex s = {root ? node.p_im : node.p_re, root ? 0 : node.p_im};
    const Complex d = s - u * conjugate(q);
    words.write(real_to_bits(u.re));
    words.write(real_to_bits(-u.im));
    leaves[step & (slots - 1)] = {p.re, d.re}; // the last level's stay

    // The pair being split is the latest whole one, whose odd slot came in step `paired`. Step 0
    // has none, and stores nothing.
    const bool odd = step % 2 == 1;
    const uint32_t paired = wrap<13>((step - 1) | 1);
    const uint32_t level = large ? paired >> 9 : paired >> 8;
    const uint32_t child_slots = slots / 2 >> wrap<4>(level);
    const uint32_t j = paired / 2 & (child_slots - 1) % FFT_MAX_SLOTS;
    const uint32_t parent_row = paired & (0 - 2 * child_slots);
    const uint32_t child_row = (parent_row ^ slots) | (odd ? 0 : child_slots) | j;
    const ComplexPair child =
        inverse_butterfly(split_first, choose(odd, p, previous_d), FFT_ROOTS[child_slots | j]);
    if (step != 0 && child_slots != 0) {
      const Complex child_p = halve(child.x);
      const Complex child_q = halve(child.y);
      levels[child_row & (2 * slots - 1)] = {child_p.re, child_p.im, child_q.re, child_q.im};
    }
    split_first = choose(odd, previous_d, p);
    previous_d = d;
  }
}

// Gives out the leaves, and clears every row that the tree has been in.
inline void write_leaves(TreeLevels &levels, LeafPairs &leaves, WordStream &words, uint32_t logn) {
#pragma HLS inline
  const uint32_t degree = 2 * fft_slots(logn);
  const Real inverse_sigma = real_from_bits(logn == 10 ? INVERSE_SIGMA_1024 : INVERSE_SIGMA_512);
  Real right = 0;
leaf_loop:
  for (uint32_t leaf = 0; leaf < degree; leaf++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_tripcount min = 512 max = 1024
    // Only even trips touch `leaves`, each a row of its own.
#pragma HLS dependence variable = leaves type = inter dependent = false
    const uint32_t slot = leaf / 2;
    Real square = right;
    if (leaf % 2 == 0) {
      const LeafPair pair = leaves[slot];
      leaves[slot] = {0, 0};
      square = pair.left;
      right = pair.right;
    }
    words.write(real_to_bits(real_sqrt(square) * inverse_sigma));
    levels[leaf] = {0, 0, 0, 0};
  }
}

} // namespace falcon

#endif
