// For tests only: one attempt of the signer, with an observer that records the sampler's centres.
//
// `in` is an expanded key, the sampler's seed, and the point at a word a coefficient. `out`
// receives the 2n centres in the order of the calls, then s2 at a word a coefficient. They are
// those of the last way; any others sign other points with other seeds.
#include "common/bus.hpp"
#include "falcon/sign/attempt.hpp"

using namespace falcon;

constexpr uint32_t OBSERVED = WAYS - 1;

static Complex recorded[MAX_N];

struct Recorder {
  static void observe(uint32_t way, uint32_t leaf, const Complex &centres) {
#pragma HLS inline
    if (way == OBSERVED) {
      recorded[leaf] = centres;
    }
  }
};

static void read_input(const uint64_t *in, uint32_t logn, WordStream &words) {
  read_words(in, expanded_key_bytes(logn) / 8 - 2 + SAMPLER_SEED_WORDS + degree(logn), words);
}

static void observe_attempt(uint32_t logn, WordStream &in, WordStream &out) {
  static SlotPair key[KEY_PAIRS];
  static ShortVectors s2;
#pragma HLS array_partition variable = s2 type = complete dim = 1
  static Points points;
#pragma HLS array_partition variable = points type = complete dim = 1
  static uint64_t seed[SAMPLER_SEED_WORDS];
  const uint32_t half = degree(logn) / 2;

  load_signing_key(logn, in, key);
take_seed:
  for (uint32_t i = 0; i < SAMPLER_SEED_WORDS; i++) {
    seed[i] = in.read();
  }
take_point:
  for (uint32_t i = 0; i < degree(logn); i++) {
    points[i < half ? 0 : 1][0][i & (half - 1)] = static_cast<uint16_t>(in.read());
  }

  uint8_t job_of[WAYS];
seed_ways:
  for (uint32_t job = 0; job < WAYS; job++) {
    job_of[OBSERVED - job] = static_cast<uint8_t>(job);
    sampler_seed(OBSERVED - job, seed);
    seed[0]++;
  }
  Attempt attempts[WAYS];
  KeyIntake intake = {0, STATUS_OK};
  attempt_signatures<Recorder>(logn, WAYS, job_of, points, in, intake, key, s2, attempts);

give_centres:
  for (uint32_t i = 0; i < degree(logn); i++) {
    out.write(real_to_bits(recorded[degree(logn) - 1 - i].re));
    out.write(real_to_bits(recorded[degree(logn) - 1 - i].im));
  }
give_s2:
  for (uint32_t i = 0; i < degree(logn); i++) {
    const int64_t coefficient = s2[i < half ? 0 : 1][0][i & (half - 1)];
    out.write(static_cast<uint64_t>(coefficient));
  }
}

static void write_output(WordStream &words, uint32_t logn, uint64_t *out) {
  write_words(words, 3 * degree(logn), out);
}

static void observe(const uint64_t *in, uint64_t *out, uint32_t logn) {
#pragma HLS dataflow
  WordStream input("input");
  WordStream output("output");
  read_input(in, logn, input);
  observe_attempt(logn, input, output);
  write_output(output, logn, out);
}

uint32_t sign_centres(const uint64_t *in, uint64_t *out, uint32_t logn) {
#pragma HLS interface mode = m_axi port = in bundle = gmem offset = slave depth = 16392
#pragma HLS interface mode = m_axi port = out bundle = gmem offset = slave depth = 3072
#pragma HLS interface mode = s_axilite port = in bundle = control
#pragma HLS interface mode = s_axilite port = out bundle = control
#pragma HLS interface mode = s_axilite port = logn bundle = control
#pragma HLS interface mode = s_axilite port = return bundle = control
  observe(in, out, logn);
  return STATUS_OK;
}
