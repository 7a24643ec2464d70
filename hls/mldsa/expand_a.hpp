// ExpandA (FIPS 204, algorithms 30 and 32). As appendix C advises, an entry ends by chance and not
// at a bound.
//
// A *lane* is a Keccak core and a sampler, and gives a pair a cycle. Of two lanes, one makes the
// even rows of A and the other the odd rows. Every level has an even number of rows.
#ifndef PQFPGA_MLDSA_EXPAND_A_HPP
#define PQFPGA_MLDSA_EXPAND_A_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/bus.hpp"
#include "common/countdown.hpp"
#include "common/pairing.hpp"
#include "common/registers.hpp"
#include "common/shake_nonstop.hpp"
#include "common/widths.hpp"
#include "mldsa/modq.hpp"
#include "mldsa/params.hpp"

namespace mldsa {

// Three words hold a group of eight candidates. The top bit of each one's three bytes is dropped
// (algorithm 14).
constexpr uint32_t GROUP_CANDIDATES = 8;
constexpr uint32_t UNIFORM_BITS = 23;

struct Group {
  static constexpr uint32_t WORDS = 3;
  uint64_t low;
  uint64_t middle;
  uint64_t high;
  bool last;

  static Group of(const uint64_t words[WORDS]) {
#pragma HLS inline
    return {words[0], words[1], words[2], false};
  }

  int32_t candidate(uint32_t index) const {
#pragma HLS inline
    const uint32_t word = 24 * index / 64;
    const uint32_t bit = 24 * index % 64;
    const uint64_t first = word == 0 ? low : word == 1 ? middle : high;
    const uint64_t second = word == 0 ? middle : high;
    const uint64_t above = bit > 64 - 24 ? second << wrap<6>(64 - bit) : 0;
    return static_cast<int32_t>(low_bits<UNIFORM_BITS>(first >> bit | above));
  }
};

using GroupStream = hls::stream<Group>;

// Counts only the groups that surely lose no candidate, which takes no adder. So it is met late,
// by a group, for one entry in five, and the sampler drops what is over.
class UniformQuota {
public:
  bool met() const { return missing_ < 0; }

