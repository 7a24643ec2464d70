// Compares the fast verdict on random trials with BerExp's exact threshold.
//
//   berexp_trials COUNT
//
// Prints the number of wrong verdicts, and of trials left to the exact path.
#include <cmath>
#include <cstdio>
#include <random>
#include <string>

#include "falcon/sign/sampler/estimate.hpp"
#include "falcon/sign/sampler/exact.hpp"

namespace {

using namespace falcon;

struct Inputs {
  bool degree_1024;
  Real centre;
  Real isigma;
  Trial trial;
};

Inputs draw_inputs(std::mt19937_64 &engine) {
  const uint64_t bits = engine();
  const bool degree_1024 = (bits & 1) != 0;
  const uint64_t end = degree_1024 ? ISIGMA_END_BITS_1024 : ISIGMA_END_BITS_512;
  // Centres of every magnitude from 2^-8 to 2^23, and base samples up to 18, halving in chance.
  const int exponent = -40 - static_cast<int>(bits >> 1 & 31);
  const Real centre = std::ldexp(static_cast<Real>(static_cast<int64_t>(engine())), exponent);
  const auto base = static_cast<uint32_t>(__builtin_ctzll(bits >> 16 | 1U << 18));
  return {degree_1024,
          centre,
          real_from_bits(ISIGMA_MIN_BITS + engine() % (end - ISIGMA_MIN_BITS)),
          {base, (bits & 64) != 0, static_cast<uint32_t>(bits >> 8 & 0xff)}};
}

// A byte that equals the threshold's first is a tie, so either verdict on it is wrong.
bool is_wrong(const Verdict &verdict, uint32_t byte, uint32_t tie) {
  return (verdict.accept && byte >= tie) || (verdict.reject && byte <= tie);
}

} // namespace

int main(int argc, char **argv) {
  const uint64_t count = argc == 2 ? std::stoull(argv[1]) : 0;
  std::mt19937_64 engine(1);
  unsigned wrong = 0;
  unsigned undecided = 0;
  for (uint64_t i = 0; i < count; i++) {
    const Inputs in = draw_inputs(engine);
    const Centre centre = quantise_centre(in.centre);
    const uint32_t isigma = quantise_isigma(in.isigma);
    const uint32_t cost = estimate_cost(trial_distance(in.trial, centre.fraction), isigma,
                                        shared_cost(in.trial.base, isigma_cost(isigma)));
    const uint32_t tie = exact_threshold(in.centre, centre.floor, trial_offset(in.trial),
                                         in.trial.base, in.isigma, in.degree_1024) >>
                         56;
    const Verdict verdict = judge_cost(byte_boundaries(in.trial.byte, in.degree_1024), cost);
    undecided += !verdict.accept && !verdict.reject ? 1 : 0;
    // An error would show first at the tie, which the random byte is only once in 256 trials.
    const Verdict on_tie = judge_cost(byte_boundaries(tie, in.degree_1024), cost);
    wrong += is_wrong(verdict, in.trial.byte, tie) || is_wrong(on_tie, tie, tie) ? 1 : 0;
  }
  std::printf("%u %u\n", wrong, undecided);
  return 0;
}
