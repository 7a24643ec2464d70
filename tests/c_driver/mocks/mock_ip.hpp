// An IP for programs that use the C driver: registers in plain memory, with the kernel's C++ behind
// them.
#ifndef PQFPGA_TESTS_MOCK_IP_HPP
#define PQFPGA_TESTS_MOCK_IP_HPP

#include <cstdint>
#include <cstdlib>
#include <vector>

#include "pqfpga_interface.h"

struct MockIp {
  using Top = uint32_t (*)(const uint64_t *, uint64_t *, uint32_t, uint32_t, uint32_t, uint32_t,
                           const uint64_t *, uint32_t);
  static constexpr uint32_t START = 1, DONE = 2, IDLE = 4;

  template <uint32_t (*TOP)(const uint64_t *, uint64_t *, uint32_t, uint32_t, uint32_t, uint32_t)>
  static uint32_t without_key(const uint64_t *jobs, uint64_t *results, uint32_t set, uint32_t count,
                              uint32_t job_words, uint32_t result_words, const uint64_t * /*key*/,
                              uint32_t /*key_bytes*/) {
    return TOP(jobs, results, set, count, job_words, result_words);
  }

  explicit MockIp(Top function) : top(function) {}

  Top top;
  uint32_t registers[1024] = {IDLE};
  uint64_t address = 0;
  std::vector<uint64_t> ddr;

  // Memory with no cache, which the IP finds at `start`. It begins at a whole cache line.
  uint64_t *share(uint64_t start, size_t bytes) {
    ddr.resize(bytes / 8 + 8);
    const size_t skipped = -reinterpret_cast<uintptr_t>(ddr.data()) % 64;
    address = start - skipped;
    return &ddr[skipped / 8];
  }

  // Time passes: a call that was started ends, unless the test wants an IP that hangs.
  void step() {
    if ((registers[0] & START) == 0 || std::getenv("MOCK_HANGS") != nullptr) {
      return;
    }
    registers[PQFPGA_REGISTER_RETURN / 4] =
        top(pointer(PQFPGA_REGISTER_JOBS), pointer(PQFPGA_REGISTER_RESULTS),
            scalar(PQFPGA_REGISTER_PARAMETER_SET), scalar(PQFPGA_REGISTER_COUNT),
            scalar(PQFPGA_REGISTER_JOB_WORDS), scalar(PQFPGA_REGISTER_RESULT_WORDS),
            pointer(PQFPGA_REGISTER_KEY), scalar(PQFPGA_REGISTER_KEY_BYTES));
    registers[0] = DONE | IDLE;
  }

  uint32_t scalar(uint32_t offset) const { return registers[offset / 4]; }

  // Null outside the memory, so that the kernel crashes if it follows a wrong address.
  uint64_t *pointer(uint32_t offset) {
    const uint64_t word = ((uint64_t{scalar(offset + 4)} << 32 | scalar(offset)) - address) / 8;
    return word < ddr.size() ? &ddr[word] : nullptr;
  }
};

#endif
