// Checks mldsa_keygen on the cases of keygen_cases.hpp.
#include "mldsa/tb/keygen_cases.hpp"
#include "mldsa/tops.hpp"

namespace {

using namespace generating;

uint32_t call_top(const uint64_t *jobs, uint64_t *results, const uint64_t * /*key*/, Scalars call) {
  return mldsa_keygen(jobs, results, call.set, call.count, call.job_words, call.result_words);
}

constexpr Bench BENCH(call_top, IDENTITY_KEYGEN, {64, 4096, 0}, key_pair_bytes);

// With too little room to flush the bus adapter, and with just enough. The status word, the public
// key and tr are part of the flush.
void check_spare_words() {
  constexpr uint32_t ENOUGH = BUS_BUFFER_WORDS - 1 - (PUBLIC_KEY_BYTES_44 + MU_BYTES) / 8;
  BENCH.run(44, {refused_job()}, {}, 3);
  BENCH.run(44, {refused_job(), made("before spare words", SET_44, noise(SEED_BYTES, 3))}, {},
            ENOUGH);
}

} // namespace

int main() {
  check_key_generator(BENCH);
  check_spare_words();
  return verdict("mldsa_keygen");
}
