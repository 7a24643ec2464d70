// The tally behind pqfpga_process_counts.
#ifndef PQFPGA_COUNTS_H
#define PQFPGA_COUNTS_H

#include "registry.h"

void pqfpga_count_start(pqfpga_role role, size_t jobs);

#endif
