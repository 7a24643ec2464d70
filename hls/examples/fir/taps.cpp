#include "fir.hpp"

// A triangle whose sum is 2^FRACTION_BITS, so that a constant passes unchanged.
int16_t tap(int index) {
  static const int16_t TABLE[TAPS] = {8, 24, 40, 56, 56, 40, 24, 8};
  return TABLE[index];
}
