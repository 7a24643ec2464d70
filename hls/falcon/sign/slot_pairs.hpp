// How the signer stores polynomials in FFT form: two neighbouring slots to a RAM address, because
// a split reads, and a merge writes, slots 2j and 2j + 1 together.
#ifndef PQFPGA_FALCON_SIGN_SLOT_PAIRS_HPP
#define PQFPGA_FALCON_SIGN_SLOT_PAIRS_HPP

#include <stdint.h>

#include "falcon/params.hpp"
#include "fft/complex.hpp"

namespace falcon {

// An array of these is four memories of 64 bits.
struct SlotPair {
  Complex even;
  Complex odd;
};

constexpr uint32_t MAX_PAIRS = MAX_N / 4;

// The pairs of a polynomial of the full degree.
constexpr uint32_t full_pairs(uint32_t logn) { return degree(logn) / 4; }

inline Complex get_slot(const SlotPair pairs[], uint32_t slot) {
#pragma HLS inline
  const SlotPair pair = pairs[slot / 2];
  return choose(slot % 2 != 0, pair.odd, pair.even);
}

inline void put_slot(SlotPair pairs[], uint32_t slot, const Complex &value) {
#pragma HLS inline
  if (slot % 2 != 0) {
    pairs[slot / 2].odd = value;
  } else {
    pairs[slot / 2].even = value;
  }
}

inline void wipe_pair(SlotPair &pair) {
#pragma HLS inline
  pair.even.re = 0;
  pair.even.im = 0;
  pair.odd.re = 0;
  pair.odd.im = 0;
}

} // namespace falcon

#endif
