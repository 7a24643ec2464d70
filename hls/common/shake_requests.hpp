// A Keccak core as a dataflow process that serves one request after another.
#ifndef PQFPGA_COMMON_SHAKE_REQUESTS_HPP
#define PQFPGA_COMMON_SHAKE_REQUESTS_HPP

#include <stdint.h>

#include "common/bus.hpp"
#include "common/shake.hpp"

// A request is this word, then the message's words. `setting` is given to the quota; for a
// WordQuota it is the number of words to squeeze. The message is not empty.
constexpr uint64_t shake_request(uint32_t bytes, uint8_t setting) {
  return uint64_t{setting} << 32 | bytes;
}

constexpr uint64_t NO_MORE_REQUESTS = 0;

// `MAX_BYTES` is a power of two above any message's length, and sizes the counter.
// A block takes RATE_WORDS cycles to move, at a word a cycle, and 24 to permute.
//   in   requests   any number of requests; NO_MORE_REQUESTS
//   out  out        for each request, words until its quota is met
template <uint32_t RATE_WORDS, typename Quota, uint32_t MAX_BYTES, typename Output>
void serve_shake(WordStream &requests, Output &out) {
#pragma HLS inline off
each_request:
  for (;;) {
#pragma HLS pipeline off
    const uint64_t request = requests.read();
    const uint32_t bytes = request % MAX_BYTES;
    if (bytes == 0) {
      break;
    }
    shake<RATE_WORDS>(requests, bytes, Quota(static_cast<uint8_t>(request >> 32)), out);
  }
}

// serve_shake for a given number of words of SHAKE256: 17 words in 41 cycles.
template <uint32_t MAX_BYTES> void serve_shake256(WordStream &requests, WordStream &out) {
#pragma HLS inline off
  serve_shake<SHAKE256_RATE_WORDS, WordQuota, MAX_BYTES>(requests, out);
}

#endif
