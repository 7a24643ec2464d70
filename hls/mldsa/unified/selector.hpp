// The first argument of mldsa_unified is its `selector`: a level, and which operation is meant.
#ifndef PQFPGA_MLDSA_UNIFIED_SELECTOR_HPP
#define PQFPGA_MLDSA_UNIFIED_SELECTOR_HPP

#include <stdint.h>

#include "common/jobs.hpp"
#include "mldsa/interface.hpp"
#include "mldsa/jobs.hpp"
#include "mldsa/params.hpp"

namespace mldsa {
namespace unified {

constexpr uint32_t level_of(uint32_t selector) { return selector & 0x7f; }
constexpr bool makes_keys(uint32_t selector) { return (selector & SELECT_KEYGEN) != 0; }
constexpr bool verifies(uint32_t selector) { return (selector & SELECT_VERIFY) != 0; }
constexpr bool signs(uint32_t selector) { return !makes_keys(selector) && !verifies(selector); }

// The Rules of common/jobs.hpp: those of the operation's own IP.
struct Rules {
  static constexpr uint32_t IDENTITY = IDENTITY_UNIFIED;
  static constexpr bool HAS_SECRETS = true;
  static constexpr uint32_t EXTRA_WORDS = 0;

  static constexpr bool refuses_set(uint32_t selector) {
    const uint32_t operation = selector ^ level_of(selector);
    return JobRules<JOB_SIGN>::refuses_set(level_of(selector)) ||
           (operation != 0 && operation != SELECT_KEYGEN && set_of(operation) != SELECT_VERIFY);
  }

  static constexpr uint32_t record_words(uint32_t selector) {
    return makes_keys(selector) ? words_of<JOB_KEYGEN>(selector)
           : verifies(selector) ? words_of<JOB_VERIFY>(selector)
                                : words_of<JOB_SIGN>(selector);
  }

  static uint8_t check_header(uint32_t selector, const Job &job, uint32_t flags) {
#pragma HLS inline
    const uint32_t level = level_of(selector);
    return makes_keys(selector) ? JobRules<JOB_KEYGEN>::check_header(level, job, flags)
           : verifies(selector) ? JobRules<JOB_VERIFY>::check_header(level, job, flags)
                                : JobRules<JOB_SIGN>::check_header(level, job, flags);
  }

private:
  // A choice of constants, which needs no adder.
  template <JobKind KIND> static constexpr uint32_t words_of(uint32_t selector) {
    return by_level(selector, JobRules<KIND>::record_words(44), JobRules<KIND>::record_words(65),
                    JobRules<KIND>::record_words(87));
  }
};

// Whether the call has one key for its batch.
constexpr bool reads_key(uint32_t selector) {
  return !makes_keys(selector) && !has_own_keys(selector);
}

constexpr bool key_fits(uint32_t selector, uint32_t key_bytes) {
  const uint32_t level = level_of(selector);
  return signs(selector) ? key_bytes == secret_key_bytes(level) || is_expanded(level, key_bytes)
                         : !reads_key(selector) || key_bytes == public_key_bytes(level);
}

} // namespace unified
} // namespace mldsa

#endif
