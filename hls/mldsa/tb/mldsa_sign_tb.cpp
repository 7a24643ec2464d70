// Checks mldsa_sign on the cases of signer_cases.hpp.
#include "mldsa/tb/signer_cases.hpp"
#include "mldsa/tops.hpp"

namespace {

using namespace signing;

uint32_t call_top(const uint64_t *jobs, uint64_t *results, const uint64_t *key, Scalars call) {
  return mldsa_sign(jobs, results, call.set, call.count, call.job_words, call.result_words, key,
                    call.key_bytes);
}

} // namespace

int main() {
  check_signer(
      Bench(call_top, IDENTITY_SIGN, {1024, 4096, EXPANDED_KEY_BYTES_87 / 8}, signature_bytes));
  return verdict("mldsa_sign");
}
