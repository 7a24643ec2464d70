// What the signer keeps from one pass to the next: the encoded key, and the slots of a window.
#ifndef PQFPGA_HAWK_SIGN_SLOTS_HPP
#define PQFPGA_HAWK_SIGN_SLOTS_HPP

#include <stdint.h>

#include "hawk/params.hpp"
#include "hawk/sign/pass.hpp"

namespace hawk {

constexpr uint32_t KEY_ROOM = 64;
static_assert(secret_key_words(MAX_LOGN) <= KEY_ROOM, "the key must fit");

// A slot has hm, the latest salt, the bytes of the seed, and the seed. One that is too long for its
// slot runs on into the next ones, and so its job is the last of the window.
constexpr uint32_t SLOT_WORDS = 32;
constexpr uint32_t SALT_AT = HM_WORDS;
constexpr uint32_t SEED_BYTES_AT = SALT_AT + salt_words(MAX_LOGN);
constexpr uint32_t SEED_AT = SEED_BYTES_AT + 1;

// The most words that a unit touches, wherever it starts.
constexpr uint32_t UNIT_WORDS = SIGNING_UNIT_BYTES_1024 / 8 + 1;

// The last words are for a unit that comes from a seed's stream.
constexpr uint32_t SLOTS_ROOM = 4096;
constexpr uint32_t SLOTS_BITS = 12;
constexpr uint32_t STREAM_UNIT_AT = SLOTS_ROOM - 16;
static_assert(MAX_WINDOW_JOBS * SLOT_WORDS + MAX_ATTEMPTS * UNIT_WORDS <= STREAM_UNIT_AT,
              "the last slot must hold the longest seed");

// What a window's first pass took.
struct Intake {
  uint16_t used_words; // of the slots, from the first on
  uint8_t jobs;
};

} // namespace hawk

#endif
