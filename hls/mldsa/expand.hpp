// Expanding a secret key: all that signing computes from the key alone, which is A and the
// transforms of s1, s2 and t0.
#ifndef PQFPGA_MLDSA_EXPAND_HPP
#define PQFPGA_MLDSA_EXPAND_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/bus.hpp"
#include "common/countdown.hpp"
#include "mldsa/jobs.hpp"
#include "mldsa/ntt.hpp"
#include "mldsa/packing.hpp"
#include "mldsa/params.hpp"
#include "mldsa/rejection.hpp"

namespace mldsa {

inline void split_keys(uint32_t level, uint16_t count, hls::stream<Job> &jobs, WordStream &payload,
                       hls::stream<uint8_t> &statuses, WordStream &rho, WordStream &heads,
                       WordStream &packed) {
each_key:
  for (uint16_t key = 0; key != count; key++) {
#pragma HLS pipeline off
    const Job job = jobs.read();
    statuses.write(job.status);
  each_word:
    for (uint16_t i = 0; i != secret_key_bytes(level) / 8; i++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
      const uint64_t word = read_payload(job, payload);
      if (i < SEED_WORDS) {
        rho.write(word);
      }
      if (i < KEY_HEAD_WORDS) {
        heads.write(word);
      } else {
        packed.write(word);
      }
    }
  }
}

inline void unpack_keys(uint32_t level, uint16_t count, WordStream &packed, PairStream &out,
                        hls::stream<bool> &in_range) {
each_key:
  for (Countdown keys(count); keys.any(); keys.step()) {
#pragma HLS pipeline off
    in_range.write(unpack_secrets(level, packed, out));
  }
  end_vectors(out);
}

inline void assemble_expanded(uint32_t level, uint16_t count, hls::stream<uint8_t> &statuses,
                              hls::stream<bool> &in_range, WordStream &heads, PairStream &secrets,
                              PairStream &even, PairStream &odd, WordStream &records) {
each_key:
  for (uint16_t key = 0; key != count; key++) {
#pragma HLS pipeline off
    const uint8_t status = statuses.read();
    const bool wanted = status == STATUS_OK;
    records.write(wanted ? EXPANDED_TAG | (level & 0xff) : 0);
    copy_words(heads, KEY_HEAD_WORDS, records);
    secrets.read();
  transforms:
    for (uint16_t i = 0; i != secret_polynomials(level) * PAIRS; i++) {
#pragma HLS pipeline II = 1
      const uint64_t word = narrow<TRANSFORM_BITS>(secrets.read()).packed();
      records.write(wanted ? word : 0);
    }
    uint8_t verdict = STATUS_OK;
  matrix:
    for (uint16_t i = 0; i != entries(level) * PAIRS; i++) {
#pragma HLS pipeline II = 1
      // Outside a loop, Vitis would be free to wait for this before the secrets have been taken.
      if (i == 0) {
        verdict = in_range.read() ? STATUS_OK : STATUS_KEY_COEFFICIENT;
      }
      const uint64_t word = read_entry(i, even, odd).packed();
      records.write(wanted ? word : 0);
    }
    records.write(status_word(wanted ? verdict : status, expanded_key_bytes(level)));
  }
  secrets.read();
}

// The arguments have passed check_call.
inline void expand_batch(const uint64_t *jobs, uint64_t *results, uint32_t level, uint16_t count,
                         uint32_t job_words) {
#pragma HLS inline off
#pragma HLS dataflow
  WordStream words("words");
  hls::stream<Job> framed("framed");
  WordStream payload("payload");
  hls::stream<uint8_t> statuses("statuses");
  hls::stream<bool> in_range("in_range");
  WordStream rho("rho");
  WordStream heads("heads");
  WordStream packed("packed");
  PairStream secrets("secrets");
  PairStream transforms("transforms");
  PairStream even("even");
#pragma HLS stream variable = even depth = 512
  PairStream odd("odd");
#pragma HLS stream variable = odd depth = 512
  WordStream records("records");

  read_words(jobs, job_words, words);
  frame_jobs<JobRules<JOB_EXPAND>>(level, count, job_words, words, framed, payload);
  split_keys(level, count, framed, payload, statuses, rho, heads, packed);
  expand_matrix(level, count, rho, even, odd);
  unpack_keys(level, count, packed, secrets, in_range);
  ntt_forward(true, secrets, transforms);
  assemble_expanded(level, count, statuses, in_range, heads, transforms, even, odd, records);
  write_records<JOB_EXPAND>(level, count, records, results);
}

} // namespace mldsa

#endif
