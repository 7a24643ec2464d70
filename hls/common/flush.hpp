// How a stream that carried secrets ends: with a flush, as many zeros as its FIFO is deep.
//
// A FIFO keeps the last words that passed, and C++ cannot reach them in any other way. A flush is
// also a token. Vitis reports a region done when its last process is, so a process flushes only
// after its wipes and after it has dropped the flushes of its inputs, and done then follows every
// wipe.
//
// These are loops because Vitis keeps a loop that uses a stream in order with the code round it.
// They count as a Countdown does, in 8 bits, which keeps their exit test out of the deepest path.
// A flush fits its FIFO, so it waits for nothing but the data ahead of it.
#ifndef PQFPGA_COMMON_FLUSH_HPP
#define PQFPGA_COMMON_FLUSH_HPP

#include <hls_stream.h>
#include <stdint.h>

// The depth of a stream without a `stream` pragma.
constexpr uint8_t DEFAULT_DEPTH = 2;

template <typename Item> void flush(hls::stream<Item> &out, uint8_t depth = DEFAULT_DEPTH) {
#pragma HLS inline
flush:
  for (int8_t left = static_cast<int8_t>(depth - 1); left >= 0; left--) {
#pragma HLS pipeline II = 1
    out.write(Item{});
  }
}

template <typename Item> void drop_flush(hls::stream<Item> &in, uint8_t depth = DEFAULT_DEPTH) {
#pragma HLS inline
drop_flush:
  for (int8_t left = static_cast<int8_t>(depth - 1); left >= 0; left--) {
#pragma HLS pipeline II = 1
    in.read();
  }
}

template <typename Item> void relay_flush(hls::stream<Item> &in, hls::stream<Item> &out) {
#pragma HLS inline
relay_flush:
  for (int8_t left = DEFAULT_DEPTH - 1; left >= 0; left--) {
#pragma HLS pipeline II = 1
    out.write(in.read());
  }
}

#endif
