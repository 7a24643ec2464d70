// Fields that are packed most significant bit first into a byte string, which travels as words
// filled from their least significant byte.
#ifndef PQFPGA_COMMON_BIT_FIELDS_HPP
#define PQFPGA_COMMON_BIT_FIELDS_HPP

#include <stdint.h>

#include "common/bus.hpp"
#include "common/widths.hpp"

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
  const uint32_t sign = 1U << fits<4>(width - 1);
  return static_cast<int16_t>((field ^ sign) - sign);
}

// Gives a stream of words 16 bits at a time. A word's first quarter comes straight from the stream
// and the others from a register, so that the register needs an enable and no multiplexer.
class QuarterReader {
public:
  uint16_t next(WordStream &words) {
#pragma HLS inline
    uint16_t quarter = word_quarter(word_, index_);
    if (index_ == 0) {
      word_ = words.read();
      quarter = static_cast<uint16_t>(word_);
    }
    index_ = wrap<2>(index_ + 1);
    return quarter;
  }

private:
  uint64_t word_ = 0;
  uint8_t index_ = 0;
};

// Gives a field a cycle in a pipelined loop. It refills 16 bits at a time, which keeps the shifter
// small, and only when a field needs them: b bits of fields read exactly ceil(b / 64) words.
class FieldReader {
public:
  // The next field, of up to 16 bits.
  uint16_t take(WordStream &words, uint32_t width) {
#pragma HLS inline
    const uint32_t earlier = bits_;
    if (unread_ < width) {
      bits_ = swap_bytes(quarters_.next(words));
    }
    unread_ = wrap<4>(unread_ - width);
    return static_cast<uint16_t>((earlier << 16 | bits_) >> unread_ & ~(0xffffU << fits<5>(width)));
  }

private:
  QuarterReader quarters_;
  uint16_t bits_ = 0; // its low unread_ bits come next
  uint8_t unread_ = 0;
};

// Takes a field a cycle in a pipelined loop, after a header byte. Only whole words are written, so
// the caller completes the last one with fields of zeros.
class FieldWriter {
public:
  explicit FieldWriter(uint8_t header) : bits_(header) {}

  // Appends the low `width` bits of `field`, 1 to 16.
  void put(uint16_t field, uint32_t width, WordStream &words) {
#pragma HLS inline
    bits_ = bits_ << fits<5>(width) | (field & ~(0xffffU << fits<5>(width)));
    const uint32_t pending = unwritten_ + fits<5>(width);
    unwritten_ = wrap<4>(pending);
    if ((pending & 16) != 0) {
      const uint16_t quarter = swap_bytes(static_cast<uint16_t>(bits_ >> unwritten_));
      word_ = word_ >> 16 | static_cast<uint64_t>(quarter) << 48;
      if (index_ == 3) {
        words.write(word_);
      }
      index_ = wrap<2>(index_ + 1);
    }
  }

private:
  uint64_t word_ = 0;
  uint32_t bits_; // its low unwritten_ bits are not in word_ yet
  uint8_t unwritten_ = 8;
  uint8_t index_ = 0; // of the next quarter of word_
};

#endif
