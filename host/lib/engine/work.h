// The leader's state, and the steps that it takes. No other thread touches any of it.
//
//   a part of a request -> a unit's queue -> a slot: laid out, started, read and wiped
//                                 ^                                       |
//                                 +---- a part that was signed, to check -+
#ifndef PQFPGA_WORK_H
#define PQFPGA_WORK_H

#include "engine/engine.h"

// The most jobs of a signer's batch, and the most random bytes of one.
#define PQFPGA_MAX_SIGNING_JOBS 64
#define PQFPGA_MAX_RANDOM_BYTES 128

// Parts that are looked at for one batch, which bounds the cost of a queue with many keys.
#define PQFPGA_MAX_SCANNED 256

// Items from `first` to before `end`, or those places of the request's order.
typedef struct pqfpga_part {
  pqfpga_request *request;
  size_t first, end;
  bool is_check;     // they have been signed, and go to the verifier
  bool has_rare_key; // that of its first item, as pqfpga_mark_rare_keys last found
  TAILQ_ENTRY(pqfpga_part) link;
} pqfpga_part;

TAILQ_HEAD(pqfpga_parts, pqfpga_part);

typedef enum {
  PQFPGA_SLOT_FREE,
  PQFPGA_SLOT_AHEAD, // laid out, and waiting for an instance
  PQFPGA_SLOT_RUNNING,
  PQFPGA_SLOT_DONE,
  PQFPGA_SLOT_FAILED // its IP may still use the area
} pqfpga_slot_state;

// A device of the freestanding driver, whose memory is one area and whose registers are those of
// whichever instance runs its batch.
typedef struct {
  pqfpga_platform platform;
  pqfpga_device device;
  pqfpga_fabric *fabric;
  const pqfpga_area *area;
  void *instance;
  uint64_t max_cycles;
  uint32_t fault; // why a wait gave up

  pqfpga_slot_state state;
  struct pqfpga_unit *unit;
  size_t instance_number;
  struct pqfpga_parts parts;
  size_t count;
  bool has_own_keys; // its items have several, so each job carries its own
  pqfpga_batch batch;
  uint8_t nonces[PQFPGA_MAX_SIGNING_JOBS][PQFPGA_MAX_NONCE_BYTES];
} pqfpga_slot;

// One kind of IP, with all its instances.
typedef struct pqfpga_unit {
  const pqfpga_ip *ip;
  pqfpga_attached *attached;
  struct pqfpga_unit *server; // runs what is asked of this IP: itself, or else a stand-in
  struct pqfpga_parts queue;
  size_t waiting, in_slots; // items
  size_t running;
  bool is_running[PQFPGA_MAX_INSTANCES];
  pqfpga_slot *ahead;
  bool was_idle;   // seen so in this turn
  bool has_failed; // it may not be idle
  pqfpga_usage usage[PQFPGA_MAX_INSTANCES];
} pqfpga_unit;

typedef struct {
  pqfpga_fabric *fabric;
  pqfpga_unit units[PQFPGA_MAX_IPS];
  size_t queued_parts;
  pqfpga_slot probe; // has no area, and serves the calls that touch only registers
  pqfpga_slot *slots[PQFPGA_MAX_AREAS]; // each for the area of its number, made on first use
  size_t slot_count, busy_slots, running_slots;
  bool has_turn;
  bool must_pause;    // the leader wants the turn to end, as if another user waited
  bool has_all_areas; // no more are asked for in this turn
  bool needs_recovery, needs_sweep;
  pqfpga_request *own; // the leader's, or null in a child that one of its callbacks has forked
  LIST_HEAD(, pqfpga_request) open;
  // Those with no part left. One that has failed waits there until the IPs have been cleared.
  LIST_HEAD(, pqfpga_request) ended;
} pqfpga_work;

static inline pqfpga_role pqfpga_part_role(const pqfpga_part *part) {
  return part->is_check ? PQFPGA_VERIFY : part->request->role;
}

static inline const pqfpga_operation *pqfpga_part_operation(const pqfpga_part *part) {
  return &part->request->scheme->operations[pqfpga_part_role(part)];
}

static inline size_t pqfpga_part_item(const pqfpga_part *part, size_t place) {
  return part->request->order != NULL ? part->request->order[place] : place;
}

// Where the part's items stop having the key of the one at that place.
static inline size_t pqfpga_part_key_end(const pqfpga_part *part, size_t place) {
  const size_t *ends = part->request->key_ends;
  return ends != NULL && ends[place] < part->end ? ends[place] : part->end;
}

static inline pqfpga_unit *pqfpga_unit_for(pqfpga_work *work, const pqfpga_scheme *scheme,
                                           pqfpga_role role) {
  return work->units[pqfpga_ip_number(scheme->operations[role].ip)].server;
}

