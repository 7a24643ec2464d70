// From a key and the parts of z to the product B z, in NTT form.
#ifndef PQFPGA_HAETAE_VERIFY_PRODUCT_HPP
#define PQFPGA_HAETAE_VERIFY_PRODUCT_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/bus.hpp"
#include "common/countdown.hpp"
#include "common/vectors.hpp"
#include "common/widths.hpp"
#include "haetae/challenge.hpp"
#include "haetae/matrix.hpp"
#include "haetae/params.hpp"
#include "haetae/verify/rans_decoder.hpp"

namespace haetae {

// Whatever the decoders give, no coefficient of z is above 2432 in size, and none that is recovered
// from the hints above 2200. So the sum of all their squares cannot wrap.
constexpr uint32_t RESPONSE_BITS = 13;
constexpr uint32_t SQUARED_NORM_BITS = 34;

inline uint64_t with_squares(uint64_t sum, const Pair &wide) {
#pragma HLS inline
  const Pair pair = fits_signed<RESPONSE_BITS>(wide);
  const int32_t squares = fits<24>(pair.even * pair.even + pair.odd * pair.odd);
  return fits<SQUARED_NORM_BITS>(sum + static_cast<uint32_t>(squares));
}

//   in   packed_t   t of each key, a word as its fields are needed
//   in   a          a of each key, a pair a cycle
//   out  out        what unpack_first_column gives for each key, a pair a cycle
inline void unpack_first_columns(uint32_t mode, uint16_t keys, WordStream &packed_t, PairStream &a,
                                 PairStream &out) {
each_key:
  for (Countdown left(keys); left.any(); left.step()) {
#pragma HLS pipeline off
    unpack_first_column(mode, packed_t, a, out);
  }
}

// In mode 5 the column is in NTT form already.
inline void route_first_column(uint32_t mode, PairStream &in, PairStream &to_transform,
                               PairStream &to_store) {
#pragma HLS inline off
  if (!is_mode_5(mode)) {
    start_vector(rows(mode), to_transform);
  }
route_column:
  for (Countdown left(rows(mode) * PAIRS); left.any(); left.step()) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
    const Pair pair = fits_signed<NARROW_BITS>(in.read());
    if (is_mode_5(mode)) {
      to_store.write(pair);
    } else {
      to_transform.write(pair);
    }
  }
}

// Puts the l rows of z together, a pair a cycle. Gives their squared norm, and the parities of row
// 0.
inline uint64_t join_response(uint32_t mode, uint8_t way, WordStream &heads, WayStreams &highs,
                              PairStream &out, BitPolynomial &parities) {
#pragma HLS inline off
  uint64_t lows = 0;
  uint64_t of_z = 0; // its parities
  uint64_t norm = 0;
  uint16_t step = 0;
response:
  for (Countdown left(columns(mode) * PAIRS); left.any(); left.step()) {
#pragma HLS pipeline II = 1
    lows >>= 16;
    if (step % 4 == 0) {
      lows = heads.read();
    }
    const SymbolPair high = read_way(way, highs);
    const Pair z = fits_signed<RESPONSE_BITS>(
        Pair{high.even * 256 + wrap_signed<8>(static_cast<int32_t>(lows)),
             high.odd * 256 + wrap_signed<8>(static_cast<int32_t>(lows >> 8))});
    out.write(z);
    norm = with_squares(norm, z);
    of_z = with_parities(of_z, z);
    if (step < PAIRS) {
      parities[step / 32 % BIT_WORDS] = of_z;
    }
    step = fits<10>(step + 1);
  }
  return norm;
}

// What the NTT takes, and what later steps need of c and z.
//   in   first_columns    that of each key, a pair a cycle
//   in   heads            c of each job; its low parts, a word in 4 cycles
//   in   highs            the high parts of each job, a pair a cycle
//   out  vectors          in modes 2 and 3, one of k for each key; z of each job; the end
//   out  stored_columns   in mode 5, the first column of each key
//   out  claimed          c of each job
//   out  parities         p of each job, after its z
//   out  norms            the squared norm of each z
inline void join_responses(uint32_t mode, bool own_keys, uint16_t count, PairStream &first_columns,
                           WordStream &heads, WayStreams &highs, PairStream &vectors,
                           PairStream &stored_columns, WordStream &claimed, WordStream &parities,
                           WordStream &norms) {
  BitPolynomial c;
  BitPolynomial of_z; // the parities of row 0
  bool with_key = true;
  uint8_t way = 0;
each_job:
  for (Countdown jobs(count); jobs.any(); jobs.step()) {
#pragma HLS pipeline off
    if (with_key) {
      route_first_column(mode, first_columns, vectors, stored_columns);
    }
    with_key = own_keys;
  challenge:
    for (uint8_t i = 0; i != BIT_WORDS; i++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
      const uint64_t word = heads.read();
      c[i % BIT_WORDS] = word;
      claimed.write(word);
    }

    start_vector(columns(mode), vectors);
    norms.write(join_response(mode, way, heads, highs, vectors, of_z));
  send_parities:
    for (uint8_t i = 0; i != BIT_WORDS; i++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
      parities.write(of_z[i % BIT_WORDS] ^ c[i % BIT_WORDS]);
    }
    way = (way + 1) % WAYS;
  }
  end_vectors(vectors);
}

inline void store_matrix(uint32_t mode, PairStream &transforms, PairStream &stored_columns,
                         PairStream &g, Matrix &matrix) {
#pragma HLS inline off
  if (is_mode_5(mode)) {
    store_columns(mode, 0, 1, stored_columns, matrix);
  } else {
    skip_header(transforms);
    store_columns(mode, 0, 1, transforms, matrix);
  }
  store_columns(mode, 1, g_columns(mode), g, matrix);
}

// Keeps the matrix of a key until the next one comes. Each stream moves a pair a cycle.
//   in   transforms       those of the vectors of join_responses; the end
//   in   stored_columns   in mode 5, the first column of each key
//   in   g                G of each key
//   out  out              the rows of B z for each job; the end
inline void multiply_responses(uint32_t mode, bool own_keys, uint16_t count, PairStream &transforms,
                               PairStream &stored_columns, PairStream &g, RowStreams &out) {
  static Matrix matrix;
#pragma HLS array_partition variable = matrix type = complete dim = 1
  bool with_key = true;
each_job:
  for (Countdown jobs(count); jobs.any(); jobs.step()) {
#pragma HLS pipeline off
    if (with_key) {
      store_matrix(mode, transforms, stored_columns, g, matrix);
    }
    with_key = own_keys;
    skip_header(transforms);
    multiply_columns(mode, 0, matrix, transforms, out);
  }
  skip_end(transforms);
  end_products(false, out);
}

} // namespace haetae

#endif
