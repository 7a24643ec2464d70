// Strict decoding of Golomb-Rice codes, a coefficient a cycle.
//
// A code is three planes: the signs, the low fields, and the runs. The words pass once. Those of
// the first two planes wait in RAM, where each coefficient's place is known beforehand. The runs
// are taken 16 bits at a time: none is longer, so every such *chunk* of a sound code has a one.
#ifndef PQFPGA_HAWK_VERIFY_RICE_DECODER_HPP
#define PQFPGA_HAWK_VERIFY_RICE_DECODER_HPP

#include <stdint.h>

#include "common/bit_fields.hpp"
#include "common/bus.hpp"
#include "common/widths.hpp"
#include "hawk/verify/quads.hpp"

namespace hawk {
namespace verifier {

struct RiceCode {
  uint32_t first_byte;
  uint32_t count;
  uint32_t low;         // the bits of a field, at most 10
  uint32_t plane_bytes; // count (1 + low) / 8, at least 32
  bool has_short_runs;  // below 8 zeros, and not 16
  bool is_last;         // then only zeros may follow it
};

// A key or a signature, and how much of it has been read.
struct Encoding {
  explicit Encoding(uint32_t bytes, uint32_t words)
      : tail_bytes(bytes % 8), words_after_next(static_cast<int16_t>(words - 1)) {}

