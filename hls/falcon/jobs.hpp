// The jobs that each Falcon IP accepts, and the size of its results.
#ifndef PQFPGA_FALCON_JOBS_HPP
#define PQFPGA_FALCON_JOBS_HPP

#include <stdint.h>

#include "common/bus.hpp"
#include "common/jobs.hpp"
#include "falcon/interface.hpp"
#include "falcon/params.hpp"

namespace falcon {

// A signer's result has the room of the CT format. No compressed signature within the norm bound is
// longer: by Cauchy-Schwarz the magnitudes add up to at most sqrt(n * bound), which gives 746 or
// 1455 bytes.
constexpr uint32_t signature_words(uint32_t logn) {
  return by_degree(logn, words_for(CT_SIGNATURE_BYTES_512), words_for(CT_SIGNATURE_BYTES_1024));
}

// A key pair's length covers the public key's padding, since the secret key follows it.
constexpr uint32_t KEY_PAIR_BYTES_512 = 8 * words_for(PUBLIC_KEY_BYTES_512) + SECRET_KEY_BYTES_512;
constexpr uint32_t KEY_PAIR_BYTES_1024 =
    8 * words_for(PUBLIC_KEY_BYTES_1024) + SECRET_KEY_BYTES_1024;

// The Rules of common/jobs.hpp.
template <JobKind KIND> struct JobRules {
  static constexpr uint32_t IDENTITY = KIND == JOB_KEYGEN   ? IDENTITY_KEYGEN
                                       : KIND == JOB_EXPAND ? IDENTITY_EXPAND_PRIVKEY
                                       : KIND == JOB_SIGN   ? IDENTITY_SIGN
                                                            : IDENTITY_VERIFY;
  static constexpr bool HAS_SECRETS = KIND != JOB_VERIFY;
  static constexpr uint32_t EXTRA_WORDS = KIND == JOB_SIGN ? NONCE_WORDS : 0;

  static constexpr bool refuses_set(uint32_t logn) { return logn != MIN_LOGN && logn != MAX_LOGN; }

  static constexpr uint32_t record_words(uint32_t logn) {
    return KIND == JOB_KEYGEN ? by_degree(logn, words_for(KEY_PAIR_BYTES_512) + 1,
                                          words_for(KEY_PAIR_BYTES_1024) + 1)
           : KIND == JOB_EXPAND
               ? by_degree(logn, EXPANDED_KEY_BYTES_512 / 8 + 1, EXPANDED_KEY_BYTES_1024 / 8 + 1)
           : KIND == JOB_SIGN ? signature_words(logn) + 1
                              : 1;
  }

  static constexpr uint32_t public_key_bytes(uint32_t logn) {
    return falcon::public_key_bytes(logn);
  }

  static uint8_t check_header(uint32_t logn, const Job &job, uint32_t flags) {
#pragma HLS inline
    if (KIND == JOB_KEYGEN || KIND == JOB_EXPAND) {
      if (job.message_bytes != 0 || job.format != FORMAT_ANY || flags != 0) {
        return STATUS_JOB_HEADER;
      }
      if (KIND == JOB_KEYGEN) {
        // An empty seed is refused, so that a zeroed buffer does not give a key that anyone can
        // make.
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
};

} // namespace falcon

#endif
