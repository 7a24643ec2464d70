// HAETAE 1.2.0 as plain, slow software, for benches to compare with. It sets no limit on candidates
// or attempts.
#ifndef PQFPGA_HAETAE_TB_PLAIN_HAETAE_HPP
#define PQFPGA_HAETAE_TB_PLAIN_HAETAE_HPP

#include <stdint.h>

#include <algorithm>
#include <functional>

#include "haetae/tables.hpp"
#include "haetae/tb/plain_haetae_mask.hpp"
#include "haetae/tb/plain_haetae_parts.hpp"

namespace plain_haetae {

// Key generation

struct Spectrum {
  Polynomial real;
  Polynomial imaginary;
};

inline Spectrum fft(const Polynomial &s) {
  Polynomial re;
  Polynomial im;
  for (size_t j = 0; j < 256; j++) {
    re[j] = s[j] * haetae::FFT_ROOT_REAL[j];
    im[j] = s[j] * haetae::FFT_ROOT_IMAGINARY[j];
  }
  for (size_t span = 128; span != 0; span /= 2) {
    for (size_t start = 0; start < 256; start += 2 * span) {
      const int64_t root_re = haetae::FFT_ROOT_REAL[reversed(start / (2 * span))];
      const int64_t root_im = haetae::FFT_ROOT_IMAGINARY[reversed(start / (2 * span))];
      for (size_t j = start, other = start + span; j < start + span; j++, other++) {
        const int64_t u_re =
            round_off(root_re * re[other], 16) - round_off(root_im * im[other], 16);
        const int64_t u_im =
            round_off(root_re * im[other], 16) + round_off(root_im * re[other], 16);
        re[other] = re[j] - u_re;
        im[other] = im[j] - u_im;
        re[j] += u_re;
        im[j] += u_im;
      }
    }
  }
  return {re, im};
}

// Of each slot, summed over the rows.
inline Polynomial energies(const Vector &s) {
  Polynomial sums = {};
  for (const Polynomial &row : s) {
    const Spectrum v = fft(row);
    for (size_t j = 0; j < 256; j++) {
      sums[j] +=
          round_off(v.real[j] * v.real[j], 16) + round_off(v.imaginary[j] * v.imaginary[j], 16);
    }
  }
  return sums;
}

// Every peak that equals the smallest gets the small weight.
inline int64_t score(const Parameters &p, Polynomial slots) {
  std::sort(slots.begin(), slots.end(), std::greater<>());
  const size_t last = static_cast<size_t>(256 / p.tau);
  int64_t sum = 0;
  for (size_t i = 0; i <= last; i++) {
    sum += (slots[i] == slots[last] ? 256 % p.tau : p.tau) * (round_off(slots[i], 10) + 64);
  }
  return round_off(sum, 6);
}

struct Candidate {
  Vector s1;
  Vector s2; // as the key holds it
  Vector t;
  int64_t score;
};

// Both encoded.
struct KeyPair {
  Bytes pk;
  Bytes sk;
  size_t candidates; // with the accepted one
};

struct KeyGenerator {
  Parameters p;
  Bytes rho;
  Bytes sigma;
  Bytes kappa;
  Matrix g;
  Vector a;

  KeyGenerator(const Parameters &set, const Bytes &seed)
      : p(set), rho(hash(seed, 32)), sigma(part(hash(seed, 96), 32, 64)),
        kappa(part(hash(seed, 128), 96, 32)), g(expand_g(p, rho)), a(expand_a(p, rho)) {}

  Candidate candidate(size_t number) const {
    Candidate c = {};
    for (size_t i = 0; i + 1 < p.d(); i++) {
      (i + 1 < p.l ? c.s1 : c.s2).push_back(ternary(sigma, number * (p.d() - 1) + i));
    }
    const Vector product = add(multiply(g, c.s1), c.s2);
    if (p.mode == 5) {
      c.t = ntt(add(Vector(p.k), product, -2));
    } else {
      const Vector b = reduced(add(a, product));
      const Vector r = each(b, [](int64_t x) { return x % 2 * (2 - x % 4); });
      c.t = each(add(b, r, -1), [](int64_t x) { return x / 2; });
      c.s2 = add(c.s2, r, -1);
    }
    c.score = score(p, energies(join<Vector>({c.s1, c.s2})));
    return c;
  }

  KeyPair keys() const {
    for (size_t number = 0;; number++) {
      const Candidate c = candidate(number);
      if (c.score <= p.score_bound) {
        const Bytes pk = join({rho, pack(c.t, p.t_bits())});
        const Bytes s1 = pack(each(c.s1, [](int64_t x) { return 1 - x; }), 2);
        const Bytes s2 = pack(each(c.s2, [&](int64_t x) { return p.s2_reach() - x; }), p.s2_bits());
        return {pk, join({pk, s1, s2, kappa}), number + 1};
      }
    }
  }
};

inline KeyPair key_gen(const Parameters &p, const Bytes &seed) {
  return KeyGenerator(p, seed).keys();
}

// Signing

// Every value is computed, whatever the outcome.
struct Attempt {
  Mask mask;
  Polynomial parities;
  Vector w;
  uint8_t coins;
  Vector v;  // c s, with its sign
  Vector z2; // the rows that the hint stands for
  Signature signature;
  Outcome outcome;
  Bytes encoded; // empty unless accepted
};

struct Signer {
  Parameters p;
  Bytes pk;
  Bytes kappa;
  Matrix a;
  Vector s; // 1, s1 and s2

