// Polynomials of the plain ML-DSA model to and from the kernels' streams, and seeded numbers.
#ifndef PQFPGA_TESTS_MLDSA_STREAMS_HPP
#define PQFPGA_TESTS_MLDSA_STREAMS_HPP

#include <random>

#include "common/bus.hpp"
#include "common/slices.hpp"
#include "mldsa/modq.hpp"
#include "mldsa/tb/plain_mldsa_parts.hpp"

// From `lowest` to `highest`, inclusive.
inline int64_t draw(int64_t lowest, int64_t highest) {
  static std::mt19937_64 engine(204);
  return lowest + static_cast<int64_t>(engine() % static_cast<uint64_t>(highest - lowest + 1));
}

inline mldsa::Pair pair_at(const fips204::Vector &v, size_t i) {
  const fips204::Polynomial &w = v[i / 128];
  return {static_cast<int32_t>(w[i % 128 * 2]), static_cast<int32_t>(w[i % 128 * 2 + 1])};
}

inline void write_pairs(const fips204::Vector &v, mldsa::PairStream &out) {
  for (size_t i = 0; i < 128 * v.size(); i++) {
    out.write(pair_at(v, i));
  }
}

inline fips204::Vector read_pairs(mldsa::PairStream &in, size_t polynomials) {
  fips204::Vector v(polynomials);
  for (fips204::Polynomial &w : v) {
    for (size_t i = 0; i < 256; i += 2) {
      const mldsa::Pair pair = in.read();
      w[i] = pair.even;
      w[i + 1] = pair.odd;
    }
  }
  return v;
}

// Which coefficient of a vector is in that lane of a slice.
template <typename Slice> size_t place_in_vector(size_t step, size_t lane, bool by_halves) {
  const size_t side = Slice::WIDTH / 2;
  const size_t in_order = Slice::WIDTH * step + lane;
  return by_halves ? in_order / 256 * 256 + lane / side * 128 + step * side % 128 + lane % side
                   : in_order;
}

template <typename Slice>
void write_slices(const fips204::Vector &v, bool by_halves, hls::stream<Slice> &out) {
  for (size_t step = 0; step < 256 * v.size() / Slice::WIDTH; step++) {
    Slice slice = {};
    for (uint32_t lane = 0; lane < Slice::WIDTH; lane++) {
      const size_t at = place_in_vector<Slice>(step, lane, by_halves);
      mldsa::set_coefficient(slice, lane, static_cast<int32_t>(v[at / 256][at % 256]));
    }
    out.write(slice);
  }
}

template <typename Slice>
fips204::Vector read_slices(hls::stream<Slice> &in, bool by_halves, size_t polynomials) {
  fips204::Vector v(polynomials);
  for (size_t step = 0; step < 256 * polynomials / Slice::WIDTH; step++) {
    const Slice slice = in.read();
    for (uint32_t lane = 0; lane < Slice::WIDTH; lane++) {
      const size_t at = place_in_vector<Slice>(step, lane, by_halves);
      v[at / 256][at % 256] = mldsa::coefficient(slice, lane);
    }
  }
  return v;
}

inline plain::Words words_of(const plain::Bytes &bytes) {
  plain::Words words;
  plain::append_padded(words, bytes);
  return words;
}

inline void write_bytes(const plain::Bytes &bytes, WordStream &out) {
  for (const uint64_t word : words_of(bytes)) {
    out.write(word);
  }
}

#endif
