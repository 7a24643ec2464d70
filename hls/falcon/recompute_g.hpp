// G = gF / f modulo q, from the NTT of f, g and F, with the two checks that go with it.
//
// The inverse NTT has one butterfly. expand/streamed_g.hpp is faster and larger.
#ifndef PQFPGA_FALCON_RECOMPUTE_G_HPP
#define PQFPGA_FALCON_RECOMPUTE_G_HPP

#include <stdint.h>

#include "common/countdown.hpp"
#include "common/flush.hpp"
#include "common/widths.hpp"
#include "falcon/modq.hpp"
#include "falcon/ntt.hpp"
#include "falcon/secret_key.hpp"
#include "fft/fft_layers.hpp"

namespace falcon {

constexpr int16_t BIG_G_LIMIT = 127;

// As in the FFT, a value's bank is the parity of its index, and its row is half its index.
using ResidueBanks = int16_t[2][MAX_N / 2];

// The inverses of 1 to (q - 1) / 2, and 0 for 0.
struct InverseTable {
  int16_t of[Q / 2 + 1];
};

// q = (q / x) x + q % x gives 1 / x = -(q / x) / (q % x), and q % x is less than x.
constexpr InverseTable make_inverse_table() {
  InverseTable table = {{0, 1}};
  for (int32_t x = 2; x <= Q / 2; x++) {
    table.of[x] = static_cast<int16_t>((Q - Q / x) * table.of[Q % x] % Q);
  }
  return table;
}

// 1 / x for any x, or 0 if there is none. A ROM answers in the same time for every x.
inline int16_t modq_invert(int16_t x) {
#pragma HLS inline
  static constexpr InverseTable inverses = make_inverse_table();
  const int16_t centred = modq_center(modq_shrink(modq_shrink(x)));
  const int16_t inverse = inverses.of[fits<13>(centred < 0 ? -centred : centred)];
  return centred < 0 ? static_cast<int16_t>(-inverse) : inverse;
}

// The factor that makes the inverse NTT of g F / f give G. Its layers each bring a factor of 6, and
// the three products each one of 9.
inline int16_t quotient_scale(uint32_t logn) {
#pragma HLS inline
  constexpr int16_t SCALE_512 = modq_inverse(729 * modq_power(6, MIN_LOGN) % Q);
  constexpr int16_t SCALE_1024 = modq_inverse(729 * modq_power(6, MAX_LOGN) % Q);
  return degree(logn) == MAX_N ? SCALE_1024 : SCALE_512;
}

// Leaves the NTT of G / 6^logn in `values`, and returns whether f is invertible. A value a cycle.
inline bool multiply_factors(uint32_t logn, NttStream &factors, ResidueBanks &values) {
#pragma HLS inline
  const uint32_t n = degree(logn);
  const int16_t scale = quotient_scale(logn);
  NttPair pair = {0, 0};
  bool invertible = true;

factor_loop:
  for (uint32_t i = 0; i < by_degree(logn, 3 * 512, 3 * 1024); i++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_tripcount min = 1536 max = 3072
    // Trips that use the same entry are n apart.
#pragma HLS dependence variable = values type = inter dependent = true distance = 512
    if (i % 2 == 0) {
      pair = factors.read();
    }
    const int16_t value = i % 2 == 0 ? pair.low : pair.high;
    const int16_t inverse = modq_invert(value);
    const bool of_f = i < n;
    invertible &= !of_f || inverse != 0;

    const uint32_t index = i & (n - 1);
    const int16_t even = values[0][index / 2];
    const int16_t odd = values[1][index / 2];
    const int16_t so_far = fft_bank(index) ? odd : even;
    const int16_t product = modq_mul9(of_f ? scale : so_far, of_f ? inverse : value);
    if (fft_bank(index)) {
      values[1][index / 2] = product;
    } else {
      values[0][index / 2] = product;
    }
  }
  return invertible;
}

// The inverse NTT in place, times 6^logn: each layer doubles, and its butterfly triples.
inline void inverse_ntt_layers(uint32_t logn, ResidueBanks &values) {
#pragma HLS inline
  const uint32_t pairs = degree(logn) / 2;
butterfly_loop:
  for (uint32_t step = 0; step < by_degree(logn, 9 * 256, 10 * 512); step++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_tripcount min = 2304 max = 5120
    // A layer touches each value once. Between consecutive layers a value's place in the order
    // moves by at most half a layer, so two accesses to it are at least 256 / 2 steps apart.
#pragma HLS dependence variable = values type = inter dependent = true distance = 128
    const uint32_t layer = fits<4>(by_degree(logn, step >> 8, step >> 9));
    const uint32_t index = step & (pairs - 1);
    const uint32_t span = (1U << layer) % MAX_N;
    const uint32_t low_row = (index + (index & (0 - span))) / 2;
    const uint32_t high_row = low_row | span / 2;
    const bool crossed = fft_bank(index);
    const uint32_t even_row = crossed ? high_row : low_row;
    const uint32_t odd_row = crossed ? low_row : high_row;

    const int16_t even = values[0][even_row];
    const int16_t odd = values[1][odd_row];
    // The layer of span 1 has the table of every root.
    const int16_t twiddle = TwiddleRom<InverseLayer<1>, MAX_N>::read((pairs | index) >> layer);
    const int16_t sum = static_cast<int16_t>(modq_triple(even + odd));
    const int16_t turned = modq_mul9(crossed ? odd - even : even - odd, twiddle);
    values[0][even_row] = crossed ? turned : sum;
    values[1][odd_row] = crossed ? sum : turned;
  }
}

// Gives out G, clearing `values` as it goes, and returns whether every coefficient is in range.
inline bool give_big_g(uint32_t logn, ResidueBanks &values, SmallStream &big_g) {
#pragma HLS inline
  const uint32_t pairs = degree(logn) / 2;
  bool in_range = true;
coefficient_loop:
  for (uint32_t j = 0; j < pairs; j++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_tripcount min = 256 max = 512
    // Each value is read and cleared in one trip.
#pragma HLS dependence variable = values type = inter dependent = false
    const bool crossed = fft_bank(j);
    const uint32_t even_row = (crossed ? pairs | j : j) / 2;
    const uint32_t odd_row = (crossed ? j : pairs | j) / 2;
    const int16_t even = modq_center(values[0][even_row]);
    const int16_t odd = modq_center(values[1][odd_row]);
    values[0][even_row] = 0;
    values[1][odd_row] = 0;
    in_range &= even >= -BIG_G_LIMIT && even <= BIG_G_LIMIT;
    in_range &= odd >= -BIG_G_LIMIT && odd <= BIG_G_LIMIT;
    big_g.write(
        {static_cast<int8_t>(crossed ? odd : even), static_cast<int8_t>(crossed ? even : odd)});
  }
  return in_range;
}

inline void drop_zero_polynomial(uint32_t logn, NttStream &in) {
#pragma HLS inline
drop_zeros:
  for (Countdown left(pair_count(logn)); left.any(); left.step()) {
#pragma HLS pipeline II = 1
    in.read();
  }
}

//   in   factors          the transforms of f, g and F, a pair in 2 cycles; a polynomial of zeros
//   in   after_decoding   one status
//   out  big_g            n/2 pairs whatever the key, one a cycle; a flush
//   out  after_division   the first fault so far, after those pairs
inline void recompute_big_g(uint32_t logn, NttStream &factors, StatusStream &after_decoding,
                            SmallStream &big_g, StatusStream &after_division) {
#pragma HLS inline off
  static ResidueBanks values;
#pragma HLS array_partition variable = values type = complete dim = 1
#pragma HLS bind_storage variable = values type = ram_s2p impl = bram
  const bool invertible = multiply_factors(logn, factors, values);
  inverse_ntt_layers(logn, values);
  const bool in_range = give_big_g(logn, values, big_g);
  const uint8_t status = first_fault(after_decoding.read(), !invertible, STATUS_KEY_NOT_INVERTIBLE);
  after_division.write(first_fault(status, !in_range, STATUS_KEY_G_RANGE));
  drop_zero_polynomial(logn, factors);
  flush(big_g);
}

} // namespace falcon

#endif
