// The last step of rejection sampling, at two candidates a cycle.
#ifndef PQFPGA_COMMON_PAIRING_HPP
#define PQFPGA_COMMON_PAIRING_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/slices.hpp"

namespace ring {

// Pairs up one polynomial's candidates that are below Q, and drops those after the 256th.
template <int32_t Q> class Pairing {
public:
  void offer(const Pair &candidates, PairStream &out) {
#pragma HLS inline
    const bool even_accepted = candidates.even < Q;
    const bool odd_accepted = candidates.odd < Q;
    const int32_t first = even_accepted ? candidates.even : candidates.odd;
    const bool completes =
        has_spare_ ? even_accepted || odd_accepted : even_accepted && odd_accepted;
    const Pair pair = {has_spare_ ? spare_ : candidates.even, has_spare_ ? first : candidates.odd};
    if (completes && !is_complete()) {
      out.write(pair);
      written_++;
    }
    spare_ = odd_accepted ? candidates.odd : even_accepted ? candidates.even : spare_;
    has_spare_ = has_spare_ != (even_accepted != odd_accepted);
  }

  bool is_complete() const { return (written_ & PAIRS) != 0; }

  void restart() {
#pragma HLS inline
    written_ = 0;
    has_spare_ = false;
  }

private:
  int32_t spare_ = 0;
  uint8_t written_ = 0;
  bool has_spare_ = false;
};

} // namespace ring

#endif
