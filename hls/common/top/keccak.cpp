#include "common/top/keccak.hpp"

#include "common/bus.hpp"
#include "common/shake.hpp"

//   out  out   the words of the message, one a cycle
static void read_message(const uint64_t *message, uint32_t bytes, WordStream &out) {
  read_words(message, words_for(bytes), out);
}

//   in   in    the words of the message, 17 in 41 cycles
//   out  out   `words`, 17 in 41 cycles
static void sponge(WordStream &in, uint32_t bytes, uint32_t words, ShakeStream &out) {
  shake<SHAKE256_RATE_WORDS>(in, bytes, WordQuota(words), out);
}

//   in   in   `words`, one a cycle
static void write_digest(ShakeStream &in, uint32_t words, uint64_t *digest) {
write_burst:
  for (uint32_t i = 0; i < words; i++) {
#pragma HLS pipeline II = 1
    digest[i] = in.read().bits;
  }
}

static void hash(const uint64_t *message, uint64_t *digest, uint32_t message_bytes,
                 uint32_t digest_words) {
#pragma HLS dataflow
  WordStream absorbed("absorbed");
  ShakeStream squeezed("squeezed");
  read_message(message, message_bytes, absorbed);
  sponge(absorbed, message_bytes, digest_words, squeezed);
  write_digest(squeezed, digest_words, digest);
}

uint32_t keccak(const uint64_t *message, uint64_t *digest, uint32_t message_bytes,
                uint32_t digest_words) {
#pragma HLS interface mode = m_axi port = message bundle = gmem offset = slave depth = 256
#pragma HLS interface mode = m_axi port = digest bundle = gmem offset = slave depth = 256
#pragma HLS interface mode = s_axilite port = message bundle = control
#pragma HLS interface mode = s_axilite port = digest bundle = control
#pragma HLS interface mode = s_axilite port = message_bytes bundle = control
#pragma HLS interface mode = s_axilite port = digest_words bundle = control
#pragma HLS interface mode = s_axilite port = return bundle = control
  if (digest_words > KECCAK_MAX_DIGEST_WORDS) {
    return 0;
  }
  hash(message, digest, message_bytes, digest_words);
  return digest_words;
}
