// The HAWK IPs. Each returns a Status; interface.hpp gives the layout of the buffers.
#ifndef PQFPGA_HAWK_TOPS_HPP
#define PQFPGA_HAWK_TOPS_HPP

#include <stdint.h>

uint32_t hawk_keygen(const uint64_t *jobs, uint64_t *results, uint32_t logn, uint32_t count,
                     uint32_t job_words, uint32_t result_words);

// `key` is an encoded secret key.
uint32_t hawk_sign(const uint64_t *jobs, uint64_t *results, uint32_t logn, uint32_t count,
                   uint32_t job_words, uint32_t result_words, const uint64_t *key,
                   uint32_t key_bytes);

// `key` is an encoded public key.
uint32_t hawk_verify(const uint64_t *jobs, uint64_t *results, uint32_t logn, uint32_t count,
                     uint32_t job_words, uint32_t result_words, const uint64_t *key,
                     uint32_t key_bytes);

#endif
