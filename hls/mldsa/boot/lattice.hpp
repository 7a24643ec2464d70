// The boot verifier's stages round the transforms, at a coefficient a cycle. Each does nothing
// unless it `runs`.
#ifndef PQFPGA_MLDSA_BOOT_LATTICE_HPP
#define PQFPGA_MLDSA_BOOT_LATTICE_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/bus.hpp"
#include "common/countdown.hpp"
#include "common/narrow_fields.hpp"
#include "common/wide_product.hpp"
#include "common/widths.hpp"
#include "mldsa/boot/transforms.hpp"
#include "mldsa/hints.hpp"
#include "mldsa/modq.hpp"
#include "mldsa/params.hpp"
#include "mldsa/rounding.hpp"

namespace mldsa {
namespace boot {

using EntryStream = hls::stream<int32_t>;

constexpr uint32_t MAX_W1_WORDS = w1_words(87);

// The polynomials of z, c and t1.
constexpr uint8_t operands(uint32_t level) {
  return static_cast<uint8_t>(by_level(level, 4 + 1 + 4, 5 + 1 + 6, 7 + 1 + 8));
}

// Takes a stream of pairs a coefficient at a time.
class PairReader {
public:
  int32_t next(PairStream &in, bool is_odd) {
#pragma HLS inline
    if (is_odd) {
      return odd_;
    }
    const Pair pair = in.read();
    odd_ = pair.odd;
    return pair.even;
  }

private:
  int32_t odd_ = 0;
};

class PairWriter {
public:
  void put(int32_t value, bool is_odd, PairStream &out) {
#pragma HLS inline
    if (is_odd) {
      out.write({even_, value});
    }
    even_ = value;
  }

private:
  int32_t even_ = 0;
};

// The factors divide out what the product and the inverse transform will leave in w.
//   in   packed      z and then t1, a word as its fields are needed
//   in   challenge   c
//   out  out         z, c and -t1 2^d, scaled: a pair in 2 cycles
inline void unpack_operands(bool runs, uint32_t level, WordStream &packed, PairStream &challenge,
                            PairStream &out, bool &z_is_short) {
  constexpr int32_t SCALE = modq_inverse(modq_product(INVERSE_GAIN, FOLD_FACTOR * FOLD_FACTOR));
  constexpr int32_t OF_Z = times_constant(Q - SCALE);
  constexpr int32_t OF_C = times_constant(modq_product(SCALE, Q - (1 << DROPPED_BITS)));
  constexpr int32_t OF_T1 = times_constant(1);
  bool is_short = true;

each_part:
  for (uint8_t part = 0; part != (runs ? 3 : 0); part++) {
#pragma HLS pipeline off
    const bool is_z = part == 0;
    const bool is_c = part == 1;
    const uint32_t polynomials = is_z ? columns(level) : is_c ? 1 : rows(level);
    NarrowReader fields;
    PairReader signs;
    PairWriter writer;
    bool is_odd = false;
  each_coefficient:
    for (Countdown left(polynomials * N); left.any(); left.step()) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
      int32_t value = 0;
      if (is_c) {
        value = fits_signed<2>(signs.next(challenge, is_odd));
      } else {
        const uint32_t field = fields.take(packed, is_z ? z_bits(level) : T1_BITS);
        // A field is gamma1 - z, so with its top bit flipped it is -z.
        const int32_t minus_z = z_bits(level) == 18
                                    ? wrap_signed<18>(static_cast<int32_t>(field ^ GAMMA1_44))
                                    : wrap_signed<20>(static_cast<int32_t>(field ^ GAMMA1_65_87));
        value = is_z ? minus_z : static_cast<int32_t>(low_bits<T1_BITS>(field));
      }
      is_short &= is_below(value, z_bound(level));
      writer.put(modq_times(value, is_z ? OF_Z : is_c ? OF_C : OF_T1), is_odd, out);
      is_odd = !is_odd;
    }
  }
  z_is_short = is_short;
}

// A z + c t1, with one multiplier. Each polynomial of z meets its column of A as it comes, and c
// then meets t1, which completes the rows. Transforms below 12 q give products within 18 q of
// [0, q) when reduced, or within 2 q with an entry of A.
//   in   entries   A, column by column, a coefficient a cycle
//   in   in        the transforms of z, c and t1, a pair in 2 cycles
//   out  out       k polynomials of SUM_BITS, a pair in 2 cycles
inline void sum_products(bool runs, uint32_t level, EntryStream &entries, PairStream &in,
                         PairStream &out) {
  static int32_t sums[MAX_ROWS * N];
#pragma HLS bind_storage variable = sums type = ram_s2p
  static int32_t operand[N];
#pragma HLS bind_storage variable = operand type = ram_s2p

  // The pipeline empties after each polynomial, or the end of a row would wait for the next.
  uint16_t i = 0;
each_operand:
  for (uint8_t index = 0; index != (runs ? operands(level) : 0); index++) {
#pragma HLS pipeline off
    const bool is_first = index == 0;
    const bool is_c = index == columns(level);
    const bool is_t1 = index > columns(level);
    PairReader reader;
    PairWriter writer;
    bool is_arriving = !is_t1;
  each_coefficient:
    for (Countdown left((is_c || is_t1 ? 1 : rows(level)) * N); left.any(); left.step()) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
      // Each step has a place of its own.
#pragma HLS dependence variable = sums type = inter dependent = false
      // A place comes round again after a row.
#pragma HLS dependence variable = operand type = inter dependent = true distance = N
      int32_t arrived = 0;
      if (is_arriving || is_t1) {
        arrived = fits_signed<RESIDUE_BITS>(reader.next(in, i % 2 != 0));
      }
      int32_t b = wrap_signed<RESIDUE_BITS>(operand[i % N]);
      if (is_arriving) {
        operand[i % N] = b = arrived;
      }
      int32_t a = arrived;
      if (!is_c && !is_t1) {
        a = fits<CANONICAL_BITS>(entries.read());
      }
      const int32_t before = is_first ? 0 : wrap_signed<SUM_BITS>(sums[i]);
      const int32_t sum = fits_signed<SUM_BITS>(before + modq_reduce(wide_product<int64_t>(a, b)));
      if (!is_c) {
        sums[i] = sum;
      }
      if (is_t1) {
        writer.put(sum, i % 2 != 0, out);
      }
      is_arriving = is_arriving && i % N != N - 1;
      i = (i + 1) % (MAX_ROWS * N);
    }
    i = is_t1 ? i : uint16_t{0};
  }
}

