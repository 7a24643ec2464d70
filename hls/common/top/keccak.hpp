// SHAKE256 as a block of its own. Returns the number of words written.
#ifndef PQFPGA_COMMON_TOP_KECCAK_HPP
#define PQFPGA_COMMON_TOP_KECCAK_HPP

#include <stdint.h>

// Bytes fill words from the least significant byte, and the value of the padding is ignored.
// digest_words above KECCAK_MAX_DIGEST_WORDS are refused: nothing is read or written.
constexpr uint32_t KECCAK_MAX_DIGEST_WORDS = 16777216;

uint32_t keccak(const uint64_t *message, uint64_t *digest, uint32_t message_bytes,
                uint32_t digest_words);

#endif
