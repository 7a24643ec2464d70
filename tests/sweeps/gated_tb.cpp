// A bench for lanes.cpp that a test can watch and hold up, through files in $LANES_GATE.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include <string>

#ifndef LANES
#define LANES 1
#endif

uint32_t lanes(uint32_t first);

int main() {
  const char *folder = getenv("LANES_GATE");
  if (folder == nullptr) {
    return 1;
  }
  const std::string gate = folder, point = std::to_string(LANES);
  const char *worker = getenv("LANES_WORKER");
  FILE *starts = fopen((gate + "/started-" + point).c_str(), "a");
  fprintf(starts, "%d %s\n", getpid(), worker ? worker : "none");
  fclose(starts);
  const std::string hold = gate + "/hold-" + point;
  while (access(hold.c_str(), F_OK) == 0) {
    usleep(20000);
  }

  const uint32_t expected = 256 * 257 * 513 / 6;
  const uint32_t first = lanes(1), again = lanes(1);
  return first == expected && again == expected && lanes(0) == expected - 65536 ? 0 : 1;
}
