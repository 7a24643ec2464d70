// Decodes a secret key, and checks its header and coefficients.
#ifndef PQFPGA_FALCON_SECRET_KEY_HPP
#define PQFPGA_FALCON_SECRET_KEY_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/bit_fields.hpp"
#include "common/bus.hpp"
#include "common/countdown.hpp"
#include "common/flush.hpp"
#include "common/widths.hpp"
#include "falcon/interface.hpp"
#include "falcon/ntt.hpp"
#include "falcon/params.hpp"

namespace falcon {

constexpr uint32_t SECRET_KEY_HEADER = 0x50; // plus logn
constexpr uint32_t STORED_POLYNOMIALS = 3;   // f, g and F
constexpr uint32_t BIG_F_WIDTH = 8;

// Coefficients j and j + n/2 of a polynomial.
struct SmallPair {
  int8_t low;
  int8_t high;

  // In one word, so that it takes one RAM.
  uint16_t packed() const {
#pragma HLS inline
    return static_cast<uint16_t>(static_cast<uint8_t>(low) | static_cast<uint8_t>(high) << 8);
  }

  static SmallPair unpacked(uint16_t word) {
#pragma HLS inline
    return {static_cast<int8_t>(word), static_cast<int8_t>(word >> 8)};
  }
};

using SmallStream = hls::stream<SmallPair>;
using StatusStream = hls::stream<uint8_t>;

inline uint8_t first_fault(uint8_t status, bool faulty, Status fault) {
#pragma HLS inline
  return status == STATUS_OK && faulty ? static_cast<uint8_t>(fault) : status;
}

// The decoder's RAM: F as its pairs, and from FIRST_HALF_ROW on the first half of the polynomial in
// hand, two neighbours a row.
constexpr uint32_t FIRST_HALF_ROW = MAX_N / 2;
using HeldPairs = uint16_t[FIRST_HALF_ROW + MAX_N / 4];

// The first half of a polynomial is decoded two coefficients a cycle. Each of the second then
// completes a pair, which is the NTT's own pace. Returns whether a coefficient is forbidden.
inline bool decode_coefficients(uint32_t logn, bool present, FieldReader &reader,
                                WordStream &payload, HeldPairs &held, NttStream &residues,
                                SmallStream &decoded) {
#pragma HLS inline
  const uint32_t n = degree(logn);
  bool forbidden = false;
  uint32_t i = n / 4; // runs through the last three quarters of each n
  // The bits of this step are found a step ahead, which keeps that out of the stall logic.
  uint8_t step_bits = static_cast<uint8_t>(present ? 2 * fg_width(logn) : 0);

decode_loop:
  for (Countdown left(by_degree(logn, 9 * 512 / 4, 9 * 1024 / 4)); left.any(); left.step()) {
#pragma HLS pipeline II = 1
#pragma HLS loop_tripcount min = 1152 max = 2304
    // A row of the first half is loaded n/4 or more trips after it is stored, and as many before it
    // is stored again. What the first half itself loads is not used.
#pragma HLS dependence variable = held type = inter dependent = true distance = 128
#pragma HLS dependence variable = held type = intra dependent = false
    const bool is_big_f = (i & 2 * n) != 0;
    const bool second_half = (i & n / 2) != 0;
    const uint32_t width = is_big_f ? BIG_F_WIDTH : fg_width(logn);
    const uint32_t sign = is_big_f ? 1U << (BIG_F_WIDTH - 1) : 1U << (fg_width(logn) - 1);
    const uint16_t fields = reader.take(payload, fits<5>(step_bits));
    const uint8_t earlier = static_cast<uint8_t>(
        is_big_f ? fields >> BIG_F_WIDTH
                 : by_degree(logn, fields >> fg_width(MIN_LOGN), fields >> fg_width(MAX_LOGN)));
    const uint8_t latest = static_cast<uint8_t>(fields & (2 * sign - 1));
    forbidden |= (earlier == sign) | (latest == sign);
    const int8_t value = static_cast<int8_t>(sign_extend(latest, width));

    const uint32_t slot = i & (n / 2 - 1);
    const SmallPair neighbours = SmallPair::unpacked(held[FIRST_HALF_ROW | slot / 2]);
    const int8_t partner = slot % 2 == 0 ? neighbours.low : neighbours.high;
    const int8_t low = second_half ? partner : static_cast<int8_t>(sign_extend(earlier, width));
    held[second_half ? slot : FIRST_HALF_ROW | (i & (n / 4 - 1))] = SmallPair{low, value}.packed();
    if (second_half) {
      residues.write({low, value});
    }
    if (second_half && !is_big_f) {
      decoded.write({low, value});
    }
    i = fits<12>(i + 1);
    i |= (i & (n - 1)) == 0 ? n / 4 : 0;
    const uint32_t next_width = (i & 2 * n) != 0 ? BIG_F_WIDTH : fg_width(logn);
    step_bits = static_cast<uint8_t>(!present ? 0 : (i & n / 2) != 0 ? next_width : 2 * next_width);
  }
  return forbidden;
}

// The NTT needs F at once, and the FFT only when it has G, so F waits here. A refused job has no
// payload, and gives zeros.
//   in   payload    the key, a word as its fields are needed
//   out  residues   f, g and F, n/2 pairs each in 3n/4 cycles whatever the key; a polynomial of
//                   zeros, which flushes every stage of the NTT
//   out  decoded    f and g likewise; F, a pair a cycle; a flush
//   out  status     the first fault, after `residues` has had F
inline void decode_secret_key(uint32_t logn, uint8_t job_status, WordStream &payload,
                              NttStream &residues, SmallStream &decoded, StatusStream &status) {
#pragma HLS inline off
  static HeldPairs held;
  const bool present = job_status == STATUS_OK;
  FieldReader reader;
  uint16_t header = 0;
  if (present) {
    header = reader.take(payload, 8);
  }
  const bool forbidden =
      decode_coefficients(logn, present, reader, payload, held, residues, decoded);
  const bool wrong_header = header != SECRET_KEY_HEADER + by_degree(logn, MIN_LOGN, MAX_LOGN);
  status.write(first_fault(first_fault(job_status, wrong_header, STATUS_KEY_HEADER), forbidden,
                           STATUS_KEY_COEFFICIENT));
  uint16_t row = 0;
give_big_f:
  for (Countdown left(pair_count(logn)); left.any(); left.step()) {
#pragma HLS pipeline II = 1
    // Each trip has a row of its own.
#pragma HLS dependence variable = held type = inter dependent = false
    decoded.write(SmallPair::unpacked(held[row]));
    held[row] = 0;
    row = (row + 1) % FIRST_HALF_ROW;
  }
  uint8_t cleared = 0;
zero_polynomial:
  for (Countdown left(pair_count(logn)); left.any(); left.step()) {
#pragma HLS pipeline II = 1
    residues.write({0, 0});
    held[FIRST_HALF_ROW | cleared] = 0;
    cleared = (cleared + 1) % (MAX_N / 4);
  }
  flush(decoded);
}

} // namespace falcon

#endif
