// Two calls of relay.cpp, with 40 and 7 words. RELAY_FAULT names what goes wrong in the second.
#include <stdint.h>
#include <stdlib.h>

#include <string>

uint32_t relay(const uint64_t *in, uint64_t *out, uint32_t sent, uint32_t taken);

int main() {
  const char *const setting = getenv("RELAY_FAULT");
  const std::string fault = setting ? setting : "";
  uint64_t in[64];
  uint64_t out[64];
  for (uint64_t i = 0; i < 64; i++) {
    in[i] = (i << 56) + 100 + i;
  }
  relay(in, out, 40, 40);
  // `out` has no depth, so the simulator follows it into memory that the process may not write.
  static const uint64_t READ_ONLY[8] = {1};
  uint64_t *const target = fault == "crash" ? const_cast<uint64_t *>(READ_ONLY) : out;
  const uint32_t sent = fault == "overrun" ? 80 : 7;
  relay(in, target, sent, fault == "deadlock" ? sent + 1 : sent);
  return out[39] == 3 * in[39] && fault != "verdict" ? 0 : 1;
}
