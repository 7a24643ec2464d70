// Checks mldsa_verify on the cases of every verifier.
#include "mldsa/tb/verifier_cases.hpp"
#include "mldsa/tops.hpp"

namespace {

using namespace verifying;

uint32_t call_top(const uint64_t *jobs, uint64_t *results, const uint64_t *key, Scalars call) {
  return mldsa_verify(jobs, results, call.set, call.count, call.job_words, call.result_words, key,
                      call.key_bytes);
}

} // namespace

int main() {
  check_verifier(Bench(call_top, IDENTITY_VERIFY, {16384, 32, PUBLIC_KEY_BYTES_87 / 8}, no_result));
  return verdict("mldsa_verify");
}
