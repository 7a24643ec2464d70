// ML-DSA's arithmetic and rounding against their definitions, with the bounds that their comments
// claim. Usage: mldsa_arithmetic CHECK.
#include <algorithm>
#include <cstdlib>
#include <vector>

#include "../../support/named_checks.hpp"
#include "mldsa/keygen/keygen.hpp"
#include "mldsa/modq.hpp"
#include "mldsa/ntt.hpp"
#include "mldsa/rounding.hpp"
#include "mldsa/sign/round.hpp"
#include "streams.hpp"

namespace {

using fips204::mod;
using fips204::Parameters;
using fips204::Q;
using fips204::Vector;

constexpr int64_t FOLDS = int64_t{1023} * 1023; // the factor that modq_reduce leaves
constexpr int64_t LARGEST_RESIDUE = (1 << 27) - 1;

int64_t distance_from_range(int64_t x) { return std::max({int64_t{0}, -x, x - (Q - 1)}); }

void check_representatives() {
  for (int32_t x = -Q; x < 2 * Q; x++) {
    require(mldsa::modq_canonical(x) == mod(x), "modq_canonical", x);
  }
  for (int32_t x = 0; x < Q; x++) {
    require(mldsa::modq_center(x) == fips204::centred(x), "modq_center", x);
  }
}

void require_reduction(int64_t x) {
  const int64_t folded = mldsa::modq_fold(x);
  require(mod(folded - 1023 * x) == 0, "modq_fold", x);
  require(distance_from_range(folded + (x >> 13)) == 0, "the range of modq_fold", x);
  const int64_t reduced = mldsa::modq_reduce(x);
  require(mod(reduced - FOLDS * mod(x)) == 0, "modq_reduce", x);
  require(distance_from_range(reduced) <= (std::abs(x) >> 26) + 1024, "the range of modq_reduce",
          x);
}

// A fold splits at bit 13. So each size gets every value of the low bits, near both ends of the
// next 13.
void check_reduction() {
  for (int bits = 26; bits <= 52; bits++) {
    const int64_t limit = int64_t{1} << bits;
    for (int64_t low = 0; low < 1 << 13; low++) {
      for (const int64_t x : {limit - low, limit - (1 << 26) + low, draw(0, limit)}) {
        require_reduction(x);
        require_reduction(-x);
      }
    }
  }
}

void check_products() {
  // The factors whose constants are the largest, and some others.
  std::vector<int64_t> factors = {mod(FOLDS * (Q / 2)), mod(-FOLDS * (Q / 2)), 0, 1, Q - 1};
  for (size_t m = 1; m < 256; m++) {
    factors.push_back(fips204::zeta(m));
  }
  for (const int64_t factor : factors) {
    const int32_t constant = mldsa::times_constant(static_cast<int32_t>(factor));
    require(std::abs(constant) <= 1 << 22, "the range of times_constant", factor);
    for (int64_t i = 0; i < 1 << 13; i++) {
      for (const int64_t a :
           {i, -i, LARGEST_RESIDUE - i, i - LARGEST_RESIDUE, draw(-10 * Q, 10 * Q)}) {
        const int64_t product = mldsa::modq_times(static_cast<int32_t>(a), constant);
        require(mod(product - a * factor) == 0, "modq_times", a);
        require(distance_from_range(product) <= std::abs(a) / 16 + 1024, "its range", a);
      }
    }
  }
}

// Each sign pattern drives the sums of one path through the butterflies as high as they go.
Vector extreme_polynomials(int64_t limit) {
  Vector v(31);
  for (size_t i = 0; i < 256; i++) {
    for (size_t bit = 0; bit <= 8; bit++) {
      v[2 * bit][i] = (i >> bit & 1) == 0 ? limit : -limit;
      v[2 * bit + 1][i] = -v[2 * bit][i];
    }
    for (size_t other = 18; other < 25; other++) {
      v[other][i] = (draw(0, 1) == 0 ? 1 : -1) * (limit - draw(0, 1 << 13));
    }
    for (size_t other = 25; other < 30; other++) {
      v[other][i] = draw(-limit, limit);
    }
  }
  v[30][draw(0, 255)] = limit;
  return v;
}

// Vectors of each length, in one run: the longest, and then shorter ones.
template <typename Transform, typename Check>
void require_transform(int64_t limit, Transform transform, Check check) {
  mldsa::PairStream in;
  mldsa::PairStream out;
  std::vector<Vector> inputs;
  for (size_t length = 31; length > 0; length--) {
    const Vector all = extreme_polynomials(limit);
    inputs.emplace_back(all.end() - length, all.end());
    mldsa::start_vector(length, in);
    write_pairs(inputs.back(), in);
  }
  mldsa::end_vectors(in);
  flush(in);
  transform(true, in, out);
  for (const Vector &input : inputs) {
    require(out.read().even == static_cast<int32_t>(input.size()), "a header", input.size());
    check(input, read_pairs(out, input.size()));
  }
  require(out.read().even == 0, "the last header", 0);
  drop_flush(out);
}

void check_forward_ntt() {
  require_transform(Q, mldsa::ntt_forward, [](const Vector &input, const Vector &output) {
    fips204::combine(output, fips204::ntt(input), [](int64_t given, int64_t wanted) {
      require(mod(given) == wanted, "ntt_forward", given);
      require(std::abs(given) < 1 << 25, "its range", given);
      return given;
    });
  });
}

void check_inverse_ntt() {
  require_transform(
      LARGEST_RESIDUE, mldsa::ntt_inverse, [](const Vector &input, const Vector &output) {
        fips204::combine(output, fips204::inverse_ntt(input), [](int64_t given, int64_t wanted) {
          require(mod(given * FOLDS) == wanted, "ntt_inverse", given);
          require(2 * given >= -Q && 2 * given < 3 * Q, "its range", given);
          return given;
        });
      });
}

// Every product that the inverse NTT can give, so every t twice. Near a multiple of q, where s2
// carries t round, every s2 too.
void check_power2round() {
  for (int32_t product = -Q / 2; product <= 3 * Q / 2; product++) {
    const int32_t spread = std::abs(fips204::centred(product)) <= 8 ? 4 : 0;
    for (int32_t s2 = -spread; s2 <= spread; s2++) {
      const mldsa::KeyFields fields = mldsa::power2round(product, s2);
      const fips204::Split wanted = fips204::power2round(product + s2);
      require(fields.t1 == wanted.high && fields.t0 == 4096 - wanted.low, "power2round", product);
    }
  }
}

// ML-DSA-87 has the gamma2 of ML-DSA-65.
constexpr Parameters BOTH_GAMMAS[] = {fips204::SET_44, fips204::SET_65};

void check_decompose() {
  for (const Parameters &p : BOTH_GAMMAS) {
    for (int32_t r = 0; r < Q; r++) {
      const mldsa::Decomposed given = mldsa::decompose(p.level, r);
      const fips204::Split wanted = fips204::decompose(p, r);
      require(given.high == wanted.high && given.low == wanted.low, "decompose", r);
    }
  }
}

void check_use_hint() {
  for (const Parameters &p : BOTH_GAMMAS) {
    for (int32_t r = 0; r < Q; r++) {
      for (const bool hint : {false, true}) {
        require(mldsa::use_hint(p.level, r, hint) == fips204::use_hint(p, hint, r), "use_hint", r);
      }
    }
  }
}

// The signer asks only with low bits of r below gamma2 - beta and a shift below gamma2. Each such r
// gets the shifts that bring it onto the two nearest boundaries, and to either side of them.
void check_make_hint() {
  for (const Parameters &p : BOTH_GAMMAS) {
    const int64_t largest = p.gamma2 - p.beta() - 1;
    // The first interval also holds the top of the range, where the low bits are one less.
    for (const int64_t middle : {int64_t{0}, 2 * p.gamma2, Q - 1 - 2 * p.gamma2}) {
      for (int64_t low = -largest; low <= largest; low++) {
        const int64_t r = mod(middle + low);
        const int32_t kept =
            mldsa::remainder_of(mldsa::decompose(p.level, static_cast<int32_t>(r)));
        const int64_t edge = low < 0 ? -p.gamma2 : p.gamma2;
        for (const int64_t shift :
             {edge - low - 1, edge - low, edge - low + 1, int64_t{0}, p.gamma2 - 1, 1 - p.gamma2}) {
          const bool given = mldsa::make_hint(p.level, kept, static_cast<int32_t>(shift));
          require(std::abs(shift) >= p.gamma2 || given == fips204::make_hint(p, -shift, r + shift),
                  "make_hint", r);
        }
      }
    }
  }
}

} // namespace

int main(int argc, char **argv) {
  return run_named_check(argc, argv,
                         {{"representatives", check_representatives},
                          {"reduction", check_reduction},
                          {"products", check_products},
                          {"forward_ntt", check_forward_ntt},
                          {"inverse_ntt", check_inverse_ntt},
                          {"power2round", check_power2round},
                          {"decompose", check_decompose},
                          {"use_hint", check_use_hint},
                          {"make_hint", check_make_hint}});
}
