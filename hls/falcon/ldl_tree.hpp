// From the FFT of the secret basis to the words of an expanded key: the basis itself, the Gram
// matrix, the ffLDL tree level by level, and the leaves.
//
// The loops run one after another in one module and share 8 multipliers and 7 adders. All but the
// first give out a word a cycle, which is as fast as the result can be written.
#ifndef PQFPGA_FALCON_LDL_TREE_HPP
#define PQFPGA_FALCON_LDL_TREE_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/fft_layers.hpp"

namespace falcon {

// Bit patterns of 1 / sigma.
constexpr uint64_t INVERSE_SIGMA_512 = 0x3f78b6c2de64c7ca;
constexpr uint64_t INVERSE_SIGMA_1024 = 0x3f78531ef6311ae3;

// B11 is the last to arrive and is used at once, so three rows are kept.
enum BasisRow : uint32_t { ROW_B00 = 0, ROW_B01 = 1, ROW_B10 = 2, KEPT_BASIS_ROWS = 3 };
using KeptBasis = Complex[KEPT_BASIS_ROWS][FFT_MAX_SLOTS];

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

inline void write_slot(hls::stream<uint64_t> &words, const Complex &value) {
#pragma HLS inline
  words.write(real_to_bits(value.re));
  words.write(real_to_bits(value.im));
}

// Takes FFT(f) and FFT(g), or else FFT(G), at full rate, so that the FFT can go on.
inline void keep_basis_rows(hls::stream<Complex> &spectra, KeptBasis &basis, bool upper,
                            uint32_t slots) {
#pragma HLS inline
  const uint32_t trips = upper ? 2 * slots : slots;
keep_loop:
  for (uint32_t i = 0; i < trips; i++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_tripcount min = 256 max = 1024
    const Complex value = spectra.read();
    const uint32_t slot = i & (slots - 1);
    if (!upper) {
      basis[ROW_B10][slot] = value;
    } else if ((i & slots) == 0) {
      basis[ROW_B01][slot] = -value;
    } else {
      basis[ROW_B00][slot] = value;
    }
  }
}

// Gives out B00 and B01, or else B10, while the FFT works on the next polynomial.
inline void write_basis_rows(const KeptBasis &basis, hls::stream<uint64_t> &words, bool upper,
                             uint32_t slots) {
#pragma HLS inline
  const uint32_t trips = upper ? 2 * slots : slots;
basis_loop:
  for (uint32_t i = 0; i < trips; i++) {
#pragma HLS pipeline II = 2
#pragma HLS loop_tripcount min = 256 max = 1024
    const uint32_t slot = i & (slots - 1);
    const Complex b00 = basis[ROW_B00][slot];
    const Complex b01 = basis[ROW_B01][slot];
    const Complex b10 = basis[ROW_B10][slot];
    write_slot(words, choose(upper, choose((i & slots) == 0, b00, b01), b10));
  }
}

// Takes FFT(F), gives out B11, and leaves the Gram matrix as the root level.
inline void form_gram_matrix(hls::stream<Complex> &spectra, const KeptBasis &basis,
                             TreeLevels &levels, hls::stream<uint64_t> &words, uint32_t slots) {
#pragma HLS inline
gram_loop:
  for (uint32_t slot = 0; slot < slots; slot++) {
#pragma HLS pipeline II = 2
#pragma HLS loop_tripcount min = 256 max = 512
    const Complex b00 = basis[ROW_B00][slot];
    const Complex b01 = basis[ROW_B01][slot];
    const Complex b10 = basis[ROW_B10][slot];
    const Complex b11 = -spectra.read();
    write_slot(words, b11);
    const Complex q = b00 * conjugate(b10) + b01 * conjugate(b11);
    levels[slot] = {squared_norm(b00) + squared_norm(b01), squared_norm(b10) + squared_norm(b11),
                    q.re, q.im};
  }
}

// Gives out L for every slot of every level, in one loop that never drains between levels.
//
// Slots 2j and 2j + 1 of a node give slot j of both children: the left from their P, the right from
// their D. One splitter serves both. It takes P in the trip of the odd slot and D in the trip
// after. The last level has no children to compute, so no trip has to follow it.
inline void factor_levels(TreeLevels &levels, LeafPairs &leaves, hls::stream<uint64_t> &words,
                          uint32_t logn) {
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
    write_slot(words, conjugate(u));
    leaves[step & (slots - 1)] = {p.re, d.re}; // the last level's stay

    // The pair being split is the latest whole one, whose odd slot came in step `paired`.
    const bool odd = step % 2 == 1;
    const uint32_t paired = ((step - 1) | 1) & 0x1fff;
    const uint32_t level = large ? paired >> 9 : paired >> 8;
    const uint32_t child_slots = slots / 2 >> (level & 15);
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

// Gives out the leaves. Its n trips also clear every row that the key has been in.
inline void write_leaves_and_wipe(KeptBasis &basis, TreeLevels &levels, LeafPairs &leaves,
                                  hls::stream<uint64_t> &words, uint32_t logn) {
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
    basis[ROW_B00][slot] = {0, 0};
    basis[ROW_B01][slot] = {0, 0};
    basis[ROW_B10][slot] = {0, 0};
  }
}

// Takes the FFT of f, g, G and F, and gives out the (logn + 5) n words that follow the tag of the
// expanded key.
inline void build_tree(hls::stream<Complex> &spectra, hls::stream<uint64_t> &words, uint32_t logn) {
#pragma HLS inline off
  static KeptBasis basis;
#pragma HLS array_partition variable = basis type = complete dim = 1
#pragma HLS bind_storage variable = basis type = ram_s2p impl = bram
  static TreeLevels levels;
#pragma HLS bind_storage variable = levels type = ram_s2p impl = bram
  static LeafPairs leaves;
#pragma HLS bind_storage variable = leaves type = ram_s2p impl = bram
  const uint32_t slots = fft_slots(logn);

half_loop:
  for (uint32_t half = 0; half < 2; half++) {
#pragma HLS pipeline off
    keep_basis_rows(spectra, basis, half == 0, slots);
    write_basis_rows(basis, words, half == 0, slots);
  }
  form_gram_matrix(spectra, basis, levels, words, slots);
  factor_levels(levels, leaves, words, logn);
  write_leaves_and_wipe(basis, levels, leaves, words, logn);
}

} // namespace falcon

#endif
