// The first stages of a pass: what goes into the NTT.
#ifndef PQFPGA_MLDSA_SIGN_SAMPLE_HPP
#define PQFPGA_MLDSA_SIGN_SAMPLE_HPP

#include <stdint.h>

#include "common/bus.hpp"
#include "common/countdown.hpp"
#include "common/expanded_key.hpp"
#include "common/flush.hpp"
#include "common/low_bits_first.hpp"
#include "common/shake_nonstop.hpp"
#include "common/vectors.hpp"
#include "common/widths.hpp"
#include "mldsa/packing.hpp"
#include "mldsa/params.hpp"
#include "mldsa/quad_packing.hpp"
#include "mldsa/sign/pass.hpp"

namespace mldsa {

// The depth of the FIFO behind ExpandMask's core, which permutes while a block is unpacked. The
// wide signer's core bounds a pass, and must also run on while c enters the NTT.
constexpr uint8_t MASK_WORDS_DEPTH = WIDTH == 4 ? 64 : 16;
// The depth of the FIFO in which s1 waits for s2. It holds 84 words at most.
constexpr uint8_t S1_DEPTH = 128;

// `count` numbers from `first` on.
class MaskNumbers {
public:
  MaskNumbers(uint16_t first, uint32_t count) : value_(first), left_(count) {}
  bool any() const { return left_.any(); }
  uint16_t value() const { return value_; }

  void step() {
#pragma HLS inline
    value_++;
    left_.step();
  }

private:
  uint16_t value_;
  CountdownIn<int8_t> left_;
};

class MaskQuota {
public:
  static constexpr uint32_t RESTART_DELAY = SHAKE_RESTART_DELAY;

