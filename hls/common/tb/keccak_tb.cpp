// Checks `keccak` against NIST's SHAKE256 examples, and against plain software at every length
// where the padding changes its place.
#include <cstdio>
#include <random>

#include "bench/plain_shake.hpp"
#include "common/top/keccak.hpp"

namespace {

constexpr size_t DEPTH = 256; // of both ports
constexpr uint64_t UNTOUCHED = 0x5a5a5a5a5a5a5a5a;

struct Result {
  uint32_t written;
  plain::Words digest;
};

Result run(const plain::Bytes &message, uint32_t digest_words) {
  plain::Words in;
  plain::append_padded(in, message);
  in.resize(DEPTH, UNTOUCHED);
  Result result = {0, plain::Words(DEPTH, UNTOUCHED)};
  result.written = keccak(in.data(), result.digest.data(), message.size(), digest_words);
  return result;
}

int expect(bool holds, const char *what, size_t bytes, uint32_t digest_words) {
  if (!holds) {
    std::printf("FAIL: %s, %zu bytes in, %u words out\n", what, bytes, digest_words);
  }
  return holds ? 0 : 1;
}

int compare(const plain::Bytes &message, uint32_t digest_words) {
  plain::Words expected;
  plain::append_padded(expected, plain::Shake256(message).read(8 * digest_words));
  expected.resize(DEPTH, UNTOUCHED);
  const Result result = run(message, digest_words);
  return expect(result.written == digest_words && result.digest == expected, "wrong digest",
                message.size(), digest_words);
}

} // namespace

int main() {
  int failures = 0;
  failures += expect(run({}, 1).digest[0] == 0x138da80b2bddb946, "known answer", 0, 1);
  failures += expect(run(plain::Bytes(200, 0xa3), 64).digest[63] == 0xebbea09771769d95,
                     "known answer", 200, 64);

  std::mt19937 random(1); // NOLINT: a bench has to repeat
  const uint32_t digest_sizes[] = {4, 16, 17, 18, 0, 34, 35, DEPTH, 1};
  size_t call = 0;
  for (const size_t size : {0,   1,   2,   3,   4,   5,   6,   7,   8,   9,    127,
                            128, 129, 134, 135, 136, 137, 271, 272, 273, 2047, 2048}) {
    plain::Bytes message(size);
    for (uint8_t &byte : message) {
      byte = static_cast<uint8_t>(random());
    }
    failures += compare(message, digest_sizes[call++ % 9]);
  }

  const Result refused = run({1}, KECCAK_MAX_DIGEST_WORDS + 1);
  failures += expect(refused.written == 0 && refused.digest == plain::Words(DEPTH, UNTOUCHED),
                     "not refused", 1, KECCAK_MAX_DIGEST_WORDS + 1);
  std::printf("keccak: %s\n", failures == 0 ? "all checks pass" : "FAILED");
  return failures == 0 ? 0 : 1;
}
