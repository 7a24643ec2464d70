// The sum of the norm's terms, each over its value of q00, and the verdict on it.
//
// One multiplier for each prime also inverts a key's n/2 values, with three products for each and
// a power for each of LANES chains. The chains take turns, so that none waits for its last product.
//
//   pass       first product of a value a        second product
//   PREFIXES   a itself                          its chain's product up to a
//   POWER      (of a chain) s = s s              t = t s, if this bit of P - 2 is set
//   INVERSES   t = t a, from the last a back     the weight 1/a = t times the product before a
//   TERMS      a term times its weight           the same
#ifndef PQFPGA_HAWK_VERIFY_WEIGHTS_HPP
#define PQFPGA_HAWK_VERIFY_WEIGHTS_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/widths.hpp"
#include "hawk/interface.hpp"
#include "hawk/params.hpp"
#include "hawk/residues.hpp"
#include "hawk/verify/loose_residues.hpp"

namespace hawk {
namespace verifier {

enum Pass : uint8_t { PREFIXES, POWER, INVERSES, TERMS };

constexpr uint32_t LANES = 8;
constexpr uint32_t ROW = 2 * LANES; // the trips in which each chain has a turn
constexpr uint32_t SUM_BITS = 32 + MAX_LOGN;

// For each prime, the two products of each value. The last row's second ones are also t of POWER.
using Products = int32_t[2][MAX_N];

struct Sums {
  int64_t p1;
  int64_t p2;
  bool met_zero; // among the numbers that were read
};

// Where trip i of a pass has its product, or in TERMS its weight.
inline uint32_t place_in_pass(uint32_t logn, uint32_t pass, uint32_t i) {
#pragma HLS inline
  const uint32_t last_row = by_degree(logn, 256 - ROW, 512 - ROW, 1024 - ROW);
  return pass == PREFIXES   ? i
         : pass == POWER    ? last_row | i % ROW
         : pass == INVERSES ? last_row ^ i
                            : (i & ~3U) | i % 2 << 1 | 1;
}

// POWER starts t from s times a plain 1. So a weight lacks the factor R, and so does the sum.
inline Sums run_pass(uint32_t logn, uint32_t pass, Products &products, Tight (&last_row)[ROW],
                     TightStream &in) {
#pragma HLS inline
  static_assert((P1 - 2) >> 30 == 1 && (P2 - 2) >> 30 == 1, "the last row of POWER must give t");
  const bool is_chain = pass == PREFIXES || pass == INVERSES;
  const bool reads = pass == PREFIXES || pass == TERMS;
  Sums sums = {0, 0, false};
  Tight left = {};
  const uint32_t last = pass == POWER ? RESIDUE_BITS * ROW - 1 : by_degree(logn, 255, 511, 1023);
  bool is_running = true;

multiply:
  for (uint32_t i = 0; is_running; i = wrap<MAX_LOGN>(i + 1)) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
    // A product is next read in the following row, at most one trip before its own turn.
#pragma HLS dependence variable = products type = inter dependent = true distance = 15
#pragma HLS dependence variable = last_row type = inter direction = RAW dependent =                \
    true distance = 15
    const bool is_second = i % 2 != 0;
    const bool is_first_row = i / ROW == 0;
    // A pass takes over the second products of the one before, and goes on from its own first.
    if (!reads && !is_second) {
      left = last_row[i % ROW | (is_first_row ? 1 : 0)];
    }
    if (reads && (!is_second || pass == TERMS)) {
      left = in.read();
    }
    sums.met_zero |= left.p1 == 0 || left.p2 == 0;

    const uint32_t place = place_in_pass(logn, pass, i);
    const bool looks_back = is_chain && is_second;
    const uint32_t source = wrap<MAX_LOGN>(place - (looks_back ? ROW : 0));
    const bool by_r = looks_back ? place / ROW == 0 : pass == PREFIXES;
    const bool by_one = pass == POWER && is_second && is_first_row;
    const bool squares = pass == POWER && !is_second;
    const Tight stored = {products[0][source], products[1][source]};
    const Tight constant = {by_r ? int32_t{R<P1>} : 1, by_r ? int32_t{R<P2>} : 1};
    const Tight right = {by_r || by_one ? constant.p1
                         : squares      ? left.p1
                                        : stored.p1,
                         by_r || by_one ? constant.p2
                         : squares      ? left.p2
                                        : stored.p2};

    const Tight product = montgomery_product(left, right);
    const bool is_of_t = pass == POWER && is_second;
    if (is_chain || (is_of_t && ((P1 - 2) >> i / ROW % 32 & 1) != 0)) {
      products[0][place] = product.p1;
    }
    if (is_chain || (is_of_t && ((P2 - 2) >> i / ROW % 32 & 1) != 0)) {
      products[1][place] = product.p2;
    }
    last_row[i % ROW] = product;
    sums.p1 = fits_signed<SUM_BITS>(sums.p1 + product.p1);
    sums.p2 = fits_signed<SUM_BITS>(sums.p2 + product.p2);
    is_running = i != last;
  }
  return sums;
}

// Whether both sums are N n/2 for one N within the bound. That is below 2^24, and a folded sum is
// below 2^30 + 2^27, so the two are congruent only if they are equal.
inline bool is_short(uint32_t logn, const Sums &sums) {
#pragma HLS inline
  const auto scaled = static_cast<uint32_t>(folded<P1>(sums.p1));
  const uint32_t most =
      by_degree(logn, 128 * norm_bound(8), 256 * norm_bound(9), 512 * norm_bound(10));
  return scaled == static_cast<uint32_t>(folded<P2>(sums.p2)) && scaled <= most &&
         (scaled & by_degree(logn, 127, 255, 511)) == 0;
}

//   in   terms      those of form_terms: a key's at one in 2 cycles, a job's at one a cycle
//   out  verdicts   for each job, KEY_SINGULAR, VALID or INVALID
inline void weigh_terms(uint32_t logn, bool own_keys, uint16_t count, TightStream &terms,
                        hls::stream<uint8_t> &verdicts) {
  static Products products;
#pragma HLS array_partition variable = products type = complete dim = 1
  static Tight last_row[ROW];
  bool is_singular = false;
  uint8_t pass = PREFIXES;

each_pass:
  for (uint16_t done = 0; done != count;) {
#pragma HLS pipeline off
    const Sums sums = run_pass(logn, fits<2>(pass), products, last_row, terms);
    is_singular = pass == PREFIXES ? sums.met_zero : is_singular;
    if (pass == TERMS) {
      verdicts.write(is_singular            ? STATUS_KEY_SINGULAR
                     : is_short(logn, sums) ? STATUS_VALID
                                            : STATUS_INVALID);
      done++;
    }
    pass = pass == TERMS && !own_keys ? TERMS : wrap<2>(pass + 1);
  }
}

} // namespace verifier
} // namespace hawk

#endif
