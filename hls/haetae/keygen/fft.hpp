// The fixed-point FFT of the score, for a row of s1 and a row of s2 side by side. Each moves a pair
// a cycle through the stages of common/ntt_stage.hpp. These are all in one loop, since a FIFO
// between two would be as large as a butterfly.
//
// Every rounding is the specification's, and decides which seeds give which keys.
#ifndef PQFPGA_HAETAE_KEYGEN_FFT_HPP
#define PQFPGA_HAETAE_KEYGEN_FFT_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/countdown.hpp"
#include "common/flush.hpp"
#include "common/ntt_stage.hpp"
#include "common/twiddle_rom.hpp"
#include "common/wide_product.hpp"
#include "common/widths.hpp"
#include "haetae/keygen/orders.hpp"
#include "haetae/params.hpp"
#include "haetae/tables.hpp"

namespace haetae {

constexpr uint32_t FFT_LANES = 2;
constexpr uint32_t FRACTION_BITS = 16;
constexpr uint32_t ROOT_BITS = FRACTION_BITS + 2;
// A slot's energy, over all rows, has no more but with probability below 2^-200.
constexpr uint32_t ENERGY_BITS = 31;

// Coefficients j and j + 128 of both rows, from -2 to 2.
struct SecretHalves {
  int8_t s1_low;
  int8_t s1_high;
  int8_t s2_low;
  int8_t s2_high;
};

struct Complex {
  int32_t real;
  int32_t imaginary;
};

// The two sides of a butterfly.
struct ComplexPair {
  Complex top;
  Complex bottom;

