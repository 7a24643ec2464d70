// Checks of the sampler that cannot be made through its top function. Usage: sampler_parts CHECK.
#include <cstdio>
#include <random>
#include <string>

#include "falcon/sign/sampler/sampler.hpp"
#include "falcon/tb/plain_sampler.hpp"

namespace {

using namespace falcon;

uint64_t draw() {
  static std::mt19937_64 engine(2);
  return engine();
}

// All 64 bits, where a run of the sampler seldom shows more than the first eight.
bool thresholds_match() {
  for (uint32_t i = 0; i < 200000; i++) {
    const bool large = i % 2 == 0;
    const uint64_t span = (large ? ISIGMA_END_BITS_1024 : ISIGMA_END_BITS_512) - ISIGMA_MIN_BITS;
    const uint64_t places[] = {0, span - 1, draw() % span, draw() % span};
    const double isigma = real_from_bits(ISIGMA_MIN_BITS + places[draw() % 4]);
    const double any = std::ldexp(static_cast<double>(static_cast<int64_t>(draw())),
                                  -40 - static_cast<int>(draw() % 90));
    const double mu = draw() % 8 == 0 ? std::trunc(any) : any;
    const Trial trial = {static_cast<uint32_t>(draw() % 19), draw() % 2 == 0, 0};
    if (exact_threshold(mu, quantise_centre(mu).floor, trial_offset(trial), trial.base, isigma,
                        large) !=
        plain::threshold(mu, isigma, large ? 10 : 9, trial.base, trial_offset(trial))) {
      return false;
    }
  }
  return true;
}

bool integers_convert() {
  constexpr int32_t END = 1 << SAMPLE_BITS;
  for (int32_t value = 1 - END; value < END; value++) {
    if (real_to_bits(real_from_integer<SAMPLE_BITS>(value)) != real_to_bits(value)) {
      return false;
    }
  }
  return true;
}

template <typename T> bool is_zero(const T &object) {
  const auto *bytes = reinterpret_cast<const unsigned char *>(&object);
  return std::all_of(bytes, bytes + sizeof object, [](unsigned char byte) { return byte == 0; });
}

int arrays_in_use() {
  return !is_zero(trial_windows) + !is_zero(prng_seed_words) + !is_zero(prng_output) +
         !is_zero(trial_positions) + !is_zero(trial_tails) + !is_zero(trial_heads) +
         !is_zero(prng_buffers) + !is_zero(prng_staged) + !is_zero(pair_progress);
}

bool samples_a_pair(Stock &stock) { return sample_pair({0.25, -3.5}, 0.6, false, stock).ok; }

bool wipe_clears() {
  uint64_t seed[SAMPLER_SEED_WORDS];
  std::generate_n(seed, SAMPLER_SEED_WORDS, draw);
  sampler_seed(0, seed);
  Stock stock = seeded_stock(1);
  for (int leaf = 0; leaf < 100; leaf++) {
    samples_a_pair(stock);
  }
  const int before = arrays_in_use();
  wipe_trials(1);
  wipe_progress();
  return before == 9 && arrays_in_use() == 0;
}

// As after a flipped bit: the reader stands a gigabyte ahead of the generator.
bool lost_position_fails() {
  const uint64_t seed[SAMPLER_SEED_WORDS] = {};
  sampler_seed(0, seed);
  Stock stock = seeded_stock(1);
  const bool ok_before = samples_a_pair(stock);
  restart_trials(0, 1U << 30);
  stock = seeded_stock(1);
  return ok_before && !samples_a_pair(stock) && prng_buffers[0] < 16;
}

} // namespace

int main(int argc, char **argv) {
  const std::string check = argc == 2 ? argv[1] : "";
  const bool ok = (check == "thresholds" && thresholds_match()) ||
                  (check == "integers" && integers_convert()) ||
                  (check == "wipe" && wipe_clears()) || (check == "fault" && lost_position_fails());
  std::puts(ok ? "passed" : "FAILED");
  return ok ? 0 : 1;
}
