// Checks falcon_keygen against a known key of each degree, and that it refuses each kind of bad job
// and call.
#include <algorithm>
#include <string>
#include <vector>

#include "bench/batch_bench.hpp"
#include "falcon/tb/plain_falcon.hpp"
#include "falcon/tb/secret_keys.hpp"
#include "falcon/tops.hpp"

namespace {

using namespace batch;
using namespace falcon;

// The public key is padded to a whole word.
uint32_t secret_key_at(uint32_t logn) { return (public_key_bytes(logn) + 7) / 8 * 8; }
uint32_t key_pair_bytes(uint32_t logn) { return secret_key_at(logn) + secret_key_bytes(logn); }

uint32_t call_top(const uint64_t *jobs, uint64_t *results, const uint64_t * /*key*/, Scalars call) {
  return falcon_keygen(jobs, results, call.set, call.count, call.job_words, call.result_words);
}

constexpr Bench BENCH(call_top, IDENTITY_KEYGEN, {64, 2048, 0}, key_pair_bytes);

// The seed of the keys in secret_keys.hpp.
Bytes known_seed() {
  const std::string text = "pqfpga bench";
  return {text.begin(), text.end()};
}

// Whether fh = g modulo q and x^n + 1, with every coefficient of h below q.
bool belongs_to(const Bytes &public_key, const plain::SecretKey &key) {
  const size_t n = key.f.size();
  std::vector<int64_t> product(n);
  for (size_t i = 0; i < n; i++) {
    int64_t h = 0;
    for (size_t bit = 8 + 14 * i; bit < 22 + 14 * i; bit++) {
      h = 2 * h + (public_key[bit / 8] >> (7 - bit % 8) & 1);
    }
    if (h >= Q) {
      return false;
    }
    for (size_t j = 0; j < n; j++) {
      product[(i + j) % n] += (i + j < n ? h : -h) * static_cast<int64_t>(key.f[j]);
    }
  }
  return std::equal(product.begin(), product.end(), key.g.begin(),
                    [](int64_t fh, Real g) { return (fh - static_cast<int64_t>(g)) % Q == 0; });
}

bool are_known_keys(uint32_t logn, const Bytes &keys) {
  Bytes rest = plain::secret_key(logn);
  const plain::SecretKey secret_key = plain::decode(rest, logn);
  // After the public key come its padding, the secret key, and its padding: 7 zeros each.
  rest.insert(rest.begin(), 7, 0);
  rest.insert(rest.end(), 7, 0);
  return keys[0] == logn && belongs_to(keys, secret_key) &&
         Bytes(keys.begin() + public_key_bytes(logn), keys.end()) == rest;
}

Case known(const char *name, uint32_t logn) {
  return {name, record_of(known_seed()), STATUS_OK, Bytes(key_pair_bytes(logn)),
          [=](const Bytes &keys) { return are_known_keys(logn, keys); }};
}

} // namespace

int main() {
  const Bytes seed = known_seed();
  // The refusals after the key also show that it does not stay in later records.
  BENCH.run(9, {{"long seed", record_of(Bytes(MAX_SEED_BYTES + 1)), STATUS_JOB_HEADER},
                known("Falcon-512", 9),
                {"empty seed", record_of({}), STATUS_JOB_HEADER},
                {"flag", record_of(seed, {}, flags(1)), STATUS_JOB_HEADER},
                {"format", record_of(seed, {}, format(1)), STATUS_JOB_HEADER},
                {"cut short", cut_short(record_of(seed)), STATUS_JOB_TRUNCATED}});
  BENCH.run(10, {known("Falcon-1024", 10)});
  BENCH.refuse_calls(10, {8, 11});
  BENCH.run_with_spare_words(9, {"spare words", record_of({1}, {}, flags(2)), STATUS_JOB_HEADER});
  return verdict("falcon_keygen");
}