  Complex first() const { return top; }
  Complex second() const { return bottom; }
};

// After the layer of span 128 a value is at most 2^17.5 in size, and each layer doubles that.
constexpr uint32_t bits_after(uint32_t span) { return 27 - bits_for(span); }

// A stage works on whatever its line held until the first row reaches it.
template <uint32_t BITS> ComplexPair wrap_parts(const ComplexPair &pair) {
#pragma HLS inline
  return {{wrap_signed<BITS>(pair.top.real), wrap_signed<BITS>(pair.top.imaginary)},
          {wrap_signed<BITS>(pair.bottom.real), wrap_signed<BITS>(pair.bottom.imaginary)}};
}

inline int32_t without_fraction(int64_t product) {
#pragma HLS inline
  return static_cast<int32_t>((product + (1 << (FRACTION_BITS - 1))) >> FRACTION_BITS);
}

inline ComplexPair sum_and_difference(const Complex &v, const Complex &u) {
#pragma HLS inline
  return {{v.real + u.real, v.imaginary + u.imaginary},
          {v.real - u.real, v.imaginary - u.imaginary}};
}

template <bool IS_REAL, uint32_t SPAN> struct RootRule {
  // SPAN 0 stands for the roots by which the coefficients are multiplied first.
  static constexpr int32_t entry(uint32_t index) {
    return (IS_REAL ? FFT_ROOT_REAL
                    : FFT_ROOT_IMAGINARY)[SPAN == 0 ? index : reverse_bits(index, 8)];
  }
};

template <uint32_t SPAN> Complex root_of(uint32_t index) {
#pragma HLS inline
  constexpr uint32_t COUNT = SPAN == 0 ? PAIRS : PAIRS / (SPAN == 0 ? 1 : SPAN);
  return {fits_signed<ROOT_BITS>(TwiddleRom<RootRule<true, SPAN>, COUNT>::read(index)),
          fits_signed<ROOT_BITS>(TwiddleRom<RootRule<false, SPAN>, COUNT>::read(index))};
}

// For a coefficient from -2 to 2.
inline int32_t times_short(int32_t coefficient, int32_t part, int32_t negated) {
#pragma HLS inline
  const int32_t once = coefficient < 0 ? negated : part;
  return (coefficient & 1) != 0 ? once : (coefficient & 2) != 0 ? 2 * once : 0;
}

constexpr bool has_quarter_turns() {
  bool holds = true;
  for (uint32_t j = 0; j < PAIRS; j++) {
    holds = holds && FFT_ROOT_REAL[j + PAIRS] == FFT_ROOT_IMAGINARY[j] &&
            FFT_ROOT_IMAGINARY[j + PAIRS] == -FFT_ROOT_REAL[j];
  }
  return holds;
}
static_assert(has_quarter_turns(), "root j + 128 must be -i times root j");

// Multiplies two coefficients by their roots, and does the layer of span 128, whose root is 1.
inline ComplexPair first_layer(int32_t low, int32_t high, const Complex &root) {
#pragma HLS inline
  const Complex negated = {-root.real, -root.imaginary};
  return sum_and_difference({times_short(low, root.real, negated.real),
                             times_short(low, root.imaginary, negated.imaginary)},
                            {times_short(high, root.imaginary, negated.imaginary),
                             times_short(high, negated.real, root.real)});
}

// The roots of span 64 are 1 and -i, which take no multiplier.
template <uint32_t SPAN> Complex rotated(uint32_t block, const Complex &v) {
#pragma HLS inline
  if (SPAN == PAIRS / 2) {
    return {block == 0 ? v.real : v.imaginary, block == 0 ? v.imaginary : -v.real};
  }
  const Complex root = root_of<SPAN>(block);
  return {without_fraction(int64_t{root.real} * v.real) -
              without_fraction(int64_t{root.imaginary} * v.imaginary),
          without_fraction(int64_t{root.real} * v.imaginary) +
              without_fraction(int64_t{root.imaginary} * v.real)};
}

using FftLanes = ComplexPair[FFT_LANES];

// A stage's delay line. As in the NTT, the zeros after the last row leave it cleared.
template <uint32_t SPAN> using FftLine = ComplexPair[FFT_LANES][SPAN];

// One step of the stage of that span. Its input is 128 - 2 SPAN pairs behind the FFT's, and its
// output SPAN more.
template <uint32_t SPAN> void fft_stage(uint32_t step, FftLine<SPAN> &line, FftLanes &lanes) {
#pragma HLS inline
  constexpr uint32_t BITS = bits_after(2 * SPAN);
each_lane:
  for (uint32_t lane = 0; lane < FFT_LANES; lane++) {
#pragma HLS unroll
    // A line too short for a RAM shifts.
    const uint32_t place = SPAN <= 2 ? SPAN - 1 : step % SPAN;
    ComplexPair next = wrap_parts<BITS>(lanes[lane]);
    const ComplexPair pair = regroup<SPAN>(step, wrap_parts<BITS>(line[lane][place]), next);
    if (SPAN == 2) {
      line[lane][SPAN - 1] = line[lane][0];
    }
    line[lane][SPAN <= 2 ? 0 : place] = next;
    lanes[lane] =
        sum_and_difference(pair.top, rotated<SPAN>((step + SPAN) % PAIRS / SPAN, pair.bottom));
  }
}

inline uint32_t energy_of(const Complex &v) {
#pragma HLS inline
  return static_cast<uint32_t>(without_fraction(wide_product<int64_t>(v.real, v.real))) +
         static_cast<uint32_t>(without_fraction(wide_product<int64_t>(v.imaginary, v.imaginary)));
}

struct EnergyPair {
  uint32_t even;
  uint32_t odd;
};

// The sums end as zeros, like the lines, so nothing is left to wipe.
//   in   in    g_columns rows of each candidate, one a cycle; a last flush
//   out  out   the energies of each candidate's slots, 127 steps behind its last row; a last flush
inline void sum_energies(uint32_t mode, const SearchOrders orders, hls::stream<SecretHalves> &in,
                         hls::stream<EnergyPair> &out) {
#pragma HLS inline off
  constexpr uint32_t LAG = PAIRS - 1;
  static FftLine<64> line_64;
#pragma HLS array_partition variable = line_64 type = complete dim = 1
  static FftLine<32> line_32;
#pragma HLS array_partition variable = line_32 type = complete dim = 1
  static FftLine<16> line_16;
#pragma HLS array_partition variable = line_16 type = complete dim = 1
  static FftLine<8> line_8;
#pragma HLS array_partition variable = line_8 type = complete dim = 1
  static FftLine<4> line_4;
#pragma HLS array_partition variable = line_4 type = complete dim = 1
  FftLine<2> line_2;
#pragma HLS array_partition variable = line_2 type = complete dim = 0
  FftLine<1> line_1;
#pragma HLS array_partition variable = line_1 type = complete dim = 0
  static EnergyPair totals[PAIRS];
#pragma HLS bind_storage variable = totals type = ram_s2p
clear_lanes:
  for (uint32_t lane = 0; lane < FFT_LANES; lane++) {
#pragma HLS unroll
    line_2[lane][0] = line_2[lane][1] = line_1[lane][0] = {{0, 0}, {0, 0}};
  }

  const uint32_t pairs = orders.s1_rows * PAIRS;
  Countdown unread(pairs);
  Countdown filling(LAG);
  uint8_t step = 0;
  uint8_t row = 0; // of the candidate whose slots leave
transform:
  for (Countdown left(pairs == 0 ? 0 : pairs + LAG); left.any(); left.step()) {
#pragma HLS pipeline II = 1
    // A place of each comes round again after as many steps as it has places.
#pragma HLS dependence variable = line_64 type = inter dependent = true distance = 64
#pragma HLS dependence variable = line_32 type = inter dependent = true distance = 32
#pragma HLS dependence variable = line_16 type = inter dependent = true distance = 16
#pragma HLS dependence variable = line_8 type = inter dependent = true distance = 8
#pragma HLS dependence variable = line_4 type = inter dependent = true distance = 4
#pragma HLS dependence variable = totals type = inter dependent = true distance = PAIRS
    SecretHalves s = {0, 0, 0, 0};
    if (unread.any()) {
      s = in.read();
    }
    const Complex root = root_of<0>(step);
    FftLanes lanes;
#pragma HLS array_partition variable = lanes type = complete
    lanes[0] =
        first_layer(fits_signed<2>(int32_t{s.s1_low}), fits_signed<2>(int32_t{s.s1_high}), root);
    lanes[1] =
        first_layer(fits_signed<3>(int32_t{s.s2_low}), fits_signed<3>(int32_t{s.s2_high}), root);
    fft_stage<64>(step, line_64, lanes);
    fft_stage<32>(step, line_32, lanes);
    fft_stage<16>(step, line_16, lanes);
    fft_stage<8>(step, line_8, lanes);
    fft_stage<4>(step, line_4, lanes);
    fft_stage<2>(step, line_2, lanes);
    fft_stage<1>(step, line_1, lanes);

    const ComplexPair of_s1 = wrap_parts<bits_after(1)>(lanes[0]);
    const ComplexPair of_s2 = wrap_parts<bits_after(1)>(lanes[1]);
    const EnergyPair kept = totals[step];
    const EnergyPair before = {row == 0 ? 0 : kept.even, row == 0 ? 0 : kept.odd};
    const EnergyPair total = {
        wrap<ENERGY_BITS>((energy_of(of_s1.top) + energy_of(of_s2.top)) + before.even),
        wrap<ENERGY_BITS>((energy_of(of_s1.bottom) + energy_of(of_s2.bottom)) + before.odd)};
    const bool is_last = row == g_columns(mode) - 1;
    totals[step] = {is_last ? 0 : total.even, is_last ? 0 : total.odd};
    if (is_last) {
      out.write(total);
    }
    if (!filling.any() && step == LAG - 1) {
      row = is_last ? 0 : fits<3>(row + 1);
    }
    step = (step + 1) % PAIRS;
    unread.step();
    filling.step();
  }
  if (orders.wipes) {
    drop_flush(in);
    flush(out);
  }
}

} // namespace haetae

#endif
