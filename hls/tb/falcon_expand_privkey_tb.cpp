// Checks falcon_expand_privkey bit for bit against plain software, and that it refuses each kind of
// bad key, job and call.
#include <algorithm>
#include <vector>

#include "falcon/tops.hpp"
#include "tb/checks.hpp"
#include "tb/plain_falcon.hpp"
#include "tb/secret_keys.hpp"

namespace {

using namespace falcon;
using plain::Bytes;
using plain::Polynomial;
using plain::SecretKey;
using plain::Words;

// The depths of the ports.
constexpr uint32_t JOB_DEPTH = 1024;
constexpr uint32_t RESULT_DEPTH = 32768;
constexpr uint64_t UNTOUCHED = 0xa5a5a5a5a5a5a5a5;

struct Case {
  const char *name;
  Words record;
  Status status;
  Words expanded; // if the key is accepted
};

uint32_t key_words(uint32_t logn) { return expanded_key_bytes(logn) / 8; }

// The padding is ones, which the IP has to ignore.
Words record_of(const Bytes &key, uint64_t more_header = 0) {
  Words record(1 + (key.size() + 7) / 8, ~uint64_t{0});
  record[0] = static_cast<uint64_t>(key.size()) << JOB_BLOB_SHIFT | more_header;
  for (size_t i = 0; i < key.size(); i++) {
    record[1 + i / 8] ^= static_cast<uint64_t>(key[i] ^ 0xffU) << i % 8 * 8;
  }
  return record;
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
  const uint32_t status = falcon_expand_privkey(jobs.data(), results.data(), logn, count, job_words,
                                                count * (key_words(logn) + 1));
  expect(status == STATUS_OK, cases[0].name, "the call was refused");

  auto record = results.begin();
  for (const Case &one : cases) {
    const bool accepted = one.status == STATUS_OK;
    const Words words = accepted ? one.expanded : Words(key_words(logn));
    const uint64_t length = accepted ? expanded_key_bytes(logn) : 0;
    expect(std::equal(words.begin(), words.end(), record), one.name, "wrong words");
    record += key_words(logn);
    expect(*record++ == (length << RESULT_LENGTH_SHIFT | one.status), one.name, "wrong status");
  }
  expect(std::count(record, results.end(), UNTOUCHED) == results.end() - record, cases[0].name,
         "a write past the last record");
}

Case genuine(uint32_t logn) {
  const Bytes key = plain::secret_key(logn);
  return {"genuine key", record_of(key), STATUS_OK, plain::expand_key(key, logn)};
}

template <typename Change>
Case altered(const char *name, uint32_t logn, Status status, Change change) {
  SecretKey key = plain::decode(plain::secret_key(logn), logn);
  change(key);
  return {name, record_of(plain::encode(key, logn)), status, {}};
}

Polynomial monomial(uint32_t logn, Real coefficient, size_t power) {
  Polynomial a(degree(logn));
  a[power] = coefficient;
  return a;
}

// f = 1 and G = gF, which has one term. Such a basis is singular, so a G in range shows as a fault
// of the equation.
Case with_big_g(const char *name, Real g, Real big_f, size_t power, Status status) {
  const SecretKey key = {monomial(9, 1, 0), monomial(9, g, 0), monomial(9, big_f, power)};
  return {name, record_of(plain::encode(key, 9)), status, {}};
}

// G follows F, so fG - gF is that multiple of q.
Case with_scaled_big_f(const char *name, uint32_t logn, Real factor) {
  return altered(name, logn, STATUS_KEY_EQUATION, [=](SecretKey &key) {
    for (Real &coefficient : key.big_f) {
      coefficient *= factor;
    }
  });
}

Case with_f(const char *name, Real slope, Real constant) {
  return altered(name, 9, STATUS_KEY_NOT_INVERTIBLE, [=](SecretKey &key) {
    key.f = monomial(9, slope, 1);
    key.f[0] = constant;
  });
}

void check_key_faults() {
  Bytes other_header = plain::secret_key(9);
  other_header[0] = 0x5a;
  run_batch(
      9, {{"header", record_of(other_header), STATUS_KEY_HEADER, {}},
          altered("f[0]", 9, STATUS_KEY_COEFFICIENT, [](SecretKey &k) { k.f[0] = -32; }),
          altered("F[511]", 9, STATUS_KEY_COEFFICIENT, [](SecretKey &k) { k.big_f[511] = -128; }),
          genuine(9)});
  run_batch(10,
            {altered("g[1023]", 10, STATUS_KEY_COEFFICIENT, [](SecretKey &k) { k.g[1023] = -16; }),
             altered("wrong F", 10, STATUS_KEY_G_RANGE, [](SecretKey &k) { k.big_f[7] += 1; })});
  run_batch(9, {with_big_g("G = 127", 1, 127, 0, STATUS_KEY_EQUATION),
                with_big_g("G = -127", 1, -127, 511, STATUS_KEY_EQUATION),
                with_big_g("G = 128", 2, 64, 511, STATUS_KEY_G_RANGE),
                with_big_g("G = -128", 2, -64, 0, STATUS_KEY_G_RANGE)});
  run_batch(9, {with_scaled_big_f("F = 0", 9, 0), with_scaled_big_f("-F", 9, -1)});
  // 683 and -683 are roots of x^512 + 1 modulo q, and 18 * 683 = 5. So 18x - 5 and 18x + 5 vanish
  // at one root each, in the two halves of a pair of the NTT.
  run_batch(9,
            {with_f("f = 0", 0, 0), with_f("f = 18x - 5", 18, -5), with_f("f = 18x + 5", 18, 5)});
}

void check_job_faults() {
  const Bytes key = plain::secret_key(9);
  Words cut = record_of(key);
  cut.pop_back();
  run_batch(9, {{"length", record_of(plain::secret_key(10)), STATUS_KEY_LENGTH, {}},
                {"flag", record_of(key, uint64_t{1} << JOB_FLAGS_SHIFT), STATUS_JOB_HEADER, {}},
                genuine(9),
                {"cut short", cut, STATUS_JOB_TRUNCATED, {}}});
}

void check_call_faults() {
  struct Call {
    uint32_t logn;
    uint32_t count;
    uint32_t job_words;
    uint32_t result_words;
    Status status;
  };
  const Call calls[] = {{8, 1, 162, RESULT_DEPTH, STATUS_BAD_PARAMETER_SET},
                        {9, 0, 162, RESULT_DEPTH, STATUS_BAD_COUNT},
                        {9, 1, 0, RESULT_DEPTH, STATUS_BAD_JOB_WORDS},
                        {9, 1, 162, key_words(9), STATUS_BAD_RESULT_WORDS}};
  const Words jobs(JOB_DEPTH);
  for (const Call &call : calls) {
    Words results(RESULT_DEPTH, UNTOUCHED);
    const uint32_t status = falcon_expand_privkey(jobs.data(), results.data(), call.logn,
                                                  call.count, call.job_words, call.result_words);
    expect(status == call.status, "bad call", "wrong status");
    expect(results == Words(RESULT_DEPTH, UNTOUCHED), "bad call", "it wrote");
  }
}

} // namespace

int main() {
  run_batch(9, {genuine(9)});
  run_batch(10, {genuine(10)});
  check_key_faults();
  check_job_faults();
  check_call_faults();
  return failures() == 0 ? 0 : 1;
}
