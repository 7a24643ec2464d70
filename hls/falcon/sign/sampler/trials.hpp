// SamplerZ's trials, cut from the generator's output ahead of need.
//
// A trial takes 11 bytes: nine for the base sample, one for the side, and BerExp's first. None of
// that depends on a centre, so a buffer's trials are tabulated at once, in the loop that generates
// a later buffer. Only a tie in BerExp takes more bytes; the table is then made anew from there.
#ifndef PQFPGA_FALCON_SIGN_SAMPLER_TRIALS_HPP
#define PQFPGA_FALCON_SIGN_SAMPLER_TRIALS_HPP

#include "common/registers.hpp"
#include "common/widths.hpp"
#include "falcon/sign/sampler/estimate.hpp"
#include "falcon/sign/sampler/prng.hpp"
#include "falcon/sign/ways.hpp"

// Trials judged at once, at four DSPs each. A pair needs more than 6, 7 or 8 trials in 5.3 %, 2.5 %
// or 1.2 % of calls.
#ifndef PQFPGA_SAMPLER_LANES
#define PQFPGA_SAMPLER_LANES 7
#endif

namespace falcon {

constexpr uint32_t SAMPLER_LANES = PQFPGA_SAMPLER_LANES;
static_assert(SAMPLER_LANES >= 1 && SAMPLER_LANES <= 12, "SAMPLER_LANES must be from 1 to 12");

constexpr uint32_t TRIAL_BYTES = 11;
constexpr uint32_t TRIAL_ROWS = 128;
constexpr uint32_t TRIALS_PER_BUFFER = 502 / TRIAL_BYTES + 1;
static_assert(TRIALS_PER_BUFFER + 8 * PRNG_REFILL_STEPS / TRIAL_BYTES < TRIAL_ROWS,
              "the table holds a buffer's trials, and all that one restock writes");
static_assert(PRNG_BUFFER_BYTES < 8 * PRNG_REFILL_STEPS, "a refill lasts long enough to read them");

// The specification's reverse cumulative distribution of the base sampler, 72 bits an entry.
constexpr uint32_t BASE_ENTRIES = 18;
static const uint8_t BASE_TABLE_HIGH[BASE_ENTRIES] = {0xa3, 0x54, 0x22, 0x0a, 0x02};
static const uint64_t BASE_TABLE_LOW[BASE_ENTRIES] = {
    0xf7f42ed3ac391802, 0xd32b181f3f7ddb82, 0x7dcdd0934829c1ff, 0xd1754377c7994ae4,
    0x95846caef33f1f6f, 0x774ac754ed74bd5f, 0x1024dd542b776ae4, 0x01a1ffdc65ad63da,
    0x001f80d88a7b6428, 0x0001c3fdb2040c69, 0x000012cf24d031fb, 0x000000949f8b091f,
    0x00000003665da998, 0x000000000ebf6ebb, 0x00000000002f5d7e, 0x0000000000007098,
    0x00000000000000c6, 0x0000000000000001};

// A way's table is a ring. Trial i is in row i - lane of every lane, so one row is a window of
// consecutive trials.
static uint16_t trial_windows[SAMPLER_LANES][WAYS][TRIAL_ROWS];
// Where the generator's reader stands before trial i.
static uint32_t trial_positions[WAYS][TRIAL_ROWS];

static uint8_t trial_heads[WAY_ROWS]; // the next trial to judge
static uint8_t trial_tails[WAYS];     // the next trial to cut

// A table with fewer is empty. The low-latency signer counts before a window, not after it, which
// saves it a cycle.
constexpr uint32_t LEAST_TRIALS = LOW_LATENCY ? 2 * SAMPLER_LANES : SAMPLER_LANES;

// Which ways are short of trials.
struct Stock {
  WayMask empty;  // fewer than LEAST_TRIALS: it must be restocked before it is judged
  WayMask low;    // at most a buffer's trials, so that a restock keeps the head's buffer
  WayMask served; // restocked since every low way last had its turn
};

inline void note_stock(Stock &stock, uint32_t way, uint32_t head, uint32_t tail) {
#pragma HLS inline
  const uint32_t trials = (tail - head) % TRIAL_ROWS;
  stock.empty |= way_bit(way, trials < LEAST_TRIALS);
  stock.low |= way_bit(way, trials <= TRIALS_PER_BUFFER);
}

// One word a trial, since the fields of a struct would each get a RAM.
inline uint16_t pack_trial(const Trial &trial) {
#pragma HLS inline
  return static_cast<uint16_t>(trial.base << 9 | (trial.upward ? 1U << 8 : 0) | trial.byte);
}

// The trial so many places after `head`, within a window.
inline Trial trial_at(uint32_t way, uint32_t head, uint32_t lane) {
#pragma HLS inline
  const uint32_t packed = trial_windows[lane][way][head % TRIAL_ROWS];
  return {fits<5>(packed >> 9), (packed >> 8 & 1) != 0, low_bits<8>(packed)};
}

// BaseSampler: the number of entries above high * 2^64 + low. They decrease, so that is the index
// of the only place where the comparisons change, which an OR finds sooner than a sum.
inline uint32_t base_sample(uint32_t high, uint64_t low) {
#pragma HLS inline
  uint32_t sample = 0;
  bool next_above = false;
compare_entries:
  for (uint32_t i = 0; i < BASE_ENTRIES; i++) {
#pragma HLS unroll
    const uint32_t entry = BASE_ENTRIES - 1 - i;
    const bool above = high < BASE_TABLE_HIGH[entry] ||
                       (high == BASE_TABLE_HIGH[entry] && low < BASE_TABLE_LOW[entry]);
    sample |= above && !next_above ? entry + 1 : 0;
    next_above = above;
  }
  return sample;
}

// The eight bytes that end with byte `last` (0 to 7) of `word`, which follows `before`.
inline uint64_t bytes_ending_at(uint64_t before, uint64_t word, uint32_t last) {
#pragma HLS inline
  return before >> 8 >> (8 * last) | word << (8 * (last ^ 7));
}

// The trial that ends with byte `last` of the third of three consecutive words.
inline Trial cut_trial(uint64_t first, uint64_t second, uint64_t third, uint32_t last) {
#pragma HLS inline
  const uint64_t front = bytes_ending_at(first, second, last) >> 40; // bytes 0 to 2
  const uint64_t back = bytes_ending_at(second, third, last);        // bytes 3 to 10
  const uint32_t base =
      base_sample(low_bits<8>(static_cast<uint32_t>(back >> 40)), back << 24 | front);
  return {base, (back >> 48 & 1) != 0, static_cast<uint32_t>(back >> 56)};
}

// Tabulates the trials from the tail to the end of its buffer, and returns the new tail. Meanwhile
// it generates one buffer, unless two are ready beyond the tail's. After a new seed the first three
// calls only generate.
inline uint32_t restock_trials(uint32_t way, uint32_t tail) {
#pragma HLS inline
  const uint32_t position = trial_positions[way][tail];
  const uint32_t start = prng_skip_tail(position);
  const uint32_t buffer = start / PRNG_BUFFER_BYTES;
  uint64_t key[PRNG_KEY_WORDS];
#pragma HLS array_partition variable = key type = complete
  const bool readable = prng_buffers[way] >= buffer + 2;
  const Refill refill = prng_begin_refill(way, prng_buffers[way] <= buffer + 2, key);

  uint32_t ring[CHACHA_STAGES][CHACHA_WORDS];
#pragma HLS array_partition variable = ring type = complete dim = 0
  clear_registers(ring);

  // Offsets count from the start of `buffer`. A trial is longer than a word, so at most one ends in
  // each. Rows past the buffer's last trial are filled but never used.
  uint32_t last_byte = start % PRNG_BUFFER_BYTES + TRIAL_BYTES - 1;
  uint32_t word_offset = start % PRNG_BUFFER_BYTES / 8;
  uint32_t row = tail;
  uint32_t new_tail = tail;
  uint64_t two_back = 0;
  uint64_t one_back = 0;
  // Without a refill, as after a tie, it stops at the first word of the next buffer.
  const uint32_t steps = refill.stage ? PRNG_REFILL_STEPS : PRNG_BUFFER_BYTES / 8 + 1 - word_offset;
refill_and_cut:
  for (uint32_t step = 0; step < fits<7>(steps); step++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_tripcount min = 3 max = PRNG_REFILL_STEPS
#pragma HLS loop_flatten off
    // The rows in use come from `buffer` and the next. When those are readable, the loop writes the
    // buffer after them, and when they are not, the new rows are discarded.
#pragma HLS dependence variable = prng_output type = inter dependent = false
    // The staged buffer is read in steps 0 to 63, and replaced from step 80.
#pragma HLS dependence variable = prng_staged type = inter dependent = false
    const uint64_t word = prng_word(way, buffer * (PRNG_BUFFER_BYTES / 8) + word_offset);
    prng_refill_step(step, refill, key, ring);

    const uint16_t trial = pack_trial(cut_trial(two_back, one_back, word, last_byte % 8));
    if (last_byte / 8 == word_offset) {
    fill_lanes:
      for (uint32_t lane = 0; lane < SAMPLER_LANES; lane++) {
#pragma HLS unroll
        trial_windows[lane][way][(row - lane) % TRIAL_ROWS] = trial;
      }
      row = (row + 1) % TRIAL_ROWS;
      trial_positions[way][row] = buffer * PRNG_BUFFER_BYTES + (last_byte + 1);
      // The last trial of a buffer starts at 502 or before, so it ends at 512 or before.
      new_tail = last_byte <= PRNG_BUFFER_BYTES ? row : new_tail;
      const bool at_tail = last_byte >= 502 && last_byte < PRNG_BUFFER_BYTES;
      last_byte = at_tail ? PRNG_BUFFER_BYTES + TRIAL_BYTES - 1 : fits<11>(last_byte + TRIAL_BYTES);
    }
    two_back = one_back;
    one_back = word;
    word_offset = fits<8>(word_offset + 1);
  }
  return readable ? new_tail : tail;
}

constexpr uint32_t MAX_RESTOCKS = 4 * WAYS; // a way is stocked after four at most

// Restocks every empty way, which only a fault in the state can leave empty. Then it goes on with
// the low ones, in turn, until it has made `spare_restocks` in all.
inline void restock_ways(Stock &stock, uint32_t spare_restocks) {
#pragma HLS inline
restock:
  for (uint32_t made = 0;
       made < MAX_RESTOCKS && (stock.empty != 0 || (stock.low != 0 && made < spare_restocks));
       made++) {
#pragma HLS pipeline off
#pragma HLS loop_tripcount min = 0 max = MAX_RESTOCKS avg = 1
    const WayMask served = without(stock.low, stock.served) != 0 ? stock.served : 0;
    const uint32_t way = lowest_way(stock.empty != 0 ? stock.empty : without(stock.low, served));
    const uint32_t tail = restock_trials(way, trial_tails[way] % TRIAL_ROWS);
    trial_tails[way] = static_cast<uint8_t>(tail);
    stock.empty = without(stock.empty, way_bit(way));
    stock.low = without(stock.low, way_bit(way));
    stock.served = served | way_bit(way);
    note_stock(stock, way, trial_heads[way], tail);
  }
}

// Empties a way's table; its next trial is cut at `position`.
inline void restart_trials(uint32_t way, uint32_t position) {
#pragma HLS inline
#pragma HLS array_partition variable = trial_windows type = complete dim = 1
#pragma HLS bind_storage variable = trial_windows type = ram_s2p
#pragma HLS bind_storage variable = trial_positions type = ram_s2p
  trial_positions[way][0] = position;
  trial_heads[way] = 0;
  trial_tails[way] = 0;
}

// Clears the generators and the tables of the first `ways`.
inline void wipe_trials(uint32_t ways) {
#pragma HLS inline
  static_assert(TRIAL_ROWS <= PRNG_KEPT_WORDS, "the loop must cover the tables");
wipe_rows:
  for (uint32_t i = 0; i < way_count(ways) * PRNG_KEPT_WORDS; i++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_tripcount min = 256 max = 4096
    const uint32_t way = i / PRNG_KEPT_WORDS % WAYS;
    prng_wipe_step(way, i % PRNG_KEPT_WORDS);
  wipe_lanes:
    for (uint32_t lane = 0; lane < SAMPLER_LANES; lane++) {
#pragma HLS unroll
      trial_windows[lane][way][i % TRIAL_ROWS] = 0;
    }
    trial_positions[way][i % TRIAL_ROWS] = 0;
    trial_heads[way] = 0;
    trial_tails[way] = 0;
  }
}

} // namespace falcon

#endif
