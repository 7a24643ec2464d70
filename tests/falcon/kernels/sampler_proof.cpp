// The exhaustive half of the proof that SamplerZ's fast decision is exact. It runs the kernel's own
// functions over their whole domain and prints what it finds as JSON; test_sampler_proof.py draws
// the conclusion. docs/internals/kernels/sampler.md gives the argument.
//
// Usage: sampler_proof [STRIDE]. A stride above 1 skips steps of 1/sigma, and so proves nothing: it
// is for showing quickly that a broken kernel is caught.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <initializer_list>

#include "falcon/sign/sampler/estimate.hpp"
#include "falcon/sign/sampler/exact.hpp"

namespace {

using namespace falcon;

constexpr uint32_t BASES = 19;
constexpr uint32_t FRACTIONS = 1U << CENTRE_FRACTION_BITS;
constexpr double FRACTION_STEP = 1.0 / FRACTIONS;
constexpr double ISIGMA_STEP = 1.0 / (1U << ISIGMA_BITS);
constexpr double COST_STEP = 1.0 / (1U << COST_BITS);
// Covers this program's own rounding: a few operations and a logarithm on numbers below 2^7.
constexpr double SLACK = 1e-9;

void require(bool holds, const char *claim) {
  if (!holds) {
    std::fprintf(stderr, "false: %s\n", claim);
    std::exit(1);
  }
}

double below(double x) { return std::nextafter(x, -HUGE_VAL); }
double sigma_min(bool large) {
  return real_from_bits(large ? SIGMA_MIN_BITS_1024 : SIGMA_MIN_BITS_512);
}
double least_isigma() { return real_from_bits(ISIGMA_MIN_BITS); }
double greatest_isigma(bool large) {
  return real_from_bits((large ? ISIGMA_END_BITS_1024 : ISIGMA_END_BITS_512) - 1);
}

void check_domain(bool large) {
  const double least = least_isigma();
  const double greatest = greatest_isigma(large);
  require(isigma_in_domain(least, large) && isigma_in_domain(greatest, large) &&
              !isigma_in_domain(below(least), large) &&
              !isigma_in_domain(std::nextafter(greatest, 1), large),
          "the kernel admits the range of 1/sigma that is swept");
  // Rounding is monotone and the distance is at least y, so this keeps the computed x >= 0.
  require(real_scale_down(least * least, 1) >= real_from_bits(BASE_SCALE_BITS), "x >= 0");
  require(greatest * sigma_min(large) < 1, "the scale of ApproxExp is below 1");
  require(BASES * BASES * greatest * greatest / 2 < 127, "x < 2^7");
}

void check_centre(double mu) {
  const double fixed = std::floor(mu * FRACTIONS);
  const Centre centre = quantise_centre(mu);
  require(centre_in_domain(mu) && centre.fraction < FRACTIONS &&
              static_cast<double>(centre.floor) * FRACTIONS + centre.fraction == fixed,
          "a centre is rounded down to its step");
}

// The quantiser shifts the significand by an amount that depends on the exponent alone. Take every
// exponent and sign, and both ends of every step in the first and last unit of that binade.
void check_centres() {
  const double end = std::ldexp(1, CENTRE_WHOLE_BITS);
  require(!centre_in_domain(end) && !centre_in_domain(-end) && !centre_in_domain(NAN),
          "the kernel admits no centre that is not swept");
  for (const double sign : {1.0, -1.0}) {
    check_centre(sign * 0.0);
    for (int exponent = -1022; exponent < static_cast<int>(CENTRE_WHOLE_BITS); exponent++) {
      const double first = std::ldexp(1, exponent);
      for (uint32_t step = 0; step <= FRACTIONS && step * FRACTION_STEP < first; step++) {
        const double rising = first + step * FRACTION_STEP;
        const double falling = 2 * first - step * FRACTION_STEP;
        for (const double mu : {rising, std::nextafter(rising, end), below(falling)}) {
          check_centre(sign * mu);
        }
      }
    }
  }
}

// The middle of the step that holds |candidate - centre|, as the sweep enumerates it.
uint32_t distance_of(uint32_t base, uint32_t step) { return 2 * (base * FRACTIONS + step) + 1; }

void check_distances() {
  for (uint32_t base = 0; base < BASES; base++) {
    for (const bool upward : {false, true}) {
      const Trial trial = {base, upward, 0};
      for (uint32_t fraction = 0; fraction < FRACTIONS; fraction++) {
        const double middle = std::fabs(trial_offset(trial) - (fraction + 0.5) * FRACTION_STEP);
        const uint32_t distance = trial_distance(trial, fraction);
        require(distance == 2 * FRACTIONS * middle && distance >= distance_of(base, 0) &&
                    distance <= distance_of(base, FRACTIONS - 1),
                "the distance is the middle of its step");
      }
    }
  }
}

// The largest |exp(-estimate) - exp(-cost)| for one step of 1/sigma, which spans [low, high], and
// one base sample. Over a cell the true cost lies between its values at two corners, term by term.
double sweep_distances(uint32_t isigma, double low, double high, uint32_t base) {
  constexpr uint32_t RUN = 256;
  const uint32_t shared = shared_cost(base, isigma_cost(isigma));
  const double base_term = base * base * real_from_bits(BASE_SCALE_BITS);
  const double least_rest = -base_term - std::log(high) - SLACK;
  const double most_rest = -base_term - std::log(low) + SLACK;
  const double least_scale = low * low / 2 * FRACTION_STEP * FRACTION_STEP;
  const double most_scale = high * high / 2 * FRACTION_STEP * FRACTION_STEP;
  // Errors are gathered as integers, in sixteenths of a cost step, so that the loop vectorises.
  constexpr double FINE = 16 / COST_STEP;
  double worst = 0;
  for (uint32_t first = 0; first < FRACTIONS; first += RUN) {
    int32_t error = 0;
    for (uint32_t step = first; step < first + RUN; step++) {
      const int32_t estimate =
          16 * static_cast<int32_t>(estimate_cost(distance_of(base, step), isigma, shared));
      const double near = static_cast<int32_t>(base * FRACTIONS + step);
      const double far = near + 1;
      // Both are positive, so the casts round down.
      const auto least = static_cast<int32_t>((near * near * least_scale + least_rest) * FINE);
      const auto most = static_cast<int32_t>((far * far * most_scale + most_rest) * FINE) + 1;
      error = std::max(error, std::max(estimate - least, most - estimate));
    }
    // Mean value theorem, with the slope at the lowest cost or estimate that the run can have.
    const double nearest = base * FRACTIONS + first;
    const double lowest = nearest * nearest * least_scale + least_rest - error / FINE;
    require(nearest * nearest * least_scale + least_rest > 0, "costs are positive");
    worst = std::max(worst, error / FINE * std::exp(-lowest));
  }
  return worst;
}

// The largest error in the probability of acceptance, over both degrees.
double sweep(uint32_t stride, uint64_t &cells) {
  double worst = 0;
  const double greatest = std::max(greatest_isigma(false), greatest_isigma(true));
  const auto first = static_cast<uint32_t>(std::lround(least_isigma() / ISIGMA_STEP));
  const auto last = static_cast<uint32_t>(std::lround(greatest / ISIGMA_STEP));
  for (uint32_t isigma = first; isigma <= last; isigma += stride) {
    const double low = (isigma - 0.5) * ISIGMA_STEP;
    const double high = (isigma + 0.5) * ISIGMA_STEP;
    require(quantise_isigma(low) == isigma && quantise_isigma(below(high)) == isigma,
            "1/sigma is rounded to its nearest step");
    for (uint32_t base = 0; base < BASES; base++) {
      worst = std::max(worst, sweep_distances(isigma, low, high, base));
      cells += FRACTIONS;
    }
  }
  return worst * std::max(sigma_min(false), sigma_min(true)) + SLACK;
}

// The least distance, over every estimate, from the estimated probability to one at which a fast
// verdict would be wrong. The exact path accepts byte w at once if w + 1 <= 256 p, and rejects it
// at once if w > 256 p.
double decision_margin(bool large) {
  Boundaries boundaries[256];
  for (uint32_t byte = 0; byte < 256; byte++) {
    boundaries[byte] = byte_boundaries(byte, large);
  }
  double margin = 1;
  for (uint32_t cost = 0; cost < 1U << COST_WIDTH; cost++) {
    int32_t highest_accepted = -1;
    int32_t lowest_rejected = 256;
    int32_t undecided = 0;
    for (int32_t byte = 0; byte < 256; byte++) {
      const Verdict verdict = judge_cost(boundaries[byte], cost);
      highest_accepted = std::max(highest_accepted, verdict.accept ? byte : -1);
      lowest_rejected = std::min(lowest_rejected, verdict.reject ? byte : 256);
      undecided += !verdict.accept && !verdict.reject ? 1 : 0;
    }
    require(undecided == 2, "exactly two bytes go to the exact path");
    const double estimate = sigma_min(large) * std::exp(-COST_STEP * cost);
    // A threshold is never negative and never reaches 1, so the outer sides need no margin.
    if (highest_accepted >= 0) {
      margin = std::min(margin, estimate - (highest_accepted + 1) / 256.0);
    }
    if (lowest_rejected < 256) {
      margin = std::min(margin, lowest_rejected / 256.0 - estimate);
    }
  }
  return margin - SLACK;
}

// The largest remainder of the reduction by ln 2, for 0 <= x < 2^7. The quotient is monotone in x,
// and so is the remainder while the quotient stands: look on both sides of each of its steps.
double largest_remainder() {
  double largest = 0;
  for (int64_t halvings = 1; halvings <= 185; halvings++) {
    uint64_t before = 0;
    uint64_t at = real_to_bits(256);
    while (at - before > 1) {
      const uint64_t middle = before + (at - before) / 2;
      (reduce_exponent(real_from_bits(middle)).halvings >= halvings ? at : before) = middle;
    }
    require(reduce_exponent(real_from_bits(at)).rest >= 0, "no remainder is negative");
    largest = std::max(largest, reduce_exponent(real_from_bits(before)).rest);
  }
  return largest;
}

} // namespace

int main(int argc, char **argv) {
  const uint32_t stride = argc > 1 ? static_cast<uint32_t>(std::strtoul(argv[1], nullptr, 10)) : 1;
  require(stride >= 1, "the stride is positive");
  check_domain(false);
  check_domain(true);
  check_centres();
  check_distances();
  uint64_t cells = 0;
  const double error = sweep(stride, cells);
  std::printf("{\"cells\": %.0f, \"estimate_error\": %.17g, \"decision_margin\": %.17g,\n",
              static_cast<double>(cells), error,
              std::min(decision_margin(false), decision_margin(true)));
  std::printf(" \"largest_remainder\": %.17g, \"ln2\": %.17g, \"polynomial\": [",
              largest_remainder(), real_from_bits(LN2_BITS));
  for (uint32_t term = 0; term < EXP_TERMS; term++) {
    std::printf("%s%llu", term == 0 ? "" : ", ",
                static_cast<unsigned long long>(EXP_POLYNOMIAL[term]));
  }
  std::printf("]}\n");
  return 0;
}
