// Unpacks fields that are packed most significant bit first into a byte string, which arrives as
// words filled from their least significant byte.
#ifndef PQFPGA_COMMON_BIT_FIELDS_HPP
#define PQFPGA_COMMON_BIT_FIELDS_HPP

#include <stdint.h>

#include "common/bus.hpp"

// Bytes 2 * index and 2 * index + 1 of a word, as a little-endian number.
inline uint16_t word_quarter(uint64_t word, uint32_t index) {
#pragma HLS inline
  const uint32_t half = static_cast<uint32_t>((index & 2) != 0 ? word >> 32 : word);
  return static_cast<uint16_t>((index & 1) != 0 ? half >> 16 : half);
}

inline uint16_t swap_bytes(uint16_t value) {
#pragma HLS inline
  return static_cast<uint16_t>(value << 8 | value >> 8);
}

// The value of a two's complement field of 1 to 16 bits.
inline int16_t sign_extend(uint32_t field, uint32_t width) {
#pragma HLS inline
  const uint32_t sign = 1U << ((width - 1) & 15);
  return static_cast<int16_t>((field ^ sign) - sign);
}

// Gives a field a cycle in a pipelined loop. It refills 16 bits at a time, which keeps the shifter
// small, and only when a field needs them: b bits of fields read exactly ceil(b / 64) words.
class FieldReader {
public:
  // The next field, of 1 to 16 bits.
  uint16_t take(WordStream &words, uint32_t width) {
#pragma HLS inline
    const bool refill = unread_ < width;
    if (refill && quarter_ == 0) {
      word_ = words.read();
    }
    if (refill) {
      window_ = window_ << 16 | swap_bytes(word_quarter(word_, quarter_));
      quarter_ = (quarter_ + 1) & 3;
    }
    unread_ = (unread_ - width) & 15;
    return static_cast<uint16_t>(window_ >> unread_ & ~(0xffffU << (width & 31)));
  }

private:
  uint64_t word_ = 0;
  uint32_t window_ = 0; // its low unread_ bits come next
  uint8_t unread_ = 0;
  uint8_t quarter_ = 0; // of word_, for the next refill
};

#endif
