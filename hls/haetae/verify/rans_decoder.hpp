// The strict rANS decoder. A symbol needs the state that the last one left, which takes four
// cycles. So the jobs come in groups of four, which take turns in one pipeline, each in a *way*.
//
// Any bits give a symbol, and a stream has a fixed number of them. A faulty one is decoded to the
// end like any other, and only its verdict tells.
#ifndef PQFPGA_HAETAE_VERIFY_RANS_DECODER_HPP
#define PQFPGA_HAETAE_VERIFY_RANS_DECODER_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/bus.hpp"
#include "common/countdown.hpp"
#include "common/registers.hpp"
#include "common/twiddle_rom.hpp"
#include "common/widths.hpp"
#include "haetae/params.hpp"
#include "haetae/rans_code.hpp"
#include "haetae/verify/tail.hpp"

namespace haetae {

constexpr uint32_t WAYS = 4;

// Two neighbouring high parts, or two hints.
struct SymbolPair {
  int8_t even;
  int8_t odd;
};

// Job j is on stream j % WAYS. Their reader takes one job after another, so each must hold all the
// pairs of a job, or the two processes wait for each other.
using WayStreams = hls::stream<SymbolPair>[WAYS];

inline SymbolPair read_way(uint32_t way, WayStreams &in) {
#pragma HLS inline
  SymbolPair pair = {0, 0};
each_way:
  for (uint32_t each = 0; each < WAYS; each++) {
#pragma HLS unroll
    if (way == each) {
      pair = in[each].read();
    }
  }
  return pair;
}

constexpr uint32_t FREQUENCY_BITS = 9;
constexpr uint32_t VALUE_BITS = 6; // of what a symbol stands for, with the sign

// For each mode and slot, from the low bits up: the frequency of the slot's symbol, the slot's
// place among those of the symbol, and what the symbol stands for.
struct SlotTable {
  static constexpr uint32_t SIZE = 4 * RANS_SLOTS;
  uint32_t entries[SIZE];

  static constexpr uint32_t first_of(uint32_t mode) { return by_mode(mode, 0, 1, 2) * RANS_SLOTS; }

  constexpr void fill(uint32_t mode, Code code) {
    const uint32_t count = symbols(mode, code);
    uint32_t slot = first_of(mode);
    for (uint32_t symbol = 0; symbol < count; symbol++) {
      const uint32_t hint = symbol > count / 2 ? symbol - count : symbol;
      const uint32_t value = (code == Code::HIGH ? symbol - count / 2 : hint) % (1 << VALUE_BITS);
      const uint32_t slots = frequency(mode, code, symbol);
      for (uint32_t place = 0; place < slots; place++) {
        entries[slot++] = slots | place << FREQUENCY_BITS | value << 2 * FREQUENCY_BITS;
      }
    }
  }
};

// A search for each entry would pass the steps that a compiler allows a constant.
constexpr SlotTable slot_table(Code code) {
  SlotTable table = {};
  table.fill(2, code);
  table.fill(3, code);
  table.fill(5, code);
  return table;
}

template <Code CODE> struct SlotRule {
  static constexpr SlotTable TABLE = slot_table(CODE);
  static constexpr uint32_t entry(uint32_t index) { return TABLE.entries[index]; }
};

// frequency * quotient + place, by digits of two bits. A DSP block would take a cycle too many.
inline uint32_t shrunk_state(uint32_t quotient, uint32_t frequency, uint32_t place) {
#pragma HLS inline
  constexpr uint32_t DIGITS = (FREQUENCY_BITS + 1) / 2;
  const uint32_t thrice = quotient + (quotient << 1);
  uint32_t terms[DIGITS];
#pragma HLS array_partition variable = terms type = complete
each_digit:
  for (uint32_t i = 0; i < DIGITS; i++) {
#pragma HLS unroll
    const bool is_odd = (frequency >> 2 * i & 1) != 0;
    const bool is_large = (frequency >> 2 * i & 2) != 0;
    terms[i] = is_large ? (is_odd ? thrice : quotient << 1) : (is_odd ? quotient : 0);
  }
  return fits<31>((terms[0] + place) + ((terms[1] + (terms[2] << 2)) << 2) +
                  ((terms[3] + (terms[4] << 2)) << 6));
}

// The windows' words are kept in halves, so that one row of each has any two neighbouring bytes.
constexpr uint32_t WINDOW_ROOM = 128;
static_assert(window_words(5, Code::HIGH) <= WINDOW_ROOM &&
                  window_words(5, Code::HINT) <= WINDOW_ROOM,
              "a window must fit its way");
using WindowHalves = uint32_t[2][WAYS * WINDOW_ROOM];

// Returns the two length bytes.
inline uint16_t load_window(uint32_t way, uint32_t words, WordStream &in, WindowHalves &halves) {
#pragma HLS inline
  uint16_t lengths = 0;
  uint8_t index = 0;
load_window:
  for (Countdown left(words); left.any(); left.step()) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
    const uint64_t word = in.read();
    halves[0][way * WINDOW_ROOM + index] = static_cast<uint32_t>(word);
    halves[1][way * WINDOW_ROOM + index] = static_cast<uint32_t>(word >> 32);
    lengths = index == 0 ? static_cast<uint16_t>(word) : lengths;
    index = fits<7>(index + 1);
  }
  return lengths;
}

