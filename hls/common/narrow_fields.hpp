// Fields that are packed least significant bit first, as in low_bits_first.hpp, for a loop that
// moves one short field a cycle. Widths are even, and the shifters are a fraction of the size.
#ifndef PQFPGA_COMMON_NARROW_FIELDS_HPP
#define PQFPGA_COMMON_NARROW_FIELDS_HPP

#include <stdint.h>

#include "common/bus.hpp"
#include "common/widths.hpp"

// It reads only when a field needs it: b bits of fields take exactly ceil(b / 64) words.
class NarrowReader {
public:
  // The next field, of up to 30 bits, in the low `width` bits. The bits above it are arbitrary.
  uint32_t take(WordStream &words, uint32_t width) {
#pragma HLS inline
    const uint32_t earlier = half_;
    const uint32_t unread = unread_;
    if (unread < width / 2) {
      half_ = upper_;
      if (!has_upper_) {
        const uint64_t word = words.read();
        half_ = static_cast<uint32_t>(word);
        upper_ = static_cast<uint32_t>(word >> 32);
      }
      has_upper_ = !has_upper_;
    }
    unread_ = wrap<4>(unread - width / 2);
    return static_cast<uint32_t>((uint64_t{half_} << 30 | earlier >> 2) >> 2 * (15 ^ unread));
  }

private:
  uint32_t half_ = 0; // its high 2 unread_ bits come next
  uint32_t upper_ = 0;
  uint8_t unread_ = 0;
  bool has_upper_ = false;
};

// Only whole words are given, so the fields must add up to a multiple of 64 bits.
class NarrowWriter {
public:
  // Appends a field of up to 6 bits, which has no bit set above its `width`. True if word() is then
  // complete.
  bool put(uint32_t field, uint32_t width) {
#pragma HLS inline
    const uint32_t bits = pending_ | fits<6>(field) << 2 * used_;
    const uint32_t total = used_ + fits<2>(width / 2);
    const bool fills_byte = (total & 4) != 0;
    const bool complete = fills_byte && bytes_ == 7;
    pending_ = static_cast<uint8_t>(fills_byte ? bits >> 8 : bits);
    used_ = wrap<2>(total);
    if (fills_byte) {
      word_ = word_ >> 8 | uint64_t{static_cast<uint8_t>(bits)} << 56;
      bytes_ = wrap<3>(bytes_ + 1);
    }
    return complete;
  }

  uint64_t word() const { return word_; }

private:
  uint64_t word_ = 0;
  uint8_t pending_ = 0; // its low 2 used_ bits are not in word_ yet
  uint8_t used_ = 0;
  uint8_t bytes_ = 0;
};

#endif
