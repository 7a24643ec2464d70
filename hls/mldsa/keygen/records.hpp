// The way of a key pair to memory. The secret key leaves as it is made, and the public key after
// it, which also pushes the secrets out of the bus adapter's write buffer.
#ifndef PQFPGA_MLDSA_KEYGEN_RECORDS_HPP
#define PQFPGA_MLDSA_KEYGEN_RECORDS_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/bus.hpp"
#include "common/countdown.hpp"
#include "common/flush.hpp"
#include "common/results.hpp"
#include "common/shake_requests.hpp"
#include "common/widths.hpp"
#include "mldsa/jobs.hpp"
#include "mldsa/keygen/round.hpp"
#include "mldsa/params.hpp"

namespace mldsa {

// A key's rho and K, so that the next key's A can begin while this key is written.
constexpr uint8_t KEY_SEEDS_DEPTH = 2 * SEED_WORDS;

// Each stream moves at most a word a cycle.
//   in   seeds     rho and K of each key; a flush
//   in   secrets   short_words for each key; a flush
//   in   t0        k polynomials a key; a flush
//   out  out       each secret key, with zeros for tr; a flush
inline void join_secret_keys(uint32_t level, uint16_t count, WordStream &seeds, WordStream &secrets,
                             HalfStreams &t0, WordStream &out) {
each_key:
  for (Countdown keys(count); keys.any(); keys.step()) {
#pragma HLS pipeline off
    copy_words(seeds, 2 * SEED_WORDS, out);
    flush(out, DIGEST_WORDS);
    copy_words(secrets, short_words(level), out);
    HalvesReader<DROPPED_BITS> reader;
  copy_t0:
    for (Countdown left(rows(level) * packed_words(DROPPED_BITS)); left.any(); left.step()) {
#pragma HLS pipeline II = 1
      out.write(reader.next(t0));
    }
  }
  drop_flush(seeds, KEY_SEEDS_DEPTH);
  drop_flush(secrets);
  drop_flushes(t0, T_DEPTH);
  flush(out);
}

// The public key is hashed as it comes, and waits in a RAM that is cleared as it leaves. Each
// stream moves at most a word a cycle.
//   in   rho        SEED_WORDS for each key
//   in   t1         k polynomials a key
//   out  requests   for each key's tr, with the public key; NO_MORE_REQUESTS
//   out  out        each public key
inline void join_public_keys(uint32_t level, uint16_t count, WordStream &rho, HalfStreams &t1,
                             WordStream &requests, WordStream &out) {
  constexpr uint32_t ADDRESS_BITS = bits_for(PUBLIC_KEY_BYTES_87 / 8);
  static uint64_t waiting[1 << ADDRESS_BITS];
#pragma HLS bind_storage variable = waiting type = ram_s2p
  const uint16_t words = static_cast<uint16_t>(public_key_bytes(level) / 8);

each_key:
  for (Countdown keys(count); keys.any(); keys.step()) {
#pragma HLS pipeline off
    requests.write(shake_request(public_key_bytes(level), DIGEST_WORDS));
    Countdown of_rho(SEED_WORDS);
    HalvesReader<T1_BITS> reader;
  hash_key:
    for (uint16_t i = 0; i != words; i++) {
#pragma HLS pipeline II = 1
      uint64_t word = 0;
      if (of_rho.any()) {
        word = rho.read();
      } else {
        word = reader.next(t1);
      }
      of_rho.step();
      requests.write(word);
      waiting[fits<ADDRESS_BITS>(i)] = word;
    }
  give_key:
    for (uint16_t i = 0; i != words; i++) {
#pragma HLS pipeline II = 1
      // Each step has a place of its own.
#pragma HLS dependence variable = waiting type = inter dependent = false
      out.write(waiting[fits<ADDRESS_BITS>(i)]);
      waiting[fits<ADDRESS_BITS>(i)] = 0;
    }
  }
  requests.write(NO_MORE_REQUESTS);
}

// The zeros that, with the status word, the public key and tr, fill the bus adapter's buffer.
constexpr uint32_t flushing_zeros(uint32_t public_key_bytes) {
  const uint32_t public_words = 1 + public_key_bytes / 8 + DIGEST_WORDS;
  return public_words < BUS_BUFFER_WORDS ? BUS_BUFFER_WORDS - public_words : 0;
}

// One burst: the secret key, the status word that follows it, and `zeros` spare words.
inline void write_secret_key(uint32_t level, uint8_t status, uint32_t zeros, WordStream &in,
                             uint64_t *place) {
#pragma HLS inline
  const uint32_t key_words = secret_key_bytes(level) / 8;
  const uint64_t last = status_word(status, public_key_bytes(level) + secret_key_bytes(level));
  Countdown of_key(key_words);
  bool is_past_record = false;
secret_burst:
  for (uint32_t i = 0; i < key_words + 1 + zeros; i++) {
#pragma HLS pipeline II = 1
    uint64_t word = 0;
    if (of_key.any()) {
      word = in.read();
    }
    place[i] = of_key.any() ? (status == STATUS_OK ? word : 0) : is_past_record ? 0 : last;
    is_past_record = !of_key.any();
    of_key.step();
  }
}

inline void write_public_words(uint8_t status, uint32_t words, WordStream &in, uint64_t *place) {
#pragma HLS inline
public_burst:
  for (uint32_t i = 0; i < words; i++) {
#pragma HLS pipeline II = 1
    const uint64_t word = in.read();
    place[i] = status == STATUS_OK ? word : 0;
  }
}

// Three bursts a key, each at a word a cycle. A refused job's words are written as zeros.
//   in   statuses      one for each key
//   in   secret_keys   one for each key, with zeros for tr; a flush
//   in   public_keys   one for each key
//   in   tr            DIGEST_WORDS for each key
inline void write_key_pairs(uint32_t level, uint16_t count, uint32_t result_words,
                            hls::stream<uint8_t> &statuses, WordStream &secret_keys,
                            WordStream &public_keys, WordStream &tr, uint64_t *results) {
#pragma HLS inline off
  constexpr uint32_t ZEROS_44 = flushing_zeros(PUBLIC_KEY_BYTES_44);
  constexpr uint32_t ZEROS_65 = flushing_zeros(PUBLIC_KEY_BYTES_65);
  constexpr uint32_t ZEROS_87 = flushing_zeros(PUBLIC_KEY_BYTES_87);
  const uint32_t record_words = JobRules<JOB_KEYGEN>::record_words(level);
  const uint32_t public_words = public_key_bytes(level) / 8;
  const uint32_t room = result_words - words_of_results(count, record_words);
  const uint32_t wanted = by_level(level, ZEROS_44, ZEROS_65, ZEROS_87);
  const uint32_t zeros = fits<bits_for(BUS_BUFFER_WORDS)>(room < wanted ? room : wanted);
  uint32_t first = 0;

each_key:
  for (Countdown keys(count); keys.any();) {
#pragma HLS pipeline off
    keys.step();
    const uint8_t status = statuses.read();
    uint64_t *public_key = results + first;
    uint64_t *secret_key = public_key + public_words;
    write_secret_key(level, status, keys.any() ? 0 : zeros, secret_keys, secret_key);
    write_public_words(status, public_words, public_keys, public_key);
    write_public_words(status, DIGEST_WORDS, tr, secret_key + 2 * SEED_WORDS);
    first += record_words;
  }
  drop_flush(secret_keys);
}

} // namespace mldsa

#endif
