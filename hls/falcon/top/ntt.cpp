#include "falcon/top/ntt.hpp"

#include "common/bit_fields.hpp"
#include "common/bus.hpp"
#include "falcon/ntt.hpp"

namespace falcon {

static uint32_t batch_words(uint32_t logn, uint32_t count) {
#pragma HLS inline
  return by_degree(logn, batch_size(count) * (512 / 4), batch_size(count) * (1024 / 4));
}

// Deals each polynomial's halves to two streams.
//   out  low, high   n/8 words for each polynomial, a word a cycle on one and then the other
static void read_halves(const uint64_t *coefficients, uint32_t logn, uint32_t count,
                        WordStream &low, WordStream &high) {
  const uint32_t words = batch_words(logn, count);
read_burst:
  for (uint32_t i = 0; i < words; i++) {
#pragma HLS pipeline II = 1
    const uint64_t word = coefficients[i];
    if ((i & degree(logn) / 8) == 0) {
      low.write(word);
    } else {
      high.write(word);
    }
  }
}

// A residue of magnitude at most q, as the NTT requires.
static int16_t small_quarter(uint64_t word, uint32_t index) {
#pragma HLS inline
  return modq_shrink(modq_shrink(static_cast<int16_t>(word_quarter(word, index))));
}

//   in   low, high   n/8 words for each polynomial, a word in 4 cycles
//   out  out         n/2 pairs for each, one a cycle
static void unpack_pairs(uint32_t logn, uint32_t count, WordStream &low, WordStream &high,
                         NttStream &out) {
  const uint32_t pairs = 2 * batch_words(logn, count);
  uint64_t low_word = 0;
  uint64_t high_word = 0;
unpack:
  for (uint32_t i = 0; i < pairs; i++) {
#pragma HLS pipeline II = 1
    if (i % 4 == 0) {
      low_word = low.read();
      high_word = high.read();
    }
    const NttPair pair = {small_quarter(low_word, i), small_quarter(high_word, i)};
    out.write(pair);
  }
}

//   in   in    n/2 pairs for each polynomial, one a cycle
//   out  out   n/4 words for each, one in 2 cycles
static void pack_pairs(uint32_t logn, uint32_t count, NttStream &in, WordStream &out) {
  const uint32_t pairs = 2 * batch_words(logn, count);
  uint64_t previous = 0;
pack:
  for (uint32_t i = 0; i < pairs; i++) {
#pragma HLS pipeline II = 1
    const NttPair pair = in.read();
    const uint64_t low = static_cast<uint16_t>(modq_canonical(pair.low));
    const uint64_t high = static_cast<uint16_t>(modq_canonical(pair.high));
    const uint64_t both = low | high << 16;
    if (i % 2 != 0) {
      out.write(previous | both << 32);
    }
    previous = both;
  }
}

//   in   in   n/4 words for each polynomial, at most one a cycle
static void write_values(uint32_t logn, uint32_t count, WordStream &in, uint64_t *values) {
  write_words(in, batch_words(logn, count), values);
}

static void transform(const uint64_t *coefficients, uint64_t *values, uint32_t logn,
                      uint32_t count) {
#pragma HLS dataflow
  // Half a polynomial, 128 words, must fit. Room for two lets the next be read meanwhile.
  WordStream low("low");
#pragma HLS stream variable = low depth = 256
  // Likewise, so that the reader need not wait for the slower unpacking.
  WordStream high("high");
#pragma HLS stream variable = high depth = 256
  NttStream before("before");
  NttStream after("after");
  WordStream packed("packed");
  read_halves(coefficients, logn, count, low, high);
  unpack_pairs(logn, count, low, high, before);
  ntt_forward(logn, count, before, after);
  pack_pairs(logn, count, after, packed);
  write_values(logn, count, packed, values);
}

} // namespace falcon

uint32_t ntt(const uint64_t *coefficients, uint64_t *values, uint32_t logn, uint32_t count) {
#pragma HLS interface mode = m_axi port = coefficients bundle = gmem offset = slave depth = 1024
#pragma HLS interface mode = m_axi port = values bundle = gmem offset = slave depth = 1024
#pragma HLS interface mode = s_axilite port = coefficients bundle = control
#pragma HLS interface mode = s_axilite port = values bundle = control
#pragma HLS interface mode = s_axilite port = logn bundle = control
#pragma HLS interface mode = s_axilite port = count bundle = control
#pragma HLS interface mode = s_axilite port = return bundle = control
  if (logn != falcon::MIN_LOGN && logn != falcon::MAX_LOGN) {
    return falcon::STATUS_BAD_PARAMETER_SET;
  }
  if (count == 0 || count > falcon::MAX_BATCH) {
    return falcon::STATUS_BAD_COUNT;
  }
  falcon::transform(coefficients, values, logn, count);
  return falcon::STATUS_OK;
}
