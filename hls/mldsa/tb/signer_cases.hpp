// What every ML-DSA signer is checked on, byte for byte against plain software: both kinds of key,
// each reason to reject an attempt, and each kind of bad key, job and call.
//
// Attempts are slow on RTL, so each job's rnd is searched for to give the fewest that show the
// case. The first three calls take one attempt each with a plain key, and the next three two with
// an expanded key.
#ifndef PQFPGA_MLDSA_TB_SIGNER_CASES_HPP
#define PQFPGA_MLDSA_TB_SIGNER_CASES_HPP

#include <algorithm>
#include <functional>
#include <vector>

#include "bench/batch_bench.hpp"
#include "mldsa/interface.hpp"
#include "mldsa/tb/mldsa_samples.hpp"

namespace signing {

using namespace batch;
using namespace fips204;
using namespace mldsa;
using samples::known_keys;
using samples::noise;

inline uint32_t signature_bytes(uint32_t level) {
  return samples::by_level(level, SIGNATURE_BYTES_44, SIGNATURE_BYTES_65, SIGNATURE_BYTES_87);
}

using Wish = std::function<bool(const Attempt &)>;

// That an attempt is rejected for this reason alone.
inline Wish outcome(Rejection reason) {
  return [=](const Attempt &attempt) { return attempt.rejections == reason; };
}

inline bool is_rejected(const Attempt &attempt) { return attempt.rejections != ACCEPTED; }

// Makes the cases of one key.
class Cases {
public:
  Cases(const Parameters &p, const SecretKey &key) : signer_(p, key), tr_(key.tr) {}

  // A job whose attempts go as wished, one by one.
  Case with_message(const char *name, const Bytes &message,
                    const std::vector<Wish> &wishes = {outcome(ACCEPTED)}) const {
    return search(name, mu_of(tr_, message), message, 0, wishes);
  }

  Case with_mu(const char *name, const Bytes &mu) const {
    return search(name, mu, mu, flags(JOB_FLAG_HASHED), {outcome(ACCEPTED)});
  }

private:
  Case search(const char *name, const Bytes &mu, const Bytes &sent, uint64_t more_header,
              const std::vector<Wish> &wishes) const {
    for (size_t seed = 0; seed < 5000; seed++) {
      const Bytes rnd = noise(SEED_BYTES, seed);
      for (size_t number = 0; number < wishes.size(); number++) {
        const Attempt attempt = signer_.attempt(mu, rnd, number);
        if (!wishes[number](attempt)) {
          break;
        }
        if (attempt.rejections == ACCEPTED) {
          return {name, record_of(rnd, sent, more_header), STATUS_OK, attempt.signature};
        }
      }
    }
    expect(false, name, "no rnd gives this case");
    return {name, {0}, STATUS_JOB_HEADER};
  }

