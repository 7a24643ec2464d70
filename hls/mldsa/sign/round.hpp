// The stage behind the inverse NTT, which keeps the low bits of w. All is paired by halves here.
//
// No step leaves early, so its time does not show which coefficient misses a bound.
#ifndef PQFPGA_MLDSA_SIGN_ROUND_HPP
#define PQFPGA_MLDSA_SIGN_ROUND_HPP

#include <stdint.h>

#include "common/countdown.hpp"
#include "common/flush.hpp"
#include "common/vectors.hpp"
#include "common/widths.hpp"
#include "mldsa/modq.hpp"
#include "mldsa/params.hpp"
#include "mldsa/rounding.hpp"
#include "mldsa/sign/pass.hpp"

namespace mldsa {

// All that an attempt needs of w, and later of w - c s2: twice the low bits, plus one unless the
// high bits are zero. A step of at most beta that leaves the low bits below gamma2 - beta has not
// left their interval, and one that ends there cannot have begun in another. So the low bits of w,
// less c s2, pass exactly when those of w - c s2 do, and are then the same.
constexpr uint32_t REMAINDER_BITS = 21;
using Remainders = Slice[COMMITMENT_SLOTS][VECTOR_SLICES];

inline int32_t remainder_of(const Decomposed &parts) {
#pragma HLS inline
  return 2 * parts.low | (parts.high != 0 ? 1 : 0);
}

// What goes on of a row's coefficient: its high bits. To CHECK, twice those, plus one if the low
// bits are positive. To GENERATE, all of it.
constexpr uint32_t HIGH_BITS = IS_UNIFIED ? ENTRY_BITS : w1_bits(44) + 1; // with a sign

// c s1 as it is taken from a product that may be unsound.
constexpr uint32_t SHIFT_BITS = S2_SHIFT + 1;

struct ShortProducts {
  int32_t of_s1;
  int32_t of_s2;
  bool are_sound; // if not, an expanded key was damaged
};

// Takes c (s1 + 1023 s2) apart, from a residue in [-q / 2, 3q / 2).
inline ShortProducts separate_products(int32_t residue) {
#pragma HLS inline
  const int32_t both = modq_center(residue);
  const int32_t of_s2 = wrap_signed<S2_SHIFT - 1>((both + (1 << (S2_SHIFT - 1))) >> S2_SHIFT);
  return {wrap_signed<S2_SHIFT>(both) + of_s2, of_s2, wrap_signed<2 * S2_SHIFT - 1>(both) == both};
}

// MakeHint(-c t0, r + c t0) (algorithm 39): whether a shift below gamma2 moves the high bits of r.
// The low bits reach gamma2, and -gamma2 only where the high bits are zero.
inline bool make_hint(uint32_t level, int32_t remainder, int32_t shift) {
#pragma HLS inline
  const int32_t bound = static_cast<int32_t>(gamma2(level));
  const int32_t low = (remainder >> 1) + wrap_signed<19>(shift);
  return (low > bound) | (low - (remainder & 1) < -bound);
}

// These take the whole array, so that a pragma names what Vitis partitions.

inline void split_rows(uint32_t level, Pass pass, SliceStream &in, Remainders &w, uint32_t slot,
                       SliceStream &highs) {
#pragma HLS inline
  uint16_t i = 0;
high_bits:
  for (Countdown left(rows(level) * SLICES); left.any(); left.step()) {
#pragma HLS pipeline II = 1
    const Slice product = fits_signed<INVERSE_BITS>(in.read());
    Slice high = {};
    Slice kept = {};
  each_lane:
    for (uint32_t lane = 0; lane < WIDTH; lane++) {
#pragma HLS unroll
      const int32_t whole = modq_canonical(coefficient(product, lane));
      const Decomposed parts = decompose(level, whole);
      const int32_t with_sign = 2 * parts.high | (parts.low > 0 ? 1 : 0);
      set_coefficient(high, lane,
                      has(pass, STEP_GENERATE) ? whole
                      : has(pass, STEP_CHECK)  ? with_sign
                                               : parts.high);
      set_coefficient(kept, lane, remainder_of(parts));
    }
    if (!has(pass, STEP_GENERATE)) {
      w[slot][i] = kept;
    }
    highs.write(high);
    i = (i + 1) % VECTOR_SLICES;
  }
}

// Turns w[slot] into w - c s2, and passes c s1 on. True if the low bits are small enough.
inline bool subtract_secret(uint32_t level, SliceStream &in, Remainders &w, uint32_t slot,
                            SliceStream &shifts) {
#pragma HLS inline
  Countdown shifts_left(columns(level) * SLICES);
  uint16_t i = 0;
  bool in_range = true;
low_bits:
  for (Countdown left(rows(level) * SLICES); left.any(); left.step()) {
#pragma HLS pipeline II = 1
    // Each step has a place of its own.
#pragma HLS dependence variable = w type = inter dependent = false
    const Slice product = fits_signed<INVERSE_BITS>(in.read());
    Slice kept = w[slot][i];
    Slice shift = {};
    bool all_pass = true;
  each_lane:
    for (uint32_t lane = 0; lane < WIDTH; lane++) {
#pragma HLS unroll
      const ShortProducts of = separate_products(coefficient(product, lane));
      const int32_t remainder = fits_signed<REMAINDER_BITS>(coefficient(kept, lane) - 2 * of.of_s2);
      set_coefficient(kept, lane, remainder);
      set_coefficient(shift, lane, of.of_s1);
      all_pass &= of.are_sound & is_below(remainder >> 1, low_bound(level));
    }
    in_range &= all_pass;
    w[slot][i] = kept;
    if (shifts_left.any()) {
      shifts.write(shift);
    }
    shifts_left.step();
    i = (i + 1) % VECTOR_SLICES;
  }
  return in_range;
}

// Gives 1 for each hint, and 0 elsewhere. True if c t0 is small enough.
inline bool find_hints(uint32_t level, SliceStream &in, const Remainders &w, uint32_t slot,
                       SliceStream &flags) {
#pragma HLS inline
  uint16_t i = 0;
  bool in_range = true;
hints:
  for (Countdown left(rows(level) * SLICES); left.any(); left.step()) {
#pragma HLS pipeline II = 1
    const Slice product = fits_signed<INVERSE_BITS>(in.read());
    const Slice kept = fits_signed<REMAINDER_BITS>(w[slot][i]);
    Slice hints = {};
    bool all_pass = true;
  each_lane:
    for (uint32_t lane = 0; lane < WIDTH; lane++) {
#pragma HLS unroll
      const int32_t shift = modq_center(coefficient(product, lane));
      all_pass &= is_below(shift, gamma2(level));
      set_coefficient(hints, lane, make_hint(level, coefficient(kept, lane), shift) ? 1 : 0);
    }
    in_range &= all_pass;
    flags.write(hints);
    i = (i + 1) % VECTOR_SLICES;
  }
  return in_range;
}

// Each stream moves a slice a cycle.
//   in   in       the vector of join_products, transformed back; the end. WIPE: a flush
//   out  highs    ROW_STEPS: a vector of k. HINT: one of hints. Then the end. WIPE: a flush
//   out  shifts   RESPOND: l polynomials of c s1. WIPE: a flush
inline void round_products(uint32_t level, const Orders orders, SliceStream &in, SliceStream &highs,
                           SliceStream &shifts, bool &in_bounds) {
  static Remainders w;
#pragma HLS array_partition variable = w type = complete dim = 1
#pragma HLS bind_storage variable = w type = ram_s2p
  const Pass pass = orders.pass;
  const uint32_t responding = next_commitment_slot(orders.committing);
  bool in_range = true;

  if (has(pass, ROW_STEPS | STEP_HINT)) {
    start_vector(rows(level), highs);
  }
  if (has(pass, ROW_STEPS | PRODUCT_STEPS)) {
    skip_header(in);
  }
  if (has(pass, ROW_STEPS)) {
    split_rows(level, pass, in, w, orders.committing % COMMITMENT_SLOTS, highs);
  }
  if (has(pass, STEP_RESPOND)) {
    in_range = subtract_secret(level, in, w, responding, shifts);
  } else if (has(pass, STEP_HINT)) {
    in_range = find_hints(level, in, w, responding, highs);
  }
  end_vectors(highs);
  skip_end(in);
  in_bounds = in_range;

  if (wipes_attempts(pass)) {
  wipe_remainders:
    for (uint16_t i = 0; i != rows(level) * SLICES; i++) {
#pragma HLS pipeline II = 1
    each_slot:
      for (uint32_t slot = 0; slot < COMMITMENT_SLOTS; slot++) {
#pragma HLS unroll
        w[slot][i % VECTOR_SLICES] = {};
      }
    }
  }
  if (has(pass, STEP_WIPE)) {
    drop_flush(in);
    flush(highs);
    flush(shifts);
  }
}

} // namespace mldsa

#endif
