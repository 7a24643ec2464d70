// A small ROM of an NTT's twiddle factors, which the compiler computes by a rule.
#ifndef PQFPGA_COMMON_TWIDDLE_ROM_HPP
#define PQFPGA_COMMON_TWIDDLE_ROM_HPP

#include <stdint.h>

constexpr uint32_t reverse_bits(uint32_t value, uint32_t bits) {
  return bits == 0 ? 0 : (value & 1) << (bits - 1) | reverse_bits(value >> 1, bits - 1);
}

// A ROM of Rule::entry(0) to Rule::entry(SIZE - 1), SIZE being a power of two. The list of indices
// doubles until it is complete, which leaves a plain initialised array for the synthesiser.
template <typename Rule, uint32_t SIZE, uint32_t... INDEX>
struct TwiddleList : TwiddleList<Rule, SIZE / 2, INDEX..., (sizeof...(INDEX) + INDEX)...> {};

template <typename Rule, uint32_t... INDEX> struct TwiddleList<Rule, 1, INDEX...> {
  using Entry = decltype(Rule::entry(0));
  static constexpr uint32_t SIZE = sizeof...(INDEX);

  // Above 64 entries, a ROM takes several LUTs a bit.
  static Entry read(uint32_t index) {
#pragma HLS inline
    return SIZE > 64 ? from_block_ram(index % SIZE) : from_luts(index % SIZE);
  }

  static Entry from_block_ram(uint32_t index) {
#pragma HLS inline
    static constexpr Entry twiddles[SIZE] = {Rule::entry(INDEX)...};
#pragma HLS bind_storage variable = twiddles type = rom_1p impl = bram
    return twiddles[index];
  }

  static Entry from_luts(uint32_t index) {
#pragma HLS inline
    static constexpr Entry twiddles[SIZE] = {Rule::entry(INDEX)...};
    return twiddles[index];
  }
};

template <typename Rule, uint32_t SIZE> using TwiddleRom = TwiddleList<Rule, SIZE, 0>;

#endif
