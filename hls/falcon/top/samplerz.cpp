#include "falcon/top/samplerz.hpp"

#include "common/widths.hpp"
#include "falcon/interface.hpp"
#include "falcon/sign/sampler/sampler.hpp"

using namespace falcon;

static_assert(SAMPLERZ_RANDOM_WORDS == SAMPLER_SEED_WORDS + PRNG_KEPT_WORDS, "seed and buffers");

uint32_t samplerz(const uint64_t *random, const uint64_t *leaves, uint64_t *samples, uint32_t logn,
                  uint32_t count, uint32_t replace) {
  // clang-format off
#pragma HLS interface mode=m_axi port=random bundle=gmem offset=slave depth=SAMPLERZ_RANDOM_WORDS
#pragma HLS interface mode=m_axi port=leaves bundle=gmem offset=slave depth=SAMPLERZ_LEAF_WORDS
#pragma HLS interface mode=m_axi port=samples bundle=gmem offset=slave depth=SAMPLERZ_SAMPLE_WORDS
#pragma HLS interface mode=s_axilite port=random bundle=control
#pragma HLS interface mode=s_axilite port=leaves bundle=control
#pragma HLS interface mode=s_axilite port=samples bundle=control
#pragma HLS interface mode=s_axilite port=logn bundle=control
#pragma HLS interface mode=s_axilite port=count bundle=control
#pragma HLS interface mode=s_axilite port=replace bundle=control
#pragma HLS interface mode=s_axilite port=return bundle=control
  // clang-format on
  // Holds the leaves, which the samples overwrite from the front.
  static uint64_t words[SAMPLERZ_LEAF_WORDS];

  if (logn != 9 && logn != 10) {
    return STATUS_BAD_PARAMETER_SET;
  }
  if (count == 0 || count > SAMPLERZ_MAX_LEAVES) {
    return STATUS_BAD_COUNT;
  }
  const uint32_t leaf_count = fits<bits_for(SAMPLERZ_MAX_LEAVES)>(count);

  sampler_seed(0, random);
  Stock stock = seeded_stock(1);
  if (replace != 0) {
    prng_replace_output(0, random + SAMPLER_SEED_WORDS);
  }
read_leaves:
  for (uint32_t i = 0; i < 3 * leaf_count; i++) {
#pragma HLS pipeline II = 1
    words[i] = leaves[i];
  }

  bool all_ok = true;
sample_leaves:
  for (uint32_t leaf = 0; leaf < leaf_count; leaf++) {
#pragma HLS pipeline off
    const uint32_t in = 3 * leaf;
    const uint32_t out = 2 * leaf;
    const Complex centres = {real_from_bits(words[in]), real_from_bits(words[in + 1])};
    const SamplePair pair = sample_pair(centres, real_from_bits(words[in + 2]), logn == 10, stock);
    words[out] = pair.ok ? real_to_bits(pair.z.re) : SAMPLERZ_FAILED;
    words[out + 1] = pair.ok ? real_to_bits(pair.z.im) : SAMPLERZ_FAILED;
    all_ok = all_ok && pair.ok;
  }
  const uint32_t last = 2 * leaf_count;
  words[last] = sampler_position(0);

write_samples:
  for (uint32_t i = 0; i < last + 1; i++) {
#pragma HLS pipeline II = 1
    samples[i] = words[i];
  }
wipe_words:
  for (uint32_t i = 0; i < 3 * leaf_count; i++) {
#pragma HLS pipeline II = 1
    words[i] = 0;
  }
  wipe_trials(1);
  wipe_progress();
  return all_ok ? STATUS_OK : STATUS_SIGN_EXHAUSTED;
}
