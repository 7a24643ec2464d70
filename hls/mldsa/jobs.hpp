// The jobs that each ML-DSA IP accepts, and the size of its results.
#ifndef PQFPGA_MLDSA_JOBS_HPP
#define PQFPGA_MLDSA_JOBS_HPP

#include <stdint.h>

#include "common/bus.hpp"
#include "common/jobs.hpp"
#include "mldsa/interface.hpp"
#include "mldsa/params.hpp"

namespace mldsa {

// The Rules of common/jobs.hpp.
template <JobKind KIND> struct JobRules {
  static constexpr uint32_t IDENTITY = KIND == JOB_KEYGEN   ? IDENTITY_KEYGEN
                                       : KIND == JOB_EXPAND ? IDENTITY_EXPAND_PRIVKEY
                                       : KIND == JOB_SIGN   ? IDENTITY_SIGN
                                                            : IDENTITY_VERIFY;
  static constexpr bool HAS_SECRETS = KIND != JOB_VERIFY;
  static constexpr uint32_t EXTRA_WORDS = 0;

  static constexpr bool refuses_set(uint32_t level) {
    return level != 44 && level != 65 && level != 87;
  }

  static constexpr uint32_t record_words(uint32_t level) {
    return 1 + (KIND == JOB_KEYGEN   ? (public_key_bytes(level) + secret_key_bytes(level)) / 8
                : KIND == JOB_EXPAND ? expanded_key_bytes(level) / 8
                : KIND == JOB_SIGN   ? words_for(signature_bytes(level))
                                     : 0);
  }

  static constexpr uint32_t public_key_bytes(uint32_t level) {
    return mldsa::public_key_bytes(level);
  }

  static uint8_t check_header(uint32_t level, const Job &job, uint32_t flags) {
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

} // namespace mldsa

#endif
