// From B z and the hints to the buckets W, and to the rows of the response that were not sent.
#ifndef PQFPGA_HAETAE_VERIFY_USE_HINTS_HPP
#define PQFPGA_HAETAE_VERIFY_USE_HINTS_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/bus.hpp"
#include "common/countdown.hpp"
#include "common/vectors.hpp"
#include "common/widths.hpp"
#include "haetae/modq.hpp"
#include "haetae/params.hpp"
#include "haetae/rounding.hpp"
#include "haetae/verify/product.hpp"
#include "haetae/verify/rans_decoder.hpp"

namespace haetae {

struct Recovered {
  int32_t bucket;
  int32_t response;
};

// For a canonical coefficient of B z.
inline Recovered use_hint(uint32_t mode, int32_t product, bool is_odd, int32_t hint) {
#pragma HLS inline
  const auto count = static_cast<int32_t>(buckets(mode));
  const int32_t u = lift_double(product, is_odd);
  const int32_t moved = bucket(mode, u) + fits_signed<VALUE_BITS>(hint);
  const int32_t w = fits<BUCKET_BITS>(moved < 0       ? moved + count
                                      : moved < count ? moved
                                                      : moved - count);
  // (alpha w - u + p) / 2, since p is the low bit of u. It is near -q, 0 or q.
  const int32_t half = (is_mode_5(mode) ? w << 7 : w << 8) - (u >> 1);
  const int32_t response = half > Q / 2 ? half - Q : half < -Q / 2 ? half + Q : half;
  return {w, fits_signed<RESPONSE_BITS>(response)};
}

// Recovers the k rows of a job, a pair a cycle, and gives their squared norm.
inline uint64_t recover_rows(uint32_t mode, uint8_t way, PairStream &products, WayStreams &hints,
                             WordStream &parities, PairStream &rounded, WordStream &to_hash) {
#pragma HLS inline off
  uint64_t p = 0; // zeros after the first row
  uint64_t norm = 0;
  uint16_t step = 0;
each_pair:
  for (Countdown left(rows(mode) * PAIRS); left.any(); left.step()) {
#pragma HLS pipeline II = 1
    p >>= 2;
    if (step < PAIRS && step % 32 == 0) {
      p = parities.read();
      to_hash.write(p);
    }
    const Pair product = read_canonical(products);
    const SymbolPair hint = read_way(way, hints);
    const Recovered even = use_hint(mode, product.even, (p & 1) != 0, hint.even);
    const Recovered odd = use_hint(mode, product.odd, (p & 2) != 0, hint.odd);
    rounded.write({even.bucket, odd.bucket});
    norm = with_squares(norm, {even.response, odd.response});
    step = wrap<9>(step + 1);
  }
  return norm;
}

//   in   products   a vector of k for each job, a pair a cycle; the end
//   in   hints      those of each job, a pair a cycle
//   in   parities   p of each job, a word in 32 cycles
//   in   norms      the squared norm of each z
//   out  rounded    W of each job, without a header, a pair a cycle
//   out  to_hash    p of each job, during its first row
//   out  is_short   for each job, whether its whole response is within the bound
inline void apply_hints(uint32_t mode, uint16_t count, PairStream &products, WayStreams &hints,
                        WordStream &parities, WordStream &norms, PairStream &rounded,
                        WordStream &to_hash, hls::stream<bool> &is_short) {
  uint8_t way = 0;
each_job:
  for (Countdown jobs(count); jobs.any(); jobs.step()) {
#pragma HLS pipeline off
    skip_header(products);
    const uint64_t norm = recover_rows(mode, way, products, hints, parities, rounded, to_hash);
    is_short.write(norm + fits<SQUARED_NORM_BITS>(norms.read()) <= b2_squared(mode));
    way = (way + 1) % WAYS;
  }
  skip_end(products);
}

} // namespace haetae

#endif
