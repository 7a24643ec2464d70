/* Usage: guest KEYS SIGNATURES_PER_KEY MESSAGE_BYTES
 *
 * Marks an empty region, then for each key: keygen, prepare, and sign and verify by turns.
 * Writes each signature to the output. The emulator counts each region, unless TIMED is defined.
 */
#include <stdio.h>
#include <stdlib.h>

#include "peer.h"

#ifdef TIMED
#include "stopwatch.h"
#else
#include "../../emulator/marks.h"
#endif

#define COUNTED(statement) (count_mark(COUNT_BEGIN), (statement), count_mark(COUNT_END))

static uint8_t public_key[PEER_BYTES], secret_key[PEER_BYTES];
static uint8_t message[PEER_BYTES], signature[PEER_BYTES];

/* Not counted, since the kernel's generator would not be. */
void peer_random(uint8_t *bytes, size_t size) {
  count_mark(COUNT_PAUSE);
  for (size_t index = 0; index < size; index++)
    bytes[index] = (uint8_t)random();
  count_mark(COUNT_RESUME);
}

/* The default, for a peer that keeps nothing. */
// NOLINTNEXTLINE(misc-unused-parameters,clang-diagnostic-unused-parameter)
__attribute__((weak)) bool peer_prepare(const uint8_t *public_key, const uint8_t *secret_key) {
  return true;
}

static void require(bool holds, const char *failure) {
  if (holds)
    return;
  fprintf(stderr, "%s\n", failure);
  exit(1);
}

static void sign_and_verify(size_t size) {
  size_t length = 0;
  bool is_valid = false;
  peer_random(message, size);
  COUNTED(length = peer_sign(signature, message, size, secret_key));
  require(length > 0, "the peer made no signature");
  COUNTED(is_valid = peer_verify(signature, length, message, size, public_key));
  require(is_valid, "the peer refused its own signature");
  require(fwrite(signature, length, 1, stdout) == 1, "cannot write the signature");
}

int main(int count, char **arguments) {
  require(count == 4, "give the keys, the signatures of each, and a message's bytes");
  const unsigned long keys = strtoul(arguments[1], NULL, 10);
  const unsigned long signatures = strtoul(arguments[2], NULL, 10);
  const size_t size = strtoul(arguments[3], NULL, 10);
  require(signatures > 0 && size > 0 && size <= PEER_BYTES, "a count is out of range");

  COUNTED((void)0);
  for (unsigned key = 1; key <= keys; key++) {
    bool succeeded = false;
    srandom(key);
    COUNTED(succeeded = peer_keygen(public_key, secret_key));
    require(succeeded, "the peer made no key");
    COUNTED(succeeded = peer_prepare(public_key, secret_key));
    require(succeeded, "the peer refused its own key");
    for (unsigned long each = 0; each < signatures; each++)
      sign_and_verify(size);

    const size_t length = peer_sign(signature, message, size, secret_key);
    message[0] ^= 1;
    require(!peer_verify(signature, length, message, size, public_key),
            "the peer accepted a changed message");
  }
  return 0;
}
