// Expands a batch of secret keys: all of Keygen that follows NTRUGen, but for the public key.
// docs/internals/kernels/expand.md draws the processes.
#ifndef PQFPGA_FALCON_EXPAND_HPP
#define PQFPGA_FALCON_EXPAND_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/bus.hpp"
#include "common/expanded_key.hpp"
#include "common/flush.hpp"
#include "falcon/expand/basis.hpp"
#include "falcon/expand/gram_matrix.hpp"
#include "falcon/expand/ldl_tree.hpp"
#include "falcon/expand/streamed_g.hpp"
#include "falcon/jobs.hpp"
#include "falcon/ntt.hpp"
#include "falcon/recompute_g.hpp"
#include "falcon/secret_key.hpp"

namespace falcon {

// All the floating-point loops are in this one module, where they share their operators.
//   in   decoded          f, g and F, n/2 pairs each, one a cycle; a flush
//   in   big_g            n/2 pairs, one a cycle; a flush
//   in   after_division   one status
//   out  verdict          the key's final status, before any word
//   out  words            the (logn + 5) n that follow the tag of an expanded key, one a cycle; a
//                         flush
inline void compute_key(uint32_t logn, SmallStream &decoded, SmallStream &big_g,
                        StatusStream &after_division, StatusStream &verdict, WordStream &words) {
#pragma HLS inline off
  static Basis basis;
#pragma HLS array_partition variable = basis type = complete dim = 1
#pragma HLS array_partition variable = basis type = complete dim = 2
#pragma HLS bind_storage variable = basis type = ram_s2p impl = bram
  static TreeLevels levels;
#pragma HLS bind_storage variable = levels type = ram_s2p impl = bram
  static LeafPairs leaves;
#pragma HLS bind_storage variable = leaves type = ram_s2p impl = bram
  transform_basis(decoded, big_g, basis, logn);
check_then_write:
  for (uint8_t sweep = 0; sweep != 2; sweep++) {
#pragma HLS pipeline off
    const bool only_checks = sweep == 0;
    const bool satisfied = sweep_basis(only_checks, basis, levels, words, logn);
    if (only_checks) {
      verdict.write(first_fault(after_division.read(), !satisfied, STATUS_KEY_EQUATION));
    }
  }
  factor_levels(levels, leaves, words, logn);
  write_leaves(levels, leaves, words, logn);
  drop_flush(decoded);
  drop_flush(big_g);
  flush(words);
}

// Writes one record, at word `first`. The verdict comes before the first word of the key, so no
// part of a refused key reaches memory.
//   in   verdict     one status
//   in   key_words   (logn + 5) n, one a cycle; a flush
inline void write_expanded_key(uint32_t logn, StatusStream &verdict, WordStream &key_words,
                               uint64_t *results, uint32_t first) {
#pragma HLS inline off
  ExpandedRecord record(expanded_tag(logn), expanded_key_bytes(logn), verdict.read());
  uint64_t *place = results + first;
write_loop:
  for (uint32_t i = 0; i < JobRules<JOB_EXPAND>::record_words(logn); i++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_tripcount min = 7171 max = 15363
    place[i] = record.next(key_words);
  }
  drop_flush(key_words);
}

inline void expand_key(uint32_t logn, uint8_t job_status, WordStream &payload, uint64_t *results,
                       uint32_t first) {
#pragma HLS inline off
#pragma HLS dataflow
  NttStream residues("residues");
  NttStream factors("factors");
  SmallStream decoded("decoded");
  SmallStream big_g("big_g");
  WordStream key_words("key_words");
  StatusStream after_decoding("after_decoding");
  StatusStream after_division("after_division");
  StatusStream verdict("verdict");

  decode_secret_key(logn, job_status, payload, residues, decoded, after_decoding);
  ntt_forward(logn, STORED_POLYNOMIALS + 1, residues, factors);
#if PQFPGA_EXPAND_BUTTERFLIES == 2
  stream_big_g(logn, factors, after_decoding, big_g, after_division);
#else
  recompute_big_g(logn, factors, after_decoding, big_g, after_division);
#endif
  compute_key(logn, decoded, big_g, after_division, verdict, key_words);
  write_expanded_key(logn, verdict, key_words, results, first);
}

// Keys go one at a time, so that none can leave anything behind for the next.
//   in   jobs      `count` headers
//   in   payload   the secret key of each accepted job, a coefficient a cycle; a flush
inline void expand_jobs(uint32_t logn, uint32_t count, hls::stream<Job> &jobs, WordStream &payload,
                        uint64_t *results) {
#pragma HLS inline off
  uint32_t first = 0;
job_loop:
  for (uint32_t index = 0; index < batch_size(count); index++) {
#pragma HLS pipeline off
#pragma HLS loop_tripcount min = 1 max = 1
    const Job job = jobs.read();
    expand_key(logn, job.status, payload, results, first);
    first += JobRules<JOB_EXPAND>::record_words(logn);
  }
  drop_flush(payload);
}

// The arguments have passed check_call.
inline void expand_batch(const uint64_t *records, uint64_t *results, uint32_t logn, uint32_t count,
                         uint32_t job_words) {
#pragma HLS inline off
#pragma HLS dataflow
  WordStream words("words");
  WordStream payload("payload");
  hls::stream<Job> jobs("jobs");

  read_words(records, job_words, words);
  frame_jobs<JobRules<JOB_EXPAND>>(logn, count, job_words, words, jobs, payload);
  expand_jobs(logn, count, jobs, payload, results);
}

} // namespace falcon

#endif
