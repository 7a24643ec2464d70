// The HAETAE IPs. Each returns a Status; interface.hpp gives the layout of the buffers.
#ifndef PQFPGA_HAETAE_TOPS_HPP
#define PQFPGA_HAETAE_TOPS_HPP

#include <stdint.h>

uint32_t haetae_keygen(const uint64_t *jobs, uint64_t *results, uint32_t mode, uint32_t count,
                       uint32_t job_words, uint32_t result_words);

// `key` is an encoded secret key.
uint32_t haetae_sign(const uint64_t *jobs, uint64_t *results, uint32_t mode, uint32_t count,
                     uint32_t job_words, uint32_t result_words, const uint64_t *key,
                     uint32_t key_bytes);

// `key` is an encoded public key.
uint32_t haetae_verify(const uint64_t *jobs, uint64_t *results, uint32_t mode, uint32_t count,
                       uint32_t job_words, uint32_t result_words, const uint64_t *key,
                       uint32_t key_bytes);

#endif
