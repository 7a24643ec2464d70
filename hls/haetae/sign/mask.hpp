// The masks of a pass, from the seeds of their rows to y. Their time depends on no secret.
//
//   4 × (core ─ cut) ─ trials ─ collect ─┬─ sums ─ gain ─┬─ scale
//               │                        └─ magnitudes ──┤
//               └─ signs ────────────────────────────────┘
#ifndef PQFPGA_HAETAE_SIGN_MASK_HPP
#define PQFPGA_HAETAE_SIGN_MASK_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/bus.hpp"
#include "common/countdown.hpp"
#include "common/declassify.hpp"
#include "common/flush.hpp"
#include "common/registers.hpp"
#include "haetae/sign/gain.hpp"
#include "haetae/sign/pass.hpp"
#include "haetae/sign/rows.hpp"
#include "haetae/sign/trial.hpp"

namespace haetae {

using CoreWords = WordStream[MASK_CORES];
using CoreWindows = WindowStream[MASK_CORES];

// A core gives a trial in 4.6 cycles. With one core, four products share a multiplier.
constexpr uint32_t TRIAL_CYCLES = 4 / MASK_CORES;

// The magnitudes wait for the gain. Progress needs all the rounds that one mask can touch: 4 rows
// of each of four cores, or 11 of one. With no more than that, the cores would wait for the gain
// too. The flush is long, so it ends every pass, where the later stages hide it.
constexpr uint32_t MAGNITUDES_DEPTH = (IS_SMALL ? 16 : 8) * N;
// The rest of a round, while the gain of a mask that ends in it is found.
constexpr uint8_t SUMS_DEPTH = MASK_CORES;

// Of a row's squares, with no carry from the low half to the high; or a mask's gain.
struct Sum {
  Wide value;
  bool is_short; // of accepted trials
};

using SumStream = hls::stream<Sum>;

// The item of stream `core`, which is not known at compile time.
template <typename Item>
Item read_of_core(hls::stream<Item> (&streams)[MASK_CORES], uint32_t core) {
#pragma HLS inline
#if PQFPGA_MASK_CORES == 4
  // As a tree, so that one LUT chooses among the four.
  if ((core & 2) != 0) {
    return (core & 1) != 0 ? streams[3].read() : streams[2].read();
  }
  return (core & 1) != 0 ? streams[1].read() : streams[0].read();
#else
  return streams[core % MASK_CORES].read();
#endif
}

inline void write_to_core(CoreWords &streams, uint32_t core, uint64_t word) {
#pragma HLS inline
each_core:
  for (uint32_t i = 0; i < MASK_CORES; i++) {
#pragma HLS unroll
    if (core % MASK_CORES == i) {
      streams[i].write(word);
    }
  }
}

inline void flush_cores(CoreWords &streams, uint32_t depth) {
#pragma HLS inline
flush_cores:
  for (Countdown left(depth); left.any(); left.step()) {
#pragma HLS pipeline II = 1
  each_core:
    for (uint32_t i = 0; i < MASK_CORES; i++) {
#pragma HLS unroll
      streams[i].write(0);
    }
  }
}

// The flushes of the windows pass through it as trials, and so are the flush of its own stream.
//   in   windows   row_trials of each core for each round, by turns; a flush
//   out  trials    one for each, every TRIAL_CYCLES
inline void run_trials(const Pass pass, CoreWindows &windows, hls::stream<Trial> &trials) {
#pragma HLS inline off
  const uint32_t steps = pass.wipes ? SIGNS_DEPTH : fits<8>(rounds(pass)) * row_trials(pass);
  uint8_t core = 0;
each_trial:
  for (LongCountdown left(steps * MASK_CORES); left.any(); left.step()) {
#pragma HLS pipeline II = TRIAL_CYCLES
    trials.write(run_trial(read_of_core(windows, core).draw()));
    core = (core + 1) % MASK_CORES;
  }
}

// Keeps the first 256 accepted trials of each row, and in rows 0 and 1 the square of one more. A
// row that has too few is filled with rejected ones, and marked. The cores' rows take turns in
// element MASK_CORES - 1 of each array.
//   in   trials       those of run_trials
//   out  magnitudes   256 for each row, on its core's stream; unless the pass wipes, a flush
//   out  sums         one for each row, at the end of its round; a flush
inline void collect_rows(uint32_t mode, const Pass pass, hls::stream<Trial> &trials,
                         CoreWords &magnitudes, SumStream &sums) {
#pragma HLS inline off
  constexpr uint32_t NOW = MASK_CORES - 1;
  const uint32_t spare_trials = row_trials(pass) - N;
  uint8_t first_row = 0; // of this round, in its mask
each_round:
  for (int16_t rows_left = static_cast<int16_t>(pass.rows); rows_left > 0;
       rows_left = static_cast<int16_t>(rows_left - MASK_CORES)) {
#pragma HLS pipeline off
    // A bit for each core.
    const uint32_t with_extra = (3U | 3U << mask_rows(mode)) >> first_row;
    const uint32_t wanted = rows_left >= int16_t{MASK_CORES} ? 15 : (1U << wrap<2>(rows_left)) - 1;
    const uint32_t next_row = first_row + MASK_CORES;
    first_row = fits<4>(next_row < mask_rows(mode) ? next_row : next_row - mask_rows(mode));

    uint16_t kept[MASK_CORES];
#pragma HLS array_partition variable = kept type = complete
    uint8_t dropped[MASK_CORES];
#pragma HLS array_partition variable = dropped type = complete
    uint64_t lows[MASK_CORES];
#pragma HLS array_partition variable = lows type = complete
    uint64_t highs[MASK_CORES];
#pragma HLS array_partition variable = highs type = complete
    bool are_short[MASK_CORES];
#pragma HLS array_partition variable = are_short type = complete
    clear_registers(kept);
    clear_registers(dropped);
    clear_registers(lows);
    clear_registers(highs);
    clear_registers(are_short);
    uint8_t core = 0;
    Countdown before_last((row_trials(pass) - 1) * MASK_CORES);
  each_trial:
    for (Countdown left(row_trials(pass) * MASK_CORES); left.any(); left.step()) {
#pragma HLS pipeline II = TRIAL_CYCLES
#pragma HLS loop_flatten off
      const Trial trial = trials.read();
      // What is accepted has one distribution however many trials were not.
      const bool accepted = declassified(trial.accepted);
      const uint32_t extra = with_extra >> core & 1;
      const bool is_wanted = (wanted >> core & 1) != 0;
      const bool is_open = kept[NOW] != (N | extra);
      const bool keeps = is_open && (accepted || dropped[NOW] == spare_trials - extra);
      const Wide square = wrap_wide<SQUARE_BITS>(trial.square);
      const Sum sum = {{fits<SQUARE_BITS - HALF_BITS + 9>(highs[NOW] + (keeps ? square.high : 0)),
                        fits<HALF_BITS + 9>(lows[NOW] + (keeps ? square.low : 0))},
                       are_short[NOW] || (keeps && !accepted)};
      if (is_wanted && keeps && kept[NOW] < N) {
        write_to_core(magnitudes, core, trial.magnitude);
      }
      if (is_wanted && !before_last.any()) {
        sums.write(sum);
      }
      shift_registers(kept, static_cast<uint16_t>(fits<9>(kept[NOW] + (keeps ? 1 : 0))));
      shift_registers(dropped, static_cast<uint8_t>(fits<7>(dropped[NOW] + (keeps ? 0 : 1))));
      shift_registers(lows, sum.value.low);
      shift_registers(highs, sum.value.high);
      shift_registers(are_short, sum.is_short);
      core = (core + 1) % MASK_CORES;
      before_last.step();
    }
  }

  flush_cores(magnitudes, pass.wipes ? 0 : MAGNITUDES_DEPTH);
  if (pass.wipes) {
    drop_flush(trials, SIGNS_DEPTH * MASK_CORES);
    flush(sums, SUMS_DEPTH);
  }
}

//   in   sums    d for each attempt; a flush
//   out  gains   one for each attempt, about 450 cycles after its last sum; a flush
inline void find_gains(uint32_t mode, const Pass pass, SumStream &sums, SumStream &gains) {
#pragma HLS inline off
each_mask:
  for (CountdownIn<int8_t> masks(pass.attempts); masks.any(); masks.step()) {
#pragma HLS pipeline off
    Sum total = {{0, 0}, false};
  each_row:
    for (CountdownIn<int8_t> left(mask_rows(mode)); left.any(); left.step()) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
      const Sum row = sums.read();
      total = {{wrap<SUM_BITS - HALF_BITS>(total.value.high + row.value.high),
                fits<HALF_BITS + 13>(total.value.low + row.value.low)},
               total.is_short || row.is_short};
    }
    gains.write({find_gain(mode, total.value), total.is_short});
  }