// The byte at a place, and the next above it. A stream that has run out reads on within its way,
// into what any earlier job left. That can change the time of its challenge, but not its verdict.
inline uint32_t two_bytes_at(const WindowHalves &halves, uint32_t way, uint32_t place) {
#pragma HLS inline
  const uint32_t low = halves[0][way * WINDOW_ROOM + (place + 4) / 8 % WINDOW_ROOM];
  const uint32_t high = halves[1][way * WINDOW_ROOM + place / 8 % WINDOW_ROOM];
  const uint64_t five = (place & 4) != 0 ? uint64_t{low} << 32 | high : uint64_t{high} << 32 | low;
  return static_cast<uint16_t>(five >> 8 * (place % 4));
}

// A symbol takes two bytes at most, so a place does not wrap.
constexpr uint32_t PLACE_BITS = bits_for(8 * WINDOW_ROOM + 2 * MAX_COLUMNS * N);

// The ways' variables turn once in WAYS steps, and the last of each array is the present way's. A
// way has two turns to read its first state, one for each symbol, and one for its verdict.
template <Code CODE>
void decode_group(uint32_t mode, uint32_t jobs, const WindowHalves &halves,
                  uint16_t (&places)[WAYS], uint16_t (&ends)[WAYS], WayStreams &out,
                  hls::stream<bool> &decodes) {
#pragma HLS inline
  uint32_t states[WAYS];
#pragma HLS array_partition variable = states type = complete
  bool faults[WAYS];
#pragma HLS array_partition variable = faults type = complete
  int8_t values[WAYS];
#pragma HLS array_partition variable = values type = complete
  clear_registers(states);
  clear_registers(faults);
  clear_registers(values);

  const uint32_t turns = (CODE == Code::HIGH ? columns(mode) : rows(mode)) * N + 2;
  Countdown opening(2 * WAYS);
  Countdown before_verdicts(WAYS * turns);
  uint8_t step = 0;
decode:
  for (Countdown left(WAYS * (turns + 1)); left.any(); left.step()) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
    const uint32_t way = step % WAYS;
    const bool opens = opening.any();
    const uint32_t state = states[WAYS - 1];
    const uint32_t place = places[WAYS - 1];
    const uint32_t bytes = two_bytes_at(halves, way, place);
    const uint32_t entry = TwiddleRom<SlotRule<CODE>, SlotTable::SIZE>::read(
        SlotTable::first_of(mode) | state % RANS_SLOTS);
    const uint32_t shrunk =
        shrunk_state(wrap<31>(state) / RANS_SLOTS, low_bits<FREQUENCY_BITS>(entry),
                     low_bits<FREQUENCY_BITS>(entry >> FREQUENCY_BITS));
    const auto value = static_cast<int8_t>(
        wrap_signed<VALUE_BITS>(static_cast<int32_t>(entry >> 2 * FREQUENCY_BITS)));

    const bool takes_one = shrunk / RANS_LOWEST_STATE == 0;
    const bool takes_two = opens || shrunk / (RANS_LOWEST_STATE >> 8) == 0;
    const uint32_t with_one = shrunk << 8 | bytes % 256;
    const uint32_t with_two = opens ? state >> 16 | bytes << 16 : with_one << 8 | bytes >> 8;
    // Only a first state can be out of range. A place past the end never comes back to it.
    const bool has_fault =
        faults[WAYS - 1] || (!opens && (state / RANS_LOWEST_STATE == 0 || state >> 31 != 0));

  each_way:
    for (uint32_t each = 0; each < WAYS; each++) {
#pragma HLS unroll
      if (step == WAYS + each && each < jobs && !opens) {
        out[each].write({values[WAYS - 1], value});
      }
    }
    if (!before_verdicts.any() && way < jobs) {
      decodes.write(!has_fault && state == RANS_LOWEST_STATE && place == ends[WAYS - 1]);
    }

    shift_registers(states, takes_two ? with_two : takes_one ? with_one : shrunk);
    shift_registers(places, static_cast<uint16_t>(wrap<PLACE_BITS>(takes_two   ? place + 2
                                                                   : takes_one ? place + 1
                                                                               : place)));
    shift_registers(ends, ends[WAYS - 1]);
    shift_registers(faults, has_fault);
    shift_registers(values, value);
    step = (step + 1) % (2 * WAYS);
    opening.step();
    before_verdicts.step();
  }
}

// A group takes WAYS cycles a symbol, however many jobs it has.
//   in   windows   window_words for each job, a word a cycle between groups
//   out  out       the high parts or the hints of each job, a pair in 8 cycles on each way
//   out  decodes   for each job, whether an encoder could have written its stream
template <Code CODE>
void decode_streams(uint32_t mode, uint16_t count, WordStream &windows, WayStreams &out,
                    hls::stream<bool> &decodes) {
#pragma HLS inline off
  static WindowHalves halves;
#pragma HLS array_partition variable = halves type = complete dim = 1
#pragma HLS bind_storage variable = halves type = ram_s2p

  Countdown jobs_left(count);
each_group:
  while (jobs_left.any()) {
#pragma HLS pipeline off
    uint16_t places[WAYS];
#pragma HLS array_partition variable = places type = complete
    uint16_t ends[WAYS];
#pragma HLS array_partition variable = ends type = complete
    clear_registers(places);
    clear_registers(ends);
    uint8_t jobs = 0;
  each_way:
    for (uint8_t way = 0; way != WAYS; way++) {
#pragma HLS pipeline off
      const uint32_t words = jobs_left.any() ? window_words(mode, CODE) : 0;
      const Extent extent =
          extent_in_window(mode, CODE, load_window(way % WAYS, words, windows, halves));
      shift_registers(places, extent.first);
      shift_registers(ends, extent.end);
      jobs = fits<3>(jobs + (jobs_left.any() ? 1 : 0));
      jobs_left.step();
    }
    decode_group<CODE>(mode, jobs, halves, places, ends, out, decodes);
  }
}

} // namespace haetae

#endif
