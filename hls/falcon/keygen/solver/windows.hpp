// From big integers to reals. A coefficient is read through a window of its highest words.
//
// Falcon adds the words of the window's magnitude as doubles, from the lowest up, and each addition
// rounds. The result is not always the nearest double, so every rounding is repeated here. That is
// done on integers, where it takes one cycle and not an adder's eight.
#ifndef PQFPGA_FALCON_KEYGEN_SOLVER_WINDOWS_HPP
#define PQFPGA_FALCON_KEYGEN_SOLVER_WINDOWS_HPP

#include <stdint.h>

#include "common/widths.hpp"
#include "falcon/keygen/solver/spectra.hpp"
#include "falcon/keygen/solver/words.hpp"
#include "fft/real_fixed.hpp"

namespace falcon {
namespace solver {

constexpr uint32_t WINDOW_WORDS = 10;

inline uint32_t words_below_window(uint32_t words) {
#pragma HLS inline
  return words > WINDOW_WORDS ? fits<9>(words - WINDOW_WORDS) : 0;
}

// The rounded sum of one window's words so far.
class WindowSum {
public:
  Real value() const {
#pragma HLS inline
    return real_from_bits(magnitude_ | uint64_t{negative_ ? 1U : 0U} << 63);
  }

  // A window's top word comes first and `opens` it, which only takes its sign. Then come all its
  // words from the lowest, each worth 2^weight.
  void take(int32_t word, bool opens, uint32_t weight) {
#pragma HLS inline
    const uint32_t bits = static_cast<uint32_t>(word);
    const uint32_t digit = opens ? 0 : (negative_ ? ~bits + (borrows_ ? 0 : 1) : bits) & WORD_MASK;
    negative_ = opens ? word < 0 : negative_;
    borrows_ = !opens && (borrows_ || word != 0);

    // The digit's bits displace as many of the fraction's. Round to nearest, and a tie to even.
    // All that the digit alone decides is made first, to keep the fraction's recurrence short.
    const uint32_t length = bit_length(digit);
    const uint32_t dropped = ~(~0U << length);
    const uint32_t half = (1U << length) >> 1;
    const uint64_t kept = opens ? 0 : ~uint64_t{dropped};
    const uint32_t carried = opens ? 0 : digit + 1;
    const uint32_t beyond = tail_ | (sticky_ ? 1 : 0);
    const bool ties = (((fraction_ & dropped) ^ half) | beyond) == 0;
    const uint64_t raised = fraction_ + half;
    const uint64_t whole = (raised >> FRACTION_BITS & 1) != 0 ? carried : digit;
    const uint64_t fraction =
        low_bits<FRACTION_BITS>(raised & kept & ~uint64_t{ties ? 2 * half : 0});

    const uint64_t magnitude = packed(whole, fraction, length, weight);
    magnitude_ = opens ? 0 : length != 0 ? magnitude : magnitude_;
    fraction_ = whole << LOW_BITS | fraction >> WORD_BITS;
    tail_ = static_cast<uint32_t>(fraction) & WORD_MASK;
    sticky_ = !opens && length == 0 && beyond != 0;
  }

private:
  static constexpr uint32_t FRACTION_BITS = REAL_MANTISSA_BITS + 1;
  static constexpr uint32_t LOW_BITS = FRACTION_BITS - WORD_BITS;

  // The bits of whole.fraction times 2^weight. `whole` has `length` bits, or is 2^length.
  static uint64_t packed(uint64_t whole, uint64_t fraction, uint32_t length, uint32_t weight) {
#pragma HLS inline
    const uint64_t high = wrap<32>((whole << WORD_BITS | fraction >> LOW_BITS) >> length);
    const uint64_t significand = high << LOW_BITS | low_bits<LOW_BITS>(fraction >> length);
    const uint64_t exponent =
        (REAL_EXPONENT_BIAS - 2 + weight + length) + (significand >> REAL_MANTISSA_BITS);
    return wrap<11>(exponent) << REAL_MANTISSA_BITS | low_bits<REAL_MANTISSA_BITS>(significand);
  }

  // The sum over the next word's worth, which is at most 1: its first bits, the 31 after those, and
  // whether any later one is set.
  uint64_t fraction_ = 0;
  uint32_t tail_ = 0;
  bool sticky_ = false;
  uint64_t magnitude_ = 0; // the sum again, as a real's bits
  bool negative_ = false;
  bool borrows_ = false; // whether a word so far was not zero
};

// A pair of polynomials (A, B), one on each side of a memory.
struct Operand {
  uint16_t base;
  uint16_t words;
  uint8_t logm;
  bool in_tower; // or else in `work`
  bool single;   // B is taken to be zero
  bool turned;   // it is read as (-B, A)
};

// Leaves the operand's coefficients in `spectra`, a slot of both sides in a cycle for each word of
// the window and one more.
inline void convert_windows(const Operand &operand, const Words &tower, const Words &work,
                            Spectra &spectra) {
#pragma HLS inline
  constexpr uint32_t PARTS = 2; // real and imaginary
  WindowSum sums[BANKS][PARTS];
#pragma HLS array_partition variable = sums type = complete dim = 0
  const uint32_t logm = fits<4>(uint32_t{operand.logm});
  const uint32_t slots = slots_of(logm);
  const uint32_t last_slot = wrap<FFT_MAX_LAYERS>(slots - 1);
  const uint32_t skipped = words_below_window(operand.words);
  const uint32_t top_word = fits<9>(operand.words - 1U);
  uint32_t word = top_word;
  uint32_t weight = 0;
  uint32_t slot = 0;
  bool opens = true;
  bool running = true;

convert_loop:
  while (running) {
#pragma HLS pipeline II = 1
#pragma HLS loop_tripcount min = 11 max = 1024
    // Each slot is stored once, and none is loaded.
#pragma HLS dependence variable = spectra type = inter dependent = false
    const bool closes = !opens && word == top_word;
    int32_t loaded[SIDES][PARTS];
#pragma HLS array_partition variable = loaded type = complete dim = 0
  load_loop:
    for (uint32_t i = 0; i < SIDES * PARTS; i++) {
#pragma HLS unroll
      const uint32_t row = operand.base + (word << logm | (i % PARTS == 1 ? slots : 0) | slot);
      const int32_t of_tower = tower[i / PARTS][row % ROWS];
      const int32_t of_work = work[i / PARTS][row % ROWS];
      loaded[i / PARTS][i % PARTS] = operand.in_tower ? of_tower : of_work;
    }
  bank_loop:
    for (uint32_t bank = 0; bank < BANKS; bank++) {
#pragma HLS unroll
      const bool takes_b = bank_of(operand.turned, slot) != (bank == 1);
    part_loop:
      for (uint32_t part = 0; part < PARTS; part++) {
#pragma HLS unroll
        const int32_t of_a = loaded[0][part];
        const int32_t of_b = loaded[1][part];
        sums[bank][part].take(!takes_b ? of_a : operand.single ? 0 : of_b, opens, weight);
      }
      const Complex value = {sums[bank][0].value(), sums[bank][1].value()};
      if (closes) {
        spectra[bank][slot] = choose(takes_b && operand.turned, -value, value);
      }
    }
    running = !closes || slot != last_slot;
    slot = wrap<FFT_MAX_LAYERS>(closes ? slot + 1 : slot);
    word = opens ? skipped : closes ? top_word : fits<9>(word + 1);
    weight = opens ? 0 : fits<9>(weight + WORD_BITS);
    opens = closes;
  }
}

} // namespace solver
} // namespace falcon

#endif
