// SamplerZ and its generator as an IP of their own, to test and measure them.
#ifndef PQFPGA_FALCON_TOP_SAMPLERZ_HPP
#define PQFPGA_FALCON_TOP_SAMPLERZ_HPP

#include <stdint.h>

constexpr uint32_t SAMPLERZ_MAX_LEAVES = 1024;
constexpr uint32_t SAMPLERZ_RANDOM_WORDS = 7 + 256;
constexpr uint32_t SAMPLERZ_LEAF_WORDS = 3 * SAMPLERZ_MAX_LEAVES;
constexpr uint32_t SAMPLERZ_SAMPLE_WORDS = 2 * SAMPLERZ_MAX_LEAVES + 1;
// Stands for both samples of a leaf that failed.
constexpr uint64_t SAMPLERZ_FAILED = 0xffffffffffffffff;

// Doubles are passed as bit patterns.
//   random    the 56-byte seed; then, if `replace` is not 0, 2,048 bytes that stand in for the
//             generator's first four buffers
//   leaves    for each of `count` leaves, two centres and 1/sigma
//   samples   receives two doubles a leaf, then the number of random bytes consumed or dropped
// Returns STATUS_OK, STATUS_SIGN_EXHAUSTED if a leaf failed, STATUS_BAD_PARAMETER_SET or
// STATUS_BAD_COUNT.
uint32_t samplerz(const uint64_t *random, const uint64_t *leaves, uint64_t *samples, uint32_t logn,
                  uint32_t count, uint32_t replace);

#endif
