// Each line of golden.dat has a sample and the filter's output for it, from numpy.convolve.
#include <cstdio>
#include <fstream>

#include "fir.hpp"

int main() {
  int64_t in[MAX_SAMPLES] = {};
  int64_t expected[MAX_SAMPLES] = {};
  int64_t out[MAX_SAMPLES] = {};
  std::ifstream golden("golden.dat");
  for (int i = 0; i < MAX_SAMPLES; i++) {
    if (!(golden >> in[i] >> expected[i])) {
      std::printf("cannot read line %d of golden.dat\n", i + 1);
      return 1;
    }
  }
  fir(in, out, MAX_SAMPLES);
  for (int i = 0; i < MAX_SAMPLES; i++) {
    if (out[i] != expected[i]) {
      std::printf("output %d differs from golden.dat\n", i);
      return 1;
    }
  }
  return 0;
}
