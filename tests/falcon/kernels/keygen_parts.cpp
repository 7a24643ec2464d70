// Shows what the key generator computes on the way to a key. The tests call this natively.
#include "falcon/keygen/candidates.hpp"
#include "falcon/keygen/solver/solver.hpp"

using namespace falcon;

namespace {

enum Part : uint32_t { SAMPLES, CANDIDATES, NORM, ALL_EVEN };

int8_t f[MAX_N];
int8_t g[MAX_N];

// For each word, the sign and the magnitude that it stands for.
void samples(const uint64_t *in, uint64_t *out, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) {
    out[2 * i] = static_cast<uint64_t>(static_cast<int64_t>(gaussian_sign(in[i])));
    out[2 * i + 1] = gaussian_magnitude(in[i]);
  }
}

// `in` is a seed's length and then its words. For each candidate: whether it is small, f and g.
void candidates(const uint64_t *in, uint64_t *out, uint32_t logn, uint32_t count) {
  const uint32_t n = degree(logn);
  const auto bytes = static_cast<uint32_t>(in[0]);
  WordStream seed;
  read_words(in + 1, words_for(bytes), seed);
  seed_coefficients(seed, bytes);
  CandidateSource source;
  for (uint32_t index = 0; index < count; index++, out += 1 + 2 * n) {
    const Candidate candidate = source.next(logn);
    fetch_candidate(logn, candidate, f, g);
    out[0] = candidate.small ? 1 : 0;
    for (uint32_t i = 0; i < n; i++) {
      out[1 + i] = static_cast<uint64_t>(static_cast<int64_t>(f[i]));
      out[1 + n + i] = static_cast<uint64_t>(static_cast<int64_t>(g[i]));
    }
  }
}

// `in` is f and g. Gives their orthogonalised norm and its bound.
void norm(const uint64_t *in, uint64_t *out, uint32_t logn) {
  for (uint32_t i = 0; i < degree(logn); i++) {
    f[i] = static_cast<int8_t>(in[i]);
    g[i] = static_cast<int8_t>(in[degree(logn) + i]);
  }
  using namespace solver;
  load_candidate(degree(logn), f, g, solver_tower, solver_work);
  out[0] = divide(division_of({SCREEN, 0, 0, 0, 0}, logn), solver_tower, solver_work,
                  solver_spectra, solver_divisor, solver_weights, solver_quotient)
               .orthogonal_norm;
  out[1] = ORTHOGONAL_BOUND;
}

// No seed is known whose sums stay even, so the wiped ring stands in for one. Gives the weight of a
// polynomial taken from it, and the coefficients that this consumed.
void all_even(uint64_t *out, uint32_t logn) {
  for (uint32_t row = 0; row < RING_SIZE; row++) {
    wipe_coefficients_row(row);
  }
  uint16_t position = 0;
  out[0] = take_polynomial(logn, position);
  out[1] = position;
}

} // namespace

void keygen_parts(const uint64_t *in, uint64_t *out, uint32_t part, uint32_t logn, uint32_t count) {
#pragma HLS interface mode = m_axi port = in bundle = gmem offset = slave depth = 2048
#pragma HLS interface mode = m_axi port = out bundle = gmem offset = slave depth = 262144
#pragma HLS interface mode = s_axilite port = in bundle = control
#pragma HLS interface mode = s_axilite port = out bundle = control
#pragma HLS interface mode = s_axilite port = part bundle = control
#pragma HLS interface mode = s_axilite port = logn bundle = control
#pragma HLS interface mode = s_axilite port = count bundle = control
#pragma HLS interface mode = s_axilite port = return bundle = control
  if (part == SAMPLES) {
    samples(in, out, count);
  } else if (part == CANDIDATES) {
    candidates(in, out, logn, count);
  } else if (part == NORM) {
    norm(in, out, logn);
  } else {
    all_even(out, logn);
  }
}
