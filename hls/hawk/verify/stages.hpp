// A stage of the verifier's FFT or NTT: one layer as a process, with a step in and out each cycle.
//
// common/ntt_stage.hpp has the regrouping. Its loop cannot serve the FFT, whose butterflies span
// two trips, and would take about a hundred LUTs more in each stage of the NTT.
//
// A `Layer` has:
//   Pair                        as regroup takes it, with packed() and unpacked()
//   POLYNOMIALS                 how many pass in a *run*, with no pause between them
//   LAG                         how many steps its results are behind
//   advance(logn, step, pair)   takes the pair of `step` + LAG, and gives that of `step`
#ifndef PQFPGA_HAWK_VERIFY_STAGES_HPP
#define PQFPGA_HAWK_VERIFY_STAGES_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/ntt_stage.hpp"
#include "common/twiddle_rom.hpp"
#include "common/widths.hpp"
#include "hawk/params.hpp"
#include "hawk/verify/quads.hpp"

namespace hawk {
namespace verifier {

// The ROM of a layer of span SPAN serves every degree. Block i of b has entries 2 (b + i) and the
// next, one for each half. An entry fills a block RAM's word, which pays from 16 entries on.
template <typename Rule, uint32_t SPAN> uint64_t twiddle_of(uint32_t logn, uint32_t step) {
#pragma HLS inline
  using Rom = TwiddleRom<Rule, MAX_N / SPAN>;
  const uint32_t within = step & by_degree(logn, 127, 255, 511);
  const uint32_t place = ((step_count(logn) | within) / (2 * SPAN) * 2 + step % 2) % Rom::SIZE;
  return Rom::SIZE >= 16 ? Rom::from_block_ram(place) : Rom::from_luts(place);
}

// The number of a run's last step, plus MORE.
template <typename Layer, uint32_t MORE = 0> constexpr uint32_t last_step(uint32_t logn) {
  return by_degree(logn, Layer::POLYNOMIALS * step_count(8) - 1 + MORE,
                   Layer::POLYNOMIALS * step_count(9) - 1 + MORE,
                   Layer::POLYNOMIALS * step_count(10) - 1 + MORE);
}

// One layer of a run, behind a line of DELAY steps. The last trips leave the line zeroed.
template <typename Layer, uint32_t DELAY, typename Word>
void run_layer(uint32_t logn, hls::stream<Word> &in, hls::stream<Word> &out) {
#pragma HLS inline
  using Pair = typename Layer::Pair;
  constexpr uint32_t BEHIND = DELAY + Layer::LAG;
  constexpr uint32_t LINE = DELAY > 2 ? DELAY : 4;
  // Only a longer array than 64 becomes block RAM.
  Word line[LINE == 64 ? 128 : LINE];
#pragma HLS bind_storage variable = line type = ram_s2p
  // A line of two steps is these instead.
  Pair newer = {};
  Pair older = {};
  Layer layer = {};
  bool is_reading = true;
  bool is_running = true;

steps:
  for (uint32_t i = 0; is_running; i = fits<bits_for(last_step<Layer, BEHIND + 1>(10))>(i + 1)) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
    // A slot is next read a whole line after it was written.
#pragma HLS dependence variable = line type = inter dependent = true distance = LINE
    Word word = {};
    if (is_reading) {
      word = in.read();
    }
    Pair next = Pair::unpacked(word);
    is_reading &= i != last_step<Layer>(logn);
    is_running = i != last_step<Layer, BEHIND>(logn);
    if (DELAY == 0 || i / (DELAY == 0 ? 1 : DELAY) != 0) {
      const Pair held = DELAY > 2 ? Pair::unpacked(line[i % LINE]) : older;
      const Pair pair = DELAY == 0 ? next : regroup<DELAY>(i, held, next);
      const int32_t step = static_cast<int32_t>(i) - int32_t{BEHIND};
      const Pair result = layer.advance(logn, static_cast<uint32_t>(step), pair);
      if (Layer::LAG == 0 || step >= 0) {
        out.write(result.packed());
      }
    }
    older = newer;
    newer = next;
    if (DELAY > 2) {
      line[i % LINE] = next.packed();
    }
  }
}

// The stage of a layer that the degrees from LEAST_N on have.
//   in   in    `runs`, a step a cycle, and a pause of DELAY after each
//   out  out   the same, after this layer
template <typename Layer, uint32_t DELAY, uint32_t LEAST_N = 0, typename Word>
void stage(uint32_t logn, uint16_t runs, hls::stream<Word> &in, hls::stream<Word> &out) {
each_run:
  for (uint16_t run = 0; run != runs; run++) {
#pragma HLS pipeline off
    if (LEAST_N == 0 || degree(logn) >= LEAST_N) {
      run_layer<Layer, DELAY>(logn, in, out);
    } else {
    skip_layer:
      for (CountUp i(Layer::POLYNOMIALS * step_count(logn)); i.any(); i.step()) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
        out.write(in.read());
      }
    }
  }
}

} // namespace verifier
} // namespace hawk

#endif
