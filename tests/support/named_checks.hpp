// The main of a program whose argument names one check.
#ifndef PQFPGA_TESTS_NAMED_CHECKS_HPP
#define PQFPGA_TESTS_NAMED_CHECKS_HPP

#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>

// `where` is the input that failed, or its number.
inline void require(bool holds, const char *what, long long where) {
  if (!holds) {
    std::printf("failed: %s, at %lld\n", what, where);
    std::exit(1);
  }
}

inline int run_named_check(int argc, char **argv, const std::map<std::string, void (*)()> &checks) {
  const auto check = checks.find(argc == 2 ? argv[1] : "");
  if (check == checks.end()) {
    std::printf("name one check\n");
    return 2;
  }
  check->second();
  std::printf("passed\n");
  return 0;
}

#endif
