// The butterfly layers of the FFT and its inverse, in place in a RAM of two banks.
//
// A real polynomial a of n = 2^logn coefficients is n/2 complex slots. Before the FFT and after the
// inverse, slot j is (a[j], a[j + n/2]). logn is 9 or 10, and a transform has logn - 1 layers.
//
// The RAM is `Complex ram[2][ROWS]`, partitioned completely in dimension 1. The two slots of a
// butterfly differ in one bit of their index, so a slot's bank is the parity of its index.
#ifndef PQFPGA_FFT_FFT_LAYERS_HPP
#define PQFPGA_FFT_FFT_LAYERS_HPP

#include <stdint.h>

#include "common/widths.hpp"
#include "fft/complex.hpp"
#include "fft/roots.hpp"
#include "fft/slots.hpp"

inline uint32_t fft_slots(uint32_t logn) {
#pragma HLS inline
  return logn == 10 ? FFT_MAX_SLOTS : FFT_MAX_SLOTS / 2;
}

inline uint32_t fft_layer_count(uint32_t logn) {
#pragma HLS inline
  return logn == 10 ? FFT_MAX_LAYERS : FFT_MAX_LAYERS - 1;
}

template <uint32_t ROWS> inline Complex fft_get(const Complex (&ram)[2][ROWS], uint32_t slot) {
#pragma HLS inline
  const uint32_t row = slot / 2 % ROWS;
  const Complex even = ram[0][row];
  const Complex odd = ram[1][row];
  return choose(fft_bank(slot), odd, even);
}

template <uint32_t ROWS>
inline void fft_put(Complex (&ram)[2][ROWS], uint32_t slot, const Complex &value) {
#pragma HLS inline
  const uint32_t row = slot / 2 % ROWS;
  if (fft_bank(slot)) {
    ram[1][row] = value;
  } else {
    ram[0][row] = value;
  }
}

// The factor 2/n that the inverse layers leave out.
inline Real ifft_scale(Real x, uint32_t logn) {
#pragma HLS inline
  return real_scale_down(x, fft_layer_count(logn));
}

struct ComplexPair {
  Complex x;
  Complex y;
};

inline ComplexPair forward_butterfly(const Complex &x, const Complex &y, const Complex &root) {
#pragma HLS inline
  const Complex turned = y * root;
  return {x + turned, x - turned};
}

inline ComplexPair inverse_butterfly(const Complex &x, const Complex &y, const Complex &root) {
#pragma HLS inline
  return {x + y, (x - y) * conjugate(root)};
}

// Butterfly number `step` of a transform, counted across its layers.
template <bool INVERSE, uint32_t ROWS>
inline void fft_butterfly(Complex (&ram)[2][ROWS], uint32_t base, uint32_t logn, uint32_t step) {
#pragma HLS inline
  const bool large = logn == 10;
  const uint32_t butterflies = fft_slots(logn) / 2;
  const uint32_t layer = fits<4>(large ? step >> 8 : step >> 7);
  const uint32_t index = step & (butterflies - 1);
  const uint32_t log_stride = fits<4>(INVERSE ? layer : fft_layer_count(logn) - 1 - layer);
  const uint32_t stride = (1U << log_stride) % FFT_MAX_SLOTS;
  const uint32_t x_slot = base | (index + (index & (0 - stride)));
  const uint32_t x_row = x_slot / 2 % ROWS;
  const uint32_t y_row = (x_slot | stride) / 2 % ROWS;
  // Inserting a zero bit leaves the parity as it is.
  const bool crossed = fft_bank(base | index);
  const uint32_t even_row = crossed ? y_row : x_row;
  const uint32_t odd_row = crossed ? x_row : y_row;

  const Complex even = ram[0][even_row];
  const Complex odd = ram[1][odd_row];
  const Complex x = choose(crossed, odd, even);
  const Complex y = choose(crossed, even, odd);
  const Complex root = FFT_ROOTS[((butterflies | index) >> log_stride) % FFT_MAX_SLOTS];
  const ComplexPair out = INVERSE ? inverse_butterfly(x, y, root) : forward_butterfly(x, y, root);
  ram[0][even_row] = choose(crossed, out.y, out.x);
  ram[1][odd_row] = choose(crossed, out.x, out.y);
}

// Applies layers first to end - 1, counted in the order of execution, to the polynomial whose slot
// 0 is at `base` (a multiple of FFT_MAX_SLOTS). One butterfly a cycle: 6 adders and 4
// multipliers, which the loop shares with the other loops of the function that it is inlined in.
template <bool INVERSE, uint32_t ROWS>
inline void fft_layers(Complex (&ram)[2][ROWS], uint32_t base, uint32_t logn, uint32_t first,
                       uint32_t end) {
#pragma HLS inline
  const bool large = logn == 10;
  const uint32_t first_step = large ? fits<4>(first) << 8 : fits<4>(first) << 7;
  const uint32_t end_step = large ? fits<4>(end) << 8 : fits<4>(end) << 7;

butterfly_loop:
  for (uint32_t step = first_step; step < end_step; step++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
#pragma HLS loop_tripcount min = 1024 max = 2304
    // A layer touches each slot once. Between consecutive layers a slot's place in the order moves
    // by at most half a layer, so two accesses to it are at least 128 / 2 steps apart.
#pragma HLS dependence variable = ram type = inter dependent = true distance = 64
    fft_butterfly<INVERSE>(ram, base, logn, step);
  }
}

// Whole transforms of LANES polynomials side by side, each lane on operators of its own. The result
// of the inverse still needs ifft_scale.
template <bool INVERSE, uint32_t LANES, uint32_t ROWS>
inline void fft_side_by_side(Complex (&ram)[LANES][2][ROWS], uint32_t base, uint32_t logn) {
#pragma HLS inline
  const uint32_t steps = logn == 10 ? 9 << 8 : 8 << 7;
butterflies:
  for (uint32_t step = 0; step < steps; step++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_tripcount min = 1024 max = 2304
    // As in fft_layers.
#pragma HLS dependence variable = ram type = inter dependent = true distance = 64
  each_lane:
    for (uint32_t lane = 0; lane < LANES; lane++) {
#pragma HLS unroll
      fft_butterfly<INVERSE>(ram[lane], base, logn, step);
    }
  }
}

#endif
