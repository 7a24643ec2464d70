// One pass through mldsa_unified: the stages of sign/datapath.hpp, and three more. A is made inside
// the pass, since the rho of a new key comes from the pass before.
#ifndef PQFPGA_MLDSA_UNIFIED_DATAPATH_HPP
#define PQFPGA_MLDSA_UNIFIED_DATAPATH_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/bus.hpp"
#include "common/jobs.hpp"
#include "mldsa/expand_a.hpp"
#include "mldsa/params.hpp"
#include "mldsa/sign/datapath.hpp"
#include "mldsa/sign/pass.hpp"
#include "mldsa/unified/rows.hpp"
#include "mldsa/unified/sample.hpp"

namespace mldsa {
namespace unified {

static_assert(IS_UNIFIED, "define PQFPGA_MLDSA_UNIFIED before any of the signer's headers");
static_assert(WIDTH == 2 && !LOW_MEMORY, "mldsa_unified takes none of the signer's knobs");

//   in   of_keys   KEY_STEPS, PUBLIC: rho
//   out  out       MATRIX_STEPS: that, or the new key's
inline void choose_rho(const Orders orders, const uint64_t new_rho[SEED_WORDS], WordStream &of_keys,
                       WordStream &out) {
  const bool has_key = has(orders.pass, KEY_STEPS | STEP_PUBLIC);
each_word:
  for (uint8_t i = 0; i != SEED_WORDS; i++) {
#pragma HLS pipeline II = 1
    uint64_t word = new_rho[i];
    if (has_key) {
      word = of_keys.read();
    }
    if (has(orders.pass, MATRIX_STEPS)) {
      out.write(word);
    }
  }
}

// `matrices` is 1 in MATRIX_STEPS. The other arguments are as for the signer's run_pass.
inline void run_pass(uint32_t level, const Orders orders, uint16_t matrices, bool wipe,
                     const uint64_t seed[DIGEST_WORDS], const uint64_t new_rho[SEED_WORDS],
                     const uint64_t challenge[PACKED_CHALLENGE_WORDS], WordStream &rho,
                     WordStream &hash_key, WordStream &s1, WordStream &key, hls::stream<Job> &jobs,
                     WordStream &payload, WordStream &z, WordStream &claimed_hints,
                     uint8_t &input_status, uint8_t &job_status, uint64_t next_seeds[RESULT_WORDS],
                     uint64_t next_challenge[PACKED_CHALLENGE_WORDS], bool &lows_pass,
                     bool &z_passes, bool &hints_pass, bool &hints_decode, WordStream &records,
                     WordStream &bodies) {
#pragma HLS inline off
#pragma HLS dataflow
  // Four words need only one place, which takes no multiplexer.
  WordStream chosen_rho("chosen_rho");
#pragma HLS stream variable = chosen_rho depth = 1
  // See SUPPLY_DEPTH.
  MatrixSupply lanes;
#pragma HLS stream variable = lanes depth = SUPPLY_DEPTH
  // See MASK_WORDS_DEPTH.
  ShakeStream numbered("numbered");
#pragma HLS stream variable = numbered depth = MASK_WORDS_DEPTH
  // A polynomial, so that the sampler's pause between two is not passed on.
  WordStream accepted("accepted");
#pragma HLS stream variable = accepted depth = ACCEPTED_WORDS
  WordStream mask_words("mask_words");
  FieldStream fields("fields");
  WordStream precomputed("precomputed");
  SliceStream samples("samples");
  MaskStreams old_masks;
  SliceStream shifts("shifts");
  SliceStream unfinished("unfinished");
  SliceStream highs("highs");

  choose_rho(orders, new_rho, rho, chosen_rho);
  supply_matrix(level, matrices, chosen_rho, lanes);
  squeeze_numbered(level, orders, seed, numbered);
  choose_fields(level, orders, numbered, z, accepted, mask_words);
  unpack_inputs(level, orders, challenge, s1, key, accepted, mask_words, samples, fields,
                precomputed, input_status);
  compute_rows(level, orders, matrices, wipe, lanes, samples, precomputed, old_masks, shifts,
               unfinished, lows_pass);
  finish_rows(level, orders, fields, claimed_hints, unfinished, highs, hints_decode, bodies);
  conclude_pass(level, orders, highs, shifts, old_masks, hash_key, jobs, payload, job_status,
                next_seeds, next_challenge, z_passes, hints_pass, records);
}

} // namespace unified
} // namespace mldsa

#endif
