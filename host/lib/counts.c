#include "counts.h"

#include <pthread.h>
#include <stdatomic.h>

#include "libpqfpga.h"

static _Atomic uint64_t starts, jobs_by_role[PQFPGA_ROLES];

void pqfpga_count_start(pqfpga_role role, size_t jobs) {
  atomic_fetch_add_explicit(&starts, 1, memory_order_relaxed);
  atomic_fetch_add_explicit(&jobs_by_role[role], jobs, memory_order_relaxed);
}

pqfpga_counts pqfpga_process_counts(void) {
  return (pqfpga_counts){.starts = starts,
                         .keys = jobs_by_role[PQFPGA_KEYGEN],
                         .signatures = jobs_by_role[PQFPGA_SIGN],
                         .verifications = jobs_by_role[PQFPGA_VERIFY]};
}

static void forget_parent(void) {
  starts = 0;
  for (size_t role = 0; role < PQFPGA_ROLES; role++) {
    jobs_by_role[role] = 0;
  }
}

__attribute__((constructor)) static void watch_forks(void) {
  pthread_atfork(NULL, NULL, forget_parent);
}
