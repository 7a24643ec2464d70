// The FFT of `count` polynomials, as a block of its own. fft/fft_io.hpp gives the layout.
#include "fft/fft.hpp"
#include "falcon/interface.hpp"
#include "fft/fft_io.hpp"

static void transform(const uint64_t *coefficients, uint64_t *slots, uint32_t logn,
                      uint32_t count) {
#pragma HLS dataflow
  hls::stream<Complex> before("before");
  hls::stream<Complex> after("after");
  read_coefficients(coefficients, before, logn, count);
  ForwardFft::run(before, after, logn, count);
  write_slots(after, slots, logn, count);
}

uint32_t fft(const uint64_t *coefficients, uint64_t *slots, uint32_t logn, uint32_t count) {
#pragma HLS interface mode = m_axi port = coefficients bundle = gmem offset = slave depth = 4096
#pragma HLS interface mode = m_axi port = slots bundle = gmem offset = slave depth = 4096
#pragma HLS interface mode = s_axilite port = coefficients bundle = control
#pragma HLS interface mode = s_axilite port = slots bundle = control
#pragma HLS interface mode = s_axilite port = logn bundle = control
#pragma HLS interface mode = s_axilite port = count bundle = control
#pragma HLS interface mode = s_axilite port = return bundle = control
  if (logn != 9 && logn != 10) {
    return falcon::STATUS_BAD_PARAMETER_SET;
  }
  if (count == 0 || count > falcon::MAX_BATCH) {
    return falcon::STATUS_BAD_COUNT;
  }
  transform(coefficients, slots, logn, count);
  return falcon::STATUS_OK;
}
