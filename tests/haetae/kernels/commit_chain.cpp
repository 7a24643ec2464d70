// HAETAE's shared blocks in one region, from a public key and a vector v to the challenge of A v.
// `in` holds the key, v at a pair a word, and the words of p and mu. `out` receives c.
#include "common/bus.hpp"
#include "common/flush.hpp"
#include "common/shake_requests.hpp"
#include "common/vectors.hpp"
#include "haetae/challenge.hpp"
#include "haetae/matrix.hpp"
#include "haetae/ntt.hpp"
#include "haetae/rounding.hpp"
#include "haetae/uniform.hpp"

namespace haetae {

constexpr uint32_t TAIL_WORDS = BIT_WORDS + CHALLENGE_MU_WORDS;

inline void read_input(uint32_t mode, const uint64_t *in, WordStream &words) {
  read_words(in, public_key_bytes(mode) / 8 + columns(mode) * PAIRS + TAIL_WORDS, words);
}

inline void part_rho(uint32_t mode, WordStream &words, WordStream &rho, WordStream &rest) {
  copy_words(words, SEED_WORDS, rho);
  copy_words(words, t_words(mode) + columns(mode) * PAIRS + TAIL_WORDS, rest);
}

// Mode 5's first column is transforms already. It goes the same way, so that `rest` has one order,
// and the bench allows for that.
inline void feed(uint32_t mode, WordStream &rest, PairStream &a, PairStream &small,
                 WordStream &tail) {
  start_vector(rows(mode), small);
  unpack_first_column(mode, rest, a, small);
  start_vector(columns(mode), small);
vector:
  for (Countdown left(columns(mode) * PAIRS); left.any(); left.step()) {
#pragma HLS pipeline II = 1
    small.write(Pair::unpacked(rest.read()));
  }
  end_vectors(small);
  flush(small);
  copy_words(rest, TAIL_WORDS, tail);
}

inline void multiply(uint32_t mode, PairStream &transforms, PairStream &g, RowStreams &out) {
  static Matrix matrix;
#pragma HLS array_partition variable = matrix type = complete dim = 1
  skip_header(transforms);
  store_columns(mode, 0, 1, transforms, matrix);
  store_columns(mode, 1, g_columns(mode), g, matrix);
  skip_header(transforms);
  multiply_columns(mode, 0, matrix, transforms, out);
  skip_end(transforms);
  drop_flush(transforms);
  end_products(true, out);
}

inline void round_products(uint32_t mode, PairStream &in, PairStream &out) {
  skip_header(in);
round:
  for (Countdown left(rows(mode) * PAIRS); left.any(); left.step()) {
#pragma HLS pipeline II = 1
    const Pair half = read_canonical(in);
    out.write(
        {bucket(mode, lift_double(half.even, false)), bucket(mode, lift_double(half.odd, true))});
  }
  skip_end(in);
  drop_flush(in);
}

inline void request(uint32_t mode, PairStream &rounded, WordStream &tail, WordStream &requests) {
  requests.write(challenge_request(mode));
  pack_buckets(mode, rounded, requests);
  copy_words(tail, TAIL_WORDS, requests);
  requests.write(NO_MORE_REQUESTS);
}

inline void sample(uint32_t mode, WordStream &squeezed, WordStream &c) {
  sample_challenge(mode, squeezed, c);
}

inline void chain(const uint64_t *in, uint64_t *out, uint32_t mode) {
#pragma HLS dataflow
  WordStream words("words");
  WordStream rho("rho");
  WordStream rest("rest");
  PairStream a("a");
  PairStream g("g");
  PairStream small("small");
  // It is read last.
  WordStream tail("tail");
#pragma HLS stream variable = tail depth = TAIL_WORDS
  PairStream transforms("transforms");
  // As matrix.hpp asks.
  RowStreams sums;
#pragma HLS stream variable = sums depth = ROW_DEPTH
  PairStream gathered("gathered");
  PairStream products("products");
  PairStream rounded("rounded");
  // It fills while the core permutes.
  WordStream requests("requests");
#pragma HLS stream variable = requests depth = 8
  WordStream squeezed("squeezed");
  WordStream c("c");
  read_input(mode, in, words);
  part_rho(mode, words, rho, rest);
  expand_uniform(mode, 1, rho, a, g);
  feed(mode, rest, a, small, tail);
  ntt_forward(true, small, transforms);
  multiply(mode, transforms, g, sums);
  gather_rows(true, sums, gathered);
  ntt_inverse(true, gathered, products);
  round_products(mode, products, rounded);
  request(mode, rounded, tail, requests);
  serve_shake256<MAX_CHALLENGE_BYTES>(requests, squeezed);
  sample(mode, squeezed, c);
  write_words(c, BIT_WORDS, out);
}

} // namespace haetae

void commit_chain(const uint64_t *in, uint64_t *out, uint32_t mode) {
#pragma HLS interface mode = m_axi port = in bundle = gmem offset = slave depth = 2048
#pragma HLS interface mode = m_axi port = out bundle = gmem offset = slave depth = 4
#pragma HLS interface mode = s_axilite port = in bundle = control
#pragma HLS interface mode = s_axilite port = out bundle = control
#pragma HLS interface mode = s_axilite port = mode bundle = control
#pragma HLS interface mode = s_axilite port = return bundle = control
  haetae::chain(in, out, mode);
}
