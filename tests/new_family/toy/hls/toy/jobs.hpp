// The Rules of common/jobs.hpp for the toy's two IPs, and how both take in their words.
#ifndef PQFPGA_TOY_JOBS_HPP
#define PQFPGA_TOY_JOBS_HPP

#include <stdint.h>

#include "common/jobs.hpp"
#include "toy/interface.hpp"

namespace toy {

constexpr uint32_t MAX_WORDS = PUBLIC_KEY_BYTES_104 / 8;

constexpr bool makes_keys(uint32_t selector) { return (selector & SELECT_KEYGEN) != 0; }

// Of a seed, a public key, a digest or a tag.
constexpr uint16_t words_of(uint32_t selector) {
  return selector < PUBLIC_KEY_BYTES_104 ? PUBLIC_KEY_BYTES_72 / 8 : MAX_WORDS;
}

constexpr bool has_digest(uint32_t size, const Job &job, uint32_t flags) {
  return job.format == 0 && flags == JOB_FLAG_HASHED && job.message_bytes == size;
}

struct VerifierRules {
  static constexpr uint32_t IDENTITY = IDENTITY_VERIFIER;
  static constexpr bool HAS_SECRETS = false;
  static constexpr uint32_t EXTRA_WORDS = 0;

  static constexpr bool refuses_set(uint32_t size) { return size != 72 && size != 104; }
  static constexpr uint32_t record_words(uint32_t /*size*/) { return 1; }
  static constexpr uint32_t public_key_bytes(uint32_t size) { return size; }

  static constexpr uint8_t check_header(uint32_t size, const Job &job, uint32_t flags) {
    if (!has_digest(size, job, flags)) {
      return STATUS_JOB_HEADER;
    }
    return job.blob_bytes == SALT_BYTES + size ? STATUS_OK : STATUS_SIGNATURE_MALFORMED;
  }
};

struct SignerRules {
  static constexpr uint32_t IDENTITY = IDENTITY_SIGNER;
  static constexpr bool HAS_SECRETS = true;
  static constexpr uint32_t EXTRA_WORDS = 0;

  static constexpr bool refuses_set(uint32_t selector) {
    return VerifierRules::refuses_set(selector & ~SELECT_KEYGEN);
  }

  static constexpr uint32_t record_words(uint32_t selector) {
    return 1 + (makes_keys(selector) ? 3 * words_of(selector) : 1 + words_of(selector));
  }

  static constexpr uint8_t check_header(uint32_t selector, const Job &job, uint32_t flags) {
    const bool is_seed = job.format == 0 && flags == 0 && job.message_bytes == 0 &&
                         job.blob_bytes == selector - SELECT_KEYGEN;
    const bool is_salted = has_digest(selector, job, flags) && job.blob_bytes == SALT_BYTES;
    return (makes_keys(selector) ? is_seed : is_salted) ? STATUS_OK : STATUS_JOB_HEADER;
  }
};

inline void load_key(WordStream &key, uint16_t words, uint64_t held[MAX_WORDS]) {
#pragma HLS inline
load_key:
  for (uint16_t i = 0; i != words; i++) {
#pragma HLS pipeline II = 1
    held[i] = key.read();
  }
}

inline void load_payload(const Job &job, WordStream &payload, uint16_t words,
                         uint64_t held[MAX_WORDS]) {
#pragma HLS inline
load_payload:
  for (uint16_t i = 0; i != words; i++) {
#pragma HLS pipeline II = 1
    held[i] = read_payload(job, payload);
  }
}

} // namespace toy

#endif
