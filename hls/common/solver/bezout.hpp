// NTRUSolve's deepest level: from the resultants X and Y to F = q v and G = q u, where
// X u - Y v = 1 and 0 <= u < Y. The scheme gives q, which is below 2^14.
//
// One loop applies the matrix of a batch of division steps to the whole numbers, two limbs a cycle.
// The new lowest limbs come first, so that loop also runs the next batch's steps.
#ifndef PQFPGA_COMMON_SOLVER_BEZOUT_HPP
#define PQFPGA_COMMON_SOLVER_BEZOUT_HPP

#include <stdint.h>

#include "common/registers.hpp"
#include "common/solver/division_steps.hpp"
#include "common/solver/words.hpp"
#include "common/wide_product.hpp"
#include "common/widths.hpp"

namespace ntru {

// Cofactors stay below 2^2 times the bound of X and Y, and have a sign. Limbs go in pairs, and a
// pass over them is long enough for a batch of steps.
constexpr uint32_t limbs_for(uint32_t words) {
  const uint32_t pairs = (WORD_BITS * words + 3 + 2 * LIMB_BITS - 1) / (2 * LIMB_BITS);
  return 2 * (pairs < LIMB_BITS ? LIMB_BITS : pairs);
}

// The first batch has no steps behind it, and leaves the rows as they are.
constexpr uint32_t batches_for(uint32_t words) {
  return 1 + (steps_for(words) + LIMB_BITS - 1) / LIMB_BITS;
}

// Two rows (r, u, v), each with r = X u - Y v and -2 Y < u < Y. The r of row 0 is odd.
enum Number : uint32_t { R0, R1, U0, U1, V0, V1, RESULTANT_X, RESULTANT_Y, NUMBERS };
constexpr uint32_t ROW_NUMBERS = V1 + 1;

// A limb is a signed number of 26 bits. Only the top one is negative, but for V0 at the start.
template <uint32_t MOST> using LimbsOf = int32_t[NUMBERS][MOST];

inline int32_t as_limb(int64_t value) {
#pragma HLS inline
  return static_cast<int32_t>(fits_signed<LIMB_BITS + 1>(value));
}

inline int32_t as_factor(int64_t value) {
#pragma HLS inline
  return static_cast<int32_t>(fits_signed<LIMB_BITS + 2>(value));
}

// Cuts X and Y into limbs, and sets up the rows (Y, 0, -1) and (X, 1, 0).
template <typename Limbs>
inline void start_rows(const Words &tower, uint32_t base, uint32_t words, uint32_t count,
                       Limbs &limbs) {
#pragma HLS inline
  uint32_t word = 0;
  uint32_t bit = 0;
cut_loop:
  for (uint32_t i = 0; i < count; i++) {
#pragma HLS pipeline II = 2
#pragma HLS loop_tripcount min = 50 max = 260
    int32_t cut[SIDES];
  side_loop:
    for (uint32_t side = 0; side < SIDES; side++) {
#pragma HLS unroll
      const uint32_t lower = tower[side][(base + word) % ROWS] & WORD_MASK;
      const uint32_t upper = tower[side][(base + word + 1) % ROWS] & WORD_MASK;
      const uint64_t both = static_cast<uint64_t>(word + 1 < words ? upper : 0) << WORD_BITS |
                            (word < words ? lower : 0);
      cut[side] = static_cast<int32_t>(both >> bit & LIMB_MASK);
    }
    limbs[RESULTANT_X][i] = limbs[R1][i] = cut[0];
    limbs[RESULTANT_Y][i] = limbs[R0][i] = cut[1];
    limbs[U0][i] = limbs[V1][i] = 0;
    limbs[U1][i] = i == 0 ? 1 : 0;
    limbs[V0][i] = i == 0 ? -1 : 0;
    const bool crosses = bit >= WORD_BITS - LIMB_BITS;
    word = fits<8>(word + (crosses ? 1 : 0));
    bit = fits<5>(crosses ? bit - (WORD_BITS - LIMB_BITS) : bit + LIMB_BITS);
  }
}

// 1 / odd modulo 2^25, a bit a trip.
inline uint32_t limb_inverse(uint32_t odd) {
#pragma HLS inline
  uint32_t inverse = 0;
  uint32_t rest = 1;
inverse_loop:
  for (uint32_t bit = 0; bit < LIMB_BITS; bit++) {
#pragma HLS pipeline II = 1
    inverse = inverse >> 1 | (rest & 1) << (LIMB_BITS - 1);
    rest = (((rest & 1) != 0 ? rest - odd : rest) & LIMB_MASK) >> 1;
  }
  return inverse;
}

// Adding t (Y, X) to a row's (u, v) leaves its r as it is. This t first lifts a negative u0 or u1
// by Y, then takes off less than 2^25 Y to make the mixed u, and with it v, a multiple of 2^25.
inline int32_t correction(const Mix &mix, uint32_t u0, uint32_t u1, bool u0_negative,
                          bool u1_negative, uint32_t y_inverse) {
#pragma HLS inline
  const int32_t lift = (u0_negative ? mix.from0 : 0) + (u1_negative ? mix.from1 : 0);
  const uint32_t mixed = wide_product(static_cast<uint32_t>(mix.from0), u0) +
                         wide_product(static_cast<uint32_t>(mix.from1), u1);
  const uint32_t excess =
      (wide_product(mixed, y_inverse) + static_cast<uint32_t>(lift)) & LIMB_MASK;
  return as_factor(lift - static_cast<int32_t>(excess));
}

// What limb i of the old numbers adds to 2^25 times the new `number`.
template <typename Limbs>
inline int64_t mixed_limb(const Steps &batch, int32_t t0, int32_t t1, const Limbs &limbs,
                          uint32_t number, uint32_t i) {
#pragma HLS inline
  const bool second = number % 2 == 1;
  const uint32_t first = number - number % 2;
  const int64_t from0 = as_factor(second ? batch.row1.from0 : batch.row0.from0);
  const int64_t from1 = as_factor(second ? batch.row1.from1 : batch.row0.from1);
  const int64_t mixed = wide_product<int64_t>(from0, as_limb(limbs[first][i])) +
                        wide_product<int64_t>(from1, as_limb(limbs[first + 1][i]));
  const int64_t resultant = as_limb(limbs[first == U0 ? RESULTANT_Y : RESULTANT_X][i]);
  return mixed + (first == R0 ? 0 : wide_product<int64_t>(second ? t1 : t0, resultant));
}

// Replaces both rows by their mixes, divided by 2^25, and tells which numbers are now negative.
// Returns the next batch.
template <typename Limbs>
inline Steps mix_rows(const Steps &batch, int32_t t0, int32_t t1, uint32_t count, Limbs &limbs,
                      bool (&negative)[ROW_NUMBERS]) {
#pragma HLS inline
  int64_t carry[ROW_NUMBERS];
#pragma HLS array_partition variable = carry type = complete dim = 1
  clear_registers(carry);
  Steps steps = {{1, 0}, {0, 1}, batch.zeta};
  Steps next = steps;
  uint32_t r0 = 0;
  uint32_t r1 = 0;
mix_loop:
  for (uint32_t pair = 0; pair < count / 2; pair++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
#pragma HLS loop_tripcount min = 25 max = 130
    // A limb is stored after it was loaded, and is not loaded again.
#pragma HLS dependence variable = limbs type = inter direction = RAW dependent = false
    int32_t lower[ROW_NUMBERS];
#pragma HLS array_partition variable = lower type = complete dim = 1
    int32_t upper[ROW_NUMBERS];
#pragma HLS array_partition variable = upper type = complete dim = 1
  number_loop:
    for (uint32_t number = 0; number < ROW_NUMBERS; number++) {
#pragma HLS unroll
      const int64_t even = mixed_limb(batch, t0, t1, limbs, number, 2 * pair);
      const int64_t odd = mixed_limb(batch, t0, t1, limbs, number, 2 * pair + 1);
      // The carry comes in last, to keep its recurrence short.
      const int64_t above = odd + (even >> LIMB_BITS);
      const int64_t sum = carry[number] + ((above & LIMB_MASK) << LIMB_BITS | (even & LIMB_MASK));
      carry[number] = fits_signed<LIMB_BITS + 5>((above >> LIMB_BITS) + (sum >> 2 * LIMB_BITS));
      lower[number] = static_cast<int32_t>(sum & LIMB_MASK);
      upper[number] = static_cast<int32_t>(sum >> LIMB_BITS & LIMB_MASK);
    }
  store_loop:
    for (uint32_t number = 0; number < ROW_NUMBERS; number++) {
#pragma HLS unroll
      if (pair != 0) {
        limbs[number][2 * pair - 1] = lower[number];
      }
      limbs[number][2 * pair] = upper[number];
    }

    r0 = pair == 0 ? upper[R0] : r0;
    r1 = pair == 0 ? upper[R1] : r1;
    steps = division_step(steps, r0, r1);
    if (pair == LIMB_BITS - 1) {
      next = steps;
    }
  }
top_loop:
  for (uint32_t number = 0; number < ROW_NUMBERS; number++) {
#pragma HLS unroll
    // The rows are bounded only if X and Y are odd, which the verdict checks.
    limbs[number][count - 1] = static_cast<int32_t>(wrap_signed<LIMB_BITS + 1>(carry[number]));
    negative[number] = carry[number] < 0;
  }
  return next;
}

struct BezoutVerdict {
  bool coprime;
  bool fits; // F and G are below 2^(31 words)
};

// Writes q v and q u of row 0 as words. `fits` is void if the limbs hold a whole word more
// than `words`, and the rows after the solution are then overwritten.
template <uint32_t Q, typename Limbs>
inline BezoutVerdict write_solution(const Limbs &limbs, uint32_t count, uint32_t words, Words &work,
                                    uint32_t base) {
#pragma HLS inline
  uint64_t pending[SIDES]; // the bits not yet written
  clear_registers(pending);
  uint32_t carry[SIDES];
  clear_registers(carry);
  uint32_t pending_bits = 0;
  uint32_t word = 0;
  int32_t unlike_one = 0; // the bits in which a limb of r0 has differed from that of 1
pack_loop:
  for (uint32_t i = 0; i < count; i++) {
#pragma HLS pipeline II = 2
#pragma HLS loop_tripcount min = 50 max = 260
    unlike_one |= as_limb(limbs[R0][i]) ^ (i == 0 ? 1 : 0);
    const bool full = pending_bits >= WORD_BITS - LIMB_BITS;
  side_loop:
    for (uint32_t side = 0; side < SIDES; side++) {
#pragma HLS unroll
      const uint64_t limb = limbs[side == 0 ? V0 : U0][i] & LIMB_MASK;
      const uint64_t scaled = limb * Q + carry[side];
      carry[side] = fits<14>(scaled >> LIMB_BITS);
      const uint64_t bits = pending[side] | (scaled & LIMB_MASK) << pending_bits;
      if (full) {
        work[side][(base + word) % ROWS] =
            stored_word(static_cast<uint32_t>(bits), word + 1 == words);
      }
      pending[side] = (full ? bits >> WORD_BITS : bits) & WORD_MASK;
    }
    word = fits<8>(word + (full ? 1 : 0));
    pending_bits =
        fits<5>(full ? pending_bits - (WORD_BITS - LIMB_BITS) : pending_bits + LIMB_BITS);
  }
  return {unlike_one == 0, (pending[0] | pending[1] | carry[0] | carry[1]) == 0};
}

// Leaves the gcd and its cofactors in row 0, for write_solution, and tells whether X and Y are odd.
// They have `words` words in `tower` at tower_base, and are read as unsigned. `count` is their
// limbs_for, and gcd_batches their batches_for. The time depends on those alone.
template <typename Limbs>
inline bool extended_gcd(uint32_t words, uint32_t count, uint32_t gcd_batches, const Words &tower,
                         uint32_t tower_base, Limbs &limbs) {
#pragma HLS inline
  start_rows(tower, tower_base, words, count, limbs);
  const bool both_odd = (limbs[RESULTANT_X][0] & limbs[RESULTANT_Y][0] & 1) != 0;
  const uint32_t y_inverse = limb_inverse(limbs[RESULTANT_Y][0] & LIMB_MASK);
  Steps steps = {{1 << LIMB_BITS, 0}, {0, 1 << LIMB_BITS}, FIRST_ZETA};
  bool negative[ROW_NUMBERS];
#pragma HLS array_partition variable = negative type = complete dim = 1
  clear_registers(negative);

  // Once r1 is zero, a batch only lifts a negative u0 by Y. Of two more batches, the first also
  // makes r0 positive, and the second leaves 0 <= u0 < Y.
batch_loop:
  for (uint32_t batch = 0; batch < gcd_batches + 2; batch++) {
#pragma HLS pipeline off
#pragma HLS loop_tripcount min = 101 max = 601
    steps.row0.from0 = as_factor(negate_if(batch == gcd_batches && negative[R0], steps.row0.from0));
    const uint32_t u0 = limbs[U0][0] & LIMB_MASK;
    const uint32_t u1 = limbs[U1][0] & LIMB_MASK;
    const int32_t t0 = correction(steps.row0, u0, u1, negative[U0], negative[U1], y_inverse);
    const int32_t t1 = correction(steps.row1, u0, u1, negative[U0], negative[U1], y_inverse);
    steps = mix_rows(steps, t0, t1, count, limbs, negative);
  }
  return both_odd;
}

} // namespace ntru

#endif
