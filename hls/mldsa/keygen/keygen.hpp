// Key generation (FIPS 204, algorithm 6), as one dataflow pipeline.
//
//   seed ─ H ─┬─ ExpandA ─────────┐
//             └─ ExpandS ─┬─ NTT ─ A s1 ─ inverse NTT ─ + s2, round ─┬─ t1, H(pk) ──┬─ write
//                         └──────────────────────────────────────────┴─ secret key ─┘
#ifndef PQFPGA_MLDSA_KEYGEN_HPP
#define PQFPGA_MLDSA_KEYGEN_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/bus.hpp"
#include "common/countdown.hpp"
#include "common/declassify.hpp"
#include "common/flush.hpp"
#include "common/low_bits_first.hpp"
#include "common/shake_requests.hpp"
#include "common/widths.hpp"
#include "mldsa/expand_s.hpp"
#include "mldsa/jobs.hpp"
#include "mldsa/keygen/product.hpp"
#include "mldsa/keygen/records.hpp"
#include "mldsa/keygen/round.hpp"
#include "mldsa/keygen/secret_transform.hpp"
#include "mldsa/keygen/seed_sponge.hpp"
#include "mldsa/ntt.hpp"
#include "mldsa/params.hpp"

namespace mldsa {

// No polynomial takes fewer words, so one from a seed of zeros flushes them all.
constexpr uint32_t SHORT_BYTES_DEPTH = ACCEPTED_WORDS;

// Sends each seed to the processes that need it. All move a word a cycle.
//   in   seeds                      rho and K of each key; a flush
//   out  to_even, to_odd, to_hash   rho of each key
//   out  to_keys                    rho and K of each key; a flush
inline void spread_seeds(uint16_t count, WordStream &seeds, WordStream &to_even, WordStream &to_odd,
                         WordStream &to_hash, WordStream &to_keys) {
each_key:
  for (Countdown keys(count); keys.any(); keys.step()) {
#pragma HLS pipeline off
  each_word:
    for (uint8_t i = 0; i != 2 * SEED_WORDS; i++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
      const uint64_t word = seeds.read();
      if (i < SEED_WORDS) {
        const uint64_t of_rho = declassified(word); // rho is part of the public key
        to_even.write(of_rho);
        to_odd.write(of_rho);
        to_hash.write(word);
      }
      to_keys.write(word);
    }
  }
  drop_flush(seeds);
  flush(to_keys, KEY_SEEDS_DEPTH);
}

// ExpandS (algorithm 33).
//   in   in         for each request, words up to a marked one: a word in 4 cycles
//   out  accepted   ACCEPTED_WORDS for each of l + k polynomials a key, as they fill; a flush
inline void sample_secrets(uint32_t level, uint16_t count, ShakeStream &in, WordStream &accepted) {
  sample_short(level, count, in, accepted);
  bool ended = false;
drop_zero_seed:
  while (!ended) {
#pragma HLS pipeline II = 2
    ended = in.read().last;
  }
  flush(accepted, ACCEPTED_WORDS);
}

// Packs s1 and s2 for the secret key, four coefficients a cycle, and sends each on its way.
//   in   accepted   l + k polynomials a key, a word in 4 cycles; a flush
//   out  s1, s2     the words of the first l, and of the other k; a flush
//   out  packed     short_words for each key, as they fill; a flush
inline void spread_secrets(uint32_t level, uint16_t count, WordStream &accepted, WordStream &s1,
                           HalfStreams &s2, WordStream &packed) {
  constexpr uint32_t STEPS = 4 * ACCEPTED_WORDS; // of a polynomial
  const bool eta_is_4 = eta(level) == 4;

each_key:
  for (Countdown keys(count); keys.any(); keys.step()) {
#pragma HLS pipeline off
    BitWriter writer;
    uint64_t word = 0;
  each_quarter:
    for (uint16_t i = 0; i != (columns(level) + rows(level)) * STEPS; i++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
      word >>= 16;
      if (i % 4 == 0) {
        word = accepted.read();
        if (i / STEPS < columns(level)) {
          s1.write(word);
        } else if ((i & STEPS / 2) == 0) {
          s2[0].write(word);
        } else {
          s2[1].write(word);
        }
      }
      uint32_t fields = 0;
    from_the_last:
      for (uint32_t j = 4; j-- > 0;) {
#pragma HLS unroll
        const int32_t field = short_field(low_bits<4>(word >> 4 * j), eta_is_4);
        fields = (eta_is_4 ? fields << 4 : fields << 3) | static_cast<uint32_t>(field);
      }
      writer.put(fields, 4 * eta_bits(level), packed);
    }
  }
  drop_flush(accepted, ACCEPTED_WORDS);
  flush(s1);
  flush_halves(s2, S2_DEPTH);
  flush(packed);
}

// The arguments have passed check_call.
inline void keygen_batch(const uint64_t *jobs, uint64_t *results, uint32_t level, uint16_t count,
                         uint32_t job_words, uint32_t result_words) {
#pragma HLS inline off
#pragma HLS dataflow
  WordStream words("words");
  hls::stream<Job> framed("framed");
  WordStream payload("payload");
  hls::stream<uint8_t> statuses("statuses");
  WordStream seeds("seeds");
  WordStream even_seeds("even_seeds");
  WordStream odd_seeds("odd_seeds");
  // A whole rho, so that the next key's A can begin while this key is rounded.
  WordStream hash_seeds("hash_seeds");
#pragma HLS stream variable = hash_seeds depth = SEED_WORDS
  // Likewise.
  WordStream key_seeds("key_seeds");
#pragma HLS stream variable = key_seeds depth = KEY_SEEDS_DEPTH
  // Takes most of a block at once, so that the next permutation overlaps its sampling.
  ShakeStream short_bytes("short_bytes");
#pragma HLS stream variable = short_bytes depth = SHORT_BYTES_DEPTH
  // A polynomial, so that the sampler's pause between two is not passed on.
  WordStream accepted("accepted");
#pragma HLS stream variable = accepted depth = ACCEPTED_WORDS
  WordStream s1("s1");
  // Waits here for the products.
  HalfStreams s2;
#pragma HLS stream variable = s2 depth = S2_DEPTH
  WordStream packed_secrets("packed_secrets");
  PairStream s1_transform("s1_transform");
  // The rows of A that are made while s1 is sampled and transformed.
  LaneStreams even_lane;
#pragma HLS stream variable = even_lane depth = LANE_DEPTH
  // Likewise.
  LaneStreams odd_lane;
#pragma HLS stream variable = odd_lane depth = LANE_DEPTH
  PairStream product_transform("product_transform");
  PairStream products("products");
  // A polynomial's second half waits for its first.
  HalfStreams t1;
#pragma HLS stream variable = t1 depth = T_DEPTH
  // Likewise.
  HalfStreams t0;
#pragma HLS stream variable = t0 depth = T_DEPTH
  WordStream key_request("key_request");
  WordStream public_keys("public_keys");
  WordStream tr("tr");
  WordStream secret_keys("secret_keys");

  read_words(jobs, job_words, words);
  frame_jobs<JobRules<JOB_KEYGEN>>(level, count, job_words, words, framed, payload);
  squeeze_seeds(level, count, framed, payload, statuses, seeds, short_bytes);
  spread_seeds(count, seeds, even_seeds, odd_seeds, hash_seeds, key_seeds);
  expand_matrix_alternately<0>(level, count, even_seeds, even_lane);
  expand_matrix_alternately<1>(level, count, odd_seeds, odd_lane);
  sample_secrets(level, count, short_bytes, accepted);
  spread_secrets(level, count, accepted, s1, s2, packed_secrets);
  transform_secrets(level, count, s1, s1_transform);
  multiply_secrets(level, count, even_lane, odd_lane, s1_transform, product_transform);
  ntt_to_halves<InverseLayer>(true, product_transform, products);
  round_keys(level, count, s2, products, t1, t0);
  join_public_keys(level, count, hash_seeds, t1, key_request, public_keys);
  serve_shake256<4096>(key_request, tr);
  join_secret_keys(level, count, key_seeds, packed_secrets, t0, secret_keys);
  write_key_pairs(level, count, result_words, statuses, secret_keys, public_keys, tr, results);
}

} // namespace mldsa

#endif
