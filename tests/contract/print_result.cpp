// Runs one job on an IP's C model, and writes its result record. The arguments are read_call's.
#include <cstdio>

#include "../support/call_top.hpp"

int main(int argc, char **argv) {
  if (argc != 1 + CALL_ARGUMENTS) {
    return 2;
  }
  Call call = read_call(argv + 1);
  const uint32_t status = run(PQ_TOP, call);
  std::fwrite(call.results.data(), sizeof(uint64_t), call.results.size(), stdout);
  return status == ip::STATUS_OK ? 0 : 1;
}
