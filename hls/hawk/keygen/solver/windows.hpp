// From big integers to wide numbers. A coefficient is read through a window of its highest words.
//
// Where the point lies in the window follows from the length of f and g, which is secret. So every
// word of the window is read, and a shifter puts it in its place.
#ifndef PQFPGA_HAWK_KEYGEN_SOLVER_WINDOWS_HPP
#define PQFPGA_HAWK_KEYGEN_SOLVER_WINDOWS_HPP

#include <stdint.h>

#include "common/registers.hpp"
#include "common/widths.hpp"
#include "hawk/keygen/solver/spectra.hpp"
#include "hawk/keygen/solver/wide.hpp"
#include "hawk/keygen/solver/words.hpp"

namespace hawk {
namespace solver {

// Of a pair of polynomials, one on each side of a memory.
struct Window {
  uint16_t base;    // the row of the first coefficient's lowest word in the window
  uint8_t top_word; // counted from there, and below 16
  uint8_t logm;
  uint8_t point; // so many of the window's bits follow it
  bool in_tower; // or else in `work`
  bool sheds;    // the numbers must do without their top word from now on
};

struct WindowSizes {
  uint8_t height; // the most bits beside the sign that a window has, modulo 256
  bool fit;       // false if a number needs a word that it sheds
};

// word 2^position, rounded down.
inline Wide placed(int32_t word, int32_t position) {
#pragma HLS inline
  const Wide raised = static_cast<Wide>(int64_t{word}) << wrap<6>(position);
  // Half the word, so that the distance is the position's complement and takes no adder.
  const uint32_t distance = position < -32 ? 31 : wrap<5>(~position);
  const Wide lowered = static_cast<Wide>(int64_t{word >> 1 >> distance});
  return position < 0 ? lowered : position < 64 ? raised : 0;
}

inline bool is_between_words(uint8_t point) {
#pragma HLS inline
  // 31 k is 32 (k - 1) + (32 - k), for k from 1 to 8.
  return point == 0 || point / 32 + point % 32 == WORD_BITS;
}

// Leaves the windows in `spectra`, a word of both sides a cycle, from the top word down.
inline WindowSizes read_windows(const Window &window, const Words &tower, const Words &work,
                                Spectra &spectra) {
#pragma HLS inline off
  const uint32_t logm = fits<4>(uint32_t{window.logm});
  const uint32_t top_word = fits<4>(uint32_t{window.top_word});
  const uint32_t slots = slots_of(logm);
  const uint32_t last = wrap<MAX_LOGN>(2 * slots - 1);
  const int32_t lowest_position = static_cast<int32_t>(WIDE_POINT) - window.point;
  // The reference implementation keeps one bit less then, which shows when a window wraps.
  const bool is_short = is_between_words(window.point);

  Wide sums[BANKS];
  clear_registers(sums);
  bool negative[BANKS];
  clear_registers(negative);
  WindowSizes sizes = {0, true};
  uint32_t i = 0;
  uint32_t word = top_word;
  bool opens = true;
  bool follows_top = false;
  bool running = true;

each_word:
  while (running) {
#pragma HLS pipeline II = 1
#pragma HLS loop_tripcount min = 2 max = 1024
    // Each part of a slot is stored once, and none is loaded.
#pragma HLS dependence variable = spectra type = inter dependent = false
    const bool closes = word == 0;
    const uint32_t row = (window.base + (word << logm | i)) % ROWS;
    const uint32_t slot = i & (slots - 1) & (FFT_MAX_SLOTS - 1);
    const bool is_imaginary = (i & slots) != 0;
    const uint32_t weight = WORD_BITS * word;
    const int32_t of_tower[SIDES] = {tower[0][row], tower[1][row]};
    const int32_t of_work[SIDES] = {work[0][row], work[1][row]};
    const int32_t first = window.in_tower ? of_tower[0] : of_work[0];
    const int32_t second = window.in_tower ? of_tower[1] : of_work[1];

    uint32_t unlike_sign = 0;
  each_bank:
    for (uint32_t bank = 0; bank < BANKS; bank++) {
#pragma HLS unroll
      const int32_t loaded = bank_of(bank == 1, slot) ? second : first;
      negative[bank] = opens ? loaded < 0 : negative[bank];
      unlike_sign |= static_cast<uint32_t>(negative[bank] ? ~loaded : loaded) & WORD_MASK;
      sums[bank] =
          (opens ? 0 : sums[bank]) | placed(loaded, lowest_position + static_cast<int32_t>(weight));
      const Wide sign = (is_short ? sums[bank] >> 62 : sums[bank] >> 63) << 63;
      const Wide value = sign | low_bits<63>(sums[bank]);
      if (closes && !is_imaginary) {
        spectra[bank][slot].re = value;
      }
      if (closes && is_imaginary) {
        spectra[bank][slot].im = value;
      }
    }

    const uint32_t length = bit_length(unlike_sign);
    const uint8_t height = static_cast<uint8_t>(unlike_sign == 0 ? 0 : weight + length);
    sizes.height = height > sizes.height ? height : sizes.height;
    const uint32_t shed_bits = opens ? WORD_MASK : follows_top ? 1U << (WORD_BITS - 1) : 0;
    sizes.fit &= !window.sheds || (unlike_sign & shed_bits) == 0;

    running = !closes || i != last;
    i = wrap<MAX_LOGN>(closes ? i + 1 : i);
    word = wrap<4>(closes ? top_word : word - 1);
    follows_top = opens;
    opens = closes;
  }
  return sizes;
}

} // namespace solver
} // namespace hawk

#endif
