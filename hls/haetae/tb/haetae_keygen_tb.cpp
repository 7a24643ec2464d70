// Checks haetae_keygen byte for byte against plain software, and on each kind of bad job and call.
// The first three calls are the ones to time: one key pair in each mode.
#include <vector>

#include "bench/batch_bench.hpp"
#include "haetae/interface.hpp"
#include "haetae/tb/haetae_samples.hpp"
#include "haetae/tops.hpp"

namespace {

using namespace batch;
using namespace plain_haetae;
using namespace ip;
using samples::noise;

uint32_t call_top(const uint64_t *jobs, uint64_t *results, const uint64_t * /*key*/, Scalars call) {
  return haetae_keygen(jobs, results, call.set, call.count, call.job_words, call.result_words);
}

uint32_t key_pair_bytes(uint32_t mode) {
  using namespace haetae;
  return samples::by_mode(mode, PUBLIC_KEY_BYTES_2 + SECRET_KEY_BYTES_2,
                          PUBLIC_KEY_BYTES_3 + SECRET_KEY_BYTES_3,
                          PUBLIC_KEY_BYTES_5 + SECRET_KEY_BYTES_5);
}

constexpr Bench BENCH(call_top, haetae::IDENTITY_KEYGEN, {64, 4096, 0}, key_pair_bytes);

Case made(const char *name, const Parameters &p, const Bytes &seed) {
  const KeyPair keys = key_gen(p, seed);
  return {name, record_of(seed), STATUS_OK, join({keys.pk, keys.sk})};
}

Case rare(const char *name, const Parameters &p, const char *seed) {
  return made(name, p, samples::from_hex(seed));
}

// The key is each candidate of a pass in turn, and then the first of the next pass.
void check_every_place(const Parameters &p) {
  const size_t places = samples::by_mode<size_t>(p.mode, 7, 6, 5);
  std::vector<Case> cases(places, Case{nullptr, {}, STATUS_OK});
  for (size_t number = 10, missing = places; missing != 0; number++) {
    const Bytes seed = noise(32, number);
    const size_t place = key_gen(p, seed).candidates - 1;
    if (place < places && cases[place].name == nullptr) {
      cases[place] = made("a place in a pass", p, seed);
      missing--;
    }
  }
  BENCH.run(p.mode, cases);
}

// A refusal after a key also shows that the key does not stay in later records.
void check_refusals() {
  const Bytes seed = noise(32, 1);
  BENCH.run(2, {{"short seed", record_of(noise(31, 1)), STATUS_JOB_HEADER},
                made("after a refusal", MODE_2, seed),
                {"message", record_of(seed, {1}), STATUS_JOB_HEADER},
                {"flag", record_of(seed, {}, flags(JOB_FLAG_HASHED)), STATUS_JOB_HEADER},
                made("zero seed", MODE_2, Bytes(32)),
                {"cut short", cut_short(record_of(seed)), STATUS_JOB_TRUNCATED},
                {"missing", {}, STATUS_JOB_TRUNCATED}});
  BENCH.run(5, {{"format", record_of(seed, {}, format(1)), STATUS_JOB_HEADER},
                made("between refusals", MODE_5, seed),
                {"long seed", record_of(noise(33, 1)), STATUS_JOB_HEADER}});
}

void check_scores() {
  BENCH.run(2, {rare("a score at the bound", MODE_2,
                     "dfc6641146a8411b2259a65dfb6dae13192e2bd7d71353076150efb8b535dc95"),
                rare("a score just above it", MODE_2,
                     "97070617342152bdc47c63fa50ee0947beb20b2a22e3bc726561ceae9db76d42")});
  BENCH.run(3, {rare("accepted for its tied peaks", MODE_3,
                     "b417d811c2a7ea4cecade6cf9b362f559aa5ac81a77e4eac7b02dd29aa4bff27"),
                rare("rejected despite them", MODE_3,
                     "677f156310810619ca146b9fec0dd90b8cfab6ed75bf1ef1d9ad5a036900cb53")});
  BENCH.run(5, {rare("a score just below the bound", MODE_5,
                     "94c605fbc5506a342ea63d934dbbd87ee9555edd81be8c992f275735ef8f667d"),
                rare("a score just above it", MODE_5,
                     "0f9a38eb4ddb98b31cefeda5f24a297cc96c8e28c0bf877876e5d7a6ea28c8c2")});
}

} // namespace

int main() {
  samples::check_the_model();
  for (const Parameters &p : SETS) {
    BENCH.run(p.mode, {made("known seed", p, samples::known_seed(p))});
  }
  for (const Parameters &p : SETS) {
    check_every_place(p);
  }
  check_scores();
  check_refusals();
  BENCH.refuse_calls(5, samples::bad_modes());
  BENCH.run_with_spare_words(2, made("before spare words", MODE_2, samples::known_seed(MODE_2)));
  return verdict("haetae_keygen");
}
