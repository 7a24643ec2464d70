// One hash of the signer's general core, which the caller waits for.
#ifndef PQFPGA_HAWK_SIGN_HASH_ONCE_HPP
#define PQFPGA_HAWK_SIGN_HASH_ONCE_HPP

#include <stdint.h>

#include "common/bus.hpp"
#include "common/countdown.hpp"
#include "common/flush.hpp"
#include "common/keccak.hpp"
#include "common/shake.hpp"
#include "common/widths.hpp"
#include "hawk/params.hpp"
#include "hawk/sign/slots.hpp"
#include "hawk/sign/streams.hpp"

namespace hawk {

// With a for the attempt's number, and its unit cut into r_salt and r_sampler.
enum Hash : uint8_t {
  HASH_MESSAGE, // hm, of message || hpub
  HASH_SEED,    // the stream that follows a seed
  HASH_SALT,    // of hm || kgseed || 2a || r_salt. The sampler's prefix is sent meanwhile
  HASH_TARGET,  // h0 and h1, of hm || salt
  HASH_NOTHING, // zeros, which replace what the core and its FIFOs keep
};

constexpr uint32_t DIGEST_ROOM = 16;
static_assert(UNIT_WORDS <= DIGEST_ROOM, "a unit must fit");

struct Hashing {
  uint32_t bytes;   // that are hashed
  uint16_t words;   // that are squeezed
  uint16_t skipped; // of those, before the first that is kept
  uint16_t at;      // the first word to hash among the slots
  uint16_t unit_at; // among the slots too, but counted in 16 bits
  uint8_t attempt;
  uint8_t hash;
};

constexpr uint32_t COUNTER_BYTES = 4;

constexpr uint32_t salt_message_bytes(uint32_t logn) {
  return by_degree(logn, kgseed_bytes(8) + salt_bytes(8) + HM_BYTES + COUNTER_BYTES,
                   kgseed_bytes(9) + salt_bytes(9) + HM_BYTES + COUNTER_BYTES,
                   kgseed_bytes(10) + salt_bytes(10) + HM_BYTES + COUNTER_BYTES);
}

// Three multiplexers, where a rotation by a variable would be two shifters.
inline uint64_t rotate_bytes(uint64_t word, uint32_t bytes) {
#pragma HLS inline
  const uint64_t by_1 = (bytes & 1) != 0 ? rotate_left(word, 8) : word;
  const uint64_t by_2 = (bytes & 2) != 0 ? rotate_left(by_1, 16) : by_1;
  return (bytes & 4) != 0 ? rotate_left(by_2, 32) : by_2;
}

// The first `bytes` bytes of `low`, and the others of `high`.
inline uint64_t spliced(uint64_t low, uint64_t high, uint32_t bytes) {
#pragma HLS inline
  uint64_t word = 0;
each_byte:
  for (uint32_t i = 0; i < 8; i++) {
#pragma HLS unroll
    word |= static_cast<uint64_t>(static_cast<uint8_t>((i < bytes ? low : high) >> 8 * i)) << 8 * i;
  }
  return word;
}

// A message from the payload, and hpub from the end of the key.
inline void feed_message(uint32_t logn, uint32_t bytes, const uint64_t key[KEY_ROOM],
                         WordStream &payload, WordStream &out) {
#pragma HLS inline
  const uint32_t tail_bytes = bytes % 8;
  LongCountdown whole(fits<25>(bytes / 8 - hpub_words(logn)));
  uint8_t at = static_cast<uint8_t>(secret_key_words(logn) - hpub_words(logn));
  bool has_tail = tail_bytes != 0;
  uint64_t carried = 0;
message_words:
  for (LongCountdown left(fits<25>(words_for(bytes))); left.any(); left.step()) {
#pragma HLS pipeline II = 1
    const bool is_whole = whole.any();
    uint64_t earlier = carried;
    if (is_whole || has_tail) {
      earlier = payload.read();
    }
    carried = rotate_bytes(key[at], tail_bytes);
    out.write(spliced(earlier, carried, is_whole ? 8 : tail_bytes));
    has_tail = has_tail && is_whole;
    at = is_whole ? at : fits<6>(at + 1);
    whole.step();
  }
}

// hm || kgseed || counter || a part of the unit, with arbitrary bytes after it in the last word.
inline void feed_prefix(uint32_t logn, const Hashing &hashing, bool for_sampler,
                        const uint64_t key[KEY_ROOM], const uint64_t slots[SLOTS_ROOM],
                        WordStream &message, WordStream &requests) {
#pragma HLS inline
  const uint32_t counter = 2 * fits<6>(hashing.attempt) + (for_sampler ? 1 : 0);
  const uint32_t counter_word = HM_WORDS + kgseed_words(logn);
  // The words are cut from the slots as if the counter stood there too. Each needs two, so the
  // reading starts a word early, during the kgseed.
  const uint32_t start =
      wrap<SLOTS_BITS + 2>(hashing.unit_at + ((for_sampler ? salt_bytes(logn) / 2 : 0) - 2));
  const uint32_t unit_base = wrap<SLOTS_BITS>(start / 4 + (1 - counter_word));
  const uint32_t words = for_sampler ? prefix_words(logn) : words_for(salt_message_bytes(logn));
  uint64_t earlier = 0;
  uint8_t i = 0;
prefix_words:
  for (CountdownIn<int8_t> left(words); left.any(); left.step()) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
    const uint64_t kept = slots[wrap<SLOTS_BITS>((i < HM_WORDS ? hashing.at : unit_base) + i)];
    const uint64_t even = (start & 2) != 0 ? earlier >> 32 | kept << 32 : earlier;
    const uint64_t odd = (start & 2) != 0 ? earlier >> 48 | kept << 16 : earlier >> 16 | kept << 48;
    const uint64_t cut = (start & 1) != 0 ? odd : even;
    const uint64_t of_unit = i == counter_word ? cut >> 32 << 32 | counter : cut;
    const uint64_t of_key = key[low_bits<3>(i)];
    const uint64_t word = i < HM_WORDS ? kept : i < counter_word ? of_key : of_unit;
    if (for_sampler) {
      requests.write(word);
    } else {
      message.write(word);
    }
    earlier = kept;
    i = fits<5>(i + 1);
  }
}