// ---- steps.c

// Start afresh, forgetting any requests.
void pqfpga_work_init(pqfpga_work *work, pqfpga_fabric *fabric);
void pqfpga_work_destroy(pqfpga_work *work);
void pqfpga_work_admit(pqfpga_work *work, pqfpga_part *whole);
// Act on each open request's `interruption`.
void pqfpga_work_interrupt(pqfpga_work *work);
// Do all that can be done now. False if that was nothing.
bool pqfpga_work_step(pqfpga_work *work);
// End the turn, unless a batch is under way.
void pqfpga_work_pause(pqfpga_work *work);

// ---- parts.c

void pqfpga_enqueue(pqfpga_work *work, pqfpga_part *part);
void pqfpga_dequeue(pqfpga_work *work, pqfpga_unit *unit, pqfpga_part *part);
// The fabric has attached that IP or a stand-in. Send its parts there, the waiting ones too.
void pqfpga_find_server(pqfpga_work *work, const pqfpga_ip *ip);
// Free a part that is in no list.
void pqfpga_close_part(pqfpga_work *work, pqfpga_part *part);
// The first failure stands, with the thread's failure text. Its queued parts go at the next sweep.
void pqfpga_fail_request(pqfpga_work *work, pqfpga_request *request, uint32_t outcome);
// The same for all that wait for a unit. An interruption of the leader fails its own alone.
void pqfpga_fail_queue(pqfpga_work *work, pqfpga_unit *unit, uint32_t outcome);
void pqfpga_sweep(pqfpga_work *work);
// What was not shown to be valid is as secret as the key, and the IP keeps parts of it.
void pqfpga_owe_blank_calls(pqfpga_work *work, pqfpga_unit *unit);

// ---- slots.c

// A free one, or null. Then `outcome` is PQFPGA_NOT_YET, or why there will be none.
pqfpga_slot *pqfpga_take_slot(pqfpga_work *work, pqfpga_unit *unit, uint32_t *outcome);
// It has no parts. Its area is wiped.
void pqfpga_free_slot(pqfpga_work *work, pqfpga_slot *slot);
// Set one up, with no area yet.
void pqfpga_bind_slot(pqfpga_slot *slot, pqfpga_fabric *fabric);
void pqfpga_start_slot(pqfpga_work *work, pqfpga_slot *slot, size_t instance_number);
// False if it is still running. Otherwise it is done, or has failed.
bool pqfpga_poll_slot(pqfpga_work *work, pqfpga_slot *slot);
// Fail its requests. Recovery frees it.
void pqfpga_fail_slot(pqfpga_work *work, pqfpga_slot *slot, uint32_t outcome);
// Put the parts of a slot that is ahead back in their queue, and free it.
void pqfpga_undo_slot(pqfpga_work *work, pqfpga_slot *slot);

// ---- batches.c

// The key that the part's first item is run under.
pqfpga_span pqfpga_part_key(const pqfpga_part *part);
// More than the item at that place takes of an area.
size_t pqfpga_item_bytes(const pqfpga_part *part, size_t place);
uint32_t pqfpga_lay_out(pqfpga_slot *slot);
// Give the results to the requests, send signatures on to be checked, and free the slot.
void pqfpga_read_results(pqfpga_work *work, pqfpga_slot *slot);

// ---- own_keys.c

// Whether the part is to begin a batch in which each job has its own key. If so, `has_rare_key`
// says which of the PQFPGA_MAX_SCANNED parts from this one on may join it.
bool pqfpga_mark_rare_keys(pqfpga_part *first);
// Where the rare keys of such a part end, looking no further than for `wanted` items.
size_t pqfpga_rare_keys_end(const pqfpga_part *part, size_t wanted);
// Whether the items of a slot of verifications have more than one key.
bool pqfpga_has_several_keys(const pqfpga_slot *slot);

// ---- schedule.c

// Start a batch on each idle instance that has work, and lay one out ahead. While it `drains`, only
// what finishes earlier work is taken. False if nothing was done.
bool pqfpga_schedule(pqfpga_work *work, bool drains);
void pqfpga_start_ahead(pqfpga_work *work, pqfpga_unit *unit);
// The verifier that must be attached before the part may be signed, or null.
const pqfpga_ip *pqfpga_verifier_for(const pqfpga_part *part);
bool pqfpga_can_run(const pqfpga_work *work, const pqfpga_unit *unit, const pqfpga_part *part);

// ---- recovery.c

// Whether its instances are the right IP, idle and cleared. If not, its queue has been failed, or
// recovery is needed.
bool pqfpga_make_ready(pqfpga_work *work, pqfpga_unit *unit);
// While no slot is running or ahead. After a failure, the fabric stays suspect.
uint32_t pqfpga_recover_fabric(pqfpga_work *work);

#endif
