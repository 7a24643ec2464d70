// Two small polynomials come one after the other, and the transform wants them side by side and
// paired by halves. So each of their four halves waits in a FIFO.
#ifndef PQFPGA_HAWK_SIGN_HALVES_HPP
#define PQFPGA_HAWK_SIGN_HALVES_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/countdown.hpp"
#include "common/flush.hpp"
#include "common/q12289_ntt.hpp"
#include "common/registers.hpp"
#include "common/twiddle_rom.hpp"
#include "common/widths.hpp"
#include "hawk/params.hpp"
#include "hawk/sign/ntt.hpp"
#include "hawk/sign/sampler.hpp"
#include "hawk/sign/small.hpp"
#include "hawk/sign/streams.hpp"

namespace hawk {

constexpr uint32_t HALVES = 4;
// Progress needs room for a whole half.
constexpr uint32_t HALF_DEPTH = MAX_N / 8;

//   in   key, samples   those of expand_key and of draw_samples
//   out  follows        true for f and g, and for each attempt; false
//   out  halves         n / 8 quads each time; a flush
inline void part_halves(uint32_t logn, QuadStream &key, QuadStream &samples, Announcements &follows,
                        QuadStream (&halves)[HALVES]) {
#pragma HLS inline off
  bool is_key = true;
each_two:
  while (is_key || samples.read() != 0) {
#pragma HLS pipeline off
    follows.write(true);
    uint16_t i = 0;
  each_quad:
    for (Countdown left(quad_count(logn)); left.any(); left.step()) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
      const Quad quad = fits<QUAD_BITS>(is_key ? key.read() : samples.read());
      const uint32_t half = by_degree(logn, i >> 5, i >> 6, i >> 7) % HALVES;
    each_half:
      for (uint32_t k = 0; k < HALVES; k++) {
#pragma HLS unroll
        if (half == k) {
          halves[k].write(quad);
        }
      }
      i = wrap<9>(i + 1);
    }
    is_key = false;
  }
  follows.write(false);

  drop_flush(key);
  drop_flush(samples);
flush_halves:
  for (Countdown left(HALF_DEPTH); left.any(); left.step()) {
#pragma HLS pipeline II = 1
  each_flush:
    for (uint32_t k = 0; k < HALVES; k++) {
#pragma HLS unroll
      halves[k].write(0);
    }
  }
}

// The first layer has one twiddle, and its products with all small numbers fit a ROM of LUTs.
struct FirstProducts {
  static constexpr int32_t SMALL = 1 << SMALL_BITS;
  static constexpr int16_t entry(int32_t field) {
    const int32_t residue = field < SMALL / 2 ? field : field - SMALL + q12289::Q;
    return static_cast<int16_t>(residue * q12289::ntt_root(1) % q12289::Q);
  }
};

inline NttPair first_butterfly(int16_t x, int16_t y) {
#pragma HLS inline
  const int32_t product =
      fits<14>(TwiddleRom<FirstProducts, FirstProducts::SMALL>::read(static_cast<uint16_t>(y)));
  return {static_cast<int16_t>(x + product), static_cast<int16_t>(x - product)};
}

//   in   follows, halves   those of part_halves
//   out  out               each two polynomials after the first layer, a pair a cycle, and a flush
inline void join_halves(uint32_t logn, Announcements &follows, QuadStream (&halves)[HALVES],
                        Announcements &announcing, TwinStream &out) {
#pragma HLS inline off
each_two:
  while (follows.read()) {
#pragma HLS pipeline off
    announcing.write(true);
    Quad quads[HALVES];
#pragma HLS array_partition variable = quads type = complete
    clear_registers(quads);
    uint8_t place = 0;
  each_pair:
    for (Countdown left(OnPairs::pairs(logn)); left.any(); left.step()) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
    each_half:
      for (uint32_t k = 0; k < HALVES; k++) {
#pragma HLS unroll
        if (place == 0) {
          quads[k] = fits<QUAD_BITS>(halves[k].read());
        }
      }
      const NttPair firsts = first_butterfly(of_quad(quads[0], place), of_quad(quads[1], place));
      const NttPair seconds = first_butterfly(of_quad(quads[2], place), of_quad(quads[3], place));
      out.write({{firsts.low, seconds.low}, {firsts.high, seconds.high}});
      place = (place + 1) % 4;
    }
    flush(out);
  }
  drop_flushes(halves, HALF_DEPTH);
  announcing.write(false);
}

} // namespace hawk

#endif
