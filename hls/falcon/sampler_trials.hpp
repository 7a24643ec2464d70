// SamplerZ's trials, cut from the generator's output ahead of need.
//
// A trial takes 11 bytes: nine for the base sample, one for the side, and BerExp's first. None of
// that depends on a centre, so a buffer's trials are tabulated at once, in the loop that generates
// a later buffer. Only a tie in BerExp takes more bytes; the table is then made anew from there.
#ifndef PQFPGA_FALCON_SAMPLER_TRIALS_HPP
#define PQFPGA_FALCON_SAMPLER_TRIALS_HPP

#include "falcon/prng.hpp"
#include "falcon/sampler_estimate.hpp"

namespace falcon {

// Trials judged at once, at four DSPs each. A pair needs more than 4, 6 or 8 trials in 21 %, 5.3 %
// or 1.2 % of calls.
constexpr uint32_t SAMPLER_LANES = 6;

constexpr uint32_t TRIAL_BYTES = 11;
constexpr uint32_t TRIAL_ROWS = 64;
constexpr uint32_t TRIALS_PER_BUFFER = 502 / TRIAL_BYTES + 1;
static_assert(SAMPLER_LANES >= 1 && TRIALS_PER_BUFFER + SAMPLER_LANES <= TRIAL_ROWS,
              "the table holds a buffer's trials and one window more");
static_assert(PRNG_BUFFER_BYTES + (SAMPLER_LANES + 1) * TRIAL_BYTES <= 8 * PRNG_REFILL_STEPS,
              "a refill lasts long enough to read them all");

// The specification's reverse cumulative distribution of the base sampler, 72 bits an entry.
constexpr uint32_t BASE_ENTRIES = 18;
static const uint8_t BASE_TABLE_HIGH[BASE_ENTRIES] = {0xa3, 0x54, 0x22, 0x0a, 0x02};
static const uint64_t BASE_TABLE_LOW[BASE_ENTRIES] = {
    0xf7f42ed3ac391802, 0xd32b181f3f7ddb82, 0x7dcdd0934829c1ff, 0xd1754377c7994ae4,
    0x95846caef33f1f6f, 0x774ac754ed74bd5f, 0x1024dd542b776ae4, 0x01a1ffdc65ad63da,
    0x001f80d88a7b6428, 0x0001c3fdb2040c69, 0x000012cf24d031fb, 0x000000949f8b091f,
    0x00000003665da998, 0x000000000ebf6ebb, 0x00000000002f5d7e, 0x0000000000007098,
    0x00000000000000c6, 0x0000000000000001};

// Trial i is in row i - lane of every lane, so one row is a window of consecutive trials.
static uint16_t trial_windows[SAMPLER_LANES][TRIAL_ROWS];
// Where the generator's reader stands before trial i.
static uint32_t trial_positions[TRIAL_ROWS];

static uint8_t trial_head;  // the next trial
static uint8_t trial_limit; // a window may start below this

// One word a trial, since the fields of a struct would each get a RAM.
inline uint16_t pack_trial(const Trial &trial) {
#pragma HLS inline
  return static_cast<uint16_t>(trial.base << 9 | (trial.upward ? 1U << 8 : 0) | trial.byte);
}

// The trial so many places after the head, within a window.
inline Trial trial_at(uint32_t lane) {
#pragma HLS inline
  const uint32_t packed = trial_windows[lane][trial_head % TRIAL_ROWS];
  return {packed >> 9 & 31, (packed >> 8 & 1) != 0, packed & 0xff};
}

// The number of entries above high * 2^64 + low. They decrease, so that is the index of the only
// place where the comparisons change, which an OR finds sooner than a sum.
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
  const uint32_t base = base_sample(static_cast<uint32_t>(back >> 40) & 0xff, back << 24 | front);
  return {base, (back >> 48 & 1) != 0, static_cast<uint32_t>(back >> 56)};
}

constexpr uint32_t MAX_RESTOCKS = 4; // in a row, before the table holds a trial

