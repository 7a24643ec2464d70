// The NTT and its inverse on one butterfly each, in 8 layers of 128 cycles.
//
// Every layer has the same geometry. The forward one reads coefficients i and i + 128, and writes
// 2i and 2i + 1 of the other of two buffers; the inverse goes the other way. That turns the bits of
// an index by one place, so eight layers give the standard's order again. The layer whose side is
// (2i, 2i + 1) uses the stream in place of the RAM, which meanwhile exchanges polynomials with the
// other stream. So moving them takes no time.
#ifndef PQFPGA_MLDSA_BOOT_TRANSFORMS_HPP
#define PQFPGA_MLDSA_BOOT_TRANSFORMS_HPP

#include <stdint.h>

#include "common/countdown.hpp"
#include "common/slices.hpp"
#include "common/twiddle_rom.hpp"
#include "common/widths.hpp"
#include "mldsa/modq.hpp"
#include "mldsa/ntt.hpp"
#include "mldsa/params.hpp"

namespace mldsa {
namespace boot {

constexpr uint32_t LAYERS = 8;
// Of a sum of l + 1 reduced products, which is below 37 q in magnitude.
constexpr uint32_t SUM_BITS = 30;
// What the inverse transform leaves in its result: n, and 1023 for each layer.
constexpr int32_t INVERSE_GAIN = modq_product(N, modq_power(FOLD_FACTOR, LAYERS));

struct ForwardRoots {
  static constexpr int32_t entry(uint32_t k) { return times_constant(ntt_root(k)); }
};

struct InverseRoots {
  static constexpr int32_t entry(uint32_t k) {
    return times_constant(modq_product(FOLD_FACTOR, ntt_inverse_root(k)));
  }
};

// In a layer of `blocks` blocks, a power of two, successive steps take the blocks in turn.
template <typename Roots> int32_t root_of_step(uint8_t blocks, uint8_t step) {
#pragma HLS inline
  return TwiddleRom<Roots, N>::read(blocks | (step & (blocks - 1)));
}

// Counts the steps of `polynomials` transforms, and of one layer more, which only moves a
// polynomial: in before the first forward transform, or out after the last inverse one.
class Steps {
public:
  explicit Steps(uint8_t polynomials)
      : left_(static_cast<int16_t>(polynomials * LAYERS * PAIRS + PAIRS - 1)) {}

  bool any() const { return left_ >= 0; }
  // Its top bit is the buffer that is read.
  uint8_t index() const { return static_cast<uint8_t>(~left_); }
  bool ends_layer() const { return left_ % PAIRS == 0; }
  bool is_exchange() const { return (left_ & (LAYERS - 1) * PAIRS) == 0; }
  bool has_input() const { return is_exchange() && left_ >> 10 != 0; }
  void step() { left_--; }

private:
  int16_t left_;
};

// Each layer takes magnitudes of B to at most B + B / 16 + q + 2^10, so they stay below 12 q.
//   in   in    `polynomials`, within q / 4 of [0, q): a pair a cycle for one layer in eight
//   out  out   their transforms, as residues, likewise
inline void transform_forward(bool runs, uint8_t polynomials, PairStream &in, PairStream &out) {
  static int32_t banks[2][2 * PAIRS];
#pragma HLS array_partition variable = banks type = complete dim = 1
#pragma HLS bind_storage variable = banks type = ram_s2p
  if (!runs) {
    return;
  }
  uint8_t blocks = PAIRS;
  bool has_output = false;
butterflies:
  for (Steps steps(polynomials); steps.any(); steps.step()) {
#pragma HLS pipeline II = 1
    // A layer reads a place at least 64 steps after the last one wrote it, and writes it as long
    // after the last one read it.
#pragma HLS dependence variable = banks type = inter dependent = true distance = 64
#pragma HLS dependence variable = banks type = intra dependent = false
    const Pair pair = wrap_signed<RESIDUE_BITS>(banked_slice<true, Pair>(banks, steps.index()));
    const int32_t y = modq_times(pair.odd, root_of_step<ForwardRoots>(blocks, steps.index()));
    Pair result = wrap_signed<RESIDUE_BITS>(Pair{pair.even + y, pair.even - y});
    if (steps.is_exchange() && has_output) {
      out.write(result);
    }
    if (steps.has_input()) {
      result = fits_signed<INVERSE_BITS>(in.read());
    }
    bank_slice<false>(result, steps.index() ^ PAIRS, banks);
    if (steps.ends_layer()) {
      blocks = static_cast<uint8_t>(blocks << 1 | blocks >> 7);
      has_output = true;
    }
  }
}

// Folding is what reduces a sum. The first layer gives less than 6 q, and the last [-q / 2, 3q /
// 2).
//   in   in    `polynomials` of SUM_BITS: a pair a cycle for one layer in eight
//   out  out   the same, transformed back and times INVERSE_GAIN, likewise
inline void transform_back(bool runs, uint8_t polynomials, PairStream &in, PairStream &out) {
  constexpr uint32_t KEPT_BITS = 27;
  static int32_t banks[2][2 * PAIRS];
#pragma HLS array_partition variable = banks type = complete dim = 1
#pragma HLS bind_storage variable = banks type = ram_s2p
  if (!runs) {
    return;
  }
  uint8_t blocks = PAIRS;
  bool has_output = false;
butterflies:
  for (Steps steps(polynomials); steps.any(); steps.step()) {
#pragma HLS pipeline II = 1
    // As in the forward transform.
#pragma HLS dependence variable = banks type = inter dependent = true distance = 64
#pragma HLS dependence variable = banks type = intra dependent = false
    Pair pair = wrap_signed<KEPT_BITS>(banked_slice<false, Pair>(banks, steps.index()));
    if (steps.is_exchange() && has_output) {
      out.write(fits_signed<INVERSE_BITS>(pair));
    }
    if (steps.has_input()) {
      pair = fits_signed<SUM_BITS>(in.read());
    }
    const Pair result = {
        static_cast<int32_t>(modq_fold(pair.even + pair.odd)),
        modq_times(pair.even - pair.odd, root_of_step<InverseRoots>(blocks, steps.index()))};
    bank_slice<true>(fits_signed<KEPT_BITS>(result), steps.index() ^ PAIRS, banks);
    if (steps.ends_layer()) {
      blocks = static_cast<uint8_t>(blocks >> 1 | blocks << 7);
      has_output = true;
    }
  }
}

} // namespace boot
} // namespace mldsa

#endif
