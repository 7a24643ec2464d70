// The digest mu, as a request to a core of common/shake_requests.hpp.
#ifndef PQFPGA_HAETAE_DIGEST_HPP
#define PQFPGA_HAETAE_DIGEST_HPP

#include <stdint.h>

#include "common/bus.hpp"
#include "common/countdown.hpp"
#include "common/jobs.hpp"
#include "common/shake_requests.hpp"
#include "haetae/params.hpp"

namespace haetae {

// Above the length of a public key and any message.
constexpr uint32_t MAX_HASHED_BYTES = 16 * MAX_JOB_WORDS;

// copy_words with an exit test of one bit.
inline void copy_message(uint32_t bytes, WordStream &in, WordStream &out) {
#pragma HLS inline
message_words:
  for (LongCountdown left(words_for(bytes)); left.any(); left.step()) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
    out.write(in.read());
  }
}

// Asks serve_shake256<MAX_HASHED_BYTES> for the DIGEST_WORDS of mu: the hash of the public key and
// of the `bytes` of M' that come next. The core takes 17 words in 41 cycles.
inline void request_mu(uint32_t mode, const uint64_t public_key[MAX_PUBLIC_KEY_WORDS],
                       uint32_t bytes, WordStream &message, WordStream &requests) {
#pragma HLS inline
  requests.write(shake_request(public_key_bytes(mode) + bytes, DIGEST_WORDS));
  uint16_t i = 0;
key_words:
  for (Countdown left(public_key_bytes(mode) / 8); left.any(); left.step()) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
    requests.write(public_key[i++]);
  }
  copy_message(bytes, message, requests);
}

} // namespace haetae

#endif
