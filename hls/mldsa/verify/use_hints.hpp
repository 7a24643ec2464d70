// From the verifier's w to the bytes of w1, which the commitment hashes.
#ifndef PQFPGA_MLDSA_VERIFY_USE_HINTS_HPP
#define PQFPGA_MLDSA_VERIFY_USE_HINTS_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/bus.hpp"
#include "common/low_bits_first.hpp"
#include "mldsa/hints.hpp"
#include "mldsa/ntt.hpp"
#include "mldsa/packing.hpp"
#include "mldsa/params.hpp"
#include "mldsa/rounding.hpp"

namespace mldsa {

// UseHint (algorithm 40). A flag is cleared as it is used.
//   in   hints          hint_words for each job, a word in 8 cycles
//   in   w              a vector of k for each job, a pair a cycle; the end
//   out  w1             w1_words for each job, as they fill
//   out  hints_decode   one for each job
inline void apply_hints(uint32_t level, uint16_t count, WordStream &hints, PairStream &w,
                        WordStream &w1, hls::stream<bool> &hints_decode) {
  bool flags[2][VECTOR_PAIRS];
#pragma HLS array_partition variable = flags type = complete dim = 1
clear_flags:
  for (uint16_t i = 0; i != VECTOR_PAIRS; i++) {
#pragma HLS pipeline II = 1
    flags[0][i] = false;
    flags[1][i] = false;
  }

each_job:
  for (uint16_t index = 0; index != count; index++) {
#pragma HLS pipeline off
    hints_decode.write(decode_hints(level, hints, flags));

    BitWriter writer;
    skip_header(w);
  each_pair:
    for (uint16_t i = 0; i != rows(level) * PAIRS; i++) {
#pragma HLS pipeline II = 1
      // Each step has a place of its own.
#pragma HLS dependence variable = flags type = inter dependent = false
      const Pair pair = read_canonical(w);
      const int32_t even = use_hint(level, pair.even, flags[0][i % VECTOR_PAIRS]);
      const int32_t odd = use_hint(level, pair.odd, flags[1][i % VECTOR_PAIRS]);
      flags[0][i % VECTOR_PAIRS] = false;
      flags[1][i % VECTOR_PAIRS] = false;
      writer.put(join_fields(even, odd, w1_bits(level)), 2 * w1_bits(level), w1);
    }
  }
  skip_end(w);
}

} // namespace mldsa

#endif
