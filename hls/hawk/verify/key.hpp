// From a public key to the quads of q00 and q01.
#ifndef PQFPGA_HAWK_VERIFY_KEY_HPP
#define PQFPGA_HAWK_VERIFY_KEY_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/bus.hpp"
#include "common/widths.hpp"
#include "hawk/params.hpp"
#include "hawk/verify/quads.hpp"
#include "hawk/verify/rice_decoder.hpp"

namespace hawk {
namespace verifier {

constexpr uint32_t KEY_ROOM = 512;
static_assert(public_words(MAX_LOGN) <= KEY_ROOM, "a key must fit");

template <uint32_t LOGN> constexpr uint32_t Q00_PLANES = (1 + low_q00(LOGN)) * degree(LOGN) / 16;
template <uint32_t LOGN> constexpr uint32_t Q01_PLANES = (1 + low_q01(LOGN)) * degree(LOGN) / 8;

inline RiceCode code_of_key(uint32_t logn, bool is_q01, uint32_t first_byte) {
#pragma HLS inline
  const uint32_t planes = is_q01 ? by_degree(logn, Q01_PLANES<8>, Q01_PLANES<9>, Q01_PLANES<10>)
                                 : by_degree(logn, Q00_PLANES<8>, Q00_PLANES<9>, Q00_PLANES<10>);
  return {
      first_byte, is_q01 ? degree(logn) : step_count(logn), is_q01 ? low_q01(logn) : low_q00(logn),
      planes,     is_q01 && degree(logn) != MAX_N,          is_q01};
}

//   in   words          `keys` public keys, up to a word a cycle
//   out  coefficients   for each, one a cycle: half of q00; its extra bits; q01
//   out  decodes        one for each key
inline void decode_keys(uint32_t logn, uint16_t keys, WordStream &words,
                        CoefficientStream &coefficients, hls::stream<bool> &decodes) {
  static uint64_t signs[KEY_ROOM];
#pragma HLS bind_storage variable = signs type = ram_s2p
  static uint64_t fields[KEY_ROOM];
#pragma HLS bind_storage variable = fields type = ram_s2p
  static uint16_t heads[KEY_ROOM];

each_key:
  for (uint16_t number = 0; number != keys; number++) {
#pragma HLS pipeline off
    Encoding key(public_key_bytes(logn), public_words(logn));
    uint32_t first_byte = 0;
    bool is_sound = true;
  each_code:
    for (uint8_t code = 0; code != 2; code++) {
#pragma HLS pipeline off
      const bool is_q01 = code % 2 != 0;
      const CodeEnd end = decode_rice(code_of_key(logn, is_q01, first_byte), key, signs, fields,
                                      heads, words, coefficients);
      is_sound &= end.is_sound;
      if (!is_q01) {
        const uint32_t after = bits_at(end.last_bit + 1U, fields, heads);
        const uint32_t last_extra = end.last_bit + constant_rest_bits(logn);
        const uint32_t alignment = by_degree(logn, after >> 7, after >> 7, after >> 6);
        is_sound &= (alignment & 0x7fU >> last_extra % 8) == 0;
        first_byte = fits<11>(last_extra / 8 + 1);
        coefficients.write(static_cast<int16_t>(after & by_degree(logn, 127, 127, 63)));
      }
    }
    decodes.write(is_sound);
  }
}

//   in   coefficients   those of decode_keys
//   out  half_q00       half of q00 and its extra bits, one a cycle
//   out  q01            n/4 quads for each key, during its last quarter
inline void gather_q01(uint32_t logn, uint16_t keys, CoefficientStream &coefficients,
                       CoefficientStream &half_q00, QuadStream &q01) {
  static int16_t quarters[3][MAX_QUADS];
#pragma HLS array_partition variable = quarters type = complete dim = 1

each_key:
  for (uint16_t number = 0; number != keys; number++) {
#pragma HLS pipeline off
  pass_q00:
    for (uint16_t i = 0; i != (step_count(logn) | 1); i++) {
#pragma HLS pipeline II = 1
      half_q00.write(coefficients.read());
    }
  gather:
    for (CountUp i(degree(logn)); i.any(); i.step()) {
#pragma HLS pipeline II = 1
      // A coefficient waits for at least a quarter of the polynomial.
#pragma HLS dependence variable = quarters type = inter dependent = true distance = 64
#pragma HLS dependence variable = quarters type = intra dependent = false
      Quad quad = {};
      if (gather_quad(logn, i.index(), coefficients.read(), quarters, quad)) {
        q01.write(quad);
      }
    }
  }
}

// In q00[0] as unfold_q00 gives it: the key's is not in [0, 2^15), and the other bits are void.
constexpr uint16_t CONSTANT_OUT_OF_RANGE = 0x8000;

// q00[n/2] is zero, and q00[n - i] is -q00[i].
//   in   half_q00    that of gather_q01
//   out  constants   q00[0] of each key
//   out  q00         n/4 quads for each key, one in 2 cycles
inline void unfold_q00(uint32_t logn, uint16_t keys, CoefficientStream &half_q00,
                       hls::stream<uint16_t> &constants, QuadStream &q00) {
  static int16_t half[MAX_N / 2];

each_key:
  for (uint16_t number = 0; number != keys; number++) {
#pragma HLS pipeline off
  keep:
    for (CountUp i(step_count(logn)); i.any(); i.step()) {
#pragma HLS pipeline II = 1
      half[i.index() % (MAX_N / 2)] = half_q00.read();
    }
    // The code holds -2^16 to 2^16 - 1, so bit 16 is the sign.
    const uint32_t top = static_cast<uint16_t>(half[0]);
    const uint32_t joined =
        by_degree(logn, top << 7, top << 7, top << 6) | low_bits<7>(half_q00.read());
    const auto constant = static_cast<int16_t>(low_bits<15>(joined));
    constants.write(constant | ((joined >> 15 & 3) != 0 ? CONSTANT_OUT_OF_RANGE : 0));
  unfold:
    for (CountUp i(quad_count(logn)); i.any(); i.step()) {
#pragma HLS pipeline II = 2
      const uint32_t j = i.index() % MAX_QUADS;
      const uint32_t mirrored = wrap<9>(quad_count(logn) - j);
      const int16_t first = half[j];
      const int16_t third = half[wrap<9>(quad_count(logn) | mirrored)];
      const Quad quad = {j == 0 ? constant : first, half[wrap<9>(quad_count(logn) | j)],
                         static_cast<int16_t>(j == 0 ? 0 : -fits_signed<11>(int32_t{third})),
                         static_cast<int16_t>(-fits_signed<11>(int32_t{half[mirrored]}))};
      q00.write(quad);
    }
  }
}

} // namespace verifier
} // namespace hawk

#endif
