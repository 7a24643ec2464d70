// The hints of a signature (FIPS 204, algorithms 20 and 21): omega positions, then for each row the
// number of positions so far.
#ifndef PQFPGA_MLDSA_HINTS_HPP
#define PQFPGA_MLDSA_HINTS_HPP

#include <stdint.h>

#include "common/bus.hpp"
#include "mldsa/params.hpp"

namespace mldsa {

constexpr uint32_t HINT_BYTES = 128; // a power of two above omega + k

// Sets a flag for each hint, by the parity of its coefficient. False if the encoding is not the one
// that a signer gives; the flags are then arbitrary, but lie in the k rows.
inline bool decode_hints(uint32_t level, WordStream &words, bool flags[2][VECTOR_PAIRS]) {
#pragma HLS inline
  uint8_t bytes[HINT_BYTES];
  uint64_t word = 0;
read_bytes:
  for (uint8_t i = 0; i != 8 * hint_words(level); i++) {
#pragma HLS pipeline II = 1
    if (i % 8 == 0) {
      word = words.read();
    }
    bytes[i % HINT_BYTES] = static_cast<uint8_t>(word >> 8 * (i % 8));
  }

  bool canonical = true;
  uint8_t used = 0;
each_row:
  for (uint8_t row = 0; row != rows(level); row++) {
#pragma HLS pipeline off
    const uint8_t claimed = bytes[(omega(level) + row) % HINT_BYTES];
    const bool plausible = claimed >= used && claimed <= omega(level);
    const uint8_t end = plausible ? claimed : used;
    canonical &= plausible;
    int16_t previous = -1;
  positions:
    for (; used != end; used++) {
#pragma HLS pipeline II = 1
      const uint8_t position = bytes[used % HINT_BYTES];
      flags[position % 2][(row * PAIRS | position / 2) % VECTOR_PAIRS] = true;
      canonical &= position > previous;
      previous = position;
    }
  }
padding:
  for (; used != omega(level); used++) {
#pragma HLS pipeline II = 1
    canonical &= bytes[used % HINT_BYTES] == 0;
  }
  return canonical;
}

} // namespace mldsa

#endif
