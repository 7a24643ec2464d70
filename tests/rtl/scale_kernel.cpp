// A kernel that uses every part of an IP's ports: bursts both ways, a single read and write,
// 32-bit and 64-bit scalars, and a result.
#include <stdint.h>

// Writes in[i] * factor, rounded through a double, for i < count, and in[count] after them.
// Returns how many of the products are odd.
uint32_t scale(const uint64_t *in, uint64_t *out, uint32_t count, uint64_t factor) {
#pragma HLS interface mode = m_axi port = in bundle = gmem offset = slave depth = 512
#pragma HLS interface mode = m_axi port = out bundle = gmem offset = slave depth = 512
#pragma HLS interface mode = s_axilite port = in bundle = control
#pragma HLS interface mode = s_axilite port = out bundle = control
#pragma HLS interface mode = s_axilite port = count bundle = control
#pragma HLS interface mode = s_axilite port = factor bundle = control
#pragma HLS interface mode = s_axilite port = return bundle = control
  const auto real_factor = static_cast<double>(static_cast<int64_t>(factor));
  uint32_t odd = 0;
scale_words:
  for (uint32_t i = 0; i < count; i++) {
#pragma HLS pipeline II = 1
    const double product = static_cast<double>(static_cast<int64_t>(in[i])) * real_factor;
    const auto word = static_cast<uint64_t>(static_cast<int64_t>(product));
    odd += static_cast<uint32_t>(word & 1);
    out[i] = word;
  }
  out[count] = in[count];
  return odd;
}
