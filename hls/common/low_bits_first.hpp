// Fields that are packed least significant bit first into a stream of words, up to 63 bits a cycle.
// bit_fields.hpp has the other order.
#ifndef PQFPGA_COMMON_LOW_BITS_FIRST_HPP
#define PQFPGA_COMMON_LOW_BITS_FIRST_HPP

#include <stdint.h>

#include "common/bus.hpp"
#include "common/widths.hpp"

// It reads only when a field needs it: b bits of fields take exactly ceil(b / 64) words.
class BitReader {
public:
  // The next field in the low `width` bits. The bits above it are arbitrary.
  uint64_t take(WordStream &words, uint32_t width) {
#pragma HLS inline
    const uint64_t earlier = word_;
    const uint32_t unread = unread_;
    if (unread < width) {
      word_ = words.read();
    }
    unread_ = wrap<6>(unread - width);
    return earlier >> 1 >> (63 ^ unread) | word_ << unread;
  }

private:
  uint64_t word_ = 0; // its high unread_ bits come next
  uint8_t unread_ = 0;
};

// BitReader for widths that are multiples of GRAIN, a power of two below 16, up to 48 + GRAIN. It
// shifts in two steps, of which only the first is a word wide, and so takes half the LUTs.
template <uint32_t GRAIN> class GrainReader {
public:
  uint64_t take(WordStream &words, uint32_t width) {
#pragma HLS inline
    constexpr uint32_t GRAINS = 64 / GRAIN;
    const uint64_t earlier = word_;
    const uint32_t unread = unread_;
    if (unread < width / GRAIN) {
      word_ = words.read();
    }
    unread_ = (unread - width / GRAIN) % GRAINS;

    // The field begins this far beyond the first grain of the earlier word.
    const uint32_t skipped = GRAIN * ((GRAINS - 1) ^ unread);
    const uint64_t low = earlier >> GRAIN | word_ << (64 - GRAIN);
    const uint64_t high = word_ >> GRAIN;
    const bool odd_quarter = (skipped & 16) != 0;
    const uint64_t from_low = odd_quarter ? low >> 16 | high << 48 : low;
    const uint64_t from_middle = odd_quarter ? low >> 48 | high << 16 : low >> 32 | high << 32;
    return ((skipped & 32) != 0 ? from_middle : from_low) >> skipped % 16;
  }

private:
  uint64_t word_ = 0;
  uint8_t unread_ = 0; // in grains
};

// Only whole words are written, so the fields must add up to a multiple of 64 bits. Each width is a
// multiple of GRAIN, a power of two.
template <uint32_t GRAIN> class GrainWriter {
public:
  // Appends `field`, which has no bit set above its `width`. True if `word` is then complete.
  bool put(uint64_t field, uint32_t width, uint64_t &word) {
#pragma HLS inline
    const uint32_t used = used_ & (64 - GRAIN);
    const uint32_t total = used + (fits<6>(width) & (64 - GRAIN));
    const bool complete = (total & 64) != 0;
    const uint64_t carried = field >> GRAIN >> ((64 - GRAIN) ^ used);
    word = pending_ | field << used;
    pending_ = complete ? carried : word;
    used_ = wrap<6>(total);
    return complete;
  }

  void put(uint64_t field, uint32_t width, WordStream &words) {
#pragma HLS inline
    uint64_t word = 0;
    if (put(field, width, word)) {
      words.write(word);
    }
  }

private:
  uint64_t pending_ = 0;
  uint8_t used_ = 0;
};

using BitWriter = GrainWriter<1>;

#endif
