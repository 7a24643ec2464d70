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
constexpr uint32_t LATTICE_II = least_ii(6, 8);

// The c and the s2 of each job of a group.
using Points = uint16_t[2][WAYS][MAX_SLOTS];
using ShortVectors = int16_t[2][WAYS][MAX_SLOTS];

template <bool INVERSE> void transform(uint32_t logn, FftRam &fft) {
#pragma HLS inline
  const uint32_t steps =
      by_degree(logn, (FFT_MAX_LAYERS - 1) * FFT_ROWS / 2, FFT_MAX_LAYERS * FFT_ROWS);
butterflies:
  for (uint32_t step = 0; step < steps; step++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_tripcount min = 1024 max = 2304
    // Two accesses to a slot are at least 64 steps apart, as in fft_layers.
#pragma HLS dependence variable = fft type = inter dependent = true distance = 64
  side_by_side:
    for (uint32_t side = 0; side < FFT_WIDTH; side++) {
#pragma HLS unroll
      fft_butterfly<INVERSE>(fft[side], 0, logn, step);
    }
  }
}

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
      transform<false>(logn, fft);
    }
    multiply_target(logn, way, key, fft, t0, t1);
  } while (++way < way_count(ways));
}

// Puts z0 B0k + z1 B1k into `fft` for FFT_WIDTH columns k, from `first_column` on.
inline void multiply_by_basis(uint32_t logn, uint32_t way, uint32_t first_column,
                              const SlotPair key[KEY_PAIRS], const Stack &z0, const Stack &z1,
                              FftRam &fft) {
#pragma HLS inline
  const uint32_t slots = fft_slots(logn);
  uint16_t step = 0;
lattice:
  do {
#pragma HLS pipeline II = LATTICE_II
#pragma HLS loop_tripcount min = 256 max = 1024
    const uint32_t j = step / FFT_WIDTH;
    const uint32_t side = step % FFT_WIDTH;
    const uint32_t column = (first_column | side) % 2;
    const Complex upper = get_slot(z0[way], slots | j) * key_slot(key, ROW_B00 + column, j);
    const Complex lower = get_slot(z1[way], slots | j) * key_slot(key, ROW_B10 + column, j);
    fft_put(fft[side], j, upper + lower);
  } while (++step != FFT_WIDTH * slots);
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

// Stores s = c - round(v) for column 0, which is s1, or s = -round(v) for column 1, which is s2.
// The norm and `wild` add to what the tally holds; the rest of it describes this polynomial alone.
//
// The loop has RAM ports to spare, so it wipes v as it goes, and with column 1 the way's stacks.
inline void round_and_wipe(uint32_t logn, uint32_t way, uint32_t job, uint32_t column,
                           const Points &points, FftRam &fft, Stack &t0, Stack &t1, Stack &z0,
                           Stack &z1, ShortVectors &s, Tally &tally) {
#pragma HLS inline
  tally.encodable = true;
  tally.payload_bits = 0;

  uint16_t j = 0;
round_slots:
  do {
#pragma HLS pipeline II = 1
#pragma HLS loop_tripcount min = 256 max = 512
    // Each step reads and then clears a slot of its own.
#pragma HLS dependence variable = fft type = inter dependent = false
    const Complex v = fft_get(fft[column % FFT_WIDTH], j);
    const uint16_t c_mask = column == 0 ? 0xffff : 0;
    const Coefficient low = short_coefficient(points[0][job][j] & c_mask, v.re, logn);
    const Coefficient high = short_coefficient(points[1][job][j] & c_mask, v.im, logn);
    s[0][job][j] = low.value;
    s[1][job][j] = high.value;

    const uint32_t low_square = static_cast<uint32_t>(low.magnitude) * low.magnitude;
    const uint32_t high_square = static_cast<uint32_t>(high.magnitude) * high.magnitude;
    tally.norm = fits<NORM_BITS>(tally.norm + (low_square + high_square));
    tally.wild |= low.wild | high.wild;
    tally.encodable &= (low.magnitude | high.magnitude) <= MAX_S2_MAGNITUDE;
    tally.payload_bits += compressed_bits(low.magnitude) + compressed_bits(high.magnitude);

    fft_put(fft[column % FFT_WIDTH], j, {0, 0});
    if (column == 1) {
      wipe_pair(t0[way][j]);
      wipe_pair(t1[way][j]);
      wipe_pair(z0[way][j]);
      wipe_pair(z1[way][j]);
    }
  } while (++j != fft_slots(logn));
}

// From each way's z to the s2 of its job. It leaves `fft` and the stacks of these ways zeroed.
inline void compute_short_vectors(uint32_t logn, uint32_t ways, const uint8_t job_of[WAYS],
                                  const Points &points, const SlotPair key[KEY_PAIRS], FftRam &fft,
                                  Stack &t0, Stack &t1, Stack &z0, Stack &z1, ShortVectors &s2,
                                  Attempt attempts[WAYS]) {
#pragma HLS inline
  uint32_t way = 0;
each_vector:
  do {
#pragma HLS pipeline off
    // s1 is needed only for its norm, so s2 overwrites it.
    Tally tally = {0, false, false, 0};
  columns:
    for (uint32_t column = 0; column < 2; column++) {
#pragma HLS pipeline off
      if (column % FFT_WIDTH == 0) {
        multiply_by_basis(logn, way, column, key, z0, z1, fft);
        transform<true>(logn, fft);
      }
      round_and_wipe(logn, way, job_of[way] % WAYS, column, points, fft, t0, t1, z0, z1, s2, tally);
    }
    const bool is_short = !tally.wild && tally.norm <= norm_bound(logn);
    // Declassified: these describe (s1, s2), whose distribution does not depend on the key.
    attempts[way] = {declassified(is_short), declassified(tally.encodable),
                     declassified(tally.payload_bits)};
  } while (++way < way_count(ways));
}

} // namespace falcon

#endif
