// Checks falcon_expand_privkey bit for bit against plain software, and that it refuses each kind of
// bad key, job and call.
#include "bench/batch_bench.hpp"
#include "falcon/tb/plain_falcon.hpp"
#include "falcon/tb/secret_keys.hpp"
#include "falcon/tops.hpp"

namespace {

using namespace batch;
using namespace falcon;
using plain::Polynomial;
using plain::SecretKey;

uint32_t call_top(const uint64_t *jobs, uint64_t *results, const uint64_t * /*key*/, Scalars call) {
  return falcon_expand_privkey(jobs, results, call.set, call.count, call.job_words,
                               call.result_words);
}

constexpr Bench BENCH(call_top, IDENTITY_EXPAND_PRIVKEY, {1024, 32768, 0}, expanded_key_bytes);

Case genuine(uint32_t logn) {
  const Bytes key = plain::secret_key(logn);
  return {"genuine key", record_of(key), STATUS_OK, plain::bytes_of(plain::expand_key(key, logn))};
}

template <typename Change>
Case altered(const char *name, uint32_t logn, Status status, Change change) {
  SecretKey key = plain::decode(plain::secret_key(logn), logn);
  change(key);
  return {name, record_of(plain::encode(key, logn)), status};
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
  return {name, record_of(plain::encode(key, 9)), status};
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
  BENCH.run(
      9, {{"header", record_of(other_header), STATUS_KEY_HEADER},
          altered("f[0]", 9, STATUS_KEY_COEFFICIENT, [](SecretKey &k) { k.f[0] = -32; }),
          altered("F[511]", 9, STATUS_KEY_COEFFICIENT, [](SecretKey &k) { k.big_f[511] = -128; }),
          genuine(9)});
  BENCH.run(10,
            {altered("g[1023]", 10, STATUS_KEY_COEFFICIENT, [](SecretKey &k) { k.g[1023] = -16; }),
             altered("wrong F", 10, STATUS_KEY_G_RANGE, [](SecretKey &k) { k.big_f[7] += 1; })});
  BENCH.run(9, {with_big_g("G = 127", 1, 127, 0, STATUS_KEY_EQUATION),
                with_big_g("G = -127", 1, -127, 511, STATUS_KEY_EQUATION),
                with_big_g("G = 128", 2, 64, 511, STATUS_KEY_G_RANGE),
                with_big_g("G = -128", 2, -64, 0, STATUS_KEY_G_RANGE)});
  BENCH.run(9, {with_scaled_big_f("F = 0", 9, 0), with_scaled_big_f("-F", 9, -1)});
  // 683 and -683 are roots of x^512 + 1 modulo q, and 18 * 683 = 5. So 18x - 5 and 18x + 5 vanish
  // at one root each, in the two halves of a pair of the NTT.
  BENCH.run(9,
            {with_f("f = 0", 0, 0), with_f("f = 18x - 5", 18, -5), with_f("f = 18x + 5", 18, 5)});
}

void check_job_faults() {
  const Bytes key = plain::secret_key(9);
  BENCH.run(9, {{"length", record_of(plain::secret_key(10)), STATUS_KEY_LENGTH},
                {"flag", record_of(key, {}, flags(1)), STATUS_JOB_HEADER},
                genuine(9),
                {"cut short", cut_short(record_of(key)), STATUS_JOB_TRUNCATED}});
}

} // namespace

int main() {
  BENCH.run(9, {genuine(9)});
  BENCH.run(10, {genuine(10)});
  check_key_faults();
  check_job_faults();
  BENCH.refuse_calls(9, {8, 11});
  BENCH.run_with_spare_words(9, genuine(9));
  return verdict("falcon_expand_privkey");
}
