// The verifier's first step after the framing: each word goes to its decoder, or to the hash.
#ifndef PQFPGA_HAWK_VERIFY_SPLIT_HPP
#define PQFPGA_HAWK_VERIFY_SPLIT_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/bus.hpp"
#include "common/countdown.hpp"
#include "common/flush.hpp"
#include "common/jobs.hpp"
#include "hawk/params.hpp"
#include "hawk/verify/hashes.hpp"

namespace hawk {
namespace verifier {

constexpr uint32_t SALT_ROOM = 8;

// The salt comes before the message, and is hashed after it. Each stream moves at most a word a
// cycle.
//   in   keys                  key_count public keys
//   in   jobs                  `count` headers
//   in   payload               the signature and message of each accepted job; a flush
//   out  key_words             each key
//   out  signatures            each signature, or zeros for a refused job
//   out  requests, to_hash     those of make_hashes
//   out  statuses              one for each job. The last follows the flush, and so does done
inline void split_verifications(uint32_t logn, bool own_keys, uint16_t count, WordStream &keys,
                                hls::stream<Job> &jobs, WordStream &payload, WordStream &key_words,
                                WordStream &signatures, hls::stream<HashRequest> &requests,
                                WordStream &to_hash, hls::stream<uint8_t> &statuses) {
  static uint64_t salt[SALT_ROOM];
  bool with_key = true;

each_job:
  for (uint16_t done = 0; done != count;) {
#pragma HLS pipeline off
    if (with_key) {
      requests.write({public_key_bytes(logn), HASH_KEY});
    }
  public_key:
    for (Countdown left(with_key ? public_words(logn) : 0); left.any(); left.step()) {
#pragma HLS pipeline II = 1
      const uint64_t word = keys.read();
      key_words.write(word);
      to_hash.write(word);
    }
    with_key = own_keys;

    const Job job = jobs.read();
    uint8_t i = 0;
  signature:
    for (Countdown left(signature_words(logn)); left.any(); left.step()) {
#pragma HLS pipeline II = 1
      const uint64_t word = read_payload(job, payload);
      signatures.write(word);
      if (i < SALT_ROOM) {
        salt[i++] = word;
      }
    }

    const bool is_hashed = job.status == STATUS_OK && job.is_hashed;
    requests.write({is_hashed ? HM_BYTES | salt_bytes(logn) : message_bytes(job),
                    is_hashed ? HASH_GIVEN_SALT : HASH_MESSAGE});
  message:
    for (LongCountdown left(words_for(message_bytes(job))); left.any(); left.step()) {
#pragma HLS pipeline II = 1
      to_hash.write(payload.read());
    }
    if (!is_hashed) {
      requests.write({0, HASH_SALT});
    }
  pass_salt:
    for (uint8_t k = 0; k != salt_words(logn); k++) {
#pragma HLS pipeline II = 1
      to_hash.write(salt[k % SALT_ROOM]);
    }

    if (++done == count) {
      drop_flush(payload);
    }
    statuses.write(job.status);
  }
}

} // namespace verifier
} // namespace hawk

#endif
