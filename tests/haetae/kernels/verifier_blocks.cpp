// The verifier's decoding and its use of hints, against the plain model. A stream that is left
// unread ends the program.
#include <random>

#include "../../support/named_checks.hpp"
#include "haetae/tb/haetae_samples.hpp"
#include "haetae/verify/rans_decoder.hpp"
#include "haetae/verify/use_hints.hpp"

namespace {

namespace model = plain_haetae;
using haetae::Code;
using model::Bytes;
using model::Parameters;
using model::Vector;

size_t below(size_t bound) {
  static std::mt19937_64 engine(23);
  return engine() % bound;
}

// Symbols as often as the table has them, but for some that are the likeliest, or any at all.
Bytes drawn_stream(const model::Frequencies &table, size_t rows) {
  const auto likeliest = std::max_element(table.begin(), table.end()) - table.begin();
  const size_t cheap = below(40);
  const size_t rare = below(4);
  const Vector symbols = model::each(Vector(rows), [&](int64_t) -> int64_t {
    const size_t kind = below(100);
    size_t symbol = 0;
    for (auto slot = static_cast<int64_t>(below(1024)); slot >= table[symbol]; symbol++) {
      slot -= table[symbol];
    }
    symbol = kind < rare ? below(table.size()) : symbol;
    return kind >= 100 - cheap ? likeliest : static_cast<int64_t>(symbol);
  });
  return model::rans_encode(table, symbols);
}

// Half are as an encoder wrote them, though some of those are too long. The rest have one change.
Bytes drawn_signature(const Parameters &p) {
  Bytes high;
  Bytes hint;
  while (high.size() - p.high_base > 255 || hint.size() - p.hint_base > 255) {
    high = drawn_stream(high_frequencies(p), p.l);
    hint = drawn_stream(hint_frequencies(p), p.k);
  }
  const size_t head = 32 + 256 * p.l;
  const size_t lengths = high.size() - p.high_base + 256 * (hint.size() - p.hint_base);
  Bytes bytes = model::join({Bytes(head), model::two_bytes(lengths), high, hint});
  const size_t borders[] = {head, head + 4, head + 1 + high.size(), bytes.size() - 2,
                            head + below(p.room())};
  bytes.resize(p.signature_bytes);
  if (below(2) == 0) {
    bytes[std::min(borders[below(5)] + below(4), bytes.size() - 1)] ^=
        static_cast<uint8_t>(1 << below(8));
  }
  return bytes;
}

Vector read_symbols(size_t job, size_t rows, haetae::WayStreams &in) {
  Vector v(rows);
  for (size_t i = 0; i < 256 * rows; i += 2) {
    const haetae::SymbolPair pair = haetae::read_way(job % haetae::WAYS, in);
    v[i / 256][i % 256] = int64_t{pair.even};
    v[i / 256][i % 256 + 1] = int64_t{pair.odd};
  }
  return v;
}

// Gives how many of the signatures decode.
size_t decode_batch(const Parameters &p, uint16_t count) {
  WordStream payload;
  WordStream windows[2];
  std::vector<Bytes> signatures;
  std::vector<bool> is_laid_out;
  for (size_t job = 0; job < count; job++) {
    signatures.push_back(drawn_signature(p));
    plain::Words words;
    plain::append_padded(words, signatures.back());
    for (size_t i = 4 + 32 * p.l; i < words.size(); i++) {
      payload.write(words[i]);
    }
    is_laid_out.push_back(
        haetae::cut_tail(p.mode, {0, 0, ip::STATUS_OK, 0, false}, payload, windows[0], windows[1]));
  }
  haetae::WayStreams highs;
  haetae::WayStreams hints;
  hls::stream<bool> decodes[2];
  haetae::decode_streams<Code::HIGH>(p.mode, count, windows[0], highs, decodes[0]);
  haetae::decode_streams<Code::HINT>(p.mode, count, windows[1], hints, decodes[1]);

  size_t sound = 0;
  for (size_t job = 0; job < count; job++) {
    const Vector z = model::add(Vector(p.l), read_symbols(job, p.l, highs), 256);
    const Vector h = read_symbols(job, p.k, hints);
    const bool high_decodes = decodes[0].read();
    const bool hint_decodes = decodes[1].read();
    model::Signature parts;
    const bool wanted = decode(p, signatures[job], parts);
    require(wanted == (is_laid_out[job] && high_decodes && hint_decodes), "a verdict", p.mode);
    require(!wanted || (z == parts.z && h == parts.h), "the symbols", p.mode);
    sound += wanted ? 1 : 0;
  }
  return sound;
}

// Groups of every size, and streams that begin and end at every byte of a word.
void check_decoders() {
  for (const Parameters &p : model::SETS) {
    size_t sound = 0;
    for (uint16_t count = 1; count <= 40; count++) {
      sound += decode_batch(p, count);
    }
    require(sound > 200 && sound < 600, "a quarter of 820 get each verdict", p.mode);
  }
}

// Every coefficient of B z, with the hints at either end and those between which W wraps.
void check_hints() {
  for (const Parameters &p : model::SETS) {
    for (const int64_t hint : {-p.hint_reach, int64_t{-1}, int64_t{0}, int64_t{1}, p.hint_reach}) {
      for (int64_t u = 0; u < 2 * model::Q; u++) {
        const int64_t half = model::mod(u * (model::Q + 1) / 2);
        const haetae::Recovered given = haetae::use_hint(p.mode, static_cast<int32_t>(half),
                                                         u % 2 == 1, static_cast<int32_t>(hint));
        const int64_t w = model::mod((u + p.alpha / 2) / p.alpha + hint, p.buckets());
        require(given.bucket == w &&
                    given.response == model::centred((p.alpha * w - u + u % 2) / 2),
                "what is recovered from u", u);
      }
    }
  }
}

} // namespace

int main(int argc, char **argv) {
  return run_named_check(argc, argv, {{"decoders", check_decoders}, {"hints", check_hints}});
}
