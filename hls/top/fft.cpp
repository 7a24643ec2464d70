// The FFT of `count` polynomials, as a block of its own. common/fft_io.hpp gives the layout.
#include "common/fft.hpp"
#include "common/fft_io.hpp"
#include "falcon/interface.hpp"

static void transform(const uint64_t *in, uint64_t *out, uint32_t logn, uint32_t count) {
#pragma HLS dataflow
  hls::stream<Complex> before("before");
  hls::stream<Complex> after("after");
  read_coefficients(in, before, logn, count);
  ForwardFft::run(before, after, logn, count);
  write_slots(after, out, logn, count);
}

uint32_t fft(const uint64_t *in, uint64_t *out, uint32_t logn, uint32_t count) {
#pragma HLS interface mode = m_axi port = in bundle = gmem offset = slave depth = 4096
#pragma HLS interface mode = m_axi port = out bundle = gmem offset = slave depth = 4096
#pragma HLS interface mode = s_axilite port = in bundle = control
#pragma HLS interface mode = s_axilite port = out bundle = control
#pragma HLS interface mode = s_axilite port = logn bundle = control
#pragma HLS interface mode = s_axilite port = count bundle = control
#pragma HLS interface mode = s_axilite port = return bundle = control
  if (logn != 9 && logn != 10) {
    return falcon::STATUS_BAD_DEGREE;
  }
  if (count == 0 || count > falcon::MAX_BATCH) {
    return falcon::STATUS_BAD_COUNT;
  }
  transform(in, out, logn, count);
  return falcon::STATUS_OK;
}
