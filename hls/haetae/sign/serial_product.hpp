// B r1 for the small signer, whose one core takes as long for a row as one butterfly for an NTT.
#ifndef PQFPGA_HAETAE_SIGN_SERIAL_PRODUCT_HPP
#define PQFPGA_HAETAE_SIGN_SERIAL_PRODUCT_HPP

#include <stdint.h>

#include "common/countdown.hpp"
#include "common/flush.hpp"
#include "common/slices.hpp"
#include "common/twiddle_rom.hpp"
#include "common/vectors.hpp"
#include "haetae/matrix.hpp"
#include "haetae/ntt.hpp"
#include "haetae/sign/pass.hpp"
#include "haetae/sign/stored_matrix.hpp"

namespace haetae {

// The forward transform takes and gives a polynomial at a pair a cycle. Its neighbours are slower,
// and these hold one for them.
constexpr uint8_t R1_DEPTH = PAIRS;
constexpr uint8_t TRANSFORMS_DEPTH = PAIRS;

// A transform is nine sweeps over the pairs, from one half of a RAM to the other. Eight are the
// layers of ntt.hpp, all with one geometry: a sweep that reads by halves writes in order, or the
// reverse. The twiddle of pair i in a layer of b blocks is then entry b + i % b of one ROM.
constexpr uint32_t LAST_SWEEP = 8;

// Sweep 0 only takes the polynomial in.
struct ForwardSweeps {
  static constexpr bool READS_HALVES = true;
  static constexpr uint8_t IN_DEPTH = R1_DEPTH;
  static constexpr uint8_t OUT_DEPTH = TRANSFORMS_DEPTH;

  static constexpr int32_t entry(uint32_t index) { return ForwardLayer<PAIRS>::entry(index - 1); }
  static constexpr uint32_t blocks(uint32_t sweep) { return 1U << sweep >> 1; }

  static void step(uint32_t sweep, int32_t twiddle, const Pair &given, const Pair &held, Pair &kept,
                   Pair &result) {
#pragma HLS inline
    const int32_t y = modq_times(held.odd, twiddle);
    // Sweep 0 finds the last polynomial in the RAM, so its sums are void.
    const Pair sums = wrap_signed<RESIDUE_BITS>(Pair{held.even + y, held.even - y});
    kept = {sweep == 0 ? given.even : sums.even, sweep == 0 ? given.odd : sums.odd};
    result = {modq_narrow(sums.even), modq_narrow(sums.odd)};
  }
};

// The last sweep only gives the polynomial out.
struct InverseSweeps {
  static constexpr bool READS_HALVES = false;
  static constexpr uint8_t IN_DEPTH = PACED_DEPTH;
  static constexpr uint8_t OUT_DEPTH = PACED_DEPTH;

  static constexpr int32_t entry(uint32_t index) {
    return index == 1      ? InverseLayer<PAIRS>::entry(0)
           : index < PAIRS ? InverseLayer<PAIRS / 2>::entry(index - 2)
                           : InverseLayer<1>::entry(index - PAIRS);
  }
  static constexpr uint32_t blocks(uint32_t sweep) { return PAIRS >> sweep; }

