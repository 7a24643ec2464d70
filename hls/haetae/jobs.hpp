// The jobs that each HAETAE IP accepts, and the size of its results.
#ifndef PQFPGA_HAETAE_JOBS_HPP
#define PQFPGA_HAETAE_JOBS_HPP

#include <stdint.h>

#include "common/jobs.hpp"
#include "haetae/interface.hpp"
#include "haetae/params.hpp"

namespace haetae {

// The Rules of common/jobs.hpp.
template <JobKind KIND> struct JobRules {
  static_assert(KIND != JOB_EXPAND, "HAETAE has no expanded keys");
  static constexpr uint32_t IDENTITY = KIND == JOB_KEYGEN ? IDENTITY_KEYGEN
                                       : KIND == JOB_SIGN ? IDENTITY_SIGN
                                                          : IDENTITY_VERIFY;
  static constexpr bool HAS_SECRETS = KIND != JOB_VERIFY;
  static constexpr uint32_t EXTRA_WORDS = 0;

  static constexpr bool refuses_set(uint32_t mode) { return mode != 2 && mode != 3 && mode != 5; }

  static constexpr uint32_t record_words(uint32_t mode) {
    return 1 + (KIND == JOB_KEYGEN ? key_pair_bytes(mode) / 8
                : KIND == JOB_SIGN ? signature_words(mode)
                                   : 0);
  }

  static constexpr uint32_t public_key_bytes(uint32_t mode) {
    return haetae::public_key_bytes(mode);
  }

  static uint8_t check_header(uint32_t mode, const Job &job, uint32_t flags) {
#pragma HLS inline
    const bool message_fits =
        KIND == JOB_KEYGEN
            ? flags == 0 && job.message_bytes == 0
            : (flags & ~JOB_FLAG_HASHED) == 0 && (!job.is_hashed || job.message_bytes == MU_BYTES);
    if (job.format != 0 || !message_fits) {
      return STATUS_JOB_HEADER;
    }
    if (KIND == JOB_VERIFY) {
      return job.blob_bytes == signature_bytes(mode) ? STATUS_OK : STATUS_SIGNATURE_MALFORMED;
    }
    return job.blob_bytes == SEED_BYTES ? STATUS_OK : STATUS_JOB_HEADER;
  }
};

} // namespace haetae

#endif
