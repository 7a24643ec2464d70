// HashToPoint for a batch of jobs, and the signer's SHAKE256(seed) on the same Keccak core.
//
// One process runs the sponge and only counts the draws that will be accepted; a second picks them
// out, in order, while the next permutation runs. A refused job is hashed too, with a nonce of
// zeros and nothing else. So no later process has a second case, and a blank call replaces whatever
// seed a reset left in the core and its FIFOs.
#ifndef PQFPGA_FALCON_HASH_TO_POINT_HPP
#define PQFPGA_FALCON_HASH_TO_POINT_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/bit_fields.hpp"
#include "common/bus.hpp"
#include "common/countdown.hpp"
#include "common/flush.hpp"
#include "common/shake.hpp"
#include "common/widths.hpp"
#include "falcon/jobs.hpp"
#include "falcon/params.hpp"

namespace falcon {

constexpr uint32_t DRAWS_PER_WORD = 4;
constexpr uint32_t DRAW_LIMIT = 5 * Q; // a 16-bit draw is accepted below this

// This bounds the sponge's loop. A draw is rejected with probability 1/16, so that 2048 draws leave
// fewer than 1024 with probability below (4 * 15 / 256)^1024 < 2^-2000.
constexpr uint32_t MAX_SQUEEZED_WORDS = 512;

// Met by a number of draws: any draws, or only those that HashToPoint accepts.
class DrawQuota {
public:
  DrawQuota(uint32_t draws, bool rejecting)
      : missing_(static_cast<int16_t>(draws - 1)), rejecting_(rejecting) {}

  bool met() const { return missing_ < 0 || (words_ & MAX_SQUEEZED_WORDS) != 0; }

  void count(uint64_t word) {
#pragma HLS inline
    const uint32_t accepted =
        (accepts(word, 0) + accepts(word, 1)) + (accepts(word, 2) + accepts(word, 3));
    missing_ = static_cast<int16_t>(missing_ - accepted);
    words_ = fits<bits_for(MAX_SQUEEZED_WORDS)>(words_ + 1);
  }

private:
  uint32_t accepts(uint64_t word, uint32_t index) const {
#pragma HLS inline
    return !rejecting_ || swap_bytes(word_quarter(word, index)) < DRAW_LIMIT ? 1 : 0;
  }

