// RebuildS0, which finds s0 as the nearest integers to (h0 + q01 w1 / q00) / 2, and so w0.
//
// Whoever makes a key can make signatures whose verdict turns on a last bit here. So every scale
// and every rounding is the scheme's.
#ifndef PQFPGA_HAWK_VERIFY_REBUILD_HPP
#define PQFPGA_HAWK_VERIFY_REBUILD_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/widths.hpp"
#include "hawk/interface.hpp"
#include "hawk/params.hpp"
#include "hawk/verify/divider.hpp"
#include "hawk/verify/fft.hpp"
#include "hawk/verify/key.hpp"
#include "hawk/verify/long_products.hpp"
#include "hawk/verify/quads.hpp"
#include "hawk/verify/signature.hpp"

namespace hawk {
namespace verifier {

// Each goes into the FFT times a power of two that takes its bound to 2^29.
constexpr uint32_t scale_q00(uint32_t logn) { return 29 - high_q00(logn); }
constexpr uint32_t scale_q01(uint32_t logn) { return 29 - high_q01(logn); }
constexpr uint32_t scale_w1(uint32_t logn) { return 28 - high_s1(logn); }
// A transform halves in each of its logn - 1 layers.
constexpr uint32_t scale_divisor(uint32_t logn) { return scale_q00(logn) - (logn - 1); }
constexpr uint32_t scale_quotient(uint32_t logn) {
  return scale_w1(logn) + scale_q01(logn) - scale_q00(logn) - (logn - 1);
}

// The `shift` of first_fft_step.
template <uint32_t LOGN> constexpr uint32_t shift_of(uint32_t polynomial) {
  return polynomial == Q00   ? scale_q00(LOGN) - 15
         : polynomial == Q01 ? scale_q01(LOGN) - 15
                             : scale_w1(LOGN) - 15;
}

// Puts the three polynomials in a row, which is how they share one FFT and one NTT. The FFT takes
// q00 without its constant term.
//   in   q00, q01   n/4 quads for each key, one in 2 cycles
//   in   w1         n/4 for each job, likewise
//   out  to_ntt     all of those
//   out  to_fft     the same after the first layer, a step a cycle
inline void start_transforms(uint32_t logn, bool own_keys, uint16_t polynomials, QuadStream &q00,
                             QuadStream &q01, QuadStream &w1, QuadStream &to_ntt,
                             PartsStream &to_fft) {
  uint8_t polynomial = Q00;
each_polynomial:
  for (uint16_t number = 0; number != polynomials; number++) {
#pragma HLS pipeline off
    const uint32_t shift = fits<3>(by_degree(logn, shift_of<8>(polynomial), shift_of<9>(polynomial),
                                             shift_of<10>(polynomial)));
    Quad quad = {};
    bool is_constant = polynomial == Q00;
    bool is_imaginary = false;
  steps:
    for (CountUp i(step_count(logn)); i.any(); i.step()) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
      if (!is_imaginary) {
        quad = polynomial == Q00 ? q00.read() : polynomial == Q01 ? q01.read() : w1.read();
        to_ntt.write(quad);
      }
      const Quad rest = {is_constant ? int16_t{0} : quad.a0, quad.a1, quad.a2, quad.a3};
      to_fft.write(first_fft_step(rest, is_imaginary, shift).packed());
      is_constant = false;
      is_imaginary = !is_imaginary;
    }
    polynomial = polynomial == Q00 ? Q01 : polynomial == Q01 || !own_keys ? W1 : Q00;
  }
}

// The transforms of q00 and q01. Each group of four is two real parts, then two imaginary parts.
using KeySpectra = int32_t[2][MAX_N];

struct DivisionFaults {
  bool any_overflows;
  bool any_divisor_fails;
};

// Gives B W / D for one job. A part of a quotient needs both parts of W, so the divisions are a
// group of four behind the reading.
inline DivisionFaults divide_slots(uint32_t logn, uint32_t constant, const KeySpectra &key,
                                   PartsStream &spectra, PartsStream &quotients) {
#pragma HLS inline
  const auto level =
      static_cast<int32_t>(by_degree(logn, constant << scale_divisor(8),
                                     constant << scale_divisor(9), constant << scale_divisor(10)));
  DivisionFaults faults = {false, false};
  Parts earlier = {};
  Parts reals = {};
  Parts imaginaries = {};
  int32_t first_quotient = 0;
  bool is_reading = true;
  bool is_running = true;

parts:
  for (int32_t i = -4; is_running; i = fits_signed<MAX_LOGN + 2>(i + 1)) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
    const bool is_second = (i & 1) != 0;
    const bool is_imaginary = (i & 2) != 0;
    const auto place = static_cast<uint32_t>(i) % MAX_N;
    const int32_t same = fits_signed<SPECTRUM_BITS>(key[Q01][place]);
    const int32_t other = fits_signed<SPECTRUM_BITS>(key[Q01][place ^ 2]);
    const int32_t crossed = fits_signed<SPECTRUM_BITS>(is_imaginary ? other : -other);
    const int32_t real = fits_signed<SPECTRUM_BITS>(is_second ? reals.y : reals.x);
    const int32_t imaginary = fits_signed<SPECTRUM_BITS>(is_second ? imaginaries.y : imaginaries.x);
    const int64_t dividend = sum_of_products(real, same, imaginary, crossed);
    // Below 2^29.5 + 2^28.
    const int32_t divisor = fits_signed<DIVISOR_BITS + 1>(key[Q00][place & ~2U] + level);
    const Quotient quotient = divide(dividend, wrap<DIVISOR_BITS>(static_cast<uint32_t>(divisor)));
    if (i >= 0) {
      faults.any_overflows |= quotient.overflows;
      faults.any_divisor_fails |= divisor < 0 || divisor == 0;
      if (is_second) {
        quotients.write(Parts{first_quotient, quotient.value}.packed());
      }
    }
    first_quotient = quotient.value;

    Parts next = {};
    if (is_reading && is_imaginary) {
      next = Parts::unpacked(spectra.read());
    }
    if (is_imaginary && is_second) {
      reals = earlier;
      imaginaries = next;
    }
    earlier = next;
    is_running = is_reading || !is_imaginary || !is_second;
    is_reading &= i != static_cast<int32_t>(by_degree(logn, 251, 507, 1019));
  }
  return faults;
}

