// Rejection sampling from SHAKE: the matrix A and the secrets s1 and s2 (FIPS 204, algorithms 30 to
// 33). As appendix C advises, these loops end by chance and not at a bound.
//
// A quota inside the sponge counts the candidates that will be accepted, and marks the last word.
// The sampler behind it takes two candidates a cycle, up to that mark.
#ifndef PQFPGA_MLDSA_REJECTION_HPP
#define PQFPGA_MLDSA_REJECTION_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/bus.hpp"
#include "common/declassify.hpp"
#include "common/shake.hpp"
#include "common/shake_requests.hpp"
#include "common/widths.hpp"
#include "mldsa/modq.hpp"
#include "mldsa/params.hpp"

namespace mldsa {

// Asks for the hash of a 64-byte seed and a 16-bit number, as ExpandS and ExpandMask do.
inline void request_numbered(const uint64_t seed[DIGEST_WORDS], uint16_t number, uint8_t setting,
                             WordStream &requests) {
#pragma HLS inline
request:
  for (uint8_t i = 0; i != DIGEST_WORDS + 2; i++) {
#pragma HLS pipeline II = 1
    const uint64_t other = i == 0 ? shake_request(MU_BYTES + 2, setting) : number;
    const uint64_t word = i == 0 || i > DIGEST_WORDS ? other : seed[(i - 1U) % DIGEST_WORDS];
    requests.write(word);
  }
}

// Pairs up the accepted candidates of one polynomial, and drops those after the 256th.
class Pairing {
public:
  void offer(const Pair &candidates, bool even_accepted, bool odd_accepted, PairStream &out) {
#pragma HLS inline
    const int32_t first = even_accepted ? candidates.even : candidates.odd;
    const bool completes =
        has_spare_ ? even_accepted || odd_accepted : even_accepted && odd_accepted;
    const Pair pair = {has_spare_ ? spare_ : candidates.even, has_spare_ ? first : candidates.odd};
    if (completes && written_ < PAIRS) {
      out.write(pair);
    }
    written_ = static_cast<uint8_t>(written_ + (completes ? 1 : 0));
    spare_ = odd_accepted ? candidates.odd : even_accepted ? candidates.even : spare_;
    has_spare_ = has_spare_ != (even_accepted != odd_accepted);
  }

private:
  int32_t spare_ = 0;
  uint8_t written_ = 0; // the quota stops within 8 pairs of PAIRS
  bool has_spare_ = false;
};

// The top bit of a candidate's three bytes is dropped (algorithm 14).
constexpr uint32_t UNIFORM_BITS = 23;

inline bool is_uniform(uint64_t candidate) {
#pragma HLS inline
  return low_bits<UNIFORM_BITS>(candidate) < Q;
}

// Three words hold eight candidates of 24 bits, and the quota is met only after such a group.
class UniformQuota {
public:
  explicit UniformQuota(uint8_t /*setting*/) {}
  bool met() const { return met_; }

  void count(uint64_t word) {
#pragma HLS inline
    const uint64_t first = phase_ == 1 ? earlier_ >> 48 | word << 16 : earlier_ >> 56 | word << 8;
    const uint64_t rest = phase_ == 0 ? word : phase_ == 1 ? word >> 8 : word >> 16;
    const int32_t accepted = (phase_ != 0 && is_uniform(first) ? 1 : 0) +
                             (is_uniform(rest) ? 1 : 0) + (is_uniform(rest >> 24) ? 1 : 0);
    missing_ = fits_signed<10>(missing_ - accepted);
    met_ = met_ || (phase_ == 2 && missing_ < 0);
    phase_ = phase_ == 2 ? 0 : fits<2>(phase_ + 1);
    earlier_ = word;
  }

private:
  uint64_t earlier_ = 0;
  int32_t missing_ = N - 1; // less one, so that its sign says when none is
  uint8_t phase_ = 0;
  bool met_ = false;
};

// RejNTTPoly, for this core's half of the entries of `matrices` matrices.
//   in   in    for each entry, words up to a marked one: 3 in 4 cycles
//   out  out   128 pairs for each entry, at most one a cycle
inline void sample_uniform(uint32_t level, uint16_t matrices, ShakeStream &in, PairStream &out) {
each_matrix:
  for (uint16_t matrix = 0; matrix != matrices; matrix++) {
#pragma HLS pipeline off
  each_entry:
    for (uint8_t entry = 0; entry != entries(level) / 2; entry++) {
#pragma HLS pipeline off
      Pairing pairing;
      ShakeWord word = {0, false};
      uint8_t phase = 0;
      bool ended = false;
    candidates:
      while (!ended) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
        const uint64_t earlier = word.bits;
        ended = word.last;
        if (phase != 3) {
          word = in.read();
        }
        const uint64_t early = phase == 0 ? word.bits : earlier >> 48 | word.bits << 16;
        const uint64_t late = phase == 2 ? earlier >> 32 | word.bits << 32 : earlier >> 16;
        const uint64_t both = phase < 2 ? early : late;
        pairing.offer({static_cast<int32_t>(low_bits<UNIFORM_BITS>(both)),
                       static_cast<int32_t>(low_bits<UNIFORM_BITS>(both >> 24))},
                      is_uniform(both), is_uniform(both >> 24), out);
        phase = wrap<2>(phase + 1);
      }
    }
  }
}

