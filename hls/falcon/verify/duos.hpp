// The verifier's coefficients travel two by two: a duo is an even coefficient and the next one.
#ifndef PQFPGA_FALCON_VERIFY_DUOS_HPP
#define PQFPGA_FALCON_VERIFY_DUOS_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/countdown.hpp"
#include "common/widths.hpp"
#include "falcon/ntt.hpp"
#include "falcon/params.hpp"

namespace falcon {

struct Duo {
  int16_t even;
  int16_t odd;

  uint32_t packed() const {
#pragma HLS inline
    return NttPair{even, odd}.packed();
  }

  static Duo unpacked(uint32_t word) {
#pragma HLS inline
    const NttPair pair = NttPair::unpacked(word);
    return {pair.low, pair.high};
  }
};

using DuoStream = hls::stream<Duo>;

constexpr uint16_t duo_count(uint32_t logn) { return degree(logn) / 2; }

// A coefficient, if there is one.
struct Offer {
  int16_t value;
  bool present;
};

// Makes one polynomial of the first n coefficients that it is offered, up to two a cycle.
class DuoWriter {
public:
  explicit DuoWriter(uint32_t logn) : after_next_(static_cast<int16_t>(duo_count(logn) - 1)) {}

  bool is_full() const { return after_next_ < 0; }

  // Whether the next coefficient is the last.
  bool lacks_one() const { return after_next_ == 0 && has_spare_; }

  // Whether the next one after this offer is.
  bool lacks_one_after(Offer first) const {
    return after_next_ == 0 && has_spare_ != first.present;
  }

  // Returns the duo that it wrote, or zeros.
  Duo put(Offer first, Offer second, DuoStream &out) {
#pragma HLS inline
    const bool completes =
        has_spare_ ? first.present || second.present : first.present && second.present;
    Duo duo = {0, 0};
    if (completes && !is_full()) {
      duo = {has_spare_ ? spare_ : first.value,
             has_spare_ && first.present ? first.value : second.value};
      out.write(duo);
      after_next_ = static_cast<int16_t>(fits_signed<bits_for(MAX_N / 2)>(after_next_ - 1));
    }
    if (first.present || second.present) {
      spare_ = second.present ? second.value : first.value;
    }
    has_spare_ = has_spare_ != (first.present != second.present);
    return duo;
  }

  // Writes zeros for the duos that are missing.
  void fill(DuoStream &out) const {
#pragma HLS inline
  fill_duos:
    for (Countdown left(after_next_ + 1); left.any(); left.step()) {
#pragma HLS pipeline II = 1
      out.write(Duo{});
    }
  }

private:
  int16_t after_next_; // the duos to write, less one
  int16_t spare_ = 0;  // an even coefficient that waits for its odd one
  bool has_spare_ = false;
};

} // namespace falcon

#endif