  int16_t missing_; // less one, so that met() is two bits and no comparison
  uint16_t words_ = 0;
  bool rejecting_;
};

// The sponge takes 32 bits of length. A message fits job_words, so the sum cannot wrap.
static_assert(MAX_JOB_WORDS <= (UINT32_MAX - NONCE_BYTES) / 8, "nonce and message must fit");

// The lengths that the hash goes by.
inline Job as_hashed(const Job &job) {
#pragma HLS inline
  const bool accepted = job.status == STATUS_OK;
  return {accepted ? job.message_bytes : 0, accepted ? job.blob_bytes : uint16_t{0}, job.status,
          job.format, accepted && job.is_hashed};
}

// The sponge moves 17 words in 41 cycles.
//   in   jobs            `count` headers, as_hashed
//   in   payload         for each job: its seed, if RANDOM_WORDS is not 0; its nonce; its message
//                        or point
//   out  squeezed_jobs   the same headers
//   out  squeezed        for each job: RANDOM_WORDS; then draws, or its point, up to a marked word
template <uint32_t RANDOM_WORDS>
void squeeze_jobs(uint32_t logn, uint32_t count, hls::stream<Job> &jobs, WordStream &payload,
                  hls::stream<Job> &squeezed_jobs, ShakeStream &squeezed) {
  static_assert(RANDOM_WORDS <= MAX_SQUEEZED_WORDS, "the quota stops there");

squeeze_batch:
  for (uint16_t index = 0; index != batch_size(count); index++) {
#pragma HLS pipeline off
    const Job job = jobs.read();
    squeezed_jobs.write(job);

    // Even with a given point the sponge takes the nonce, and squeezes nothing. That drains the
    // nonce, and replaces the state that the secret seed left.
  seed_then_message:
    for (uint32_t input = RANDOM_WORDS == 0 ? 1 : 0; input < 2; input++) {
#pragma HLS pipeline off
      const bool is_seed = RANDOM_WORDS != 0 && input == 0;
      const uint32_t message_bytes = NONCE_BYTES + (job.is_hashed ? 0 : job.message_bytes);
      const uint32_t point_draws = job.is_hashed ? 0 : degree(logn);
      const DrawQuota quota(is_seed ? DRAWS_PER_WORD * RANDOM_WORDS : point_draws, !is_seed);
      shake<SHAKE256_RATE_WORDS>(payload, is_seed ? job.blob_bytes : message_bytes, quota,
                                 squeezed);
    }

    const uint32_t point_words = job.is_hashed ? degree(logn) / DRAWS_PER_WORD : 0;
  forward_point:
    for (uint32_t i = 0; i < point_words; i++) {
#pragma HLS pipeline II = 1
      const ShakeWord word = {payload.read(), i + 1 == point_words};
      squeezed.write(word);
    }
  }
}

// The draw modulo q, for a draw below 5q.
inline int16_t reduce_draw(uint16_t draw) {
#pragma HLS inline
  const uint16_t low = draw >= 2 * Q ? 2 * Q : draw >= Q ? Q : 0;
  const uint16_t high = draw >= 4 * Q ? 4 * Q : 3 * Q;
  return static_cast<int16_t>(fits<14>(draw - (draw >= 3 * Q ? high : low)));
}

// Passes on the accepted draws up to the last word, n at most, and returns how many. A given point
// is little-endian and accepted only below q, so a bad coefficient leaves it short.
inline uint32_t accept_draws(uint32_t logn, bool given, ShakeStream &squeezed,
                             hls::stream<int16_t> &point) {
#pragma HLS inline
  const uint16_t limit = given ? Q : DRAW_LIMIT;
  ShakeWord word = {0, false};
  uint32_t taken = 0;
  uint32_t quarter = 0;
  bool in_last_word = false; // a trip behind word.last, to keep the read off the exit test
  bool more = true;

draws:
  while (more) {
#pragma HLS pipeline II = 1
    more = quarter != DRAWS_PER_WORD - 1 || !in_last_word;
    in_last_word = word.last;
    uint16_t bytes = word_quarter(word.bits, quarter); // as in QuarterReader
    if (quarter == 0) {
      word = squeezed.read();
      bytes = static_cast<uint16_t>(word.bits);
    }
    const uint16_t draw = given ? bytes : swap_bytes(bytes);
    quarter = (quarter + 1) % DRAWS_PER_WORD;
    if (draw < limit && (taken & degree(logn)) == 0) {
      point.write(reduce_draw(draw));
      taken = fits<bits_for(MAX_N)>(taken + 1);
    }
  }
  return taken;
}

// Gives the n coefficients of one job's point, and returns the job's status after that.
inline uint8_t collect_point(uint32_t logn, const Job &job, ShakeStream &squeezed,
                             hls::stream<int16_t> &point) {
#pragma HLS inline
  const uint32_t taken = accept_draws(logn, job.is_hashed, squeezed, point);
fill_point:
  for (Countdown left(degree(logn) - taken); left.any(); left.step()) {
#pragma HLS pipeline II = 1
    point.write(0);
  }
  return taken != degree(logn) ? static_cast<uint8_t>(STATUS_JOB_POINT) : job.status;
}

//   in   jobs       `count` headers
//   in   squeezed   for each job, words up to a marked one, as fast as collect_point takes them
//   out  point      n coefficients for each job, at most an item a cycle
//   out  statuses   one for each job, after its point
template <typename Item>
void collect_points(uint32_t logn, uint32_t count, hls::stream<Job> &jobs, ShakeStream &squeezed,
                    hls::stream<Item> &point, hls::stream<uint8_t> &statuses) {
// Downwards, since the test is on the way to a stall, and one against zero is shallower.
collect_batch:
  for (uint16_t left = batch_size(count); left != 0; left--) {
#pragma HLS pipeline off
    statuses.write(collect_point(logn, jobs.read(), squeezed, point));
  }
}

// The verifier's HashToPoint. Its items are duos, for which verify/point.hpp has a collect_point.
//   in   jobs       `count` headers, as_hashed
//   in   payload    for each job its nonce, then its message or point: 17 words in 41 cycles
//   out  point      n coefficients for each job, at most an item a cycle
//   out  statuses   one for each job, after its point
template <typename Item>
void hash_messages(uint32_t logn, uint32_t count, hls::stream<Job> &jobs, WordStream &payload,
                   hls::stream<Item> &point, hls::stream<uint8_t> &statuses) {
#pragma HLS dataflow
  hls::stream<Job> squeezed_jobs("squeezed_jobs");
  // More than a block, so that the next permutation overlaps its draws.
  ShakeStream squeezed("squeezed");
#pragma HLS stream variable = squeezed depth = 32
  squeeze_jobs<0>(logn, count, jobs, payload, squeezed_jobs, squeezed);
  collect_points(logn, count, squeezed_jobs, squeezed, point, statuses);
}

// Passes signing jobs on, and copies out their nonces.
//   in   jobs          `count` headers
//   in   payload       the seed, nonce and message of each accepted job, a word a cycle; a flush
//   out  tapped_jobs   the headers, as_hashed
//   out  tapped        the same words, or a nonce of zeros for a refused job
//   out  nonces        NONCE_WORDS for each job; a flush, which makes done wait for the last read
inline void tap_nonces(uint32_t count, hls::stream<Job> &jobs, WordStream &payload,
                       hls::stream<Job> &tapped_jobs, WordStream &tapped, WordStream &nonces) {
tap_batch:
  for (uint16_t index = 0; index != batch_size(count); index++) {
#pragma HLS pipeline off
    const Job job = as_hashed(jobs.read());
    tapped_jobs.write(job);
    const uint32_t nonce_start = words_for(job.blob_bytes);
    const uint32_t nonce_end = nonce_start + NONCE_WORDS;
    const uint32_t words = nonce_end + words_for(job.message_bytes);
  tap_words:
    for (uint32_t i = 0; i < words; i++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
      const uint64_t word = read_payload(job, payload);
      tapped.write(word);
      if (i >= nonce_start && i < nonce_end) {
        nonces.write(word);
      }
    }
  }
  drop_flush(payload);
  flush(nonces);
}

//   in   jobs       `count` headers
//   in   squeezed   for each job, RANDOM_WORDS; then words up to a marked one, a word in 4 cycles
//   in   nonces     NONCE_WORDS for each job; a flush
//   out  random     for each job, RANDOM_WORDS of SHAKE256(seed) and the nonce; a flush
//   out  point      n coefficients for each job, at most one a cycle
//   out  hashed     each header, with its final status
template <uint32_t RANDOM_WORDS>
void collect_signing_inputs(uint32_t logn, uint32_t count, hls::stream<Job> &jobs,
                            ShakeStream &squeezed, WordStream &nonces, WordStream &random,
                            hls::stream<int16_t> &point, hls::stream<Job> &hashed) {
collect_batch:
  for (Countdown batch(batch_size(count)); batch.any(); batch.step()) {
#pragma HLS pipeline off
    Job job = jobs.read();
  random_words:
    for (Countdown left(RANDOM_WORDS); left.any(); left.step()) {
#pragma HLS pipeline II = 1
      random.write(squeezed.read().bits);
    }
  nonce_words:
    for (Countdown left(NONCE_WORDS); left.any(); left.step()) {
#pragma HLS pipeline II = 1
      random.write(nonces.read());
    }
    job.status = collect_point(logn, job, squeezed, point);
    hashed.write(job);
  }
  relay_flush(nonces, random);
}

// The signer's HashToPoint and SHAKE256(seed). A job's outputs come in the order of this list.
//   in   jobs      `count` headers
//   in   payload   the seed, nonce and message of each accepted job, 17 words in 41 cycles; a flush
//   out  random    for each job, RANDOM_WORDS of SHAKE256(seed) and the nonce; a flush
//   out  point     n coefficients for each job, at most one a cycle
//   out  hashed    each header, with its final status
template <uint32_t RANDOM_WORDS>
void hash_jobs(uint32_t logn, uint32_t count, hls::stream<Job> &jobs, WordStream &payload,
               WordStream &random, hls::stream<int16_t> &point, hls::stream<Job> &hashed) {
#pragma HLS dataflow
  hls::stream<Job> tapped_jobs("tapped_jobs");
  WordStream tapped("tapped");
  // A nonce waits here until its seed has been squeezed.
  WordStream nonces("nonces");
#pragma HLS stream variable = nonces depth = 8
  hls::stream<Job> squeezed_jobs("squeezed_jobs");
  // A block, so that the next permutation overlaps its draws.
  ShakeStream squeezed("squeezed");
#pragma HLS stream variable = squeezed depth = 32
  tap_nonces(count, jobs, payload, tapped_jobs, tapped, nonces);
  squeeze_jobs<RANDOM_WORDS>(logn, count, tapped_jobs, tapped, squeezed_jobs, squeezed);
  collect_signing_inputs<RANDOM_WORDS>(logn, count, squeezed_jobs, squeezed, nonces, random, point,
                                       hashed);
}

} // namespace falcon

#endif
