// Polynomials travel in vectors, each behind a header that says how many it has. A header of none
// ends the stream.
#ifndef PQFPGA_COMMON_VECTORS_HPP
#define PQFPGA_COMMON_VECTORS_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/assertion.hpp"
#include "common/slices.hpp"
#include "common/widths.hpp"

namespace ring {

// Writes the header of a vector of at most 31 polynomials.
template <typename Slice> void start_vector(uint32_t polynomials, hls::stream<Slice> &out) {
#pragma HLS inline
  Slice header = {};
  set_coefficient(header, 0, static_cast<int32_t>(fits<5>(polynomials)));
  out.write(header);
}

template <typename Slice> void end_vectors(hls::stream<Slice> &out) {
#pragma HLS inline
  start_vector(0, out);
}

// A header travels as a slice. These two are for assertions: few pairs of data pass for one.
constexpr bool is_header(const Pair &pair) {
  return pair.even > 0 && pair.even < 32 && pair.odd == 0;
}
constexpr bool is_end(const Pair &pair) { return pair.even == 0 && pair.odd == 0; }

// For a reader that knows how many polynomials come.
template <typename Slice> void skip_header(hls::stream<Slice> &in) {
#pragma HLS inline
  const Pair header = pair_of(in.read(), 0);
  PQFPGA_ASSERT(is_header(header));
  static_cast<void>(header);
}

template <typename Slice> void skip_end(hls::stream<Slice> &in) {
#pragma HLS inline
  const Pair header = pair_of(in.read(), 0);
  PQFPGA_ASSERT(is_end(header));
  static_cast<void>(header);
}

// The polynomials behind the next header.
template <typename Slice> uint32_t read_header(hls::stream<Slice> &in) {
#pragma HLS inline
  return fits<5>(static_cast<uint32_t>(coefficient(in.read(), 0)));
}

// Passes a header on, and returns the slices behind it.
template <typename Slice> uint16_t relay_header(hls::stream<Slice> &in, hls::stream<Slice> &out) {
#pragma HLS inline
  const uint32_t polynomials = read_header(in);
  start_vector(polynomials, out);
  return static_cast<uint16_t>(polynomials * (N / Slice::WIDTH));
}

} // namespace ring

#endif