//   in   payload    the message of HASH_MESSAGE
//   out  message    what is hashed, a word a cycle
//   out  requests   the sampler's prefix, after the message of HASH_SALT
inline void feed_hash(uint32_t logn, const Hashing hashing, const uint64_t key[KEY_ROOM],
                      const uint64_t slots[SLOTS_ROOM], WordStream &payload, WordStream &message,
                      WordStream &requests) {
#pragma HLS inline off
  if (hashing.hash == HASH_MESSAGE) {
    feed_message(logn, hashing.bytes, key, payload, message);
  } else if (hashing.hash == HASH_SALT) {
  both_prefixes:
    for (uint8_t part = 0; part != 2; part++) {
#pragma HLS pipeline off
      feed_prefix(logn, hashing, part != 0, key, slots, message, requests);
    }
  } else {
    uint16_t at = hashing.at;
  kept_words:
    for (Countdown left(words_for(fits<13>(hashing.bytes))); left.any(); left.step()) {
#pragma HLS pipeline II = 1
      message.write(slots[at]);
      at = fits<SLOTS_BITS>(at + 1);
    }
  }
}

//   in   message    17 words in 41 cycles
//   out  squeezed   its hash, as fast
inline void squeeze_hash(const Hashing hashing, WordStream &message, WordStream &squeezed) {
#pragma HLS inline off
  shake<SHAKE256_RATE_WORDS>(message, fits<28>(hashing.bytes), WordQuota(fits<10>(hashing.words)),
                             squeezed);
}

//   in   squeezed   a hash, a word a cycle
//   out  targets    h0 and h1, if it is those
//   out  salted     the salt, filled with zeros, or h1
inline void collect_hash(uint32_t logn, const Hashing hashing, WordStream &squeezed,
                         uint64_t digest[DIGEST_ROOM], WordStream &targets, WordStream &salted) {
#pragma HLS inline off
  const bool is_salt = hashing.hash == HASH_SALT;
  const bool is_target = hashing.hash == HASH_TARGET;
  const bool is_short = is_salt && salt_bytes(logn) % 8 != 0;
  Countdown skipping(hashing.skipped);
  uint8_t i = 0;
collect:
  for (Countdown left(hashing.words); left.any(); left.step()) {
#pragma HLS pipeline II = 1
    const uint64_t word = squeezed.read();
    digest[i] = word;
    if (is_target) {
      targets.write(word);
    }
    if (is_salt || (is_target && !skipping.any())) {
      salted.write(is_short && i != 0 ? low_bits<SHORT_SALT_BITS>(word) : word);
    }
    i = skipping.any() ? 0 : (i + 1) % DIGEST_ROOM;
    skipping.step();
  }
}

inline void hash_once(uint32_t logn, const Hashing hashing, const uint64_t key[KEY_ROOM],
                      const uint64_t slots[SLOTS_ROOM], WordStream &payload,
                      uint64_t digest[DIGEST_ROOM], WordStream &requests, WordStream &targets,
                      WordStream &salted) {
#pragma HLS inline off
#pragma HLS dataflow
  WordStream message("message");
  WordStream squeezed("squeezed");
  feed_hash(logn, hashing, key, slots, payload, message, requests);
  squeeze_hash(hashing, message, squeezed);
  collect_hash(logn, hashing, squeezed, digest, targets, salted);
}

} // namespace hawk

#endif
