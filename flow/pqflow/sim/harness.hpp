// The C interface of an RTL simulator library, for rtl_device.py and cosim.cpp.
#ifndef PQFLOW_SIM_HARNESS_HPP
#define PQFLOW_SIM_HARNESS_HPP

#include <cstdint>

namespace pqflow {
class Simulator;
}

#pragma GCC visibility push(default)
extern "C" {

// A call that can fail returns null or a message, which lasts until this thread's next call.
// After a message the simulator needs pq_reset.
const char *pq_open(bool seeded, uint64_t seed, pqflow::Simulator **simulator);
void pq_close(pqflow::Simulator *simulator);
const char *pq_reset(pqflow::Simulator *simulator);

const char *pq_write(pqflow::Simulator *simulator, uint32_t offset, uint32_t value);
const char *pq_read(pqflow::Simulator *simulator, uint32_t offset, uint32_t *value);

void pq_map(pqflow::Simulator *simulator, uint64_t address, uint64_t *data, uint64_t words,
            bool writable);
void pq_unmap(pqflow::Simulator *simulator, uint64_t address);

// Clocks until the IP is done or the run has lasted `limit` cycles.
const char *pq_run_until(pqflow::Simulator *simulator, uint64_t limit, bool *done);
uint64_t pq_cycles(const pqflow::Simulator *simulator);
}
#pragma GCC visibility pop

#endif
