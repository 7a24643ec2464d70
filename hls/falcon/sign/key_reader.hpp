// The process that reads the signer's key and jobs, for each feed of key_feed.hpp.
#ifndef PQFPGA_FALCON_SIGN_KEY_READER_HPP
#define PQFPGA_FALCON_SIGN_KEY_READER_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/bus.hpp"
#include "common/checksum.hpp"
#include "common/countdown.hpp"
#include "common/declassify.hpp"
#include "common/expanded_key.hpp"
#include "common/widths.hpp"
#include "falcon/jobs.hpp"
#include "falcon/sign/key_order.hpp"
#include "falcon/sign/signing_key.hpp"

namespace falcon {

// The key comes first: sign_jobs takes all of it before it looks at a job.
//   out  key_out    the key without its frame, a word a cycle; KEY_TAIL_WORDS
//   out  jobs_out   `job_words`, one a cycle
inline void read_key_and_jobs(const uint64_t *key, const uint64_t *jobs, uint32_t logn,
                              uint32_t job_words, WordStream &key_out, WordStream &jobs_out) {
#pragma HLS inline off
  read_signing_key(key, expanded_key_bytes(logn) / 8, true, expanded_tag(logn), key_out);
  read_words(jobs, job_words, jobs_out);
}

// Two neighbouring pairs of the key, or the verdict on it.
struct KeyItem {
  SlotPair low;
  SlotPair high;
  uint16_t address; // of `low`, in the signer's RAM
  uint8_t verdict;  // 0, which is no status, if these are pairs
};

using PairStream = hls::stream<KeyItem>;

// The checksum is of the words in memory's order, so it is joined from blocks at the end.
constexpr uint32_t BLOCK_WORDS = degree(MIN_LOGN) / QUARTERS;
constexpr uint32_t MAX_BLOCKS = 128;
static_assert(KEY_ROWS * MAX_N <= MAX_BLOCKS * BLOCK_WORDS, "a register for each block");

// One burst of `quarters` quarters of a row, from number `first`. `part` is the row's place in
// memory.
inline void read_quarters(const uint64_t *key, uint32_t logn, bool has_tag, uint32_t part,
                          uint32_t first, uint32_t quarters, uint32_t remainders[MAX_BLOCKS],
                          PairStream &out) {
#pragma HLS inline
  const uint32_t quarter = fits<4>(part) * QUARTERS | fits<2>(first);
  const uint32_t start = by_degree(logn, quarter, 2 * quarter) * BLOCK_WORDS;
  const uint32_t words = by_degree(logn, fits<3>(quarters), 2 * fits<3>(quarters)) * BLOCK_WORDS;
  const uint32_t row = row_of_part(logn, part);
  const uint64_t *place = key + 1 + start;
  uint32_t remainder = 0;
  SlotPair low = {{0, 0}, {0, 0}};
  SlotPair high = low;
read_pairs:
  for (uint32_t i = 0; i < words; i++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
#pragma HLS loop_tripcount min = 128 max = 1024
    const uint64_t word = place[i];
    const uint32_t at = start + i;
    const uint32_t before = i % BLOCK_WORDS == 0 ? 0 : remainder;
    remainder = crc_after_word(before, word);
    remainders[at / BLOCK_WORDS % MAX_BLOCKS] = remainder;
    low = {{low.even.im, low.odd.re}, {low.odd.im, high.even.re}};
    high = {{high.even.im, high.odd.re}, {high.odd.im, real_from_bits(has_tag ? word : 0)}};
    if (i % ITEM_WORDS == ITEM_WORDS - 1) {
      const uint32_t address = key_address(row, at / 4 & (full_pairs(logn) - 2));
      out.write({low, high, static_cast<uint16_t>(address), 0});
    }
  }
}

// The word that seals the tag and the blocks. It wipes their registers.
inline uint64_t seal_of_blocks(uint32_t logn, uint32_t blocks, uint32_t remainders[MAX_BLOCKS]) {
#pragma HLS inline
  Checksum checksum;
  checksum.add(expanded_tag(logn));
join_blocks:
  for (uint32_t block = 0; block < blocks; block++) {
#pragma HLS pipeline off
#pragma HLS loop_tripcount min = 56 max = 120
    checksum.add_block<BLOCK_WORDS>(remainders[block]);
    remainders[block] = 0;
  }
  return checksum.seal();
}

// Gives the body in the order of key_order.hpp, as zeros if the tag is wrong, and the verdict.
inline void read_key_pairs(const uint64_t *key, uint32_t logn, PairStream &out) {
#pragma HLS inline
  static uint32_t remainders[MAX_BLOCKS];
#pragma HLS bind_storage variable = remainders type = ram_s2p
  const bool has_tag = key[0] == expanded_tag(logn);
  const uint32_t leaves_part = BASIS_ROWS + tree_rows(logn) - 1;

  uint32_t part = PART_B01;
  uint32_t quarter = QUARTERS - 1;
  bool last = false;
each_burst:
  do {
#pragma HLS pipeline off
#pragma HLS loop_tripcount min = 44 max = 48
    const bool of_basis = part < BASIS_ROWS;
    read_quarters(key, logn, has_tag, part, of_basis ? 0 : quarter, of_basis ? QUARTERS : 1,
                  remainders, out);
    last = part == PART_B10;
    if (part == PART_ROOT) {
      part = quarter == 0 ? PART_B00 : leaves_part;
      quarter = wrap<2>(quarter - 1);
    } else {
      part = wrap<4>(part == PART_B11 ? leaves_part : of_basis ? part + 2 : part - 1);
    }
  } while (!last);

  const uint32_t body_words = expanded_key_bytes(logn) / 8 - 2;
  const uint64_t seal = seal_of_blocks(logn, body_words / BLOCK_WORDS, remainders);
  // Declassified: every sound key passes.
  const bool is_sound = declassified(key[1 + body_words] == seal);
  KeyItem item = {};
  item.verdict = !has_tag ? STATUS_KEY_HEADER : is_sound ? STATUS_OK : STATUS_KEY_CHECKSUM;
  out.write(item);
}

// The words that frame_jobs needs to pass on the first job. Of a truncated one that is the header,
// which leaves the zeros after the jobs to push the key out of the bus adapter.
inline uint32_t first_job_words(uint64_t header, uint32_t job_words) {
#pragma HLS inline
  const uint32_t claimed = words_for(static_cast<uint32_t>(header >> JOB_MESSAGE_SHIFT)) +
                           (words_for(static_cast<uint16_t>(header >> JOB_BLOB_SHIFT)) +
                            JobRules<JOB_SIGN>::EXTRA_WORDS);
  return claimed < job_words ? 1 + claimed : 1;
}

// The first job is hashed while the key is read. The others must wait: they would block the reader
// until the first is signed. The flush comes last, so that done waits for the last read.
//   out  jobs_out   `job_words`, one a cycle, with a pause for the key after the first job
//   out  key_out    the body in the order of key_order.hpp, an item in 8 cycles; the verdict;
//                   a flush
inline void read_key_and_jobs(const uint64_t *key, const uint64_t *jobs, uint32_t logn,
                              uint32_t job_words, PairStream &key_out, WordStream &jobs_out) {
#pragma HLS inline off
  const uint32_t words = fits<bits_for(MAX_JOB_WORDS)>(job_words);
  const uint64_t header = jobs[0];
  jobs_out.write(header);
  const uint32_t early = fits<bits_for(MAX_JOB_WORDS)>(first_job_words(header, words));
  read_words(jobs + 1, early - 1, jobs_out);
  read_key_pairs(key, logn, key_out);
  read_words(jobs + early, words - early, jobs_out);
flush_pairs:
  for (Countdown items(PAIR_STREAM_DEPTH); items.any(); items.step()) {
#pragma HLS pipeline II = 1
    key_out.write(KeyItem{});
  }
}

} // namespace falcon

#endif
