// The way into mldsa_unified: the key and the jobs, cut into the parts that the stages take.
#ifndef PQFPGA_MLDSA_UNIFIED_INPUTS_HPP
#define PQFPGA_MLDSA_UNIFIED_INPUTS_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/bus.hpp"
#include "common/countdown.hpp"
#include "common/expanded_key.hpp"
#include "common/flush.hpp"
#include "common/jobs.hpp"
#include "common/widths.hpp"
#include "mldsa/digest.hpp"
#include "mldsa/params.hpp"
#include "mldsa/sign/sample.hpp"
#include "mldsa/unified/selector.hpp"

namespace mldsa {
namespace unified {

// `key_bytes` is 0 unless the call reads a key.
//   out  out   the key without a frame; KEY_TAIL_WORDS; `job_words`: a word a cycle
inline void read_inputs(uint32_t level, const uint64_t *key, uint32_t key_bytes,
                        const uint64_t *jobs, uint32_t job_words, WordStream &out) {
  read_signing_key(key, key_bytes / 8, is_expanded(level, key_bytes), expanded_tag(level), out);
  read_words(jobs, job_words, out);
}

// The words of the batch's key on that stream, with its tail.
constexpr uint32_t key_words(uint32_t level, uint32_t key_bytes) {
  return key_bytes / 8 + (is_expanded(level, key_bytes) ? KEY_TAIL_WORDS - 2 : KEY_TAIL_WORDS);
}

// A refused job keeps its own key, and a truncated one gets zeros.
//   in   words     those of read_inputs
//   out  jobs      `count` headers
//   out  payload   the batch's key and its tail; for each job any key of its own, and the rest if
//                  it has STATUS_OK; a flush. A word a cycle
inline void frame_inputs(uint32_t selector, uint16_t count, uint32_t job_words, uint32_t key_bytes,
                         WordStream &words, hls::stream<Job> &jobs, WordStream &payload) {
  const uint32_t level = level_of(selector);
  const uint16_t own_words =
      static_cast<uint16_t>(has_own_keys(selector) ? public_key_bytes(level) / 8 : 0);
batch_key:
  for (Countdown left(key_words(level, key_bytes)); left.any(); left.step()) {
#pragma HLS pipeline II = 1
    payload.write(words.read());
  }

  RecordCutter<Rules> cutter(job_words);
frame_records:
  for (Countdown records(count); records.any(); records.step()) {
#pragma HLS pipeline off
    const Job job = cutter.read_header(selector, own_words, words);
    jobs.write(job);
  own_key:
    for (Countdown left(own_words); left.any(); left.step()) {
#pragma HLS pipeline II = 1
      payload.write(job.status == STATUS_JOB_TRUNCATED ? 0 : words.read());
    }
    cutter.pass_payload(job, words, payload);
  }
  skip_words(words, cutter.words_left());
  flush(payload);
}

// The streams that a part can go to, as a set.
enum Destination : uint8_t {
  TO_RHO = 1,
  TO_HASH_KEY = 2,
  TO_S1 = 4,
  TO_KEY = 8,
  TO_HASH = 16,
  TO_Z = 32,
  TO_HINTS = 64
};

// The parts of the payload, in their order. Most are empty in any one operation.
enum PartName : uint8_t {
  EARLY_TAIL, // of a key that is not read
  RHO,
  K_AND_TR,
  S1,
  KEY_BODY,
  KEY_END, // a flush for s1, or a public key's tail
  CLAIMED_HASH,
  Z,
  HINTS,
  MESSAGE, // with the seed before it
  FLUSH,
  NO_HINTS, // which a signer's wipe decodes
  PARTS
};

struct Part {
  uint32_t words;
  uint8_t destinations;
  bool is_zeros; // and takes nothing of the payload
};

inline Part key_part(uint32_t selector, uint32_t key_bytes, uint8_t name) {
#pragma HLS inline
  const uint32_t level = level_of(selector);
  const bool is_secret = signs(selector);
  const uint32_t of_s1 = is_secret && !is_expanded(level, key_bytes) ? s1_words(level) : 0;
  const uint8_t hashed = is_secret ? 0 : TO_HASH;
  const uint32_t of_body =
      is_secret ? key_words(level, key_bytes) - KEY_HEAD_WORDS - of_s1 : t1_words(level);
  switch (name) {
  case EARLY_TAIL:
    return {reads_key(selector) ? 0 : KEY_TAIL_WORDS, 0, false};
  case RHO:
    return {SEED_WORDS, static_cast<uint8_t>(TO_RHO | hashed), false};
  case K_AND_TR:
    return {is_secret ? KEY_HEAD_WORDS - SEED_WORDS : 0, TO_HASH_KEY, false};
  case S1:
    return {of_s1, TO_S1, false};
  case KEY_BODY:
    return {fits<14>(of_body), static_cast<uint8_t>(TO_KEY | hashed), false};
  default:
    return {is_secret             ? S1_DEPTH
            : reads_key(selector) ? KEY_TAIL_WORDS
                                  : 0,
            is_secret ? uint8_t{TO_S1} : uint8_t{0}, is_secret};
  }
}

// A verification that is refused goes on with a signature of zeros. Only the other two operations
// end with a wipe, and so with flushes. Its own one flush makes done wait for the last read.
inline Part job_part(uint32_t selector, const Job &job, uint8_t name) {
#pragma HLS inline
  const uint32_t level = level_of(selector);
  const bool is_refused = job.status != STATUS_OK;
  const bool wipes = !verifies(selector);
  const uint32_t of_seed = wipes && !is_refused ? SEED_WORDS : 0;
  switch (name) {
  case CLAIMED_HASH:
    return {commitment_words(level), TO_HASH, is_refused};
  case Z:
    return {z_words(level), TO_Z, is_refused};
  case HINTS:
    return {hint_words(level), TO_HINTS, is_refused};
  case MESSAGE:
    return {of_seed + words_for(message_bytes(job)), TO_HASH, false};
  case FLUSH:
    return {DEFAULT_DEPTH, wipes ? uint8_t{TO_HASH_KEY | TO_HASH | TO_Z} : uint8_t{TO_HASH}, false};
  default:
    return {signs(selector) ? hint_words(level) : 0, TO_HINTS, true};
  }
}

// `has_more` is whether another job follows the one that `name` is part of.
constexpr uint8_t part_after(uint32_t selector, bool has_more, uint8_t name) {
  const uint8_t first_of_job = verifies(selector) ? CLAIMED_HASH : MESSAGE;
  if (name == MESSAGE && has_more) {
    return has_own_keys(selector) ? uint8_t{RHO} : first_of_job;
  }
  return name == KEY_END || (name == EARLY_TAIL && makes_keys(selector)) ? first_of_job : name + 1;
}

// Each stream moves at most a word a cycle. The stages say what they take, and in which pass.
//   in   framed, payload   those of frame_inputs
//   out  rho               SEED_WORDS of each key
//   out  jobs              `count` headers
inline void split_inputs(uint32_t selector, uint16_t count, uint32_t key_bytes,
                         hls::stream<Job> &framed, WordStream &payload, WordStream &rho,
                         WordStream &hash_key, WordStream &s1, WordStream &key,
                         hls::stream<Job> &jobs, WordStream &to_hash, WordStream &z,
                         WordStream &hints) {
  Countdown jobs_left(count);
  Job job = {0, 0, STATUS_OK, 0, false};
each_part:
  for (uint8_t name = EARLY_TAIL; name != PARTS;
       name = fits<4>(part_after(selector, jobs_left.any(), name))) {
#pragma HLS pipeline off
    if (name == (verifies(selector) ? CLAIMED_HASH : MESSAGE)) {
      job = framed.read();
      jobs.write(job);
      jobs_left.step();
    }
    const Part part =
        name <= KEY_END ? key_part(selector, key_bytes, name) : job_part(selector, job, name);
  each_word:
    for (LongCountdown left(part.words); left.any(); left.step()) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
      const uint64_t word = part.is_zeros ? 0 : payload.read();
      if ((part.destinations & TO_RHO) != 0) {
        rho.write(word);
      }
      if ((part.destinations & TO_HASH_KEY) != 0) {
        hash_key.write(word);
      }
      if ((part.destinations & TO_S1) != 0) {
        s1.write(word);
      }
      if ((part.destinations & TO_KEY) != 0) {
        key.write(word);
      }
      if ((part.destinations & TO_HASH) != 0) {
        to_hash.write(word);
      }
      if ((part.destinations & TO_Z) != 0) {
        z.write(word);
      }
      if ((part.destinations & TO_HINTS) != 0) {
        hints.write(word);
      }
    }
  }
}

} // namespace unified
} // namespace mldsa

#endif