//   in   constants   q00[0] of each key
//   in   spectra     those of each key, a step a cycle; that of each w1, a step in 2 cycles
//   out  quotients   n/2 steps for each job, one in 2 cycles
//   out  statuses    for each job, a fault of its key, INVALID if a quotient overflows, or OK
inline void divide_spectra(uint32_t logn, bool own_keys, uint16_t count,
                           hls::stream<uint16_t> &constants, PartsStream &spectra,
                           PartsStream &quotients, hls::stream<uint8_t> &statuses) {
  static KeySpectra key;
#pragma HLS array_partition variable = key type = complete dim = 1
#pragma HLS bind_storage variable = key type = ram_t2p
  uint16_t constant = 0;
  bool with_key = true;

each_job:
  for (uint16_t job = 0; job != count; job++) {
#pragma HLS pipeline off
    if (with_key) {
      constant = constants.read();
    keep_key:
      for (CountUp i(degree(logn)); i.any(); i.step()) {
#pragma HLS pipeline II = 1
        // Each place is written once.
#pragma HLS dependence variable = key type = inter dependent = false
        const Parts parts = Parts::unpacked(spectra.read());
        const uint32_t polynomial = (i.index() & step_count(logn)) != 0 ? Q01 : Q00;
        const uint32_t step = i.index() & by_degree(logn, 127, 255, 511);
        key[polynomial][2 * step] = parts.x;
        key[polynomial][2 * step + 1] = parts.y;
      }
    }
    with_key = own_keys;
    const DivisionFaults faults =
        divide_slots(logn, low_bits<15>(constant), key, spectra, quotients);
    statuses.write((constant & CONSTANT_OUT_OF_RANGE) != 0 ? STATUS_KEY_COEFFICIENT
                   : faults.any_divisor_fails              ? STATUS_KEY_SINGULAR
                   : faults.any_overflows                  ? STATUS_INVALID
                                                           : STATUS_OK);
  }
}

struct Rebuilt {
  int16_t w0;
  bool is_in_range;
};

// w0 = h0 - 2 s0, where s0 = (z + (h0 + 1) 2^e) >> (e + 1) must be in [-2^high, 2^high), and w0
// must fit 16 bits. A sum that passes 32 bits is out of range, whether it wraps or not.
inline Rebuilt rebuild_w0(uint32_t logn, int32_t z, uint32_t h0) {
#pragma HLS inline
  const auto halves = static_cast<int32_t>(
      by_degree(logn, z >> scale_quotient(8), z >> scale_quotient(9), z >> scale_quotient(10)));
  const int32_t s0 = (fits_signed<27>(halves) + (h0 != 0 ? 2 : 1)) >> 1;
  const uint32_t beyond = by_degree(logn, ~0U << high_s0(8), ~0U << high_s0(9), ~0U << high_s0(10));
  const bool is_short = (static_cast<uint32_t>(s0 ^ s0 >> 31) & beyond) == 0;
  const int32_t negated = -wrap_signed<15>(s0);
  return {static_cast<int16_t>(2 * negated + (h0 != 0 ? 1 : 0)), is_short && negated != 1 << 14};
}

//   in   z          the inverse transform of each job, a step a cycle
//   in   h0         n/4 for each job
//   out  w0         n/4 quads for each job, one in 2 cycles
//   out  in_range   one for each job
inline void round_s0(uint32_t logn, uint16_t count, PartsStream &z, ParityStream &h0,
                     QuadStream &w0, hls::stream<bool> &in_range) {
each_job:
  for (uint16_t job = 0; job != count; job++) {
#pragma HLS pipeline off
    bool all_in_range = true;
    bool is_late = false;
    uint32_t parities = 0;
    int16_t a0 = 0;
    int16_t a1 = 0;
  steps:
    for (CountUp i(step_count(logn)); i.any(); i.step()) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
      parities = is_late ? parities >> 2 : fits<4>(h0.read());
      const Parts parts = Parts::unpacked(z.read());
      const Rebuilt first = rebuild_w0(logn, parts.x, parities & 1);
      const Rebuilt second = rebuild_w0(logn, parts.y, parities >> 1 & 1);
      all_in_range &= first.is_in_range && second.is_in_range;
      if (is_late) {
        w0.write({a0, a1, first.w0, second.w0});
      }
      a0 = first.w0;
      a1 = second.w0;
      is_late = !is_late;
    }
    in_range.write(all_in_range);
  }
}

} // namespace verifier
} // namespace hawk

#endif
