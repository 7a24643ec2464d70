// ML-DSA's internal functions (FIPS 204, algorithms 6 to 8) as plain software, for benches to
// compare with.
#ifndef PQFPGA_MLDSA_TB_PLAIN_MLDSA_HPP
#define PQFPGA_MLDSA_TB_PLAIN_MLDSA_HPP

#include <stdint.h>

#include "bench/plain_shake.hpp"
#include "mldsa/tb/plain_mldsa_parts.hpp"

namespace fips204 {

inline Bytes hash(const Bytes &message, size_t size) { return plain::Shake256(message).read(size); }

struct PublicKey {
  Bytes rho;
  Vector t1;
};

struct SecretKey {
  Bytes rho;
  Bytes k;
  Bytes tr;
  Vector s1;
  Vector s2;
  Vector t0;
};

struct KeyPair {
  PublicKey pk;
  SecretKey sk;
};

inline Bytes encode(const PublicKey &key) { return join({key.rho, simple_bit_pack(key.t1, 1023)}); }

// It also encodes an s1 or s2 below -eta, as far as the bits go.
inline Bytes encode(const Parameters &p, const SecretKey &key) {
  return join({key.rho, key.k, key.tr, bit_pack(key.s1, p.eta, p.eta),
               bit_pack(key.s2, p.eta, p.eta), bit_pack(key.t0, TWO_TO_D / 2 - 1, TWO_TO_D / 2)});
}

inline Bytes encode_signature(const Parameters &p, const Bytes &commitment, const Vector &z,
                              const Vector &h) {
  return join({commitment, bit_pack(z, p.gamma1 - 1, p.gamma1), hint_bit_pack(p, h)});
}

inline KeyPair key_gen(const Parameters &p, const Bytes &xi) {
  plain::Shake256 seeds(join({xi, two_bytes(p.k + 256 * p.l)}));
  const Bytes rho = seeds.read(32);
  const Bytes rho_prime = seeds.read(64);
  const Vector s1 = expand_s(p, rho_prime, 0, p.l);
  const Vector s2 = expand_s(p, rho_prime, p.l, p.k);
  const Vector t = add(inverse_ntt(multiply(expand_a(p, rho), ntt(s1))), s2);
  const PublicKey pk = {rho, each(t, [](int64_t x) { return power2round(x).high; })};
  const Vector t0 = each(t, [](int64_t x) { return power2round(x).low; });
  return {pk, {rho, seeds.read(32), hash(encode(pk), 64), s1, s2, t0}};
}

// `message` is M'.
inline Bytes mu_of(const Bytes &tr, const Bytes &message) { return hash(join({tr, message}), 64); }

inline Bytes commitment_hash(const Parameters &p, const Bytes &mu, const Vector &w1) {
  return hash(join({mu, simple_bit_pack(w1, (Q - 1) / (2 * p.gamma2) - 1)}), p.lambda / 4);
}

inline Polynomial challenge_transform(const Parameters &p, const Bytes &commitment) {
  return ntt({sample_in_ball(p, plain::Shake256(commitment))})[0];
}

// The reasons to reject an attempt, as bits.
enum Rejection : uint32_t {
  ACCEPTED = 0,
  LARGE_Z = 1,
  LARGE_R0 = 2,
  LARGE_CT0 = 4,
  MANY_HINTS = 8
};

struct Attempt {
  uint32_t rejections;
  size_t hints;
  Bytes signature; // if it is accepted
};

class Signer {
public:
  Signer(const Parameters &p, const SecretKey &key)
      : p_(p), k_(key.k), a_(expand_a(p, key.rho)), s1_(ntt(key.s1)), s2_(ntt(key.s2)),
        t0_(ntt(key.t0)) {}

  // One trip of the loop, from 0. Unlike the standard it goes on after a rejection, to find all.
  Attempt attempt(const Bytes &mu, const Bytes &rnd, size_t number) const {
    const Vector y = expand_mask(p_, hash(join({k_, rnd, mu}), 64), number * p_.l);
    const Vector w = inverse_ntt(multiply(a_, ntt(y)));
    const Vector w1 = each(w, [&](int64_t x) { return decompose(p_, x).high; });
    const Bytes commitment = commitment_hash(p_, mu, w1);
    const Polynomial c = challenge_transform(p_, commitment);
    const Vector z = add(y, inverse_ntt(multiply(c, s1_)));
    const Vector r = subtract(w, inverse_ntt(multiply(c, s2_)));
    const Vector r0 = each(r, [&](int64_t x) { return decompose(p_, x).low; });
    const Vector ct0 = inverse_ntt(multiply(c, t0_));
    const Vector h = combine(ct0, add(r, ct0), [&](int64_t shift, int64_t shifted) {
      return make_hint(p_, -shift, shifted) ? 1 : 0;
    });

    const uint32_t rejections = (infinity_norm(z) >= p_.gamma1 - p_.beta() ? LARGE_Z : ACCEPTED) |
                                (infinity_norm(r0) >= p_.gamma2 - p_.beta() ? LARGE_R0 : ACCEPTED) |
                                (infinity_norm(ct0) >= p_.gamma2 ? LARGE_CT0 : ACCEPTED) |
                                (count_hints(h) > p_.omega ? MANY_HINTS : ACCEPTED);
    return {rejections, count_hints(h),
            rejections == ACCEPTED ? encode_signature(p_, commitment, z, h) : Bytes{}};
  }

  Bytes sign(const Bytes &mu, const Bytes &rnd) const {
    Bytes signature;
    for (size_t number = 0; signature.empty(); number++) {
      signature = attempt(mu, rnd, number).signature;
    }
    return signature;
  }

private:
  Parameters p_;
  Bytes k_;
  Matrix a_;
  Vector s1_; // these three are transforms
  Vector s2_;
  Vector t0_;
};

enum class Verdict { VALID, INVALID, MALFORMED };

class Verifier {
public:
  Verifier(const Parameters &p, const PublicKey &key)
      : p_(p), a_(expand_a(p, key.rho)),
        t1_(ntt(each(key.t1, [](int64_t x) { return x * TWO_TO_D; }))) {}

  // What the commitment hash of a valid signature equals.
  Bytes recommit(const Bytes &mu, const Bytes &commitment, const Vector &z, const Vector &h) const {
    const Vector ct1 = multiply(challenge_transform(p_, commitment), t1_);
    const Vector w = inverse_ntt(subtract(multiply(a_, ntt(z)), ct1));
    return commitment_hash(
        p_, mu, combine(h, w, [&](int64_t hint, int64_t r) { return use_hint(p_, hint == 1, r); }));
  }

  // The signature has the right length.
  Verdict verify(const Bytes &mu, const Bytes &signature) const {
    Reader in(signature);
    const Bytes commitment = in.read(p_.lambda / 4);
    const Vector z = bit_unpack(in, p_.l, p_.gamma1 - 1, p_.gamma1);
    const Vector h = hint_bit_unpack(p_, in.read(p_.omega + p_.k));
    if (h.empty()) {
      return Verdict::MALFORMED;
    }
    const bool is_short = infinity_norm(z) < p_.gamma1 - p_.beta();
    return is_short && recommit(mu, commitment, z, h) == commitment ? Verdict::VALID
                                                                    : Verdict::INVALID;
  }

private:
  Parameters p_;
  Matrix a_;
  Vector t1_; // the transform of t1 2^d
};

} // namespace fips204

#endif
