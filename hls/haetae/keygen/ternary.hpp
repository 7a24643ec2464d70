// Ternary polynomials, from their blocks to the stages that need them.
//
// They travel as the secret key's fields 1 - s, of 2 bits. After the sampler they are paired by
// halves, as the NTT and the FFT begin: a word has 16 fields, and above them those 128 places on.
#ifndef PQFPGA_HAETAE_KEYGEN_TERNARY_HPP
#define PQFPGA_HAETAE_KEYGEN_TERNARY_HPP

#include <stdint.h>

#include "common/bus.hpp"
#include "common/countdown.hpp"
#include "common/declassify.hpp"
#include "common/flush.hpp"
#include "common/low_bits_first.hpp"
#include "common/registers.hpp"
#include "common/shake.hpp"
#include "common/widths.hpp"
#include "haetae/keygen/orders.hpp"
#include "haetae/keygen/sponge.hpp"
#include "haetae/params.hpp"

namespace haetae {

constexpr uint32_t TERNARY_WORDS = S1_BITS * BIT_WORDS;
constexpr uint32_t BYTE_DIGITS = 5;
constexpr uint32_t BYTE_BOUND = 3 * 3 * 3 * 3 * 3;

// The fields of a byte's digits in base 3, by subtraction, so that no secret addresses a table.
inline uint32_t ternary_fields(uint32_t byte) {
#pragma HLS inline
  uint32_t fields = 0;
  uint32_t power = BYTE_BOUND;
each_digit:
  for (uint32_t i = 0; i < BYTE_DIGITS; i++) {
#pragma HLS unroll
    power /= 3;
    const bool is_zero = byte < power;
    const bool is_two = byte >= 2 * power;
    fields = fields << S1_BITS | (is_two ? 2 : 0) | (is_zero ? 1 : 0);
    byte = (byte - (is_two ? 2 * power : is_zero ? 0 : power)) & ((1U << (8 - i - i / 2)) - 1);
  }
  return fields;
}

// Steps from a polynomial's last byte until the words that are over go at one a step. The delay
// keeps the comparison with 243 out of the recurrence through the FIFO.
constexpr uint32_t TERNARY_EXIT_DELAY = 3;

// A byte a cycle, and so about 68 cycles a polynomial. One block is too few with probability
// 2^-243, and zeros then complete the polynomial.
//   in   blocks   one for each drawn row; a last flush
//   out  drawn    TERNARY_WORDS for each, in order; a last flush
inline void sample_ternary(const SearchOrders orders, WordStream &blocks, WordStream &drawn) {
#pragma HLS inline off
  bool complete[TERNARY_EXIT_DELAY];
#pragma HLS array_partition variable = complete type = complete
  clear_registers(complete);
  CountdownIn<int8_t> rows_left(orders.drawn_rows);
  CountdownIn<int8_t> unread(SHAKE256_RATE_WORDS);
  uint8_t kept = 0;
  GrainWriter<S1_BITS> writer;
  uint64_t word = 0;
  uint8_t phase = 0;
each_byte:
  while (rows_left.any()) {
#pragma HLS pipeline II = 1
    const bool drops = complete[TERNARY_EXIT_DELAY - 1];
    const bool ends = drops && !unread.any();
    word >>= 8;
    if ((phase == 0 || drops) && unread.any()) {
      word = blocks.read();
      unread.step();
    }
    const auto byte = static_cast<uint8_t>(word);
    const bool is_last = kept == N / BYTE_DIGITS; // which gives one digit
    const bool is_complete = kept == N / BYTE_DIGITS + 1;
    // A byte that is skipped is thrown away, and is independent of those that are kept.
    const bool is_kept = declassified(byte < BYTE_BOUND) && !is_complete;
    const uint32_t fields = ternary_fields(byte);
    if (is_kept) {
      writer.put(is_last ? low_bits<S1_BITS>(fields) : fields,
                 is_last ? S1_BITS : S1_BITS * BYTE_DIGITS, drawn);
    }
    shift_registers(complete, is_complete);
    kept = ends ? 0 : fits<6>(kept + (is_kept ? 1 : 0));
    phase = ends ? 0 : wrap<3>(phase + 1);
    if (ends) {
      clear_registers(complete);
      unread = CountdownIn<int8_t>(SHAKE256_RATE_WORDS);
      rows_left.step();
    }
  }
  if (orders.wipes) {
    drop_flush(blocks, BLOCKS_DEPTH);
    flush(drawn);
  }
}

// The sampler must get a candidate and a half ahead of the rounding, or the NTT does not give up
// the candidate's last rows. These hold that, and what is drawn while the transforms run.
constexpr uint8_t S1_DEPTH = 128;
constexpr uint8_t S2_DEPTH = 64;
// What the NTT takes while s2 is drawn.
constexpr uint8_t TO_TRANSFORM_DEPTH = 32;

// A polynomial takes 16 cycles, and its words leave in the last 8.
//   in   drawn          s1 and s2 of each candidate, in order; a last flush
//   out  s1, s2         those rows, by halves; a last flush
//   out  to_transform   if the pass makes t, s1 again, and in mode 5 also s2; a last flush
inline void spread_secrets(uint32_t mode, const SearchOrders orders, WordStream &drawn,
                           WordStream &s1, WordStream &s2, WordStream &to_transform) {
#pragma HLS inline off
  static uint32_t first_half[TERNARY_WORDS];
  uint64_t word = 0;
  uint8_t step = 0;
  uint8_t row = 0;
each_step:
  for (Countdown left(2 * TERNARY_WORDS * orders.drawn_rows); left.any(); left.step()) {
#pragma HLS pipeline II = 1
    // A place comes round again after half a polynomial.
#pragma HLS dependence variable = first_half type = inter dependent = true distance = TERNARY_WORDS
    word >>= 32;
    if (step % 2 == 0) {
      word = drawn.read();
    }
    const uint64_t halves = word << 32 | first_half[step % TERNARY_WORDS];
    // A place is cleared as it is read, so nothing is left to wipe.
    first_half[step % TERNARY_WORDS] = step < TERNARY_WORDS ? static_cast<uint32_t>(word) : 0;
    if (step >= TERNARY_WORDS) {
      const bool is_s1 = row < g_columns(mode);
      if (is_s1) {
        s1.write(halves);
      } else {
        s2.write(halves);
      }
      if (orders.makes_t && (is_s1 || is_mode_5(mode))) {
        to_transform.write(halves);
      }
    }
    if (step == 2 * TERNARY_WORDS - 1) {
      row = row == secret_rows(mode) - 1 ? 0 : fits<4>(row + 1);
    }
    step = (step + 1) % (2 * TERNARY_WORDS);
  }
  if (orders.wipes) {
    drop_flush(drawn);
    flush(to_transform, TO_TRANSFORM_DEPTH);
    flush(s1, S1_DEPTH);
    flush(s2, S2_DEPTH);
  }
}

// Gives the fields of coefficients j and j + 128, a pair a cycle.
class TernaryReader {
public:
  // Zeros stand for the polynomial unless it `is_there`.
  Pair next(uint32_t j, bool is_there, WordStream &in) {
#pragma HLS inline
    word_ >>= S1_BITS;
    if (j % (PAIRS / TERNARY_WORDS) == 0 && is_there) {
      word_ = in.read();
    }
    return {is_there ? static_cast<int32_t>(low_bits<S1_BITS>(word_)) : 1,
            is_there ? static_cast<int32_t>(low_bits<S1_BITS>(word_ >> 32)) : 1};
  }

private:
  uint64_t word_ = 0;
};

} // namespace haetae

#endif
