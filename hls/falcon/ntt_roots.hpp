// The NTT's twiddle factors, computed by the compiler: one small ROM for each stage.
//
// Root k is psi^rev(k), where psi has order 2048 modulo q and rev reverses 10 bits. A layer of m
// blocks uses roots m to 2m - 1, so the same roots serve both degrees.
#ifndef PQFPGA_FALCON_NTT_ROOTS_HPP
#define PQFPGA_FALCON_NTT_ROOTS_HPP

#include <stdint.h>

#include "falcon/modq.hpp"
#include "falcon/params.hpp"

namespace falcon {

constexpr int32_t NTT_PSI = 7;
static_assert(modq_power(NTT_PSI, MAX_N) == Q - 1, "psi must be a root of x^1024 + 1");

constexpr uint32_t reverse_bits(uint32_t value, uint32_t bits) {
  return bits == 0 ? 0 : (value & 1) << (bits - 1) | reverse_bits(value >> 1, bits - 1);
}

// The constant that makes modq_mul9 multiply by x. It is centred, to keep products small.
constexpr int16_t mul9_constant(int32_t x) {
  return static_cast<int16_t>((x * modq_inverse(9) + Q / 2) % Q - Q / 2);
}

constexpr int32_t ntt_root(uint32_t k) { return modq_power(NTT_PSI, reverse_bits(k, MAX_LOGN)); }

constexpr int32_t ntt_inverse_root(uint32_t k) {
  return modq_power(NTT_PSI, 2 * MAX_N - reverse_bits(k, MAX_LOGN));
}

// A ROM of Rule::entry(0) to Rule::entry(SIZE - 1), SIZE being a power of two. The list of indices
// doubles until it is complete, which leaves a plain initialised array for the synthesiser.
template <typename Rule, uint32_t SIZE, uint32_t... INDEX>
struct TwiddleList : TwiddleList<Rule, SIZE / 2, INDEX..., (sizeof...(INDEX) + INDEX)...> {};

template <typename Rule, uint32_t... INDEX> struct TwiddleList<Rule, 1, INDEX...> {
  static constexpr uint32_t SIZE = sizeof...(INDEX);

  // Above 64 entries, a ROM takes several LUTs a bit.
  static int16_t read(uint32_t index) {
#pragma HLS inline
    return SIZE > 64 ? from_block_ram(index % SIZE) : from_luts(index % SIZE);
  }

  static int16_t from_block_ram(uint32_t index) {
#pragma HLS inline
    static constexpr int16_t twiddles[SIZE] = {Rule::entry(INDEX)...};
#pragma HLS bind_storage variable = twiddles type = rom_1p impl = bram
    return twiddles[index];
  }

  static int16_t from_luts(uint32_t index) {
#pragma HLS inline
    static constexpr int16_t twiddles[SIZE] = {Rule::entry(INDEX)...};
    return twiddles[index];
  }
};

template <typename Rule, uint32_t SIZE> using TwiddleRom = TwiddleList<Rule, SIZE, 0>;

} // namespace falcon

#endif
