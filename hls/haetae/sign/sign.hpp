// Signing: a batch of jobs under one encoded secret key.
//
//                         ┌─ s1, s2 ───────────────────────┐
//                         ├─ t ──────────────────┐         │
//   read ─┬─ key ─ split ─┴─ hash ─┬─ sample a, G ─ B ─────┼─ sequence the passes ─ write
//         └─ jobs ─ frame ───┘     └─ lambda, mu ──────────┘
#ifndef PQFPGA_HAETAE_SIGN_SIGN_HPP
#define PQFPGA_HAETAE_SIGN_SIGN_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/bus.hpp"
#include "common/countdown.hpp"
#include "common/flush.hpp"
#include "common/jobs.hpp"
#include "haetae/jobs.hpp"
#include "haetae/matrix.hpp"
#include "haetae/sign/hashes.hpp"
#include "haetae/sign/records.hpp"
#include "haetae/sign/sequence.hpp"
#include "haetae/uniform.hpp"

namespace haetae {

// t waits for a, which follows the first job's hashes. So progress needs all of it.
constexpr uint32_t T_DEPTH = t_words(5);

//   out  key_out    the secret key, a word a cycle; a flush
//   out  jobs_out   `job_words`, one a cycle
inline void read_key_and_jobs(uint32_t mode, const uint64_t *key, const uint64_t *jobs,
                              uint32_t job_words, WordStream &key_out, WordStream &jobs_out) {
#pragma HLS inline off
  read_words(key, secret_key_bytes(mode) / 8, key_out);
  flush(key_out);
  read_words(jobs, job_words, jobs_out);
}

//   in   key       the secret key, a word a cycle; a flush
//   out  to_hash   the public key and kappa; a flush
//   out  t         t_words
//   out  secret    s1 and s2; a flush
inline void split_secret_key(uint32_t mode, WordStream &key, WordStream &to_hash, WordStream &t,
                             WordStream &secret) {
#pragma HLS inline off
  Countdown in_rho(SEED_WORDS);
  Countdown in_public_key(public_key_bytes(mode) / 8);
  Countdown before_kappa(secret_key_bytes(mode) / 8 - SEED_WORDS);
each_word:
  for (Countdown left(secret_key_bytes(mode) / 8 + DEFAULT_DEPTH); left.any(); left.step()) {
#pragma HLS pipeline II = 1
    const uint64_t word = key.read();
    if (in_public_key.any() || !before_kappa.any()) {
      to_hash.write(word);
    } else {
      secret.write(word);
    }
    if (in_public_key.any() && !in_rho.any()) {
      t.write(word);
    }
    in_rho.step();
    in_public_key.step();
    before_kappa.step();
  }
  flush(secret, SECRET_DEPTH);
}

//   in   t, uniform   t_words; a and G, a pair a cycle
//   out  out          B column by column, the first as unpack_first_column gives it
inline void join_columns(uint32_t mode, WordStream &t, PairStream &uniform, PairStream &out) {
#pragma HLS inline off
  unpack_first_column(mode, t, uniform, out);
other_columns:
  for (Countdown left(g_entries(mode) * PAIRS); left.any(); left.step()) {
#pragma HLS pipeline II = 1
    out.write(fits<CANONICAL_BITS>(uniform.read()));
  }
}

//   in   in        that of join_columns
//   out  column    the a_rows polynomials that need a transform
//   out  entries   the others
inline void part_columns(uint32_t mode, PairStream &in, PairStream &column, PairStream &entries) {
#pragma HLS inline off
  Countdown in_column(a_rows(mode) * PAIRS);
each_pair:
  for (Countdown left((rows(mode) + g_entries(mode)) * PAIRS); left.any(); left.step()) {
#pragma HLS pipeline II = 1
    const Pair pair = fits_signed<NARROW_BITS>(in.read());
    if (in_column.any()) {
      column.write(pair);
    } else {
      entries.write(pair);
    }
    in_column.step();
  }
}

// The arguments have passed the checks of the top function.
inline void sign_batch(const uint64_t *jobs, uint64_t *results, uint32_t mode, uint16_t count,
                       uint32_t job_words, const uint64_t *key) {
#pragma HLS inline off
#pragma HLS dataflow
  WordStream key_words("key_words");
  WordStream words("words");
  WordStream hash_key("hash_key");
  // See T_DEPTH.
  WordStream t("t");
#pragma HLS stream variable = t depth = T_DEPTH
  // See SECRET_DEPTH.
  WordStream secret("secret");
#pragma HLS stream variable = secret depth = SECRET_DEPTH
  hls::stream<Job> framed("framed");
  WordStream payload("payload");
  // It takes a block's groups as they are squeezed.
  GroupStream groups("groups");
#pragma HLS stream variable = groups depth = 8
  // See SLOW_DEPTH.
  WordStream job_seeds("job_seeds");
#pragma HLS stream variable = job_seeds depth = SLOW_DEPTH
  // See PACED_DEPTH.
  PairStream uniform("uniform");
#pragma HLS stream variable = uniform depth = PACED_DEPTH
  // See PACED_DEPTH.
  PairStream joined("joined");
#pragma HLS stream variable = joined depth = PACED_DEPTH
  // See SLOW_DEPTH.
  PairStream column("column");
#pragma HLS stream variable = column depth = SLOW_DEPTH
  // See PACED_DEPTH.
  PairStream entries("entries");
#pragma HLS stream variable = entries depth = PACED_DEPTH
  WordStream records("records");

  read_key_and_jobs(mode, key, jobs, job_words, key_words, words);
  split_secret_key(mode, key_words, hash_key, t, secret);
  frame_jobs<JobRules<JOB_SIGN>>(mode, count, job_words, words, framed, payload);
  hash_inputs(mode, count, hash_key, framed, payload, groups, job_seeds);
  sample_uniform(mode, 1, groups, uniform);
  join_columns(mode, t, uniform, joined);
  part_columns(mode, joined, column, entries);
  sequence_passes(mode, count, column, entries, secret, job_seeds, records);
  place_records(mode, count, records, results);
}

} // namespace haetae

#endif