  Signer signer_;
  Bytes tr_;
};

// The residue of x in [0, q) that is furthest from 0, on one side or the other, in an expanded key.
inline int64_t widest_residue(int64_t x) {
  const int64_t limit = samples::TRANSFORM_LIMIT - 1;
  return x % 2 == 0 ? limit - mod(limit - x) : mod(x + limit) - limit;
}

inline void check_plain_key(const Bench &bench, const Parameters &p) {
  const SecretKey key = known_keys(p).sk;
  bench.run(p.level, {Cases(p, key).with_message("plain key", samples::known_message(p))},
            encode(p, key));
}

// The key is not that of the call before, of which nothing may be left.
inline void check_expanded_key(const Bench &bench, const Parameters &p, Rejection first) {
  const SecretKey key = key_gen(p, noise(SEED_BYTES, 1)).sk;
  const Case job = Cases(p, key).with_message("expanded key", samples::known_message(p),
                                              {outcome(first), outcome(ACCEPTED)});
  bench.run(p.level, {job}, samples::expanded_key(p, key, widest_residue));
}

// After tr, 72 bytes of M' fill a block of SHAKE256.
inline void check_mixed_batch(const Bench &bench) {
  const SecretKey key = known_keys(SET_44).sk;
  const Cases cases(SET_44, key);
  const Bytes rnd = noise(SEED_BYTES, 2);
  const Bytes mu = noise(MU_BYTES, 3);
  const uint64_t hashed = flags(JOB_FLAG_HASHED);
  bench.run(44,
            {{"no rnd", record_of({}, mu), STATUS_JOB_HEADER},
             cases.with_message("empty M'", {}),
             {"short mu", record_of(rnd, noise(MU_BYTES - 1, 3), hashed), STATUS_JOB_HEADER},
             cases.with_mu("external mu", mu),
             cases.with_message("a whole block", noise(72, 4)),
             {"unknown flag", record_of(rnd, mu, flags(2)), STATUS_JOB_HEADER},
             cases.with_message("many blocks", noise(7 * 136 + 71, 5)),
             {"cut short", cut_short(record_of(rnd, mu)), STATUS_JOB_TRUNCATED}},
            encode(SET_44, key));
}

// Jobs of several attempts side by side, so that nothing of one job's attempts reaches the next.
inline void check_many_attempts(const Bench &bench, const Parameters &p) {
  const SecretKey key = known_keys(p).sk;
  const Cases cases(p, key);
  const Wish accepted = outcome(ACCEPTED);
  bench.run(
      p.level,
      {cases.with_message("four attempts", {1}, {is_rejected, is_rejected, is_rejected, accepted}),
       {"format", record_of(noise(SEED_BYTES, 2), {}, format(1)), STATUS_JOB_HEADER},
       cases.with_message("three attempts", {2}, {is_rejected, is_rejected, accepted})},
      encode(p, key));
}

// With a real t0, too many hints are rare and a large c t0 is all but unknown. Here the last `rows`
// of t0 are as large as can be, and the others zero. Each gives about 27 hints.
inline SecretKey key_with_large_t0(size_t rows) {
  SecretKey key = known_keys(SET_44).sk;
  key.t0 = each(key.t0, [](int64_t t) { return t > 0 ? TWO_TO_D / 2 : 1 - TWO_TO_D / 2; });
  std::fill(key.t0.begin(), key.t0.end() - rows, Polynomial{});
  return key;
}

inline void check_many_hints(const Bench &bench) {
  const SecretKey key = key_with_large_t0(3);
  const Cases cases(SET_44, key);
  const Wish full = [](const Attempt &attempt) {
    return attempt.rejections == ACCEPTED && attempt.hints == SET_44.omega;
  };
  bench.run(44,
            {cases.with_message("too many hints", {1},
                                {is_rejected, outcome(MANY_HINTS), is_rejected, outcome(ACCEPTED)}),
             cases.with_message("omega hints", {2}, {full})},
            encode(SET_44, key));
}

inline void check_large_ct0(const Bench &bench) {
  const SecretKey key = key_with_large_t0(2);
  const Case job =
      Cases(SET_44, key).with_message("large c t0", {3}, {outcome(LARGE_CT0), outcome(ACCEPTED)});
  bench.run(44, {job}, encode(SET_44, key));
}

// A fault of the key stands in every record, before a fault of the job.
inline void check_bad_keys(const Bench &bench) {
  const SecretKey key = known_keys(SET_44).sk;
  const Words job = record_of(noise(SEED_BYTES, 6), {1});
  bench.run(44,
            {{"first of s1", job, STATUS_KEY_COEFFICIENT},
             {"first of s1, bad job", cut_short(job), STATUS_KEY_COEFFICIENT}},
            samples::with_bad_first_s1(SET_44, key));
  bench.run(65, {{"last of s2", job, STATUS_KEY_COEFFICIENT}},
            samples::with_bad_last_s2(SET_65, known_keys(SET_65).sk));

  const Bytes sound = samples::expanded_key(SET_44, key);
  Bytes expanded = sound;
  expanded[0] = 65;
  bench.run(44, {{"another level's tag", job, STATUS_KEY_HEADER}}, plain::resealed(expanded));
  // In rho, in the last entry of A, and in each half of the checksum.
  for (const size_t byte : {size_t{8}, sound.size() - 9, sound.size() - 8, sound.size() - 1}) {
    expanded = sound;
    expanded[byte] ^= 0x80;
    bench.run(44, {{"flipped bit", job, STATUS_KEY_CHECKSUM}}, expanded);
  }
}

inline void check_signer(const Bench &bench) {
  samples::check_the_model();
  for (const Parameters &p : SETS) {
    check_plain_key(bench, p);
  }
  check_expanded_key(bench, SET_44, LARGE_Z);
  check_expanded_key(bench, SET_65, LARGE_R0);
  check_expanded_key(bench, SET_87, LARGE_Z);
  check_mixed_batch(bench);
  check_many_attempts(bench, SET_87);
  check_many_hints(bench);
  check_large_ct0(bench);
  check_bad_keys(bench);
  // The last has the right length in its low 17 bits, which are all that the datapath gets.
  bench.refuse_calls(65, samples::bad_levels(), SECRET_KEY_BYTES_65,
                     {SEED_BYTES, SECRET_KEY_BYTES_65 - 1, SECRET_KEY_BYTES_44,
                      EXPANDED_KEY_BYTES_87, EXPANDED_KEY_BYTES_65 + (1 << 17)});
  check_plain_key(bench, SET_44); // no earlier call has left anything behind
  bench.run_with_spare_words(44, {"spare words", record_of({1}, {}, flags(2)), STATUS_JOB_HEADER},
                             encode(SET_44, known_keys(SET_44).sk));
}

} // namespace signing

#endif