  if (pass.wipes) {
    drop_flush(sums, SUMS_DEPTH);
    flush(gains, SLOW_DEPTH);
  }
}

// A coordinate of y, and whether its mask is short.
struct Coordinate {
  int32_t value;
  bool is_short;
};

// A function of its own, so that these accesses are not behind the stall signal of the others.
inline void drop_core_flushes(bool wipes, CoreWords &signs, CoreWords &magnitudes) {
#pragma HLS inline off
drop_flushes:
  for (Countdown left(wipes ? SIGNS_DEPTH : MAGNITUDES_DEPTH); left.any(); left.step()) {
#pragma HLS pipeline II = 1
  each_core:
    for (uint32_t i = 0; i < MASK_CORES; i++) {
#pragma HLS unroll
      if (wipes) {
        signs[i].read();
      } else {
        magnitudes[i].read();
      }
    }
  }
}

//   in   gains                one for each attempt; a flush
//   in   signs, magnitudes    those of each row, from its core's streams; their flushes
//   out  masks                y of each attempt, a coordinate a cycle; a flush
inline void scale_masks(uint32_t mode, const Pass pass, SumStream &gains, CoreWords &signs,
                        CoreWords &magnitudes, hls::stream<Coordinate> &masks) {
#pragma HLS inline off
  uint16_t step = 0; // in its round
each_mask:
  for (CountdownIn<int8_t> masks_left(pass.attempts); masks_left.any(); masks_left.step()) {
#pragma HLS pipeline off
    const Sum gain = gains.read();
    uint64_t negatives = 0;
  each_coordinate:
    for (Countdown left(mask_rows(mode) * N); left.any(); left.step()) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
      negatives >>= 1;
      if (step % 64 == 0) {
        negatives = read_of_core(signs, step / N);
      }
      const int32_t size = scaled_size(read_of_core(magnitudes, step / N), gain.value);
      masks.write({(negatives & 1) != 0 ? -size : size, gain.is_short});
      step = (step + 1) % (N * MASK_CORES);
    }
  }

  drop_core_flushes(pass.wipes, signs, magnitudes);
  if (pass.wipes) {
    drop_flush(gains, SLOW_DEPTH);
    flush(masks);
  }
}

