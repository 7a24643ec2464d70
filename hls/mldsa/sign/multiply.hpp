// The middle of a pass, which keeps the secrets and c in NTT form and multiplies them. The product
// with A is made beside it, in stored_matrix.hpp or streamed_matrix.hpp.
#ifndef PQFPGA_MLDSA_SIGN_MULTIPLY_HPP
#define PQFPGA_MLDSA_SIGN_MULTIPLY_HPP

#include <stdint.h>

#include "common/bus.hpp"
#include "common/countdown.hpp"
#include "common/flush.hpp"
#include "common/vectors.hpp"
#include "common/wide_product.hpp"
#include "common/widths.hpp"
#include "mldsa/modq.hpp"
#include "mldsa/params.hpp"
#include "mldsa/sign/masks.hpp"
#include "mldsa/sign/pass.hpp"

namespace mldsa {

// An expanded key may hold any bits, which are cut to their widths.
//   in   in             the vectors of unpack_samples, transformed; the end. WIPE: a flush
//   in   precomputed    LOAD: the secrets and A, a word a cycle. WIPE: a flush
//   out  to_challenge   a key's polynomials, or c. WIPE: a flush
//   out  to_matrix      VECTOR_STEPS: l polynomials. LOAD: an A that is to be kept, as the last
//                       pair of each slice. WIPE: a flush
inline void route_transforms(uint32_t level, const Orders orders, SliceStream &in,
                             WordStream &precomputed, SliceStream &to_challenge,
                             SliceStream &to_matrix) {
  const Pass pass = orders.pass;
  bool is_mask = begins_with_mask(pass);
vectors:
  while (const uint32_t polynomials = read_header(in)) {
#pragma HLS pipeline off
  route:
    for (Countdown left(polynomials * SLICES); left.any(); left.step()) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
      const Slice slice = fits_signed<TRANSFORM_BITS>(in.read());
      if (is_mask) {
        to_matrix.write(slice);
      } else {
        to_challenge.write(slice);
      }
    }
    is_mask = true;
  }

  if (has(pass, STEP_LOAD)) {
    Countdown secrets_left(secret_polynomials(level) * PAIRS);
    Slice slice = {};
    uint8_t part = 0;
  load:
    for (Countdown left((secret_polynomials(level) + entries(level)) * PAIRS); left.any();
         left.step()) {
#pragma HLS pipeline II = 1
      slice = shifted_in(slice, wrap_signed<TRANSFORM_BITS>(Pair::unpacked(precomputed.read())));
      part = (part + 1) % SLICE_PAIRS;
      if (secrets_left.any() && part == 0) {
        to_challenge.write(slice);
      }
      if (!LOW_MEMORY && !secrets_left.any()) {
        to_matrix.write(slice);
      }
      secrets_left.step();
    }
  }
  if (has(pass, STEP_WIPE)) {
    drop_flush(precomputed);
    drop_flush(in);
    flush(to_challenge);
    flush(to_matrix);
  }
}

// A sum of a transform and a folded one.
constexpr uint32_t SECRET_BITS = TRANSFORM_BITS + 1;

// The transforms of s1 + 1023 s2, and then of t0 or of -t1 2^d.
using Secrets = Slice[2][VECTOR_SLICES];

// An expanded key has s1 and s2 apart, so s2 is folded and added to s1 as it comes.
inline void store_secrets(uint32_t level, Pass pass, SliceStream &in, Secrets &secrets) {
#pragma HLS inline
  const bool loads = has(pass, STEP_LOAD);
  const bool is_public = has(pass, STEP_PUBLIC);
  const uint32_t polynomials =
      loads ? secret_polynomials(level) : (is_public ? 1 : 2) * rows(level);
  enum Arriving : uint8_t { S1, S2, T0, NOTHING };
  const uint16_t last_of_s1 = static_cast<uint16_t>(columns(level) * SLICES - 1);
  const uint16_t last_of_rows = static_cast<uint16_t>(rows(level) * SLICES - 1);
  uint8_t arriving = loads ? S1 : is_public ? T0 : S2;
  uint16_t last_step = loads ? last_of_s1 : last_of_rows;
  uint16_t i = 0;
  bool has_s1 = loads;

store_secrets:
  for (Countdown left(polynomials * SLICES); left.any(); left.step()) {
#pragma HLS pipeline II = 1
    // A place comes round again after a vector.
#pragma HLS dependence variable = secrets type = inter dependent = true distance = SLICES
    const Slice arrived = fits_signed<TRANSFORM_BITS>(in.read());
    const Slice s1 = secrets[0][i];
    Slice kept = {};
  each_lane:
    for (uint32_t lane = 0; lane < WIDTH; lane++) {
#pragma HLS unroll
      static_assert(S2_FACTOR == FOLD_FACTOR, "a fold multiplies by it");
      const int32_t x = coefficient(arrived, lane);
      const int32_t both = static_cast<int32_t>(modq_fold(x)) +
                           (has_s1 ? wrap_signed<TRANSFORM_BITS>(coefficient(s1, lane)) : 0);
      set_coefficient(kept, lane, fits_signed<SECRET_BITS>(loads && arriving == S2 ? both : x));
    }
    if (arriving == T0) {
      secrets[1][i] = arrived;
    } else {
      secrets[0][i] = kept;
    }
    has_s1 = has_s1 && (arriving == S1 || i != last_of_s1);
    const bool vector_ends = i == last_step;
    last_step = vector_ends ? last_of_rows : last_step;
    arriving = fits<2>(arriving + (vector_ends ? 1 : 0));
    i = vector_ends ? 0 : (i + 1) % VECTOR_SLICES;
  }
}

