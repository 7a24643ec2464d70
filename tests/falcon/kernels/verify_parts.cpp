// Checks of the verifier's parts on inputs that a top function cannot give them, or not in such
// numbers. Usage: verify_parts CHECK.
#include <algorithm>
#include <cstdio>
#include <numeric>
#include <random>
#include <string>

#include "falcon/hash_to_point.hpp"
#include "falcon/public_key.hpp"
#include "falcon/tb/plain_verifier.hpp"
#include "falcon/verify/product.hpp"
#include "falcon/verify/signature_decoder.hpp"

namespace {

using namespace falcon;
using plain::centred;

uint64_t draw() {
  static std::mt19937_64 engine(3);
  return engine();
}

bool is_reduced(int64_t value, int64_t residue) {
  return centred(value - residue) == 0 && value >= -66 && value <= 12349;
}

bool residues_are_right() {
  for (int32_t wide = INT16_MIN; wide <= INT16_MAX; wide++) {
    const auto x = static_cast<int16_t>(wide);
    const auto any = static_cast<int16_t>(draw());
    if (modq_canonical(x) != (wide + 3 * Q) % Q ||
        (std::abs(wide) <= 18433 && modq_center(x) != centred(x)) ||
        !is_reduced(modq_mul9(x, any), int64_t{9} * x * any) ||
        !is_reduced(modq_mul9(x, INT16_MIN), int64_t{9} * x * INT16_MIN) ||
        !is_reduced(modq_mul9(x, INT16_MAX), int64_t{9} * x * INT16_MAX)) {
      return false;
    }
  }
  for (uint16_t value = 0; value < DRAW_LIMIT; value++) {
    if (reduce_draw(value) != value % Q) {
      return false;
    }
  }
  return true;
}

// Every value that the first step of modq_mul9 can give, so that its range holds for all products.
bool product_range_holds() {
  const int32_t lowest = modq_triple(1 << 30);
  const int32_t highest = modq_triple(-(1 << 30) + 0xfff);
  for (int32_t x = lowest; x <= highest; x++) {
    if (!is_reduced(modq_triple(x), 3 * x)) {
      return false;
    }
  }
  return true;
}

// Every value that the first step of reduce_products can give.
bool sum_range_holds() {
  for (int32_t x = modq_triple(INT32_MAX - 0xfff); x <= modq_triple(INT32_MIN + 0xfff); x++) {
    const int32_t reduced = modq_triple(x);
    if (reduced < -131 || reduced > 12413) {
      return false;
    }
  }
  return true;
}

void send_halves(uint32_t logn, const plain::Integers &a, QuadStream &out) {
  DuoStream duos;
  for (size_t i = 0; i < a.size(); i += 2) {
    duos.write({static_cast<int16_t>(a[i]), static_cast<int16_t>(a[i + 1])});
  }
  pair_halves(logn, 1, duos, out);
}

// Any fields of a key and any s2, and then only the extreme ones.
bool products_are_right() {
  for (uint32_t round = 0; round < 40; round++) {
    const uint32_t logn = MIN_LOGN + round % 2;
    const size_t n = degree(logn);
    const auto up_to = [&](uint64_t most) -> int64_t {
      return static_cast<int64_t>(round < 20 ? draw() % (most + 1) : draw() % 2 * most);
    };
    plain::Integers h(n);
    plain::Integers scaled(n);
    plain::Integers s2(n);
    for (size_t i = 0; i < n; i++) {
      h[i] = up_to((1 << PUBLIC_KEY_FIELD_BITS) - 1);
      scaled[i] = prescaled(logn, static_cast<uint16_t>(h[i]));
      s2[i] = up_to(4095) - 2048;
    }
    QuadStream key;
    QuadStream signature;
    QuadStream products;
    send_halves(logn, scaled, key);
    send_halves(logn, s2, signature);
    multiply_polynomials(logn, false, 1, 2, key, signature, products);

    const plain::Integers expected = plain::negacyclic_product(s2, h);
    bool right = true;
    for (size_t i = 0; i < n / 2; i += 2) {
      const Quad quad = products.read();
      right &= is_reduced(quad.low.even, expected[i]) && is_reduced(quad.low.odd, expected[i + 1]);
      right &= is_reduced(quad.high.even, expected[n / 2 + i]) &&
               is_reduced(quad.high.odd, expected[n / 2 + i + 1]);
    }
    if (!right) {
      return false;
    }
  }
  return true;
}

// A stream aborts the program if it is read too far, or not far enough.
bool fields_unpack() {
  for (uint32_t round = 0; round < 2000; round++) {
    std::vector<uint32_t> widths(draw() % 40);
    plain::Bytes bytes(1 + NONCE_BYTES);
    size_t bits = 0;
    for (uint32_t &width : widths) {
      width = 1 + draw() % 16;
      bits += width;
    }
    WordStream words;
    for (size_t i = 0; i < (bits + 63) / 64; i++) {
      const uint64_t word = draw();
      words.write(word);
      for (uint32_t byte = 0; byte < 8; byte++) {
        bytes.push_back(static_cast<uint8_t>(word >> 8 * byte));
      }
    }
    FieldReader reader;
    plain::BodyBits expected(bytes);
    for (const uint32_t width : widths) {
      if (reader.take(words, width) != expected.take(width)) {
        return false;
      }
    }
  }
  return true;
}

// A compressed signature with runs of every length at every bit position. About half have a fault.
plain::Bytes doubtful_signature() {
  std::vector<bool> bits;
  const size_t fault = draw() % 4 == 0 ? draw() % 512 : 512;
  for (size_t i = 0; i < 512; i++) {
    const uint64_t fixed = i == fault ? draw() % 2 * 0x80 : draw() | 1U << draw() % 7;
    for (int bit = 7; bit >= 0; bit--) {
      bits.push_back((fixed >> bit & 1) != 0);
    }
    const size_t long_run = i == fault ? draw() % 70 : draw() % 16;
    bits.insert(bits.end(), draw() % 2 == 0 ? long_run : 0, false);
    bits.push_back(true);
  }
  plain::Bytes signature(1 + NONCE_BYTES + (bits.size() + 7) / 8);
  signature[0] = 0x39;
  for (size_t i = 0; i < bits.size(); i++) {
    signature[1 + NONCE_BYTES + i / 8] |= bits[i] ? 0x80 >> i % 8 : 0;
  }
  if (draw() % 4 == 0) {
    signature[signature.size() - 1 - draw() % 2] ^= 1U << draw() % 8;
  }
  if (draw() % 4 == 0) {
    signature.resize(signature.size() - 1 + draw() % 3);
  }
  return signature;
}

// A padded body is a compressed one, whose last byte is never zero, and then zeros.
bool decoders_agree(uint8_t format) {
  constexpr uint32_t ROUNDS = 4000;
  uint32_t accepted = 0;
  for (uint32_t round = 0; round < ROUNDS; round++) {
    plain::Bytes signature = doubtful_signature();
    plain::Bytes unpadded = signature;
    if (format == FORMAT_PADDED) {
      signature.resize(signature.size() + draw() % 5);
      signature.back() ^= draw() % 8 == 0 ? 1U << draw() % 8 : 0;
      for (unpadded = signature; unpadded.back() == 0;) {
        unpadded.pop_back();
      }
    }
    plain::Integers expected(512);
    const bool well_formed = plain::decode_signature(unpadded, FORMAT_COMPRESSED, 9, expected);
    accepted += well_formed ? 1 : 0;

    plain::Words words;
    plain::append_padded(words, {signature.begin() + 1 + NONCE_BYTES, signature.end()});
    WordStream body;
    std::for_each(words.begin(), words.end(), [&](uint64_t w) { body.write(w); });
    const auto bytes = static_cast<uint16_t>(signature.size() - 1 - NONCE_BYTES);
    DuoStream duos;
    const DecodedSignature decoded = decode_signature(9, {bytes, format}, body, duos);
    plain::Integers s2;
    while (s2.size() < 512) {
      const Duo duo = duos.read();
      s2.insert(s2.end(), {duo.even, duo.odd});
    }
    const int64_t norm = std::inner_product(s2.begin(), s2.end(), s2.begin(), int64_t{0});
    if (decoded.well_formed != well_formed ||
        (well_formed && (s2 != expected || decoded.squared_norm != norm))) {
      return false;
    }
  }
  return accepted > ROUNDS / 4 && accepted < ROUNDS * 3 / 4;
}

// No message is known that gets there: only words without an accepted draw do.
bool the_squeeze_is_bounded() {
  DrawQuota quota(MAX_N, true);
  uint32_t words = 0;
  for (; !quota.met() && words <= MAX_SQUEEZED_WORDS; words++) {
    quota.count(UINT64_MAX);
  }
  return words == MAX_SQUEEZED_WORDS;
}

} // namespace

int main(int argc, char **argv) {
  const std::string check = argc == 2 ? argv[1] : "";
  const bool ok = (check == "residues" && residues_are_right()) ||
                  (check == "range" && product_range_holds() && sum_range_holds()) ||
                  (check == "products" && products_are_right()) ||
                  (check == "fields" && fields_unpack()) ||
                  (check == "decoder" && decoders_agree(FORMAT_COMPRESSED)) ||
                  (check == "padding" && decoders_agree(FORMAT_PADDED)) ||
                  (check == "squeeze" && the_squeeze_is_bounded());
  std::puts(ok ? "passed" : "FAILED");
  return ok ? 0 : 1;
}
