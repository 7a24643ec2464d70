// Key generation: a sequencer that calls one pipeline for each pass of orders.hpp.
//
//   seed ─ hash ─┬─ a, G ──────────────┐
//                └─ s1, s2 ─┬─ NTT ─ G s1 ─ inverse NTT ─┬─ round ─┬─ FFT ─ score ─┬─ keep ─ write
//                           └────────────────────────────┘         └─ fields ──────┘
//
// Above a stage, a *last flush* is one that only the pass that wipes has.
#ifndef PQFPGA_HAETAE_KEYGEN_HPP
#define PQFPGA_HAETAE_KEYGEN_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/bus.hpp"
#include "common/countdown.hpp"
#include "common/flush.hpp"
#include "common/jobs.hpp"
#include "common/ntt_pipeline.hpp"
#include "haetae/jobs.hpp"
#include "haetae/keygen/fft.hpp"
#include "haetae/keygen/orders.hpp"
#include "haetae/keygen/product.hpp"
#include "haetae/keygen/records.hpp"
#include "haetae/keygen/round.hpp"
#include "haetae/keygen/score.hpp"
#include "haetae/keygen/sponge.hpp"
#include "haetae/keygen/ternary.hpp"
#include "haetae/matrix.hpp"
#include "haetae/ntt.hpp"
#include "haetae/params.hpp"
#include "haetae/uniform.hpp"

namespace haetae {

// A region may not compute an argument. So `new_keys` and `wipe`, which follow from the orders,
// come beside them for the blocks that other IPs have too.
inline void test_candidates(uint32_t mode, const SearchOrders orders, uint16_t new_keys, bool wipe,
                            WordStream &payload, WordStream &records, uint8_t &failed) {
#pragma HLS inline off
#pragma HLS dataflow
  WordStream rho("rho");
  // See SEEDS_DEPTH.
  WordStream seeds("seeds");
#pragma HLS stream variable = seeds depth = SEEDS_DEPTH
  // See BLOCKS_DEPTH.
  WordStream blocks("blocks");
#pragma HLS stream variable = blocks depth = BLOCKS_DEPTH
  PairStream a("a");
  PairStream g("g");
  WordStream drawn("drawn");
  // See S1_DEPTH.
  WordStream s1("s1");
#pragma HLS stream variable = s1 depth = S1_DEPTH
  // Likewise.
  WordStream s2("s2");
#pragma HLS stream variable = s2 depth = S2_DEPTH
  // See TO_TRANSFORM_DEPTH.
  WordStream to_transform("to_transform");
#pragma HLS stream variable = to_transform depth = TO_TRANSFORM_DEPTH
  PairStream halves("halves");
  PairStream transforms("transforms");
  // As matrix.hpp asks.
  RowStreams sums;
#pragma HLS stream variable = sums depth = ROW_DEPTH
  PairStream s2_transforms("s2_transforms");
  PairStream gathered("gathered");
  PairStream to_inverse("to_inverse");
  PairStream t_of_mode_5("t_of_mode_5");
  PairStream products("products");
  hls::stream<SecretHalves> to_fft("to_fft");
  PairStream field_halves("field_halves");
  PairStream fields("fields");
  hls::stream<EnergyPair> energies("energies");
  hls::stream<bool> verdicts("verdicts");

  squeeze_secrets(orders, payload, rho, seeds, blocks);
  expand_uniform(mode, new_keys, rho, a, g);
  sample_ternary(orders, blocks, drawn);
  spread_secrets(mode, orders, drawn, s1, s2, to_transform);
  unpack_secrets(mode, orders, to_transform, halves);
  ntt_from_halves<ForwardLayer>(wipe, halves, transforms);
  multiply_secrets(mode, orders, g, transforms, sums, s2_transforms);
  gather_rows(wipe, sums, gathered);
  route_products(mode, orders, gathered, s2_transforms, to_inverse, t_of_mode_5);
  ntt_to_halves<InverseLayer>(wipe, to_inverse, products);
  round_candidates(mode, orders, a, s1, s2, products, to_fft, field_halves);
  change_pairing<false, KeyFields::BITS>(wipe, field_halves, fields);
  sum_energies(mode, orders, to_fft, energies);
  judge_candidates(mode, orders, energies, verdicts);
  keep_keys(mode, orders, seeds, fields, t_of_mode_5, verdicts, records, failed);
}

// The pipeline has one call site, so the passes are the states of one loop. A record leaves in the
// first pass of the next job, or in the one that wipes.
//   in   jobs      `count` headers
//   in   payload   the seed of each accepted job; a flush
//   out  records   one for each job, with its status word first; a flush
inline void search_keys(uint32_t mode, uint16_t count, hls::stream<Job> &jobs, WordStream &payload,
                        WordStream &records) {
  SearchOrders orders = {0, 0, 0, 0, 0, false, false, false, 0, 0, false};
  Search search;
  Countdown unbegun(count);
  bool has_ended = true;
passes:
  while (!orders.wipes) {
#pragma HLS pipeline off
    if (has_ended && unbegun.any()) {
      search.begin(mode, jobs.read().status, orders);
      unbegun.step();
    } else if (has_ended) {
      Search::finish(orders);
    }
    uint8_t failed = 0;
    test_candidates(mode, orders, orders.begins ? 1 : 0, orders.wipes, payload, records, failed);
    has_ended = search.advance(mode, failed, orders);
  }
  flush(records);
}

// The arguments have passed check_call.
inline void keygen_batch(const uint64_t *jobs, uint64_t *results, uint32_t mode, uint16_t count,
                         uint32_t job_words, uint32_t result_words) {
#pragma HLS inline off
#pragma HLS dataflow
  WordStream words("words");
  hls::stream<Job> framed("framed");
  WordStream payload("payload");
  WordStream records("records");

  read_words(jobs, job_words, words);
  frame_jobs<JobRules<JOB_KEYGEN>>(mode, count, job_words, words, framed, payload);
  search_keys(mode, count, framed, payload, records);
  write_key_pairs(mode, count, result_words, records, results);
}

} // namespace haetae

#endif
