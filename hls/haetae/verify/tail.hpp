// A signature's tail: the two length bytes, the high stream, the hint stream and the padding.
//
// Each decoder gets a *window* of it: the first word, which has the lengths, and every word in
// which its stream can lie. So no count of words depends on what a signature holds.
#ifndef PQFPGA_HAETAE_VERIFY_TAIL_HPP
#define PQFPGA_HAETAE_VERIFY_TAIL_HPP

#include <stdint.h>

#include "common/bus.hpp"
#include "common/countdown.hpp"
#include "common/jobs.hpp"
#include "common/widths.hpp"
#include "haetae/params.hpp"
#include "haetae/rans_code.hpp"

namespace haetae {

constexpr uint32_t LENGTH_BYTES = 2;

constexpr uint32_t tail_bytes(uint32_t mode) { return LENGTH_BYTES + stream_room(mode); }

// Of the tail's words after the first, those that come before any hint stream.
constexpr uint32_t words_before_hints(uint32_t mode) {
  return (LENGTH_BYTES + high_base(mode)) / 8 - 1;
}

constexpr uint32_t window_words(uint32_t mode, Code code) {
  return code == Code::HIGH ? words_for(LENGTH_BYTES + high_base(mode) + UINT8_MAX)
                            : words_for(tail_bytes(mode)) - words_before_hints(mode);
}

// Places of bytes.
struct Extent {
  uint16_t first;
  uint16_t end;
};

// Where a stream lies in the tail, by the two length bytes.
inline Extent extent_in_tail(uint32_t mode, Code code, uint16_t lengths) {
#pragma HLS inline
  const auto border = static_cast<uint16_t>(LENGTH_BYTES + high_base(mode) + lengths % 256);
  const auto end = static_cast<uint16_t>(border + (hint_base(mode) + lengths / 256));
  return {code == Code::HIGH ? uint16_t{LENGTH_BYTES} : border, code == Code::HIGH ? border : end};
}

inline Extent extent_in_window(uint32_t mode, Code code, uint16_t lengths) {
#pragma HLS inline
  const Extent in_tail = extent_in_tail(mode, code, lengths);
  const uint32_t skipped = code == Code::HIGH ? 0 : 8 * words_before_hints(mode);
  return {static_cast<uint16_t>(fits<10>(in_tail.first - skipped)),
          static_cast<uint16_t>(fits<10>(in_tail.end - skipped))};
}

// A bit for each byte of the tail's word `index` whose place is `end` or more.
inline uint32_t bytes_from(uint32_t end, uint32_t index) {
#pragma HLS inline
  return index < end / 8 ? 0 : index == end / 8 ? low_bits<8>(0xffU << end % 8) : 0xff;
}

inline uint32_t nonzero_bytes(uint64_t word) {
#pragma HLS inline
  uint32_t bits = 0;
each_byte:
  for (uint32_t i = 0; i < 8; i++) {
#pragma HLS unroll
    bits |= (static_cast<uint8_t>(word >> 8 * i) != 0 ? 1U : 0U) << i;
  }
  return bits;
}

// Gives the two windows of a job's tail, at a word a cycle. True if the streams fit their room, and
// zeros fill the rest.
inline bool cut_tail(uint32_t mode, const Job &job, WordStream &payload, WordStream &high_window,
                     WordStream &hint_window) {
#pragma HLS inline
  uint16_t lengths = 0;
  bool is_padded = true;
  uint8_t index = 0;
tail:
  for (Countdown left(words_for(tail_bytes(mode))); left.any(); left.step()) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
    const uint64_t word = read_payload(job, payload);
    lengths = index == 0 ? static_cast<uint16_t>(word) : lengths;
    if (index < window_words(mode, Code::HIGH)) {
      high_window.write(word);
    }
    if (index == 0 || index > words_before_hints(mode)) {
      hint_window.write(word);
    }
    // What fills the signature's last word is not part of it.
    const uint32_t padding = bytes_from(extent_in_tail(mode, Code::HINT, lengths).end, index) &
                             ~bytes_from(tail_bytes(mode), index);
    is_padded &= (nonzero_bytes(word) & padding) == 0;
    index++;
  }
  return is_padded && extent_in_tail(mode, Code::HINT, lengths).end <= tail_bytes(mode);
}

} // namespace haetae

#endif
