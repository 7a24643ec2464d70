// A kernel for testing the flow: every kind of argument, and state that outlasts a call.
#include <stdint.h>

#ifndef STEP
#define STEP 1
#endif

// out[i] = in[i] + offset. Returns the number of calls so far.
uint32_t accumulate(const uint64_t *in, uint32_t count, uint64_t offset, uint64_t *out) {
#pragma HLS interface mode = m_axi port = in bundle = gmem offset = slave depth = 8
#pragma HLS interface mode = m_axi port = out bundle = gmem offset = slave depth = 8
#pragma HLS interface mode = s_axilite port = in bundle = control
#pragma HLS interface mode = s_axilite port = count bundle = control
#pragma HLS interface mode = s_axilite port = offset bundle = control
#pragma HLS interface mode = s_axilite port = out bundle = control
#pragma HLS interface mode = s_axilite port = return bundle = control
  static uint32_t calls[4];
add:
  for (uint32_t i = 0; i < count; i++) {
#pragma HLS pipeline II = 1
    out[i] = in[i] + offset;
  }
  calls[0] += STEP;
  return calls[0];
}
