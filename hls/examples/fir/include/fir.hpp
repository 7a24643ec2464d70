// A low-pass filter in fixed point: what ap_fixed would do, in plain integers.
#ifndef EXAMPLES_FIR_HPP
#define EXAMPLES_FIR_HPP

#include <stdint.h>

constexpr int TAPS = 8;
constexpr int FRACTION_BITS = 8; // of a tap
constexpr int MAX_SAMPLES = 32;

int16_t tap(int index);

// Each sample has 16 bits, and a word of the bus to itself, so that the transfers are bursts.
void fir(const int64_t *in, int64_t *out, uint32_t count);

#endif
