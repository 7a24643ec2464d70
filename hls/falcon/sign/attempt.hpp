// One attempt at the signatures of a group, from the hashed points to the short vectors: the body
// of Sign's inner loop.
//
// An attempt is a sequence of the sampler's rounds. Each starts with two processes side by side:
//
//   compute   does one task: mostly the walk to the next leaf, once every way has its pair
//   supply    generates and cuts trials, for about as long as that takes
//
// Then one pipelined pass judges a window of trials for each way that still lacks its pair.
#ifndef PQFPGA_FALCON_SIGN_ATTEMPT_HPP
#define PQFPGA_FALCON_SIGN_ATTEMPT_HPP

#include <stdint.h>

#include "falcon/params.hpp"
#include "falcon/sign/ffsampling.hpp"
#include "falcon/sign/sampler/sampler.hpp"
#include "falcon/sign/signing_key.hpp"
#include "falcon/sign/transforms.hpp"
#include "falcon/sign/ways.hpp"
#include "fft/complex.hpp"

namespace falcon {

// An observer sees the two centres of each leaf. They are secret: only a test has another one.
struct NoObserver {
  static void observe(uint32_t /*way*/, uint32_t /*leaf*/, const Complex & /*centres*/) {
#pragma HLS inline
  }
};

enum Task : uint8_t {
  TASK_NONE, // a way needs another window
  TASK_WITHIN_TWIN,
  TASK_BETWEEN_TWINS,
  // The rare ones.
  TASK_EXACT, // the threshold of the lowest undecided way
  TASK_TARGETS,
  TASK_SHORT_VECTORS,
};

// What a round starts with.
struct Round {
  Task task;
  uint32_t logn;
  uint32_t ways;
  uint32_t left; // leaves that have not been reached, so also the number of the open one
  WayMask undecided;
};

// Everything that computes with doubles is inlined here. Its loops run one after another, and so
// share one set of adders and multipliers.
inline void compute(const Round round, const uint8_t job_of[WAYS], const Points &points,
                    const SlotPair key[KEY_PAIRS], Stack &t0, Stack &t1, Stack &z0, Stack &y1,
                    ShortVectors &s2, Attempt attempts[WAYS], uint64_t &threshold) {
#pragma HLS inline off
#pragma HLS allocation operation instances = dadd limit = SIGN_ADDERS
#pragma HLS allocation operation instances = dmul limit = SIGN_MULTIPLIERS
  // Left to itself, Yosys builds a table that has two ports from LUTs.
#pragma HLS bind_storage variable = FFT_ROOTS type = rom_np impl = bram
  static FftRam fft;
#pragma HLS array_partition variable = fft type = complete dim = 1
#pragma HLS array_partition variable = fft type = complete dim = 2
  const uint32_t logn = round.logn;
  const uint32_t ways = round.ways;

  // Each test in a row costs a cycle, so the rare tasks share one.
  threshold = 0;
  if (round.task == TASK_WITHIN_TWIN) {
    walk_within_twin(ways, round.left, key, t0, t1, z0, y1);
  }
  if (round.task == TASK_BETWEEN_TWINS) {
    walk_between_twins(logn, ways, round.left, key, t0, t1, z0, y1);
  }
  if (round.task >= TASK_EXACT) {
    if (round.task == TASK_EXACT) {
      const uint32_t way = lowest_way(round.undecided);
      threshold =
          undecided_threshold(way, leaf_centres(t1, way), leaf_isigma(key, round.left), logn == 10);
    } else if (round.task == TASK_TARGETS) {
      compute_targets(logn, ways, job_of, points, key, fft, t0, t1);
    } else {
      compute_short_vectors(logn, ways, job_of, points, key, fft, t0, t1, z0, y1, s2, attempts);
    }
  }
}

// How many restocks, of about 100 cycles each, fit beside `compute`. This only tunes the speed.
inline uint32_t spare_restocks(const Round &round) {
#pragma HLS inline
  // A walk takes about 3 cycles a way for each leaf of the subtree that it has finished, and more
  // than 100 in all once that is a quad.
  const uint32_t finished = round.left & (0 - round.left);
  const uint32_t by_size = WAYS * finished / 32;
  const uint32_t beside_walk = by_size == 0 && finished >= 4 ? 1 : by_size;
  return round.task == TASK_BETWEEN_TWINS ? beside_walk : round.task == TASK_EXACT ? 2 : 0;
}

// Restocks the trials, or in the last round wipes them.
inline void supply(const Round round, Stock &stock) {
#pragma HLS inline off
  if (round.task == TASK_SHORT_VECTORS) {
    wipe_trials(round.ways);
  } else {
    restock_ways(stock, spare_restocks(round));
  }
}

// The processes have no stream and share no array, so neither waits for the other.
inline void compute_and_supply(const Round round, const uint8_t job_of[WAYS], const Points &points,
                               const SlotPair key[KEY_PAIRS], Stack &t0, Stack &t1, Stack &z0,
                               Stack &y1, ShortVectors &s2, Attempt attempts[WAYS],
                               uint64_t &threshold, Stock &stock) {
#pragma HLS inline off
#pragma HLS dataflow
  compute(round, job_of, points, key, t0, t1, z0, y1, s2, attempts, threshold);
  supply(round, stock);
}

// Judges a window for each way of `judged`, which is not empty.
template <typename Observer>
void judge_ways(WayMask judged, uint32_t logn, uint32_t number, const SlotPair key[KEY_PAIRS],
                const Stack &t1, Stack &z0, Leaf &leaf, Stock &stock) {
#pragma HLS inline
  const Real isigma = leaf_isigma(key, number);
windows:
  do {
#pragma HLS pipeline II = 1
#pragma HLS loop_tripcount min = 1 max = WAYS
    // Each trip has a way of its own.
#pragma HLS dependence variable = pair_progress type = inter dependent = false
#pragma HLS dependence variable = trial_heads type = inter dependent = false
    const uint32_t way = lowest_way(judged);
    const Complex centres = leaf_centres(t1, way);
    Observer::observe(way, number, centres);
    put_leaf_samples(z0, way, judge_way(way, centres, isigma, logn == 10, leaf, stock));
    judged = without_lowest(judged);
  } while (judged != 0);
}

// The task that follows, unless the walk has ended. Even when every way has failed, the last task
// is needed for its wipes.
inline Task next_task(const Leaf &leaf, uint32_t ways, uint32_t left) {
#pragma HLS inline
  const Task waiting = leaf.undecided != 0 ? TASK_EXACT : TASK_NONE;
  const Task walking = left % 2 != 0 ? TASK_WITHIN_TWIN : TASK_BETWEEN_TWINS;
  const Task going_on = leaf.unfinished != 0 ? waiting : walking;
  return leaf.failed == first_ways(ways) ? TASK_SHORT_VECTORS : going_on;
}

// Way w, for w < ways, works on job job_of[w] of the group, and its sampler must be freshly seeded.
// Returns the ways whose sampler failed; their `attempts` are void. Of the secrets, only s2 stays.
//
// Each attempt computes the targets again, which is cheaper than the RAM to keep them: only about
// one signature in a thousand needs a second one.
template <typename Observer>
WayMask attempt_signatures(uint32_t logn, uint32_t ways, const uint8_t job_of[WAYS],
                           const Points &points, const SlotPair key[KEY_PAIRS], ShortVectors &s2,
                           Attempt attempts[WAYS]) {
#pragma HLS inline off
  static Stack t0;
  static Stack t1;
  static Stack z0;
  static Stack y1;
#if PQFPGA_SIGN_INTERLEAVE > 1
#pragma HLS bind_storage variable = t0 type = ram_s2p impl = uram
#pragma HLS bind_storage variable = t1 type = ram_s2p impl = uram
#pragma HLS bind_storage variable = z0 type = ram_s2p impl = uram
#pragma HLS bind_storage variable = y1 type = ram_s2p impl = uram
#endif
  Stock stock = seeded_stock(ways);
  Leaf leaf = {false, 0, 0, 0};
  uint32_t left = degree(logn);
  Task task = TASK_TARGETS;
  bool last = false;

  // A round at an open leaf brings some way nearer to its pair or to SAMPLER_MAX_TRIALS.
rounds:
  do {
#pragma HLS pipeline off
#pragma HLS loop_tripcount min = 515 max = 3000 avg = 1000
    const Round round = {task, logn, ways, left, leaf.undecided};
    uint64_t threshold = 0;
    compute_and_supply(round, job_of, points, key, t0, t1, z0, y1, s2, attempts, threshold, stock);

    const bool walked = task == TASK_WITHIN_TWIN || task == TASK_BETWEEN_TWINS;
    const bool ended = walked && left == 0;
    if (walked && !ended) {
      left = (left - 1) % MAX_N;
      open_leaf(leaf, ways);
    }
    const WayMask judged = settle_round(leaf, stock, threshold);
    if (judged != 0) {
      judge_ways<Observer>(judged, logn, left, key, t1, z0, leaf, stock);
    }
    leaf.fresh = false;

    last = task == TASK_SHORT_VECTORS;
    task = ended ? TASK_SHORT_VECTORS : next_task(leaf, ways, left);
  } while (!last);

  wipe_progress();
  return leaf.failed;
}

} // namespace falcon

#endif
