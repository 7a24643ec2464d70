#include "harness.hpp"

#include <exception>
#include <optional>
#include <string>

#include "simulator.hpp"

using pqflow::Simulator;

namespace {

// No exception may cross the C interface.
template <typename Action> const char *message_of(Action action) {
  thread_local std::string message;
  try {
    action();
    return nullptr;
  } catch (const std::exception &error) {
    message = error.what();
    return message.c_str();
  }
}

} // namespace

const char *pq_open(bool seeded, uint64_t seed, Simulator **simulator) {
  return message_of(
      [&] { *simulator = new Simulator(seeded ? std::optional(seed) : std::nullopt); });
}

void pq_close(Simulator *simulator) { delete simulator; }

const char *pq_reset(Simulator *simulator) {
  return message_of([&] { simulator->reset(); });
}

const char *pq_write(Simulator *simulator, uint32_t offset, uint32_t value) {
  return message_of([&] { simulator->write(offset, value); });
}

const char *pq_read(Simulator *simulator, uint32_t offset, uint32_t *value) {
  return message_of([&] { *value = simulator->read(offset); });
}

void pq_map(Simulator *simulator, uint64_t address, uint64_t *data, uint64_t words, bool writable) {
  simulator->memory().map(address, data, words, writable);
}

void pq_unmap(Simulator *simulator, uint64_t address) { simulator->memory().unmap(address); }

const char *pq_run_until(Simulator *simulator, uint64_t limit, bool *done) {
  return message_of([&] { *done = simulator->run_until(limit); });
}

uint64_t pq_cycles(const Simulator *simulator) { return simulator->cycles(); }
