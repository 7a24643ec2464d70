// What Sign computes before and after ffSampling: from the hashed point c to the target, and
// from the sampled z to the short vector (s1, s2).
//
// A polynomial of integers is stored as two halves, a[h][job][j] being coefficient h n/2 + j,
// because slot j of the FFT starts and ends as that pair. Loops test for their end after the body,
// as those of ffsampling.hpp do.
#ifndef PQFPGA_FALCON_SIGN_TRANSFORMS_HPP
#define PQFPGA_FALCON_SIGN_TRANSFORMS_HPP

#include <stdint.h>

#include "common/declassify.hpp"
#include "common/widths.hpp"
#include "falcon/params.hpp"
#include "falcon/sign/ffsampling.hpp"
#include "falcon/sign/signature_encoder.hpp"
#include "falcon/sign/signing_key.hpp"
#include "falcon/sign/slot_pairs.hpp"
#include "falcon/sign/ways.hpp"
#include "fft/complex.hpp"
#include "fft/fft_layers.hpp"

namespace falcon {

constexpr uint32_t MAX_SLOTS = MAX_N / 2;
constexpr Real INVERSE_Q = 1.0 / Q;

// Polynomials that are transformed side by side, at 6 adders and 4 multipliers each: the points of
// two ways, or the two columns of one.
constexpr uint32_t FFT_WIDTH = least_ii(12, 8) == 1 ? 2 : 1;
using FftRam = Complex[FFT_WIDTH][2][FFT_ROWS];

constexpr uint32_t TARGET_II = least_ii(2, 6);
constexpr uint32_t LATTICE_II = least_ii(8, 8);

// The c and the s2 of each job of a group.
using Points = uint16_t[2][WAYS][MAX_SLOTS];
using ShortVectors = int16_t[2][WAYS][MAX_SLOTS];

// Loads the points of FFT_WIDTH ways. One beyond the last in use holds some other point.
inline void load_points(uint32_t logn, uint32_t first_way, const uint8_t job_of[WAYS],
                        const Points &points, FftRam &fft) {
#pragma HLS inline
  uint16_t j = 0;
load_point:
  do {
#pragma HLS pipeline II = 1
#pragma HLS loop_tripcount min = 256 max = 512
    // Each step writes a slot of its own, and none is read.
#pragma HLS dependence variable = fft type = inter dependent = false
  side_by_side:
    for (uint32_t side = 0; side < FFT_WIDTH; side++) {
#pragma HLS unroll
      const uint32_t job = job_of[(first_way + side) % WAYS] % WAYS;
      fft_put(fft[side], j,
              {real_from_uint16(points[0][job][j]), real_from_uint16(points[1][job][j])});
    }
  } while (++j != fft_slots(logn));
}

// (t0, t1) = (c B11, -c B01) / q, from the transformed point c.
inline void multiply_target(uint32_t logn, uint32_t way, const SlotPair key[KEY_PAIRS],
                            const FftRam &fft, Stack &t0, Stack &t1) {
#pragma HLS inline
  const uint32_t slots = fft_slots(logn);
  uint16_t step = 0;
  // One product at a time: both in one loop would be faster, but add eight inputs to the operators.
targets:
  do {
#pragma HLS pipeline II = TARGET_II
#pragma HLS loop_tripcount min = 512 max = 1024
    const uint32_t j = step / 2;
    const bool second = step % 2 != 0;
    const Complex entry = key_slot(key, second ? ROW_B01 : ROW_B11, j);
    const Complex t = fft_get(fft[way % FFT_WIDTH], j) * entry * (second ? -INVERSE_Q : INVERSE_Q);
    if (second) {
      put_slot(t1[way], slots | j, t);
    } else {
      put_slot(t0[way], slots | j, t);
    }
  } while (++step != 2 * slots);
}

// Gives each way the root's targets for the point of its job.
inline void compute_targets(uint32_t logn, uint32_t ways, const uint8_t job_of[WAYS],
                            const Points &points, const SlotPair key[KEY_PAIRS], FftRam &fft,
                            Stack &t0, Stack &t1) {
#pragma HLS inline
  uint32_t way = 0;
each_target:
  do {
#pragma HLS pipeline off
    if (way % FFT_WIDTH == 0) {
      load_points(logn, way, job_of, points, fft);
      fft_side_by_side<false>(fft, 0, logn);
    }
    multiply_target(logn, way, key, fft, t0, t1);
  } while (++way < way_count(ways));
}

// A coefficient of s1 or s2. `wild` says that its square alone is far above any norm bound, in
// which case the other fields are void. Only a damaged key gives that.
struct Coefficient {
  int16_t value;
  uint16_t magnitude;
  bool wild;
};

constexpr int32_t WILD_MAGNITUDE = 1 << 15;

// c - round(ifft_scale(v)), for any v, NaN included.
inline Coefficient short_coefficient(uint16_t c, Real v, uint32_t logn) {
#pragma HLS inline
  const uint64_t s = c - static_cast<uint64_t>(real_round(v, fft_layer_count(logn)));
  const int16_t value = static_cast<int16_t>(s);
  const uint16_t magnitude = static_cast<uint16_t>(value < 0 ? -value : value);
  return {value, magnitude, s + WILD_MAGNITUDE >= 2 * WILD_MAGNITUDE};
}

// Sums over the short vector. Each square is at most 2^30, so 2 MAX_N of them fit.
struct Tally {
  uint64_t norm;
  bool wild;
  bool encodable;
  uint16_t payload_bits;
};

constexpr uint32_t NORM_BITS = 42;

// What the choice between a signature and another attempt needs to know.
struct Attempt {
  bool is_short;         // the squared norm is within the bound
  bool encodable;        // no coefficient of s2 is above MAX_S2_MAGNITUDE
  uint16_t payload_bits; // of the compressed s2, if it is short
};

// Takes in two coefficients of s1 or s2. The encoding is only that of s2.
inline void add_to_tally(const Coefficient &low, const Coefficient &high, bool of_s2,
                         Tally &tally) {
#pragma HLS inline
  const uint32_t low_square = static_cast<uint32_t>(low.magnitude) * low.magnitude;
  const uint32_t high_square = static_cast<uint32_t>(high.magnitude) * high.magnitude;
  tally.norm = fits<NORM_BITS>(tally.norm + (low_square + high_square));
  tally.wild |= low.wild | high.wild;
  tally.encodable &= !of_s2 || (low.magnitude | high.magnitude) <= MAX_S2_MAGNITUDE;
  tally.payload_bits +=
      of_s2 ? compressed_bits(low.magnitude) + compressed_bits(high.magnitude) : 0;
}

// Column k of a way is v = z0 B0k + z1 B1k. It gives s1 = c - round(v) or s2 = -round(v). The
// columns of all ways are numbered in a row, and go through the inverse FFT in sets of FFT_WIDTH.
//
// This rounds the set before column `next`, if there is one, while the set from `next` on takes its
// place, or zeros do after the last. With s2 it wipes the way's stacks.
inline void exchange_columns(uint32_t logn, uint32_t next, bool has_next, uint32_t job,
                             const Points &points, const SlotPair key[KEY_PAIRS], FftRam &fft,
                             Stack &t0, Stack &t1, Stack &z0, Stack &z1, ShortVectors &s2,
                             Tally &tally) {
#pragma HLS inline
  const uint32_t slots = fft_slots(logn);
  const uint32_t way = next / 2 % WAYS;
  const uint32_t old_way = (next - FFT_WIDTH) / 2 % WAYS;
  uint16_t step = 0;
lattice:
  do {
#pragma HLS pipeline II = LATTICE_II
#pragma HLS loop_tripcount min = 256 max = 1024
    // Each step reads and then replaces a slot of its own.
#pragma HLS dependence variable = fft type = inter dependent = false
    // The way that is wiped is not the one that is read, unless there is no next column.
#pragma HLS dependence variable = z0 type = inter dependent = false
#pragma HLS dependence variable = z1 type = inter dependent = false
    const uint32_t j = step / FFT_WIDTH;
    const uint32_t side = step % FFT_WIDTH;
    const uint32_t column = FFT_WIDTH == 2 ? side : next % 2;
    const bool of_s2 = next != 0 && (FFT_WIDTH == 2 ? column == 1 : column == 0);

    const Complex v = fft_get(fft[side], j);
    const uint16_t c_mask = of_s2 ? 0 : 0xffff;
    const Coefficient low = short_coefficient(points[0][job][j] & c_mask, v.re, logn);
    const Coefficient high = short_coefficient(points[1][job][j] & c_mask, v.im, logn);
    add_to_tally(low, high, of_s2, tally);

    const Complex upper = get_slot(z0[way], slots | j) * key_slot(key, ROW_B00 + column, j);
    const Complex lower = get_slot(z1[way], slots | j) * key_slot(key, ROW_B10 + column, j);
    fft_put(fft[side], j, choose(has_next, upper + lower, {0, 0}));

    if (of_s2) {
      s2[0][job][j] = low.value;
      s2[1][job][j] = high.value;
      wipe_pair(t0[old_way][j]);
      wipe_pair(t1[old_way][j]);
      wipe_pair(z0[old_way][j]);
      wipe_pair(z1[old_way][j]);
    }
  } while (++step != FFT_WIDTH * slots);
}

// From each way's z to the s2 of its job. It leaves `fft` and the stacks of these ways zeroed.
inline void compute_short_vectors(uint32_t logn, uint32_t ways, const uint8_t job_of[WAYS],
                                  const Points &points, const SlotPair key[KEY_PAIRS], FftRam &fft,
                                  Stack &t0, Stack &t1, Stack &z0, Stack &z1, ShortVectors &s2,
                                  Attempt attempts[WAYS]) {
#pragma HLS inline
  constexpr Tally NOTHING = {0, false, true, 0};
  Tally tally = NOTHING;
columns:
  for (uint32_t next = 0;; next = fits<bits_for(2 * WAYS)>(next + FFT_WIDTH)) {
#pragma HLS pipeline off
#pragma HLS loop_tripcount min = 2 max = 33
    const bool has_next = next != 2 * way_count(ways);
    const uint32_t old_way = next == 0 ? 0 : (next - FFT_WIDTH) / 2 % WAYS;
    exchange_columns(logn, next, has_next, job_of[old_way] % WAYS, points, key, fft, t0, t1, z0, z1,
                     s2, tally);
    if (next % 2 == 0) {
      const bool is_short = !tally.wild && tally.norm <= norm_bound(logn);
      // Declassified: these describe (s1, s2), whose distribution does not depend on the key.
      if (next != 0) {
        attempts[old_way] = {declassified(is_short), declassified(tally.encodable),
                             declassified(tally.payload_bits)};
      }
      tally = NOTHING;
    }
    if (!has_next) {
      break;
    }
    fft_side_by_side<true>(fft, 0, logn);
  }
}

} // namespace falcon

#endif
