// The solver's floating-point engine. It keeps a divisor, which is the spectra of (f, g) and a
// weight for each slot, and turns an operand (A, B) into round(-(A f* + B g*) weight).
//
// With the weights 1 / (f f* + g g*) that is -k of Reduce, Babai's reduction. Rounding errors there
// decide which candidates fail, so the order of the operations is part of the result.
//
// With the weight -1 it is a product of integers, and at depth 0 an exact one. A product through
// FFTs of nine layers errs by less than 2^-46 times the norms of its factors. That of (f, g) is
// below 130 and that of 2048 words below 2^35.5, so no coefficient is off by as much as 1/8.
//
// The loops run one after another, and share six adders, four multipliers and a divider.
#ifndef PQFPGA_FALCON_KEYGEN_SOLVER_QUOTIENT_HPP
#define PQFPGA_FALCON_KEYGEN_SOLVER_QUOTIENT_HPP

#include <stdint.h>

#include "common/widths.hpp"
#include "falcon/keygen/orthogonal_norm.hpp"
#include "falcon/keygen/solver/spectra.hpp"
#include "falcon/keygen/solver/windows.hpp"
#include "falcon/keygen/solver/words.hpp"
#include "fft/real_fixed.hpp"

namespace falcon {
namespace solver {

using Weights = Real[FFT_MAX_SLOTS];

struct Division {
  Operand operand;
  // What becomes of it. A single operand stands for f f* + g g* as a divisor, of which it gives
  // only the weights, and for A f* + B g* where it meets them.
  bool is_divisor;
  bool screens; // the weights are scaled to be the terms of the orthogonalised norm
  bool has_result;
  bool weighted; // or else the weight is -1
  bool adjoint;  // or else f and g take the places of f* and g*
  // The result goes to `quotient`.
  int16_t exponent; // it is scaled by 2^exponent before it is rounded
  bool limited;     // it must fit a signed word; otherwise only its low word is needed
  bool stores;      // it goes to `work` too, as one word
  bool adds;        // to what is there
  bool out_side;
  uint16_t out_base;
};

struct DivisionVerdict {
  bool in_range;            // of a result: false if a coefficient is too large, or NaN
  uint64_t orthogonal_norm; // of a divisor that is screened
};

inline Complex first_side(uint32_t slot, const Complex &of_bank0, const Complex &of_bank1) {
#pragma HLS inline
  return choose(bank_of(false, slot), of_bank1, of_bank0);
}

// Here and in divide_slots the banks are added as they come, since a sum of two commutes.
inline uint64_t keep_divisor(const Division &job, const Spectra &spectra, Spectra &divisor,
                             Weights &weights) {
#pragma HLS inline
  const uint32_t slots = slots_of(job.operand.logm);
  const Real numerator = job.screens ? orthogonal_numerator(job.operand.logm) : 1;
  uint64_t total = 0;
divisor_loop:
  for (uint32_t slot = 0; slot < slots; slot++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_tripcount min = 1 max = 512
    const Complex of_bank0 = spectra[0][slot];
    const Complex of_bank1 = spectra[1][slot];
    if (!job.operand.single) {
      divisor[0][slot] = of_bank0;
      divisor[1][slot] = of_bank1;
    }
    const Real norm = squared_norm(of_bank0) + squared_norm(of_bank1);
    const Real given = first_side(slot, of_bank0, of_bank1).re;
    const Real weight = numerator / (job.operand.single ? given : norm);
    weights[slot] = weight;
    total += orthogonal_term(weight);
  }
  return total;
}

// Leaves the result's spectrum on side 0.
inline void divide_slots(const Division &job, Spectra &spectra, const Spectra &divisor,
                         const Weights &weights) {
#pragma HLS inline
  const uint32_t slots = slots_of(job.operand.logm);
  const bool given = job.operand.single && job.weighted;
divide_loop:
  for (uint32_t slot = 0; slot < slots; slot++) {
#pragma HLS pipeline II = 3
#pragma HLS loop_tripcount min = 1 max = 512
    // Each trip has its own row.
#pragma HLS dependence variable = spectra type = inter dependent = false
    const Complex of_bank0 = spectra[0][slot];
    const Complex of_bank1 = spectra[1][slot];
    const Complex by_bank0 = divisor[0][slot];
    const Complex by_bank1 = divisor[1][slot];
    const Complex inner = of_bank0 * choose(job.adjoint, conjugate(by_bank0), by_bank0) +
                          of_bank1 * choose(job.adjoint, conjugate(by_bank1), by_bank1);
    const Real kept = weights[slot];
    const Complex result =
        choose(given, first_side(slot, of_bank0, of_bank1), inner) * (job.weighted ? kept : -1);
    // Side 1 is done with, and writing both banks saves choosing one.
    spectra[0][slot] = result;
    spectra[1][slot] = result;
  }
}

// x times 2^exponent, for a normal x and a normal result.
inline uint64_t scaled_bits(Real x, int32_t exponent) {
#pragma HLS inline
  const uint64_t biased = fits<11>(real_biased_exponent(x) + static_cast<uint32_t>(exponent));
  return biased << REAL_MANTISSA_BITS | low_bits<REAL_MANTISSA_BITS>(real_to_bits(x));
}

// Rounds as real_round does. Scaling its offset and the limit spares scaling the coefficients.
inline bool round_quotient(const Division &job, const Spectra &spectra, Quotient &quotient,
                           Words &work) {
#pragma HLS inline
  constexpr uint64_t MAGNITUDE = 0x7fffffffffffffff;
  constexpr Real TWO_TO_51 = 2251799813685248.0;
  const uint32_t slots = slots_of(job.operand.logm);
  const int32_t unit = job.operand.logm - 1 - job.exponent; // with the inverse FFT's 2 / m
  const Real offset = real_from_bits(scaled_bits(3 * TWO_TO_51, unit));
  // 2^31 - 1 is Falcon's limit, and 2^51 that of the rounding.
  const uint64_t limit = scaled_bits(job.limited ? 2147483647.0 : TWO_TO_51, unit);
  bool in_range = true;
round_loop:
  for (uint32_t i = 0; i < 2 * slots; i++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_tripcount min = 2 max = 1024
    // Each trip has its own row.
#pragma HLS dependence variable = work type = inter dependent = false
    const uint32_t slot = i & (slots - 1) & (FFT_MAX_SLOTS - 1);
    const Complex of_bank0 = spectra[0][slot];
    const Complex of_bank1 = spectra[1][slot];
    const Complex pair = first_side(slot, of_bank0, of_bank1);
    const Real y = i < slots ? pair.re : pair.im;
    in_range &= (real_to_bits(y) & MAGNITUDE) < limit;
    const uint32_t rounded = static_cast<uint32_t>(real_to_bits(offset - y));
    quotient[i] = static_cast<int32_t>(rounded);

    const uint32_t row = (job.out_base + i) % ROWS;
  side_loop:
    for (uint32_t side = 0; side < SIDES; side++) {
#pragma HLS unroll
      const uint32_t old = static_cast<uint32_t>(work[side][row]);
      if (job.stores && job.out_side == (side == 1)) {
        work[side][row] = stored_word(rounded + (job.adds ? old : 0), true);
      }
    }
  }
  return in_range;
}

inline DivisionVerdict divide(const Division &job, const Words &tower, Words &work,
                              Spectra &spectra, Spectra &divisor, Weights &weights,
                              Quotient &quotient) {
#pragma HLS inline off
  const Operand operand = job.operand;
  DivisionVerdict verdict = {true, 0};
  convert_windows(operand, tower, work, spectra);
  transform<false>(spectra, operand.logm, !operand.single, operand.turned);
  if (job.is_divisor) {
    verdict.orthogonal_norm = keep_divisor(job, spectra, divisor, weights);
  }
  if (job.has_result) {
    divide_slots(job, spectra, divisor, weights);
    transform<true>(spectra, operand.logm, false, false);
    verdict.in_range = round_quotient(job, spectra, quotient, work);
  }
  return verdict;
}

} // namespace solver
} // namespace falcon

#endif
