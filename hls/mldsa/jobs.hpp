// The checks of a call's arguments and of its job headers, shared by the ML-DSA IPs.
#ifndef PQFPGA_MLDSA_JOBS_HPP
#define PQFPGA_MLDSA_JOBS_HPP

#include <stdint.h>

#include "common/bus.hpp"
#include "common/flush.hpp"
#include "common/jobs.hpp"
#include "mldsa/interface.hpp"
#include "mldsa/params.hpp"

namespace mldsa {

// Of one result, with its status word.
template <JobKind KIND> constexpr uint32_t record_words(uint32_t level) {
  return 1 + (KIND == JOB_KEYGEN   ? (public_key_bytes(level) + secret_key_bytes(level)) / 8
              : KIND == JOB_EXPAND ? expanded_key_bytes(level) / 8
              : KIND == JOB_SIGN   ? words_for(signature_bytes(level))
                                   : 0);
}

// STATUS_OK if the batch is to run, and otherwise what the call returns.
template <JobKind KIND, uint32_t IDENTITY>
uint32_t check_call(uint32_t level, uint32_t count, uint32_t job_words, uint32_t result_words) {
#pragma HLS inline
  if (level == IDENTIFY) {
    return IDENTITY + INTERFACE_VERSION;
  }
  if (level != 44 && level != 65 && level != 87) {
    return STATUS_BAD_PARAMETER_SET;
  }
  return check_batch(count, job_words, result_words, record_words<KIND>(level));
}

// What frame_jobs needs to know of one of the IPs.
template <JobKind KIND> struct JobRules {
  static constexpr uint32_t EXTRA_WORDS = 0;

  static uint8_t check(uint32_t level, const Job &job, uint32_t flags) {
#pragma HLS inline
    const bool has_message = KIND == JOB_SIGN || KIND == JOB_VERIFY;
    const bool message_fits = has_message ? (flags & ~JOB_FLAG_HASHED) == 0 &&
                                                (!job.is_hashed || job.message_bytes == MU_BYTES)
                                          : flags == 0 && job.message_bytes == 0;
    if (job.format != 0 || !message_fits) {
      return STATUS_JOB_HEADER;
    }
    if (KIND == JOB_EXPAND) {
      return job.blob_bytes == secret_key_bytes(level) ? STATUS_OK : STATUS_KEY_LENGTH;
    }
    if (KIND == JOB_VERIFY) {
      return job.blob_bytes == signature_bytes(level) ? STATUS_OK : STATUS_SIGNATURE_MALFORMED;
    }
    return job.blob_bytes == SEED_BYTES ? STATUS_OK : STATUS_JOB_HEADER;
  }
};

inline void copy_payload(const Job &job, WordStream &payload, uint16_t words, WordStream &out) {
#pragma HLS inline
copy_payload:
  for (uint16_t i = 0; i != words; i++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
    out.write(read_payload(job, payload));
  }
}

template <JobKind KIND>
void write_records(uint32_t level, uint16_t count, WordStream &records, uint64_t *results) {
#pragma HLS inline off
  write_words(records, batch_size(count) * record_words<KIND>(level), results);
  if (KIND != JOB_VERIFY) {
    drop_flush(records);
  }
}

} // namespace mldsa

#endif
