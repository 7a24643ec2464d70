// One call's work for the IPs: a run of items of one operation.
#ifndef PQFPGA_REQUEST_H
#define PQFPGA_REQUEST_H

#include <stdatomic.h>
#include <sys/queue.h>

#include "libpqfpga.h"
#include "registry.h"

// A message that the host has hashed. It serves one item.
typedef struct {
  pqfpga_stream stream;
  pqfpga_message message; // once the stream is closed
  unsigned fork_depth;    // of the process that began it
} pqfpga_hash;

typedef enum {
  PQFPGA_GO_ON,
  PQFPGA_STOP,   // start nothing more, but finish and verify what has been started
  PQFPGA_ABANDON // end as soon as the IPs allow
} pqfpga_interruption;

// Either function may be null.
typedef struct {
  void *user;
  // Asked now and then by a thread that waits, while it holds nothing of the library. Unless
  // `may_exit`, it has left batches on a board, and must run nothing that could end the process.
  pqfpga_interruption (*interruption)(void *user, bool may_exit);
  // In place of the operating system's, for seeded measurements.
  uint32_t (*random)(void *user, uint8_t *bytes, size_t count);
} pqfpga_hooks;

typedef struct pqfpga_request {
  // What is asked. The engine only reads these, but for the items' results.
  const pqfpga_scheme *scheme;
  const pqfpga_hooks *hooks;
  pqfpga_role role;
  uint32_t options;
  size_t count;
  pqfpga_hash **hashes; // null, or for each item null or what stands for its message

  pqfpga_span blob; // of keygen or an expansion, which have one item
  uint8_t *result;

  pqfpga_sign_item *signing;
  pqfpga_span signer_key, public_key;
  size_t signature_room;
  size_t first_number;            // what the caller calls the first item
  const pqfpga_randomness *known; // or null for fresh randomness

  pqfpga_verify_item *verifying;
  // Null if all items have one key. Otherwise the items to run, with equal keys together, and for
  // each place in that order the end of its key's places. Keys that are worth a start come first.
  size_t *order, *key_ends;

  // The leader's.
  uint32_t outcome;
  char *cause; // of a failure; it may be null
  size_t open_parts, running_parts;
  uint64_t cycles, first_start, last_done;
  LIST_ENTRY(pqfpga_request) among_open;

  // Of the thread that awaits it: it has led, and the board's turn goes on; that turn is to end.
  bool has_left_turn_open, wants_pause;

  // Shared, under the engine's mutex.
  struct pqfpga_engine *engine;
  unsigned generation;
  struct pqfpga_sleeper *sleeper;
  bool is_done;
  _Atomic pqfpga_interruption interruption;
} pqfpga_request;

static inline bool pqfpga_request_is_checked(const pqfpga_request *request) {
  return request->role == PQFPGA_SIGN && (request->options & PQFPGA_UNVERIFIED) == 0;
}

// Fewer verifications under one key go into a batch in which each job has its own.
static inline size_t pqfpga_items_worth_a_start(const pqfpga_scheme *scheme) {
  enum { UNLESS_STATED = 8 };
  size_t (*const stated)(uint32_t) = scheme->family->verifications_worth_a_start;
  return stated != NULL ? stated(scheme->parameter_set) : UNLESS_STATED;
}

static inline const pqfpga_hash *pqfpga_request_hash(const pqfpga_request *request, size_t item) {
  return request->hashes != NULL ? request->hashes[item] : NULL;
}

static inline pqfpga_message pqfpga_request_message(const pqfpga_request *request, size_t item) {
  pqfpga_message message = {.parameter_set = request->scheme->parameter_set,
                            .options = request->options & ~(uint32_t)PQFPGA_UNVERIFIED};
  const pqfpga_hash *hash = pqfpga_request_hash(request, item);
  if (hash != NULL) {
    message.text = hash->message.text;
    message.is_hashed = true;
  } else if (request->role == PQFPGA_SIGN) {
    const pqfpga_sign_item *given = &request->signing[item];
    message.text = (pqfpga_span){given->msg, given->msg_len};
    message.context = (pqfpga_span){given->context, given->context_len};
  } else {
    const pqfpga_verify_item *given = &request->verifying[item];
    message.text = (pqfpga_span){given->msg, given->msg_len};
    message.context = (pqfpga_span){given->context, given->context_len};
  }
  return message;
}

uint32_t pqfpga_random(const pqfpga_hooks *hooks, uint8_t *bytes, size_t count);

#endif
