// Checks mldsa_expand_privkey against plain software, and that it refuses each kind of bad key, job
// and call. The first three calls are the ones to time: one key at each level.
#include <cstdlib>

#include "bench/batch_bench.hpp"
#include "mldsa/tb/mldsa_samples.hpp"
#include "mldsa/tops.hpp"

namespace {

using namespace batch;
using namespace fips204;
using namespace mldsa;
using samples::known_keys;

uint32_t expanded_bytes(uint32_t level) {
  return samples::by_level(level, EXPANDED_KEY_BYTES_44, EXPANDED_KEY_BYTES_65,
                           EXPANDED_KEY_BYTES_87);
}

uint32_t call_top(const uint64_t *jobs, uint64_t *results, const uint64_t * /*key*/, Scalars call) {
  return mldsa_expand_privkey(jobs, results, call.set, call.count, call.job_words,
                              call.result_words);
}

constexpr Bench BENCH(call_top, IDENTITY_EXPAND_PRIVKEY, {2048, 32768, 0}, expanded_bytes);

// The same key with its secrets' residues in [0, q). Empty if one was beyond the interface's limit,
// or if the checksum was wrong.
Bytes reduced(const Parameters &p, const Bytes &key) {
  Reader in(key);
  const Bytes head = in.read(samples::EXPANDED_HEAD_BYTES);
  bool in_range = plain::resealed(key) == key;
  const Vector secrets = each(simple_bit_unpack(in, p.l + 2 * p.k, 0xffffffff), [&](int64_t bits) {
    const int64_t residue = centred(bits, int64_t{1} << 32);
    in_range = in_range && std::abs(residue) < samples::TRANSFORM_LIMIT;
    return mod(residue);
  });
  const Bytes matrix = in.read(key.size() - in.position());
  return in_range ? plain::resealed(join({head, simple_bit_pack(secrets, 0xffffffff), matrix}))
                  : Bytes{};
}

Case expanded(const char *name, const Parameters &p, const SecretKey &key) {
  const Bytes wanted = samples::expanded_key(p, key);
  return {name, record_of(encode(p, key)), STATUS_OK, wanted,
          [=](const Bytes &given) { return reduced(p, given) == wanted; }};
}

Case out_of_range(const char *name, const Bytes &key) {
  return {name, record_of(key), STATUS_KEY_COEFFICIENT};
}

// Every coefficient is at an end of its range. Fields of t0 that are all ones must not be taken for
// a fault of s2.
SecretKey extreme_key(const Parameters &p) {
  SecretKey key = known_keys(p).sk;
  key.s1 = each(key.s1, [&](int64_t) { return p.eta; });
  key.s2 = each(key.s2, [&](int64_t) { return -p.eta; });
  key.t0 = each(key.t0, [](int64_t t) { return t % 8 == 0 ? TWO_TO_D / 2 : 1 - TWO_TO_D / 2; });
  return key;
}

void check_bad_keys() {
  const SecretKey key = known_keys(SET_44).sk;
  BENCH.run(44, {out_of_range("first of s1", samples::with_bad_first_s1(SET_44, key)),
                 expanded("extreme key", SET_44, extreme_key(SET_44)),
                 out_of_range("last of s2", samples::with_bad_last_s2(SET_44, key))});
  BENCH.run(65, {out_of_range("last of s2", samples::with_bad_last_s2(SET_65, extreme_key(SET_65))),
                 expanded("extreme key", SET_65, extreme_key(SET_65))});
}

// Of the fields of three bits, these two lie across words, and the third ends one.
void check_fields_across_words() {
  for (const size_t index : {21, 42, 63}) {
    std::vector<Case> cases;
    for (const int64_t coefficient : {-3, -4, -5}) {
      SecretKey key = known_keys(SET_44).sk;
      key.s1.front()[index] = coefficient;
      cases.push_back(out_of_range("across words", encode(SET_44, key)));
    }
    BENCH.run(44, cases);
  }
}

void check_bad_jobs() {
  const SecretKey key = known_keys(SET_44).sk;
  const Bytes bytes = encode(SET_44, key);
  BENCH.run(44, {{"a byte more", record_of(join({bytes, {0}})), STATUS_KEY_LENGTH},
                 {"flag", record_of(bytes, {}, flags(JOB_FLAG_HASHED)), STATUS_JOB_HEADER},
                 expanded("between refusals", SET_44, key),
                 {"a seed", record_of(samples::known_seed(SET_44)), STATUS_KEY_LENGTH},
                 {"cut short", cut_short(record_of(bytes)), STATUS_JOB_TRUNCATED}});
}

} // namespace

int main() {
  samples::check_the_model();
  for (const Parameters &p : SETS) {
    BENCH.run(p.level, {expanded("known key", p, known_keys(p).sk)});
  }
  BENCH.refuse_calls(87, samples::bad_levels());
  check_bad_keys();
  check_fields_across_words();
  check_bad_jobs();
  BENCH.run_with_spare_words(44, {"spare words", record_of({1}, {}, flags(2)), STATUS_JOB_HEADER});
  return verdict("mldsa_expand_privkey");
}
