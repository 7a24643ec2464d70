// The Golomb-Rice code of keys and signatures, a value a cycle. It is three planes, each filled
// from the least significant bit: the signs; the `low` bits of each folded value; and the rest of
// each, as a run of zeros and a one.
#ifndef PQFPGA_HAWK_RICE_ENCODER_HPP
#define PQFPGA_HAWK_RICE_ENCODER_HPP

#include <stdint.h>

#include "common/low_bits_first.hpp"
#include "common/widths.hpp"

namespace hawk {

constexpr uint32_t MIN_RICE_LOW = 5;
constexpr uint32_t MAX_RICE_LOW = 10;

// The one's complement of a negative value, so that there is no negative zero.
inline uint16_t folded(int16_t value) {
#pragma HLS inline
  return low_bits<15>(static_cast<uint16_t>(value < 0 ? ~value : value));
}

// A value's share of each plane.
struct RiceCode {
  bool negative;
  uint16_t low_field;
  uint8_t run; // zeros before the one
};

// `low` is MIN_RICE_LOW to MAX_RICE_LOW. The code is void unless folded(value) < 2^(low + 4).
inline RiceCode rice_code(int16_t value, uint32_t low) {
#pragma HLS inline
  const uint32_t magnitude = folded(value);
  const uint32_t width = fits<4>(low);
  return {value < 0, low_bits<MAX_RICE_LOW>(static_cast<uint16_t>(magnitude & ~(~0U << width))),
          wrap<4>(static_cast<uint8_t>(magnitude >> width))};
}

// The word of a plane that is being filled, with zeros above what it has so far.
struct PlaneWord {
  uint64_t bits;
  bool complete; // the next step begins another word
};

// Fills the planes side by side; the caller stores them, and joins them. After a multiple of 64
// values the first two planes end with a complete word. Each method is called at most once a cycle.
class RiceEncoder {
public:
  PlaneWord put_sign(const RiceCode &code) {
#pragma HLS inline
    signs_ = signs_ >> 1 | static_cast<uint64_t>(code.negative) << 63;
    const bool complete = sign_count_ == 63;
    sign_count_ = wrap<6>(sign_count_ + 1);
    return {signs_, complete}; // only a complete word has its bits in place
  }

  PlaneWord put_low_field(const RiceCode &code, uint32_t low) {
#pragma HLS inline
    PlaneWord word = {0, false};
    word.complete = low_fields_.put(fits<MAX_RICE_LOW>(code.low_field), fits<4>(low), word.bits);
    return word;
  }

  PlaneWord put_run(const RiceCode &code) {
#pragma HLS inline
    const uint32_t run = fits<4>(code.run);
    return put_after_runs(static_cast<uint16_t>(1U << run), run + 1);
  }

  // Appends to the third plane a field of 0 to 16 bits, which has no bit set above them. With none,
  // this gives the plane's unfinished word.
  PlaneWord put_after_runs(uint16_t field, uint32_t width) {
#pragma HLS inline
    PlaneWord word = {0, false};
    word.complete = runs_.put(field, fits<5>(width), word.bits);
    return word;
  }

private:
  uint64_t signs_ = 0;
  uint8_t sign_count_ = 0;
  BitWriter low_fields_;
  BitWriter runs_;
};

} // namespace hawk

#endif
