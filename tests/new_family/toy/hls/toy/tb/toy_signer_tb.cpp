// Checks both operations of toy_signer against plain software, and that it refuses bad calls.
#include "toy/tb/plain_toy.hpp"
#include "toy/tops.hpp"

using namespace batch;
using namespace toy;

int main() {
  const Bench bench(
      [](const uint64_t *jobs, uint64_t *results, const uint64_t *key, Scalars c) {
        return toy_signer(jobs, results, c.set, c.count, c.job_words, c.result_words, key,
                          c.key_bytes);
      },
      IDENTITY_SIGNER, {128, 512, 32},
      [](uint32_t set) {
        return set % 8 == SELECT_KEYGEN ? 3 * (set - SELECT_KEYGEN) : SALT_BYTES + set;
      });

  for (const uint32_t size : {72, 104}) {
    const Sample one(size);
    Bytes pair = one.public_key;
    pair.insert(pair.end(), one.secret_key.begin(), one.secret_key.end());
    const Case made = {"a key pair", record_of(one.seed), STATUS_OK, pair};
    const Case signs = {"a signature", one.job(one.salt), STATUS_OK, one.signature};
    const Case cut = {"cut short", cut_short(made.record), STATUS_JOB_TRUNCATED};
    bench.run(size, {signs, {"a seed", made.record, STATUS_JOB_HEADER}, signs, cut},
              one.secret_key);
    bench.run(size + SELECT_KEYGEN, {made, {"a salt", signs.record, STATUS_JOB_HEADER}, made, cut});
    bench.run_with_spare_words(size + SELECT_KEYGEN, made);
    bench.refuse_calls(size, {0, size - 1, size + 2}, 2 * size, {0, size});
  }
  return verdict("toy_signer");
}
