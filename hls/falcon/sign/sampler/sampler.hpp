// SamplerZ for the two centres of a leaf. The results and the bytes consumed are exactly those of
// two sequential calls in the Falcon specification. docs/internals/kernels/sampler.md gives the
// design.
//
// All ways sample the same leaf, in rounds that go on until every one has its pair:
//
//   open_leaf, then repeat   restock_ways, and undecided_threshold if a way is undecided
//                            settle_round
//                            judge_way for each way that is ready
//
// The two calls of the first line share no state, so they can run side by side.
#ifndef PQFPGA_FALCON_SIGN_SAMPLER_HPP
#define PQFPGA_FALCON_SIGN_SAMPLER_HPP

#include "common/declassify.hpp"
#include "falcon/sign/sampler/exact.hpp"
#include "falcon/sign/sampler/trials.hpp"
#include "falcon/sign/ways.hpp"
#include "fft/complex.hpp"

namespace falcon {

constexpr uint32_t SAMPLER_SEED_WORDS = PRNG_SEED_WORDS;
// A pair fails if a window opened after this many trials does not finish it. A trial is rejected
// with probability below 0.43, so a sound generator gets here less than once in 2^140 pairs.
constexpr uint32_t SAMPLER_MAX_TRIALS = 128;

constexpr uint32_t SAMPLE_BITS = CENTRE_WHOLE_BITS + 1; // of a sample's magnitude

// How far a pair has got. The offsets count from the floors of the centres.
struct PairProgress {
  bool seeking_first;
  bool seeking_second; // never both; neither when the pair is done
  int8_t first_offset;
  int8_t second_offset;
  int32_t sought_floor; // for the exact path
  uint8_t trials;
};

static PairProgress pair_progress[WAY_ROWS];

// How far the ways have got with a leaf.
struct Leaf {
  bool fresh;         // this is the first round, so pair_progress is void
  WayMask unfinished; // the pair has not been given yet
  WayMask undecided;  // the trial at the head needs the exact path
  WayMask failed;     // at this leaf or an earlier one; its samples are void
};

struct WindowOutcome {
  uint32_t trials_used;
  bool undecided; // the trial after those needs the exact path
  bool finished;  // the window gave the second sample
};

struct SamplePair {
  Complex z;
  bool ok; // if not, the samples are void
};

inline void sampler_seed(uint32_t way, const uint64_t seed[SAMPLER_SEED_WORDS]) {
#pragma HLS inline
  prng_seed(way, seed);
  restart_trials(way, 0);
}

// The stock of the first `ways`, when they have just been seeded.
inline Stock seeded_stock(uint32_t ways) {
#pragma HLS inline
  return {first_ways(ways), first_ways(ways), 0};
}

// The bytes consumed or dropped since the seed.
inline uint32_t sampler_position(uint32_t way) {
#pragma HLS inline
  return trial_positions[way][trial_heads[way] % TRIAL_ROWS];
}

// With wipe_trials, this clears the sampler.
inline void wipe_progress() {
#pragma HLS inline
  uint32_t way = 0;
wipe_pairs:
  do {
#pragma HLS pipeline II = 1
    pair_progress[way] = {false, false, 0, 0, 0, 0};
  } while (++way < WAYS);
}

inline void open_leaf(Leaf &leaf, uint32_t ways) {
#pragma HLS inline
  leaf.unfinished = without(first_ways(ways), leaf.failed);
  leaf.fresh = true;
}

// Judges a window against both centres at once, then walks through the verdicts as
// sequential calls would, until the pair is done or a trial is undecided.
inline WindowOutcome judge_window(const Trial window[SAMPLER_LANES], uint32_t first_fraction,
                                  uint32_t second_fraction, uint32_t isigma, bool degree_1024,
                                  PairProgress &pair, bool gives_first[SAMPLER_LANES],
                                  bool gives_second[SAMPLER_LANES]) {
#pragma HLS inline
  const uint32_t cost_of_isigma = isigma_cost(isigma);

  // Whether the walk reaches this lane in search of the first sample, or of the second.
  bool at_first = pair.seeking_first;
  bool at_second = pair.seeking_second;
  WindowOutcome outcome = {0, false, false};
walk_window:
  for (uint32_t lane = 0; lane < SAMPLER_LANES; lane++) {
#pragma HLS unroll
    const Trial &trial = window[lane];
    const Boundaries byte = byte_boundaries(trial.byte, degree_1024);
    const uint32_t shared = shared_cost(trial.base, cost_of_isigma);
    const Verdict first =
        judge_cost(byte, estimate_cost(trial_distance(trial, first_fraction), isigma, shared));
    const Verdict second =
        judge_cost(byte, estimate_cost(trial_distance(trial, second_fraction), isigma, shared));
    const bool takes_first = at_first && first.accept;
    const bool takes_second = at_second && second.accept;
    const bool stalls = (at_first && !first.accept && !first.reject) ||
                        (at_second && !second.accept && !second.reject);

    // The last lane reached for a sample is the one that gives it, if any does.
    pair.first_offset = at_first ? trial_offset(trial) : pair.first_offset;
    pair.second_offset = at_second ? trial_offset(trial) : pair.second_offset;
    pair.seeking_first = pair.seeking_first && !takes_first;
    pair.seeking_second = (pair.seeking_second || takes_first) && !takes_second;
    outcome.undecided = outcome.undecided || stalls;
    outcome.trials_used |= stalls ? lane : takes_second ? lane + 1 : 0;
    outcome.finished = outcome.finished || takes_second;
    gives_first[lane] = takes_first;
    gives_second[lane] = takes_second;
    at_second = takes_first || (at_second && second.reject);
    at_first = at_first && first.reject;
  }
  outcome.trials_used |= at_first || at_second ? SAMPLER_LANES : 0;
  return outcome;
}

// The sample of the lane that `gives` it, or the one that `is_known` from before the window.
// Each of the first LANES candidates is converted while it is judged, which hides four cycles.
template <uint32_t LANES>
Real converted_ahead(int32_t floor, const Trial window[SAMPLER_LANES],
                     const bool gives[SAMPLER_LANES], bool is_known, int8_t known_offset) {
#pragma HLS inline
  const int8_t offset = is_known ? known_offset : trial_offset(window[0]);
  const uint64_t earliest = real_to_bits(real_from_integer<SAMPLE_BITS>(floor + offset));
  uint64_t bits = is_known || gives[0] ? earliest : 0;
convert_lanes:
  for (uint32_t lane = 1; lane < LANES; lane++) {
#pragma HLS unroll
    const Real candidate = real_from_integer<SAMPLE_BITS>(floor + trial_offset(window[lane]));
    bits |= gives[lane] ? real_to_bits(candidate) : 0;
  }
  return real_from_bits(bits);
}

// Judges one window of a way that is ready, and adds the way to the sets of `leaf` that it is then
// in. The samples are `ok` if it is then neither unfinished nor failed. Inputs outside the domain
// of the estimate fail and consume no byte.
inline SamplePair judge_way(uint32_t way, const Complex &centres, Real isigma, bool degree_1024,
                            Leaf &leaf, Stock &stock) {
#pragma HLS inline
  const Centre first = quantise_centre(centres.re);
  const Centre second = quantise_centre(centres.im);
  const bool centres_in_domain = centre_in_domain(centres.re) && centre_in_domain(centres.im);
  // Declassified: it is true for every sound key.
  const bool in_domain = declassified(centres_in_domain && isigma_in_domain(isigma, degree_1024));

  PairProgress pair = pair_progress[way];
  pair.seeking_first = leaf.fresh || pair.seeking_first;
  pair.seeking_second = !leaf.fresh && pair.seeking_second;
  const uint32_t earlier_trials = leaf.fresh ? 0 : pair.trials;
  const uint32_t head = trial_heads[way];
  Trial window[SAMPLER_LANES];
#pragma HLS array_partition variable = window type = complete
read_window:
  for (uint32_t lane = 0; lane < SAMPLER_LANES; lane++) {
#pragma HLS unroll
    window[lane] = trial_at(way, head, lane);
  }
  const bool had_first = !pair.seeking_first;
  const bool had_second = had_first && !pair.seeking_second;
  const PairProgress before = pair;
  bool gives_first[SAMPLER_LANES];
  bool gives_second[SAMPLER_LANES];
#pragma HLS array_partition variable = gives_first type = complete
#pragma HLS array_partition variable = gives_second type = complete
  const WindowOutcome outcome =
      judge_window(window, first.fraction, second.fraction, quantise_isigma(isigma), degree_1024,
                   pair, gives_first, gives_second);
  // Declassified: which trials are accepted. The chance of that is the same for every centre and
  // deviation, because BerExp scales by sigma_min / sigma.
  const uint32_t trials_used = in_domain ? declassified(outcome.trials_used) : 0;
  pair.seeking_first = declassified(pair.seeking_first);
  pair.seeking_second = declassified(pair.seeking_second);
  // Declassified: two bytes in 256 are undecided, whatever the secrets.
  const bool undecided = in_domain && declassified(outcome.undecided);

  const uint32_t new_head = (head + trials_used) % TRIAL_ROWS;
  trial_heads[way] = static_cast<uint8_t>(new_head);
  note_stock(stock, way, LOW_LATENCY ? head : new_head, trial_tails[way]);
  pair.sought_floor = pair.seeking_first ? first.floor : second.floor;
  // An undecided trial counts at once.
  pair.trials = static_cast<uint8_t>(earlier_trials + trials_used + (undecided ? 1 : 0));
  pair_progress[way] = pair;

  const bool seeking = in_domain && (pair.seeking_first || pair.seeking_second);
  const bool exhausted = seeking && earlier_trials >= SAMPLER_MAX_TRIALS;
  leaf.unfinished |= way_bit(way, seeking && !exhausted);
  leaf.undecided |= way_bit(way, undecided && !exhausted);
  leaf.failed |= way_bit(way, !in_domain || exhausted);
  const bool ok = in_domain && (had_second || declassified(outcome.finished));
  if (LOW_LATENCY) {
    // A first sample from the last lane leaves the pair to another window.
    return {{converted_ahead<SAMPLER_LANES - 1>(first.floor, window, gives_first, had_first,
                                                before.first_offset),
             converted_ahead<SAMPLER_LANES>(second.floor, window, gives_second, had_second,
                                            before.second_offset)},
            ok};
  }
  return {{real_from_integer<SAMPLE_BITS>(first.floor + pair.first_offset),
           real_from_integer<SAMPLE_BITS>(second.floor + pair.second_offset)},
          ok};
}

// BerExp's threshold for the undecided trial of a way. It is inlined, to share the caller's
// floating-point operators.
inline uint64_t undecided_threshold(uint32_t way, const Complex &centres, Real isigma,
                                    bool degree_1024) {
#pragma HLS inline
  const PairProgress pair = pair_progress[way];
  const int8_t offset = pair.seeking_first ? pair.first_offset : pair.second_offset;
  return exact_threshold(pair.seeking_first ? centres.re : centres.im, pair.sought_floor, offset,
                         offset > 0 ? offset - 1 : -offset, isigma, degree_1024);
}

// BerExp in full for the trial at the head, which it consumes.
inline void decide_exactly(uint32_t way, uint64_t threshold, Stock &stock) {
#pragma HLS inline off
  uint32_t position = prng_skip_tail(sampler_position(way)) + TRIAL_BYTES;
  uint32_t byte = trial_at(way, trial_heads[way], 0).byte;
  trial_heads[way] = (trial_heads[way] + 1) % TRIAL_ROWS;
  // Declassified: a byte ties with probability 1/256 whatever the threshold. Eight ties reject.
break_ties:
  for (uint32_t ties = 1; ties < 8 && declassified(byte == threshold >> 56); ties++) {
#pragma HLS pipeline off
    byte = prng_byte(way, position);
    position++;
    threshold <<= 8;
    restart_trials(way, position);
  }
  note_stock(stock, way, trial_heads[way], trial_tails[way]);
  // Declassified, with a small leak: docs/security.md says what this verdict tells.
  if (declassified(byte < threshold >> 56)) {
    pair_progress[way].seeking_second = pair_progress[way].seeking_first;
    pair_progress[way].seeking_first = false;
  }
}

// Follows restock_ways. `threshold` is that of the lowest undecided way, if there is one. Returns
// the ways to judge next, which are all the unfinished ones or none, and takes them out of `leaf`.
inline WayMask settle_round(Leaf &leaf, Stock &stock, uint64_t threshold) {
#pragma HLS inline
  // Only a fault in the state has left a table empty. Its old trials must not be used again.
  leaf.failed |= stock.empty;
  leaf.unfinished = without(leaf.unfinished, stock.empty);
  if (leaf.undecided != 0) {
    decide_exactly(lowest_way(leaf.undecided), threshold, stock);
  }
  leaf.undecided = without_lowest(leaf.undecided) & leaf.unfinished;
  const bool ready = leaf.undecided == 0 && (leaf.unfinished & stock.empty) == 0;
  const WayMask judged = ready ? leaf.unfinished : 0;
  leaf.unfinished = without(leaf.unfinished, judged);
  return judged;
}

// SamplerZ(centres.re, isigma), then SamplerZ(centres.im, isigma): the rounds of way 0 alone.
inline SamplePair sample_pair(const Complex &centres, Real isigma, bool degree_1024, Stock &stock) {
#pragma HLS inline
  Leaf leaf = {false, 0, 0, 0};
  open_leaf(leaf, 1);
  Complex z = {0, 0};
rounds:
  while (leaf.unfinished != 0) {
#pragma HLS pipeline off
    // Low tables are restocked at once, as the signer does when it has the time.
    restock_ways(stock, 1);
    uint64_t threshold = 0;
    if (leaf.undecided != 0) {
      threshold = undecided_threshold(0, centres, isigma, degree_1024);
    }
    if (settle_round(leaf, stock, threshold) != 0) {
      z = judge_way(0, centres, isigma, degree_1024, leaf, stock).z;
    }
    leaf.fresh = false;
  }
  return {z, leaf.failed == 0};
}

} // namespace falcon

#endif
