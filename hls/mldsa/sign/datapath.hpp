// One pass through the signer.
#ifndef PQFPGA_MLDSA_SIGN_DATAPATH_HPP
#define PQFPGA_MLDSA_SIGN_DATAPATH_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/bus.hpp"
#include "common/shake_requests.hpp"
#include "mldsa/digest.hpp"
#include "mldsa/ntt.hpp"
#include "mldsa/params.hpp"
#include "mldsa/rejection.hpp"
#include "mldsa/sign/multiply.hpp"
#include "mldsa/sign/pass.hpp"
#include "mldsa/sign/round.hpp"
#include "mldsa/sign/sample.hpp"

namespace mldsa {

// `matrices`, `wipe` and `hash_words` follow from `pass`, but a dataflow function cannot compute.
inline void run_pass(uint32_t level, Pass pass, uint16_t matrices, bool wipe, uint8_t hash_words,
                     uint16_t kappa, uint8_t newest, uint8_t ended_status,
                     const uint64_t seeds[PASS_SEED_WORDS], WordStream &key, bool &key_in_range,
                     uint64_t commitment[DIGEST_WORDS], bool &in_bounds, WordStream &records) {
#pragma HLS inline off
#pragma HLS dataflow
  WordStream rho("rho");
  WordStream digests("digests");
#pragma HLS stream variable = digests depth = COMMITMENT_DEPTH
  WordStream sample_requests("sample_requests");
  WordStream squeezed("squeezed");
#pragma HLS stream variable = squeezed depth = SQUEEZED_WORDS
  WordStream precomputed("precomputed");
  PairStream even_rows("even_rows");
#pragma HLS stream variable = even_rows depth = 512
  PairStream odd_rows("odd_rows");
#pragma HLS stream variable = odd_rows depth = 512
  PairStream samples("samples");
  PairStream transforms("transforms");
  PairStream product_transforms("product_transforms");
  PairStream products("products");
  WordStream w1_requests("w1_requests");
#pragma HLS stream variable = w1_requests depth = COMMITMENT_DEPTH
  WordStream hashed("hashed");

  request_samples(level, pass, kappa, seeds, rho, digests, sample_requests);
  expand_matrix(level, matrices, rho, even_rows, odd_rows);
  serve_shake256<128>(sample_requests, squeezed);
  unpack_samples(level, pass, key, squeezed, samples, precomputed, key_in_range);
  ntt_forward(wipe, samples, transforms);
  multiply_transforms(level, pass, newest, even_rows, odd_rows, transforms, precomputed,
                      product_transforms);
  ntt_inverse(wipe, product_transforms, products);
  round_products(level, pass, newest, ended_status, digests, products, w1_requests, in_bounds,
                 records);
  serve_shake256<2048>(w1_requests, hashed);
  collect_words(hashed, hash_words, commitment);
}

} // namespace mldsa

#endif
