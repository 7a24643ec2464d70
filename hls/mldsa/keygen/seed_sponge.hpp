// The hash of xi and the hashes of ExpandS on one Keccak core, since the second need the first.
//
// Every message is one block, and is loaded in one step. Its rate lanes then form a ring, as in
// common/shake.hpp, so a block takes 24 cycles to permute and 17 to leave.
#ifndef PQFPGA_MLDSA_KEYGEN_SEED_SPONGE_HPP
#define PQFPGA_MLDSA_KEYGEN_SEED_SPONGE_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/bus.hpp"
#include "common/flush.hpp"
#include "common/keccak.hpp"
#include "common/registers.hpp"
#include "common/shake.hpp"
#include "common/shake_nonstop.hpp"
#include "common/widths.hpp"
#include "mldsa/expand_s.hpp"
#include "mldsa/jobs.hpp"
#include "mldsa/params.hpp"

namespace mldsa {

// xi in its first half, or rho'.
using SecretSeed = uint64_t[DIGEST_WORDS];

// The steps of a block in which rho, rho' and K begin to leave, and the one after them.
constexpr uint32_t RHO_STEP = KECCAK_ROUNDS;
constexpr uint32_t RHO_PRIME_STEP = RHO_STEP + SEED_WORDS;
constexpr uint32_t K_STEP = RHO_PRIME_STEP + DIGEST_WORDS;
constexpr uint32_t SEEDS_END_STEP = K_STEP + SEED_WORDS;

inline void load_message(bool is_xi, const SecretSeed &seed, uint16_t number,
                         uint64_t (&state)[KECCAK_LANES]) {
#pragma HLS inline
  const uint64_t xi[SEED_WORDS] = {seed[0], seed[1], seed[2], seed[3]};
#pragma HLS array_partition variable = xi type = complete
each_lane:
  for (uint32_t lane = 0; lane < KECCAK_LANES; lane++) {
#pragma HLS unroll
    state[lane] = is_xi ? numbered_lane<SHAKE256_RATE_WORDS>(xi, number, lane)
                        : numbered_lane<SHAKE256_RATE_WORDS>(seed, number, lane);
  }
}

// Hashes `seed` and `number`. With `is_xi`, that gives rho and K to `seeds`, and leaves rho' in
// `seed`. Otherwise it gives words to `short_bytes` until they hold a polynomial.
inline void hash_seed(uint32_t level, bool is_xi, SecretSeed &seed, uint16_t number,
                      WordStream &seeds, ShakeStream &short_bytes) {
#pragma HLS inline
  uint64_t state[KECCAK_LANES];
#pragma HLS array_partition variable = state type = complete
  bool finished[SHAKE_EXIT_DELAY];
#pragma HLS array_partition variable = finished type = complete
  load_message(is_xi, seed, number, state);
  clear_registers(finished);
  ShortQuota quota(static_cast<uint8_t>(eta(level)));
  uint8_t step = 0;

sponge:
  while (!finished[SHAKE_EXIT_DELAY - 1]) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
    shift_registers(finished, is_xi ? step == SEEDS_END_STEP - SHAKE_EXIT_DELAY : quota.met());
    const bool turning = step >= KECCAK_ROUNDS;
    const bool is_rho_prime = step >= RHO_PRIME_STEP && step < K_STEP;
    const uint64_t word = state[0];
    if (is_xi && is_rho_prime) {
    keep_rho_prime:
      for (uint32_t i = 0; i < DIGEST_WORDS; i++) {
#pragma HLS unroll
        seed[i] = i == DIGEST_WORDS - 1 ? word : seed[(i + 1) % DIGEST_WORDS];
      }
    }
    if (is_xi && turning && !is_rho_prime) {
      seeds.write(word);
    }
    if (!is_xi && turning) {
      const bool wanted = !quota.met();
      quota.count(word);
      if (wanted) {
        short_bytes.write({word, quota.met()});
      }
    }

    uint64_t permuted[KECCAK_LANES];
#pragma HLS array_partition variable = permuted type = complete
    keccak_round(state, keccak_round_constant(step), permuted);
  update_lanes:
    for (uint32_t lane = 0; lane < KECCAK_LANES; lane++) {
#pragma HLS unroll
      const uint32_t behind = lane < SHAKE256_RATE_WORDS ? lane + 1 : lane;
      const uint64_t turned = lane == SHAKE256_RATE_WORDS - 1 ? word : state[behind];
      state[lane] = turning ? turned : permuted[lane];
    }
    step = step == KECCAK_ROUNDS + SHAKE256_RATE_WORDS - 1 ? 0 : fits<6>(step + 1);
  }
}

// (rho, rho', K) = H(xi, k, l), and then what ExpandS reads. A core's state can be run backwards,
// so it ends with a seed of zeros.
//   in   jobs          `count` headers
//   in   payload       xi of each accepted job, a word a cycle; a flush
//   out  statuses      one for each job
//   out  seeds         rho and K of each key, a word a cycle; a flush
//   out  short_bytes   for each of l + k polynomials a key, words up to a marked one, 17 in 41
//                      cycles; the same for the seed of zeros
inline void squeeze_seeds(uint32_t level, uint16_t count, hls::stream<Job> &jobs,
                          WordStream &payload, hls::stream<uint8_t> &statuses, WordStream &seeds,
                          ShakeStream &short_bytes) {
#pragma HLS inline off
  static SecretSeed secret_seed;
#pragma HLS array_partition variable = secret_seed type = complete
  const uint16_t sizes = static_cast<uint16_t>(columns(level) << 8 | rows(level));
  const int8_t polynomials = static_cast<int8_t>(columns(level) + rows(level));

each_key:
  for (uint16_t key = 0; key != count + 1; key++) {
#pragma HLS pipeline off
    const bool is_key = key != count;
    if (is_key) {
      const Job job = jobs.read();
      statuses.write(job.status);
    read_xi:
      for (uint8_t i = 0; i != SEED_WORDS; i++) {
#pragma HLS pipeline II = 1
        secret_seed[i % SEED_WORDS] = read_payload(job, payload);
      }
    } else {
      clear_registers(secret_seed);
    }
    // Number -1 stands for xi.
  each_hash:
    for (int8_t number = is_key ? -1 : 0; number != (is_key ? polynomials : 1); number++) {
#pragma HLS pipeline off
      const bool is_xi = number < 0;
      hash_seed(level, is_xi, secret_seed, is_xi ? sizes : low_bits<4>(number), seeds, short_bytes);
    }
  }
  drop_flush(payload);
  flush(seeds);
}

} // namespace mldsa

#endif
