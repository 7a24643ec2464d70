// A bench for the signatures that take too many attempts for a bench: one that counts kappa past a
// byte, and one that is given up. Only a key whose t0 is as large as can be gets that far.
#include "bench/batch_bench.hpp"
#include "mldsa/tb/mldsa_samples.hpp"
#include "mldsa/tops.hpp"

using namespace batch;
using namespace fips204;
using namespace mldsa;

namespace {

uint32_t signature_bytes(uint32_t /*level*/) { return SIGNATURE_BYTES_44; }

uint32_t call_top(const uint64_t *jobs, uint64_t *results, const uint64_t *key, Scalars call) {
  return mldsa_sign(jobs, results, call.set, call.count, call.job_words, call.result_words, key,
                    call.key_bytes);
}

// The first job of which the plain signer rejects from `fewest` to `most` attempts.
Case searched(const char *name, const SecretKey &key, size_t fewest, size_t most) {
  const Signer signer(SET_44, key);
  for (size_t seed = 0; seed < 100; seed++) {
    const Bytes rnd = samples::noise(SEED_BYTES, seed);
    Bytes signature;
    size_t rejected = 0;
    for (; rejected <= most && rejected < MAX_ATTEMPTS; rejected++) {
      signature = signer.attempt(mu_of(key.tr, {}), rnd, rejected).signature;
      if (!signature.empty()) {
        break;
      }
    }
    if (fewest <= rejected && rejected <= most) {
      return {name, record_of(rnd), signature.empty() ? STATUS_SIGN_EXHAUSTED : STATUS_OK,
              signature};
    }
  }
  expect(false, name, "no rnd gives this case");
  return {name, {0}, STATUS_JOB_HEADER};
}

} // namespace

int main() {
  SecretKey key = samples::known_keys(SET_44).sk;
  key.t0 = each(key.t0, [](int64_t t) { return t > 0 ? TWO_TO_D / 2 : 1 - TWO_TO_D / 2; });
  const Bench bench(call_top, IDENTITY_SIGN, {1024, 4096, EXPANDED_KEY_BYTES_87 / 8},
                    signature_bytes);
  bench.run(44,
            {searched("given up", key, MAX_ATTEMPTS, MAX_ATTEMPTS),
             searched("kappa above 255", key, 64, 400)},
            encode(SET_44, key));
  return verdict("mldsa_long_signing");
}
