// The terms of the Q-norm N, modulo both primes. With y = q00 w0 + q01 w1, and one root z of each
// pair z and 1/z,
//
//   N n/2 = the sum of (y(z) y(1/z) + w1(z) w1(1/z)) / q00(z).
#ifndef PQFPGA_HAWK_VERIFY_NORM_HPP
#define PQFPGA_HAWK_VERIFY_NORM_HPP

#include <stdint.h>

#include "common/ntt_stage.hpp"
#include "common/widths.hpp"
#include "hawk/params.hpp"
#include "hawk/verify/loose_residues.hpp"
#include "hawk/verify/ntt.hpp"
#include "hawk/verify/quads.hpp"

namespace hawk {
namespace verifier {

// For what the NTT's last layer gives.
inline Tight as_tight(Loose x) {
#pragma HLS inline
  return {static_cast<int32_t>(fits_signed<32>(x.p1)), static_cast<int32_t>(fits_signed<32>(x.p2))};
}

// For regroup.
struct TightPair {
  Tight x;
  Tight y;

  Tight first() const { return x; }
  Tight second() const { return y; }
};

// The values at z, -z, 1/z and -1/z stand together.
using Values = Tight[POLYNOMIALS][MAX_N];

// Takes a value of w0 a cycle. Those of y and of w1 then share one multiplier.
inline void give_terms(uint32_t logn, const Values &kept, LooseStream &values, TightStream &terms) {
#pragma HLS inline
  Tight spare = {};
  TightPair newer = {};
  TightPair older = {};
  bool is_reading = true;
  bool is_running = true;
roots:
  for (uint32_t i = 0; is_running; i = fits<MAX_LOGN + 1>(i + 1)) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
    Tight w0 = spare;
    if (is_reading && i % 2 == 0) {
      const LoosePair pair = LoosePair::unpacked(values.read());
      w0 = as_tight(pair.x);
      spare = as_tight(pair.y);
    }
    is_running = is_reading || i % 2 == 0;
    is_reading &= i != by_degree(logn, 255, 511, 1023);
    const Tight w1 = kept[W1][i % MAX_N];
    TightPair next = {montgomery_sum(kept[Q00][i % MAX_N], w0, kept[Q01][i % MAX_N], w1), w1};
    const TightPair factors = regroup<2>(i, older, next);
    if (i / 2 != 0) {
      terms.write(montgomery_product(factors.x, factors.y));
    }
    older = newer;
    newer = next;
  }
}

//   in   values   the runs of the NTT: q00 as `terms` takes it, w0 at a step in 2 cycles, and the
//                 others at a step a cycle
//   out  terms    for each key, n/2 values of q00: at z, then at -z. For each job, n terms, one a
//                 cycle: that of y at z and at -z, then that of w1 at both
inline void form_terms(uint32_t logn, bool own_keys, uint16_t count, LooseStream &values,
                       TightStream &terms) {
  static Values kept;
#pragma HLS array_partition variable = kept type = complete dim = 1
#pragma HLS bind_storage variable = kept type = ram_t2p
  bool with_key = true;

each_job:
  for (uint16_t job = 0; job != count; job++) {
#pragma HLS pipeline off
  each_polynomial:
    for (uint8_t polynomial = with_key ? Q00 : W1; polynomial != POLYNOMIALS; polynomial++) {
#pragma HLS pipeline off
    keep:
      for (CountUp step(step_count(logn)); step.any(); step.step()) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
        // Each place is written once.
#pragma HLS dependence variable = kept type = inter dependent = false
        const uint32_t i = step.index();
        const LoosePair pair = LoosePair::unpacked(values.read());
        kept[polynomial][wrap<10>(2U * i)] = as_tight(pair.x);
        kept[polynomial][wrap<10>(2U * i + 1)] = as_tight(pair.y);
        // q00 is the same at z and at 1/z.
        if (polynomial == Q00) {
          terms.write(i % 2 == 0 ? as_tight(pair.x) : as_tight(pair.y));
        }
      }
    }
    with_key = own_keys;
    give_terms(logn, kept, values, terms);
  }
}

} // namespace verifier
} // namespace hawk

#endif
