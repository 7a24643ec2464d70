// The ranges of Falcon's numbers, and its names for the arithmetic of common/q12289.hpp.
//
//   representation   range                   type        made by
//   small            [-128, 127]             int8_t      the secret key's decoder; key generation
//   s2               magnitude < 2^11        int16_t     the signature's decoder; the signer
//   NTT input        [-q, q], or reduced     NttPair     those, or the public key's decoder
//   transform        magnitude <= 2q + 60k   NttPair     k forward layers
//   reduced          [-66, 12349]            int16_t     modq_mul9; each inverse layer
//   canonical        [0, q)                  int16_t     modq_canonical; HashToPoint
//   centred          magnitude <= 6144       int16_t     modq_center
//   squared norm     below 2^36              uint64_t    the verifier
//
// fft/fft_layers.hpp has the form of real polynomials, and keygen/solver/words.hpp that of long
// integers.
#ifndef PQFPGA_FALCON_MODQ_HPP
#define PQFPGA_FALCON_MODQ_HPP

#include "common/q12289.hpp"
#include "falcon/params.hpp"

namespace falcon {

static_assert(Q == q12289::Q, "the shared arithmetic is for this modulus");

using q12289::modq_canonical;
using q12289::modq_center;
using q12289::modq_inverse;
using q12289::modq_mul9;
using q12289::modq_power;
using q12289::modq_shrink;
using q12289::modq_triple;

} // namespace falcon

#endif