  // The key has the right length.
  Signer(const Parameters &set, const Bytes &sk)
      : p(set), pk(part(sk, 0, p.public_key_bytes())), kappa(part(sk, sk.size() - 32, 32)),
        a(public_matrix(p, pk)) {
    const size_t s1_bytes = 64 * (p.l - 1);
    const Vector s1 = unpack(part(sk, pk.size(), s1_bytes), 2);
    const Vector s2 = unpack(part(sk, pk.size() + s1_bytes, 32 * p.s2_bits() * p.k), p.s2_bits());
    s = join<Vector>({Vector(1, Polynomial{1}), each(s1, [](int64_t field) { return 1 - field; }),
                      each(s2, [&](int64_t field) { return p.s2_reach() - field; })});
  }

  bool is_in_range() const {
    return is_within(part(s, 0, p.l), 1) && is_within(part(s, p.l, p.k), p.s2_reach());
  }

  // Whether the secret belongs to the public key.
  bool is_sound() const { return reduced(times_a(s)) == Vector(p.k); }

  // A times the first l rows, and twice the rest.
  Vector times_a(const Vector &v) const {
    return add(multiply(a, part(v, 0, p.l)), part(v, p.l, p.k), 2);
  }

  Bytes lambda_of(const Bytes &mu, const Bytes &rnd) const {
    return hash(join({kappa, rnd, mu}), 64);
  }

  Attempt attempt(const Bytes &mu, const Bytes &lambda, size_t number) const {
    Attempt t = {};
    t.mask = mask(p, lambda, number * p.d());
    const Vector &y = t.mask.y;
    const Vector r = each(y, [](int64_t x) { return round_off(x, 13); });
    t.parities = reduced(r, 2)[0];
    t.w = lift(times_a(r), t.parities);
    const Vector buckets = bucket(p, t.w);
    t.signature.c = challenge(p, buckets, t.parities, mu);
    t.coins = hash(join({lambda, two_bytes((number + 1) * p.d())}), 1)[0] % 4;
    t.v = add(Vector(p.d()), multiply(t.signature.c, s), t.coins % 2 == 0 ? 1 : -1);
    t.signature.z = part(add(r, t.v), 0, p.l);
    t.z2 = part(add(r, t.v), p.l, p.k);
    t.signature.h = combine(
        buckets, bucket(p, reduced(add(t.w, t.z2, -2), 2 * Q)),
        [&](int64_t with, int64_t without) { return centred(with - without, p.buckets()); });
    if (squared_norm(y) > p.b0_squared << 26) {
      t.outcome = Outcome::BALL;
    } else if (squared_norm(add(y, t.v, 1 << 13)) > p.b1_squared << 26) {
      t.outcome = Outcome::NORM;
    } else if (t.coins >= 2 && squared_norm(add(y, t.v, 1 << 14)) < p.b0_squared << 26) {
      t.outcome = Outcome::OVERLAP;
    } else {
      t.outcome = encode(p, t.signature, t.encoded);
    }
    return t;
  }

  // Up to the accepted one.
  std::vector<Attempt> attempts(const Bytes &mu, const Bytes &rnd) const {
    std::vector<Attempt> all;
    while (all.empty() || all.back().outcome != Outcome::ACCEPTED) {
      all.push_back(attempt(mu, lambda_of(mu, rnd), all.size()));
    }
    return all;
  }

  Bytes sign(const Bytes &mu, const Bytes &rnd) const { return attempts(mu, rnd).back().encoded; }
};

// Verification

enum class Verdict { VALID, INVALID, MALFORMED };

struct Recovery {
  Polynomial parities;
  Vector u; // A z, lifted
  Vector buckets;
  Vector z2;
  int64_t norm; // squared, of z and z2
};

struct Verifier {
  Parameters p;
  Matrix a;

  // The key has the right length.
  Verifier(const Parameters &set, const Bytes &pk) : p(set), a(public_matrix(p, pk)) {}

  Recovery recover(const Signature &signature) const {
    Recovery r = {};
    r.parities = reduced(add({signature.c}, signature.z), 2)[0];
    r.u = lift(multiply(a, signature.z), r.parities);
    r.buckets = reduced(add(bucket(p, r.u), signature.h), p.buckets());
    Vector twice(p.k);
    twice[0] = r.parities;
    twice = add(add(twice, r.buckets, p.alpha), r.u, -1);
    r.z2 = each(twice, [](int64_t x) { return centred(x / 2); });
    r.norm = squared_norm(signature.z) + squared_norm(r.z2);
    return r;
  }

  Verdict verify(const Bytes &mu, const Bytes &encoded) const {
    Signature signature;
    if (!decode(p, encoded, signature)) {
      return Verdict::MALFORMED;
    }
    const Recovery r = recover(signature);
    return r.norm <= p.b2_squared && challenge(p, r.buckets, r.parities, mu) == signature.c
               ? Verdict::VALID
               : Verdict::INVALID;
  }
};

} // namespace plain_haetae

#endif
