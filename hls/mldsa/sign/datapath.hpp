// One pass through the signer. Above each stage, a step's name, less its STEP_, marks what a stream
// carries only in a pass with that step.
//
//   masks ─ unpack ─ NTT ─┬─ A y ─┬─ inverse NTT ─ round ─┬─ encode ─ hash ─ place c
//   key, c ───┘  │        └─ c s ─┘                       │     │      │
//                └──── keep y ────────────────────────────┴─ respond ──┴─ signature
#ifndef PQFPGA_MLDSA_SIGN_DATAPATH_HPP
#define PQFPGA_MLDSA_SIGN_DATAPATH_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/bus.hpp"
#include "common/jobs.hpp"
#include "mldsa/ntt.hpp"
#include "mldsa/params.hpp"
#include "mldsa/sign/ball.hpp"
#include "mldsa/sign/encode.hpp"
#include "mldsa/sign/hash.hpp"
#include "mldsa/sign/masks.hpp"
#include "mldsa/sign/multiply.hpp"
#include "mldsa/sign/pass.hpp"
#include "mldsa/sign/response.hpp"
#include "mldsa/sign/round.hpp"
#include "mldsa/sign/sample.hpp"
#if PQFPGA_LOW_MEMORY
#include "mldsa/sign/streamed_matrix.hpp"
#else
#include "mldsa/sign/stored_matrix.hpp"
#endif

namespace mldsa {

// A region may not compute an argument, or take one out of a struct. So `matrices` and `wipe`,
// which follow from the orders, come beside them for the regions that other IPs have too. The
// results have different writers, and so cannot share a struct.

// From the samples to the high bits of the product's rows, in order.
inline void compute_rows(uint32_t level, const Orders orders, uint16_t matrices, bool wipe,
                         MatrixSupply &supply, SliceStream &samples, WordStream &precomputed,
                         MaskStreams &old_masks, SliceStream &shifts, SliceStream &highs,
                         bool &lows_pass) {
#pragma HLS dataflow
  SliceStream halves("halves");
  SliceStream copied("copied");
  MaskStreams new_masks;
  SliceStream transforms("transforms");
  SliceStream to_challenge("to_challenge");
  SliceStream to_matrix("to_matrix");
  SliceStream of_challenge("of_challenge");
  SliceStream of_matrix("of_matrix");
  SliceStream product_transforms("product_transforms");
  SliceStream products("products");
  SliceStream high_halves("high_halves");

  change_pairing<true, SAMPLE_BITS>(wipe, samples, halves);
  copy_mask(orders, halves, copied, new_masks);
  keep_masks(level, orders, new_masks, old_masks);
  ntt_from_halves<ForwardLayer>(wipe, copied, transforms);
  route_transforms(level, orders, transforms, precomputed, to_challenge, to_matrix);
  multiply_matrix(level, orders, matrices, supply, to_matrix, of_matrix);
  multiply_challenge(level, orders, to_challenge, of_challenge);
  join_products(level, orders, of_matrix, of_challenge, product_transforms);
  ntt_to_halves<InverseLayer>(wipe, product_transforms, products);
  round_products(level, orders, products, high_halves, shifts, lows_pass);
  change_pairing<false, HIGH_BITS>(wipe, high_halves, highs);
}

// From there to the next c, and to the records.
inline void conclude_pass(uint32_t level, const Orders orders, SliceStream &highs,
                          SliceStream &shifts, MaskStreams &old_masks, WordStream &hash_key,
                          hls::stream<Job> &jobs, WordStream &payload, uint8_t &job_status,
                          uint64_t next_seeds[RESULT_WORDS],
                          uint64_t next_challenge[PACKED_CHALLENGE_WORDS], bool &z_passes,
                          bool &hints_pass, WordStream &records) {
#pragma HLS dataflow
  // See ENCODED_DEPTH.
  WordStream w1("w1");
#pragma HLS stream variable = w1 depth = ENCODED_DEPTH
  // Likewise.
  WordStream hints("hints");
#pragma HLS stream variable = hints depth = ENCODED_DEPTH
  WordStream commitments("commitments");
  // See CHALLENGE_DEPTH.
  WordStream challenge_words("challenge_words");
#pragma HLS stream variable = challenge_words depth = CHALLENGE_DEPTH

  encode_highs(level, orders, highs, w1, hints, hints_pass);
  hash_messages(level, orders, hash_key, jobs, payload, w1, commitments, challenge_words,
                next_seeds, job_status);
  place_challenge(level, orders, challenge_words, next_challenge);
  respond(level, orders, shifts, old_masks, commitments, hints, z_passes, records);
}

inline void run_pass(uint32_t level, const Orders orders, uint16_t matrices, bool wipe,
                     const uint64_t mask_seed[DIGEST_WORDS],
                     const uint64_t challenge[PACKED_CHALLENGE_WORDS], MatrixSupply &supply,
                     WordStream &hash_key, WordStream &s1, WordStream &key, hls::stream<Job> &jobs,
                     WordStream &payload, uint8_t &key_status, uint8_t &job_status,
                     uint64_t next_seeds[RESULT_WORDS],
                     uint64_t next_challenge[PACKED_CHALLENGE_WORDS], bool &lows_pass,
                     bool &z_passes, bool &hints_pass, WordStream &records) {
#pragma HLS inline off
#pragma HLS dataflow
  // See MASK_WORDS_DEPTH.
  WordStream mask_words("mask_words");
#pragma HLS stream variable = mask_words depth = MASK_WORDS_DEPTH
  WordStream precomputed("precomputed");
  SliceStream samples("samples");
  MaskStreams old_masks;
  SliceStream shifts("shifts");
  SliceStream highs("highs");

  squeeze_masks(level, orders, mask_seed, mask_words);
  unpack_samples(level, orders, challenge, s1, key, mask_words, samples, precomputed, key_status);
  compute_rows(level, orders, matrices, wipe, supply, samples, precomputed, old_masks, shifts,
               highs, lows_pass);
  conclude_pass(level, orders, highs, shifts, old_masks, hash_key, jobs, payload, job_status,
                next_seeds, next_challenge, z_passes, hints_pass, records);
}

} // namespace mldsa

#endif
