// The two rANS encoders of a signature, which run side by side.
#ifndef PQFPGA_HAETAE_SIGN_ENCODER_HPP
#define PQFPGA_HAETAE_SIGN_ENCODER_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/countdown.hpp"
#include "common/twiddle_rom.hpp"
#include "common/wide_product.hpp"
#include "common/widths.hpp"
#include "haetae/params.hpp"
#include "haetae/rans_code.hpp"

namespace haetae {

constexpr uint32_t HIGH_SYMBOL_BITS = 5;
constexpr uint32_t HINT_SYMBOL_BITS = 6;

// Eight of each stream, the last one in the top bits.
struct Symbols {
  uint64_t highs;
  uint64_t hints;
};

using SymbolStream = hls::stream<Symbols>;

// A symbol beyond the alphabet has all the slots, and so changes nothing. Such hints make their
// stream as long as the other.
constexpr uint64_t NO_HINTS = (uint64_t{1} << 8 * HINT_SYMBOL_BITS) - 1;

// A symbol's frequency f, its first slot, and ceil(2^41 / f). The index is the symbol, and above it
// the mode modulo 4.
template <Code CODE> struct SymbolTable {
  static constexpr uint32_t SYMBOL_BITS = CODE == Code::HIGH ? HIGH_SYMBOL_BITS : HINT_SYMBOL_BITS;
  static constexpr uint32_t SIZE = 4 << SYMBOL_BITS;

  static constexpr uint64_t entry(uint32_t index) {
    const uint32_t mode = index >> SYMBOL_BITS == 1 ? 5 : index >> SYMBOL_BITS;
    const uint32_t symbol = index % (1 << SYMBOL_BITS);
    const bool exists = symbol < symbols(mode, CODE);
    const uint64_t f = exists ? frequency(mode, CODE, symbol) : RANS_SLOTS;
    const uint64_t first = exists ? first_slot(mode, CODE, symbol) : 0;
    return ((uint64_t{1} << 41) + f - 1) / f << 21 | first << 11 | f;
  }
};

// A stream's bytes are made from its end, and kept four to a word. A stream that is too long for
// these words does not fit a signature.
constexpr uint32_t STREAM_WORDS = 256;
using StreamWords = uint32_t[STREAM_WORDS];
constexpr uint32_t STATE_BYTES = 4;

// The state's top comes round through a product of 4 cycles and an addition. Its slot comes a cycle
// later, and goes round through a product of 3.
constexpr uint32_t SYMBOL_CYCLES = 5;

template <Code CODE> class Encoder {
public:
  void put(uint32_t mode, uint32_t symbol, StreamWords &words) {
#pragma HLS inline
    using Table = SymbolTable<CODE>;
    const uint64_t entry =
        TwiddleRom<Table, Table::SIZE>::read(mode % 4 << Table::SYMBOL_BITS | symbol);
    const uint32_t f = low_bits<11>(static_cast<uint32_t>(entry));
    const uint32_t first = low_bits<RANS_SLOT_BITS>(static_cast<uint32_t>(entry >> 11));
    const uint64_t inverse = fits<42>(entry >> 21);

    // The state over f, with 20 fractional bits. Each term is too large by less than 2^-10, and a
    // symbol's f is below 2^9, so the whole part is exact. Shedding bytes only shifts it.
    const uint64_t of_top = wide_product(uint64_t{top_}, inverse) >> 11;
    const uint64_t of_slot = slot_ * ((inverse >> 21) + 1);
    const uint32_t whole = static_cast<uint32_t>((of_top + of_slot) >> 20);
    const bool sheds_one = top_ >> 11 >= f;
    const bool sheds_two = top_ >> 19 >= f;
    const uint32_t quotient = fits<21>(sheds_two ? whole >> 16 : sheds_one ? whole >> 8 : whole);
    const uint32_t before = state();
    const uint32_t shed = sheds_two ? before >> 16 : sheds_one ? before >> 8 : before;
    top_ = quotient;
    slot_ = plus_product(first + shed, quotient, 0 - f);

    const uint64_t with_one = pending_ << 8 | low_bits<8>(before);
    const uint64_t with_two = with_one << 8 | low_bits<8>(before >> 8);
    pending_ = wrap<40>(sheds_two ? with_two : sheds_one ? with_one : pending_);
    const uint32_t bytes = fits<12>(bytes_ + (sheds_two ? 2 : sheds_one ? 1 : 0));
    if (bytes / 4 % 2 != bytes_ / 4 % 2) {
      words[bytes_ / 4 % STREAM_WORDS] =
          static_cast<uint32_t>(bytes % 2 == 0 ? pending_ : pending_ >> 8);
    }
    bytes_ = bytes;
  }

  // Keeps the bytes that fill no word, and after them the state. Returns the stream's length.
  uint32_t finish(StreamWords &words) const {
#pragma HLS inline
    const uint32_t wanted = ~(~0U << 8 * (bytes_ % 4));
    words[bytes_ / 4 % STREAM_WORDS] = static_cast<uint32_t>(pending_) & wanted;
    words[(bytes_ / 4 + 1) % STREAM_WORDS] = state();
    return bytes_ + STATE_BYTES;
  }

private:
  uint32_t state() const { return top_ << RANS_SLOT_BITS | slot_; }

  // base + late * early modulo 2^10, by digits of base 4. That is faster than a DSP block.
  static uint32_t plus_product(uint32_t base, uint32_t late, uint32_t early) {
#pragma HLS inline
    uint32_t terms[RANS_SLOT_BITS / 2];
#pragma HLS array_partition variable = terms type = complete
    const uint32_t thrice = early + 2 * early;
  each_digit:
    for (uint32_t i = 0; i < RANS_SLOT_BITS / 2; i++) {
#pragma HLS unroll
      const bool is_odd = (late >> 2 * i & 1) != 0;
      const uint32_t term =
          (late >> 2 * i & 2) != 0 ? (is_odd ? thrice : 2 * early) : (is_odd ? early : 0);
      terms[i] = term << 2 * i;
    }
    return wrap<RANS_SLOT_BITS>(((base + terms[0]) + (terms[1] + terms[2])) +
                                (terms[3] + terms[4]));
  }

  uint32_t top_ = RANS_LOWEST_STATE >> RANS_SLOT_BITS;
  uint32_t slot_ = 0;
  uint64_t pending_ = 0; // its low bytes_ % 4 bytes are not in a word yet
  uint32_t bytes_ = 0;
};

struct Lengths {
  uint32_t high;
  uint32_t hint;
};

// Takes low_words of symbols, one of each stream every SYMBOL_CYCLES.
inline Lengths encode_symbols(uint32_t mode, SymbolStream &in, StreamWords &high_words,
                              StreamWords &hint_words) {
#pragma HLS inline
  Encoder<Code::HIGH> high;
  Encoder<Code::HINT> hint;
  Symbols eight = {0, 0};
  uint8_t step = 0;
encode_symbols:
  for (Countdown left(columns(mode) * N); left.any(); left.step()) {
#pragma HLS pipeline II = SYMBOL_CYCLES
    eight = {eight.highs << HIGH_SYMBOL_BITS, eight.hints << HINT_SYMBOL_BITS};
    if (step == 0) {
      eight = in.read();
    }
    step = (step + 1) % 8;
    high.put(mode, low_bits<HIGH_SYMBOL_BITS>(eight.highs >> 7 * HIGH_SYMBOL_BITS), high_words);
    hint.put(mode, low_bits<HINT_SYMBOL_BITS>(eight.hints >> 7 * HINT_SYMBOL_BITS), hint_words);
  }
  return {high.finish(high_words), hint.finish(hint_words)};
}

inline bool fit_a_signature(uint32_t mode, const Lengths &lengths) {
#pragma HLS inline
  // A length below its base wraps to a large number.
  return wrap<13>(lengths.high - high_base(mode)) < 256 &&
         wrap<13>(lengths.hint - hint_base(mode)) < 256 &&
         lengths.high + lengths.hint <= stream_room(mode);
}

// Up to four bytes of the end of a signature.
struct Piece {
  uint32_t bits;
  uint8_t bytes;
  bool is_last;
};

using PieceStream = hls::stream<Piece>;

// Gives the length bytes and both streams of a signature that fits, a piece a cycle.
inline void send_streams(uint32_t mode, const Lengths &lengths, const StreamWords &high_words,
                         const StreamWords &hint_words, PieceStream &out) {
#pragma HLS inline
  const uint32_t fields =
      wrap<8>(lengths.high - high_base(mode)) | wrap<8>(lengths.hint - hint_base(mode)) << 8;
  out.write({fields, 2, false});
each_stream:
  for (uint8_t is_hint = 0; is_hint != 2; is_hint++) {
#pragma HLS pipeline off
    const uint32_t length = fits<10>(is_hint != 0 ? lengths.hint : lengths.high);
    const int16_t first = static_cast<int16_t>(length / 4);
  each_piece:
    for (int16_t i = first; i >= 0; i--) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
      const uint32_t of_high = high_words[wrap<8>(i)];
      const uint32_t of_hint = hint_words[wrap<8>(i)];
      out.write({is_hint != 0 ? of_hint : of_high,
                 static_cast<uint8_t>(i == first - 1 ? length % 4 : 4), is_hint != 0 && i == 0});
    }
  }
}

} // namespace haetae

#endif