  void count(const Group &group) {
#pragma HLS inline
    bool whole = true;
  each_candidate:
    for (uint32_t index = 0; index < GROUP_CANDIDATES; index++) {
#pragma HLS unroll
      // q - 1 has ten ones and then zeros, so this tests ten bits.
      whole &= group.candidate(index) >> 13 != (Q - 1) >> 13;
    }
    missing_ = fits_signed<6>(missing_ - (whole ? 1 : 0));
  }

private:
  int32_t missing_ = N / GROUP_CANDIDATES - 1; // less one, so that its sign says when none is
};

enum class Order : uint8_t { BY_COLUMNS, BY_ROWS };

// The entries of A that one of LANES lanes makes, as the numbers that follow rho.
template <Order ORDER, uint32_t LANES, uint32_t LANE> class EntryNumbers {
public:
  explicit EntryNumbers(uint32_t level)
      : last_row_(static_cast<uint8_t>(rows(level) - LANES + LANE)),
        last_column_(static_cast<uint8_t>(columns(level) - 1)) {}

  bool any() const { return any_; }
  uint16_t value() const { return static_cast<uint16_t>(row_ << 8 | column_); }

  void step() {
#pragma HLS inline
    const bool is_last_row = row_ == last_row_;
    const bool is_last_column = column_ == last_column_;
    if (ORDER == Order::BY_COLUMNS || is_last_column) {
      row_ = is_last_row ? LANE : wrap<3>(row_ + LANES);
    }
    if (ORDER == Order::BY_ROWS || is_last_row) {
      column_ = is_last_column ? 0 : wrap<3>(column_ + 1);
    }
    any_ = !(is_last_row && is_last_column);
  }

private:
  uint8_t last_row_;
  uint8_t last_column_;
  uint8_t row_ = LANE;
  uint8_t column_ = 0;
  bool any_ = true;
};

//   in   seeds    rho of each matrix, a word a cycle
//   out  groups   for each entry of the lane, groups up to a marked one: about 32 in 128 cycles
template <typename Numbers>
void squeeze_entries(uint32_t level, uint16_t matrices, WordStream &seeds, GroupStream &groups) {
#pragma HLS inline off
each_matrix:
  for (Countdown left(matrices); left.any(); left.step()) {
#pragma HLS pipeline off
    uint64_t rho[SEED_WORDS];
#pragma HLS array_partition variable = rho type = complete
    clear_registers(rho); // else it is carried round the loop, through a multiplexer
  read_rho:
    for (uint8_t i = 0; i != SEED_WORDS; i++) {
#pragma HLS pipeline II = 1
      rho[i] = seeds.read();
    }
    shake_nonstop<SHAKE128_RATE_WORDS, UniformQuota>(rho, Numbers(level), groups);
  }
}

// RejNTTPoly. The loop does not pause between entries, so that it keeps up with the core.
//   in   groups   for each entry of the lane, groups up to a marked one: one in 4 cycles
//   out  out      128 pairs for each entry, at most one a cycle
template <uint32_t LANES>
void sample_uniform(uint32_t level, uint16_t matrices, GroupStream &groups, PairStream &out) {
#pragma HLS inline off
each_matrix:
  for (Countdown left(matrices); left.any(); left.step()) {
#pragma HLS pipeline off
    int32_t waiting[GROUP_CANDIDATES];
#pragma HLS array_partition variable = waiting type = complete
    clear_registers(waiting);
    Countdown entries_left(entries(level) / LANES);
    Pairing<Q> pairing;
    uint8_t phase = 0;
    bool is_last_group = false;
  candidates:
    while (entries_left.any()) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
      const bool ends_entry = phase == GROUP_CANDIDATES / 2 - 1 && is_last_group;
      Group group = {0, 0, 0, is_last_group};
      if (phase == 0) {
        group = groups.read();
      }
    take_or_move:
      for (uint32_t i = 0; i < GROUP_CANDIDATES; i++) {
#pragma HLS unroll
        const int32_t later = i + 2 < GROUP_CANDIDATES ? waiting[(i + 2) % GROUP_CANDIDATES] : 0;
        waiting[i] = phase == 0 ? group.candidate(i) : later;
      }
      is_last_group = group.last;
      pairing.offer({waiting[0], waiting[1]}, out);
      if (ends_entry) {
        pairing.restart();
        entries_left.step();
      }
      phase = wrap<2>(phase + 1);
    }
  }
}

//   in   seeds   rho of each matrix, a word a cycle
//   out  out     the lane's entries of each matrix, without headers: 128 pairs in about 129 cycles
template <Order ORDER, uint32_t LANES, uint32_t LANE>
void expand_matrix_lane(uint32_t level, uint16_t matrices, WordStream &seeds, PairStream &out) {
#pragma HLS dataflow
  // A block's 7 groups come at once, and take 28 cycles: 4 more than the next block.
  GroupStream groups("groups");
#pragma HLS stream variable = groups depth = 16
  squeeze_entries<EntryNumbers<ORDER, LANES, LANE>>(level, matrices, seeds, groups);
  sample_uniform<LANES>(level, matrices, groups, out);
}

// A blocked pipeline does not flush, so each rho has a loop of its own: its end would otherwise
// wait here for the next one.
//   in   seeds        rho of each matrix, a word a cycle
//   out  even, odd    the same
inline void share_seeds(uint16_t matrices, WordStream &seeds, WordStream &even, WordStream &odd) {
each_matrix:
  for (Countdown matrices_left(matrices); matrices_left.any(); matrices_left.step()) {
#pragma HLS pipeline off
  each_word:
    for (uint8_t i = 0; i != SEED_WORDS; i++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
      const uint64_t word = seeds.read();
      even.write(word);
      odd.write(word);
    }
  }
}