  static void step(uint32_t sweep, int32_t twiddle, const Pair &given, const Pair &held, Pair &kept,
                   Pair &result) {
#pragma HLS inline
    result = fits_signed<NARROW_BITS>(held);
    const Pair in = {sweep == 0 ? given.even : result.even, sweep == 0 ? given.odd : result.odd};
    const int32_t sum = in.even + in.odd;
    const bool is_outer = sweep == 0 || sweep == LAST_SWEEP - 1;
    kept = {modq_narrow(is_outer ? sum : sum * InverseLayer<PAIRS / 2>::FACTOR),
            fits_signed<NARROW_BITS>(modq_times(in.even - in.odd, twiddle))};
  }
};

//   in   in    vectors as ntt_forward or ntt_inverse takes them; the end; with `wipe`, a flush
//   out  out   the same, transformed: a polynomial in 1,260 cycles
template <typename Sweeps> void transform_serially(bool wipe, PairStream &in, PairStream &out) {
#pragma HLS inline off
  static int32_t halves[2][2 * PAIRS];
#pragma HLS array_partition variable = halves type = complete dim = 1
#pragma HLS bind_storage variable = halves type = ram_s2p
vectors:
  while (const uint16_t pairs = relay_header(in, out)) {
#pragma HLS pipeline off
    uint8_t sweep = 0;
  sweeps:
    for (CountdownIn<int8_t> polynomials(pairs / PAIRS); polynomials.any();) {
#pragma HLS pipeline off
      const uint32_t blocks = fits<8>(Sweeps::blocks(sweep));
      const uint32_t from = sweep % 2 * PAIRS;
    each_pair:
      for (uint8_t i = 0; i != PAIRS; i++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
        // A sweep reads one half and writes the other.
#pragma HLS dependence variable = halves type = inter dependent = false
#pragma HLS dependence variable = halves type = intra dependent = false
        Pair given = {0, 0};
        if (sweep == 0) {
          given = fits_signed<RESIDUE_BITS>(in.read());
        }
        const Pair held = banked_slice<Sweeps::READS_HALVES, Pair>(halves, from | i);
        const int32_t twiddle = TwiddleRom<Sweeps, N>::read(blocks | (i & (blocks - 1)));
        Pair kept = {0, 0};
        Pair result = {0, 0};
        Sweeps::step(sweep, twiddle, given, fits_signed<RESIDUE_BITS>(held), kept, result);
        bank_slice<!Sweeps::READS_HALVES>(kept, (from ^ PAIRS) | i, halves);
        if (sweep == LAST_SWEEP) {
          out.write(result);
        }
      }
      if (sweep == LAST_SWEEP) {
        polynomials.step();
      }
      sweep = sweep == LAST_SWEEP ? 0 : fits<4>(sweep + 1);
    }
  }

  if (wipe) {
  wipe_halves:
    for (uint16_t row = 0; row != 2 * PAIRS; row++) {
#pragma HLS pipeline II = 1
      halves[0][row] = 0;
      halves[1][row] = 0;
    }
    drop_flush(in, Sweeps::IN_DEPTH);
    flush(out, Sweeps::OUT_DEPTH);
  }
}

// The sums of all rows, one after another.
using RowSums = Pair[MAX_ROWS * PAIRS];

// multiply_columns on two DSP blocks, at a pair in k cycles.
inline void sum_columns(uint32_t mode, const Matrix &matrix, PairStream &vector, RowSums &sums) {
#pragma HLS inline
  Pair factor = {0, 0};
  uint16_t place = 0;
  uint8_t row = 0;
sum_columns:
  for (Countdown left((rows(mode) + g_entries(mode)) * PAIRS); left.any(); left.step()) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
    // A place comes round again after a polynomial of every row.
#pragma HLS dependence variable = sums type = inter dependent = true distance = PAIRS
    if (row == 0) {
      factor = vector.read();
    }
    const uint32_t entries = matrix[row][place];
    const Pair term = modq_product(
        {static_cast<uint16_t>(entries), static_cast<uint16_t>(entries >> 16)}, factor);
    const uint32_t at = row * PAIRS | place % PAIRS;
    const Pair before = sums[at];
    sums[at] = fits_signed<RESIDUE_BITS>(Pair{term.even + (place < PAIRS ? 0 : before.even),
                                              term.odd + (place < PAIRS ? 0 : before.odd)});
    const bool is_last_row = row == rows(mode) - 1;
    row = is_last_row ? 0 : fits<2>(row + 1);
    place = (place + (is_last_row ? 1 : 0)) % ROW_PAIRS;
  }
}

//   in   transforms, entries   those of r1, and as multiply_masks has them
//   out  out                   a vector B r1 for each attempt, a pair a cycle; the end; a flush
inline void multiply_transforms(uint32_t mode, const Pass pass, PairStream &transforms,
                                PairStream &entries, PairStream &out) {
#pragma HLS inline off
  static Matrix matrix;
#pragma HLS array_partition variable = matrix type = complete dim = 1
  static RowSums sums;
#pragma HLS bind_storage variable = sums type = ram_s2p
  if (pass.loads_key) {
    store_matrix(mode, transforms, entries, matrix);
  }
each_mask:
  for (CountdownIn<int8_t> masks_left(pass.attempts); masks_left.any(); masks_left.step()) {
#pragma HLS pipeline off
    skip_header(transforms);
    sum_columns(mode, matrix, transforms, sums);
    start_vector(rows(mode), out);
  send_sums:
    for (uint16_t i = 0; i != rows(mode) * PAIRS; i++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
      out.write(fits_signed<RESIDUE_BITS>(sums[i % (MAX_ROWS * PAIRS)]));
    }
  }
  skip_end(transforms);
  end_vectors(out);

  if (pass.wipes) {
  wipe_sums:
    for (uint16_t i = 0; i != MAX_ROWS * PAIRS; i++) {
#pragma HLS pipeline II = 1
      sums[i] = {0, 0};
    }
    drop_flush(transforms, TRANSFORMS_DEPTH);
    flush(out, PACED_DEPTH);
  }
}

//   in   r1         that of round_masks
//   in   entries    with loads_key, the columns of B that are transforms already
//   out  products   a vector of k for each attempt, narrow; the end; a flush
inline void multiply_masks(uint32_t mode, const Pass pass, bool wipe, PairStream &r1,
                           PairStream &entries, PairStream &products) {
#pragma HLS dataflow
  // See TRANSFORMS_DEPTH.
  PairStream transforms("transforms");
#pragma HLS stream variable = transforms depth = TRANSFORMS_DEPTH
  // See PACED_DEPTH.
  PairStream gathered("gathered");
#pragma HLS stream variable = gathered depth = PACED_DEPTH
  transform_serially<ForwardSweeps>(wipe, r1, transforms);
  multiply_transforms(mode, pass, transforms, entries, gathered);
  transform_serially<InverseSweeps>(wipe, gathered, products);
}

} // namespace haetae

#endif
