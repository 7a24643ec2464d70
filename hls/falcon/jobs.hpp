// The checks of a call's arguments and of its job headers, shared by the Falcon IPs.
#ifndef PQFPGA_FALCON_JOBS_HPP
#define PQFPGA_FALCON_JOBS_HPP

#include <stdint.h>

#include "common/jobs.hpp"
#include "falcon/interface.hpp"
#include "falcon/params.hpp"

namespace falcon {

// STATUS_OK if the batch is to run, and otherwise what the call returns.
template <uint32_t IDENTITY>
uint32_t check_call(uint32_t logn, uint32_t count, uint32_t job_words, uint32_t result_words,
                    uint32_t record_words) {
#pragma HLS inline
  if (logn == IDENTIFY) {
    return IDENTITY + INTERFACE_VERSION;
  }
  if (logn != MIN_LOGN && logn != MAX_LOGN) {
    return STATUS_BAD_PARAMETER_SET;
  }
  return check_batch(count, job_words, result_words, record_words);
}

template <JobKind KIND> uint8_t header_status(uint32_t logn, const Job &job, uint32_t flags) {
#pragma HLS inline
  if (KIND == JOB_KEYGEN || KIND == JOB_EXPAND) {
    if (job.message_bytes != 0 || job.format != FORMAT_ANY || flags != 0) {
      return STATUS_JOB_HEADER;
    }
    if (KIND == JOB_KEYGEN) {
      // An empty seed is refused, so that a zeroed buffer does not give a key that anyone can make.
      return job.blob_bytes != 0 && job.blob_bytes <= MAX_SEED_BYTES ? STATUS_OK
                                                                     : STATUS_JOB_HEADER;
    }
    return job.blob_bytes == secret_key_bytes(logn) ? STATUS_OK : STATUS_KEY_LENGTH;
  }
  const uint32_t max_blob_bytes = KIND == JOB_SIGN ? MAX_SEED_BYTES : MAX_SIGNATURE_BYTES;
  if (job.format > FORMAT_CT || (KIND == JOB_SIGN && job.format == FORMAT_ANY) ||
      (flags & ~JOB_FLAG_HASHED) != 0 || job.blob_bytes > max_blob_bytes ||
      (job.is_hashed && job.message_bytes != 2 * degree(logn))) {
    return STATUS_JOB_HEADER;
  }
  return KIND == JOB_VERIFY && job.blob_bytes <= NONCE_BYTES ? STATUS_SIGNATURE_MALFORMED
                                                             : STATUS_OK;
}

// What frame_jobs needs to know of one of the IPs.
template <JobKind KIND> struct JobRules {
  static constexpr uint32_t EXTRA_WORDS = KIND == JOB_SIGN ? NONCE_WORDS : 0;

  static uint8_t check(uint32_t logn, const Job &job, uint32_t flags) {
#pragma HLS inline
    return header_status<KIND>(logn, job, flags);
  }
};

} // namespace falcon

#endif
