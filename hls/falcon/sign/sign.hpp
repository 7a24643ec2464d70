// Sign, as a dataflow pipeline of reading, framing, hashing, signing and writing.
#ifndef PQFPGA_FALCON_SIGN_HPP
#define PQFPGA_FALCON_SIGN_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/bus.hpp"
#include "common/flush.hpp"
#include "common/registers.hpp"
#include "common/results.hpp"
#include "common/round_dataflow.hpp"
#include "falcon/hash_to_point.hpp"
#include "falcon/interface.hpp"
#include "falcon/jobs.hpp"
#include "falcon/sign/attempt.hpp"
#include "falcon/sign/key_feed.hpp"
#include "falcon/sign/key_reader.hpp"
#include "falcon/sign/sampler/sampler.hpp"
#include "falcon/sign/signature_encoder.hpp"
#include "falcon/sign/signing_key.hpp"
#include "falcon/sign/ways.hpp"

namespace falcon {

// The likeliest cause of another attempt is a padded Falcon-1024 signature that is too long, about
// once in 2^10. A sound key therefore runs out about once in 2^160 signatures.
constexpr uint32_t MAX_ATTEMPTS = 16;
constexpr uint32_t RANDOM_WORDS = MAX_ATTEMPTS * SAMPLER_SEED_WORDS;
constexpr uint32_t SEED_ROW = 128; // RANDOM_WORDS, up to a power of two
static_assert(RANDOM_WORDS <= SEED_ROW, "a row holds the seeds of all attempts");

// Not a Status: the verdict on an attempt that is to be repeated.
constexpr uint8_t TRY_AGAIN = 0;

inline uint8_t judge_attempt(uint32_t logn, uint8_t format, bool sampled, const Attempt &attempt) {
#pragma HLS inline
  if (!sampled) {
    return STATUS_SIGN_EXHAUSTED;
  }
  if (!attempt.is_short) {
    return TRY_AGAIN;
  }
  if (format == FORMAT_PADDED) {
    const bool has_room = detached_bytes(attempt.payload_bits) <= padded_signature_bytes(logn);
    return attempt.encodable && has_room ? static_cast<uint8_t>(STATUS_OK) : TRY_AGAIN;
  }
  return attempt.encodable ? STATUS_OK : STATUS_SIGN_UNENCODABLE;
}

inline uint16_t signature_bytes(uint32_t logn, uint8_t format, uint16_t payload_bits) {
#pragma HLS inline
  const uint32_t fixed =
      format == FORMAT_CT ? ct_signature_bytes(logn) : padded_signature_bytes(logn);
  return static_cast<uint16_t>(format == FORMAT_COMPRESSED ? detached_bytes(payload_bits) : fixed);
}

// What is known of a job's record.
struct Result {
  uint8_t status;
  uint8_t format;
  uint16_t payload_bits;
};

// Takes all that hash_jobs gives for one job, as number `job` of its group.
inline Job receive_job(uint32_t logn, uint32_t job, WordStream &random,
                       hls::stream<int16_t> &coefficients, hls::stream<Job> &jobs,
                       uint64_t seeds[WAYS][SEED_ROW], uint64_t nonces[WAYS][NONCE_ROW],
                       Points &points) {
#pragma HLS inline
receive_seeds:
  for (uint32_t i = 0; i < RANDOM_WORDS; i++) {
#pragma HLS pipeline II = 1
    seeds[job][i] = random.read();
  }
receive_nonce:
  for (uint32_t i = 0; i < NONCE_WORDS; i++) {
#pragma HLS pipeline II = 1
    nonces[job][i] = random.read();
  }
  const uint32_t half = degree(logn) / 2;
receive_point:
  for (uint32_t i = 0; i < degree(logn); i++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_tripcount min = 512 max = 1024
    points[i < half ? 0 : 1][job][i & (half - 1)] = static_cast<uint16_t>(coefficients.read());
  }
  return jobs.read();
}

// Attempts the `pending` jobs of a group until each has a status other than TRY_AGAIN, or the
// attempts run out. They take the lowest ways, so that a lone retry runs as fast as a lone job.
//
// A key with a wrong tag is zeros, and every way attempts the first job. That fails at the first
// leaf, and so runs the wipes of all ways. A key that is known to be damaged makes no attempt.
inline void sign_group(uint32_t logn, WayMask pending, const uint64_t seeds[WAYS][SEED_ROW],
                       const Points &points, KeyStream &feed, KeyIntake &intake,
                       SlotPair key[KEY_PAIRS], ShortVectors &s2, Result results[WAYS]) {
#pragma HLS inline
  uint8_t job_of[WAYS];
#pragma HLS bind_storage variable = job_of type = ram_2p impl = lutram
  clear_registers(job_of); // an idle side of the transform reads one more than `ways`
  Attempt attempts[WAYS];
  if (pending == 0) {
    take_key(0, feed, key, intake); // as an attempt would
  }
  const bool is_blank = intake.status == STATUS_KEY_HEADER;
  pending = is_blank ? EVERY_WAY : intake.status == STATUS_OK ? pending : 0;

each_attempt:
  for (uint32_t first = 0; first < RANDOM_WORDS && pending != 0; first += SAMPLER_SEED_WORDS) {
#pragma HLS pipeline off
#pragma HLS loop_tripcount min = 1 max = MAX_ATTEMPTS avg = 1
    uint32_t ways = 0;
  assign_ways:
    do {
#pragma HLS pipeline off
#pragma HLS loop_tripcount min = 1 max = WAYS
      const uint32_t job = is_blank ? 0 : lowest_way(pending);
      job_of[ways % WAYS] = static_cast<uint8_t>(job);
      sampler_seed(ways % WAYS, &seeds[job][first]);
      ways = way_count(ways + 1);
      pending = without_lowest(pending);
    } while (pending != 0);

    const WayMask failed =
        attempt_signatures<NoObserver>(logn, ways, job_of, points, feed, intake, key, s2, attempts);

    uint32_t way = 0;
  judge_attempts:
    do {
#pragma HLS pipeline off
      const uint32_t job = job_of[way] % WAYS;
      const bool sampled = (failed & way_bit(way)) == 0;
      const uint8_t status = judge_attempt(logn, results[job].format, sampled, attempts[way]);
      results[job].status = status;
      results[job].payload_bits = attempts[way].payload_bits;
      pending |= way_bit(job, status == TRY_AGAIN && intake.status == STATUS_OK);
    } while (++way < way_count(ways));
  }
}

// The size of the next group, when so many jobs remain.
inline uint32_t group_size(uint32_t jobs) {
#pragma HLS inline
  return way_count(jobs < WAYS ? jobs : WAYS);
}

inline void wipe_group(uint32_t logn, uint32_t size, uint64_t seeds[WAYS][SEED_ROW],
                       ShortVectors &s2) {
#pragma HLS inline
  static_assert(SEED_ROW <= MAX_SLOTS / 2, "the loop must cover the seeds at either degree");
  uint32_t job = 0;
wipe_jobs:
  do {
#pragma HLS pipeline off
  wipe_s2_and_seeds:
    for (uint32_t i = 0; i < fft_slots(logn); i++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_tripcount min = 256 max = 512
      s2[0][job][i] = 0;
      s2[1][job][i] = 0;
      seeds[job][i % SEED_ROW] = 0;
    }
  } while (++job < way_count(size));
}

// Writes a job's record. After the last, it clears the `used_ways` and ends the key's feed.
//   in   feed      what close_key takes, after the last record
//   out  records   one record, a coefficient a cycle
inline void write_and_wipe_ways(uint32_t logn, uint8_t status, uint8_t format, uint16_t bytes,
                                uint32_t job, bool is_last, uint32_t used_ways,
                                const uint64_t nonces[WAYS][NONCE_ROW],
                                uint64_t seeds[WAYS][SEED_ROW], ShortVectors &s2, KeyStream &feed,
                                WordStream &records) {
#pragma HLS inline off
  write_sign_record(logn, status, format, bytes, job, nonces, s2, records);
  if (is_last) {
    wipe_group(logn, used_ways, seeds, s2);
    close_key(feed);
  }
}

// The key is wiped while the last record is written. The processes share nothing.
inline void write_and_wipe(uint32_t logn, uint8_t status, uint8_t format, uint16_t bytes,
                           uint32_t job, bool is_last, uint32_t used_ways,
                           const uint64_t nonces[WAYS][NONCE_ROW], uint64_t seeds[WAYS][SEED_ROW],
                           ShortVectors &s2, SlotPair key[KEY_PAIRS], KeyStream &feed,
                           WordStream &records) {
#pragma HLS inline off
#if PQFPGA_ROUND_DATAFLOW
#pragma HLS dataflow
#endif
  write_and_wipe_ways(logn, status, format, bytes, job, is_last, used_ways, nonces, seeds, s2, feed,
                      records);
  wipe_signing_key(is_last, logn, key);
}

// Loads the key, gives one record for each of `count` jobs, and wipes every secret.
// It receives a group, signs it and writes it, in turn.
//   in   feed           the key, as read_key_and_jobs gives it
//   in   random         RANDOM_WORDS and NONCE_WORDS for each job, one a cycle; a flush
//   in   coefficients   n for each job, one a cycle
//   in   jobs           each header, after its point
//   out  records        one for each job, a coefficient a cycle; a flush
inline void sign_jobs(uint32_t logn, uint32_t count, KeyStream &feed, WordStream &random,
                      hls::stream<int16_t> &coefficients, hls::stream<Job> &jobs,
                      WordStream &records) {
#pragma HLS inline off
  static SlotPair key[KEY_PAIRS];
#pragma HLS bind_storage variable = key type = ram_t2p impl = bram
  static uint64_t seeds[WAYS][SEED_ROW];
#pragma HLS bind_storage variable = seeds type = ram_s2p
  // A rejected s2 is secret too.
  static ShortVectors s2;
#pragma HLS array_partition variable = s2 type = complete dim = 1
  Points points;
#pragma HLS array_partition variable = points type = complete dim = 1
  uint64_t nonces[WAYS][NONCE_ROW];
#pragma HLS bind_storage variable = nonces type = ram_s2p
  Result results[WAYS];

  KeyIntake intake = open_key(logn, feed, key);

each_group:
  for (uint32_t first = 0; first < batch_size(count); first += WAYS) {
#pragma HLS pipeline off
    const uint32_t size = group_size(batch_size(count) - first);
    WayMask pending = 0;
    uint32_t job = 0;
  receive_group:
    do {
#pragma HLS pipeline off
      const Job header = receive_job(logn, job, random, coefficients, jobs, seeds, nonces, points);
      results[job] = {header.status != STATUS_OK ? header.status : TRY_AGAIN, header.format, 0};
      pending |= way_bit(job, header.status == STATUS_OK);
    } while (++job < size);

    sign_group(logn, pending, seeds, points, feed, intake, key, s2, results);

    const uint32_t used_ways =
        intake.status == STATUS_KEY_HEADER ? WAYS : group_size(batch_size(count));
    job = 0;
  write_group:
    do {
#pragma HLS pipeline off
      const Result result = results[job];
      const uint8_t of_job =
          result.status == TRY_AGAIN ? static_cast<uint8_t>(STATUS_SIGN_EXHAUSTED) : result.status;
      const uint8_t status = intake.status != STATUS_OK ? intake.status : of_job;
      const bool is_last = first + job + 1 == batch_size(count);
      write_and_wipe(logn, status, result.format,
                     signature_bytes(logn, result.format, result.payload_bits), job, is_last,
                     used_ways, nonces, seeds, s2, key, feed, records);
    } while (++job < size);
  }

  drop_flush(random);
  flush(records);
}

// The arguments must have passed the checks of the top function.
inline void sign_batch(const uint64_t *jobs, uint64_t *results, uint32_t logn, uint32_t count,
                       uint32_t job_words, const uint64_t *key) {
#pragma HLS inline off
#pragma HLS dataflow
  // The pairs that the walk starts with wait here.
  KeyStream key_feed("key_feed");
#pragma HLS stream variable = key_feed depth = KEY_STREAM_DEPTH
  // A short job waits here, so that the key can follow it at once.
  WordStream words("words");
#pragma HLS stream variable = words depth = 32
  hls::stream<Job> framed("framed");
  WordStream payload("payload");
  WordStream random("random");
  hls::stream<int16_t> point("point");
  hls::stream<Job> hashed("hashed");
  WordStream records("records");

  read_key_and_jobs(key, jobs, logn, job_words, key_feed, words);
  frame_jobs<JobRules<JOB_SIGN>>(logn, count, job_words, words, framed, payload);
  hash_jobs<RANDOM_WORDS>(logn, count, framed, payload, random, point, hashed);
  sign_jobs(logn, count, key_feed, random, point, hashed, records);
  write_records<JobRules<JOB_SIGN>>(logn, count, records, results);
}

} // namespace falcon

#endif
