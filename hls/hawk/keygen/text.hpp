// The memory `text`, which holds every byte string of a job as words: all that is hashed, and all
// that a hash gives.
#ifndef PQFPGA_HAWK_KEYGEN_TEXT_HPP
#define PQFPGA_HAWK_KEYGEN_TEXT_HPP

#include <stdint.h>

#include "hawk/binomial.hpp"
#include "hawk/interface.hpp"
#include "hawk/params.hpp"

namespace hawk {

constexpr uint32_t TEXT_WORDS = 2048;
using Text = uint64_t[TEXT_WORDS];

// The job's seed S.
constexpr uint16_t SEED_PLACE = 0;
// The four streams of a candidate, word by word in turn.
constexpr uint16_t DRAWN_PLACE = SEED_PLACE + MAX_KEYGEN_SEED_BYTES / 8;
constexpr uint32_t DRAWN_WORDS = BINOMIAL_STREAMS * binomial_stream_words(MAX_LOGN);
// Once those have become f and g, the public key and the secret key take their place.
constexpr uint16_t KEYS_PLACE = DRAWN_PLACE;
// A piece of SHAKE256(S), of whole units at every degree.
constexpr uint16_t STREAM_PLACE = DRAWN_PLACE + DRAWN_WORDS;
constexpr uint16_t STREAM_WORDS = 240;

static_assert(public_words(MAX_LOGN) + secret_key_words(MAX_LOGN) <= DRAWN_WORDS, "the keys fit");
static_assert(STREAM_PLACE + STREAM_WORDS <= TEXT_WORDS, "the stream fits");
static_assert(STREAM_WORDS % kgseed_words(8) == 0 && STREAM_WORDS % kgseed_words(9) == 0 &&
                  STREAM_WORDS % kgseed_words(10) == 0,
              "no unit straddles two pieces");

// The parts of the secret key: the kgseed, F and G modulo 2, and the hash of the public key.
constexpr uint32_t kgseed_place(uint32_t logn) { return KEYS_PLACE + public_words(logn); }
constexpr uint32_t parities_place(uint32_t logn) { return kgseed_place(logn) + kgseed_words(logn); }
constexpr uint32_t hpub_place(uint32_t logn) { return parities_place(logn) + 2 * bit_words(logn); }

} // namespace hawk

#endif
