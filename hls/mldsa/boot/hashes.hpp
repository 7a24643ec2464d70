// The boot verifier's one Keccak core: what it is given in each pass, and where its output goes.
#ifndef PQFPGA_MLDSA_BOOT_HASHES_HPP
#define PQFPGA_MLDSA_BOOT_HASHES_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/bus.hpp"
#include "common/countdown.hpp"
#include "common/shake.hpp"
#include "common/widths.hpp"
#include "mldsa/boot/lattice.hpp"
#include "mldsa/challenge.hpp"
#include "mldsa/expand_a.hpp"
#include "mldsa/jobs.hpp"
#include "mldsa/params.hpp"

namespace mldsa {
namespace boot {

// What a job keeps between its passes, by its first word in one RAM.
constexpr uint16_t KEY_AT = 0;
constexpr uint16_t COMMITMENT_AT = 360; // the signature's
constexpr uint16_t DIGEST_AT = 376;     // tr, and then mu
constexpr uint16_t W1_AT = DIGEST_AT + DIGEST_WORDS;
constexpr uint16_t KEPT_WORDS = 512;
static_assert(PUBLIC_KEY_BYTES_87 / 8 <= COMMITMENT_AT && W1_AT + MAX_W1_WORDS <= KEPT_WORDS,
              "the parts overlap");
static_assert(COMMITMENT_AT % DIGEST_WORDS == 0 && DIGEST_AT % DIGEST_WORDS == 0 &&
                  W1_AT % MAX_W1_WORDS == 0,
              "the low bits of an address are to be the index within its part");

// Every pass ends with the digest of some kept words and then some bytes of the payload.
struct DigestOrder {
  uint16_t first;
  uint16_t words;
  uint32_t payload_bytes;
};

enum class Outlet : uint8_t { CORE, PACKED, HINTS };

// Words to send: from the RAM, from the payload, or the number of an entry of A.
struct Run {
  enum class Source : uint8_t { KEPT, PAYLOAD, NUMBER } source;
  Outlet outlet;
  uint16_t first;
  uint32_t words;
};

// The runs of a pass with the lattice, in order. Any other has the last two.
enum Part : uint8_t { COMMITMENT, Z, T1, RHO, NUMBER, HINTS, PREFIX, TAIL, NO_PART };

// A size is worked out for each level, so that no adder is built for it.
inline Run run_of(uint8_t part, uint32_t level, const DigestOrder &order) {
#pragma HLS inline
  using Source = Run::Source;
  switch (part % NO_PART) {
  case COMMITMENT:
    return {Source::KEPT, Outlet::CORE, COMMITMENT_AT, commitment_words(level)};
  case Z:
    return {Source::PAYLOAD, Outlet::PACKED, 0, z_words(level)};
  case T1:
    return {Source::KEPT, Outlet::PACKED, KEY_AT + SEED_WORDS,
            by_level(level, t1_words(44), t1_words(65), t1_words(87))};
  case RHO:
    return {Source::KEPT, Outlet::CORE, KEY_AT, SEED_WORDS};
  case NUMBER:
    return {Source::NUMBER, Outlet::CORE, 0, 1};
  case HINTS:
    return {Source::PAYLOAD, Outlet::HINTS, 0,
            by_level(level, hint_words(44), hint_words(65), hint_words(87))};
  case PREFIX:
    return {Source::KEPT, Outlet::CORE, order.first, order.words};
  default:
    return {Source::PAYLOAD, Outlet::CORE, 0, words_for(order.payload_bytes)};
  }
}

// One loop moves every word, so that one multiplexer serves. A refused job's payload is zeros.
//   in   payload   with the lattice, z and the hints; the bytes of the order
//   out  to_core   with the lattice, the commitment hash, and rho and the number of each entry of
//                  A; the words of the order
//   out  packed    with the lattice, z and t1
//   out  hints     with the lattice, hint_words
inline void send_inputs(bool with_lattice, uint32_t level, bool is_accepted,
                        const DigestOrder order, const uint64_t kept[KEPT_WORDS],
                        WordStream &payload, WordStream &to_core, WordStream &packed,
                        WordStream &hints) {
  EntryNumbers<Order::BY_COLUMNS, 1, 0> numbers(level);
  uint8_t part = with_lattice ? COMMITMENT : PREFIX;
each_run:
  while ((part & NO_PART) == 0) {
#pragma HLS pipeline off
    const Run run = run_of(part, level, order);
    const uint16_t number = run.source == Run::Source::NUMBER ? numbers.value() : uint16_t{0};
    uint16_t at = run.first;
  each_word:
    for (LongCountdown left(fits<bits_for(MAX_JOB_WORDS)>(run.words)); left.any(); left.step()) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
      uint64_t word = run.source == Run::Source::KEPT ? kept[at % KEPT_WORDS] : number;
      if (run.source == Run::Source::PAYLOAD && is_accepted) {
        word = payload.read();
      }
      at = (at + 1) % KEPT_WORDS;
      if (run.outlet == Outlet::CORE) {
        to_core.write(word);
      } else if (run.outlet == Outlet::PACKED) {
        packed.write(word);
      } else {
        hints.write(word);
      }
    }
    if (part == NUMBER) {
      numbers.step();
    }
    part = part == NUMBER && numbers.any() ? uint8_t{RHO} : fits<4>(static_cast<uint8_t>(part + 1));
  }
}

// A number of words, or else the UniformQuota of an entry of A.
class EntryOrWordQuota {
public:
  EntryOrWordQuota(bool is_entry, uint8_t words) : is_entry_(is_entry), missing_(words - 1) {}

