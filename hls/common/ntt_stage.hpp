// A stage of a streamed NTT, for any modulus: a pair of coefficients enters and leaves every cycle.
//
// A stage of span s takes the pairs (a[j], a[j + s]) in order of j, so its one butterfly is always
// busy. The stage before it gives pairs of another span, and a delay line regroups them.
#ifndef PQFPGA_COMMON_NTT_STAGE_HPP
#define PQFPGA_COMMON_NTT_STAGE_HPP

#include <hls_stream.h>
#include <stdint.h>

// The regrouping in front of a layer. Of every 2 * DELAY input pairs, the firsts are paired with
// each other DELAY apart, and then the seconds. `held` is what trip i - DELAY left in `next`.
template <uint32_t DELAY, typename Pair> Pair regroup(uint32_t i, Pair held, Pair &next) {
#pragma HLS inline
  const bool late = (i & DELAY) != 0;
  const Pair pair = {held.first(), late ? next.first() : held.second()};
  next = {late ? held.second() : next.first(), next.second()};
  return pair;
}

// One layer of whole polynomials, `pairs` pairs in all. Layer::butterfly gets `setting`, and the
// pair's number modulo PERIOD. The last DELAY trips empty the delay line and leave it zeroed.
template <typename Layer, uint32_t DELAY, uint32_t PERIOD, typename Pair>
void ntt_regrouped_layer(uint32_t setting, uint16_t pairs, hls::stream<Pair> &in,
                         hls::stream<Pair> &out) {
#pragma HLS inline
  using Word = decltype(Pair{}.packed()); // a pair in a word, so that it takes one RAM
  // A line too short for a RAM is the two registers instead.
  constexpr bool SHIFTS = DELAY <= 2;
  Word line[SHIFTS ? 4 : DELAY];
#pragma HLS bind_storage variable = line type = ram_s2p
  Word newer = Pair{}.packed();
  Word older = newer;
  bool emptying = false;

butterflies:
  for (uint16_t i = 0; !emptying || (i & DELAY) == 0; i++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
    // A slot is next read DELAY trips after it was written.
#pragma HLS dependence variable = line type = inter dependent = true distance = DELAY
    Pair next = {};
    if (!emptying) {
      next = in.read();
    }
    emptying = emptying || i == pairs - 1;
    if (i / DELAY != 0) {
      const Word held = !SHIFTS ? line[i % DELAY] : DELAY == 1 ? newer : older;
      const Pair pair = regroup<DELAY>(i, Pair::unpacked(held), next);
      out.write(Layer::butterfly(setting, (i - DELAY) % PERIOD, pair));
    }
    older = newer;
    newer = next.packed();
    if (!SHIFTS) {
      line[i % DELAY] = newer;
    }
  }
}

#endif
