// What mldsa_unified adds in front of the NTT: ExpandS on the core of ExpandMask, and a way in for
// z.
#ifndef PQFPGA_MLDSA_UNIFIED_SAMPLE_HPP
#define PQFPGA_MLDSA_UNIFIED_SAMPLE_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/bus.hpp"
#include "common/countdown.hpp"
#include "common/flush.hpp"
#include "common/shake_nonstop.hpp"
#include "common/vectors.hpp"
#include "common/widths.hpp"
#include "mldsa/expand_s.hpp"
#include "mldsa/params.hpp"
#include "mldsa/sign/pass.hpp"
#include "mldsa/sign/sample.hpp"

namespace mldsa {
namespace unified {

// The fields of a pair of s1 or s2, in a half-byte each.
using FieldStream = hls::stream<uint8_t>;

// That of ExpandS, or of ExpandMask.
class SecretOrMaskQuota {
public:
  static constexpr uint32_t RESTART_DELAY = 7;

  SecretOrMaskQuota(uint32_t level, Pass pass)
      : of_short_(static_cast<uint8_t>(eta(level))), of_mask_(level, pass),
        is_short_(has(pass, STEP_GENERATE)) {}

  bool met() const { return is_short_ ? of_short_.met() : of_mask_.met(); }

  void count(const ShakeWord &word) {
#pragma HLS inline
    if (is_short_) {
      of_short_.count(word.bits);
    }
    of_mask_.count(word);
  }

private:
  ShortQuota of_short_;
  MaskQuota of_mask_;
  bool is_short_;
};

//   out  out   as squeeze_masks. GENERATE: for each of l + k polynomials, words up to a marked one
inline void squeeze_numbered(uint32_t level, const Orders orders, const uint64_t seed[DIGEST_WORDS],
                             ShakeStream &out) {
#pragma HLS inline off
  const Pass pass = orders.pass;
  if (has(pass, STEP_SAMPLE | STEP_GENERATE | STEP_WIPE)) {
    const uint32_t count = columns(level) + (has(pass, STEP_GENERATE) ? rows(level) : 0);
    hash_numbered<SecretOrMaskQuota>(level, orders, seed, count, out);
  }
}

//   in   squeezed   that of squeeze_numbered
//   in   z          UNPACK: z_words. WIPE: a flush
//   out  accepted   GENERATE: ACCEPTED_WORDS for each of l + k polynomials. WIPE: a flush
//   out  out        SAMPLE, UNPACK: z_words. WIPE: MASK_WORDS_DEPTH words that are public
inline void choose_fields(uint32_t level, const Orders orders, ShakeStream &squeezed, WordStream &z,
                          WordStream &accepted, WordStream &out) {
  const Pass pass = orders.pass;
  if (has(pass, STEP_GENERATE)) {
    sample_short(level, 1, squeezed, accepted);
  }
  if (has(pass, STEP_WIPE)) {
    drop_flush(z);
    flush(accepted, ACCEPTED_WORDS);
  }
  const uint32_t words = has(pass, STEP_WIPE)                   ? MASK_WORDS_DEPTH
                         : has(pass, STEP_SAMPLE | STEP_UNPACK) ? z_words(level)
                                                                : 0;
relay:
  for (Countdown left(words); left.any(); left.step()) {
#pragma HLS pipeline II = 1
    out.write(has(pass, STEP_UNPACK) ? z.read() : squeezed.read().bits);
  }
}

// unpack_samples, and the secrets of a new key.
//   in   accepted   GENERATE: l + k polynomials, a word in 8 cycles. WIPE: a flush
//   out  out        also GENERATE: a vector of s1
//   out  fields     GENERATE: those of s1 and s2, a pair a cycle. WIPE: a flush
inline void unpack_inputs(uint32_t level, const Orders orders,
                          const uint64_t challenge[PACKED_CHALLENGE_WORDS], WordStream &s1,
                          WordStream &key, WordStream &accepted, WordStream &words, PairStream &out,
                          FieldStream &fields, WordStream &precomputed, uint8_t &status) {
  if (has(orders.pass, STEP_GENERATE)) {
    const int32_t top = static_cast<int32_t>(eta(level));
    Countdown s1_left(columns(level) * PAIRS);
    uint64_t word = 0;
    uint8_t byte = 0;
    start_vector(columns(level), out);
  new_secrets:
    for (Countdown left((columns(level) + rows(level)) * PAIRS); left.any(); left.step()) {
#pragma HLS pipeline II = 1
      if (byte == 0) {
        word = accepted.read();
      }
      const uint32_t both = static_cast<uint8_t>(word >> 8 * byte);
      const int32_t even = short_field(low_bits<4>(both), top == 4);
      const int32_t odd = short_field(both >> 4, top == 4);
      fields.write(static_cast<uint8_t>(even | odd << 4));
      if (s1_left.any()) {
        out.write({top - even, top - odd});
      }
      s1_left.step();
      byte = wrap<3>(byte + 1);
    }
  }
  unpack_samples(level, orders, challenge, s1, key, words, out, precomputed, status);
  if (has(orders.pass, STEP_WIPE)) {
    drop_flush(accepted, ACCEPTED_WORDS);
    flush(fields);
  }
}

} // namespace unified
} // namespace mldsa

#endif
