// Exact products of 32-bit numbers, each from four DSP blocks.
//
// The products of the two high halves and of the two low halves do not overlap, so they need no
// adder. That takes a fifth fewer LUTs than wide_product, and the verifier has some forty.
#ifndef PQFPGA_HAWK_VERIFY_LONG_PRODUCTS_HPP
#define PQFPGA_HAWK_VERIFY_LONG_PRODUCTS_HPP

#include <stdint.h>

#include "common/widths.hpp"

namespace hawk {
namespace verifier {

inline int64_t outer_products(int32_t a, int32_t b) {
#pragma HLS inline
  return int64_t{a >> 16} * (b >> 16) * (int64_t{1} << 32) +
         int64_t{low_bits<16>(a)} * low_bits<16>(b);
}

inline int64_t cross_products(int32_t a, int32_t b) {
#pragma HLS inline
  return int64_t{a >> 16} * low_bits<16>(b) + int64_t{low_bits<16>(a)} * (b >> 16);
}

inline int64_t long_product(int32_t a, int32_t b) {
#pragma HLS inline
  return outer_products(a, b) + cross_products(a, b) * (1 << 16);
}

// a b + c d, where b and d are not both within 2^16 of -2^31.
inline int64_t sum_of_products(int32_t a, int32_t b, int32_t c, int32_t d) {
#pragma HLS inline
  return (outer_products(a, b) + outer_products(c, d)) +
         (cross_products(a, b) + cross_products(c, d)) * (1 << 16);
}

} // namespace verifier
} // namespace hawk

#endif