// Tabulates the trials from the head to the end of its buffer, and a window more. Meanwhile it
// generates one buffer, unless two are ready beyond the head's. After a new seed the first three
// calls only generate, and leave the table empty.
inline void restock_trials() {
#pragma HLS inline off
  uint32_t position = trial_positions[trial_head % TRIAL_ROWS];
  const uint32_t start = prng_skip_tail(position);
  const uint32_t buffer = start / PRNG_BUFFER_BYTES;
  uint64_t key[PRNG_KEY_WORDS];
#pragma HLS array_partition variable = key type = complete
  const bool readable = prng_buffers >= buffer + 2;
  const Refill refill = prng_begin_refill(prng_buffers <= buffer + 2, key);

  uint32_t ring[CHACHA_STAGES][CHACHA_WORDS];
#pragma HLS array_partition variable = ring type = complete dim = 0
clear_stages:
  for (uint32_t stage = 0; stage < CHACHA_STAGES; stage++) {
#pragma HLS unroll
  clear_words:
    for (uint32_t i = 0; i < CHACHA_WORDS; i++) {
#pragma HLS unroll
      ring[stage][i] = 0;
    }
  }

  // Offsets count from the start of `buffer`. A trial is longer than a word, so at most one ends in
  // each. Rows past the window of the buffer's last trial are filled but never used.
  uint32_t last_byte = start % PRNG_BUFFER_BYTES + TRIAL_BYTES - 1;
  uint32_t word_offset = start % PRNG_BUFFER_BYTES / 8;
  uint32_t trials = 0;
  uint32_t limit = 0;
  uint64_t two_back = 0;
  uint64_t one_back = 0;
refill_and_cut:
  for (uint32_t step = 0; step < PRNG_REFILL_STEPS; step++) {
#pragma HLS pipeline II = 1
    // The rows in use come from `buffer` and the next. When those are readable, the loop writes the
    // buffer after them, and when they are not, the table is discarded.
#pragma HLS dependence variable = prng_output type = inter dependent = false
    // The staged buffer is read in steps 0 to 63, and replaced from step 80.
#pragma HLS dependence variable = prng_staged type = inter dependent = false
    const uint64_t word = prng_word(buffer * (PRNG_BUFFER_BYTES / 8) + word_offset);
    prng_refill_step(step, refill, key, ring);

    const uint16_t trial = pack_trial(cut_trial(two_back, one_back, word, last_byte % 8));
    if (last_byte / 8 == word_offset) {
    fill_lanes:
      for (uint32_t lane = 0; lane < SAMPLER_LANES; lane++) {
#pragma HLS unroll
        trial_windows[lane][(trials - lane) % TRIAL_ROWS] = trial;
      }
      trial_positions[trials % TRIAL_ROWS] = position;
      trials = (trials + 1) & 0x7f;
      // The last trial of a buffer starts at 502 or before, so it ends at 512 or before.
      limit = last_byte <= PRNG_BUFFER_BYTES ? trials : limit;
      position = buffer * PRNG_BUFFER_BYTES + (last_byte + 1);
      const bool at_tail = last_byte >= 502 && last_byte < PRNG_BUFFER_BYTES;
      last_byte = at_tail ? PRNG_BUFFER_BYTES + TRIAL_BYTES - 1 : (last_byte + TRIAL_BYTES) & 0x7ff;
    }
    two_back = one_back;
    one_back = word;
    word_offset = (word_offset + 1) & 0xff;
  }
  trial_head = 0;
  trial_limit = static_cast<uint8_t>(readable ? limit : 0);
}

// Empties the table; the next trial is cut at `position`.
inline void restart_trials(uint32_t position) {
#pragma HLS inline
#pragma HLS array_partition variable = trial_windows type = complete dim = 1
#pragma HLS bind_storage variable = trial_windows type = ram_s2p impl = lutram
#pragma HLS bind_storage variable = trial_positions type = ram_s2p impl = lutram
  trial_positions[0] = position;
  trial_head = 0;
  trial_limit = 0;
}

inline void wipe_trials() {
#pragma HLS inline
wipe_windows:
  for (uint32_t row = 0; row < TRIAL_ROWS; row++) {
#pragma HLS pipeline II = 1
  wipe_lanes:
    for (uint32_t lane = 0; lane < SAMPLER_LANES; lane++) {
#pragma HLS unroll
      trial_windows[lane][row] = 0;
    }
    trial_positions[row] = 0;
  }
  trial_head = 0;
  trial_limit = 0;
}

} // namespace falcon

#endif
