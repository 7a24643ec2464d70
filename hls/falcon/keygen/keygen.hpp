// Makes a batch of key pairs from their seeds. docs/internals/kernels/keygen.md describes the
// search.
#ifndef PQFPGA_FALCON_KEYGEN_HPP
#define PQFPGA_FALCON_KEYGEN_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/bus.hpp"
#include "common/declassify.hpp"
#include "common/flush.hpp"
#include "common/record_bursts.hpp"
#include "common/results.hpp"
#include "common/round_dataflow.hpp"
#include "falcon/jobs.hpp"
#include "falcon/keygen/candidates.hpp"
#include "falcon/keygen/key_pair.hpp"
#include "falcon/keygen/solver/solver.hpp"

// No seed is known to reach the real bound, so a test of exhaustion lowers it.
#ifndef PQFPGA_KEYGEN_CANDIDATES
#define PQFPGA_KEYGEN_CANDIDATES falcon::MAX_KEYGEN_CANDIDATES
#endif

namespace falcon {

// The tests that follow the cheap ones: the orthogonalised norm, that f is invertible, and the
// solver. The cheapest come first.
inline void examine_candidate(uint32_t logn, bool small, const int8_t f[MAX_N],
                              const int8_t g[MAX_N], int8_t big_f[MAX_N], ResidueBanks &h,
                              bool &passes) {
#pragma HLS inline off
  SolverGoal goal = GOAL_SCREEN;
  uint32_t outcome = SOLVER_NORM_FAILS;
  bool goes_on = small;
goal_loop:
  while (goes_on) {
#pragma HLS pipeline off
#pragma HLS loop_tripcount min = 0 max = 2
    outcome = solve_ntru(logn, goal, f, g, big_f);
    bool invertible = false;
    if (outcome == SOLVER_NORM_PASSES) {
      derive_public_key(logn, f, g, h, invertible);
    }
    // Declassified, here and below: a candidate that fails is discarded, and the key passes all.
    goes_on = declassified(invertible);
    goal = GOAL_SOLVE;
  }
  passes = outcome == SOLVER_SOLVED;
}

inline void draw_candidate(uint32_t logn, CandidateSource &source, Candidate &candidate) {
#pragma HLS inline off
  candidate = source.next(logn);
}

// No candidate depends on the tests of another, so the next is drawn while (f, g) is examined.
inline void draw_and_examine(uint32_t logn, CandidateSource &source, Candidate &next, bool small,
                             const int8_t f[MAX_N], const int8_t g[MAX_N], int8_t big_f[MAX_N],
                             ResidueBanks &h, bool &passes) {
#pragma HLS inline off
#if PQFPGA_ROUND_DATAFLOW
#pragma HLS dataflow
#endif
  draw_candidate(logn, source, next);
  examine_candidate(logn, small, f, g, big_f, h, passes);
}

// NTRUGen: finds the seed's first candidate that passes every test, if there is one within the
// bound.
inline bool find_key(uint32_t logn, int8_t f[MAX_N], int8_t g[MAX_N], int8_t big_f[MAX_N],
                     ResidueBanks &h) {
#pragma HLS inline off
  CandidateSource source;
  Candidate candidate = {{0, 0}, {0, 0}, false}; // the first trip only draws
  bool found = false;
candidate_loop:
  for (uint16_t drawn = 0; drawn <= PQFPGA_KEYGEN_CANDIDATES && !found; drawn++) {
#pragma HLS pipeline off
#pragma HLS loop_tripcount min = 2 max = 100 avg = 16
    const bool small = declassified(candidate.small);
    if (small) {
      fetch_candidate(logn, candidate, f, g);
    }
    draw_and_examine(logn, source, candidate, small, f, g, big_f, h, found);
  }
  return found;
}

// Gives a record for each job, a refused one too.
//   in   jobs      `count` headers
//   in   seeds     the seed of each accepted job, a word a cycle; a flush
//   out  records   one for each job after its search, a coefficient a cycle; a flush
inline void generate_keys(uint32_t logn, uint32_t count, hls::stream<Job> &jobs, WordStream &seeds,
                          WordStream &records) {
#pragma HLS inline off
  static int8_t key_f[MAX_N];
  static int8_t key_g[MAX_N];
  static int8_t key_big_f[MAX_N];
  static ResidueBanks key_h;
#pragma HLS array_partition variable = key_h type = complete dim = 1
#pragma HLS bind_storage variable = key_h type = ram_s2p

job_loop:
  for (uint16_t index = 0; index != batch_size(count); index++) {
#pragma HLS pipeline off
#pragma HLS loop_tripcount min = 1 max = 1
    const Job job = jobs.read();
    uint8_t status = job.status;
    // A blank call's job is refused too. But it searches from the empty seed, since the NTT's
    // stages clear their own RAMs as they end.
    const bool is_blank = index == 0 && job.blob_bytes == 0;
    if (status == STATUS_OK || is_blank) {
      seed_coefficients(seeds, job.blob_bytes);
      const bool found = find_key(logn, key_f, key_g, key_big_f, key_h);
      status = found || is_blank ? status : uint8_t{STATUS_KEYGEN_EXHAUSTED};
    }
    encode_public_key(logn, status == STATUS_OK, key_h, records);
    encode_secret_key(logn, status == STATUS_OK, key_f, key_g, key_big_f, records);
    records.write(status_word(status, by_degree(logn, KEY_PAIR_BYTES_512, KEY_PAIR_BYTES_1024)));
  }

  static_assert(RING_SIZE == solver::ROWS, "one loop clears both");
wipe_loop:
  for (uint32_t row = 0; row < RING_SIZE; row++) {
#pragma HLS pipeline II = 1
    wipe_coefficients_row(row);
    wipe_solver_row(row);
    const uint32_t i = row % MAX_N;
    key_f[i] = 0;
    key_g[i] = 0;
    key_big_f[i] = 0;
    key_h[0][i / 2] = 0;
    key_h[1][i / 2] = 0;
  }
  drop_flush(seeds);
  flush(records);
}

//   in   records   `count`, at most a word a cycle; a flush
inline void write_key_records(uint32_t logn, uint32_t count, WordStream &records,
                              uint64_t *results) {
#pragma HLS inline off
  const uint32_t words = JobRules<JOB_KEYGEN>::record_words(logn);
  write_each_record(count, words, records, results);
}

// The arguments have passed check_call.
inline void keygen_batch(const uint64_t *job_records, uint64_t *results, uint32_t logn,
                         uint32_t count, uint32_t job_words) {
#pragma HLS inline off
#pragma HLS dataflow
  WordStream words("words");
  WordStream seeds("seeds");
  WordStream records("records");
  hls::stream<Job> jobs("jobs");

  read_words(job_records, job_words, words);
  frame_jobs<JobRules<JOB_KEYGEN>>(logn, count, job_words, words, jobs, seeds);
  generate_keys(logn, count, jobs, seeds, records);
  write_key_records(logn, count, records, results);
}

} // namespace falcon

#endif
