// The encodings of both keys, from the solver's memory to `text`.
#ifndef PQFPGA_HAWK_KEYGEN_KEY_PAIR_HPP
#define PQFPGA_HAWK_KEYGEN_KEY_PAIR_HPP

#include <stdint.h>

#include "common/declassify.hpp"
#include "common/low_bits_first.hpp"
#include "common/widths.hpp"
#include "hawk/keygen/solver/words.hpp"
#include "hawk/keygen/text.hpp"
#include "hawk/params.hpp"
#include "hawk/rice_encoder.hpp"

namespace hawk {

// The parts of a public key, in order. Only the first half of q00 is stored, since it is its own
// adjoint, and its constant term is cut in two.
enum KeyPart : uint8_t {
  Q00_SIGNS,
  Q00_LOW_FIELDS,
  Q00_RUNS,
  Q00_CONSTANT_REST,
  ALIGNMENT,
  Q01_SIGNS,
  Q01_LOW_FIELDS,
  Q01_RUNS,
  LAST_WORD, // no bits: it only stores those that the last run carried over
  KEY_PARTS,
};

struct KeyField {
  uint16_t bits;
  uint8_t width;
};

// What coefficient i gives to a part. `to_byte_end` is the width of the alignment.
inline KeyField key_field(uint32_t logn, uint32_t part, uint32_t i, int16_t coefficient,
                          uint32_t to_byte_end) {
#pragma HLS inline
  const bool of_q00 = part < Q01_SIGNS;
  const uint32_t rest_bits = fits<3>(constant_rest_bits(logn));
  const uint32_t low = of_q00 ? low_q00(logn) : low_q01(logn);
  const RiceCode code = rice_code(
      static_cast<int16_t>(of_q00 && i == 0 ? coefficient >> rest_bits : coefficient), low);
  // Declassified: the runs are part of a public key, or of a candidate that is discarded.
  const uint32_t run = fits<4>(declassified(code.run));

  const bool is_sign = part == Q00_SIGNS || part == Q01_SIGNS;
  const bool is_low = part == Q00_LOW_FIELDS || part == Q01_LOW_FIELDS;
  const bool is_run = part == Q00_RUNS || part == Q01_RUNS;
  const bool is_rest = part == Q00_CONSTANT_REST;
  const uint32_t rest = static_cast<uint32_t>(coefficient) & ~(~0U << rest_bits);
  const uint32_t bits = (is_sign && code.negative ? 1 : 0) | (is_low ? code.low_field : 0) |
                        (is_run ? 1U << run : 0) | (is_rest ? rest : 0);
  const uint32_t fixed_width = is_sign             ? 1
                               : is_low            ? low
                               : is_rest           ? rest_bits
                               : part == ALIGNMENT ? to_byte_end
                                                   : 0;
  return {static_cast<uint16_t>(bits), static_cast<uint8_t>(is_run ? run + 1 : fixed_width)};
}

// A field a cycle. q00 and q01 are within their bounds. False if the key is too long.
inline bool encode_public_key(uint32_t logn, const ntru::Words &work, Text &text) {
#pragma HLS inline off
clear_key:
  for (uint32_t i = 0; i < public_words(logn); i++) {
#pragma HLS pipeline II = 1
    text[KEYS_PLACE + i] = 0;
  }
  BitWriter writer;
  uint16_t length = 0; // in bits: no coefficient takes more than 27
each_part:
  for (uint32_t part = 0; part < KEY_PARTS; part++) {
#pragma HLS pipeline off
    const bool is_single = part == Q00_CONSTANT_REST || part == ALIGNMENT || part == LAST_WORD;
    const uint32_t fields = is_single ? 1 : part < Q01_SIGNS ? degree(logn) / 2 : degree(logn);
    const uint32_t to_byte_end = wrap<3>(0U - length);
  each_field:
    for (uint32_t i = 0; i < fields; i++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
      const int32_t of_q01 = work[0][solver::GRAM_REGION + i];
      const int32_t of_q00 = work[1][solver::GRAM_REGION + i];
      const int16_t coefficient = static_cast<int16_t>(part < Q01_SIGNS ? of_q00 : of_q01);
      const KeyField field = key_field(logn, part, i, coefficient, to_byte_end);
      // A word is stored again with each field. A key that is too long stays within the region.
      uint64_t word = 0;
      writer.put(field.bits, fits<5>(field.width), word);
      text[KEYS_PLACE + length / 64 % DRAWN_WORDS] = word;
      length += field.width;
    }
  }
  return length <= 8 * public_key_bytes(logn);
}

// All but its last part, which is the hash of the public key.
inline void encode_secret_key(uint32_t logn, uint16_t unit_place, const ntru::Words &work,
                              Text &text) {
#pragma HLS inline off
copy_kgseed:
  for (uint32_t i = 0; i < kgseed_words(logn); i++) {
#pragma HLS pipeline II = 1
    // No unit lies among the keys.
#pragma HLS dependence variable = text type = inter dependent = false
    text[kgseed_place(logn) + i] = text[(unit_place + i) % TEXT_WORDS];
  }
  const uint32_t n = degree(logn);
  uint64_t parities = 0;
each_parity:
  for (uint32_t i = 0; i < 2 * n; i++) {
#pragma HLS pipeline II = 1
    const int32_t of_big_f = work[0][solver::EVEN_REGION + (i & (n - 1))];
    const int32_t of_big_g = work[1][solver::EVEN_REGION + (i & (n - 1))];
    parities = parities >> 1 | static_cast<uint64_t>((i & n) != 0 ? of_big_g : of_big_f) << 63;
    // The last of a word's 64 stores is the whole word.
    text[parities_place(logn) + i / 64] = parities;
  }
}

} // namespace hawk

#endif
