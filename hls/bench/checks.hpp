// Checks that report and carry on, so that one run of a bench shows every failure.
#ifndef PQFPGA_BENCH_CHECKS_HPP
#define PQFPGA_BENCH_CHECKS_HPP

#include <cstdio>

inline int &failures() {
  static int count = 0;
  return count;
}

inline void expect(bool holds, const char *name, const char *what) {
  if (!holds) {
    std::printf("%s: %s\n", name, what);
    failures()++;
  }
}

#endif