//   in   seeds   for each core, NUMBERED_WORDS a round; a flush
//   out  masks   y of each attempt, 318 d cycles apart with four cores; a flush
inline void make_masks(uint32_t mode, const Pass pass, CoreWords &seeds,
                       hls::stream<Coordinate> &masks) {
#pragma HLS dataflow
  CoreWords row_words;
  // See SIGNS_DEPTH.
  CoreWords signs;
#pragma HLS stream variable = signs depth = SIGNS_DEPTH
  // A core pauses in every fourth step, and so never gives trials faster than it is asked for them.
  CoreWindows windows;
#pragma HLS stream variable = windows depth = SLOW_DEPTH
  // See PACED_DEPTH.
  hls::stream<Trial> trials("trials");
#pragma HLS stream variable = trials depth = PACED_DEPTH
  // See MAGNITUDES_DEPTH.
  CoreWords magnitudes;
#pragma HLS stream variable = magnitudes depth = MAGNITUDES_DEPTH
  // See SUMS_DEPTH.
  SumStream row_sums("row_sums");
#pragma HLS stream variable = row_sums depth = SUMS_DEPTH
  // See SLOW_DEPTH.
  SumStream gains("gains");
#pragma HLS stream variable = gains depth = SLOW_DEPTH

  squeeze_rows(pass, seeds[0], row_words[0]);
  cut_trials<0>(pass, row_words[0], signs[0], windows[0]);
#if PQFPGA_MASK_CORES == 4
  squeeze_rows(pass, seeds[1], row_words[1]);
  cut_trials<1>(pass, row_words[1], signs[1], windows[1]);
  squeeze_rows(pass, seeds[2], row_words[2]);
  cut_trials<2>(pass, row_words[2], signs[2], windows[2]);
  squeeze_rows(pass, seeds[3], row_words[3]);
  cut_trials<3>(pass, row_words[3], signs[3], windows[3]);
#endif
  run_trials(pass, windows, trials);
  collect_rows(mode, pass, trials, magnitudes, row_sums);
  find_gains(mode, pass, row_sums, gains);
  scale_masks(mode, pass, gains, signs, magnitudes, masks);
}

} // namespace haetae

#endif
