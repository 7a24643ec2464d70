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

// The key comes first, and an IP takes all of it before it looks at a job.
//   out  key_out    the words of the key, one a cycle
//   out  jobs_out   `job_words`, one a cycle
inline void read_key_and_jobs(const uint64_t *key, uint32_t key_bytes, const uint64_t *jobs,
                              uint32_t job_words, WordStream &key_out, WordStream &jobs_out) {
#pragma HLS inline off
  read_words(key, words_for(key_bytes), key_out);
  read_words(jobs, job_words, jobs_out);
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
