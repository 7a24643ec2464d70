// An IP with a processor on its AXI-Lite port and DDR on its AXI master port.
#ifndef PQFLOW_SIM_SIMULATOR_HPP
#define PQFLOW_SIM_SIMULATOR_HPP

#include <cstdint>
#include <memory>
#include <optional>

#include "memory.hpp"
#include "model.hpp"
#include "pins.hpp"
#include "stalls.hpp"

namespace pqflow {

// The clock runs only inside these calls. Each throws std::runtime_error on a fault of the IP,
// after which the simulator needs reset().
class Simulator {
public:
  // A seed gives random stalls on both ports, and random values to registers that have no reset.
  explicit Simulator(std::optional<uint64_t> seed);
  ~Simulator();

  void reset();
  void write(uint32_t offset, uint32_t value);
  uint32_t read(uint32_t offset);
  // Clocks until the IP is done or the run has lasted `limit` cycles; true if it is done.
  bool run_until(uint64_t limit);

  // Of the current or last run: from the write of the start bit to the IP's done signal.
  uint64_t cycles() const { return cycles_; }
  Memory &memory() { return memory_; }

private:
  void tick();
  void check_patience(uint32_t waited, uint32_t offset) const;

  Stalls stalls_;
  Memory memory_;
  std::unique_ptr<VerilatedContext> context_;
  Model model_;
  Inputs inputs_;
  Outputs outputs_;
  bool running_ = false;
  uint64_t cycles_ = 0;
};

} // namespace pqflow

#endif
