// The ML-DSA IPs. Each returns a Status; interface.hpp gives the layout of the buffers.
#ifndef PQFPGA_MLDSA_TOPS_HPP
#define PQFPGA_MLDSA_TOPS_HPP

#include <stdint.h>

uint32_t mldsa_keygen(const uint64_t *jobs, uint64_t *results, uint32_t level, uint32_t count,
                      uint32_t job_words, uint32_t result_words);

uint32_t mldsa_expand_privkey(const uint64_t *jobs, uint64_t *results, uint32_t level,
                              uint32_t count, uint32_t job_words, uint32_t result_words);

// `key` is an encoded secret key or an expanded one, as its length says.
uint32_t mldsa_sign(const uint64_t *jobs, uint64_t *results, uint32_t level, uint32_t count,
                    uint32_t job_words, uint32_t result_words, const uint64_t *key,
                    uint32_t key_bytes);

// `key` is an encoded public key.
uint32_t mldsa_verify(const uint64_t *jobs, uint64_t *results, uint32_t level, uint32_t count,
                      uint32_t job_words, uint32_t result_words, const uint64_t *key,
                      uint32_t key_bytes);

// As mldsa_verify, in a quarter of the area.
uint32_t mldsa_boot_verify(const uint64_t *jobs, uint64_t *results, uint32_t level, uint32_t count,
                           uint32_t job_words, uint32_t result_words, const uint64_t *key,
                           uint32_t key_bytes);

// Signs, makes keys or verifies, as `level` selects. `key` is as for that operation's own IP.
uint32_t mldsa_unified(const uint64_t *jobs, uint64_t *results, uint32_t level, uint32_t count,
                       uint32_t job_words, uint32_t result_words, const uint64_t *key,
                       uint32_t key_bytes);

#endif