// Asks for the entries of A, column by column. Even rows go to one core and odd rows to the other.
//   in   seeds                 rho of each matrix, a word a cycle
//   out  even_rows, odd_rows   k l / 2 requests of 6 words a matrix, a word a cycle;
//                              NO_MORE_REQUESTS
inline void request_entries(uint32_t level, uint16_t matrices, WordStream &seeds,
                            WordStream &even_rows, WordStream &odd_rows) {
  uint64_t rho[SEED_WORDS];

each_matrix:
  for (uint16_t matrix = 0; matrix != matrices; matrix++) {
#pragma HLS pipeline off
  read_rho:
    for (uint8_t i = 0; i != SEED_WORDS; i++) {
#pragma HLS pipeline II = 1
      rho[i] = seeds.read();
    }
  each_column:
    for (uint8_t column = 0; column != columns(level); column++) {
#pragma HLS pipeline off
    each_two_rows:
      for (uint8_t row = 0; row != rows(level); row += 2) {
#pragma HLS pipeline off
      request:
        for (uint8_t i = 0; i != SEED_WORDS + 2; i++) {
#pragma HLS pipeline II = 1
          const bool is_last = i == SEED_WORDS + 1;
          const uint64_t other = is_last ? row << 8 | column : shake_request(SEED_BYTES + 2, 0);
          const uint64_t word = i == 0 || is_last ? other : rho[(i - 1U) % SEED_WORDS];
          even_rows.write(word);
          odd_rows.write(word | (is_last ? 1 << 8 : 0));
        }
      }
    }
  }
  even_rows.write(NO_MORE_REQUESTS);
  odd_rows.write(NO_MORE_REQUESTS);
}

// ExpandA for each rho on `seeds`. A core gives an entry in about 256 cycles, so two keep up with a
// reader of a pair a cycle, if `even_rows` and `odd_rows` each hold an entry or more.
//   in   seeds                 rho of each matrix, a word a cycle
//   out  even_rows, odd_rows   k l / 2 entries a matrix, without headers; about a pair in 2 cycles
inline void expand_matrix(uint32_t level, uint16_t matrices, WordStream &seeds,
                          PairStream &even_rows, PairStream &odd_rows) {
#pragma HLS dataflow
  // A whole request, which is then ready when the core has finished the one before.
  WordStream requests[2];
#pragma HLS stream variable = requests depth = 8
  // A block of 21 words comes at once, and is taken in 28 cycles.
  ShakeStream squeezed[2];
#pragma HLS stream variable = squeezed depth = 16
  request_entries(level, matrices, seeds, requests[0], requests[1]);
  serve_shake<SHAKE128_RATE_WORDS, UniformQuota, 64>(requests[0], squeezed[0]);
  serve_shake<SHAKE128_RATE_WORDS, UniformQuota, 64>(requests[1], squeezed[1]);
  sample_uniform(level, matrices, squeezed[0], even_rows);
  sample_uniform(level, matrices, squeezed[1], odd_rows);
}

// Pair `step` of a matrix in the order of expand_matrix. Every level has an even number of rows.
inline Pair read_entry(uint32_t step, PairStream &even_rows, PairStream &odd_rows) {
#pragma HLS inline
  Pair pair = {0, 0};
  if ((step & PAIRS) == 0) {
    pair = even_rows.read();
  } else {
    pair = odd_rows.read();
  }
  return fits_signed<ENTRY_BITS>(pair);
}

// Which half-bytes are rejected says nothing of the ones that are kept.
inline bool is_short(uint32_t half_byte, bool eta_is_4) {
#pragma HLS inline
  return declassified(eta_is_4 ? half_byte < 9 : half_byte < 15);
}

class ShortQuota {
public:
  explicit ShortQuota(uint8_t eta) : eta_is_4_((eta & 4) != 0) {}
  bool met() const { return missing_ < 0; }

  void count(uint64_t word) {
#pragma HLS inline
    uint8_t sums[4] = {0, 0, 0, 0};
#pragma HLS array_partition variable = sums type = complete
  half_bytes:
    for (uint32_t i = 0; i < 16; i++) {
#pragma HLS unroll
      sums[i % 4] += is_short(low_bits<4>(word >> 4 * i), eta_is_4_) ? 1 : 0;
    }
    // The sponge stops within 9 words of the quota, so this stays small.
    missing_ = fits_signed<10>(missing_ - ((sums[0] + sums[1]) + (sums[2] + sums[3])));
  }

private:
  int32_t missing_ = N - 1; // less one, so that its sign says when none is
  bool eta_is_4_;
};

// eta - s, which is how a secret key holds s: the half-byte, or that modulo 5.
inline int32_t short_field(uint32_t half_byte, bool eta_is_4) {
#pragma HLS inline
  constexpr uint64_t MODULO_5 = 0x0432104321043210;
  return static_cast<int32_t>(eta_is_4 ? half_byte : low_bits<3>(MODULO_5 >> 4 * half_byte));
}

// RejBoundedPoly, for s1 and s2 of `keys` keys. It gives eta - s.
inline void sample_short(uint32_t level, uint16_t keys, ShakeStream &in, PairStream &out) {
#pragma HLS inline
  const bool eta_is_4 = eta(level) == 4;

each_key:
  for (uint16_t key = 0; key != keys; key++) {
#pragma HLS pipeline off
  each_polynomial:
    for (uint8_t polynomial = 0; polynomial != columns(level) + rows(level); polynomial++) {
#pragma HLS pipeline off
      Pairing pairing;
      ShakeWord word = {0, false};
      uint8_t byte = 0;
      bool ended = false;
    candidates:
      while (!ended) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
        ended = byte == 7 && word.last;
        if (byte == 0) {
          word = in.read();
        }
        const uint32_t even = low_bits<4>(word.bits >> 8 * byte);
        const uint32_t odd = low_bits<4>(word.bits >> 8 * byte >> 4);
        pairing.offer({short_field(even, eta_is_4), short_field(odd, eta_is_4)},
                      is_short(even, eta_is_4), is_short(odd, eta_is_4), out);
        byte = wrap<3>(byte + 1);
      }
    }
  }
}

} // namespace mldsa

#endif