// UseHint (algorithm 40), and the encoding of w1.
//   in   hints   hint_words, a word in 8 cycles
//   in   w       k polynomials, a pair in 2 cycles
inline void recover_w1(bool runs, uint32_t level, WordStream &hints, PairStream &w,
                       uint64_t w1[MAX_W1_WORDS], bool &hints_decode) {
  bool flags[2][VECTOR_PAIRS];
#pragma HLS array_partition variable = flags type = complete dim = 1
  bool decodes = true;
  if (runs) {
  clear_flags:
    for (uint16_t i = 0; i != VECTOR_PAIRS; i++) {
#pragma HLS pipeline II = 1
      flags[0][i] = false;
      flags[1][i] = false;
    }
    decodes = decode_hints(level, hints, flags);

    PairReader reader;
    NarrowWriter writer;
    uint8_t words = 0;
    uint16_t i = 0;
  each_coefficient:
    for (Countdown left(rows(level) * N); left.any(); left.step()) {
#pragma HLS pipeline II = 1
      const int32_t value = modq_canonical(fits_signed<INVERSE_BITS>(reader.next(w, i % 2 != 0)));
      const int32_t high = use_hint(level, value, flags[i % 2][i / 2]);
      if (writer.put(static_cast<uint32_t>(high), w1_bits(level))) {
        w1[words] = writer.word();
        words = (words + 1) % MAX_W1_WORDS;
      }
      i = (i + 1) % (MAX_ROWS * N);
    }
  }
  hints_decode = decodes;
}

} // namespace boot
} // namespace mldsa

#endif
