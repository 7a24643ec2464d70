// Sums of two products of the basis's slots: its determinant, and the Gram matrix that Keygen gives
// to ffLDL*. One loop makes them all, which keeps the operators' multiplexers small.
#ifndef PQFPGA_FALCON_EXPAND_GRAM_MATRIX_HPP
#define PQFPGA_FALCON_EXPAND_GRAM_MATRIX_HPP

#include <stdint.h>

#include "common/bus.hpp"
#include "common/widths.hpp"
#include "falcon/expand/basis.hpp"
#include "falcon/expand/ldl_tree.hpp"
#include "falcon/expand/ntru_equation.hpp"

namespace falcon {

// One slot of a small polynomial and of a big one, as a lane's two banks give them.
struct BankedSlot {
  Complex even;
  Complex odd;
  bool is_crossed; // the small polynomial's is in the odd bank

  Complex of(bool big) const {
#pragma HLS inline
    return choose(is_crossed != big, odd, even);
  }
};

inline BankedSlot read_banks(BasisLane &lane, uint32_t small_column, uint32_t big_column,
                             uint32_t slot, bool clears) {
#pragma HLS inline
  const bool is_crossed = fft_bank(slot);
  const uint32_t small_row = (basis_place(small_column, false) | slot) / 2;
  const uint32_t big_row = (basis_place(big_column, true) | slot) / 2;
  const uint32_t even_row = is_crossed ? big_row : small_row;
  const uint32_t odd_row = is_crossed ? small_row : big_row;
  const BankedSlot both = {lane[0][even_row], lane[1][odd_row], is_crossed};
  if (clears) {
    lane[0][even_row] = {0, 0};
    lane[1][odd_row] = {0, 0};
  }
  return both;
}

// The polynomials of the basis, in the order of an expanded key.
enum BasisEntry : uint8_t { B00, B01, B10, B11 };

inline void keep_gram_entry(uint32_t entry, const Complex &sum, NodeSlot &root) {
#pragma HLS inline
  if (entry == B00) {
    root.p_re = sum.re;
  }
  if (entry == B01) {
    root.q_re = sum.re;
    root.q_im = sum.im;
  }
  if (entry == B10) {
    root.p_im = sum.re;
  }
}

// With `only_checks`, returns whether f G - g F = q. Otherwise gives out the basis, a word a cycle,
// and meanwhile leaves the Gram matrix as the root level:
//
//   while it gives   it makes
//   B00 = g          P = f f* + g g*
//   B01 = -f         Q = f F* + g G*
//   B10 = G          S = F F* + G G*
//   B11 = -F         nothing, and clears the basis
//
// A lane makes a term a cycle. Neither the order of the two terms nor the sign of (f, F) changes a
// bit of a sum.
inline bool sweep_basis(bool only_checks, Basis &basis, TreeLevels &levels, WordStream &words,
                        uint32_t logn) {
#pragma HLS inline
  const uint32_t slots = fft_slots(logn);
  const uint32_t steps = only_checks ? 2 * slots / BASIS_LANES : 2 * BASIS_POLYNOMIALS * slots;
  const bool slot_a_step = only_checks && BASIS_LANES == 2;
  Complex previous_term = {0, 0};
  Real second_word = 0;
  bool satisfied = true;
sweep_loop:
  for (uint32_t step = 0; step < steps; step++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
#pragma HLS loop_tripcount min = 256 max = 4096
    // What is loaded from a slot after the trip that clears it is not used.
#pragma HLS dependence variable = basis type = inter dependent = false
    // Each field of a row is stored in one trip only.
#pragma HLS dependence variable = levels type = inter dependent = false
    const uint32_t entry = fits<2>(logn == 10 ? step >> 10 : step >> 9); // B00 in a check
    const uint32_t slot = (slot_a_step ? step : step / 2) & (slots - 1);
    const bool ends_slot = slot_a_step || step % 2 != 0;
    const uint32_t given_column = entry == B00 || entry == B10 ? G_COLUMN : F_COLUMN;
    // A single lane takes the column that is given out first.
    const uint32_t first_column = BASIS_LANES == 2 ? F_COLUMN : given_column ^ step % 2;
    const bool clears = entry == B11 && (BASIS_LANES == 1 || ends_slot);

    BankedSlot held[BASIS_LANES];
    Complex left[BASIS_LANES];
    Complex terms[BASIS_LANES];
  read_lanes:
    for (uint32_t lane = 0; lane < BASIS_LANES; lane++) {
#pragma HLS unroll
      const uint32_t column = first_column + lane;
      held[lane] = read_banks(basis[lane], column, only_checks ? column ^ 1 : column, slot, clears);
    }
  multiply_lanes:
    for (uint32_t lane = 0; lane < BASIS_LANES; lane++) {
#pragma HLS unroll
      // A check multiplies an even bank by an odd one, whichever has the big polynomial, which
      // spares a multiplexer an input. Two lanes then exchange their terms in a crossed slot.
      const bool is_crossed = held[lane].is_crossed;
      const Complex right = choose(only_checks, held[BASIS_LANES - 1 - lane].odd,
                                   conjugate(held[lane].of(entry != B00)));
      const bool has_g = (first_column + lane == G_COLUMN) != (BASIS_LANES == 2 && is_crossed);
      const bool subtracts = only_checks && has_g;
      left[lane] = held[lane].of(only_checks ? is_crossed : entry >= B10);
      terms[lane] = left[lane] * choose(subtracts, -right, right);
    }
    const Complex sum = terms[0] + choose(BASIS_LANES == 2, terms[BASIS_LANES - 1], previous_term);
    previous_term = terms[0];
    satisfied &= !ends_slot || is_q(sum);

    const Complex given = choose(given_column == G_COLUMN, left[BASIS_LANES - 1], -left[0]);
    if (!only_checks) {
      // Two lanes read the slot again in its second step.
      const Real imaginary = BASIS_LANES == 2 ? given.im : second_word;
      words.write(real_to_bits(ends_slot ? imaginary : given.re));
    }
    if (!only_checks && ends_slot) {
      keep_gram_entry(entry, sum, levels[slot]);
    }
    second_word = given.im; // NOLINT(clang-analyzer-deadcode.DeadStores): a single lane reads it
  }
  return satisfied;
}

} // namespace falcon

#endif
