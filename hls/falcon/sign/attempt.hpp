// One attempt at the signatures of a group, from the hashed points to the short vectors: the body
// of Sign's inner loop.
//
// An attempt is a sequence of the sampler's rounds. Each starts with two processes side by side:
//
//   compute   does one task: mostly the walk to the next leaf, once every way has its pair
//   supply    generates and cuts trials, for about as long as that takes
//
// Then one pipelined pass judges a window of trials for each way that still lacks its pair. The
// low-latency signer instead goes on through the rest of the quad.
#ifndef PQFPGA_FALCON_SIGN_ATTEMPT_HPP
#define PQFPGA_FALCON_SIGN_ATTEMPT_HPP

#include <stdint.h>

#include "common/round_dataflow.hpp"
#include "falcon/params.hpp"
#include "falcon/sign/ffsampling.hpp"
#include "falcon/sign/key_feed.hpp"
#include "falcon/sign/quad.hpp"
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

// Returns the threshold, which is void but for TASK_EXACT.
inline uint64_t compute_rare_task(Task task, uint32_t logn, uint32_t ways, uint32_t left,
                                  WayMask undecided, const uint8_t job_of[WAYS],
                                  const Points &points, const SlotPair key[KEY_PAIRS], FftRam &fft,
                                  Stack &t0, Stack &t1, Stack &z0, Stack &y1, ShortVectors &s2,
                                  Attempt attempts[WAYS]) {
#pragma HLS inline
  uint64_t threshold = 0;
  if (task == TASK_EXACT) {
    const uint32_t way = lowest_way(undecided);
    threshold = undecided_threshold(way, leaf_centres(t1, way), leaf_isigma(key, left), logn == 10);
  } else if (task == TASK_TARGETS) {
    compute_targets(logn, ways, job_of, points, key, fft, t0, t1);
  } else {
    compute_short_vectors(logn, ways, job_of, points, key, fft, t0, t1, z0, y1, s2, attempts);
  }
  return threshold;
}

// All that computes with doubles, but for quad.hpp, is inlined here. Its loops run one after
// another, and so share one set of adders and multipliers. `left` counts the leaves that have not
// been reached, and so is also the number of the open one.
inline void compute(Task task, uint32_t logn, uint32_t ways, uint32_t left, WayMask undecided,
                    const uint8_t job_of[WAYS], const Points &points, const SlotPair key[KEY_PAIRS],
                    Stack &t0, Stack &t1, Stack &z0, Stack &y1, ShortVectors &s2,
                    Attempt attempts[WAYS], uint64_t &threshold) {
#pragma HLS inline off
#pragma HLS allocation operation instances = dadd limit = SIGN_ADDERS
#pragma HLS allocation operation instances = dmul limit = SIGN_MULTIPLIERS
  // Left to itself, Yosys builds a table that has two ports from LUTs.
#pragma HLS bind_storage variable = FFT_ROOTS type = rom_np impl = bram
  static FftRam fft;
#pragma HLS array_partition variable = fft type = complete dim = 1
#pragma HLS array_partition variable = fft type = complete dim = 2
#pragma HLS bind_storage variable = fft type = ram_s2p impl = bram

  // Each test in a row costs a cycle, so the rare tasks share one.
  threshold = 0;
  if (LOW_LATENCY) {
    walk_between_quads(task == TASK_BETWEEN_TWINS, logn, ways, left / 4, key, t0, t1, z0, y1);
  } else {
    if (task == TASK_WITHIN_TWIN) {
      walk_within_twin(ways, left, key, t0, t1, z0, y1);
    }
    if (task == TASK_BETWEEN_TWINS) {
      walk_between_twins(logn, ways, left, key, t0, t1, z0, y1);
    }
  }
  if (task >= TASK_EXACT) {
    threshold = compute_rare_task(task, logn, ways, left, undecided, job_of, points, key, fft, t0,
                                  t1, z0, y1, s2, attempts);
  }
}

// How many restocks, of about 100 cycles each, fit beside `compute`. This only tunes the speed.
inline uint32_t spare_restocks(Task task, uint32_t left) {
#pragma HLS inline
  // A walk takes about 3 cycles a way for each leaf of the subtree that it has finished, and more
  // than 100 in all once that is a quad, or two quads if it leaves those to quad.hpp.
  const uint32_t finished = left & (0 - left);
  const uint32_t by_size = WAYS * finished / 32;
  const uint32_t beside_walk = by_size == 0 && finished >= (LOW_LATENCY ? 8 : 4) ? 1 : by_size;
  return task == TASK_BETWEEN_TWINS ? beside_walk : task == TASK_EXACT ? 1 : 0;
}

// Restocks the trials, or in the last round wipes them.
inline void supply(Task task, uint32_t ways, uint32_t left, Stock &stock) {
#pragma HLS inline off
  if (task == TASK_SHORT_VECTORS) {
    wipe_trials(ways);
  } else {
    restock_ways(stock, spare_restocks(task, left));
  }
}

// The processes have no stream and share no array, so neither waits for the other. What a
// round starts with comes as scalars, since Vitis may add a process to copy a struct.
inline void compute_and_supply(Task task, uint32_t logn, uint32_t ways, uint32_t left,
                               WayMask undecided, const uint8_t job_of[WAYS], const Points &points,
                               const SlotPair key[KEY_PAIRS], Stack &t0, Stack &t1, Stack &z0,
                               Stack &y1, ShortVectors &s2, Attempt attempts[WAYS],
                               uint64_t &threshold, Stock &stock) {
#pragma HLS inline off
#if PQFPGA_ROUND_DATAFLOW
#pragma HLS dataflow
#endif
  compute(task, logn, ways, left, undecided, job_of, points, key, t0, t1, z0, y1, s2, attempts,
          threshold);
  supply(task, ways, left, stock);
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
    put_leaf_samples(z0, way, judge_way(way, centres, isigma, logn == 10, leaf, stock).z);
    judged = without_lowest(judged);
  } while (judged != 0);
}

