// The four streams SHAKE256(prefix || j) that give f and g, and each attempt's samples.
//
//   pad ─ squeeze ─ 4 × sort ─┬─ words of the key
//                             └─ draws
#ifndef PQFPGA_HAWK_SIGN_STREAMS_HPP
#define PQFPGA_HAWK_SIGN_STREAMS_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/bit_fields.hpp"
#include "common/bus.hpp"
#include "common/countdown.hpp"
#include "common/flush.hpp"
#include "common/registers.hpp"
#include "common/shake.hpp"
#include "common/widths.hpp"
#include "hawk/binomial.hpp"
#include "hawk/params.hpp"
#include "hawk/sign/carousel.hpp"
#include "hawk/sign/pass.hpp"

namespace hawk {

// A request is one of these words, and then its prefix.
constexpr uint8_t REQUEST_END = 0;     // none. Its hash replaces what the carousel keeps
constexpr uint8_t REQUEST_KEY = 1;     // the kgseed
constexpr uint8_t REQUEST_SAMPLES = 2; // prefix_words, the last of which is half a word

constexpr uint32_t prefix_words(uint32_t logn) { return by_degree(logn, 16, 17, 19); }
static_assert(8 * prefix_words(8) == HM_BYTES + kgseed_bytes(8) + SAMPLER_SEED_BYTES + 8 &&
                  8 * prefix_words(9) == HM_BYTES + kgseed_bytes(9) + SAMPLER_SEED_BYTES + 8 &&
                  8 * prefix_words(10) == HM_BYTES + kgseed_bytes(10) + SAMPLER_SEED_BYTES + 8,
              "a prefix is hm, the kgseed, a counter of four bytes and r_sampler");

static_assert(prefix_words(MAX_LOGN) == MESSAGE_WORDS, "the carousel must take it");

// Progress needs room for one request, which is written before its attempt's h.
constexpr uint8_t REQUESTS_DEPTH = 32;
// The sampler lives on these words while the next prefix is absorbed.
constexpr uint8_t SQUEEZED_DEPTH = 32;

// Four samples take a group: a word each, and 16 bits each of a fifth.
constexpr uint32_t GROUP_WORDS = 5;

// What two samples take.
struct Draws {
  uint64_t even_low;
  uint64_t odd_low;
  uint16_t even_high;
  uint16_t odd_high;
};

using DrawStream = hls::stream<Draws>;

inline uint8_t read_request(WordStream &in) {
#pragma HLS inline
  return static_cast<uint8_t>(fits<2>(in.read()));
}

constexpr uint32_t squeezed_words(uint32_t logn, uint8_t request) {
  return request == REQUEST_SAMPLES ? degree(logn) / 2 + degree(logn) / 8
         : request == REQUEST_KEY   ? binomial_stream_words(logn)
                                    : SQUEEZED_DEPTH;
}

// Stream `index` of several, by a tree of multiplexers.
template <uint32_t COUNT, uint32_t FIRST = 0> struct OneOf {
  template <typename Item, uint32_t ALL>
  static Item read(hls::stream<Item> (&streams)[ALL], uint32_t index) {
#pragma HLS inline
    return (index & COUNT / 2) != 0 ? OneOf<COUNT / 2, FIRST + COUNT / 2>::read(streams, index)
                                    : OneOf<COUNT / 2, FIRST>::read(streams, index);
  }
};

template <uint32_t FIRST> struct OneOf<1, FIRST> {
  template <typename Item, uint32_t ALL>
  static Item read(hls::stream<Item> (&streams)[ALL], uint32_t /*index*/) {
#pragma HLS inline
    return streams[FIRST].read();
  }
};

template <typename Item, uint32_t COUNT>
void drop_flushes(hls::stream<Item> (&streams)[COUNT], uint32_t depth) {
#pragma HLS inline
drop_flushes:
  for (Countdown left(depth); left.any(); left.step()) {
#pragma HLS pipeline II = 1
  each_stream:
    for (uint32_t i = 0; i < COUNT; i++) {
#pragma HLS unroll
      streams[i].read();
    }
  }
}

// The words of a prefix before the one with the stream's number.
constexpr uint32_t whole_words(uint32_t logn, uint8_t request) {
  return request == REQUEST_SAMPLES ? prefix_words(logn) - 1
         : request == REQUEST_KEY   ? kgseed_words(logn)
                                    : 0;
}

//   in   requests   any number; REQUEST_END; a flush
//   out  messages   for each of those, its first word and MESSAGE_WORDS, a word a cycle. The last
//                   are public, and so the flush
inline void pad_requests(uint32_t logn, WordStream &requests, WordStream &messages) {
#pragma HLS inline off
  uint8_t request = REQUEST_KEY;
each_request:
  while (request != REQUEST_END) {
#pragma HLS pipeline off
    request = read_request(requests);
    const bool is_samples = request == REQUEST_SAMPLES;
    if (request == REQUEST_END) {
      drop_flush(requests, REQUESTS_DEPTH);
    }
    messages.write(request);
    CountdownIn<int8_t> whole(whole_words(logn, request));
    bool is_padded = false;
  each_word:
    for (CountdownIn<int8_t> left(MESSAGE_WORDS); left.any(); left.step()) {
#pragma HLS pipeline II = 1
      const bool is_tail = !whole.any() && !is_padded;
      uint64_t word = 0;
      if (whole.any() || (is_tail && is_samples)) {
        word = requests.read();
      }
      constexpr uint64_t SUFFIX = uint64_t{SHAKE_SUFFIX} << 8; // after the byte j
      const uint64_t tail = is_samples ? low_bits<32>(word) | SUFFIX << 32 : SUFFIX;
      word = is_tail ? tail : word;
      messages.write(word);
      is_padded = !whole.any();
      whole.step();
    }
  }
}

//   in   messages   those of pad_requests
//   out  out        for each request, its first word and its squeezed_words, 17 in 24 cycles. The
//                   last are public, and so the flush
inline void squeeze_streams(uint32_t logn, WordStream &messages, WordStream (&out)[STREAMS]) {
#pragma HLS inline off
  uint8_t request = REQUEST_KEY;
each_request:
  while (request != REQUEST_END) {
#pragma HLS pipeline off
    request = read_request(messages);
  each_stream:
    for (uint32_t j = 0; j < STREAMS; j++) {
#pragma HLS unroll
      out[j].write(request);
    }
    const uint32_t whole = fits<5>(whole_words(logn, request));
    squeeze_four({static_cast<uint16_t>(squeezed_words(logn, request)),
                  static_cast<uint8_t>(2 * whole | (request == REQUEST_SAMPLES ? 1 : 0)),
                  whole >= SHAKE256_RATE_WORDS},
                 messages, out);
  }
}

//   in   squeezed      one of squeeze_streams
//   out  key_words     binomial_stream_words; a public word, as the flush
//   out  front, back   the halves of each group, n / 8 groups for each attempt; likewise
inline void sort_words(uint32_t logn, WordStream &squeezed, WordStream &key_words,
                       DrawStream &front, DrawStream &back) {
#pragma HLS inline off
  uint8_t request = REQUEST_KEY;
each_request:
  while (request != REQUEST_END) {
#pragma HLS pipeline off
    request = read_request(squeezed);
    uint64_t lows[GROUP_WORDS - 1]; // the latest first
#pragma HLS array_partition variable = lows type = complete
    clear_registers(lows);
    uint8_t place = 0;
    Countdown before_last(SQUEEZED_DEPTH - 1);
  each_word:
    for (Countdown left(squeezed_words(logn, request)); left.any(); left.step()) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
      const uint64_t word = squeezed.read();
      const bool ends_group = place == GROUP_WORDS - 1;
      const bool flushes = request == REQUEST_END && !before_last.any();
      if (request == REQUEST_KEY || flushes) {
        key_words.write(word);
      }
      if ((request == REQUEST_SAMPLES && ends_group) || flushes) {
        front.write({lows[3], lows[2], word_quarter(word, 0), word_quarter(word, 1)});
        back.write({lows[1], lows[0], word_quarter(word, 2), word_quarter(word, 3)});
      }
      shift_registers(lows, word);
      place = ends_group ? 0 : fits<3>(place + 1);
      before_last.step();
    }
  }
}

// The draws of each stream take two FIFOs in a row, so that the sampler takes them all in turn.
inline void make_streams(uint32_t logn, WordStream &requests, WordStream (&key_words)[STREAMS],
                         DrawStream (&draws)[2 * STREAMS]) {
#pragma HLS dataflow
  WordStream messages("messages");
  // See SQUEEZED_DEPTH.
  WordStream squeezed[STREAMS];
#pragma HLS stream variable = squeezed depth = SQUEEZED_DEPTH
  pad_requests(logn, requests, messages);
  squeeze_streams(logn, messages, squeezed);
  sort_words(logn, squeezed[0], key_words[0], draws[0], draws[1]);
  sort_words(logn, squeezed[1], key_words[1], draws[2], draws[3]);
  sort_words(logn, squeezed[2], key_words[2], draws[4], draws[5]);
  sort_words(logn, squeezed[3], key_words[3], draws[6], draws[7]);
}

} // namespace hawk

#endif
