// A loop counter whose exit test is a single bit.
//
// A pipelined loop's exit test gates its FIFO accesses. Comparing with a bound that is known only
// at run time puts up to four LUTs on that path, which is the deepest of most processes.
#ifndef PQFPGA_COMMON_COUNTDOWN_HPP
#define PQFPGA_COMMON_COUNTDOWN_HPP

#include <stdint.h>

class Countdown {
public:
  // `trips` is below 2^15.
  explicit Countdown(uint32_t trips) : after_this_(static_cast<int16_t>(trips - 1)) {}
  bool any() const { return after_this_ >= 0; }
  void step() { after_this_--; }

private:
  int16_t after_this_;
};

#endif
