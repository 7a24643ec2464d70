// Encodes w1 for the commitment hash (algorithm 28), and the hints for the signature (algorithm
// 20).
#ifndef PQFPGA_MLDSA_SIGN_ENCODE_HPP
#define PQFPGA_MLDSA_SIGN_ENCODE_HPP

#include <stdint.h>

#include "common/bus.hpp"
#include "common/countdown.hpp"
#include "common/flush.hpp"
#include "common/low_bits_first.hpp"
#include "common/vectors.hpp"
#include "common/widths.hpp"
#include "mldsa/hints.hpp"
#include "mldsa/params.hpp"
#include "mldsa/sign/pass.hpp"

namespace mldsa {

// The depth of both FIFOs out of this stage. One takes w1 while the core permutes, and the other
// all the hints while z is written.
constexpr uint8_t ENCODED_DEPTH = 16;

// Hint h is at [h % WIDTH][h / WIDTH], so that those of a slice fall in different banks.
using HintPositions = uint8_t[WIDTH][HINT_BYTES / WIDTH];

// w1, or t1, which also goes to `copies`.
inline void pack_high_bits(uint32_t level, bool is_t1, SliceStream &in, WordStream &out,
                           WordStream &copies) {
#pragma HLS inline
  GrainWriter<2 * WIDTH> writer;
pack_w1:
  for (Countdown left(rows(level) * SLICES); left.any(); left.step()) {
#pragma HLS pipeline II = 1
    const Slice slice = in.read();
    uint64_t of_4 = 0;
    uint64_t of_6 = 0;
    uint64_t of_10 = 0;
  each_lane:
    for (uint32_t lane = 0; lane < WIDTH; lane++) {
#pragma HLS unroll
      const uint64_t high = static_cast<uint32_t>(coefficient(slice, lane));
      of_4 |= low_bits<4>(high) << 4 * lane;
      of_6 |= low_bits<6>(high) << 6 * lane;
      of_10 |= fits<T1_BITS>(high) << T1_BITS * lane;
    }
    const uint64_t of_w1 = w1_bits(level) == 4 ? of_4 : of_6;
    uint64_t word = 0;
    if (writer.put(is_t1 ? of_10 : of_w1, WIDTH * (is_t1 ? T1_BITS : w1_bits(level)), word)) {
      out.write(word);
      if (is_t1) {
        copies.write(word);
      }
    }
  }
}

// The lane of the hint that has `rank` others before it in its slice, if there is one.
inline uint32_t lane_of_hint(const Slice &flags, uint32_t rank) {
#pragma HLS inline
  uint32_t seen = 0;
  uint32_t passed = 0;
each_lane:
  for (uint32_t lane = 0; lane < WIDTH - 1; lane++) {
#pragma HLS unroll
    seen += coefficient(flags, lane) & 1;
    passed += seen <= rank ? 1 : 0;
  }
  return passed;
}

// `ends` gets the count after each row. True if there are at most omega hints: beyond that the
// positions wrap.
inline bool list_hints(uint32_t level, SliceStream &in, HintPositions &positions,
                       uint8_t ends[MAX_ROWS]) {
#pragma HLS inline
  uint16_t count = 0;
  uint16_t i = 0;
list_hints:
  for (Countdown left(rows(level) * SLICES); left.any(); left.step()) {
#pragma HLS pipeline II = 1
    const Slice flags = in.read();
    uint32_t found = 0;
    // The next place of each bank is written whether or not there is a hint for it.
  each_bank:
    for (uint32_t bank = 0; bank < WIDTH; bank++) {
#pragma HLS unroll
      positions[bank][(count + (WIDTH - 1 - bank)) % HINT_BYTES / WIDTH] =
          static_cast<uint8_t>(WIDTH * i | lane_of_hint(flags, (bank - count) % WIDTH));
      found += coefficient(flags, bank) & 1;
    }
    count = fits<bits_for(MAX_ROWS * N)>(count + found);
    ends[i / SLICES] = static_cast<uint8_t>(count);
    i = (i + 1) % VECTOR_SLICES;
  }
  return count <= omega(level);
}

// omega positions, then the count after each row, and zeros to the end of the word.
inline void pack_hints(uint32_t level, const HintPositions &positions, const uint8_t ends[MAX_ROWS],
                       WordStream &out) {
#pragma HLS inline
  const uint8_t count = ends[(rows(level) - 1) % MAX_ROWS];
  uint64_t word = 0;
pack_hints:
  for (uint8_t i = 0; i != 8 * hint_words(level); i++) {
#pragma HLS pipeline II = 1
    const uint8_t position = positions[i % WIDTH][i % HINT_BYTES / WIDTH];
    const uint32_t row = (i - omega(level)) % HINT_BYTES;
    const uint8_t end = ends[row % MAX_ROWS];
    const uint8_t byte = i < count ? position : row < rows(level) ? end : 0;
    word = word >> 8 | uint64_t{byte} << 56;
    if (i % 8 == 7) {
      out.write(word);
    }
  }
}

//   in   in      ROW_STEPS: a vector of w1 or t1. HINT: one of hints. Then the end. WIPE: a flush.
//                In order, a slice a cycle
//   out  w1      ROW_STEPS: its words, as they fill. WIPE: a flush
//   out  hints   WRITE: hint_words, one in 8 cycles. GENERATE: t1. WIPE: a flush
inline void encode_highs(uint32_t level, const Orders orders, SliceStream &in, WordStream &w1,
                         WordStream &hints, bool &are_few) {
  static HintPositions positions;
#pragma HLS array_partition variable = positions type = complete dim = 1
  static uint8_t ends[MAX_ROWS];
  const Pass pass = orders.pass;
  bool few = true;

  // This flush is hashed. It goes first, so that the hash does not wait for the wipes.
  if (has(pass, STEP_WIPE)) {
    flush(w1, ENCODED_DEPTH);
  }
  if (has(pass, STEP_WRITE)) {
    pack_hints(level, positions, ends, hints);
  }
  if (has(pass, ROW_STEPS | STEP_HINT)) {
    skip_header(in);
  }
  if (has(pass, ROW_STEPS)) {
    pack_high_bits(level, has(pass, STEP_GENERATE), in, w1, hints);
  } else if (has(pass, STEP_HINT)) {
    few = list_hints(level, in, positions, ends);
  }
  are_few = few;

  if (has(pass, STEP_WIPE)) {
  wipe_hints:
    for (uint8_t i = 0; i != HINT_BYTES / WIDTH; i++) {
#pragma HLS pipeline II = 1
    each_bank:
      for (uint32_t bank = 0; bank < WIDTH; bank++) {
#pragma HLS unroll
        positions[bank][i] = 0;
      }
      ends[i % MAX_ROWS] = 0;
    }
  }
  skip_end(in);
  if (has(pass, STEP_WIPE)) {
    drop_flush(in);
    flush(hints, ENCODED_DEPTH);
  }
}

} // namespace mldsa

#endif