  bool met() const { return is_entry_ ? uniform_.met() : missing_ < 0; }

  void count(uint64_t word) {
#pragma HLS inline
    if (phase_ == Group::WORDS - 1) {
      uniform_.count({low_, middle_, word, false});
    }
    low_ = middle_;
    middle_ = word;
    phase_ = phase_ == Group::WORDS - 1 ? 0 : fits<2>(phase_ + 1);
    missing_ = wrap_signed<7>(missing_ - 1);
  }

private:
  bool is_entry_;
  int32_t missing_; // less one
  UniformQuota uniform_;
  uint64_t low_ = 0;
  uint64_t middle_ = 0;
  uint8_t phase_ = 0;
};

//   in   in    what send_inputs gives
//   out  out   with the lattice, CHALLENGE_WORDS, and whole groups of words for each entry of A, up
//              to a marked one; DIGEST_WORDS
inline void hash_inputs(bool with_lattice, uint32_t level, const DigestOrder order, WordStream &in,
                        ShakeStream &out) {
#pragma HLS inline off
  const uint32_t digest_bytes = 8 * order.words + order.payload_bytes;
  bool is_challenge = with_lattice;
each_hash:
  for (int8_t after = static_cast<int8_t>(with_lattice ? entries(level) + 1 : 0); after >= 0;
       after--) {
#pragma HLS pipeline off
    const bool is_entry = !is_challenge && after != 0;
    const uint32_t bytes = is_challenge ? 8 * commitment_words(level)
                           : is_entry   ? SEED_BYTES + 2
                                        : digest_bytes;
    shake_at_rate<SHAKE128_RATE_WORDS, SHAKE256_RATE_WORDS>(
        !is_entry, in, bytes,
        EntryOrWordQuota(is_entry, is_challenge ? CHALLENGE_WORDS : DIGEST_WORDS), out);
    is_challenge = false;
  }
}

// RejNTTPoly (algorithm 30) for one entry of A, a candidate a cycle. What follows the 256th
// coefficient is dropped.
inline void sample_entry(ShakeStream &words, EntryStream &out) {
#pragma HLS inline
  ShakeWord word = {0, false};
  uint64_t previous = 0;
  uint16_t written = 0;
  uint8_t index = 0; // in its group
  bool ended = false;
each_candidate:
  while (!ended) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
    ended = index == GROUP_CANDIDATES - 1 && word.last;
    // Candidates 2 and 5 begin in one word and end in the next.
    if (index == 0 || index == 2 || index == 5) {
      previous = word.bits;
      word = words.read();
    }
    int32_t candidate = 0;
  choose:
    for (uint32_t i = 0; i < GROUP_CANDIDATES; i++) {
#pragma HLS unroll
      const Group group = {i < 2 ? word.bits : previous, i < 5 ? word.bits : previous, word.bits,
                           false};
      candidate = index == i ? group.candidate(i) : candidate;
    }
    if (candidate < Q && (written & N) == 0) {
      out.write(candidate);
      written = fits<bits_for(N)>(written + 1);
    }
    index = wrap<3>(index + 1);
  }
}

//   in   words       what hash_inputs gives
//   out  challenge   with the lattice, c
//   out  matrix      with the lattice, A, column by column, a coefficient a cycle
inline void take_hashes(bool with_lattice, uint32_t level, ShakeStream &words,
                        PairStream &challenge, EntryStream &matrix, uint64_t digest[DIGEST_WORDS]) {
  if (with_lattice) {
    sample_challenge(level, words, challenge);
  each_entry:
    for (uint8_t entry = 0; entry != entries(level); entry++) {
#pragma HLS pipeline off
      sample_entry(words, matrix);
    }
  }
collect:
  for (uint8_t i = 0; i != DIGEST_WORDS; i++) {
#pragma HLS pipeline II = 1
    digest[i % DIGEST_WORDS] = words.read().bits;
  }
}

} // namespace boot
} // namespace mldsa

#endif
