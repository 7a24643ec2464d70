// The core in front of the passes: mu and lambda of each job, and the uniform polynomials of the
// key. Those follow the first job's hashes, so that its first mask hides them.
#ifndef PQFPGA_HAETAE_SIGN_HASHES_HPP
#define PQFPGA_HAETAE_SIGN_HASHES_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/bus.hpp"
#include "common/countdown.hpp"
#include "common/flush.hpp"
#include "common/jobs.hpp"
#include "common/registers.hpp"
#include "common/shake.hpp"
#include "haetae/sign/issue.hpp"
#include "haetae/uniform.hpp"

namespace haetae {

// What the stage keeps, in words: the public key, and then the message of lambda.
constexpr uint32_t KAPPA_AT = 272;
constexpr uint32_t RND_AT = KAPPA_AT + SEED_WORDS;
constexpr uint32_t MU_AT = RND_AT + SEED_WORDS;
constexpr uint32_t KEPT_WORDS = MU_AT + DIGEST_WORDS;
static_assert(KAPPA_AT >= MAX_PUBLIC_KEY_WORDS && KAPPA_AT % 16 == 0, "places are set by bits");

// A message is kept words, and then the payload's or a uniform polynomial's number.
struct Hashing {
  uint32_t bytes;
  uint16_t first;
  uint16_t kept_words;
  uint16_t number;
  bool is_uniform;
};

constexpr uint32_t squeezed_words(const Hashing &hashing) {
  return hashing.is_uniform ? UNIFORM_GROUPS * Group::WORDS : DIGEST_WORDS;
}

inline void feed_message(const Hashing hashing, const uint64_t kept[KEPT_WORDS],
                         WordStream &payload, WordStream &message) {
#pragma HLS inline off
  uint16_t place = hashing.first;
kept_words:
  for (Countdown left(hashing.kept_words); left.any(); left.step()) {
#pragma HLS pipeline II = 1
    message.write(kept[place]);
    place = fits<9>(place + 1);
  }
other_words:
  for (LongCountdown left(words_for(hashing.bytes) - hashing.kept_words); left.any(); left.step()) {
#pragma HLS pipeline II = 1
    message.write(hashing.is_uniform ? hashing.number : payload.read());
  }
}

inline void hash_message(const Hashing hashing, WordStream &message, WordStream &squeezed) {
#pragma HLS inline off
  const WordQuota quota(squeezed_words(hashing));
  shake_at_rate<SHAKE128_RATE_WORDS, SHAKE256_RATE_WORDS>(!hashing.is_uniform, message,
                                                          hashing.bytes, quota, squeezed);
}

inline void take_hash(const Hashing hashing, WordStream &squeezed, uint64_t digest[DIGEST_WORDS],
                      GroupStream &groups) {
#pragma HLS inline off
  uint64_t words[Group::WORDS]; // the newest first
#pragma HLS array_partition variable = words type = complete
  clear_registers(words);
  uint8_t place = 0;
each_word:
  for (CountdownIn<int8_t> left(squeezed_words(hashing)); left.any(); left.step()) {
#pragma HLS pipeline II = 1
    shift_registers(words, squeezed.read());
    digest[place] = words[0];
    const bool fills_group = hashing.is_uniform && place == Group::WORDS - 1;
    if (fills_group) {
      groups.write({words[2], words[1], words[0], false});
    }
    place = fills_group ? 0 : (place + 1) % DIGEST_WORDS;
  }
}

inline void hash_once(const Hashing hashing, const uint64_t kept[KEPT_WORDS], WordStream &payload,
                      uint64_t digest[DIGEST_WORDS], GroupStream &groups) {
#pragma HLS inline off
#pragma HLS dataflow
  WordStream message("message");
  WordStream hash_words("hash_words");
  feed_message(hashing, kept, payload, message);
  hash_message(hashing, message, hash_words);
  take_hash(hashing, hash_words, digest, groups);
}

// The last hash is of zeros, since a core can be run backwards.
enum Hash : uint8_t { OF_MESSAGE, OF_SEEDS, OF_RHO, OF_ZEROS, NO_HASH };

inline Hashing hashing_for(uint32_t mode, uint8_t hash, const Job &job, uint16_t number) {
#pragma HLS inline
  Hashing hashing = {8 * (KEPT_WORDS - KAPPA_AT), KAPPA_AT, KEPT_WORDS - KAPPA_AT, number, false};
  if (hash == OF_MESSAGE) {
    hashing = {public_key_bytes(mode) + message_bytes(job), 0,
               static_cast<uint16_t>(public_key_bytes(mode) / 8), number, false};
  } else if (hash == OF_RHO) {
    hashing = {SEED_BYTES + 2, 0, SEED_WORDS, number, true};
  }
  return hashing;
}

//   in   key         the public key and kappa, a word a cycle; a flush
//   in   jobs        `count` headers
//   in   payload     rnd and the message of each job with STATUS_OK, 17 words in 41 cycles; a flush
//   out  groups      UNIFORM_GROUPS for each polynomial of a and G, in 230 cycles
//   out  job_seeds   JOB_SEED_WORDS for each job; a flush
inline void hash_inputs(uint32_t mode, uint16_t count, WordStream &key, hls::stream<Job> &jobs,
                        WordStream &payload, GroupStream &groups, WordStream &job_seeds) {
#pragma HLS inline off
  static uint64_t kept[KEPT_WORDS];
#pragma HLS bind_storage variable = kept type = ram_s2p
  static uint64_t digest[DIGEST_WORDS];
  const uint32_t public_words = public_key_bytes(mode) / 8;
  uint16_t place = 0;
take_key:
  for (Countdown left(public_words + SEED_WORDS); left.any(); left.step()) {
#pragma HLS pipeline II = 1
    kept[place] = key.read();
    place = place == public_words - 1 ? KAPPA_AT : fits<9>(place + 1);
  }
  drop_flush(key);

  UniformNumbers numbers(mode);
  Countdown jobs_left(count);
  Job job = {0, 0, STATUS_OK, 0, false};
each_hash:
  for (uint8_t hash = OF_MESSAGE; hash != NO_HASH;) {
#pragma HLS pipeline off
    if (hash == OF_MESSAGE) {
      job = jobs.read();
      jobs_left.step();
    }
    const bool is_given = hash == OF_MESSAGE && job.status == STATUS_OK && job.is_hashed;
  take_job:
    for (uint8_t i = 0; i != (hash != OF_MESSAGE ? 0
                              : is_given         ? KEPT_WORDS - RND_AT
                                                 : SEED_WORDS);
         i++) {
#pragma HLS pipeline II = 1
      kept[RND_AT + wrap<4>(i)] = read_payload(job, payload);
    }
    if (hash == OF_ZEROS) {
      wipe_words<KEPT_WORDS>(kept);
    }
    if (!is_given) {
      hash_once(hashing_for(mode, hash, job, numbers.value()), kept, payload, digest, groups);
    }

    if (hash == OF_MESSAGE && !is_given) {
    keep_mu:
      for (uint8_t i = 0; i != DIGEST_WORDS; i++) {
#pragma HLS pipeline II = 1
        kept[MU_AT | i] = digest[i];
      }
    }
    if (hash == OF_SEEDS) {
    send_seeds:
      for (uint8_t i = 0; i != JOB_SEED_WORDS; i++) {
#pragma HLS pipeline II = 1
        const uint64_t of_lambda = digest[i % DIGEST_WORDS];
        const uint64_t of_mu = kept[MU_AT | wrap<2>(i - NUMBERED_WORDS)];
        job_seeds.write(i < DIGEST_WORDS ? of_lambda : i == DIGEST_WORDS ? job.status : of_mu);
      }
    }
    if (hash == OF_RHO) {
      numbers.step();
    }
    hash = hash == OF_MESSAGE ? OF_SEEDS
           : hash == OF_ZEROS ? NO_HASH
           : numbers.any()    ? OF_RHO
           : jobs_left.any()  ? OF_MESSAGE
                              : OF_ZEROS;
  }
  wipe_words<DIGEST_WORDS>(digest);
  drop_flush(payload);
  flush(job_seeds, SLOW_DEPTH);
}

} // namespace haetae

#endif
