#include "fir.hpp"

void fir(const int64_t *in, int64_t *out, uint32_t count) {
#pragma HLS interface m_axi port = in bundle = gmem0 offset = slave depth = MAX_SAMPLES
#pragma HLS interface m_axi port = out bundle = gmem1 offset = slave depth = MAX_SAMPLES
#pragma HLS interface s_axilite port = in bundle = control
#pragma HLS interface s_axilite port = out bundle = control
#pragma HLS interface s_axilite port = count bundle = control
#pragma HLS interface s_axilite port = return bundle = control
  int16_t window[TAPS];
#pragma HLS array_partition variable = window type = complete
  for (int16_t &sample : window) {
#pragma HLS unroll
    sample = 0;
  }
filter:
  for (uint32_t i = 0; i < count; i++) {
#pragma HLS pipeline II = 1
    for (int k = TAPS - 1; k > 0; k--) {
      window[k] = window[k - 1];
    }
    window[0] = static_cast<int16_t>(in[i]);
    int32_t sum = 0;
    for (int k = 0; k < TAPS; k++) {
      sum += tap(k) * window[k];
    }
    out[i] = sum >> FRACTION_BITS;
  }
}
