// The last stage of a pass, which makes and keeps z, and writes the signature.
#ifndef PQFPGA_MLDSA_SIGN_RESPONSE_HPP
#define PQFPGA_MLDSA_SIGN_RESPONSE_HPP

#include <stdint.h>

#include "common/bus.hpp"
#include "common/countdown.hpp"
#include "common/flush.hpp"
#include "common/results.hpp"
#include "common/slices.hpp"
#include "common/widths.hpp"
#include "mldsa/packing.hpp"
#include "mldsa/params.hpp"
#include "mldsa/quad_packing.hpp"
#include "mldsa/sign/encode.hpp"
#include "mldsa/sign/hash.hpp"
#include "mldsa/sign/masks.hpp"
#include "mldsa/sign/pass.hpp"
#include "mldsa/sign/round.hpp"

namespace mldsa {

#if PQFPGA_COEFFICIENTS == 4
using ResponsePacker = QuadPacker;
#else
using ResponsePacker = PairPacker;
#endif

constexpr uint32_t Z_FIELD_BITS = z_bits(87);

// The fields of z, which come by halves and leave in order.
using Response = Side<Slice>[2][VECTOR_SLICES];

// True if z = y + c s1 is short enough. One that is too long wraps, and is rejected.
inline bool add_mask(uint32_t level, SliceStream &shifts, MaskStreams &masks, uint32_t responding,
                     Response &response) {
#pragma HLS inline
  const int32_t top = static_cast<int32_t>(gamma1(level));
  uint16_t i = 0;
  bool in_range = true;
add_mask:
  for (Countdown left(columns(level) * SLICES); left.any(); left.step()) {
#pragma HLS pipeline II = 1
    const Slice shift = fits_signed<SHIFT_BITS>(shifts.read());
    Slice y = {};
  each_slot:
    for (uint32_t slot = 0; slot < MASK_SLOTS; slot++) {
#pragma HLS unroll
      if (slot == responding) {
        y = fits_signed<MASK_BITS>(masks[slot].read());
      }
    }
    Slice fields = {};
    bool all_pass = true;
  each_lane:
    for (uint32_t lane = 0; lane < WIDTH; lane++) {
#pragma HLS unroll
      const int32_t z = coefficient(y, lane) + coefficient(shift, lane);
      all_pass &= is_below(z, z_bound(level));
      set_coefficient(fields, lane, wrap<Z_FIELD_BITS>(top - z) & (2 * top - 1));
    }
    in_range &= all_pass;
    bank_slice<true>(fields, i, response);
    i = (i + 1) % VECTOR_SLICES;
  }
  return in_range;
}

// Gives zeros unless z is `wanted`. One that was rejected is secret, so it is cleared as it leaves.
inline void pack_response(uint32_t level, bool wanted, Response &response, WordStream &out) {
#pragma HLS inline
  ResponsePacker packer(level);
  uint16_t i = 0;
pack_z:
  for (Countdown left(ResponsePacker::steps(level)); left.any(); left.step()) {
#pragma HLS pipeline II = 1
    // Each step that takes fields has a place of its own.
#pragma HLS dependence variable = response type = inter dependent = false
    const Slice fields = fits<Z_FIELD_BITS>(banked_slice<false, Slice>(response, i));
    if (packer.takes_fields()) {
      bank_slice<false>(Slice{}, i, response);
      i = (i + 1) % VECTOR_SLICES;
    }
    uint64_t word = 0;
    if (packer.put(fields, word)) {
      out.write(wanted ? word : 0);
    }
  }
}

inline void copy_if_wanted(WordStream &in, uint32_t words, bool wanted, WordStream &out) {
#pragma HLS inline
copy:
  for (Countdown left(words); left.any(); left.step()) {
#pragma HLS pipeline II = 1
    const uint64_t word = in.read();
    out.write(wanted ? word : 0);
  }
}

// The words of a record that come from the encoder in this pass.
constexpr uint32_t words_from_encoder(uint32_t level, Pass pass) {
  return has(pass, STEP_WRITE) ? hint_words(level) : has(pass, STEP_GENERATE) ? t1_words(level) : 0;
}

constexpr uint32_t result_bytes(uint32_t level, Pass pass) {
  return has(pass, STEP_DELIVER) ? key_pair_bytes(level) : signature_bytes(level);
}

// A record is zeros unless its status is STATUS_OK. That of a key pair lacks s1, s2 and t0.
//   in   shifts        RESPOND: c s1, a slice a cycle. WIPE: a flush
//   in   masks         RESPOND: y, from its slot. WIPE: a flush on each
//   in   commitments   words_from_hash. WIPE: a flush
//   in   hints         words_from_encoder. WIPE: a flush
//   out  records       WRITE, VERDICT: one. GENERATE, then DELIVER: one. At most a word a cycle
inline void respond(uint32_t level, const Orders orders, SliceStream &shifts, MaskStreams &masks,
                    WordStream &commitments, WordStream &hints, bool &is_short_enough,
                    WordStream &records) {
  static Response response;
#pragma HLS array_partition variable = response type = complete dim = 1
#pragma HLS bind_storage variable = response type = ram_s2p
  const Pass pass = orders.pass;
  const bool wanted = orders.ended_status == STATUS_OK;
  bool in_range = true;

  copy_if_wanted(commitments, words_from_hash(level, pass), wanted, records);
  if (has(pass, STEP_WRITE)) {
    pack_response(level, wanted, response, records);
  }
  copy_if_wanted(hints, words_from_encoder(level, pass), wanted, records);
  if (has(pass, STEP_WRITE | STEP_DELIVER | STEP_VERDICT)) {
    records.write(status_word(orders.ended_status, result_bytes(level, pass)));
  }
  if (has(pass, STEP_RESPOND)) {
    in_range = add_mask(level, shifts, masks, next_mask_slot(orders.sampling), response);
  }
  is_short_enough = in_range;

  if (has(pass, STEP_WIPE)) {
  drop_flushes:
    for (CountdownIn<int8_t> left(DEFAULT_DEPTH); left.any(); left.step()) {
#pragma HLS pipeline II = 1
      commitments.read();
      shifts.read();
    each_slot:
      for (uint32_t slot = 0; slot < MASK_SLOTS; slot++) {
#pragma HLS unroll
        masks[slot].read();
      }
    }
    drop_flush(hints, ENCODED_DEPTH);
  }
}

} // namespace mldsa

#endif
