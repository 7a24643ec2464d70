// commit_chain against the plain model, under keys of any bits.
#include "haetae/tb/haetae_samples.hpp"

void commit_chain(const uint64_t *in, uint64_t *out, uint32_t mode);

int main() {
  using namespace plain_haetae;
  for (const Parameters &p : {MODE_2, MODE_5, MODE_3}) {
    Bytes pk = samples::noise(p.public_key_bytes(), p.mode);
    std::fill_n(pk.begin() + 32, 8, 255);
    const Vector v =
        each(unpack(samples::noise(512 * p.l, 7), 16), [](int64_t x) { return x - 32768; });
    const Bytes tail = samples::noise(64, 8);

    Matrix a = public_matrix(p, pk);
    for (size_t i = 0; i < p.k && p.mode == 5; i++) {
      a[i][0] = ntt({a[i][0]})[0];
    }
    // The chain makes every other coefficient odd.
    Vector w = reduced(multiply(a, v));
    for (Polynomial &row : w) {
      for (size_t i = 0; i < 256; i++) {
        row[i] += row[i] % 2 == static_cast<int64_t>(i % 2) ? 0 : Q;
      }
    }
    const Polynomial c =
        challenge(p, bucket(p, w), unpack(part(tail, 0, 32), 1)[0], part(tail, 32, 32));

    plain::Words in;
    plain::append_padded(in, join({pk, pack(v, 32), tail}));
    in.resize(2048);
    plain::Words out(4);
    commit_chain(in.data(), out.data(), p.mode);
    expect(plain::bytes_of(out) == pack({c}, 1), "commit_chain", "the challenge differs");
  }
  return failures() == 0 ? 0 : 1;
}
