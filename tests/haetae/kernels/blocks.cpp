// The blocks that HAETAE's IPs share, against the plain model. A stream that is left unread ends
// the program.
#include <random>

#include "../../support/named_checks.hpp"
#include "common/vectors.hpp"
#include "haetae/challenge.hpp"
#include "haetae/digest.hpp"
#include "haetae/jobs.hpp"
#include "haetae/ntt.hpp"
#include "haetae/rans_code.hpp"
#include "haetae/tb/haetae_samples.hpp"
#include "haetae/uniform.hpp"

namespace {

namespace model = plain_haetae;
using haetae::PairStream;
using model::Bytes;
using model::Parameters;
using model::Q;
using model::Vector;

// Either anywhere from `lowest` to `highest`, or only at those two.
Vector drawn(size_t rows, int64_t lowest, int64_t highest, bool extreme = false) {
  static std::mt19937_64 engine(120);
  return model::each(Vector(rows), [&](int64_t) {
    const int64_t draw = static_cast<int64_t>(engine() >> 1);
    return lowest + (extreme ? draw % 2 * (highest - lowest) : draw % (highest - lowest + 1));
  });
}

void write_pairs(const Vector &v, PairStream &out) {
  for (const model::Polynomial &row : v) {
    for (size_t i = 0; i < 256; i += 2) {
      out.write({static_cast<int32_t>(row[i]), static_cast<int32_t>(row[i + 1])});
    }
  }
}

Vector read_pairs(PairStream &in, size_t rows) {
  Vector v(rows);
  for (size_t i = 0; i < 256 * rows; i += 2) {
    const haetae::Pair pair = haetae::read_canonical(in);
    v[i / 256][i % 256] = pair.even;
    v[i / 256][i % 256 + 1] = pair.odd;
  }
  return v;
}

plain::Words words_of(const Bytes &bytes) {
  plain::Words words;
  plain::append_padded(words, bytes);
  return words;
}

void write_bytes(const Bytes &bytes, WordStream &out) {
  for (const uint64_t word : words_of(bytes)) {
    out.write(word);
  }
}

Bytes read_bytes(WordStream &in, size_t size) {
  plain::Words words;
  while (8 * words.size() < size) {
    words.push_back(in.read());
  }
  return plain::bytes_of(words);
}

template <typename Transform> Vector through(Transform transform, const Vector &v) {
  PairStream in;
  PairStream out;
  haetae::start_vector(static_cast<uint32_t>(v.size()), in);
  write_pairs(v, in);
  haetae::end_vectors(in);
  flush(in);
  transform(true, in, out);
  haetae::skip_header(out);
  Vector result = read_pairs(out, v.size());
  haetae::skip_end(out);
  drop_flush(out);
  return result;
}

void check_model() {
  samples::check_the_model();
  require(failures() == 0, "the known digests", 0);
  for (const Parameters &p : model::SETS) {
    const Bytes sk = samples::known_keys(p).sk;
    require(model::Signer(p, sk).is_sound() && model::Signer(p, sk).is_in_range(), "a good key",
            p.mode);
    for (const Bytes &bad : {samples::with_bad_first_s1(p, sk), samples::with_bad_last_s2(p, sk)}) {
      require(!model::Signer(p, bad).is_sound() && !model::Signer(p, bad).is_in_range(),
              "a bad key", p.mode);
    }
  }
}

void check_parameters() {
  using namespace haetae;
  for (const Parameters &p : model::SETS) {
    const uint32_t m = p.mode;
    require(score_bound(m) == p.score_bound && b0_squared(m) == p.b0_squared &&
                b1_squared(m) == p.b1_squared && b2_squared(m) == p.b2_squared &&
                radius(m) == p.radius && high_base(m) == p.high_base &&
                hint_base(m) == p.hint_base && stream_room(m) == p.room() &&
                !JobRules<JOB_SIGN>::refuses_set(m),
            "a parameter", m);
    for (const Code code : {Code::HIGH, Code::HINT}) {
      const model::Frequencies table =
          code == Code::HIGH ? high_frequencies(p) : hint_frequencies(p);
      uint32_t slot = 0;
      for (uint32_t symbol = 0; symbol < table.size(); symbol++) {
        require(first_slot(m, code, symbol) == slot, "first_slot", symbol);
        slot += static_cast<uint32_t>(table[symbol]);
      }
    }
  }
}

void check_rounding() {
  for (int32_t x = -(1 << 21); x < 1 << 21; x++) {
    require(haetae::modq_canonical(haetae::modq_narrow(x)) == model::mod(x), "modq_narrow", x);
  }
  for (int32_t w = 0; w < 2 * Q; w++) {
    const int32_t half = static_cast<int32_t>(model::mod(w * ((Q + 1) / 2)));
    require(haetae::lift_double(half, w % 2 == 1) == w, "lift_double", w);
    for (const Parameters &p : model::SETS) {
      require(haetae::bucket(p.mode, w) == (w + p.alpha / 2) / p.alpha % p.buckets(), "bucket", w);
    }
  }
}

void check_transforms() {
  constexpr int64_t SMALL = (1 << 17) - 1;
  constexpr int64_t RESIDUE = (1 << 20) - 1;
  for (int turn = 0; turn < 20; turn++) {
    const Vector small = drawn(31, -SMALL, SMALL, turn % 2 == 0);
    require(through(haetae::ntt_forward, small) == model::ntt(small), "ntt_forward", turn);
    const Vector sums = drawn(31, -RESIDUE, RESIDUE, turn % 2 == 0);
    const Vector back =
        model::add(Vector(31), through(haetae::ntt_inverse, sums), int64_t{63} * 63);
    require(model::reduced(back) == model::inverse_ntt(sums), "ntt_inverse", turn);
  }
}

void check_uniform() {
  constexpr uint16_t KEYS = 20;
  for (const Parameters &p : model::SETS) {
    WordStream seeds;
    PairStream a;
    PairStream g;
    for (size_t key = 0; key < KEYS; key++) {
      write_bytes(samples::noise(32, key), seeds);
    }
    haetae::expand_uniform(p.mode, KEYS, seeds, a, g);
    for (uint16_t key = 0; key < KEYS; key++) {
      const Bytes rho = samples::noise(32, key);
      require(read_pairs(a, haetae::a_rows(p.mode)) == expand_a(p, rho), "a", key);
      const model::Matrix wanted = expand_g(p, rho);
      for (size_t entry = 0; entry < p.k * (p.l - 1); entry++) {
        require(read_pairs(g, 1)[0] == wanted[entry % p.k][entry / p.k], "G", key);
      }
    }
  }
}

// Every other polynomial has nothing to accept, and must not disturb the next.
void check_starved_uniform() {
  const uint32_t polynomials = haetae::g_entries(5);
  haetae::GroupStream groups;
  PairStream out;
  for (uint32_t i = 0; i < polynomials * haetae::UNIFORM_GROUPS; i++) {
    const uint64_t word =
        i / haetae::UNIFORM_GROUPS % 2 == 0 ? 0xfc01fffffc01ffff : 0xfc00fc01fc00fc00;
    groups.write({word, word, word, false});
  }
  haetae::sample_uniform(5, 1, groups, out);
  for (uint32_t i = 0; i < polynomials; i++) {
    // 28 groups of nine accepted candidates are four too few.
    Vector wanted(1);
    std::fill_n(wanted[0].begin(), i % 2 * 252, Q - 1);
    require(read_pairs(out, 1) == wanted, "a starved polynomial", i);
  }
}

void check_mu() {
  for (const Parameters &p : model::SETS) {
    const Bytes pk = samples::noise(p.public_key_bytes(), 1);
    for (uint32_t bytes = 0; bytes < 140; bytes++) {
      WordStream message;
      WordStream requests;
      WordStream mu;
      write_bytes(samples::noise(bytes, 2), message);
      haetae::request_mu(p.mode, words_of(pk).data(), bytes, message, requests);
      requests.write(NO_MORE_REQUESTS);
      serve_shake256<haetae::MAX_HASHED_BYTES>(requests, mu);
      require(read_bytes(mu, 64) == model::mu_of(pk, samples::noise(bytes, 2)), "mu", bytes);
    }
  }
}

Bytes sampled(const Parameters &p, const Bytes &squeezed) {
  WordStream words;
  WordStream c;
  write_bytes(squeezed, words);
  haetae::sample_challenge(p.mode, words, c);
  return read_bytes(c, 32);
}

// In modes 2 and 3 a run of skipped bytes reaches the second block, and then its end.
void check_challenge() {
  for (const Parameters &p : model::SETS) {
    const size_t size = size_t{8} * haetae::challenge_words(p.mode);
    for (uint16_t turn = 0; turn < 300; turn++) {
      Bytes bytes = samples::noise(size, turn);
      std::fill_n(bytes.begin(), p.mode == 5 ? 0 : turn / 2, 255);
      require(sampled(p, bytes) == model::pack({challenge_from(p, bytes)}, 1), "c", turn);
    }
    require(sampled(p, Bytes(size, 255)) == Bytes(32), "c of all ones", p.mode);
  }
}

void check_packing() {
  for (const Parameters &p : model::SETS) {
    const Vector buckets = drawn(p.k, 0, p.buckets() - 1);
    const Vector r = drawn(1, -9000, 9000);
    const Bytes mu = samples::noise(64, p.mode);
    PairStream pairs;
    WordStream words;
    write_pairs(model::join<Vector>({buckets, r}), pairs);
    haetae::pack_buckets(p.mode, pairs, words);
    uint64_t parities = 0;
    for (size_t i = 1; i <= 128; i++) {
      parities = haetae::with_parities(parities, pairs.read());
      if (i % 32 == 0) {
        words.write(parities);
      }
    }
    write_bytes(model::part(mu, 0, size_t{8} * haetae::CHALLENGE_MU_WORDS), words);
    const Bytes wanted = challenge_input(p, buckets, model::reduced(r, 2)[0], mu);
    require(read_bytes(words, wanted.size()) == wanted, "the challenge's input", p.mode);
    require(static_cast<uint32_t>(haetae::challenge_request(p.mode)) == wanted.size(), "its length",
            p.mode);
  }
}

} // namespace

int main(int argc, char **argv) {
  return run_named_check(argc, argv,
                         {{"model", check_model},
                          {"parameters", check_parameters},
                          {"rounding", check_rounding},
                          {"transforms", check_transforms},
                          {"uniform", check_uniform},
                          {"starved_uniform", check_starved_uniform},
                          {"mu", check_mu},
                          {"challenge", check_challenge},
                          {"packing", check_packing}});
}
