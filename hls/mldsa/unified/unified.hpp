// All three operations of ML-DSA on the signer's stages, one operation for each call.
//
//   read ─ frame ─ split ─ sequence the passes ─ write
#ifndef PQFPGA_MLDSA_UNIFIED_UNIFIED_HPP
#define PQFPGA_MLDSA_UNIFIED_UNIFIED_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/bus.hpp"
#include "common/countdown.hpp"
#include "common/flush.hpp"
#include "common/jobs.hpp"
#include "common/results.hpp"
#include "mldsa/params.hpp"
#include "mldsa/unified/inputs.hpp"
#include "mldsa/unified/selector.hpp"
#include "mldsa/unified/sequence.hpp"

namespace mldsa {
namespace unified {

// The last process, with one burst for the whole batch. A key's body ends just before its status.
// The burst goes on over the spare words of flush_results, beside the last wipes.
//   in   records, bodies   those of sequence_passes, a word a cycle from one or the other
inline void write_results(uint32_t selector, uint16_t count, uint32_t result_words,
                          WordStream &records, WordStream &bodies, uint64_t *results) {
#pragma HLS inline off
  const uint16_t record_words = static_cast<uint16_t>(Rules::record_words(selector));
  const uint16_t of_body =
      static_cast<uint16_t>(makes_keys(selector) ? body_words(level_of(selector)) : 0);
  const uint32_t words = words_of_results(count, record_words);
  const uint32_t zeros = verifies(selector) ? 0 : spare_zeros(result_words - words);
  LongCountdown of_records(words);
  uint16_t left = record_words; // of this record
  bool is_in_body = false;
write_burst:
  for (uint32_t i = 0; i < words + zeros; i++) {
#pragma HLS pipeline II = 1
    uint64_t word = 0;
    if (of_records.any()) {
      word = is_in_body ? bodies.read() : records.read();
    }
    results[i] = word;
    of_records.step();
    is_in_body = left != 2 && (is_in_body || left == of_body + 2);
    left = left == 1 ? record_words : fits<10>(left - 1);
  }
  if (!verifies(selector)) {
    drop_flush(bodies);
  }
  drop_flush(records);
}

// The arguments have passed the checks of the top function. `level` is that of the selector, and
// `key_bytes` is 0 unless the call reads a key.
inline void run_batch(const uint64_t *jobs, uint64_t *results, uint32_t selector, uint32_t level,
                      uint16_t count, uint32_t job_words, uint32_t result_words,
                      const uint64_t *key, uint32_t key_bytes) {
#pragma HLS inline off
#pragma HLS dataflow
  WordStream words("words");
  // A slow stream with no flush needs one place, which takes no multiplexer.
  hls::stream<Job> framed("framed");
#pragma HLS stream variable = framed depth = 1
  WordStream parts("parts");
  // As for `framed`.
  WordStream rho("rho");
#pragma HLS stream variable = rho depth = 1
  WordStream hash_key("hash_key");
  // See S1_DEPTH.
  WordStream s1("s1");
#pragma HLS stream variable = s1 depth = S1_DEPTH
  WordStream key_body("key_body");
  // As for `framed`.
  hls::stream<Job> headers("headers");
#pragma HLS stream variable = headers depth = 1
  WordStream payload("payload");
  WordStream z("z");
  // As for `framed`.
  WordStream claimed_hints("claimed_hints");
#pragma HLS stream variable = claimed_hints depth = 1
  WordStream records("records");
  WordStream bodies("bodies");

  read_inputs(level, key, key_bytes, jobs, job_words, words);
  frame_inputs(selector, count, job_words, key_bytes, words, framed, parts);
  split_inputs(selector, count, key_bytes, framed, parts, rho, hash_key, s1, key_body, headers,
               payload, z, claimed_hints);
  sequence_passes(selector, count, key_bytes, rho, hash_key, s1, key_body, headers, payload, z,
                  claimed_hints, records, bodies);
  write_results(selector, count, result_words, records, bodies, results);
}

} // namespace unified
} // namespace mldsa

#endif
