// The frame of an expanded key on the bus, in every family: a tag word, the body, and a checksum.
#ifndef PQFPGA_COMMON_EXPANDED_KEY_HPP
#define PQFPGA_COMMON_EXPANDED_KEY_HPP

#include <stdint.h>

#include "common/bus.hpp"
#include "common/checksum.hpp"
#include "common/countdown.hpp"
#include "common/declassify.hpp"
#include "common/flush.hpp"
#include "common/results.hpp"

namespace ip {

// The expander's result record, a word a cycle: the framed key, or zeros if it was refused, and
// then the status word. It takes the whole body either way.
class ExpandedRecord {
public:
  // `bytes` are those of the framed key, fewer than 2^18.
  ExpandedRecord(uint64_t tag, uint32_t bytes, uint8_t status)
      : tag_(tag), status_word_(status_word(status, bytes)), before_checksum_(bytes / 8 - 1),
        is_wanted_(status == STATUS_OK) {}

  uint64_t next(WordStream &body) {
#pragma HLS inline
    uint64_t word = tag_;
    if (has_begun_ && before_checksum_.any()) {
      word = body.read();
    }
    const uint64_t of_key = before_checksum_.any() ? word : checksum_.seal();
    const uint64_t given = is_sealed_ ? status_word_ : is_wanted_ ? of_key : 0;
    checksum_.add(word);
    has_begun_ = true;
    is_sealed_ = !before_checksum_.any();
    before_checksum_.step();
    return given;
  }

private:
  uint64_t tag_;
  uint64_t status_word_;
  Checksum checksum_;
  Countdown before_checksum_;
  bool is_wanted_;
  bool has_begun_ = false;
  bool is_sealed_ = false;
};

// The words that read_signing_key gives after the key: a flush and a status.
constexpr uint32_t KEY_TAIL_WORDS = DEFAULT_DEPTH + 1;

// The signer's side, in one burst of `words`. It gives a plain key as it is, and an expanded one
// without its frame, or as zeros if its tag is wrong. Then comes the tail, for read_key_status.
inline void read_signing_key(const uint64_t *key, uint32_t words, bool is_expanded, uint64_t tag,
                             WordStream &out) {
#pragma HLS inline
  Checksum checksum;
  Countdown before_checksum(words - 1);
  bool has_begun = false;
  bool has_tag = false;
read_key:
  for (uint32_t i = 0; i < words; i++) {
#pragma HLS pipeline II = 1
    const uint64_t word = key[i];
    if (!is_expanded || (has_begun && before_checksum.any())) {
      out.write(!is_expanded || has_tag ? word : 0);
    }
    has_tag = has_begun ? has_tag : word == tag;
    checksum.add(word);
    has_begun = true;
    before_checksum.step();
  }
  flush(out);
  // Declassified: every sound key passes.
  const bool is_sound = declassified(is_expanded & checksum.is_sealed());
  const uint8_t of_frame = !has_tag   ? STATUS_KEY_HEADER
                           : is_sound ? STATUS_OK
                                      : STATUS_KEY_CHECKSUM;
  out.write(is_expanded ? of_frame : uint8_t{STATUS_OK});
}

inline uint8_t read_key_status(WordStream &key) {
#pragma HLS inline
  drop_flush(key);
  return static_cast<uint8_t>(key.read());
}

} // namespace ip

#endif
