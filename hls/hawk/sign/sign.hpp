// Signing: a batch of jobs under one encoded secret key.
//
//   read ─┬─ key ──────────┬─ sequence the passes ─ order ─ write
//         └─ jobs ─ frame ─┘
#ifndef PQFPGA_HAWK_SIGN_SIGN_HPP
#define PQFPGA_HAWK_SIGN_SIGN_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/bus.hpp"
#include "common/flush.hpp"
#include "common/jobs.hpp"
#include "common/results.hpp"
#include "hawk/jobs.hpp"
#include "hawk/params.hpp"
#include "hawk/sign/order.hpp"
#include "hawk/sign/sequence.hpp"

namespace hawk {

//   out  key_out    the secret key, a word a cycle; a flush
//   out  jobs_out   `job_words`, one a cycle
inline void read_key_and_jobs(uint32_t logn, const uint64_t *key, const uint64_t *jobs,
                              uint32_t job_words, WordStream &key_out, WordStream &jobs_out) {
#pragma HLS inline off
  read_words(key, secret_key_words(logn), key_out);
  flush(key_out);
  read_words(jobs, job_words, jobs_out);
}

// The arguments have passed the checks of the top function.
inline void sign_batch(const uint64_t *jobs, uint64_t *results, uint32_t logn, uint16_t count,
                       uint32_t job_words, const uint64_t *key) {
#pragma HLS inline off
#pragma HLS dataflow
  WordStream encoded("encoded");
  WordStream words("words");
  hls::stream<Job> framed("framed");
  WordStream payload("payload");
  WordStream numbered("numbered");
  WordStream records("records");

  read_key_and_jobs(logn, key, jobs, job_words, encoded, words);
  frame_jobs<JobRules<JOB_SIGN>>(logn, count, job_words, words, framed, payload);
  sequence_passes(logn, count, encoded, framed, payload, numbered);
  order_records(logn, count, numbered, records);
  write_records<JobRules<JOB_SIGN>>(logn, count, records, results);
}

} // namespace hawk

#endif
