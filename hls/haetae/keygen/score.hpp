// A candidate's score, from the largest energies of its slots. None of this branches.
#ifndef PQFPGA_HAETAE_KEYGEN_SCORE_HPP
#define PQFPGA_HAETAE_KEYGEN_SCORE_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/countdown.hpp"
#include "common/declassify.hpp"
#include "common/flush.hpp"
#include "common/registers.hpp"
#include "common/widths.hpp"
#include "haetae/keygen/fft.hpp"
#include "haetae/keygen/orders.hpp"
#include "haetae/params.hpp"

namespace haetae {

constexpr uint32_t peak_count(uint32_t mode) {
  return by_mode(mode, N / tau(2) + 1, N / tau(3) + 1, N / tau(5) + 1);
}
constexpr uint32_t small_weight(uint32_t mode) {
  return by_mode(mode, N % tau(2), N % tau(3), N % tau(5));
}
constexpr uint32_t MAX_PEAKS = peak_count(2);

// Largest first.
using Peaks = uint32_t[MAX_PEAKS];

// Every comparison is with a peak as it was, so a pair takes one cycle.
inline void insert_peaks(const EnergyPair &pair, Peaks &peaks) {
#pragma HLS inline
  const bool is_sorted = pair.even >= pair.odd;
  const uint32_t large = is_sorted ? pair.even : pair.odd;
  const uint32_t small = is_sorted ? pair.odd : pair.even;
from_the_last:
  for (uint32_t i = MAX_PEAKS; i-- > 0;) {
#pragma HLS unroll
    const uint32_t one_up = peaks[i < 1 ? 0 : i - 1];
    const uint32_t two_up = peaks[i < 2 ? 0 : i - 2];
    const uint32_t after_one = large > peaks[i] ? large : peaks[i];
    const uint32_t after_two = i >= 2 && small > two_up ? two_up : small;
    const uint32_t displaced = small > one_up ? after_two : one_up;
    peaks[i] = i >= 1 && large > one_up ? displaced : after_one;
  }
}

// Takes the energies of a candidate, a pair a cycle.
inline uint32_t read_score(uint32_t mode, hls::stream<EnergyPair> &energies) {
#pragma HLS inline
  Peaks peaks;
#pragma HLS array_partition variable = peaks type = complete
  clear_registers(peaks);
find_peaks:
  for (Countdown left(PAIRS); left.any(); left.step()) {
#pragma HLS pipeline II = 1
    const EnergyPair pair = energies.read();
    insert_peaks({fits<ENERGY_BITS>(pair.even), fits<ENERGY_BITS>(pair.odd)}, peaks);
  }

  // The small weight goes to every peak that equals the smallest. One mode 3 key in 500 passes only
  // because two do, so giving it to one alone would make other keys.
  const uint32_t smallest =
      by_mode(mode, peaks[peak_count(2) - 1], peaks[peak_count(3) - 1], peaks[peak_count(5) - 1]);
  uint32_t sum = 0;
weigh_peaks:
  for (uint8_t i = 0; i != peak_count(mode); i++) {
#pragma HLS pipeline II = 1
    const uint32_t peak = peaks[fits<3>(i)];
    const uint32_t weight = peak == smallest ? small_weight(mode) : tau(mode);
    sum = fits<30>(sum + weight * (((peak + (1 << 9)) >> 10) + 64));
  }
  return (sum + (1 << 5)) >> 6;
}

//   in   energies   those of each candidate, a pair a cycle; a last flush
//   out  verdicts   whether each passes; a last flush
inline void judge_candidates(uint32_t mode, const SearchOrders orders,
                             hls::stream<EnergyPair> &energies, hls::stream<bool> &verdicts) {
#pragma HLS inline off
each_candidate:
  for (CountdownIn<int8_t> left(orders.candidates); left.any(); left.step()) {
#pragma HLS pipeline off
    // A candidate that fails is independent of the key, and every key passes.
    verdicts.write(declassified(read_score(mode, energies) <= score_bound(mode)));
  }
  if (orders.wipes) {
    drop_flush(energies);
    flush(verdicts);
  }
}

} // namespace haetae

#endif
