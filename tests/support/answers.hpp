// What the programs for another processor share: an IP behind the C driver, input and output.
#ifndef PQFPGA_TESTS_ANSWERS_HPP
#define PQFPGA_TESTS_ANSWERS_HPP

#include <cstdio>
#include <cstdlib>
#include <vector>

#include "mock_ip.hpp"
#include "pqfpga.h"

using Bytes = std::vector<uint8_t>;

inline void require(bool holds, const char *step) {
  if (!holds) {
    std::fprintf(stderr, "%s failed\n", step);
    std::exit(1);
  }
}

struct Attached {
  Attached(MockIp::Top top, uint32_t identity, size_t memory_bytes) : ip(top) {
    platform.context = &ip;
    platform.read = [](void *c, uint32_t at) { return static_cast<MockIp *>(c)->scalar(at); };
    platform.write = [](void *c, uint32_t at, uint32_t value) {
      static_cast<MockIp *>(c)->registers[at / 4] = value;
    };
    platform.wait = [](void *c, uint32_t polls) -> int {
      static_cast<MockIp *>(c)->step();
      return polls == 0;
    };
    platform.memory_address = uint64_t{8} << 32;
    platform.memory_bytes = memory_bytes;
    platform.memory = ip.share(platform.memory_address, platform.memory_bytes);
    require(pqfpga_open(&device, &platform, identity) == PQFPGA_OK, "open");
  }

  MockIp ip;
  pqfpga_platform platform = {};
  pqfpga_device device = {};
};

inline void take(uint8_t *bytes, size_t count) {
  require(std::fread(bytes, 1, count, stdin) == count, "reading a record");
}

inline void show(const Bytes &bytes, char end) {
  for (const uint8_t byte : bytes) {
    std::putchar("0123456789abcdef"[byte >> 4]);
    std::putchar("0123456789abcdef"[byte & 15]);
  }
  std::putchar(end);
}

#endif
