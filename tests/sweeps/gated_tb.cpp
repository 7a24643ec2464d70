// A bench for lanes.cpp that a test can watch and hold up, through files in $LANES_GATE.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include <string>

uint32_t lanes(uint32_t first);

int main() {
  const std::string gate = getenv("LANES_GATE"), point = std::to_string(LANES);
  const char *worker = getenv("LANES_WORKER");
  FILE *starts = fopen((gate + "/started-" + point).c_str(), "a");
  fprintf(starts, "%d %s\n", getpid(), worker ? worker : "none");
  fclose(starts);
  while (access((gate + "/hold-" + point).c_str(), F_OK) == 0)
    usleep(20000);

  const uint32_t expected = 256 * 257 * 513 / 6;
  return lanes(1) == expected && lanes(1) == expected && lanes(0) == expected - 65536 ? 0 : 1;
}
