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

// Asks serve_shake256<MAX_HASHED_BYTES> for the DIGEST_WORDS of mu: the hash of the public key and
// of the `bytes` of M' that come next. The core takes 17 words in 41 cycles.
inline void request_mu(uint32_t mode, const uint64_t public_key[MAX_PUBLIC_KEY_WORDS],
                       uint32_t bytes, WordStream &message, WordStream &requests) {
#pragma HLS inline
  requests.write(shake_request(public_key_bytes(mode) + bytes, DIGEST_WORDS));
key_words:
  for (uint16_t i = 0; i != public_key_bytes(mode) / 8; i++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
    requests.write(public_key[i]);
  }
  copy_words(message, words_for(bytes), requests);
}

} // namespace haetae

#endif
