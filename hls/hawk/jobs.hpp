// The jobs that each HAWK IP accepts, and the size of its results.
#ifndef PQFPGA_HAWK_JOBS_HPP
#define PQFPGA_HAWK_JOBS_HPP

#include <stdint.h>

#include "common/jobs.hpp"
#include "hawk/interface.hpp"
#include "hawk/params.hpp"

namespace hawk {

// Whether `bytes` is a multiple of UNIT, from UNIT to MOST. A multiple of an odd number, times that
// number's inverse modulo 2^16, gives the quotient; anything else gives more than a quotient can
// be.
template <uint32_t UNIT, uint32_t MOST> inline bool is_whole_units(uint16_t bytes) {
#pragma HLS inline
  constexpr uint32_t TWOS = UNIT & (0 - UNIT);
  constexpr uint32_t ODD = UNIT / TWOS;
  // Each of Newton's steps doubles the bits that are right, and an odd number starts with three.
  constexpr uint32_t RIGHT_6 = ODD * (2 - ODD * ODD);
  constexpr uint32_t RIGHT_12 = RIGHT_6 * (2 - ODD * RIGHT_6);
  constexpr uint32_t INVERSE = RIGHT_12 * (2 - ODD * RIGHT_12) % 65536;
  const uint32_t units = wrap<16>(bytes / TWOS * INVERSE);
  return bytes % TWOS == 0 && units != 0 && units <= MOST / UNIT;
}

// The Rules of common/jobs.hpp.
template <JobKind KIND> struct JobRules {
  static_assert(KIND != JOB_EXPAND, "HAWK has no expanded keys");
  static constexpr uint32_t IDENTITY = KIND == JOB_KEYGEN ? IDENTITY_KEYGEN
                                       : KIND == JOB_SIGN ? IDENTITY_SIGN
                                                          : IDENTITY_VERIFY;
  static constexpr bool HAS_SECRETS = KIND != JOB_VERIFY;
  static constexpr uint32_t EXTRA_WORDS = 0;

  static constexpr bool refuses_set(uint32_t logn) { return logn != 8 && logn != 9 && logn != 10; }

  static constexpr uint32_t record_words(uint32_t logn) {
    return 1 + (KIND == JOB_KEYGEN ? public_words(logn) + secret_key_words(logn)
                : KIND == JOB_SIGN ? signature_words(logn)
                                   : 0);
  }

  static constexpr uint32_t public_key_bytes(uint32_t logn) { return hawk::public_key_bytes(logn); }

  static uint8_t check_header(uint32_t logn, const Job &job, uint32_t flags) {
#pragma HLS inline
    const bool message_fits =
        KIND == JOB_KEYGEN
            ? flags == 0 && job.message_bytes == 0
            : (flags & ~JOB_FLAG_HASHED) == 0 && (!job.is_hashed || job.message_bytes == HM_BYTES);
    if (job.format != 0 || !message_fits) {
      return STATUS_JOB_HEADER;
    }
    if (KIND == JOB_VERIFY) {
      return job.blob_bytes == signature_bytes(logn) ? STATUS_OK : STATUS_SIGNATURE_MALFORMED;
    }
    const uint32_t is_seed =
        by_degree(logn, is_seed_of<8>(job), is_seed_of<9>(job), is_seed_of<10>(job));
    return is_seed != 0 ? STATUS_OK : STATUS_JOB_HEADER;
  }

private:
  template <uint32_t LOGN> static uint32_t is_seed_of(const Job &job) {
#pragma HLS inline
    constexpr uint32_t UNIT = KIND == JOB_KEYGEN ? kgseed_bytes(LOGN) : signing_unit_bytes(LOGN);
    constexpr uint32_t MOST = KIND == JOB_KEYGEN ? MAX_KEYGEN_SEED_BYTES : MAX_ATTEMPTS * UNIT;
    return is_whole_units<UNIT, MOST>(job.blob_bytes) ? 1 : 0;
  }
};

} // namespace hawk

#endif
