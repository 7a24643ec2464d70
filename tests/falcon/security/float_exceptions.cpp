// Makes, expands and signs with seeded keys, and watches the floating-point exception flags.
//
//   float_exceptions KEYS
//
// Prints whether this process flushes subnormals to zero. Then, for each of the three IPs, prints
// how many calls failed or made a subnormal, an infinity or a NaN, and a digest of what they wrote.
#include <cfenv>
#include <cfloat>
#include <cinttypes>
#include <cstdio>

#define PQ_TOPS "falcon/tops.hpp"
#include "../../support/call_top.hpp"
#include "common/bus.hpp"
#include "falcon/params.hpp"

namespace {

using namespace falcon;

constexpr uint32_t SIGNATURES_PER_KEY = 4;

struct Watch {
  unsigned calls_flagged = 0;
  uint64_t digest = 0;
};

// The result of one job, without its status word.
template <typename Top>
Words watch(Watch &watched, Top &top, uint32_t logn, const Words &job, const Words &key = {}) {
  Call call = {logn, 1, static_cast<uint32_t>(8 * key.size()), job, {}, key};
  call.results.resize(EXPANDED_KEY_BYTES_1024 / 8 + 1);
  std::feclearexcept(FE_ALL_EXCEPT);
  run(top, call);
  const bool raised = std::fetestexcept(FE_ALL_EXCEPT & ~FE_INEXACT) != 0;
  const bool failed = take_last_status(call.results) != STATUS_OK;
  watched.calls_flagged += raised || failed ? 1 : 0;
  for (const uint64_t word : call.results) {
    watched.digest = (watched.digest << 1 | watched.digest >> 63) * 0x9e3779b97f4a7c15 + word;
  }
  return call.results;
}

constexpr uint64_t blob_of(uint64_t bytes) { return bytes << JOB_BLOB_SHIFT; }

} // namespace

int main(int argc, char **argv) {
  const uint64_t keys = argc == 2 ? std::stoull(argv[1]) : 0;
  Watch generating;
  Watch expanding;
  Watch signing;
  for (uint64_t number = 0; number < keys; number++) {
    const uint32_t logn = MIN_LOGN + number % 2;
    const Words pair = watch(generating, falcon_keygen, logn, {blob_of(8), number});
    Words job(pair.begin() + words_for(public_key_bytes(logn)), pair.end());
    job.insert(job.begin(), blob_of(secret_key_bytes(logn)));
    const Words key = watch(expanding, falcon_expand_privkey, logn, job);
    const uint64_t header = blob_of(8) | uint64_t{FORMAT_PADDED} << JOB_FORMAT_SHIFT;
    for (uint64_t seed = 0; seed < SIGNATURES_PER_KEY; seed++) {
      watch(signing, falcon_sign, logn, {header, seed, number, seed, 0, 0, 0}, key);
    }
  }

  volatile double tiny = DBL_MIN;
  tiny = tiny / 2;
  std::printf("%d\n", tiny == 0 ? 1 : 0);
  for (const Watch &watched : {generating, expanding, signing}) {
    std::printf("%u %016" PRIx64 "\n", watched.calls_flagged, watched.digest);
  }
  return 0;
}
