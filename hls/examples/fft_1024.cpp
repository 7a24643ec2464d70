// Falcon's FFT of 1024 coefficients, in place on one array as software does it, or with STAGED=1
// from one array into another at each layer. INDEPENDENT=1 adds only pragmas to the first.
// hls/falcon/top/fft.cpp is the version made for hardware.
#include <stdint.h>

#include "fft/complex.hpp"
#include "fft/roots.hpp"

#ifndef STAGED
#define STAGED 0
#endif
#ifndef INDEPENDENT
#define INDEPENDENT 0
#endif

constexpr uint32_t SLOTS = 512;
constexpr uint32_t LAYERS = 9;

// In place, a butterfly's four reads and four writes share two ports, and the tool must assume
// that it reads what the one before wrote.
inline void plain_fft(double a[2 * SLOTS]) {
#pragma HLS inline
layers:
  for (uint32_t groups = 1; groups < SLOTS; groups *= 2) {
    const uint32_t gap = SLOTS / 2 / groups;
  each_group:
    for (uint32_t group = 0; group < groups; group++) {
      const Complex root = FFT_ROOTS[groups + group];
    butterflies:
      for (uint32_t low = 2 * gap * group; low < 2 * gap * group + gap; low++) {
#if INDEPENDENT
        // No two butterflies of a group share a slot, so only the ports set the pace.
#pragma HLS pipeline II = 4
#pragma HLS loop_flatten off
#pragma HLS dependence variable = a type = inter dependent = false
#else
#pragma HLS pipeline
#endif
        const Complex x = {a[low], a[low + SLOTS]};
        const Complex y = Complex{a[low + gap], a[low + gap + SLOTS]} * root;
        a[low] = x.re + y.re;
        a[low + SLOTS] = x.im + y.im;
        a[low + gap] = x.re - y.re;
        a[low + gap + SLOTS] = x.im - y.im;
      }
    }
  }
}

// A butterfly a cycle, but the pipeline fills again for every group.
inline void fft_stage(const Complex from[SLOTS], Complex to[SLOTS], uint32_t groups) {
#pragma HLS inline
  const uint32_t gap = SLOTS / 2 / groups;
each_group:
  for (uint32_t group = 0; group < groups; group++) {
    const Complex root = FFT_ROOTS[groups + group];
  butterflies:
    for (uint32_t i = 0; i < gap; i++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
      // No two butterflies write the same slot.
#pragma HLS dependence variable = to type = inter dependent = false
      const uint32_t low = 2 * gap * group + i;
      const Complex y = from[low + gap] * root;
      to[low] = from[low] + y;
      to[low + gap] = from[low] - y;
    }
  }
}

// Slot j is coefficients j and j + 512 on the way in, and a real and an imaginary part on the way
// out.
void fft_1024(double *polynomial) {
  double plain[2 * SLOTS];
  Complex staged[2][SLOTS];
#pragma HLS array_partition variable = staged type = complete dim = 1

load:
  for (uint32_t i = 0; i < 2 * SLOTS; i++) {
#pragma HLS pipeline II = 1
    const double value = polynomial[i];
    if (!STAGED) {
      plain[i] = value;
    } else if (i < SLOTS) {
      staged[0][i].re = value;
    } else {
      staged[0][i - SLOTS].im = value;
    }
  }

  if (STAGED) {
  stages:
    for (uint32_t layer = 0; layer < LAYERS; layer++) {
#pragma HLS unroll
      fft_stage(staged[layer % 2], staged[1 - layer % 2], 1U << layer);
    }
  } else {
    plain_fft(plain);
  }

store:
  for (uint32_t i = 0; i < 2 * SLOTS; i++) {
#pragma HLS pipeline II = 1
    const Complex &slot = staged[LAYERS % 2][i % SLOTS];
    polynomial[i] = !STAGED ? plain[i] : i < SLOTS ? slot.re : slot.im;
  }
}