// A, column by column, on as many lanes as `lanes` has streams.
//   in   seeds   rho of each matrix, a word a cycle
//   out  lanes   each lane's entries, without headers, at most a pair a cycle
inline void expand_matrix_by_columns(uint32_t level, uint16_t matrices, WordStream &seeds,
                                     PairStream (&lanes)[1]) {
#pragma HLS dataflow
  expand_matrix_lane<Order::BY_COLUMNS, 1, 0>(level, matrices, seeds, lanes[0]);
}

inline void expand_matrix_by_columns(uint32_t level, uint16_t matrices, WordStream &seeds,
                                     PairStream (&lanes)[2]) {
#pragma HLS dataflow
  WordStream even_seeds("even_seeds");
  WordStream odd_seeds("odd_seeds");
  share_seeds(matrices, seeds, even_seeds, odd_seeds);
  expand_matrix_lane<Order::BY_COLUMNS, 2, 0>(level, matrices, even_seeds, lanes[0]);
  expand_matrix_lane<Order::BY_COLUMNS, 2, 1>(level, matrices, odd_seeds, lanes[1]);
}

// A stream for each column, from which a whole row can be read side by side.
using ColumnStreams = PairStream[MAX_COLUMNS];
// All that a lane gives of one column, so that it never waits for the reader of its matrix.
constexpr uint32_t COLUMN_DEPTH = MAX_ROWS / 2 * PAIRS;

//   in   in    k / 2 rows of each matrix, a pair a cycle
//   out  out   the same, each entry on the stream of its column
inline void deal_columns(uint32_t level, uint16_t matrices, PairStream &in, ColumnStreams &out) {
#pragma HLS inline off
each_matrix:
  for (Countdown matrices_left(matrices); matrices_left.any(); matrices_left.step()) {
#pragma HLS pipeline off
    const uint32_t last_column = 1U << (columns(level) - 1);
    uint8_t column = 1; // one bit for each
    uint8_t step = 0;
  each_pair:
    for (Countdown left(entries(level) / 2 * PAIRS); left.any(); left.step()) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
      const Pair pair = fits_signed<ENTRY_BITS>(in.read());
    each_column:
      for (uint32_t j = 0; j < MAX_COLUMNS; j++) {
#pragma HLS unroll
        if ((column >> j & 1) != 0) {
          out[j].write(pair);
        }
      }
      if (step == PAIRS - 1) {
        column = (column & last_column) != 0 ? 1 : wrap<MAX_COLUMNS>(column << 1);
      }
      step = (step + 1) % PAIRS;
    }
  }
}

// A, row by row, on two lanes.
//   in   seeds                 rho of each matrix, a word a cycle
//   out  even_rows, odd_rows   k / 2 entries of each column a matrix, without headers
inline void expand_matrix_by_rows(uint32_t level, uint16_t matrices, WordStream &seeds,
                                  ColumnStreams &even_rows, ColumnStreams &odd_rows) {
#pragma HLS dataflow
  WordStream even_seeds("even_seeds");
  WordStream odd_seeds("odd_seeds");
  PairStream even_entries("even_entries");
  PairStream odd_entries("odd_entries");
  share_seeds(matrices, seeds, even_seeds, odd_seeds);
  expand_matrix_lane<Order::BY_ROWS, 2, 0>(level, matrices, even_seeds, even_entries);
  expand_matrix_lane<Order::BY_ROWS, 2, 1>(level, matrices, odd_seeds, odd_entries);
  deal_columns(level, matrices, even_entries, even_rows);
  deal_columns(level, matrices, odd_entries, odd_rows);
}

inline Pair read_entry(PairStream &lane) {
#pragma HLS inline
  return fits_signed<ENTRY_BITS>(lane.read());
}

} // namespace mldsa

#endif
