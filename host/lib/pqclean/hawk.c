// NIST's `sm` for HAWK: the message, and then a signature of a fixed length.
#include <string.h>

#include "pqclean/calls.h"

static void join(uint8_t *sm, pqfpga_span signature, pqfpga_span message) {
  pqfpga_move_message(sm, message);
  memcpy(sm + message.count, signature.bytes, signature.count);
}

static size_t split(pqfpga_span sm, uint8_t *signature, size_t room, pqfpga_span *message) {
  if (sm.count < room) {
    return 0;
  }
  *message = (pqfpga_span){sm.bytes, sm.count - room};
  memcpy(signature, sm.bytes + message->count, room);
  return room;
}

const pqfpga_envelope PQFPGA_HAWK_ENVELOPE = {0, join, split};