inline bool all_failed(const Leaf &leaf, uint32_t ways) {
#pragma HLS inline
  return without(first_ways(ways), leaf.failed) == 0;
}

// The task that follows, unless the walk has ended. Even when every way has failed, the last task
// is needed for its wipes.
inline Task next_task(const Leaf &leaf, uint32_t ways, uint32_t left) {
#pragma HLS inline
  const Task waiting = (leaf.undecided & EVERY_WAY) != 0 ? TASK_EXACT : TASK_NONE;
  const Task walking = left % 2 != 0 ? TASK_WITHIN_TWIN : TASK_BETWEEN_TWINS;
  const Task going_on = (leaf.unfinished & EVERY_WAY) != 0 ? waiting : walking;
  return all_failed(leaf, ways) ? TASK_SHORT_VECTORS : going_on;
}

// The most items of the key that may still be due when a task starts.
inline uint32_t due_at(Task task, uint32_t logn, uint32_t left) {
#pragma HLS inline
  return task == TASK_TARGETS         ? due_at_targets(logn)
         : task == TASK_SHORT_VECTORS ? 0
                                      : due_in_walk(logn, fits<MAX_LOGN + 1>(degree(logn) - left));
}

// Way w, for w < ways, works on job job_of[w] of the group, and its sampler must be freshly seeded.
// Returns the ways whose sampler failed; their `attempts` are void. Of the secrets, only s2 stays.
// It takes all that was due of the key.
//
// Each attempt computes the targets again, which is cheaper than the RAM to keep them: only about
// one signature in a thousand needs a second one.
template <typename Observer, typename Feed>
WayMask attempt_signatures(uint32_t logn, uint32_t ways, const uint8_t job_of[WAYS],
                           const Points &points, Feed &feed, KeyIntake &intake,
                           SlotPair key[KEY_PAIRS], ShortVectors &s2, Attempt attempts[WAYS]) {
#pragma HLS inline off
#pragma HLS allocation operation instances = dadd limit = QUAD_ADDERS
#pragma HLS allocation operation instances = dmul limit = QUAD_MULTIPLIERS
  static Stack t0;
  static Stack t1;
  static Stack z0;
  static Stack y1;
#if PQFPGA_SIGN_INTERLEAVE > 1
#pragma HLS bind_storage variable = t0 type = ram_s2p impl = uram
#pragma HLS bind_storage variable = t1 type = ram_s2p impl = uram
#pragma HLS bind_storage variable = z0 type = ram_s2p impl = uram
#pragma HLS bind_storage variable = y1 type = ram_s2p impl = uram
#else
#pragma HLS bind_storage variable = t0 type = ram_s2p impl = bram
#pragma HLS bind_storage variable = t1 type = ram_s2p impl = bram
#pragma HLS bind_storage variable = z0 type = ram_s2p impl = bram
#pragma HLS bind_storage variable = y1 type = ram_s2p impl = bram
#endif
  Stock stock = seeded_stock(ways);
  Leaf leaf = {false, 0, 0, 0};
  uint32_t left = degree(logn);
  Task task = TASK_TARGETS;
  bool last = false;

  // The targets, each leg of the walk and the short vectors start with their part of the key.
legs:
  do {
#pragma HLS pipeline off
#pragma HLS loop_tripcount min = 3 max = 35
    take_key(due_at(task, logn, left), feed, key, intake);
    OpenQuad quad = {};
    bool in_leg = false;
    // A round at an open leaf brings some way nearer to its pair or to SAMPLER_MAX_TRIALS.
  rounds:
    do {
#pragma HLS pipeline off
#pragma HLS loop_tripcount min = 1 max = 3000
      const WayMask undecided = leaf.undecided;
      uint64_t threshold = 0;
      compute_and_supply(task, logn, ways, left, undecided, job_of, points, key, t0, t1, z0, y1, s2,
                         attempts, threshold, stock);

      const bool walked = task == TASK_WITHIN_TWIN || task == TASK_BETWEEN_TWINS;
      const bool ended = walked && left == 0;
      if (walked && !ended) {
        left = (left - 1) % MAX_N;
        open_leaf(leaf, ways);
      }
      if (LOW_LATENCY && walked) {
        enter_quad(left, key, t1, quad);
      }
      const WayMask judged = settle_round(leaf, stock, threshold);
      if (LOW_LATENCY) {
        sample_quad<Observer>(judged != 0, logn, left, key, t0, t1, z0, y1, quad, leaf, stock);
      } else if (judged != 0) {
        judge_ways<Observer>(judged, logn, left, key, t1, z0, leaf, stock);
      }
      leaf.fresh = false;

      last = task == TASK_SHORT_VECTORS;
      const bool pauses =
          LOW_LATENCY && left % LEG_LEAVES == 0 && (leaf.unfinished & EVERY_WAY) == 0;
      in_leg = task < TASK_TARGETS && !ended && !all_failed(leaf, ways) && !pauses;
      task = ended ? TASK_SHORT_VECTORS : next_task(leaf, ways, left);
    } while (in_leg);
  } while (!last);

  wipe_progress();
  return leaf.failed;
}

} // namespace falcon

#endif
