// B r1 at a pair a cycle, for the signer with four cores.
#ifndef PQFPGA_HAETAE_SIGN_STREAMED_PRODUCT_HPP
#define PQFPGA_HAETAE_SIGN_STREAMED_PRODUCT_HPP

#include <stdint.h>

#include "common/countdown.hpp"
#include "common/flush.hpp"
#include "common/vectors.hpp"
#include "haetae/matrix.hpp"
#include "haetae/ntt.hpp"
#include "haetae/sign/pass.hpp"
#include "haetae/sign/stored_matrix.hpp"

namespace haetae {

constexpr uint8_t R1_DEPTH = DEFAULT_DEPTH;

//   in   transforms, entries   those of r1, and as multiply_masks has them
//   out  sums                  B r1 of each attempt; what end_products gives
inline void multiply_transforms(uint32_t mode, const Pass pass, PairStream &transforms,
                                PairStream &entries, RowStreams &sums) {
#pragma HLS inline off
  static Matrix matrix;
#pragma HLS array_partition variable = matrix type = complete dim = 1
  if (pass.loads_key) {
    store_matrix(mode, transforms, entries, matrix);
  }
each_mask:
  for (CountdownIn<int8_t> left(pass.attempts); left.any(); left.step()) {
#pragma HLS pipeline off
    skip_header(transforms);
    multiply_columns(mode, 0, matrix, transforms, sums);
  }
  skip_end(transforms);
  if (pass.wipes) {
    drop_flush(transforms);
  }
  end_products(pass.wipes, sums);
}

//   in   r1         that of round_masks, a pair a cycle
//   in   entries    with loads_key, the columns of B that are transforms already
//   out  products   a vector of k for each attempt, narrow; the end; a flush
inline void multiply_masks(uint32_t mode, const Pass pass, bool wipe, PairStream &r1,
                           PairStream &entries, PairStream &products) {
#pragma HLS dataflow
  PairStream transforms("transforms");
  // As matrix.hpp asks.
  RowStreams sums;
#pragma HLS stream variable = sums depth = ROW_DEPTH
  PairStream gathered("gathered");
  ntt_forward(wipe, r1, transforms);
  multiply_transforms(mode, pass, transforms, entries, sums);
  gather_rows(wipe, sums, gathered);
  ntt_inverse(wipe, gathered, products);
}

} // namespace haetae

#endif
