// Seeds and nonces are used once. Not for applications.
#ifndef PQFPGA_FRESH_H
#define PQFPGA_FRESH_H

#include "pqfpga_jobs.h"

// Fail the batch if the value is all zeros or all ones.
void pqfpga_fresh_require_filled(pqfpga_batch *batch, pqfpga_span value, uint32_t failure);

// Fail the batch if a random member of a job is zero, is that of another job, or is one that the
// device remembers. Otherwise remember each and zero it, so call this once every job has been put.
// It overwrites the jobs' statuses and lengths.
void pqfpga_fresh_spend(pqfpga_batch *batch, const pqfpga_jobs *jobs);

#endif
