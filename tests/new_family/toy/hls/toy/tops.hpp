// The toy's IPs. Each returns a Status; interface.hpp gives the layout of the buffers.
#ifndef PQFPGA_TOY_TOPS_HPP
#define PQFPGA_TOY_TOPS_HPP

#include <stdint.h>

uint32_t toy_signer(const uint64_t *jobs, uint64_t *results, uint32_t size, uint32_t count,
                    uint32_t job_words, uint32_t result_words, const uint64_t *key,
                    uint32_t key_bytes);

uint32_t toy_verifier(const uint64_t *jobs, uint64_t *results, uint32_t size, uint32_t count,
                      uint32_t job_words, uint32_t result_words, const uint64_t *key,
                      uint32_t key_bytes);

#endif