  MaskQuota(uint32_t level, Pass pass)
      : missing_(has(pass, STEP_WIPE) ? MASK_WORDS_DEPTH : packed_words(z_bits(level))) {}
  bool met() const { return !missing_.any(); }
  void count(const ShakeWord & /*word*/) { missing_.step(); }

private:
  CountdownIn<int8_t> missing_;
};

// Hashes a seed under `count` numbers from kappa on. A wipe hashes one of zeros instead, which
// replaces the last one in the core and in the FIFO.
template <typename Quota, typename Output>
void hash_numbered(uint32_t level, const Orders &orders, const uint64_t kept_seed[DIGEST_WORDS],
                   uint32_t count, Output &out) {
#pragma HLS inline
  uint64_t seed[DIGEST_WORDS];
#pragma HLS array_partition variable = seed type = complete
  const bool wipes = has(orders.pass, STEP_WIPE);
read_seed:
  for (uint8_t i = 0; i != DIGEST_WORDS; i++) {
#pragma HLS pipeline II = 1
    const uint64_t word = kept_seed[i];
    seed[i] = wipes ? 0 : word;
  }
  shake_nonstop<SHAKE256_RATE_WORDS, Quota, Quota::RESTART_DELAY>(
      seed, MaskNumbers(orders.kappa, wipes ? 1 : count), out, level, orders.pass);
}

// The hashes of ExpandMask (algorithm 34).
//   out  out   SAMPLE: z_words, a polynomial's in 128 to 136 cycles. WIPE: a flush
inline void squeeze_masks(uint32_t level, const Orders orders,
                          const uint64_t mask_seed[DIGEST_WORDS], WordStream &out) {
#pragma HLS inline off
  if (has(orders.pass, STEP_SAMPLE | STEP_WIPE)) {
    hash_numbered<MaskQuota>(level, orders, mask_seed, columns(level), out);
  }
}

// Field `lane` of a slice of s1 or s2.
inline int32_t short_field_of(uint32_t level, uint64_t fields, uint32_t lane) {
#pragma HLS inline
  return static_cast<int32_t>(eta_bits(level) == 4 ? low_bits<4>(fields >> 4 * lane)
                                                   : low_bits<3>(fields >> 3 * lane));
}

// A vector of k polynomials of s1 + 1023 s2, and k of t0. False if s1 or s2 is out of range. A
// public key gives k of -t1 2^d.
inline bool unpack_key(uint32_t level, bool is_public, WordStream &s1_words, WordStream &words,
                       SliceStream &out) {
#pragma HLS inline
  const int32_t top = static_cast<int32_t>(eta(level));
  const uint32_t polynomials = is_public ? rows(level) : 2 * rows(level);
  const uint32_t t_bits = is_public ? T1_BITS : DROPPED_BITS;
  Countdown s1_left(is_public ? 0 : columns(level) * SLICES);
  Countdown s2_left(is_public ? 0 : rows(level) * SLICES);
  GrainReader<WIDTH> s1_reader;
  GrainReader<WIDTH> reader;
  bool in_range = true;

  start_vector(polynomials, out);
secrets:
  for (Countdown left(polynomials * SLICES); left.any(); left.step()) {
#pragma HLS pipeline II = 1
    const bool has_s1 = s1_left.any();
    const bool has_s2 = s2_left.any();
    const uint64_t s1_fields = s1_reader.take(s1_words, has_s1 ? WIDTH * eta_bits(level) : 0);
    const uint64_t fields = reader.take(words, WIDTH * (has_s2 ? eta_bits(level) : t_bits));
    Slice slice = {};
  each_lane:
    for (uint32_t lane = 0; lane < WIDTH; lane++) {
#pragma HLS unroll
      const int32_t of_s1 = has_s1 ? short_field_of(level, s1_fields, lane) : top;
      const int32_t of_s2 = short_field_of(level, fields, lane);
      const int32_t of_t0 =
          static_cast<int32_t>(low_bits<DROPPED_BITS>(fields >> DROPPED_BITS * lane));
      const int32_t of_t1 = static_cast<int32_t>(low_bits<T1_BITS>(fields >> T1_BITS * lane));
      const int32_t both = (top - of_s2) * (1 << S2_SHIFT) + (of_s2 - of_s1);
      const int32_t t =
          is_public ? -of_t1 * (1 << DROPPED_BITS) : (1 << (DROPPED_BITS - 1)) - of_t0;
      set_coefficient(slice, lane, has_s2 ? both : t);
      in_range &= !has_s2 | ((of_s1 <= 2 * top) & (of_s2 <= 2 * top));
    }
    out.write(slice);
    s1_left.step();
    s2_left.step();
  }
  return in_range;
}

inline void unpack_challenge(const uint64_t packed[PACKED_CHALLENGE_WORDS], SliceStream &out) {
#pragma HLS inline
  constexpr uint32_t WORD_SLICES = SLICES / PACKED_CHALLENGE_WORDS;
challenge:
  for (uint8_t i = 0; i != SLICES; i++) {
#pragma HLS pipeline II = 1
    const uint64_t fields = packed[i % SLICES / WORD_SLICES] >> i % WORD_SLICES * 2 * WIDTH;
    Slice slice = {};
  each_lane:
    for (uint32_t lane = 0; lane < WIDTH; lane++) {
#pragma HLS unroll
      set_coefficient(slice, lane, wrap_signed<2>(static_cast<int32_t>(fields >> 2 * lane)));
    }
    out.write(slice);
  }
}

// The polynomials of an expanded key go round the NTT. `input_status` also tells of a z out of
// range.
//   in   s1            EXPAND: the words of s1. EXPAND, LOAD: a flush
//   in   key           EXPAND: those of s2 and t0. LOAD: the polynomials. Then the key's tail.
//                      PUBLIC: t1
//   in   masks         SAMPLE, UNPACK: z_words. WIPE: a flush
//   out  out           EXPAND: a vector of 2 k. PUBLIC: one of k. RESPOND, UNPACK: one of c.
//                      SAMPLE, UNPACK: one of l. Then the end. WIPE: a flush. A slice a cycle
//   out  precomputed   LOAD: (l + 2 k + k l) 128 words, one a cycle. WIPE: a flush
inline void unpack_samples(uint32_t level, const Orders orders,
                           const uint64_t challenge[PACKED_CHALLENGE_WORDS], WordStream &s1,
                           WordStream &key, WordStream &masks, SliceStream &out,
                           WordStream &precomputed, uint8_t &input_status) {
  const Pass pass = orders.pass;
  bool in_range = true;
  if (has(pass, STEP_EXPAND | STEP_PUBLIC)) {
    in_range = unpack_key(level, has(pass, STEP_PUBLIC), s1, key, out);
  }
  // c is a vector of its own, so that it leaves the NTT without waiting for y.
  if (has(pass, CHALLENGE_STEPS)) {
    start_vector(1, out);
    unpack_challenge(challenge, out);
  }
  if (has(pass, STEP_SAMPLE | STEP_UNPACK)) {
    start_vector(columns(level), out);
    const bool is_short_enough = unpack_y_or_z(level, masks, out);
    in_range = has(pass, STEP_UNPACK) ? is_short_enough : in_range;
  }
  end_vectors(out);

  uint8_t status = STATUS_OK;
  if (has(pass, KEY_STEPS)) {
    const uint32_t words = (secret_polynomials(level) + entries(level)) * PAIRS;
  precomputed_key:
    for (Countdown left(has(pass, STEP_LOAD) ? words : 0); left.any(); left.step()) {
#pragma HLS pipeline II = 1
      precomputed.write(key.read());
    }
    status = read_key_status(key);
    drop_flush(s1, S1_DEPTH);
  }
  input_status = in_range ? status : uint8_t{STATUS_KEY_COEFFICIENT};

  if (has(pass, STEP_WIPE)) {
    drop_flush(masks, MASK_WORDS_DEPTH);
    flush(precomputed);
    flush(out);
  }
}

} // namespace mldsa

#endif
