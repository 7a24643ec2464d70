// Verification (FIPS 204, algorithm 8), as one dataflow pipeline.
//
//   split ─┬─ ExpandA ────────────────┐
//          ├─ z, c, t1 ─ NTT ─ A z - c t1 2^d ─ inverse NTT ─ UseHint ─┬─ H ─ compare
//          └─ the keys and the messages ───────────────────────────────┘
//
// The first job comes with a key, and with `own_keys` so does every other. Each process keeps what
// it made of a key until the next one comes. Any bits are a key, so none has a fault.
#ifndef PQFPGA_MLDSA_VERIFY_HPP
#define PQFPGA_MLDSA_VERIFY_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/bus.hpp"
#include "common/jobs.hpp"
#include "common/results.hpp"
#include "common/shake_requests.hpp"
#include "mldsa/expand_a.hpp"
#include "mldsa/jobs.hpp"
#include "mldsa/ntt.hpp"
#include "mldsa/params.hpp"
#include "mldsa/verify/hashes.hpp"
#include "mldsa/verify/product.hpp"
#include "mldsa/verify/split.hpp"
#include "mldsa/verify/use_hints.hpp"
#include "mldsa/verify/vectors.hpp"

namespace mldsa {

//   in   statuses, z_is_short, hints_decode   one for each job
//   in   claimed, computed                    commitment_words for each job, one a cycle
//   out  records                              a status word for each job
inline void judge_signatures(uint32_t level, uint16_t count, hls::stream<uint8_t> &statuses,
                             hls::stream<bool> &z_is_short, hls::stream<bool> &hints_decode,
                             WordStream &claimed, WordStream &computed, WordStream &records) {
each_job:
  for (uint16_t index = 0; index != count; index++) {
#pragma HLS pipeline off
    const uint8_t status = statuses.read();
    bool holds = z_is_short.read();
    const bool decodes = hints_decode.read();
  compare:
    for (uint8_t i = 0; i != commitment_words(level); i++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
      holds &= claimed.read() == computed.read();
    }
    const uint8_t verdict = !decodes ? STATUS_SIGNATURE_MALFORMED
                            : holds  ? STATUS_VALID
                                     : STATUS_INVALID;
    records.write(status_word(status == STATUS_OK ? verdict : status, 0));
  }
}

// The arguments have passed the checks of the top function. `keys_in_all` is their key_count, since
// a dataflow region may not compute an argument.
inline void verify_batch(const uint64_t *jobs, uint64_t *results, uint32_t level, bool own_keys,
                         uint16_t count, uint16_t keys_in_all, uint32_t job_words,
                         const uint64_t *key) {
#pragma HLS inline off
#pragma HLS dataflow
  WordStream words("words");
  WordStream keys("keys");
  hls::stream<Job> framed("framed");
  WordStream payload("payload");
  // A whole rho, so that the rest of its job can pass while the last key's A is being made.
  WordStream rho("rho");
#pragma HLS stream variable = rho depth = SEED_WORDS
  // All of t1, so that its job's z can overtake it.
  WordStream packed_t1("packed_t1");
#pragma HLS stream variable = packed_t1 depth = 512
  WordStream packed_z("packed_z");
  WordStream challenge_requests("challenge_requests");
  WordStream challenge_words("challenge_words");
  PairStream challenges("challenges");
  // Four jobs can be on their way to the last stage, each with up to 8 words.
  WordStream claimed("claimed");
#pragma HLS stream variable = claimed depth = 32
  // A job has up to 11 words, which wait here while its w is computed.
  WordStream hints("hints");
#pragma HLS stream variable = hints depth = 32
  // One for each of those four jobs.
  hls::stream<uint8_t> statuses("statuses");
#pragma HLS stream variable = statuses depth = 4
  // Likewise.
  hls::stream<bool> z_is_short("z_is_short");
#pragma HLS stream variable = z_is_short depth = 4
  // Likewise.
  hls::stream<Job> hash_jobs("hash_jobs");
#pragma HLS stream variable = hash_jobs depth = 4
  // A whole key, which waits here for the last job's commitment.
  WordStream keys_to_hash("keys_to_hash");
#pragma HLS stream variable = keys_to_hash depth = 512
  // Short messages, which wait for an earlier job's w1.
  WordStream messages("messages");
#pragma HLS stream variable = messages depth = MESSAGES_DEPTH
  // All of A, which is made while z is transformed.
  ColumnStreams even_rows;
#pragma HLS stream variable = even_rows depth = COLUMN_DEPTH
  // Likewise.
  ColumnStreams odd_rows;
#pragma HLS stream variable = odd_rows depth = COLUMN_DEPTH
  PairStream vectors("vectors");
  PairStream transforms("transforms");
  PairStream products("products");
  PairStream w("w");
  hls::stream<bool> hints_decode("hints_decode");
  // A whole w1, which is then ready when a long message has been hashed.
  WordStream w1("w1");
#pragma HLS stream variable = w1 depth = 128
  hls::stream<Job> announced("announced");
  WordStream queued("queued");
  WordStream computed("computed");
  WordStream records("records");

  read_verifications<JobRules<JOB_VERIFY>>(level, own_keys, key, jobs, job_words, words);
  frame_verifications<JobRules<JOB_VERIFY>>(level, own_keys, count, job_words, words, keys, framed,
                                            payload);
  split_inputs(level, own_keys, count, keys, framed, payload, rho, packed_t1, packed_z,
               challenge_requests, claimed, hints, hash_jobs, keys_to_hash, messages, statuses);
  expand_matrix_by_rows(level, keys_in_all, rho, even_rows, odd_rows);
  serve_shake256<128>(challenge_requests, challenge_words);
  sample_challenges(level, count, challenge_words, challenges);
  unpack_vectors(level, own_keys, count, packed_t1, packed_z, challenges, vectors, z_is_short);
  ntt_forward(false, vectors, transforms);
  multiply_responses(level, own_keys, count, even_rows, odd_rows, transforms, products);
  ntt_inverse(false, products, w);
  apply_hints(level, count, hints, w, w1, hints_decode);
  queue_hash_inputs(level, own_keys, count, hash_jobs, keys_to_hash, messages, w1, announced,
                    queued);
  hash_in_turn(level, own_keys, count, announced, queued, computed);
  judge_signatures(level, count, statuses, z_is_short, hints_decode, claimed, computed, records);
  write_records<JobRules<JOB_VERIFY>>(level, count, records, results);
}

} // namespace mldsa

#endif
