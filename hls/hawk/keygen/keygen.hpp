// Makes a batch of key pairs from their seeds. docs/internals/kernels/hawk.md describes the search.
#ifndef PQFPGA_HAWK_KEYGEN_HPP
#define PQFPGA_HAWK_KEYGEN_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/bus.hpp"
#include "common/countdown.hpp"
#include "common/declassify.hpp"
#include "common/flush.hpp"
#include "common/jobs.hpp"
#include "common/record_bursts.hpp"
#include "common/results.hpp"
#include "hawk/jobs.hpp"
#include "hawk/keygen/candidates.hpp"
#include "hawk/keygen/invertibility.hpp"
#include "hawk/keygen/key_pair.hpp"
#include "hawk/keygen/solver/solver.hpp"
#include "hawk/keygen/sponge.hpp"
#include "hawk/keygen/text.hpp"

namespace hawk {

// Every test of the candidate whose streams have been drawn. One that passes leaves its public key.
// A rinse has only zeros, which fail, but goes to the solver all the same.
inline bool test_candidate(uint32_t logn, bool rinses, Text &text, Residues &modulo_p1,
                           Residues &modulo_p2) {
#pragma HLS inline off
  using solver::solver_tower;
  using solver::solver_work;
  // Declassified, here and below: a candidate that fails is discarded, and the key passes all.
  bool passes = declassified(has_odd_sums(logn, text));
  if (passes) {
    passes = declassified(load_candidate(logn, text, solver_tower, solver_work));
  }
  if (passes || rinses) {
    passes = solver::solve_ntru(logn, rinses);
  }
  if (passes) {
    passes = declassified(is_invertible(logn, solver_work, modulo_p1, modulo_p2));
  }
  if (passes) {
    passes = encode_public_key(logn, solver_work, text);
  }
  return passes;
}

// Leaves the keys of the seed's first candidate that passes, if there is one within the bound.
//
// The sponge has one call site, so each trip begins with a hash. The last is that of the public
// key. A search that `rinses` follows the wipe: it takes zeros through the sponge, the solver and
// the secret key's encoder.
inline bool find_key(uint32_t logn, bool rinses, uint16_t seed_words, Text &text,
                     Residues &modulo_p1, Residues &modulo_p2) {
#pragma HLS inline off
  static_assert(MAX_CANDIDATES * kgseed_words(MAX_LOGN) + STREAM_WORDS < 1U << 16,
                "streamed_words would overflow");
  uint16_t unit_place = SEED_PLACE;
  uint16_t units_end = SEED_PLACE + seed_words;
  uint16_t streamed_words = 0;
  uint16_t untried = rinses ? 0 : MAX_CANDIDATES;
  bool found = false;
  bool ends = false;
each_hash:
  while (!ends) {
#pragma HLS pipeline off
#pragma HLS loop_tripcount min = 1 max = 8365 avg = 20
    ends = found || untried == 0;
    const bool refills = unit_place == units_end;
    TextHash hash = candidate_hash(logn, unit_place);
    if (ends) {
      hash = public_key_hash(logn);
    } else if (refills) {
      hash = stream_hash(seed_words, streamed_words);
    }
    // A rinse leaves the memories zeros.
    hash.answer_words = rinses ? 0 : hash.answer_words;
    run_hash(hash, text);

    if (!ends && refills) {
      unit_place = STREAM_PLACE;
      units_end = STREAM_PLACE + STREAM_WORDS;
      streamed_words += STREAM_WORDS;
    } else if (!ends || rinses) {
      found = test_candidate(logn, rinses, text, modulo_p1, modulo_p2);
      if (found || rinses) {
        encode_secret_key(logn, unit_place, solver::solver_work, text);
      }
      unit_place += kgseed_words(logn);
      untried--;
    }
  }
  return found;
}

inline void keep_seed(uint16_t words, WordStream &seeds, Text &text) {
#pragma HLS inline
  uint16_t place = SEED_PLACE;
keep_seed:
  for (Countdown rest(words); rest.any(); rest.step()) {
#pragma HLS pipeline II = 1
    text[place % TEXT_WORDS] = seeds.read();
    place++;
  }
}

// Zeros stand for the keys unless the status is STATUS_OK.
inline void give_record(uint32_t logn, uint8_t status, const Text &text, WordStream &records) {
#pragma HLS inline
  uint16_t place = KEYS_PLACE;
give_keys:
  for (Countdown rest(public_words(logn) + secret_key_words(logn)); rest.any(); rest.step()) {
#pragma HLS pipeline II = 1
    const uint64_t word = text[place % TEXT_WORDS];
    records.write(status == STATUS_OK ? word : 0);
    place++;
  }
  records.write(status_word(status, 8 * public_words(logn) + secret_key_bytes(logn)));
}

inline void wipe_memories(Text &text, Residues &modulo_p1, Residues &modulo_p2) {
#pragma HLS inline
wipe:
  for (uint32_t row = 0; row < ntru::ROWS; row++) {
#pragma HLS pipeline II = 1
    solver::wipe_solver_row(row);
    text[row % TEXT_WORDS] = 0;
    modulo_p1[row % MAX_N] = 0;
    modulo_p2[row % MAX_N] = 0;
  }
}

// Gives a record for each job, a refused one too. The search has one call site, so one more trip
// wipes and rinses.
//   in   jobs      `count` headers
//   in   seeds     the seed of each accepted job, a word a cycle; a flush
//   out  records   one for each job after its search, a word a cycle; a flush
inline void generate_keys(uint32_t logn, uint32_t count, hls::stream<Job> &jobs, WordStream &seeds,
                          WordStream &records) {
#pragma HLS inline off
  static Text text;
  static Residues modulo_p1;
#pragma HLS bind_storage variable = modulo_p1 type = ram_s2p
  static Residues modulo_p2;
#pragma HLS bind_storage variable = modulo_p2 type = ram_s2p

each_job:
  for (uint16_t index = 0; index != batch_size(count) + 1; index++) {
#pragma HLS pipeline off
    const bool rinses = index == batch_size(count);
    Job job = {};
    if (rinses) {
      wipe_memories(text, modulo_p1, modulo_p2);
    } else {
      job = jobs.read();
    }
    uint8_t status = job.status;
    const uint16_t seed_words = status == STATUS_OK ? fits<11>(job.blob_bytes / 8) : 0;
    keep_seed(seed_words, seeds, text);
    if (status == STATUS_OK || rinses) {
      const bool found = find_key(logn, rinses, seed_words, text, modulo_p1, modulo_p2);
      status = found ? STATUS_OK : STATUS_KEYGEN_EXHAUSTED;
    }
    if (!rinses) {
      give_record(logn, status, text, records);
    }
  }
  drop_flush(seeds);
  flush(records);
}

//   in   records   `count`, at most a word a cycle; a flush
inline void write_key_records(uint32_t logn, uint32_t count, WordStream &records,
                              uint64_t *results) {
#pragma HLS inline off
  write_each_record(count, JobRules<JOB_KEYGEN>::record_words(logn), records, results);
}

// The arguments have passed check_call.
inline void keygen_batch(const uint64_t *jobs, uint64_t *results, uint32_t logn, uint32_t count,
                         uint32_t job_words) {
#pragma HLS inline off
#pragma HLS dataflow
  WordStream words("words");
  hls::stream<Job> framed("framed");
  WordStream seeds("seeds");
  WordStream records("records");

  read_words(jobs, job_words, words);
  frame_jobs<JobRules<JOB_KEYGEN>>(logn, count, job_words, words, framed, seeds);
  generate_keys(logn, count, framed, seeds, records);
  write_key_records(logn, count, records, results);
}

} // namespace hawk

#endif
