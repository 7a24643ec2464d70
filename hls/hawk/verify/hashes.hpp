// The verifier's three hashes, on one core: hpub, hm and h. Each takes in the one before it, and
// no stream may run backwards, so the process keeps the digests and splices them into its input.
#ifndef PQFPGA_HAWK_VERIFY_HASHES_HPP
#define PQFPGA_HAWK_VERIFY_HASHES_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/bus.hpp"
#include "common/interface.hpp"
#include "common/shake.hpp"
#include "common/widths.hpp"
#include "hawk/params.hpp"

namespace hawk {
namespace verifier {

enum HashKind : uint8_t {
  HASH_KEY,        // hpub, of the key
  HASH_MESSAGE,    // hm, of the message and the kept hpub
  HASH_SALT,       // h, of the kept hm and the salt
  HASH_GIVEN_SALT, // h, of a given hm and the salt
};

// `bytes` of the stream come before the kept digest, or are all if there is none.
struct HashRequest {
  uint32_t bytes;
  uint8_t kind;
};

constexpr uint32_t REQUEST_BITS = bits_for(8 * MAX_JOB_WORDS);
constexpr uint32_t MOST_SQUEEZED = 2 * MAX_N / 64;

// Gives the input of a hash: some bytes of a stream, and a digest. If those bytes are whole words,
// more of the stream may follow.
class SplicingReader {
public:
  SplicingReader(uint32_t bytes, const uint64_t (&digests)[2 * HM_WORDS], bool is_hm,
                 uint32_t digest_words)
      : digests_(digests), place_(-static_cast<int32_t>(bytes / 8)), offset_(bytes % 8),
        is_hm_(is_hm), digest_words_(digest_words) {}

  uint64_t read(WordStream &in) {
#pragma HLS inline
    const bool is_before = place_ < 0;
    const uint32_t index = low_bits<4>(static_cast<uint32_t>(place_));
    const bool is_in_digest = !is_before && index < digest_words_;
    const bool starts_in_stream = is_before || index == 0;
    place_ = wrap_signed<REQUEST_BITS - 1>(place_ + 1);

    uint64_t streamed = 0;
    if (offset_ != 0 ? starts_in_stream : !is_in_digest) {
      streamed = in.read();
    }
    const uint64_t turned = turned_left(digests_[(is_hm_ ? HM_WORDS : 0) | index % HM_WORDS]);
    uint64_t word = 0;
  join_bytes:
    for (uint32_t i = 0; i < 8; i++) {
#pragma HLS unroll
      const bool is_early = i < offset_;
      const bool is_streamed = is_early ? starts_in_stream : !is_in_digest;
      word |= (is_streamed ? streamed : is_early ? earlier_ : turned) & uint64_t{0xff} << 8 * i;
    }
    earlier_ = turned;
    return word;
  }

private:
  uint64_t turned_left(uint64_t word) const {
#pragma HLS inline
    const uint64_t by_1 = (offset_ & 1) != 0 ? word << 8 | word >> 56 : word;
    const uint64_t by_2 = (offset_ & 2) != 0 ? by_1 << 16 | by_1 >> 48 : by_1;
    return (offset_ & 4) != 0 ? by_2 << 32 | by_2 >> 32 : by_2;
  }

  const uint64_t (&digests_)[2 * HM_WORDS];
  int32_t place_; // in words, from the one in which the digest begins
  uint8_t offset_;
  bool is_hm_;
  uint8_t digest_words_;
  uint64_t earlier_ = 0;
};

struct SqueezedWords {
  uint64_t (&words)[MOST_SQUEEZED];
  uint8_t count;
};

inline void put_squeezed(SqueezedWords &out, const ShakeWord &word) {
#pragma HLS inline
  out.words[out.count] = word.bits;
  out.count = wrap<5>(out.count + 1);
}

//   in   requests   for each job, any of a key and of a message, and then one of a salt
//   in   words      their bytes, 17 words in 41 cycles
//   out  parities   h0 and h1 of each job, a word a cycle
inline void make_hashes(uint32_t logn, uint16_t count, hls::stream<HashRequest> &requests,
                        WordStream &words, WordStream &parities) {
  static uint64_t digests[2 * HM_WORDS]; // hpub, then hm
  static uint64_t squeezed[MOST_SQUEEZED];

each_request:
  for (uint16_t done = 0; done != count;) {
#pragma HLS pipeline off
    const HashRequest request = requests.read();
    const uint32_t kind = fits<2>(request.kind);
    const uint32_t before = fits<REQUEST_BITS>(request.bytes);
    const bool gives_parities = kind >= HASH_SALT;
    const uint32_t spliced = kind == HASH_MESSAGE ? hpub_words(logn)
                             : kind == HASH_SALT  ? HM_WORDS
                                                  : 0;
    const uint32_t after = 8 * spliced | (kind == HASH_SALT ? salt_bytes(logn) : 0);
    const uint32_t wanted = gives_parities ? 2 * bit_words(logn) : HM_WORDS;

    const SplicingReader input(before, digests, gives_parities, spliced);
    SqueezedWords output = {squeezed, 0};
    shake<SHAKE256_RATE_WORDS>(words, before + after, WordQuota(wanted), output, input);
  deliver:
    for (uint8_t i = 0; i != wanted; i++) {
#pragma HLS pipeline II = 1
      const uint64_t word = squeezed[i % MOST_SQUEEZED];
      if (gives_parities) {
        parities.write(word);
      } else {
        digests[(kind == HASH_MESSAGE ? HM_WORDS : 0) | i % HM_WORDS] = word;
      }
    }
    if (gives_parities) {
      done++;
    }
  }
}

} // namespace verifier
} // namespace hawk

#endif
