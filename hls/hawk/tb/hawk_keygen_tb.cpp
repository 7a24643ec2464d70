// Checks hawk_keygen against known keys, and on each kind of bad job and call. The first three
// calls are the ones to time: one key pair of each degree, from a first candidate.
#include "bench/batch_bench.hpp"
#include "hawk/interface.hpp"
#include "hawk/tb/known_keys.hpp"
#include "hawk/tops.hpp"

namespace {

using namespace batch;
using namespace hawk;
using namespace known_keys;

uint32_t call_top(const uint64_t *jobs, uint64_t *results, const uint64_t * /*key*/, Scalars call) {
  return hawk_keygen(jobs, results, call.set, call.count, call.job_words, call.result_words);
}

constexpr Bench BENCH(call_top, IDENTITY_KEYGEN, {2112, 2048, 0}, key_pair_bytes);

// A refusal after a key also shows that the key does not stay in later records.
void check_refusals() {
  Key longest = of_256();
  const Bytes unit = plain::bytes_of(longest.seed);
  longest.seed.resize(MAX_KEYGEN_SEED_BYTES / 8);
  BENCH.run(8, {{"long seed", record_of(Bytes(MAX_KEYGEN_SEED_BYTES + 16)), STATUS_JOB_HEADER},
                job_of(longest),
                {"empty seed", record_of({}), STATUS_JOB_HEADER},
                {"half a unit more", record_of(Bytes(24)), STATUS_JOB_HEADER},
                {"message", record_of(unit, {1}), STATUS_JOB_HEADER},
                {"flag", record_of(unit, {}, flags(JOB_FLAG_HASHED)), STATUS_JOB_HEADER},
                {"format", record_of(unit, {}, format(1)), STATUS_JOB_HEADER},
                {"cut short", cut_short(record_of(unit)), STATUS_JOB_TRUNCATED},
                {"missing", {}, STATUS_JOB_TRUNCATED}});
  BENCH.run_with_spare_words(9, {"another degree's unit", record_of(unit), STATUS_JOB_HEADER});
  BENCH.refuse_calls(10, {0, 7, 11, 12, 256 + 8});
}

} // namespace

int main() {
  for (const Key &key : {of_256(), of_512(), of_1024()}) {
    BENCH.run(key.logn, {job_of(key)});
  }
  BENCH.run(8, {job_of(from_the_stream()), job_of(after_a_failed_reduction()),
                job_of(after_a_long_public_key())});
  check_refusals();
  return verdict("hawk_keygen");
}
