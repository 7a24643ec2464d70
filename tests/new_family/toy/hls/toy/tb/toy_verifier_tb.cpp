// Checks toy_verifier's verdicts against plain software, and that it refuses bad calls.
#include "toy/tb/plain_toy.hpp"
#include "toy/tops.hpp"

using namespace batch;
using namespace toy;

int main() {
  const Bench bench(
      [](const uint64_t *jobs, uint64_t *results, const uint64_t *key, Scalars c) {
        return toy_verifier(jobs, results, c.set, c.count, c.job_words, c.result_words, key,
                            c.key_bytes);
      },
      IDENTITY_VERIFIER, {256, 512, 24}, [](uint32_t) { return uint32_t{0}; });

  for (const uint32_t size : {72, 104}) {
    const Sample one(size);
    Bytes altered = one.signature;
    altered.back() ^= 1;
    bench.run(size,
              {{"altered", one.job(altered), STATUS_INVALID},
               {"too short", one.job(one.salt), STATUS_SIGNATURE_MALFORMED},
               {"genuine", one.job(one.signature), STATUS_VALID},
               {"no flag", record_of(one.signature, one.digest), STATUS_JOB_HEADER}},
              one.public_key);
    bench.refuse_calls(size, {0, size + SELECT_KEYGEN}, size, {0, 2 * size});

    Bytes another_key = one.public_key;
    another_key.back() ^= 1;
    const Case genuine =
        with_key(one.public_key, {"its own", one.job(one.signature), STATUS_VALID});
    bench.run_with_own_keys(
        size, {with_key(another_key, {"another key", one.job(one.signature), STATUS_INVALID}),
               with_key(another_key, {"too short", one.job(one.salt), STATUS_SIGNATURE_MALFORMED}),
               genuine,
               {"cut short", cut_short(genuine.record), STATUS_JOB_TRUNCATED}});
    bench.refuse_calls_with_own_keys(size, {0, size + SELECT_KEYGEN});
  }
  return verdict("toy_verifier");
}
