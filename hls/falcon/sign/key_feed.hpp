// How an expanded key gets from memory into the signer's RAM. There are two feeds, told apart by
// their stream:
//
//   words   The whole key comes before the first job, and is checked before it is used.
//   pairs   For the low-latency signer. The key follows the first job, in the order of need, and
//           most of it arrives during that job's walk. Its verdict comes before the first record.
#ifndef PQFPGA_FALCON_SIGN_KEY_FEED_HPP
#define PQFPGA_FALCON_SIGN_KEY_FEED_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/bus.hpp"
#include "common/countdown.hpp"
#include "common/expanded_key.hpp"
#include "common/flush.hpp"
#include "falcon/sign/key_order.hpp"
#include "falcon/sign/key_reader.hpp"
#include "falcon/sign/signing_key.hpp"
#include "falcon/sign/ways.hpp"

namespace falcon {

template <bool PAIRS> struct KeyFeed {
  using Stream = WordStream;
};
template <> struct KeyFeed<true> {
  using Stream = PairStream;
};
using KeyStream = KeyFeed<LOW_LATENCY>::Stream;
constexpr uint32_t KEY_STREAM_DEPTH = LOW_LATENCY ? PAIR_STREAM_DEPTH : DEFAULT_DEPTH;

// How far the key has got.
struct KeyIntake {
  uint16_t due;   // items that the stream has yet to give, up to the verdict
  uint8_t status; // the verdict, once none is due. Until then STATUS_OK
};

// Takes what comes before the first job.
inline KeyIntake open_key(uint32_t logn, WordStream &words, SlotPair key[KEY_PAIRS]) {
#pragma HLS inline
  load_signing_key(logn, words, key);
  return {0, read_key_status(words)};
}

inline KeyIntake open_key(uint32_t logn, PairStream & /*pairs*/, SlotPair /*key*/[KEY_PAIRS]) {
#pragma HLS inline
  return {static_cast<uint16_t>(due_after<0>(logn)), STATUS_OK};
}

// Takes items until no more than `due` are. It is a module of its own, so that a wait for the
// memory stalls nothing else.
inline void take_key(uint32_t due, PairStream &pairs, SlotPair key[KEY_PAIRS], KeyIntake &intake) {
#pragma HLS inline off
take_pairs:
  for (Countdown items(intake.due - due); items.any(); items.step()) {
#pragma HLS pipeline II = 1
    // The loop reads nothing, and writes each address once.
#pragma HLS dependence variable = key type = inter dependent = false
#pragma HLS dependence variable = key type = intra dependent = false
    const KeyItem item = pairs.read();
    const uint32_t address = fits<bits_for(KEY_PAIRS)>(item.address) & ~1U;
    if (item.verdict == 0) {
      key[address] = item.low;
      key[address | 1] = item.high;
    } else {
      intake.status = item.verdict;
    }
    intake.due--;
  }
}

// Takes what follows the verdict.
inline void close_key(PairStream &pairs) {
#pragma HLS inline
drop_pairs:
  for (Countdown items(PAIR_STREAM_DEPTH); items.any(); items.step()) {
#pragma HLS pipeline II = 1
    pairs.read();
  }
}

// open_key has left nothing of the words.
inline void take_key(uint32_t /*due*/, WordStream & /*words*/, SlotPair /*key*/[KEY_PAIRS],
                     KeyIntake & /*intake*/) {
#pragma HLS inline
}

inline void close_key(WordStream & /*words*/) {
#pragma HLS inline
}

} // namespace falcon

#endif