// Each stream moves a slice a cycle.
//   in   in    EXPAND, LOAD: the secrets. PUBLIC: -t1 2^d. CHALLENGE_STEPS: c. WIPE: a flush
//   out  out   RESPOND: k polynomials of c (s1 + 1023 s2). HINT: k of c t0. CHECK: k of
//              -c t1 2^d. WIPE: a flush
inline void multiply_challenge(uint32_t level, const Orders orders, SliceStream &in,
                               SliceStream &out) {
  static Secrets secrets;
#pragma HLS array_partition variable = secrets type = complete dim = 1
#pragma HLS bind_storage variable = secrets type = ram_s2p
  static Slice c[SLICES];
#pragma HLS bind_storage variable = c type = ram_s2p
  const Pass pass = orders.pass;

  if (has(pass, KEY_STEPS | STEP_PUBLIC)) {
    store_secrets(level, pass, in, secrets);
  }
  if (has(pass, CHALLENGE_STEPS)) {
  store_c:
    for (uint8_t i = 0; i != SLICES; i++) {
#pragma HLS pipeline II = 1
      c[i % SLICES] = fits_signed<TRANSFORM_BITS>(in.read());
    }
  }
  if (has(pass, PRODUCT_STEPS)) {
    uint16_t i = 0;
  products:
    for (Countdown left(rows(level) * SLICES); left.any(); left.step()) {
#pragma HLS pipeline II = 1
      const Slice factor = fits_signed<TRANSFORM_BITS>(c[i % SLICES]);
      const Slice secret = fits_signed<SECRET_BITS>(secrets[has(pass, STEP_RESPOND) ? 0 : 1][i]);
      Slice product = {};
    each_lane:
      for (uint32_t lane = 0; lane < WIDTH; lane++) {
#pragma HLS unroll
        set_coefficient(product, lane,
                        modq_reduce(wide_product<int64_t>(coefficient(secret, lane),
                                                          coefficient(factor, lane))));
      }
      out.write(product);
      i = (i + 1) % VECTOR_SLICES;
    }
  }

  if (wipes_attempts(pass)) {
  wipe_secrets:
    for (uint16_t i = 0; i != rows(level) * SLICES; i++) {
#pragma HLS pipeline II = 1
      c[i % SLICES] = {};
      secrets[0][i % VECTOR_SLICES] = {};
      secrets[1][i % VECTOR_SLICES] = {};
    }
  }
  if (has(pass, STEP_WIPE)) {
    drop_flush(in);
    flush(out);
  }
}

// Both products go as one vector, so that the inverse NTT does not empty itself between them.
// CHECK adds them instead.
//   in   of_matrix      ROW_STEPS: a vector of k. WIPE: a flush
//   in   of_challenge   PRODUCT_STEPS: k polynomials. WIPE: a flush
//   out  out            a vector of all those, if any; the end. WIPE: a flush. A slice a cycle
inline void join_products(uint32_t level, const Orders orders, SliceStream &of_matrix,
                          SliceStream &of_challenge, SliceStream &out) {
  const Pass pass = orders.pass;
  const uint32_t first = has(pass, ROW_STEPS) ? rows(level) : 0;
  const uint32_t polynomials = first + (has(pass, STEP_RESPOND | STEP_HINT) ? rows(level) : 0);
  if (has(pass, ROW_STEPS | PRODUCT_STEPS)) {
    start_vector(polynomials, out);
  }
  if (has(pass, ROW_STEPS)) {
    skip_header(of_matrix);
  }
  Countdown first_left(first * SLICES);
join:
  for (Countdown left(polynomials * SLICES); left.any(); left.step()) {
#pragma HLS pipeline II = 1
    Slice row = {};
    Slice product = {};
    if (first_left.any()) {
      row = fits_signed<RESIDUE_BITS>(of_matrix.read());
    }
    if (!first_left.any() || has(pass, STEP_CHECK)) {
      product = fits_signed<RESIDUE_BITS>(of_challenge.read());
    }
    Slice joined = {};
  each_lane:
    for (uint32_t lane = 0; lane < WIDTH; lane++) {
#pragma HLS unroll
      const int32_t a = coefficient(row, lane);
      const int32_t b = coefficient(product, lane);
      set_coefficient(joined, lane, IS_UNIFIED ? fits_signed<RESIDUE_BITS>(a + b) : a | b);
    }
    out.write(joined);
    first_left.step();
  }
  end_vectors(out);
  if (has(pass, STEP_WIPE)) {
    drop_flush(of_matrix);
    drop_flush(of_challenge);
    flush(out);
  }
}

} // namespace mldsa

#endif
