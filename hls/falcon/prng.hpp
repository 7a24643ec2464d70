// Falcon's ChaCha20 generator. Its output is a sequence of 512-byte buffers, each of eight
// interleaved blocks. A position counts bytes from the seed, across buffers; the last four buffers
// are kept, so that a reader can look ahead and go back. One seed serves up to 2^32 bytes.
#ifndef PQFPGA_FALCON_PRNG_HPP
#define PQFPGA_FALCON_PRNG_HPP

#include <stdint.h>

namespace falcon {

constexpr uint32_t PRNG_SEED_WORDS = 7;
constexpr uint32_t PRNG_BUFFER_BYTES = 512;
constexpr uint32_t PRNG_KEPT_BUFFERS = 4;
constexpr uint32_t PRNG_KEPT_WORDS = PRNG_KEPT_BUFFERS * PRNG_BUFFER_BYTES / 8;

constexpr uint32_t CHACHA_WORDS = 16;
// A double round is eight lines of add, xor, rotate. Each line is a stage of a ring, and the eight
// blocks of a buffer go round it ten times, one behind another.
constexpr uint32_t CHACHA_STAGES = 8;
constexpr uint32_t CHACHA_ROUND_STEPS = 10 * CHACHA_STAGES;
constexpr uint32_t PRNG_REFILL_STEPS = CHACHA_ROUND_STEPS + CHACHA_STAGES;

// Six words of key, then the counter of the first block.
static uint64_t prng_seed_words[PRNG_SEED_WORDS];
// Indexed by the word of a block, the block's parity, and 4 * buffer + block / 2. So a whole block
// can be written in a cycle, and any aligned eight bytes of the output read in one.
constexpr uint32_t PRNG_ROWS = 4 * PRNG_KEPT_BUFFERS;
static uint32_t prng_output[CHACHA_WORDS][2][PRNG_ROWS];

inline void prng_seed(const uint64_t seed[PRNG_SEED_WORDS]) {
#pragma HLS inline
#pragma HLS array_partition variable = prng_seed_words type = complete
#pragma HLS array_partition variable = prng_output type = complete dim = 1
#pragma HLS array_partition variable = prng_output type = complete dim = 2
#pragma HLS bind_storage variable = prng_output type = ram_s2p impl = lutram
take_seed:
  for (uint32_t i = 0; i < PRNG_SEED_WORDS; i++) {
#pragma HLS pipeline II = 1
    prng_seed_words[i] = seed[i];
  }
}

inline uint32_t prng_bank(uint32_t word_index) {
#pragma HLS inline
  return (word_index / 4) % CHACHA_WORDS;
}

inline uint32_t prng_row(uint32_t word_index) {
#pragma HLS inline
  return (word_index / 64 % PRNG_KEPT_BUFFERS) << 2 | word_index % 4;
}

// The eight bytes from position 8 * word_index, which must lie in a kept buffer.
inline uint64_t prng_word(uint32_t word_index) {
#pragma HLS inline
  const uint32_t bank = prng_bank(word_index);
  const uint32_t row = prng_row(word_index);
  return static_cast<uint64_t>(prng_output[bank][1][row]) << 32 | prng_output[bank][0][row];
}

inline uint32_t prng_byte(uint32_t position) {
#pragma HLS inline
  return static_cast<uint32_t>(prng_word(position / 8) >> (8 * (position % 8))) & 0xff;
}

// Puts given bytes in place of the generator's, for test vectors.
inline void prng_replace_word(uint32_t word_index, uint64_t word) {
#pragma HLS inline
  const uint32_t bank = prng_bank(word_index);
  const uint32_t row = prng_row(word_index);
  prng_output[bank][0][row] = static_cast<uint32_t>(word);
  prng_output[bank][1][row] = static_cast<uint32_t>(word >> 32);
}

// Where an eight-byte read starts when the reader stands at `position`. Falcon drops the rest of a
// buffer from offset 503, although eight bytes remain at 503 and 504.
inline uint32_t prng_skip_tail(uint32_t position) {
#pragma HLS inline
  return position % PRNG_BUFFER_BYTES >= 503 ? (position | (PRNG_BUFFER_BYTES - 1)) + 1 : position;
}

inline void chacha_input(uint64_t counter, uint32_t block[CHACHA_WORDS]) {
#pragma HLS inline
  // "expand 32-byte k"
  block[0] = 0x61707865;
  block[1] = 0x3320646e;
  block[2] = 0x79622d32;
  block[3] = 0x6b206574;
key_words:
  for (uint32_t i = 0; i < 6; i++) {
#pragma HLS unroll
    const uint64_t word = i == 5 ? prng_seed_words[i] ^ counter : prng_seed_words[i];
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

// The counter of a buffer's first block.
inline uint64_t prng_counter(uint32_t buffer) {
#pragma HLS inline
  return prng_seed_words[6] + static_cast<uint64_t>(buffer) * CHACHA_STAGES;
}

// Step `step` of the PRNG_REFILL_STEPS that make a buffer, for the body of a loop at II = 1.
// `ring` holds what each stage put out. Blocks enter in the first eight steps and leave in the last
// eight, when zeros follow them in, so that the ring ends without a secret.
inline void prng_refill_step(uint32_t step, uint32_t buffer, uint64_t first_counter, bool keep,
                             uint32_t ring[CHACHA_STAGES][CHACHA_WORDS]) {
#pragma HLS inline
  const uint32_t block = step % CHACHA_STAGES;
  const bool entering = step < CHACHA_STAGES;
  const bool leaving = step >= CHACHA_ROUND_STEPS;
  uint32_t input[CHACHA_WORDS];
  uint32_t fed[CHACHA_WORDS];
#pragma HLS array_partition variable = input type = complete
#pragma HLS array_partition variable = fed type = complete
  chacha_input(first_counter + block, input);

close_ring:
  for (uint32_t i = 0; i < CHACHA_WORDS; i++) {
#pragma HLS unroll
    const uint32_t returned = ring[CHACHA_STAGES - 1][i];
    if (leaving && keep) {
      prng_output[i][block % 2][(buffer % PRNG_KEPT_BUFFERS) << 2 | block / 2] =
          returned + input[i];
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

inline void prng_wipe() {
#pragma HLS inline
wipe_seed:
  for (uint32_t i = 0; i < PRNG_SEED_WORDS; i++) {
#pragma HLS unroll
    prng_seed_words[i] = 0;
  }
wipe_rows:
  for (uint32_t row = 0; row < PRNG_ROWS; row++) {
#pragma HLS pipeline II = 1
  wipe_banks:
    for (uint32_t bank = 0; bank < CHACHA_WORDS; bank++) {
#pragma HLS unroll
      prng_output[bank][0][row] = 0;
      prng_output[bank][1][row] = 0;
    }
  }
}

} // namespace falcon

#endif
