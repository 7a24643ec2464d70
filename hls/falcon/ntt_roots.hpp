// The NTT's twiddle factors, computed by the compiler: one small ROM for each stage.
//
// Root k is psi^rev(k), where psi has order 2048 modulo q and rev reverses 10 bits. A layer of m
// blocks uses roots m to 2m - 1, so the same roots serve both degrees.
#ifndef PQFPGA_FALCON_NTT_ROOTS_HPP
#define PQFPGA_FALCON_NTT_ROOTS_HPP

#include <stdint.h>

#include "common/twiddle_rom.hpp"
#include "falcon/modq.hpp"
#include "falcon/params.hpp"

namespace falcon {

constexpr int32_t NTT_PSI = 7;
static_assert(modq_power(NTT_PSI, MAX_N) == Q - 1, "psi must be a root of x^1024 + 1");

// The constant that makes modq_mul9 multiply by x. It is centred, to keep products small.
constexpr int16_t mul9_constant(int32_t x) {
  return static_cast<int16_t>((x * modq_inverse(9) + Q / 2) % Q - Q / 2);
}

constexpr int32_t ntt_root(uint32_t k) { return modq_power(NTT_PSI, reverse_bits(k, MAX_LOGN)); }

constexpr int32_t ntt_inverse_root(uint32_t k) {
  return modq_power(NTT_PSI, 2 * MAX_N - reverse_bits(k, MAX_LOGN));
}

} // namespace falcon

#endif
