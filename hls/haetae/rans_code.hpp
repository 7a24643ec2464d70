// The two rANS codes of a signature, as rules from which an encoder and a decoder make their ROMs
// with common/twiddle_rom.hpp. They are for constants only.
//
// The high stream's symbol is a high part plus high_reach. The hint stream's is a hint modulo
// 2 hint_reach + 1.
#ifndef PQFPGA_HAETAE_RANS_CODE_HPP
#define PQFPGA_HAETAE_RANS_CODE_HPP

#include <stdint.h>

#include "haetae/params.hpp"
#include "haetae/tables.hpp"

namespace haetae {

enum class Code : uint8_t { HIGH, HINT };

constexpr uint32_t RANS_SLOT_BITS = 10;
constexpr uint32_t RANS_SLOTS = 1 << RANS_SLOT_BITS;
// Between symbols the state is from here up to 2^31. An encoder starts here, and a decoder ends.
constexpr uint32_t RANS_LOWEST_STATE = 1 << 23;

constexpr uint32_t symbols(uint32_t mode, Code code) {
  return 2 * (code == Code::HIGH ? high_reach(mode) : hint_reach(mode)) + 1;
}

// Zero beyond the last symbol.
constexpr uint32_t frequency(uint32_t mode, Code code, uint32_t symbol) {
  return symbol >= symbols(mode, code) ? 0
         : code == Code::HIGH          ? HIGH_FREQUENCIES[by_mode(mode, 0, 1, 2)][symbol]
                                       : HINT_FREQUENCIES[by_mode(mode, 0, 1, 2)][symbol];
}

constexpr uint32_t first_slot(uint32_t mode, Code code, uint32_t symbol) {
  uint32_t slots = 0;
  for (uint32_t earlier = 0; earlier < symbol; earlier++) {
    slots += frequency(mode, code, earlier);
  }
  return slots;
}

constexpr bool fills_the_slots(uint32_t mode) {
  return first_slot(mode, Code::HIGH, symbols(mode, Code::HIGH)) == RANS_SLOTS &&
         first_slot(mode, Code::HINT, symbols(mode, Code::HINT)) == RANS_SLOTS;
}
static_assert(fills_the_slots(2) && fills_the_slots(3) && fills_the_slots(5),
              "a table's sum is wrong");

} // namespace haetae

#endif
