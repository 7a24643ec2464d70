// Clocks a Verilated bench once for each record on standard input; see rtl_units.py.
#ifndef TESTS_RTL_STEPPER_HPP
#define TESTS_RTL_STEPPER_HPP

#include <array>
#include <cstdint>
#include <cstdio>

// The outputs are sampled just before the edge, so a path from input to output would show.
template <typename Bench> int step_through_input(Bench &bench) {
  std::array<uint64_t, 3> in{};
  while (std::fread(in.data(), sizeof in, 1, stdin) == 1) {
    bench.a = in[0];
    bench.b = in[1];
    bench.control = in[2];
    bench.clk = 0;
    bench.eval();
    const std::array<uint64_t, 2> out{{bench.low, bench.high}};
    if (std::fwrite(out.data(), sizeof out, 1, stdout) != 1) {
      return 1;
    }
    bench.clk = 1;
    bench.eval();
  }
  return 0;
}

#endif
