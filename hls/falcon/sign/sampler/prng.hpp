// Falcon's ChaCha20 generator. Its output is a sequence of 512-byte buffers, each of eight
// interleaved blocks. A position counts bytes from the seed, across buffers; the last four buffers
// are kept, so that a reader can look ahead and go back. One seed serves up to 2^32 bytes.
// Each way has a generator of its own, and they take turns on one ring of stages.
#ifndef PQFPGA_FALCON_SIGN_SAMPLER_PRNG_HPP
#define PQFPGA_FALCON_SIGN_SAMPLER_PRNG_HPP

#include <stdint.h>

#include "common/widths.hpp"
#include "falcon/sign/ways.hpp"

namespace falcon {

constexpr uint32_t PRNG_KEY_WORDS = 6;
constexpr uint32_t PRNG_SEED_WORDS = PRNG_KEY_WORDS + 1;
constexpr uint32_t PRNG_BUFFER_BYTES = 512;
constexpr uint32_t PRNG_BLOCKS = 8; // in a buffer
constexpr uint32_t PRNG_KEPT_BUFFERS = 4;
constexpr uint32_t PRNG_KEPT_WORDS = PRNG_KEPT_BUFFERS * PRNG_BUFFER_BYTES / 8;

constexpr uint32_t CHACHA_WORDS = 16;
// A double round is eight lines of add, xor, rotate. Each line is a stage of a ring, and the eight
// blocks of a buffer go round it ten times, one behind another.
constexpr uint32_t CHACHA_STAGES = 8;
constexpr uint32_t CHACHA_ROUND_STEPS = 10 * CHACHA_STAGES;
constexpr uint32_t PRNG_REFILL_STEPS = CHACHA_ROUND_STEPS + PRNG_BLOCKS;

// The key, then the counter of the first block, in a row whose length is a power of two.
constexpr uint32_t PRNG_SEED_ROW = 8;
static uint64_t prng_seed_words[WAYS][PRNG_SEED_ROW];
// The newest buffer, with a bank for each word of a block, so that a block is written in a cycle.
// It moves to prng_output, eight bytes a cycle, while the next one is made.
constexpr uint32_t HALF_BLOCK = CHACHA_WORDS / 2;
static uint32_t prng_staged[2][HALF_BLOCK][WAYS][PRNG_BLOCKS];
// The kept buffers in reading order: the low and the high half of each 64-bit word.
static uint32_t prng_output[2][WAYS][PRNG_KEPT_WORDS];

static uint32_t prng_buffers[WAYS]; // that have reached prng_output since the seed
static bool prng_has_staged[WAYS];

// What stays the same through the steps of a refill.
struct Refill {
  uint32_t way;
  uint64_t counter; // of the first new block
  uint32_t slot;    // of prng_output, for the staged buffer
  bool stage;       // whether the new buffer is stored
  bool move;        // whether the staged one moves on
};

inline void prng_seed(uint32_t way, const uint64_t seed[PRNG_SEED_WORDS]) {
#pragma HLS inline
#pragma HLS bind_storage variable = prng_seed_words type = ram_2p impl = lutram
#pragma HLS array_partition variable = prng_staged type = complete dim = 1
#pragma HLS array_partition variable = prng_staged type = complete dim = 2
#pragma HLS bind_storage variable = prng_staged type = ram_s2p
#pragma HLS array_partition variable = prng_output type = complete dim = 1
#pragma HLS bind_storage variable = prng_output type = ram_s2p impl = bram
take_seed:
  for (uint32_t i = 0; i < PRNG_SEED_WORDS; i++) {
#pragma HLS pipeline II = 1
    prng_seed_words[way][i] = seed[i];
  }
  prng_buffers[way] = 0;
  prng_has_staged[way] = false;
}

// Puts `words` in place of the first buffers. It is for test vectors, straight after prng_seed.
inline void prng_replace_output(uint32_t way, const uint64_t words[PRNG_KEPT_WORDS]) {
#pragma HLS inline
replace_words:
  for (uint32_t i = 0; i < PRNG_KEPT_WORDS; i++) {
#pragma HLS pipeline II = 1
    const uint64_t word = words[i];
    prng_output[0][way][i] = static_cast<uint32_t>(word);
    prng_output[1][way][i] = static_cast<uint32_t>(word >> 32);
  }
  prng_buffers[way] = PRNG_KEPT_BUFFERS;
}

// The eight bytes from position 8 * word_index, which must lie in a kept buffer.
inline uint64_t prng_word(uint32_t way, uint32_t word_index) {
#pragma HLS inline
  const uint32_t row = word_index % PRNG_KEPT_WORDS;
  return static_cast<uint64_t>(prng_output[1][way][row]) << 32 | prng_output[0][way][row];
}

inline uint32_t prng_byte(uint32_t way, uint32_t position) {
#pragma HLS inline
  return low_bits<8>(static_cast<uint32_t>(prng_word(way, position / 8) >> (8 * (position % 8))));
}

// Where an eight-byte read starts when the reader stands at `position`. Falcon drops the rest of a
// buffer from offset 503, although eight bytes remain at 503 and 504.
inline uint32_t prng_skip_tail(uint32_t position) {
#pragma HLS inline
  return position % PRNG_BUFFER_BYTES >= 503 ? (position | (PRNG_BUFFER_BYTES - 1)) + 1 : position;
}

inline void chacha_input(const uint64_t key[PRNG_KEY_WORDS], uint64_t counter,
                         uint32_t block[CHACHA_WORDS]) {
#pragma HLS inline
  // "expand 32-byte k"
  block[0] = 0x61707865;
  block[1] = 0x3320646e;
  block[2] = 0x79622d32;
  block[3] = 0x6b206574;
key_words:
  for (uint32_t i = 0; i < PRNG_KEY_WORDS; i++) {
#pragma HLS unroll
    const uint64_t word = i == PRNG_KEY_WORDS - 1 ? key[i] ^ counter : key[i];
    block[4 + 2 * i] = static_cast<uint32_t>(word);
    block[5 + 2 * i] = static_cast<uint32_t>(word >> 32);
  }
}

// One line of four quarter rounds (RFC 8439, 2.1): stages 0 to 3 are on columns, 4 to 7 on
// diagonals. Even lines add row 1 to row 0 and mix row 3; odd ones add row 3 to row 2 and mix
// row 1.
inline void chacha_stage(uint32_t stage, const uint32_t in[CHACHA_WORDS],
                         uint32_t out[CHACHA_WORDS]) {
#pragma HLS inline
  const uint32_t line = stage % 4;
  const uint32_t slant = stage / 4;
  const uint32_t rotation = line == 0 ? 16 : line == 1 ? 12 : line == 2 ? 8 : 7;
quarter_rounds:
  for (uint32_t column = 0; column < 4; column++) {
#pragma HLS unroll
    const uint32_t a = column;
    const uint32_t b = 4 + (column + slant) % 4;
    const uint32_t c = 8 + (column + 2 * slant) % 4;
    const uint32_t d = 12 + (column + 3 * slant) % 4;
    const bool even = line % 2 == 0;
    const uint32_t summed = even ? a : c;
    const uint32_t added = even ? b : d;
    const uint32_t mixed = even ? d : b;
    const uint32_t idle = even ? c : a;
    const uint32_t sum = in[summed] + in[added];
    const uint32_t mix = in[mixed] ^ sum;
    out[summed] = sum;
    out[mixed] = mix << rotation | mix >> (32 - rotation);
    out[added] = in[added];
    out[idle] = in[idle];
  }
}

// Accounts for a refill, whose steps must follow. If it is not `wanted`, they change nothing, and
// any number of them will do.
inline Refill prng_begin_refill(uint32_t way, bool wanted, uint64_t key[PRNG_KEY_WORDS]) {
#pragma HLS inline
read_key:
  for (uint32_t i = 0; i < PRNG_KEY_WORDS; i++) {
#pragma HLS unroll
    key[i] = prng_seed_words[way][i];
  }
  const uint32_t buffers = prng_buffers[way];
  const bool has_staged = prng_has_staged[way];
  const uint32_t next = has_staged ? buffers + 1 : buffers;
  Refill refill;
  refill.way = way;
  refill.counter = prng_seed_words[way][PRNG_KEY_WORDS] + static_cast<uint64_t>(next) * PRNG_BLOCKS;
  refill.slot = buffers % PRNG_KEPT_BUFFERS;
  refill.stage = wanted;
  refill.move = wanted && has_staged;
  if (wanted) {
    prng_buffers[way] = next;
    prng_has_staged[way] = true;
  }
  return refill;
}

// Moves two of the staged buffer's 128 words. Word v of block u belongs at byte 32 v + 4 u. One
// word comes from each half of the banks, and their blocks differ in parity, so no RAM is used
// twice.
inline void prng_move_step(uint32_t step, const Refill &refill) {
#pragma HLS inline
  const uint32_t word = step / PRNG_BLOCKS % HALF_BLOCK;
  const uint32_t block = step % PRNG_BLOCKS;
  const uint32_t front = prng_staged[0][word][refill.way][block];
  const uint32_t back = prng_staged[1][word][refill.way][block ^ 1];
  const uint32_t front_row = refill.slot << 6 | word << 2 | block / 2;
  const uint32_t back_row = front_row | HALF_BLOCK << 2;
  const bool even = block % 2 == 0;
  if (refill.move && step < HALF_BLOCK * PRNG_BLOCKS) {
    prng_output[0][refill.way][even ? front_row : back_row] = even ? front : back;
    prng_output[1][refill.way][even ? back_row : front_row] = even ? back : front;
  }
}

// One of the PRNG_REFILL_STEPS that make a buffer, for the body of a loop at II = 1. `ring` holds
// what each stage put out. Blocks enter in the first eight steps and leave in the last eight, when
// zeros follow them in, so that the ring ends without a secret.
inline void prng_refill_step(uint32_t step, const Refill &refill,
                             const uint64_t key[PRNG_KEY_WORDS],
                             uint32_t ring[CHACHA_STAGES][CHACHA_WORDS]) {
#pragma HLS inline
  prng_move_step(step, refill);
  const uint32_t block = step % PRNG_BLOCKS;
  const bool entering = step < PRNG_BLOCKS && refill.stage;
  const bool leaving = step >= CHACHA_ROUND_STEPS;
  uint32_t input[CHACHA_WORDS];
  uint32_t fed[CHACHA_WORDS];
#pragma HLS array_partition variable = input type = complete
#pragma HLS array_partition variable = fed type = complete
  chacha_input(key, refill.counter + block, input);

close_ring:
  for (uint32_t i = 0; i < CHACHA_WORDS; i++) {
#pragma HLS unroll
    const uint32_t returned = ring[CHACHA_STAGES - 1][i];
    if (leaving && refill.stage) {
      prng_staged[i / HALF_BLOCK][i % HALF_BLOCK][refill.way][block] = returned + input[i];
    }
    fed[i] = entering ? input[i] : leaving ? 0 : returned;
  }
advance_ring:
  for (uint32_t i = 1; i < CHACHA_STAGES; i++) {
#pragma HLS unroll
    const uint32_t stage = CHACHA_STAGES - i;
    chacha_stage(stage, ring[stage - 1], ring[stage]);
  }
  chacha_stage(0, fed, ring[0]);
}

// One of the PRNG_KEPT_WORDS steps that clear a way, for the body of a loop at II = 1.
inline void prng_wipe_step(uint32_t way, uint32_t step) {
#pragma HLS inline
  prng_seed_words[way][step % PRNG_SEED_ROW] = 0;
wipe_banks:
  for (uint32_t bank = 0; bank < CHACHA_WORDS; bank++) {
#pragma HLS unroll
    prng_staged[bank / HALF_BLOCK][bank % HALF_BLOCK][way][step % PRNG_BLOCKS] = 0;
  }
  prng_output[0][way][step] = 0;
  prng_output[1][way][step] = 0;
  prng_buffers[way] = 0;
  prng_has_staged[way] = false;
}

} // namespace falcon

#endif