  uint8_t tail_bytes;
  int16_t words_after_next;
  uint16_t next_word = 0; // it counts on when a code runs past the end
  uint16_t last_nonzero_byte = 0;
};

struct CodeEnd {
  uint16_t last_bit;
  bool is_sound;
};

// At least 14 bits from bit `place` on. `heads` has the first 16 bits of each word.
template <uint32_t WORDS>
uint32_t bits_at(uint32_t place, const uint64_t (&words)[WORDS], const uint16_t (&heads)[WORDS]) {
#pragma HLS inline
  const uint64_t word = words[place / 64 % WORDS];
  const uint64_t later = word >> 16 | uint64_t{heads[(place / 64 + 1) % WORDS]} << 48;
  const uint32_t window =
      uint32_t{word_quarter(later, place / 16)} << 16 | word_quarter(word, place / 16);
  return window >> (place & 12) >> (place & 3);
}

// The place of the only one in `bit`.
inline uint32_t place_of_one(uint32_t bit) {
#pragma HLS inline
  return ((bit & 0xff00) != 0 ? 8 : 0) | ((bit & 0xf0f0) != 0 ? 4 : 0) |
         ((bit & 0xcccc) != 0 ? 2 : 0) | ((bit & 0xaaaa) != 0 ? 1 : 0);
}

// To be called before the word is counted. What fills the last word is not part of the encoding.
inline void note_nonzero_bytes(uint64_t word, Encoding &encoding) {
#pragma HLS inline
  const bool is_cut = encoding.words_after_next == 0 && encoding.tail_bytes != 0;
  bool any = false;
  uint32_t last = 0;
each_byte:
  for (uint32_t i = 0; i < 8; i++) {
#pragma HLS unroll
    const bool counts = !is_cut || i < encoding.tail_bytes;
    const bool is_nonzero = counts && static_cast<uint8_t>(word >> 8 * i) != 0;
    last = is_nonzero ? i : last;
    any |= is_nonzero;
  }
  if (any) {
    encoding.last_nonzero_byte = wrap<12>(8 * encoding.next_word + last);
  }
}

// Gives `count` coefficients within the code's range, whatever the words are, and reads no more
// words than the encoding has. After the last code it has read them all. Two RAMs keep the words,
// since signs and fields are read side by side.
//
// The trips first load the two planes. Two more bring in a one just before the runs, so that the
// first run is like any other. The last trips read the padding.
template <uint32_t WORDS>
CodeEnd decode_rice(const RiceCode &code, Encoding &encoding, uint64_t (&signs)[WORDS],
                    uint64_t (&fields)[WORDS], uint16_t (&heads)[WORDS], WordStream &in,
                    CoefficientStream &out) {
#pragma HLS inline
  const uint32_t marked_byte = fits<12>(code.first_byte + (code.plane_bytes - 1));
  const bool shares_chunk = marked_byte % 2 == 0;
  int32_t loads_after_this = fits_signed<12>(int32_t(marked_byte / 8 - encoding.next_word));
  int32_t left_after_this = fits_signed<12>(int32_t(code.count - 1));
  bool was_loading = true;
  bool was_marking = true;
  uint32_t sign_place = wrap<15>(8 * code.first_byte);
  uint32_t field_place = wrap<15>(8 * code.first_byte + code.count);

  uint64_t word = 0;
  uint32_t chunk_place = marked_byte / 2; // of the chunk after next_chunk, which is in `word`
  uint16_t next_chunk = 0;
  uint16_t ones = 0; // those of the present chunk that have not ended a run yet
  bool is_spent = true;
  uint32_t last_one = 0;

  uint32_t end = 0; // two chunks beyond the last one
  bool ends_its_byte = false;
  bool runs_fit = true;

coefficients:
  while (left_after_this >= 0 || (code.is_last && encoding.words_after_next >= 0)) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
    // The planes' words are stored in order, a word a trip, and each is first needed more than four
    // trips later. A word that is stored after those only gives bits that are cut off.
#pragma HLS dependence variable = signs type = inter dependent = true distance = 4
#pragma HLS dependence variable = signs type = intra dependent = false
#pragma HLS dependence variable = fields type = inter dependent = true distance = 4
#pragma HLS dependence variable = fields type = intra dependent = false
#pragma HLS dependence variable = heads type = inter dependent = true distance = 4
#pragma HLS dependence variable = heads type = intra dependent = false
    const bool is_loading = loads_after_this >= 0;
    const bool is_marking = was_loading && !is_loading;
    const bool is_over = left_after_this < 0;
    const bool is_decoding = !was_loading && !was_marking && !is_over;
    loads_after_this = wrap_signed<12>(loads_after_this - 1);
    was_marking = was_loading;
    was_loading = is_loading;

    const bool is_new_chunk = is_spent;
    const uint16_t chunk = is_new_chunk ? next_chunk : ones;
    ones = static_cast<uint16_t>(chunk & (chunk - 1));
    is_spent = ones == 0;

    const bool ends_word = is_new_chunk && (chunk_place & 1) != 0 && (chunk_place & 2) != 0;
    if (is_new_chunk) {
      const uint16_t quarter = word_quarter(word, chunk_place);
      const uint16_t marked = shares_chunk ? (quarter & 0xff00) | 0x80 : 0x8000;
      next_chunk = is_loading ? 0 : is_marking ? marked : quarter;
    }
    chunk_place = is_new_chunk && !is_loading ? wrap<12>(chunk_place + 1) : chunk_place;
    if (is_loading || is_over || ends_word) {
      if (encoding.words_after_next >= 0) {
        word = in.read();
        signs[encoding.next_word % WORDS] = word;
        fields[encoding.next_word % WORDS] = word;
        heads[encoding.next_word % WORDS] = static_cast<uint16_t>(word);
        note_nonzero_bytes(word, encoding);
      }
      encoding.words_after_next = wrap_signed<11>(encoding.words_after_next - 1);
      encoding.next_word = wrap<10>(encoding.next_word + 1);
    }

    const uint32_t one = place_of_one(chunk ^ ones);
    const uint32_t run = wrap<5>(((is_new_chunk ? 16 : 0) | one) + ~last_one);
    last_one = one;
    if (is_decoding) {
      const uint32_t most = code.has_short_runs ? 7 : 15;
      runs_fit &= chunk != 0 && (run & ~most) == 0;
      end = chunk_place << 4 | one;
      ends_its_byte = (one & 8) != 0 ? is_spent : ones % 256 == 0;

      const uint32_t field = bits_at(field_place, fields, heads) & low_bits<10>(~(~0U << code.low));
      const uint32_t folded = fits<14>((run & most) << code.low | field);
      const uint32_t sign = word_quarter(signs[sign_place / 64 % WORDS], sign_place / 16);
      out.write(static_cast<int16_t>((sign >> sign_place % 16 & 1) != 0 ? ~folded : folded));
      sign_place = wrap<15>(sign_place + 1);
      field_place = wrap<15>(field_place + code.low);
      left_after_this = wrap_signed<12>(left_after_this - 1);
    }
  }

  // A code that runs past the end also has its last one beyond every byte that counts.
  const auto last_bit = static_cast<uint16_t>(end - 32);
  const bool is_padded = ends_its_byte && last_bit / 8 == encoding.last_nonzero_byte;
  return {last_bit, runs_fit && (is_padded || !code.is_last)};
}

} // namespace verifier
} // namespace hawk

#endif
