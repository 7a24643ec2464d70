// Checks falcon_keygen against a known key of each degree, and that it refuses each kind of bad job
// and call.
#include <algorithm>
#include <string>
#include <vector>

#include "falcon/tops.hpp"
#include "tb/checks.hpp"
#include "tb/plain_falcon.hpp"
#include "tb/plain_shake.hpp"
#include "tb/secret_keys.hpp"

namespace {

using namespace falcon;
using plain::Bytes;
using plain::Words;

// The depths of the ports.
constexpr uint32_t JOB_DEPTH = 64;
constexpr uint32_t RESULT_DEPTH = 2048;
constexpr uint64_t UNTOUCHED = 0xa5a5a5a5a5a5a5a5;

struct Case {
  const char *name;
  Words record;
  Status status;
};

uint32_t public_words(uint32_t logn) { return (public_key_bytes(logn) + 7) / 8; }
uint32_t key_words(uint32_t logn) { return public_words(logn) + (secret_key_bytes(logn) + 7) / 8; }

Words record_of(const Bytes &seed, uint64_t more_header = 0) {
  Words record = {static_cast<uint64_t>(seed.size()) << JOB_BLOB_SHIFT | more_header};
  plain::append_padded(record, seed);
  return record;
}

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

void check_keys(uint32_t logn, const char *name, const Bytes &keys) {
  Bytes secret_key = plain::secret_key(logn);
  expect(keys[0] == logn, name, "wrong header of the public key");
  expect(belongs_to(keys, plain::decode(secret_key, logn)), name, "wrong public key");
  // After the public key come its padding, the secret key, and its padding: 7 zeros each.
  secret_key.insert(secret_key.begin(), 7, 0);
  secret_key.insert(secret_key.end(), 7, 0);
  expect(Bytes(keys.begin() + public_key_bytes(logn), keys.end()) == secret_key, name,
         "wrong secret key");
}

void run_batch(uint32_t logn, const std::vector<Case> &cases) {
  Words jobs;
  for (const Case &one : cases) {
    jobs.insert(jobs.end(), one.record.begin(), one.record.end());
  }
  const auto job_words = static_cast<uint32_t>(jobs.size());
  const auto count = static_cast<uint32_t>(cases.size());
  jobs.resize(JOB_DEPTH);
  Words results(RESULT_DEPTH, UNTOUCHED);
  const uint32_t status = falcon_keygen(jobs.data(), results.data(), logn, count, job_words,
                                        count * (key_words(logn) + 1));
  expect(status == STATUS_OK, cases[0].name, "the call was refused");

  auto record = results.begin();
  for (const Case &one : cases) {
    Bytes keys(8 * key_words(logn));
    for (size_t i = 0; i < keys.size(); i++) {
      keys[i] = static_cast<uint8_t>(record[i / 8] >> i % 8 * 8);
    }
    uint64_t length = 0;
    if (one.status == STATUS_OK) {
      check_keys(logn, one.name, keys);
      length = 8 * public_words(logn) + secret_key_bytes(logn);
    } else {
      expect(keys == Bytes(keys.size()), one.name, "a failed job has keys");
    }
    record += key_words(logn);
    expect(*record++ == (length << RESULT_LENGTH_SHIFT | one.status), one.name, "wrong status");
  }
  expect(std::count(record, results.end(), UNTOUCHED) == results.end() - record, cases[0].name,
         "a write past the last record");
}

void check_call_faults() {
  struct Call {
    uint32_t logn;
    uint32_t count;
    uint32_t job_words;
    uint32_t result_words;
    Status status;
  };
  const Call calls[] = {{11, 1, 7, RESULT_DEPTH, STATUS_BAD_PARAMETER_SET},
                        {9, 0, 7, RESULT_DEPTH, STATUS_BAD_COUNT},
                        {9, 1, 0, RESULT_DEPTH, STATUS_BAD_JOB_WORDS},
                        {10, 1, 7, key_words(10), STATUS_BAD_RESULT_WORDS}};
  const Words jobs(JOB_DEPTH);
  for (const Call &call : calls) {
    Words results(RESULT_DEPTH, UNTOUCHED);
    const uint32_t status = falcon_keygen(jobs.data(), results.data(), call.logn, call.count,
                                          call.job_words, call.result_words);
    expect(status == call.status, "bad call", "wrong status");
    expect(results == Words(RESULT_DEPTH, UNTOUCHED), "bad call", "it wrote");
  }
}

} // namespace

int main() {
  const Bytes seed = known_seed();
  Words cut = record_of(seed);
  cut.pop_back();
  // The refusals after the key also show that it does not stay in later records.
  run_batch(9, {{"long seed", record_of(Bytes(MAX_SEED_BYTES + 1)), STATUS_JOB_HEADER},
                {"Falcon-512", record_of(seed), STATUS_OK},
                {"empty seed", record_of({}), STATUS_JOB_HEADER},
                {"flag", record_of(seed, uint64_t{1} << JOB_FLAGS_SHIFT), STATUS_JOB_HEADER},
                {"format", record_of(seed, uint64_t{1} << JOB_FORMAT_SHIFT), STATUS_JOB_HEADER},
                {"cut short", cut, STATUS_JOB_TRUNCATED}});
  run_batch(10, {{"Falcon-1024", record_of(seed), STATUS_OK}});
  check_call_faults();
  return failures() == 0 ? 0 : 1;
}
