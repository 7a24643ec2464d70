// The signer's later stages against the plain model, on inputs that no known seed gives them. A
// stream that is left unread ends the program.
#include <random>
#include <set>

#include "../../support/named_checks.hpp"
#include "haetae/sign/sign.hpp"
#include "haetae/tb/haetae_samples.hpp"

namespace {

namespace model = plain_haetae;
using model::Bytes;
using model::Outcome;
using model::Parameters;
using model::Q;
using model::Vector;

void write_bytes(const Bytes &bytes, WordStream &out) {
  plain::Words words;
  plain::append_padded(words, bytes);
  for (const uint64_t word : words) {
    out.write(word);
  }
}

Bytes read_bytes(WordStream &in, size_t size) {
  plain::Words words;
  while (8 * words.size() < size) {
    words.push_back(in.read());
  }
  return model::part(plain::bytes_of(words), 0, size);
}

haetae::Pass one_attempt(bool loads_key) {
  haetae::Pass pass = {};
  pass.attempts = 1;
  pass.loads_key = loads_key;
  return pass;
}

// Symbols by their frequencies, but for `rare` in a thousand that are uniform.
Vector drawn_symbols(const model::Frequencies &table, size_t rows, uint64_t rare) {
  static std::mt19937_64 engine(23);
  return model::each(Vector(rows), [&](int64_t) {
    if (engine() % 1000 < rare) {
      return static_cast<int64_t>(engine() % table.size());
    }
    size_t symbol = 0;
    for (int64_t slot = static_cast<int64_t>(engine() % 1024); slot >= table[symbol]; symbol++) {
      slot -= table[symbol];
    }
    return static_cast<int64_t>(symbol);
  });
}

// Word `number` from the end of the symbols.
uint64_t eight_symbols(const Vector &symbols, size_t number, size_t bits) {
  uint64_t word = 0;
  for (size_t i = 0; i < 8; i++) {
    const size_t at = 256 * symbols.size() - 1 - 8 * number - i;
    word = word << bits | static_cast<uint64_t>(symbols[at / 256][at % 256]);
  }
  return word;
}

// What follows the low parts in a signature, or nothing if it does not fit.
Bytes encoded(const Parameters &p, const Vector &highs, const Vector &hints, size_t &bytes) {
  using namespace haetae;
  SymbolStream symbols_in;
  for (size_t i = 0; i < 32 * p.l; i++) {
    symbols_in.write({eight_symbols(highs, i, HIGH_SYMBOL_BITS),
                      i < 32 * p.k ? eight_symbols(hints, i, HINT_SYMBOL_BITS) : NO_HINTS});
  }
  StreamWords high_words = {};
  StreamWords hint_words = {};
  const Lengths lengths = encode_symbols(p.mode, symbols_in, high_words, hint_words);
  bytes = lengths.high + lengths.hint;
  if (!fit_a_signature(p.mode, lengths)) {
    return {};
  }
  PieceStream pieces;
  WordStream words;
  send_streams(p.mode, lengths, high_words, hint_words, pieces);
  pack_pieces(p.mode, true, pieces, words);
  return read_bytes(words, 2 + p.room());
}

void check_encoder() {
  for (const Parameters &p : model::SETS) {
    std::set<Outcome> outcomes;
    std::set<size_t> sizes;
    for (uint64_t turn = 0; turn < 1000; turn++) {
      const uint64_t rare = turn % 100 == 1 ? turn : turn % 8;
      // All z of zero give a stream that is too short for its length field, but in mode 2.
      const Vector highs = turn == 0
                               ? model::each(Vector(p.l), [&](int64_t) { return p.high_reach; })
                               : drawn_symbols(high_frequencies(p), p.l, rare);
      const Vector hints = drawn_symbols(hint_frequencies(p), p.k, rare);
      const model::Signature signature = {
          {},
          model::each(highs, [&](int64_t symbol) { return 256 * (symbol - p.high_reach); }),
          model::each(hints, [&](int64_t h) { return model::centred(h, 2 * p.hint_reach + 1); })};
      Bytes wanted;
      outcomes.insert(encode(p, signature, wanted));
      if (!wanted.empty()) {
        wanted = model::part(wanted, 32 + 256 * p.l, 2 + p.room());
      }
      size_t bytes = 0;
      require(encoded(p, highs, hints, bytes) == wanted, "the streams", static_cast<int>(turn));
      sizes.insert(bytes);
    }
    require(outcomes == std::set<Outcome>{Outcome::ACCEPTED, Outcome::LENGTH_FIELD, Outcome::SIZE},
            "every outcome", p.mode);
    require(sizes.count(p.room()) + sizes.count(p.room() + 1) == 2, "both sides of the room",
            p.mode);
  }
}

void check_symbols() {
  for (const Parameters &p : model::SETS) {
    for (int32_t z = -8448; z <= 8448; z++) {
      const haetae::Symbol symbol = haetae::high_symbol(p.mode, z);
      const int64_t high = model::round_off(z, 8);
      require(symbol.is_in_range == (std::abs(high) <= p.high_reach), "a high part's range", z);
      require(!symbol.is_in_range || symbol.value == high + p.high_reach, "a high part", z);
    }
    const auto bucket = [&](int64_t w) { return (model::mod(w, 2 * Q) + p.alpha / 2) / p.alpha; };
    for (int32_t w = 0; w < 2 * Q; w++) {
      for (int32_t z = -8448 + w % 211; z <= 8448; z += 211) {
        const haetae::Symbol symbol = haetae::hint_symbol(p.mode, w, z);
        const int64_t hint = model::centred(bucket(w) - bucket(w - 2 * z), p.buckets());
        require(symbol.is_in_range == (std::abs(hint) <= p.hint_reach), "a hint's range", w);
        require(!symbol.is_in_range || symbol.value == model::mod(hint, 2 * p.hint_reach + 1),
                "a hint", w);
      }
    }
  }
}

haetae::Wide halves(model::Wide x) {
  return haetae::wide_of(static_cast<uint64_t>(x >> 64), static_cast<uint64_t>(x));
}

// Products on either side of a step, where the small terms of the two roundings count.
void check_roundings() {
  constexpr model::Wide ONE = 1;
  for (uint16_t turn = 0; turn < 2000; turn++) {
    const uint64_t magnitude = (uint64_t{1} << 38) + 12345 * uint64_t{turn};
    const model::Wide gain = ((ONE << 122) - (ONE << 59) - (ONE << 31)) / magnitude;
    const model::Wide factor = ((ONE << 75) - (ONE << 47)) / magnitude;
    for (const uint32_t more : {0U, 1U}) {
      require(haetae::scaled_size(magnitude, halves(gain + more)) ==
                  model::scale(magnitude, gain + more),
              "the scaling", turn);
      require(haetae::fixed_product(halves(magnitude), halves(factor + more), true).low ==
                  model::rounded_product(magnitude, factor + more),
              "the gain's product", turn);
    }
  }
}

// Each bound from both sides, by the least step of the mask's norm.
void check_bounds() {
  for (const Parameters &p : model::SETS) {
    const auto passes = [&](int64_t norm, int64_t overlap, int32_t squares, bool coin) {
      return haetae::passes_bounds(p.mode, static_cast<uint64_t>(norm), {overlap, squares, true},
                                   coin);
    };
    constexpr int64_t ONE = 1 << 13;
    const int64_t ball = p.b0_squared * ONE * ONE;
    const int64_t inner = p.b1_squared * ONE * ONE;
    require(passes(ball, -ONE * 500000, 1, false) && !passes(ball + 1, -ONE * 500000, 1, false),
            "the ball", p.mode);
    const int64_t longest = inner - 2 * ONE * 7 - ONE * ONE * 9;
    require(passes(longest, 7, 9, false) && !passes(longest + 1, 7, 9, false), "the norm", p.mode);
    const int64_t shortest = ball + 4 * ONE * 7 - 4 * ONE * ONE * 200000;
    require(passes(shortest, -7, 200000, true) && !passes(shortest - 1, -7, 200000, true) &&
                passes(shortest - 1, -7, 200000, false),
            "the overlap", p.mode);
  }
}

// In modes 2 and 3 a run of skipped bytes reaches the second block.
void check_challenge() {
  for (const Parameters &p : model::SETS) {
    for (uint16_t turn = 0; turn < 300; turn++) {
      Bytes bytes = samples::noise(size_t{8} * haetae::challenge_words(p.mode), turn);
      std::fill_n(bytes.begin(), p.mode == 5 ? 0 : turn / 2, 255);
      WordStream squeezed;
      WordStream challenges;
      squeezed.write(turn);
      write_bytes(bytes, squeezed);
      haetae::place_challenges(p.mode, one_attempt(false), squeezed, challenges);
      require(challenges.read() == turn % 4U, "the coins", turn);
      require(read_bytes(challenges, 32) == model::pack({challenge_from(p, bytes)}, 1), "c", turn);
    }
  }
}

// Returns the key's status, and sets v.
uint64_t status_of_product(const Parameters &p, const Bytes &key, const model::Polynomial &c,
                           uint64_t coins, Vector &v) {
  WordStream secret;
  WordStream challenges;
  WordStream relayed;
  haetae::PairStream products;
  write_bytes(model::part(key, p.public_key_bytes(), key.size() - p.public_key_bytes() - 32),
              secret);
  flush(secret, haetae::SECRET_DEPTH);
  challenges.write(coins);
  write_bytes(model::pack({c}, 1), challenges);
  haetae::multiply_secret(p.mode, one_attempt(true), secret, challenges, relayed, products);
  v = Vector(p.d());
  for (size_t i = 0; i < 256 * p.d(); i += 2) {
    const haetae::Pair pair = products.read();
    v[i / 256][i % 256] = pair.even;
    v[i / 256][i % 256 + 1] = pair.odd;
  }
  const uint64_t status = relayed.read() >> haetae::KEY_STATUS_SHIFT;
  read_bytes(relayed, 32);
  return status;
}

// Keys of equal fields give the largest products, and one field of each value is in range or not.
void check_secret_product() {
  for (const Parameters &p : model::SETS) {
    model::Polynomial c = {};
    std::fill_n(c.begin(), p.tau, 1);
    for (int64_t field = 0; field < 1 << p.s2_bits(); field++) {
      for (const int64_t step : {1, 700}) {
        int64_t at = 0;
        const auto sparse = [&](int64_t) { return ++at % step == 0 ? field : 1; };
        const Bytes s2 = model::pack(model::each(Vector(p.k + 1), sparse), p.s2_bits());
        const Bytes key = model::join(
            {Bytes(p.public_key_bytes()), Bytes(64 * (p.l - 1), field % 2 == 0 ? 0 : 0xaa),
             model::part(s2, 32 * p.s2_bits(), 32 * p.s2_bits() * p.k), Bytes(32)});
        const bool is_in_range = field <= 2 * p.s2_reach();
        Vector v;
        require(status_of_product(p, key, c, static_cast<uint64_t>(field % 4), v) ==
                    (is_in_range ? ip::STATUS_OK : ip::STATUS_KEY_COEFFICIENT),
                "the key's status", field);
        const Vector product = model::multiply(c, model::Signer(p, key).s);
        require(!is_in_range || v == model::add(Vector(p.d()), product, 1 - field % 2 * 2), "c s",
                field);
      }
    }
  }
}

} // namespace

int main(int argc, char **argv) {
  return run_named_check(argc, argv,
                         {{"encoder", check_encoder},
                          {"symbols", check_symbols},
                          {"roundings", check_roundings},
                          {"bounds", check_bounds},
                          {"challenge", check_challenge},
                          {"secret_product", check_secret_product}});
}
