// The commitment hash, and SampleInBall (FIPS 204, algorithm 29).
#ifndef PQFPGA_MLDSA_CHALLENGE_HPP
#define PQFPGA_MLDSA_CHALLENGE_HPP

#include <stdint.h>

#include "common/bus.hpp"
#include "common/declassify.hpp"
#include "common/shake.hpp"
#include "common/widths.hpp"
#include "mldsa/modq.hpp"
#include "mldsa/params.hpp"

namespace mldsa {

// Two blocks of SHAKE256. By table 3 of the standard, 221 bytes fail once in 2^256 times.
constexpr uint32_t CHALLENGE_WORDS = 2 * SHAKE256_RATE_WORDS;

// Takes CHALLENGE_WORDS words, and gives the 128 pairs of c.
template <typename Word>
void sample_challenge(uint32_t level, hls::stream<Word> &words, PairStream &out) {
#pragma HLS inline
  // A bank for each parity. A rejected attempt's c is not published, so it is cleared as it leaves.
  static int8_t c[2][PAIRS];
#pragma HLS array_partition variable = c type = complete dim = 1

// A reset may have left some. This takes less time than the sponge needs for its first word.
clear:
  for (uint8_t i = 0; i != PAIRS; i++) {
#pragma HLS pipeline II = 1
    c[0][i] = 0;
    c[1][i] = 0;
  }

  uint64_t signs = bits_of(words.read());
  uint64_t word = 0;
  uint16_t byte = 8;
  uint16_t i = N - tau(level);
place:
  for (; i != N && byte != 8 * CHALLENGE_WORDS; byte++) {
#pragma HLS pipeline II = 3
    word >>= 8;
    if (byte % 8 == 0) {
      word = bits_of(words.read());
    }
    const uint8_t j = static_cast<uint8_t>(word);
    // A byte that is kept is uniform up to i however many were skipped, so they say nothing of c.
    if (declassified(j <= i)) {
      c[i % 2][i % N / 2] = c[j % 2][j / 2];
      c[j % 2][j / 2] = (signs & 1) != 0 ? -1 : 1;
      signs >>= 1;
      i = fits<bits_for(N)>(i + 1);
    }
  }

  // The words that were not needed go meanwhile.
  const uint32_t unread = CHALLENGE_WORDS - words_for(byte);
emit:
  for (uint8_t pair = 0; pair != PAIRS; pair++) {
#pragma HLS pipeline II = 1
    // Each step has a place of its own.
#pragma HLS dependence variable = c type = inter dependent = false
    out.write(fits_signed<2>(Pair{c[0][pair], c[1][pair]}));
    c[0][pair] = 0;
    c[1][pair] = 0;
    if (pair < unread) {
      words.read();
    }
  }
}

} // namespace mldsa

#endif
