// The uniform polynomials that rho gives, on one Keccak core: first the vector a, unless the mode
// is 5, and then the matrix G, column by column. All of it is public.
//
// Each polynomial gets four blocks of SHAKE128, so the core need not look at what it squeezes. They
// are too few with probability 2^-228, and zeros then complete the polynomial.
#ifndef PQFPGA_HAETAE_UNIFORM_HPP
#define PQFPGA_HAETAE_UNIFORM_HPP

#include <stdint.h>

#include "common/bus.hpp"
#include "common/countdown.hpp"
#include "common/pairing.hpp"
#include "common/registers.hpp"
#include "common/shake_nonstop.hpp"
#include "common/widths.hpp"
#include "haetae/modq.hpp"
#include "haetae/params.hpp"

namespace haetae {

// Twelve candidates of 16 bits.
struct Group {
  static constexpr uint32_t WORDS = 3;
  static constexpr uint32_t STEPS = 2 * WORDS; // at two candidates each
  uint64_t low;
  uint64_t middle;
  uint64_t high;
  bool last;

  static Group of(const uint64_t words[WORDS]) {
#pragma HLS inline
    return {words[0], words[1], words[2], false};
  }

  Pair front() const {
#pragma HLS inline
    return {static_cast<uint16_t>(low), static_cast<uint16_t>(low >> 16)};
  }

  Group without_front() const {
#pragma HLS inline
    return {low >> 32 | middle << 32, middle >> 32 | high << 32, high >> 32, last};
  }
};

using GroupStream = hls::stream<Group>;

constexpr uint32_t UNIFORM_GROUPS = 4 * SHAKE128_RATE_WORDS / Group::WORDS;

class UniformQuota {
public:
  bool met() const { return !left_.any(); }
  void count(const Group & /*group*/) { left_.step(); }

private:
  CountdownIn<int8_t> left_{UNIFORM_GROUPS};
};

// The numbers that follow rho: 256 i + j for G[i][j], and 256 k + l - 1 + i for a[i].
class UniformNumbers {
public:
  explicit UniformNumbers(uint32_t mode)
      : last_row_(static_cast<uint8_t>(rows(mode) - 1)),
        g_columns_(static_cast<uint8_t>(g_columns(mode))), is_in_a_(a_rows(mode) != 0) {}

  bool any() const { return any_; }

  uint16_t value() const {
#pragma HLS inline
    return static_cast<uint16_t>(is_in_a_ ? (last_row_ + 1) << 8 | (g_columns_ + row_)
                                          : row_ << 8 | column_);
  }

  void step() {
#pragma HLS inline
    const bool is_last_row = row_ == last_row_;
    row_ = is_last_row ? 0 : wrap<2>(row_ + 1);
    column_ = wrap<3>(column_ + (is_last_row && !is_in_a_ ? 1 : 0));
    is_in_a_ = is_in_a_ && !is_last_row;
    any_ = any_ && column_ != g_columns_;
  }

private:
  uint8_t last_row_;
  uint8_t g_columns_;
  bool is_in_a_;
  uint8_t row_ = 0;
  uint8_t column_ = 0;
  bool any_ = true;
};

//   in   seeds    rho of each key, a word a cycle
//   out  groups   UNIFORM_GROUPS for each polynomial, the last one marked: 7 in 24 cycles
inline void squeeze_uniform(uint32_t mode, uint16_t keys, WordStream &seeds, GroupStream &groups) {
#pragma HLS inline off
each_key:
  for (Countdown left(keys); left.any(); left.step()) {
#pragma HLS pipeline off
    uint64_t rho[SEED_WORDS];
#pragma HLS array_partition variable = rho type = complete
    clear_registers(rho); // else it is carried round the loop, through a multiplexer
  read_rho:
    for (uint8_t i = 0; i != SEED_WORDS; i++) {
#pragma HLS pipeline II = 1
      rho[i] = seeds.read();
    }
    shake_nonstop<SHAKE128_RATE_WORDS, UniformQuota>(rho, UniformNumbers(mode), groups);
  }
}

// Steps from a polynomial's last pair until the groups that are over go at one a step. The delay
// keeps the comparisons with q out of the recurrence through the FIFO.
constexpr uint32_t UNIFORM_EXIT_DELAY = 4;

//   in   groups   those of squeeze_uniform, one in 6 cycles
//   out  out      128 pairs for each polynomial, at most one a cycle
inline void sample_uniform(uint32_t mode, uint16_t keys, GroupStream &groups, PairStream &out) {
#pragma HLS inline off
each_key:
  for (Countdown left(keys); left.any(); left.step()) {
#pragma HLS pipeline off
    bool complete[UNIFORM_EXIT_DELAY];
#pragma HLS array_partition variable = complete type = complete
    clear_registers(complete);
    Countdown polynomials(a_rows(mode) + g_entries(mode));
    CountdownIn<int8_t> unread(UNIFORM_GROUPS);
    Pairing<Q> pairing;
    Group group = {0, 0, 0, false};
    uint8_t phase = 0;
  candidates:
    while (polynomials.any()) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
      const bool drops = complete[UNIFORM_EXIT_DELAY - 1];
      const bool ends = drops && !unread.any();
      group = group.without_front();
      if ((phase == 0 || drops) && unread.any()) {
        group = groups.read();
        unread.step();
      }
      pairing.offer(group.front(), out);
      shift_registers(complete, pairing.is_complete());
      phase = ends || phase == Group::STEPS - 1 ? 0 : fits<3>(phase + 1);
      if (ends) {
        clear_registers(complete);
        pairing.restart();
        unread = CountdownIn<int8_t>(UNIFORM_GROUPS);
        polynomials.step();
      }
    }
  }
}

//   in   in     a and G of each key, a pair a cycle
//   out  a, g   the same, parted
inline void part_uniform(uint32_t mode, uint16_t keys, PairStream &in, PairStream &a,
                         PairStream &g) {
#pragma HLS inline off
each_key:
  for (Countdown keys_left(keys); keys_left.any(); keys_left.step()) {
#pragma HLS pipeline off
    Countdown of_a(a_rows(mode) * PAIRS);
  each_pair:
    for (Countdown left((a_rows(mode) + g_entries(mode)) * PAIRS); left.any(); left.step()) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
      const Pair pair = fits<CANONICAL_BITS>(in.read());
      if (of_a.any()) {
        a.write(pair);
      } else {
        g.write(pair);
      }
      of_a.step();
    }
  }
}

// A polynomial takes about 140 cycles. G begins only when the reader has taken a.
//   in   seeds   rho of each key, a word a cycle
//   out  a       a_rows polynomials a key: canonical coefficients, without a header
//   out  g       G of each key, column by column: canonical transforms, without a header
inline void expand_uniform(uint32_t mode, uint16_t keys, WordStream &seeds, PairStream &a,
                           PairStream &g) {
#pragma HLS dataflow
  // It holds the groups that are over, so that the core starts the next polynomial in time.
  GroupStream groups("groups");
#pragma HLS stream variable = groups depth = 16
  PairStream pairs("pairs");
  squeeze_uniform(mode, keys, seeds, groups);
  sample_uniform(mode, keys, groups, pairs);
  part_uniform(mode, keys, pairs, a, g);
}

} // namespace haetae

#endif
