// A libFuzzer target for one IP. Each buffer is exactly as long as the arguments say, so the
// address sanitizer sees any access beyond it, and hls::stream aborts on what would hang the RTL.
//
// An input is a Header and then the jobs. A whole key would be too much to mutate, so the file
// key-P-B in the working directory holds a sound one for the selector P that has B bytes.
#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "../../support/call_top.hpp"
#include "bench/plain_checksum.hpp"

namespace {

struct Header {
  uint32_t parameter_set;
  uint32_t count;
  uint32_t result_words;
  uint32_t key_bytes;
  uint64_t reseals; // or no changed expanded key would get past its checksum
  uint64_t fill_from;
  uint64_t fill_word;
  struct {
    uint64_t index;
    uint64_t flipped;
  } key_changes[2];
};

// Room for four of any record. It keeps a call short, and larger counts still meet the refusal.
constexpr uint32_t MAX_RESULT_WORDS = 4 << 14;

// Empty if there is no such file, since the IP then has to refuse the call unread, or take its
// keys from the jobs.
Words sound_key(const Header &header) {
  return read_words_from("key-" + std::to_string(header.parameter_set) + "-" +
                         std::to_string(header.key_bytes));
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  Header header;
  if (size < sizeof header + 8) {
    return -1;
  }
  std::memcpy(&header, data, sizeof header);
  Call call = {header.parameter_set,
               header.count,
               header.key_bytes,
               Words((size - sizeof header) / 8),
               Words(std::min(header.result_words, MAX_RESULT_WORDS)),
               sound_key(header)};
  std::memcpy(call.jobs.data(), data + sizeof header, 8 * call.jobs.size());
  for (uint64_t i = header.fill_from; i < call.key.size(); i++) {
    call.key[i] = header.fill_word;
  }
  for (const auto &change : header.key_changes) {
    if (!call.key.empty()) {
      call.key[change.index % call.key.size()] ^= change.flipped;
    }
  }
  if (header.reseals != 0 && !call.key.empty()) {
    call.key = plain::resealed(call.key);
  }

  const bool ran = run(PQ_TOP, call) == ip::STATUS_OK;
  // The last record ends in a status, and a refused call writes nothing.
  if (ran != (take_last_status(call.results) != 0)) {
    std::abort();
  }
  return 0;
}
