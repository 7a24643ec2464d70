// An array of a scheme's signing jobs, as the code that all schemes share sees it. Not for
// applications.
#ifndef PQFPGA_JOBS_H
#define PQFPGA_JOBS_H

#include "pqfpga_batch.h"

// A member that the caller fills at random for each signature. One of no bytes is not there.
typedef struct {
  size_t offset, bytes;
  uint32_t failure;   // if it is zero or was used
  size_t spare_bytes; // after those, for larger parameter sets. They are only zeroed
} pqfpga_random_member;

// In a family whose framing has no nonce, the second may be more of the seed.
enum { PQFPGA_SEED_MEMBER, PQFPGA_NONCE_MEMBER, PQFPGA_MAX_RANDOM_MEMBERS };

// A scheme's type of job. Each `*_at` is the offset of that member.
typedef struct {
  size_t job_bytes;
  size_t status_at, signature_bytes_at, signature_at;
  pqfpga_random_member random[PQFPGA_MAX_RANDOM_MEMBERS];
} pqfpga_job_layout;

#define PQFPGA_JOB_MEMBERS(type)                                                                   \
  sizeof(type), offsetof(type, status), offsetof(type, signature_bytes), offsetof(type, signature)

typedef struct {
  const pqfpga_job_layout *layout;
  void *first;
  size_t count;
} pqfpga_jobs;

static inline void *pqfpga_job_member(const pqfpga_jobs *jobs, size_t index, size_t offset) {
  return (uint8_t *)jobs->first + index * jobs->layout->job_bytes + offset;
}

static inline uint32_t *pqfpga_job_status(const pqfpga_jobs *jobs, size_t index) {
  return pqfpga_job_member(jobs, index, jobs->layout->status_at);
}

static inline size_t *pqfpga_job_signature_bytes(const pqfpga_jobs *jobs, size_t index) {
  return pqfpga_job_member(jobs, index, jobs->layout->signature_bytes_at);
}

static inline uint8_t *pqfpga_job_signature(const pqfpga_jobs *jobs, size_t index) {
  return pqfpga_job_member(jobs, index, jobs->layout->signature_at);
}

#endif
