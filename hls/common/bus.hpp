// Moving 64-bit words between memory and streams, a word a cycle.
#ifndef PQFPGA_COMMON_BUS_HPP
#define PQFPGA_COMMON_BUS_HPP

#include <hls_stream.h>
#include <stdint.h>

using WordStream = hls::stream<uint64_t>;

// The words that hold `bytes` bytes. Unlike (bytes + 7) / 8, this cannot wrap.
constexpr uint32_t words_for(uint32_t bytes) { return (bytes >> 3) + (bytes % 8 != 0 ? 1 : 0); }

// One burst: the loop is counted and its access unconditional.
//   out  out   `words`, one a cycle
inline void read_words(const uint64_t *memory, uint32_t words, WordStream &out) {
read_burst:
  for (uint32_t i = 0; i < words; i++) {
#pragma HLS pipeline II = 1
    out.write(memory[i]);
  }
}

//   in   in   `words`, one a cycle
inline void write_words(WordStream &in, uint32_t words, uint64_t *memory) {
write_burst:
  for (uint32_t i = 0; i < words; i++) {
#pragma HLS pipeline II = 1
    memory[i] = in.read();
  }
}

inline void copy_words(WordStream &in, uint32_t words, WordStream &out) {
#pragma HLS inline
copy:
  for (uint32_t i = 0; i != words; i++) {
#pragma HLS pipeline II = 1
    out.write(in.read());
  }
}

template <uint32_t WORDS> void wipe_words(uint64_t words[WORDS]) {
#pragma HLS inline
wipe:
  for (uint16_t i = 0; i != WORDS; i++) {
#pragma HLS pipeline II = 1
    words[i] = 0;
  }
}

inline void skip_words(WordStream &in, uint32_t words) {
skip:
  for (uint32_t i = 0; i != words; i++) {
#pragma HLS pipeline II = 1
    in.read();
  }
}

#endif
