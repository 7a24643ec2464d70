// Seeded delays for the bus models.
#ifndef PQFLOW_SIM_STALLS_HPP
#define PQFLOW_SIM_STALLS_HPP

#include <cstdint>
#include <optional>
#include <random>

namespace pqflow {

// Without a seed, every answer is "no delay". Only the generator's raw output is used, which the
// standard fixes, so that a seed gives the same cycle counts everywhere.
class Stalls {
public:
  explicit Stalls(std::optional<uint64_t> seed) {
    if (seed) {
      random_.emplace(*seed);
    }
  }

  // A number from 0 to `most`.
  uint32_t up_to(uint32_t most) { return random_ ? (*random_)() % (most + 1) : 0; }

  // Whether a channel rests this cycle; `pause` is that channel's state. Single cycles probe
  // handshakes, and rare long pauses fill and drain the FIFOs behind them.
  bool rests(uint32_t &pause) {
    if (pause > 0) {
      pause--;
      return true;
    }
    if (up_to(127) == 1) {
      pause = up_to(100);
    }
    return up_to(3) == 1;
  }

private:
  std::optional<std::mt19937_64> random_;
};

} // namespace pqflow

#endif
