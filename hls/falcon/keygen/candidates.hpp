// Cuts the sequence of coefficients into candidates (f, g), and applies NTRUGen's cheap tests:
// every coefficient fits a secret key, and the squared norm is within its bound. Half of all
// candidates fail there, at the cost of a few reads.
#ifndef PQFPGA_FALCON_KEYGEN_CANDIDATES_HPP
#define PQFPGA_FALCON_KEYGEN_CANDIDATES_HPP

#include <stdint.h>

#include "common/declassify.hpp"
#include "falcon/keygen/coefficients.hpp"
#include "falcon/params.hpp"

namespace falcon {

// floor(1.17^2 q).
constexpr uint32_t FG_NORM_BOUND = 16822;
static_assert(UNENCODABLE_WEIGHT > FG_NORM_BOUND, "one bad coefficient must fail the norm test");

// A polynomial's last coefficient is drawn until its sum is odd. Falcon sets no limit; this one is
// reached with probability 2^-128, and then the candidate is rejected.
constexpr uint32_t MAX_LAST_DRAWS = 128;

// All that a candidate can take, and one more entry of ring_sums to weigh the last of it.
constexpr uint32_t lookahead(uint32_t logn) { return 2 * (degree(logn) + MAX_LAST_DRAWS); }
static_assert(lookahead(MAX_LOGN) * 34 / 32 + 34 <= RING_SIZE, "a refill must not lap the reader");

// Where a polynomial lies in the ring: n - 1 coefficients from `first`, and then the one at `last`.
struct Span {
  uint16_t first;
  uint16_t last;
};

struct Candidate {
  Span f;
  Span g;
  bool small; // whether it passes the cheap tests
};

// Moves past one polynomial and returns its weight, which is below 2^26 and, unless the draws ran
// out, odd.
inline uint32_t take_polynomial(uint32_t logn, uint16_t &position) {
#pragma HLS inline
  const uint32_t start = ring_sums[position % RING_SIZE];
  position += degree(logn) - 1;
  uint32_t before = ring_sums[position % RING_SIZE];
  const uint32_t head = before - start;
  uint32_t weight = 0;
  // Declassified: the number of draws depends only on the parity of the other coefficients' sum,
  // and barely on that, since a draw is odd or even with nearly equal chance.
parity_loop:
  for (uint8_t draws = 0; draws != MAX_LAST_DRAWS && declassified(weight % 2 == 0); draws++) {
#pragma HLS pipeline off
#pragma HLS loop_tripcount min = 1 max = 128 avg = 2
    position++;
    const uint32_t after = ring_sums[position % RING_SIZE];
    weight = head + (after - before);
    before = after;
  }
  return weight;
}

// The candidates of the seed that seed_coefficients took last.
class CandidateSource {
public:
  Candidate next(uint32_t logn) {
#pragma HLS inline
    refill(logn);
    Candidate candidate = {{0, 0}, {0, 0}, true};
    uint32_t total = 0;
  polynomial_loop:
    for (uint32_t polynomial = 0; polynomial < 2; polynomial++) {
#pragma HLS pipeline off
      candidate.f.first = candidate.g.first;
      candidate.f.last = candidate.g.last;
      candidate.g.first = position_;
      const uint32_t weight = take_polynomial(logn, position_);
      candidate.g.last = position_ - 1;
      candidate.small &= weight % 2 == 1;
      total += weight;
    }
    candidate.small &= total <= FG_NORM_BOUND;
    return candidate;
  }

private:
  void refill(uint32_t logn) {
#pragma HLS inline
    const uint16_t ready = end_.position - position_;
    if (ready < lookahead(logn)) {
      // Counting a group's 34 samples as 32 saves a division. The surplus goes to the next
      // candidate.
      const uint32_t missing = lookahead(logn) - ready;
      const uint8_t groups = static_cast<uint8_t>(by_degree(logn, missing / 16, missing / 32) + 1);
      end_ = make_coefficients(logn, end_, groups);
    }
  }

  RingEnd end_ = {0, 0};
  uint16_t position_ = 0; // of the first coefficient that no candidate has taken
};

// Copies the latest candidate out of the ring.
inline void fetch_candidate(uint32_t logn, const Candidate &candidate, int8_t f[MAX_N],
                            int8_t g[MAX_N]) {
#pragma HLS inline off
  const Span f_span = candidate.f;
  const Span g_span = candidate.g;
fetch_loop:
  for (uint32_t i = 0; i < degree(logn); i++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_tripcount min = 512 max = 1024
    const bool last = i == degree(logn) - 1;
    f[i] = ring_values[(last ? f_span.last : f_span.first + i) % RING_SIZE];
    g[i] = ring_values[(last ? g_span.last : g_span.first + i) % RING_SIZE];
  }
}

} // namespace falcon

#endif
