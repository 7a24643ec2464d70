// Checks mldsa_unified on the cases of each operation's own IP, and on what only it can get wrong:
// its selector, and one operation after another.
#include "mldsa/tb/keygen_cases.hpp"
#include "mldsa/tb/signer_cases.hpp"
#include "mldsa/tb/verifier_cases.hpp"
#include "mldsa/tops.hpp"

namespace {

using namespace batch;
using namespace fips204;
using namespace mldsa;

template <uint32_t SELECT>
uint32_t call_top(const uint64_t *jobs, uint64_t *results, const uint64_t *key, Scalars call) {
  return mldsa_unified(jobs, results, call.set + (call.set == IDENTIFY ? 0 : SELECT), call.count,
                       call.job_words, call.result_words, key, call.key_bytes);
}

constexpr Depths DEPTHS = {16384, 4096, EXPANDED_KEY_BYTES_87 / 8};
constexpr Bench GENERATOR(call_top<SELECT_KEYGEN>, IDENTITY_UNIFIED, DEPTHS,
                          generating::key_pair_bytes);
constexpr Bench SIGNER(call_top<0>, IDENTITY_UNIFIED, DEPTHS, signing::signature_bytes);
constexpr Bench VERIFIER(call_top<SELECT_VERIFY>, IDENTITY_UNIFIED, DEPTHS, verifying::no_result);

void check_selectors() {
  SIGNER.refuse_calls(65,
                      {65 + SELECT_KEYGEN + SELECT_VERIFY, 65 + SELECT_KEYGEN + SELECT_OWN_KEYS,
                       65 + SELECT_OWN_KEYS, 65 + 2 * SELECT_VERIFY, 65 + 128, 65 + (1U << 31),
                       SELECT_KEYGEN, IDENTIFY + SELECT_KEYGEN, IDENTIFY + SELECT_VERIFY},
                      SECRET_KEY_BYTES_65, {PUBLIC_KEY_BYTES_65});
}

// Each call finds the RAMs as another operation has left them, at a larger level.
void check_turns() {
  verifying::check_known_signature(VERIFIER, SET_87);
  // A key that is given is ignored, even one whose length is that of an expanded key.
  GENERATOR.run(65, {generating::made("after a verdict", SET_65, samples::known_seed(SET_65))},
                Bytes(EXPANDED_KEY_BYTES_65, 0xff));
  verifying::check_known_signature(VERIFIER, SET_44);
  signing::check_plain_key(SIGNER, SET_44);
}

} // namespace

int main() {
  generating::check_key_generator(GENERATOR);
  GENERATOR.run_with_spare_words(44, generating::refused_job());
  signing::check_signer(SIGNER);
  verifying::check_verifier(VERIFIER);
  check_selectors();
  check_turns();
  return verdict("mldsa_unified");
}
