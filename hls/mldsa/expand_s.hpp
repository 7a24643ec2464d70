// ExpandS (FIPS 204, algorithms 31 and 33). As appendix C advises, a polynomial ends by chance and
// not at a bound.
//
// A quota inside the sponge counts the half-bytes that will be accepted, and marks the last word.
// The sampler behind it takes four a cycle, up to that mark.
#ifndef PQFPGA_MLDSA_EXPAND_S_HPP
#define PQFPGA_MLDSA_EXPAND_S_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/bus.hpp"
#include "common/declassify.hpp"
#include "common/low_bits_first.hpp"
#include "common/shake.hpp"
#include "common/widths.hpp"
#include "mldsa/params.hpp"

namespace mldsa {

// Which half-bytes are rejected says nothing of the ones that are kept.
inline bool is_short(uint32_t half_byte, bool eta_is_4) {
#pragma HLS inline
  return declassified(eta_is_4 ? half_byte < 9 : half_byte < 15);
}

class ShortQuota {
public:
  explicit ShortQuota(uint8_t eta) : eta_is_4_((eta & 4) != 0) {}
  bool met() const { return missing_ < 0; }

  void count(uint64_t word) {
#pragma HLS inline
    uint8_t sums[4] = {0, 0, 0, 0};
#pragma HLS array_partition variable = sums type = complete
  half_bytes:
    for (uint32_t i = 0; i < 16; i++) {
#pragma HLS unroll
      sums[i % 4] += is_short(low_bits<4>(word >> 4 * i), eta_is_4_) ? 1 : 0;
    }
    // The sponge stops within 9 words of the quota, so this stays small.
    missing_ = fits_signed<10>(missing_ - ((sums[0] + sums[1]) + (sums[2] + sums[3])));
  }

private:
  int32_t missing_ = N - 1; // less one, so that its sign says when none is
  bool eta_is_4_;
};

// eta - s, which is how a secret key holds s: the half-byte, or that modulo 5.
inline int32_t short_field(uint32_t half_byte, bool eta_is_4) {
#pragma HLS inline
  constexpr uint64_t MODULO_5 = 0x0432104321043210;
  return static_cast<int32_t>(eta_is_4 ? half_byte : low_bits<3>(MODULO_5 >> 4 * half_byte));
}

// The coefficient itself. A half-byte that would be rejected gives any value of four bits.
inline int32_t short_value(uint32_t level, uint32_t half_byte) {
#pragma HLS inline
  const int32_t top = static_cast<int32_t>(eta(level));
  return wrap_signed<4>(top - short_field(half_byte, top == 4));
}

// The accepted half-bytes of a polynomial, sixteen to a word.
constexpr uint32_t ACCEPTED_WORDS = N / 16;

// RejBoundedPoly without its last step, short_field, for s1 and s2 of `keys` keys.
inline void sample_short(uint32_t level, uint16_t keys, ShakeStream &in, WordStream &out) {
#pragma HLS inline
  const bool eta_is_4 = eta(level) == 4;

each_key:
  for (uint16_t key = 0; key != keys; key++) {
#pragma HLS pipeline off
  each_polynomial:
    for (uint8_t polynomial = 0; polynomial != columns(level) + rows(level); polynomial++) {
#pragma HLS pipeline off
      BitWriter writer;
      ShakeWord word = {0, false};
      uint8_t quarter = 0;
      bool ended = false;
    candidates:
      while (!ended) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
        ended = quarter == 3 && word.last;
        if (quarter == 0) {
          word = in.read();
        }
        const uint32_t four = low_bits<16>(word.bits >> 16 * quarter);
        uint32_t accepted = 0;
        uint32_t count = 0;
      from_the_last:
        for (uint32_t i = 4; i-- > 0;) {
#pragma HLS unroll
          const uint32_t half_byte = low_bits<4>(four >> 4 * i);
          const bool is_kept = is_short(half_byte, eta_is_4);
          accepted = is_kept ? accepted << 4 | half_byte : accepted;
          count += is_kept ? 1 : 0;
        }
        // The last word has fewer than sixteen beyond the 256th, so they fill no further word.
        writer.put(accepted, 4 * count, out);
        quarter = wrap<2>(quarter + 1);
      }
    }
  }
}

} // namespace mldsa

#endif
