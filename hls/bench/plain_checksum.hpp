// The checksum of an expanded key as plain software, a bit at a time.
#ifndef PQFPGA_BENCH_PLAIN_CHECKSUM_HPP
#define PQFPGA_BENCH_PLAIN_CHECKSUM_HPP

#include <stdint.h>

#include "bench/plain_shake.hpp"

namespace plain {

// The same words, but for the last, which becomes the CRC-32 of the others.
inline Words resealed(Words key) {
  key.pop_back();
  uint32_t remainder = 0xffffffff;
  for (const uint64_t word : key) {
    for (uint32_t bit = 0; bit < 64; bit++) {
      const bool divides = ((remainder ^ word >> bit) & 1) != 0;
      remainder = remainder >> 1 ^ (divides ? 0xedb88320 : 0);
    }
  }
  key.push_back(remainder ^ 0xffffffff);
  return key;
}

inline Bytes resealed(const Bytes &key) {
  Words words;
  append_padded(words, key);
  return bytes_of(resealed(words));
}

} // namespace plain

#endif
