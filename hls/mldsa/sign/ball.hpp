// SampleInBall (FIPS 204, algorithm 29) into a few words, which can be handed to the next pass at
// once. challenge.hpp has the form that gives c as a stream, in a polynomial's time.
#ifndef PQFPGA_MLDSA_SIGN_BALL_HPP
#define PQFPGA_MLDSA_SIGN_BALL_HPP

#include <stdint.h>

#include "common/bus.hpp"
#include "common/countdown.hpp"
#include "common/declassify.hpp"
#include "common/widths.hpp"
#include "mldsa/challenge.hpp"
#include "mldsa/params.hpp"
#include "mldsa/sign/pass.hpp"

namespace mldsa {

// The depth of the FIFO into this stage, which lets the core finish while the first block is used.
constexpr uint8_t CHALLENGE_DEPTH = 32;
static_assert(CHALLENGE_DEPTH <= CHALLENGE_WORDS, "the last challenge is its flush");

constexpr uint32_t WORD_FIELDS = N / PACKED_CHALLENGE_WORDS;
constexpr uint64_t ONE_IN_EACH_FIELD = 0x5555555555555555;

// The coefficients that SampleInBall has moved to the end of c, the latest highest. Each step moves
// one, so they end in their places. Keeping them apart leaves the RAM one write for a step.
class MovedFields {
public:
  // The one that was moved `age` + 1 steps ago, or zero before the first.
  uint32_t at(uint32_t age) const {
#pragma HLS inline
    const uint32_t shift = 2 * (~age % WORD_FIELDS);
    const uint64_t of_newer = newer_ >> shift & (age / WORD_FIELDS == 0 ? 3 : 0);
    const uint64_t of_older = older_ >> shift & (age / WORD_FIELDS == 1 ? 3 : 0);
    return static_cast<uint32_t>(of_newer | of_older);
  }

  void append(uint64_t field) {
#pragma HLS inline
    older_ = older_ >> 2 | newer_ << 62;
    newer_ = newer_ >> 2 | field << 62;
  }

  // One of the last two words of c, from the signs that were placed there: those came later.
  uint64_t under(uint64_t placed, bool is_last_word) const {
#pragma HLS inline
    const uint64_t is_placed = (placed & ONE_IN_EACH_FIELD) | (placed & ONE_IN_EACH_FIELD) << 1;
    return placed | ((is_last_word ? newer_ : older_) & ~is_placed);
  }

private:
  static_assert(tau(87) <= 2 * WORD_FIELDS, "two words hold all that are moved");
  uint64_t older_ = 0;
  uint64_t newer_ = 0;
};

// A wipe takes a challenge and places none of it.
//   in   words   COMMIT, CLAIM, WIPE: CHALLENGE_WORDS, one in 16 cycles until c is complete
inline void place_challenge(uint32_t level, const Orders orders, WordStream &words,
                            uint64_t c[PACKED_CHALLENGE_WORDS]) {
  if (!has(orders.pass, STEP_COMMIT | STEP_CLAIM | STEP_WIPE)) {
    return;
  }
  wipe_words<PACKED_CHALLENGE_WORDS>(c);

  const uint64_t signs = words.read();
  MovedFields moved;
  uint64_t word = words.read();
  CountdownIn<int8_t> unread(CHALLENGE_WORDS - 2);
  bool has_byte = true;
  uint8_t byte = 0; // of the word
  uint16_t i = has(orders.pass, STEP_WIPE) ? N : N - tau(level);
  uint8_t placed = 0;
place:
  for (; (i & N) == 0 && has_byte; byte = wrap<3>(byte + 1)) {
#pragma HLS pipeline II = 2
    const uint8_t j = static_cast<uint8_t>(word >> 8 * byte);
    has_byte = byte != 7 || unread.any();
    if (byte == 7 && unread.any()) {
      word = words.read();
      unread.step();
    }
    // A byte that is kept is uniform up to i however many were skipped, so they say nothing of c.
    if (declassified(j <= i)) {
      const uint64_t before = c[j / WORD_FIELDS];
      const uint64_t at_j = uint64_t{3} << 2 * (j % WORD_FIELDS);
      const uint64_t sign = (signs >> placed & 1) != 0 ? ~uint64_t{0} : ONE_IN_EACH_FIELD;
      c[j / WORD_FIELDS] = (before & ~at_j) | (sign & at_j);
      const uint64_t of_placed = low_bits<2>(before >> 2 * (j % WORD_FIELDS));
      const uint64_t of_moved = moved.at(wrap<8>(i - 1U - j));
      moved.append((of_placed & 1) != 0 ? of_placed : of_moved);
      placed = fits<6>(placed + 1);
      i = fits<bits_for(N)>(i + 1);
    }
  }

  // The last two words are completed while those that were not needed go.
finish:
  for (uint8_t step = 0; step < 2 || unread.any(); step = fits<6>(step + 1)) {
#pragma HLS pipeline II = 1
    // Each of those two steps has a word of its own.
#pragma HLS dependence variable = c type = inter dependent = false
    const uint32_t index = PACKED_CHALLENGE_WORDS - 2 + step % 2;
    if (step < 2) {
      c[index] = moved.under(c[index], step != 0);
    }
    if (unread.any()) {
      words.read();
      unread.step();
    }
  }
}

} // namespace mldsa

#endif
