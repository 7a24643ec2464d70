// A kernel for the waveforms: a stream of more than 64 bits, a RAM in banks, and ways to fail.
#include <hls_stream.h>
#include <stdint.h>

struct Pair {
  uint64_t word;
  uint32_t index;
};

static uint64_t tripled[64];

static void fetch(const uint64_t *in, uint32_t count, hls::stream<Pair> &pairs) {
fetch_words:
  for (uint32_t i = 0; i < count; i++) {
#pragma HLS pipeline II = 1
    pairs.write({in[i], i});
  }
}

static void store(hls::stream<Pair> &pairs, uint32_t count) {
store_words:
  for (uint32_t i = 0; i < count; i++) {
#pragma HLS pipeline II = 3
    const Pair pair = pairs.read();
    tripled[pair.index % 64] = 3 * pair.word;
  }
}

static void load(const uint64_t *in, uint32_t sent, uint32_t taken) {
#pragma HLS dataflow
  hls::stream<Pair> pairs;
#pragma HLS stream variable = pairs depth = 5
  fetch(in, sent, pairs);
  store(pairs, taken);
}

// Writes three times each word. It never ends if more words are taken than sent.
uint32_t relay(const uint64_t *in, uint64_t *out, uint32_t sent, uint32_t taken) {
#pragma HLS interface mode = m_axi port = in bundle = gmem offset = slave depth = 64
#pragma HLS interface mode = m_axi port = out bundle = gmem offset = slave
#pragma HLS interface mode = s_axilite port = in bundle = control
#pragma HLS interface mode = s_axilite port = out bundle = control
#pragma HLS interface mode = s_axilite port = sent bundle = control
#pragma HLS interface mode = s_axilite port = taken bundle = control
#pragma HLS interface mode = s_axilite port = return bundle = control
#pragma HLS array_partition variable = tripled type = cyclic factor = 4
  load(in, sent, taken);
  for (uint32_t i = 0; i < taken; i++) {
#pragma HLS pipeline II = 1
    out[i] = tripled[i % 64];
  }
  return taken;
}
