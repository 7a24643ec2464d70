// The solver's fixed-point engine, which finds Babai's quotient k = (F f* + G g*) / (f f* + g g*).
//
// Above depth 0 it first keeps the *reciprocals* u and v, which are f* and g* over f f* + g g*.
// Each round then rounds F u + G v. At depth 0 it is given the numerator and the denominator.
#ifndef PQFPGA_HAWK_KEYGEN_SOLVER_QUOTIENT_HPP
#define PQFPGA_HAWK_KEYGEN_SOLVER_QUOTIENT_HPP

#include <stdint.h>

#include "common/countdown.hpp"
#include "common/widths.hpp"
#include "hawk/keygen/solver/divider.hpp"
#include "hawk/keygen/solver/spectra.hpp"
#include "hawk/keygen/solver/wide.hpp"
#include "hawk/keygen/solver/windows.hpp"
#include "hawk/keygen/solver/words.hpp"

namespace hawk {
namespace solver {

// Row 2 j has slot j of u, and the next has that of v.
using Reciprocals = WideComplex[SIDES * FFT_MAX_SLOTS];
using Norms = Wide[FFT_MAX_SLOTS];

// What becomes of a window.
enum Purpose : uint8_t {
  TO_MEASURE, // only its height is wanted
  TO_INVERT,  // it is (f, g), and gives the reciprocals
  TO_WEIGH,   // it is (F, G), and gives k with them
  TO_DIVIDE,  // k is side 0 over side 1, which is its own adjoint
};

struct Division {
  Window window;
  Purpose purpose;
  uint8_t lead; // the bits before the point of a window that is inverted, at most 14
};

struct DivisionVerdict {
  uint8_t height; // of the window
  bool fits;      // false if a number outgrows its words, or a quotient overflows
};

// Gives each slot its norm, or else F u + G v on side 0. A product a cycle.
inline void multiply_slots(bool squares, uint32_t logm, Spectra &spectra,
                           const Reciprocals &reciprocals, Norms &norms) {
#pragma HLS inline off
  WideComplex of_side0 = {0, 0};
  uint32_t row = 0;
each_row:
  for (Countdown left(SIDES * slots_of(logm)); left.any(); left.step()) {
#pragma HLS pipeline II = 1
    // A slot is stored once, in the last trip that loads it.
#pragma HLS dependence variable = spectra type = inter dependent = false
    const uint32_t slot = row / SIDES;
    const bool side = row % SIDES == 1;
    const WideComplex value = slot_of(spectra, side, slot);
    const WideComplex reciprocal = reciprocals[row];
    const ProductTerms terms = product_terms(value, either(squares, value, reciprocal));
    const WideComplex product = terms.product();
    const WideComplex term = {squares ? terms.norm() : product.re, product.im};
    const WideComplex sum = {of_side0.re + term.re, of_side0.im + term.im};
    of_side0 = term;
    if (side && squares) {
      norms[slot] = sum.re;
    }
    // Side 1 is done with, and writing both banks saves choosing one.
    if (side && !squares) {
      spectra[0][slot] = sum;
      spectra[1][slot] = sum;
    }
    row = (row + 1) % (SIDES * FFT_MAX_SLOTS);
  }
}

// Makes the reciprocals, or else divides side 0 by side 1. False if a quotient overflows.
inline bool divide_slots(bool inverts, uint32_t logm, uint32_t lead, Spectra &spectra,
                         Reciprocals &reciprocals, const Norms &norms) {
#pragma HLS inline off
  DividerRing ring;
#pragma HLS array_partition variable = ring type = complete
  clear_ring(ring);
  // The real and imaginary parts of the slots that are divided.
  const uint32_t parts = (inverts ? 2 * SIDES : 2) * slots_of(logm);
  const uint32_t last_part = fits<12>(parts + (DIVIDER_STAGES - 1));
  uint32_t part = 0;
  uint32_t lap = 0;
  bool in_range = true;
  bool running = true;

each_turn:
  while (running) {
#pragma HLS pipeline II = 1
#pragma HLS loop_tripcount min = 81 max = 5181
    // A slot is stored after the last load of it whose value is used.
#pragma HLS dependence variable = spectra type = inter dependent = false
    const bool admits = lap == 0;
    const uint32_t slot = (inverts ? part / 4 : part / 2) % FFT_MAX_SLOTS;
    const bool is_imaginary = part % 2 == 1;
    const WideComplex dividend = slot_of(spectra, inverts && part / 2 % SIDES == 1, slot);
    const Wide of_side1 = slot_of(spectra, true, slot).re;
    const Wide norm = norms[slot];
    const LongDivision begun =
        begin_division((is_imaginary ? dividend.im : dividend.re) << fits<4>(lead),
                       inverts ? norm : of_side1, inverts && is_imaginary);
    in_range &= !admits || part >= parts || has_quotient(begun);
    const Wide quotient = turn_ring(ring, admits, begun);

    const uint32_t finished = part - DIVIDER_STAGES;
    const uint32_t row = finished / 2 % (SIDES * FFT_MAX_SLOTS);
    const bool gives_real = admits && part >= DIVIDER_STAGES && finished % 2 == 0;
    const bool gives_imaginary = admits && part >= DIVIDER_STAGES && finished % 2 == 1;
    if (gives_real && inverts) {
      reciprocals[row].re = quotient;
    }
    if (gives_imaginary && inverts) {
      reciprocals[row].im = quotient;
    }
    if (gives_real && !inverts) {
      spectra[0][row % FFT_MAX_SLOTS].re = spectra[1][row % FFT_MAX_SLOTS].re = quotient;
    }
    if (gives_imaginary && !inverts) {
      spectra[0][row % FFT_MAX_SLOTS].im = spectra[1][row % FFT_MAX_SLOTS].im = quotient;
    }

    running = part != last_part;
    const bool ends_laps = lap == DIVIDER_LAPS - 1;
    part = wrap<12>(ends_laps ? part + 1 : part);
    lap = ends_laps ? 0 : fits<3>(lap + 1);
  }
  return in_range;
}

// The multiplier adds, so this leaves -k.
inline void round_quotient(uint32_t logm, const Spectra &spectra, Quotient &quotient) {
#pragma HLS inline
  const uint32_t slots = slots_of(logm);
each_coefficient:
  for (uint32_t i = 0; i < 2 * slots; i++) {
#pragma HLS pipeline II = 1
    const WideComplex pair = slot_of(spectra, false, i & (slots - 1) & (FFT_MAX_SLOTS - 1));
    quotient[i % MAX_M] = negate_if(true, nearest((i & slots) != 0 ? pair.im : pair.re));
  }
}

// Side 0 of `spectra` is left with k before it is rounded, if the purpose gives one.
inline DivisionVerdict divide(const Division &job, const Words &tower, const Words &work,
                              Spectra &spectra, Reciprocals &reciprocals, Norms &norms,
                              Quotient &quotient) {
#pragma HLS inline off
  const uint32_t logm = fits<4>(uint32_t{job.window.logm});
  const bool inverts = job.purpose == TO_INVERT;
  const uint8_t transforms = job.purpose == TO_MEASURE ? 0 : inverts ? 1 : 2;
  const WindowSizes sizes = read_windows(job.window, tower, work, spectra);
  bool in_range = true;
  // Both directions have one call site, and so one butterfly.
each_direction:
  for (uint8_t done = 0; done != transforms; done++) {
#pragma HLS pipeline off
    const bool inverse = done != 0;
    transform(inverse, logm, spectra);
    if (!inverse && job.purpose != TO_DIVIDE) {
      multiply_slots(inverts, logm, spectra, reciprocals, norms);
    }
    if (!inverse && job.purpose != TO_WEIGH) {
      in_range = divide_slots(inverts, logm, job.lead, spectra, reciprocals, norms);
    }
    if (inverse) {
      round_quotient(logm, spectra, quotient);
    }
  }
  return {sizes.height, sizes.fit && in_range};
}

} // namespace solver
} // namespace hawk

#endif
