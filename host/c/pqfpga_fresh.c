#include "pqfpga_fresh.h"
#include "pqfpga_secrets.h"

// The end of a chain of jobs; no batch has this index.
enum { NO_JOB = PQFPGA_MAX_BATCH };

void pqfpga_fresh_require_filled(pqfpga_batch *batch, pqfpga_span value, uint32_t failure) {
  if (pqfpga_batch_is_ok(batch)) {
    pqfpga_batch_require(batch, pqfpga_mask_blank(value.bytes, value.count) == 0, failure);
  }
}

static bool is_remembered(const pqfpga_device *device, uint64_t fingerprint) {
  unsigned matches = 0;
  for (size_t i = 0; i < PQFPGA_REMEMBERED_VALUES; i++) {
    matches += device->used_values[i] == fingerprint;
  }
  return matches != 0;
}

static void remember(pqfpga_device *device, uint64_t fingerprint) {
  device->used_values[device->oldest_value] = fingerprint;
  device->oldest_value = (device->oldest_value + 1) % PQFPGA_REMEMBERED_VALUES;
}

// The driver has no memory to spare, so the members that it is about to set hold a hash table with
// a bucket for each job: a length is its bucket's first job, and a status the next in the chain.
// A job meets half a job there on average. Which bucket is touched depends on the value, and shows
// at most 12 bits of the fingerprint of a seed that has 112 or more.
static void require_fresh(pqfpga_batch *batch, const pqfpga_jobs *jobs,
                          const pqfpga_random_member *member) {
  for (size_t i = 0; i < jobs->count; i++) {
    *pqfpga_job_signature_bytes(jobs, i) = NO_JOB;
  }
  for (size_t i = 0; i < jobs->count && pqfpga_batch_is_ok(batch); i++) {
    const pqfpga_span value = {pqfpga_job_member(jobs, i, member->offset), member->bytes};
    const uint64_t fingerprint = pqfpga_fingerprint(value.bytes, value.count);
    pqfpga_fresh_require_filled(batch, value, member->failure);
    pqfpga_batch_require(batch, !is_remembered(batch->device, fingerprint), member->failure);

    size_t *bucket =
        pqfpga_job_signature_bytes(jobs, (size_t)((fingerprint >> 32) * jobs->count >> 32));
    for (size_t other = *bucket; other != NO_JOB; other = *pqfpga_job_status(jobs, other)) {
      const uint8_t *earlier = pqfpga_job_member(jobs, other, member->offset);
      pqfpga_batch_require(batch, pqfpga_difference(value.bytes, earlier, value.count) != 0,
                           member->failure);
    }
    *pqfpga_job_status(jobs, i) = (uint32_t)*bucket;
    *bucket = i;
  }
}

void pqfpga_fresh_spend(pqfpga_batch *batch, const pqfpga_jobs *jobs) {
  const pqfpga_random_member *members = jobs->layout->random;
  size_t member_count = 0;
  while (member_count < PQFPGA_MAX_RANDOM_MEMBERS && members[member_count].bytes != 0) {
    member_count++;
  }
  for (size_t m = 0; m < member_count && pqfpga_batch_is_ok(batch); m++) {
    require_fresh(batch, jobs, &members[m]);
  }
  for (size_t i = 0; i < jobs->count && pqfpga_batch_is_ok(batch); i++) {
    for (size_t m = 0; m < member_count; m++) {
      uint8_t *value = pqfpga_job_member(jobs, i, members[m].offset);
      remember(batch->device, pqfpga_fingerprint(value, members[m].bytes));
      pqfpga_wipe(value, members[m].bytes + members[m].spare_bytes);
    }
  }
}
