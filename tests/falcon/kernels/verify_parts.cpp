// Checks of the verifier's parts on inputs that a top function cannot give them, or not in such
// numbers. Usage: verify_parts CHECK.
#include <algorithm>
#include <cstdio>
#include <random>
#include <string>

#include "falcon/hash_to_point.hpp"
#include "falcon/ntt.hpp"
#include "falcon/tb/plain_verifier.hpp"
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

// The inverse takes any residues, so start there, with the largest.
bool transforms_undo_each_other() {
  for (uint32_t round = 0; round < 40; round++) {
    const uint32_t logn = MIN_LOGN + round % 2;
    const auto value = [&]() -> int16_t {
      return round < 20 ? static_cast<int16_t>(draw()) : draw() % 2 == 0 ? INT16_MIN : INT16_MAX;
    };
    std::vector<NttPair> values(degree(logn) / 2);
    NttStream in;
    NttStream coefficients;
    NttStream out;
    for (NttPair &pair : values) {
      pair = {value(), value()};
      in.write(pair);
    }
    ntt_inverse<9>(logn, 1, in, coefficients);
    bool right = true;
    for (size_t i = 0; i < values.size(); i++) {
      const NttPair pair = coefficients.read();
      right &= is_reduced(pair.low, pair.low) && is_reduced(pair.high, pair.high);
      in.write({modq_canonical(pair.low), modq_canonical(pair.high)});
    }
    ntt_forward(logn, 1, in, out);
    for (const NttPair &expected : values) {
      const NttPair pair = out.read();
      right &= centred(9 * pair.low - expected.low) == 0;
      right &= centred(9 * pair.high - expected.high) == 0;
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

bool decoders_agree() {
  constexpr uint32_t ROUNDS = 4000;
  uint32_t accepted = 0;
  for (uint32_t round = 0; round < ROUNDS; round++) {
    const plain::Bytes signature = doubtful_signature();
    plain::Integers expected(512);
    const bool well_formed = plain::decode_signature(signature, FORMAT_COMPRESSED, 9, expected);
    accepted += well_formed ? 1 : 0;

    plain::Words words;
    plain::append_padded(words, {signature.begin() + 1 + NONCE_BYTES, signature.end()});
    WordStream body;
    std::for_each(words.begin(), words.end(), [&](uint64_t w) { body.write(w); });
    const auto bytes = static_cast<uint16_t>(signature.size() - 1 - NONCE_BYTES);
    hls::stream<int16_t> coefficients;
    const DecodedSignature decoded =
        decode_signature(9, {bytes, FORMAT_COMPRESSED}, body, coefficients);
    plain::Integers s2(512);
    std::generate(s2.begin(), s2.end(), [&] { return coefficients.read(); });
    if (decoded.well_formed != well_formed || (well_formed && s2 != expected)) {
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
                  (check == "range" && product_range_holds()) ||
                  (check == "transforms" && transforms_undo_each_other()) ||
                  (check == "fields" && fields_unpack()) ||
                  (check == "decoder" && decoders_agree()) ||
                  (check == "squeeze" && the_squeeze_is_bounded());
  std::puts(ok ? "passed" : "FAILED");
  return ok ? 0 : 1;
}
