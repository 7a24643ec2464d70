// With PQFPGA_COUNTS=FILE, a process that has loaded the module adds a line to that file as it
// exits. Nothing else shows from outside whether OpenSSL has passed the provider over.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "provider.h"

// Never reset, so that a process with two devices does not pass a simulator's work for the board's.
static const char *_Atomic simulator_note = "";

void note_backend(const char *backend) {
  if (strcmp(backend, "board") != 0) {
    simulator_note = strcmp(backend, "rtl") == 0 ? " simulator=rtl" : " simulator=csim";
  }
}

// Not in the provider's teardown, which OpenSSL need not run at exit.
__attribute__((destructor)) static void write_counts(void) {
  const char *path = secure_getenv("PQFPGA_COUNTS");
  if (path == NULL || path[0] == '\0') {
    return;
  }
  FILE *file = fopen(path, "ae");
  if (file == NULL) {
    fprintf(stderr, "pqfpga: cannot write PQFPGA_COUNTS to %s: %m\n", path);
    return;
  }
  const pqfpga_counts counts = pqfpga_process_counts();
  fprintf(file,
          "starts=%" PRIu64 " keys=%" PRIu64 " signatures=%" PRIu64 " verifications=%" PRIu64
          "%s\n",
          counts.starts, counts.keys, counts.signatures, counts.verifications, simulator_note);
  fclose(file);
}
