// The FFT and its inverse as a dataflow pipeline over a sequence of polynomials.
//
// A polynomial enters and leaves as n/2 slots in order; fft_layers.hpp says what a slot holds.
// Each physical stage has one butterfly, and passes a polynomial through it once for each layer of
// its share. Stages work on successive polynomials at the same time.
#ifndef PQFPGA_FFT_HPP
#define PQFPGA_FFT_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "fft/fft_layers.hpp"

// Physical stages of a pipeline. Each costs 6 adders, 4 multipliers and their RAM.
#ifndef PQFPGA_FFT_STAGES
#define PQFPGA_FFT_STAGES 1
#endif

// Stage number STAGE of STAGES. It gives a polynomial out while it takes the next one in, so the
// source of `in` must not wait for `out`.
//   in   in    `count` polynomials of n/2 slots, a slot a cycle, and n/4 cycles a layer after each
//   out  out   the same, after those layers
template <bool INVERSE, uint32_t STAGES, uint32_t STAGE>
void fft_stage(hls::stream<Complex> &in, hls::stream<Complex> &out, uint32_t logn, uint32_t count) {
#pragma HLS inline off
  static_assert(STAGE < STAGES && STAGES <= FFT_MAX_LAYERS, "a stage needs a layer to apply");
  constexpr bool SCALES = INVERSE && STAGE == STAGES - 1;
  constexpr uint32_t FIRST = STAGE * FFT_MAX_LAYERS / STAGES;
  constexpr uint32_t END = (STAGE + 1) * FFT_MAX_LAYERS / STAGES;
  static Complex ram[2][FFT_ROWS];
#pragma HLS array_partition variable = ram type = complete dim = 1
#pragma HLS bind_storage variable = ram type = ram_s2p impl = bram
  const uint32_t slots = fft_slots(logn);
  const uint32_t end = STAGE == STAGES - 1 ? fft_layer_count(logn) : END;

polynomial_loop:
  for (uint32_t taken = 0; taken <= count; taken++) {
#pragma HLS loop_tripcount min = 2 max = 5
    const bool takes = taken < count;
    const bool gives = taken > 0;
  exchange_loop:
    for (uint32_t slot = 0; slot < slots; slot++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_tripcount min = 256 max = 512
      // Each trip has a slot of its own.
#pragma HLS dependence variable = ram type = inter dependent = false
      const Complex done = fft_get(ram, slot);
      const Complex scaled = {ifft_scale(done.re, logn), ifft_scale(done.im, logn)};
      // Zeros follow the last polynomial, so that no secret stays in the RAM.
      Complex next = {0, 0};
      if (takes) {
        next = in.read();
      }
      fft_put(ram, slot, next);
      if (gives) {
        out.write(choose(SCALES, scaled, done));
      }
    }
    if (takes) {
      fft_layers<INVERSE>(ram, 0, logn, FIRST, end);
    }
  }
}

// The last LEFT stages of a pipeline. A class, because functions cannot be partly specialised.
template <bool INVERSE, uint32_t STAGES, uint32_t LEFT = STAGES> struct FftPipeline {
  static void run(hls::stream<Complex> &in, hls::stream<Complex> &out, uint32_t logn,
                  uint32_t count) {
#pragma HLS dataflow
    hls::stream<Complex> link("fft_link");
    fft_stage<INVERSE, STAGES, STAGES - LEFT>(in, link, logn, count);
    FftPipeline<INVERSE, STAGES, LEFT - 1>::run(link, out, logn, count);
  }
};

template <bool INVERSE, uint32_t STAGES> struct FftPipeline<INVERSE, STAGES, 1> {
  static void run(hls::stream<Complex> &in, hls::stream<Complex> &out, uint32_t logn,
                  uint32_t count) {
#pragma HLS dataflow
    fft_stage<INVERSE, STAGES, STAGES - 1>(in, out, logn, count);
  }
};

// run(in, out, logn, count) transforms `count` polynomials. The RAMs are static, so an IP has one
// call of each.
using ForwardFft = FftPipeline<false, PQFPGA_FFT_STAGES>;
using InverseFft = FftPipeline<true, PQFPGA_FFT_STAGES>;

#endif
