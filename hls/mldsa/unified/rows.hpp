// What mldsa_unified adds behind the inverse NTT. For key generation it adds s2, cuts t in two, and
// keeps the body of the secret key. For verification it applies the hints.
#ifndef PQFPGA_MLDSA_UNIFIED_ROWS_HPP
#define PQFPGA_MLDSA_UNIFIED_ROWS_HPP

#include <stdint.h>

#include "common/bus.hpp"
#include "common/countdown.hpp"
#include "common/flush.hpp"
#include "common/low_bits_first.hpp"
#include "common/vectors.hpp"
#include "common/widths.hpp"
#include "mldsa/hints.hpp"
#include "mldsa/params.hpp"
#include "mldsa/rounding.hpp"
#include "mldsa/sign/pass.hpp"
#include "mldsa/sign/round.hpp"
#include "mldsa/unified/sample.hpp"

namespace mldsa {
namespace unified {

// The words of s1, s2 and t0.
constexpr uint32_t body_words(uint32_t level) {
  return by_level(level, SECRET_KEY_BYTES_44 / 8 - KEY_HEAD_WORDS,
                  SECRET_KEY_BYTES_65 / 8 - KEY_HEAD_WORDS,
                  SECRET_KEY_BYTES_87 / 8 - KEY_HEAD_WORDS);
}

// What waits for the rows of a product. Each is cleared as it is used.
using Body = uint64_t[VECTOR_PAIRS];
using Flags = bool[2][VECTOR_PAIRS];
using ShortFields = uint8_t[VECTOR_PAIRS]; // of s2

// Gives the body, or zeros if it is not `wanted`. A signer's wipe only clears, and goes through
// every place that the level uses.
inline void clear_rows(uint32_t level, Pass pass, bool wanted, Body &body, ShortFields &s2,
                       Flags &flags, WordStream &out) {
#pragma HLS inline
  const bool delivers = has(pass, STEP_DELIVER);
  uint16_t i = 0;
clear_rows:
  for (Countdown left(delivers ? body_words(level) : rows(level) * PAIRS); left.any();
       left.step()) {
#pragma HLS pipeline II = 1
    // Each step has a place of its own.
#pragma HLS dependence variable = body type = inter dependent = false
    const uint64_t word = body[i];
    if (delivers) {
      out.write(wanted ? word : 0);
    }
    body[i] = 0;
    s2[i] = 0;
    flags[0][i] = false;
    flags[1][i] = false;
    i = (i + 1) % VECTOR_PAIRS;
  }
}

inline int32_t finished_high(uint32_t level, Pass pass, int32_t high, bool hint, int32_t t1) {
#pragma HLS inline
  const int32_t hinted = wrap<6>(move_high_bits(level, wrap<6>(high >> 1), (high & 1) != 0, hint));
  return has(pass, STEP_GENERATE) ? t1 : has(pass, STEP_CHECK) ? hinted : wrap<6>(high);
}

// One loop takes the secrets of a new key and the rows of a product, so that one writer packs s1,
// s2 and t0.
inline void finish_pairs(uint32_t level, Pass pass, bool takes_secrets, FieldStream &fields,
                         PairStream &in, Body &body, ShortFields &s2, Flags &flags,
                         PairStream &out) {
#pragma HLS inline
  const int32_t top = static_cast<int32_t>(eta(level));
  Countdown before_rows(takes_secrets ? columns(level) * PAIRS : 0);
  GrainWriter<2> writer;
  uint16_t words = static_cast<uint16_t>(takes_secrets ? 0 : short_words(level));
  uint16_t i = 0;

finish_pairs:
  for (Countdown left((rows(level) + (takes_secrets ? columns(level) : 0)) * PAIRS); left.any();
       left.step()) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
    // What is loaded and used has a place of its own.
#pragma HLS dependence variable = s2 type = inter dependent = false
#pragma HLS dependence variable = flags type = inter dependent = false
    uint8_t arrived = 0;
    Pair row = {0, 0};
    if (takes_secrets) {
      arrived = fields.read();
    } else {
      row = fits<CANONICAL_BITS>(in.read());
    }
    const uint8_t of_s2 = s2[i];
    const KeyFields even = power2round(row.even, top - low_bits<4>(of_s2));
    const KeyFields odd = power2round(row.odd, top - (of_s2 >> 4));
    if (!takes_secrets) {
      out.write({finished_high(level, pass, row.even, flags[0][i], even.t1),
                 finished_high(level, pass, row.odd, flags[1][i], odd.t1)});
    }
    s2[i] = arrived;
    flags[0][i] = false;
    flags[1][i] = false;

    const uint32_t of_3_bits = low_bits<3>(arrived) | arrived >> 4 << 3;
    const uint32_t of_short = eta_bits(level) == 4 ? arrived : of_3_bits;
    const uint32_t of_t0 = static_cast<uint32_t>(even.t0 | odd.t0 << DROPPED_BITS);
    uint64_t word = 0;
    const bool is_complete = writer.put(takes_secrets ? of_short : of_t0,
                                        2 * (takes_secrets ? eta_bits(level) : DROPPED_BITS), word);
    if (is_complete && has(pass, STEP_GENERATE)) {
      body[words] = word;
      words = (words + 1) % VECTOR_PAIRS;
    }
    i = before_rows.any() ? 0 : (i + 1) % VECTOR_PAIRS;
    before_rows.step();
  }
}

// Any other vector passes unchanged. `hints_decode` is the verdict of UNPACK. The first pass of a
// verification clears the flags that a reset may have left, and a signer's wipe decodes zeros.
//   in   fields   GENERATE: those of s1 and s2, a pair a cycle. WIPE: a flush
//   in   hints    UNPACK, a signer's WIPE: hint_words, one in 8 cycles
//   in   in       ROW_STEPS, HINT: a vector of k, as HIGH_BITS says. Then the end. WIPE: a flush
//   out  out      the same with t1 or w1 in it, a pair a cycle
//   out  bodies   DELIVER: body_words, one a cycle. WIPE: a flush
inline void finish_rows(uint32_t level, const Orders orders, FieldStream &fields, WordStream &hints,
                        PairStream &in, PairStream &out, bool &hints_decode, WordStream &bodies) {
  static Body body;
  static ShortFields s2;
  static Flags flags;
#pragma HLS array_partition variable = flags type = complete dim = 1
  const Pass pass = orders.pass;
  bool decodes = true;

  if (has(pass, STEP_DELIVER | STEP_PUBLIC | STEP_WIPE)) {
    clear_rows(level, pass, orders.ended_status == STATUS_OK, body, s2, flags, bodies);
  }
  if (has(pass, STEP_UNPACK) || wipes_attempts(pass)) {
    decodes = decode_hints(level, hints, flags);
  }
  hints_decode = decodes;
secrets_then_rows:
  for (uint8_t left = has(pass, STEP_GENERATE)           ? 2
                      : has(pass, ROW_STEPS | STEP_HINT) ? 1
                                                         : 0;
       left != 0; left = fits<2>(left - 1)) {
#pragma HLS pipeline off
    // Only now, since the rows wait for s1, and s1 for `fields`.
    if (left == 1) {
      relay_header(in, out);
    }
    finish_pairs(level, pass, left == 2, fields, in, body, s2, flags, out);
  }
  skip_end(in);
  end_vectors(out);
  if (has(pass, STEP_WIPE)) {
    drop_flush(fields);
    drop_flush(in);
    flush(out);
    flush(bodies);
  }
}

} // namespace unified
} // namespace mldsa

#endif
