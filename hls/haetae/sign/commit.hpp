// From each mask y to its commitment w, its challenge c and its coins.
//
//   round ─ NTT ─ times B ─ inverse NTT ─ lift ─ request ─ SHAKE256 ─ place c
#ifndef PQFPGA_HAETAE_SIGN_COMMIT_HPP
#define PQFPGA_HAETAE_SIGN_COMMIT_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/bus.hpp"
#include "common/countdown.hpp"
#include "common/flush.hpp"
#include "common/shake_requests.hpp"
#include "common/vectors.hpp"
#include "common/wide_product.hpp"
#include "haetae/challenge.hpp"
#include "haetae/rounding.hpp"
#include "haetae/sign/issue.hpp"
#include "haetae/sign/mask.hpp"
#include "haetae/sign/pass.hpp"
#include "haetae/sign/place.hpp"
#if PQFPGA_MASK_CORES == 1
#include "haetae/sign/serial_product.hpp"
#else
#include "haetae/sign/streamed_product.hpp"
#endif

namespace haetae {

constexpr uint32_t ROUNDED_BITS = MASK_BITS - MASK_FRACTION_BITS + 1; // of r and z, with the sign
constexpr uint32_t NORM_BITS = 57;

// p is made with row 0 and read after the last row, so progress needs its BIT_WORDS. The next
// attempt's may come meanwhile.
constexpr uint8_t PARITIES_DEPTH = 2 * BIT_WORDS;
// It fills while the core permutes.
constexpr uint8_t REQUESTS_DEPTH = 8;

struct MaskNorm {
  uint64_t squared;
  bool is_short;
};

//   in   column     with loads_key, the a_rows polynomials of column 0 that need a transform
//   in   masks      y of each attempt, a coordinate a cycle; a flush
//   out  r1         `column` as a vector; a vector of l for each attempt; the end; a flush
//   out  r2         k polynomials for each attempt; a flush
//   out  parities   p of each attempt; a flush
//   out  y1, y2     the first l and the last k rows of y; a flush
//   out  norms      one for each attempt; a flush
inline void round_masks(uint32_t mode, const Pass pass, PairStream &column,
                        hls::stream<Coordinate> &masks, PairStream &r1, PairStream &r2,
                        WordStream &parities, PairStream &y1, PairStream &y2,
                        hls::stream<MaskNorm> &norms) {
#pragma HLS inline off
  if (pass.loads_key && a_rows(mode) != 0) {
    start_vector(a_rows(mode), r1);
  first_column:
    for (Countdown left(a_rows(mode) * PAIRS); left.any(); left.step()) {
#pragma HLS pipeline II = 1
      r1.write(fits_signed<NARROW_BITS>(column.read()));
    }
  }

each_mask:
  for (CountdownIn<int8_t> masks_left(pass.attempts); masks_left.any(); masks_left.step()) {
#pragma HLS pipeline off
    start_vector(columns(mode), r1);
    MaskNorm norm = {0, false};
    Pair y = {0, 0};
    Pair r = {0, 0};
    uint64_t bits = 0;
    uint16_t step = 0;
  each_coordinate:
    for (Countdown left(mask_rows(mode) * N); left.any(); left.step()) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
      const Coordinate coordinate = masks.read();
      y = {y.odd, fits_signed<MASK_BITS>(coordinate.value)};
      r = {r.odd, rounded(y.odd)};
      const int64_t square = wide_product(int64_t{y.odd}, int64_t{y.odd});
      norm = {wrap<NORM_BITS>(norm.squared + static_cast<uint64_t>(square)), coordinate.is_short};
      bits = bits >> 1 | static_cast<uint64_t>(r.odd & 1) << 63;
      if (step < N && step % 64 == 63) {
        parities.write(bits);
      }
      if (step % 2 == 1 && step / N < columns(mode)) {
        r1.write(r);
        y1.write(y);
      } else if (step % 2 == 1) {
        r2.write(r);
        y2.write(y);
      }
      step = fits<12>(step + 1);
    }
    norms.write(norm);
  }
  end_vectors(r1);

  if (pass.wipes) {
    // These need not wait for the masks' flush, since the norms' is the token for it.
    flush(r1, R1_DEPTH);
    flush(parities, PARITIES_DEPTH);
  flush_vectors:
    for (Countdown left(VECTOR_DEPTH); left.any(); left.step()) {
#pragma HLS pipeline II = 1
      r2.write({0, 0});
      y1.write({0, 0});
      y2.write({0, 0});
    }
    drop_flush(masks);
    flush(norms, SLOW_DEPTH);
  }
}

