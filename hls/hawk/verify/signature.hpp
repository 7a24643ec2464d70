// From a signature and its hash to the quads of w1 = h1 - 2 s1.
#ifndef PQFPGA_HAWK_VERIFY_SIGNATURE_HPP
#define PQFPGA_HAWK_VERIFY_SIGNATURE_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/bit_fields.hpp"
#include "common/bus.hpp"
#include "common/widths.hpp"
#include "hawk/params.hpp"
#include "hawk/verify/quads.hpp"
#include "hawk/verify/rice_decoder.hpp"

namespace hawk {
namespace verifier {

constexpr uint32_t SIGNATURE_ROOM = 256;
static_assert(signature_words(MAX_LOGN) <= SIGNATURE_ROOM, "a signature must fit");

template <uint32_t LOGN> constexpr uint32_t S1_PLANES = (1 + low_s1(LOGN)) * degree(LOGN) / 8;

//   in   words     `count` signatures, up to a word a cycle
//   out  s1        n for each, one a cycle
//   out  decodes   one for each
inline void decode_signatures(uint32_t logn, uint16_t count, WordStream &words,
                              CoefficientStream &s1, hls::stream<bool> &decodes) {
  static uint64_t signs[SIGNATURE_ROOM];
#pragma HLS bind_storage variable = signs type = ram_s2p
  static uint64_t fields[SIGNATURE_ROOM];
#pragma HLS bind_storage variable = fields type = ram_s2p
  static uint16_t heads[SIGNATURE_ROOM];
  const uint32_t planes = by_degree(logn, S1_PLANES<8>, S1_PLANES<9>, S1_PLANES<10>);
  const RiceCode code = {salt_bytes(logn), degree(logn), low_s1(logn), planes, false, true};

each_job:
  for (uint16_t job = 0; job != count; job++) {
#pragma HLS pipeline off
    Encoding signature(signature_bytes(logn), signature_words(logn));
    decodes.write(decode_rice(code, signature, signs, fields, heads, words, s1).is_sound);
  }
}

inline uint32_t bit_of(uint64_t word, uint32_t place) {
#pragma HLS inline
  return uint32_t{word_quarter(word, place / 16)} >> place % 16 & 1;
}

// Bit k of an item is h0 at the place of a quad's coefficient k.
using ParityStream = hls::stream<uint8_t>;

// Each bit of h0 is gathered beside its coefficient of w1.
//   in   parities          h0 and h1 of each job, a word a cycle
//   in   s1                n for each job, one a cycle
//   out  w1, h0            n/4 for each job, during its last quarter
//   out  leads_positive    for each job, whether w1 has a first nonzero coefficient above zero
inline void form_w1(uint32_t logn, uint16_t count, WordStream &parities, CoefficientStream &s1,
                    QuadStream &w1, ParityStream &h0, hls::stream<bool> &leads_positive) {
  constexpr uint32_t MAX_WORDS = MAX_N / 64;
  static uint64_t h[2][MAX_WORDS];
#pragma HLS array_partition variable = h type = complete dim = 1
  static int16_t quarters[3][MAX_QUADS];
#pragma HLS array_partition variable = quarters type = complete dim = 1

each_job:
  for (uint16_t job = 0; job != count; job++) {
#pragma HLS pipeline off
  keep_parities:
    for (uint8_t i = 0; i != 2 * bit_words(logn); i++) {
#pragma HLS pipeline II = 1
      h[(i & bit_words(logn)) != 0 ? 1 : 0][i & by_degree(logn, 3, 7, 15)] = parities.read();
    }
    bool is_zero = true;
    bool is_positive = false;
  gather:
    for (CountUp i(degree(logn)); i.any(); i.step()) {
#pragma HLS pipeline II = 1
      // A coefficient waits for at least a quarter of the polynomial.
#pragma HLS dependence variable = quarters type = inter dependent = true distance = 64
#pragma HLS dependence variable = quarters type = intra dependent = false
      const int32_t negated = -fits_signed<11>(int32_t{s1.read()});
      const int32_t w = 2 * negated + int32_t(bit_of(h[1][i.index() / 64], i.index()));
      is_positive |= is_zero && w > 0;
      is_zero &= w == 0;
      const int32_t tagged = 2 * w + int32_t(bit_of(h[0][i.index() / 64], i.index()));
      Quad quad = {};
      if (gather_quad(logn, i.index(), static_cast<int16_t>(tagged), quarters, quad)) {
        w1.write({int16_t(quad.a0 >> 1), int16_t(quad.a1 >> 1), int16_t(quad.a2 >> 1),
                  int16_t(quad.a3 >> 1)});
        h0.write((quad.a0 & 1) | (quad.a1 & 1) << 1 | (quad.a2 & 1) << 2 | (quad.a3 & 1) << 3);
      }
    }
    leads_positive.write(is_positive);
  }
}

} // namespace verifier
} // namespace hawk

#endif
