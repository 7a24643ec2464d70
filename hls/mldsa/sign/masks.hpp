// Keeps each y, untransformed and paired by halves, until its attempt responds.
//
// A pass stores one y and replays another, each at its own pace. So every slot is a process.
#ifndef PQFPGA_MLDSA_SIGN_MASKS_HPP
#define PQFPGA_MLDSA_SIGN_MASKS_HPP

#include <stdint.h>

#include "common/countdown.hpp"
#include "common/flush.hpp"
#include "common/vectors.hpp"
#include "mldsa/params.hpp"
#include "mldsa/sign/pass.hpp"

namespace mldsa {

constexpr uint32_t MASK_BITS = 21; // y is in (-2^19, 2^19]

// A stream for each slot.
using MaskStreams = SliceStream[MASK_SLOTS];

// The factor of A is the first vector of a pass, unless c or a key comes before it.
constexpr bool begins_with_mask(Pass pass) {
  return !has(pass, STEP_EXPAND | STEP_PUBLIC | CHALLENGE_STEPS);
}

//   in   in      vectors, a slice a cycle; the end. WIPE: a flush
//   out  out     the same
//   out  masks   SAMPLE: y, on the stream of its slot. WIPE: a flush on each
inline void copy_mask(const Orders orders, SliceStream &in, SliceStream &out, MaskStreams &masks) {
  bool is_mask = begins_with_mask(orders.pass);
vectors:
  while (const uint16_t slices = relay_header(in, out)) {
#pragma HLS pipeline off
  copy:
    for (Countdown left(slices); left.any(); left.step()) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
      const Slice slice = fits_signed<SAMPLE_BITS>(in.read());
      out.write(slice);
    each_slot:
      for (uint32_t slot = 0; slot < MASK_SLOTS; slot++) {
#pragma HLS unroll
        if (is_mask && has(orders.pass, STEP_SAMPLE) && slot == orders.sampling) {
          masks[slot].write(slice);
        }
      }
    }
    is_mask = true;
  }

  if (has(orders.pass, STEP_WIPE)) {
  relay_flushes:
    for (CountdownIn<int8_t> left(DEFAULT_DEPTH); left.any(); left.step()) {
#pragma HLS pipeline II = 1
      const Slice zeros = fits_signed<SAMPLE_BITS>(in.read());
      out.write(zeros);
    flush_each_slot:
      for (uint32_t slot = 0; slot < MASK_SLOTS; slot++) {
#pragma HLS unroll
        masks[slot].write(zeros);
      }
    }
  }
}

// A wipe stores zeros, and replays the first of them as its flush.
//   in   in    SAMPLE into this slot: y, a slice a cycle. WIPE: a flush
//   out  out   RESPOND from this slot: y, a slice a cycle. WIPE: a flush
template <uint32_t SLOT>
void keep_mask(uint32_t level, const Orders orders, SliceStream &in, SliceStream &out) {
  static Slice y[MAX_COLUMNS * SLICES];
#pragma HLS bind_storage variable = y type = ram_s2p
  const uint32_t slices = columns(level) * SLICES;
  const bool wipes = has(orders.pass, STEP_WIPE);
  const bool stores = has(orders.pass, STEP_SAMPLE) && orders.sampling == SLOT;
  const bool replays = has(orders.pass, STEP_RESPOND) && next_mask_slot(orders.sampling) == SLOT;

  if (wipes) {
    drop_flush(in);
  }
  uint16_t row = 0;
store:
  for (Countdown left(stores || wipes_attempts(orders.pass) ? slices : 0); left.any();
       left.step()) {
#pragma HLS pipeline II = 1
    Slice slice = {};
    if (!wipes) {
      slice = fits_signed<MASK_BITS>(in.read());
    }
    y[row] = slice;
    row = (row + 1) % VECTOR_SLICES;
  }
  row = 0;
replay:
  for (Countdown left(wipes ? DEFAULT_DEPTH : replays ? slices : 0); left.any(); left.step()) {
#pragma HLS pipeline II = 1
    out.write(fits_signed<MASK_BITS>(y[row]));
    row = (row + 1) % VECTOR_SLICES;
  }
}

inline void keep_masks(uint32_t level, const Orders orders, SliceStream (&in)[1],
                       SliceStream (&out)[1]) {
#pragma HLS dataflow
  keep_mask<0>(level, orders, in[0], out[0]);
}

inline void keep_masks(uint32_t level, const Orders orders, SliceStream (&in)[3],
                       SliceStream (&out)[3]) {
#pragma HLS dataflow
  keep_mask<0>(level, orders, in[0], out[0]);
  keep_mask<1>(level, orders, in[1], out[1]);
  keep_mask<2>(level, orders, in[2], out[2]);
}

} // namespace mldsa

#endif