//   in   products         a vector B r1 for each attempt, a pair a cycle; the end; a flush
//   in   r2, parities     those of round_masks
//   out  w, rounded_w     k polynomials for each attempt: w, and its buckets; a flush
//   out  used_parities    p again; a flush
inline void lift_products(uint32_t mode, const Pass pass, PairStream &products, PairStream &r2,
                          WordStream &parities, PairStream &w, PairStream &rounded_w,
                          WordStream &used_parities) {
#pragma HLS inline off
each_mask:
  for (CountdownIn<int8_t> masks_left(pass.attempts); masks_left.any(); masks_left.step()) {
#pragma HLS pipeline off
    skip_header(products);
    uint64_t bits = 0; // zeros after row 0
    uint16_t step = 0;
  each_pair:
    for (Countdown left(rows(mode) * PAIRS); left.any(); left.step()) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
      bits >>= 2;
      if (step < PAIRS && step % 32 == 0) {
        bits = parities.read();
        used_parities.write(bits);
      }
      const Pair product = read_canonical(products);
      const Pair r = fits_signed<ROUNDED_BITS>(r2.read());
      const Pair lifted = {lift_double(modq_canonical(product.even + r.even), (bits & 1) != 0),
                           lift_double(modq_canonical(product.odd + r.odd), (bits & 2) != 0)};
      w.write(lifted);
      rounded_w.write({bucket(mode, lifted.even), bucket(mode, lifted.odd)});
      step = wrap<9>(step + 1);
    }
  }

  if (pass.wipes) {
  flush_vectors:
    for (Countdown left(VECTOR_DEPTH); left.any(); left.step()) {
#pragma HLS pipeline II = 1
      r2.read();
      w.write({0, 0});
    }
  }
  skip_end(products);
  if (pass.wipes) {
    drop_flush(products, PACED_DEPTH);
    drop_flush(parities, PARITIES_DEPTH);
    flush(used_parities, PARITIES_DEPTH);
    flush(rounded_w);
  }
}

// A core can be run backwards, so a wipe has it hash zeros. The answer is the next stream's flush.
//   in   hashed               JOB_SEED_WORDS for each attempt; a flush
//   in   rounded_w, parities  those of lift_products
//   out  requests             the coins and the challenge of each attempt; NO_MORE_REQUESTS
inline void request_challenges(uint32_t mode, const Pass pass, WordStream &hashed,
                               PairStream &rounded_w, WordStream &parities, WordStream &requests) {
#pragma HLS inline off
each_mask:
  for (CountdownIn<int8_t> left(pass.attempts); left.any(); left.step()) {
#pragma HLS pipeline off
    requests.write(shake_request(8 * DIGEST_WORDS + 2, 1));
    copy_words(hashed, NUMBERED_WORDS, requests);
    requests.write(challenge_request(mode));
    pack_buckets(mode, rounded_w, requests);
  tail:
    for (uint8_t i = 0; i != BIT_WORDS + CHALLENGE_MU_WORDS; i++) {
#pragma HLS pipeline II = 1
      requests.write(i < BIT_WORDS ? parities.read() : hashed.read());
    }
  }

  if (pass.wipes) {
    drop_flush(hashed, HASHED_DEPTH);
    drop_flush(parities, PARITIES_DEPTH);
    drop_flush(rounded_w);
    requests.write(shake_request(8 * REQUESTS_DEPTH, SLOW_DEPTH));
    flush(requests, REQUESTS_DEPTH);
  }
  requests.write(NO_MORE_REQUESTS);
}

// `wipe` is the pass's, for the regions that other IPs have too.
inline void commit_masks(uint32_t mode, const Pass pass, bool wipe, PairStream &column,
                         PairStream &entries, hls::stream<Coordinate> &masks, WordStream &hashed,
                         PairStream &y1, PairStream &y2, hls::stream<MaskNorm> &norms,
                         PairStream &w, WordStream &challenges) {
#pragma HLS dataflow
  // See R1_DEPTH.
  PairStream r1("r1");
#pragma HLS stream variable = r1 depth = R1_DEPTH
  // See VECTOR_DEPTH.
  PairStream r2("r2");
#pragma HLS stream variable = r2 depth = VECTOR_DEPTH
  // See PARITIES_DEPTH.
  WordStream parities("parities");
#pragma HLS stream variable = parities depth = PARITIES_DEPTH
  // Likewise.
  WordStream used_parities("used_parities");
#pragma HLS stream variable = used_parities depth = PARITIES_DEPTH
  // See PACED_DEPTH.
  PairStream products("products");
#pragma HLS stream variable = products depth = PACED_DEPTH
  PairStream rounded_w("rounded_w");
  // See REQUESTS_DEPTH.
  WordStream requests("requests");
#pragma HLS stream variable = requests depth = REQUESTS_DEPTH
  // See SLOW_DEPTH.
  WordStream squeezed("squeezed");
#pragma HLS stream variable = squeezed depth = SLOW_DEPTH

  round_masks(mode, pass, column, masks, r1, r2, parities, y1, y2, norms);
  multiply_masks(mode, pass, wipe, r1, entries, products);
  lift_products(mode, pass, products, r2, parities, w, rounded_w, used_parities);
  request_challenges(mode, pass, hashed, rounded_w, used_parities, requests);
  serve_shake256<MAX_CHALLENGE_BYTES>(requests, squeezed);
  place_challenges(mode, pass, squeezed, challenges);
}

} // namespace haetae

#endif
