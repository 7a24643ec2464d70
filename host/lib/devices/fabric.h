// Where the IPs are, as the engine sees it: a board, or a simulation.
//
// Only the engine's leader calls a fabric. A function that fails has set the thread's failure text.
// PQFPGA_ERROR_CANCELLED from one says that the leader was interrupted, and blames nobody else.
#ifndef PQFPGA_FABRIC_H
#define PQFPGA_FABRIC_H

#include "registry.h"

// A SmartConnect has 16 ports, of which the design identifier and the interrupts take two.
#define PQFPGA_MAX_INSTANCES 14
// One batch: the largest key, and 64 of the largest signatures or 20 of the longest messages.
#define PQFPGA_AREA_BYTES ((size_t)512 << 10)
// For each instance one that runs and one that is being read, and a few that are laid out ahead.
#define PQFPGA_MAX_AREAS (2 * PQFPGA_MAX_INSTANCES + 4)
// The registers that the driver uses, up to the key's length.
#define PQFPGA_REGISTER_WORDS (PQFPGA_REGISTER_KEY_BYTES / 4 + 1)

// The block-level control register of an HLS IP.
enum { PQFPGA_CONTROL = 0, PQFPGA_START = 1, PQFPGA_DONE = 2, PQFPGA_IDLE = 4 };

// Not an outcome that a caller sees: ask again later.
enum { PQFPGA_NOT_YET = 0 };

// Memory that every instance reaches, on a page boundary.
typedef struct {
  uint8_t *bytes; // ordinary memory
  uint64_t address;
  // If the IPs' memory is mapped uncached, it is here, and `bytes` stands in for the cache.
  volatile uint64_t *uncached;
} pqfpga_area;

typedef struct {
  size_t count; // 0 until it is attached
  void *instances[PQFPGA_MAX_INSTANCES];
  bool is_identified;
  bool owes_blank_calls;
} pqfpga_attached;

typedef struct {
  uint64_t slack;     // nanoseconds added to every timeout, for memory that other masters keep busy
  uint64_t grace;     // how long an IP may go on once nobody wants its results
  uint64_t turn_wait; // the longest wait for another user of a board
  uint64_t max_cycles; // of any run
  size_t max_jobs;     // of one start
} pqfpga_limits;

typedef struct pqfpga_fabric pqfpga_fabric;

typedef struct {
  // Sole use of a fabric that processes share. All three are null for any other. The first may give
  // PQFPGA_NOT_YET; it detaches what may have changed meanwhile. A turn that does not end clean
  // makes the next one suspect.
  uint32_t (*take_turn)(pqfpga_fabric *fabric);
  bool (*must_yield)(pqfpga_fabric *fabric);
  void (*end_turn)(pqfpga_fabric *fabric, bool is_clean);

  // Attach the IP, and the verifier unless that is null, while nothing runs; or, for one that is
  // missing, a stand-in. Any other IP, and the areas, may be lost. PQFPGA_ERROR_NO_VERIFIER if only
  // the verifier is missing.
  uint32_t (*attach)(pqfpga_fabric *fabric, const pqfpga_ip *ip, const pqfpga_ip *verifier);
  // Stop the IP's instances by force, which leaves nothing in them. The same may be lost. Null if
  // they never need it.
  uint32_t (*reset)(pqfpga_fabric *fabric, const pqfpga_ip *ip);

  uint32_t (*add_area)(pqfpga_fabric *fabric);
  // Zero all the memory that any user may have given to the IPs. Null if nobody else has.
  uint32_t (*wipe_memory)(pqfpga_fabric *fabric);
  // Of whole cache lines. Both are null if the memory is coherent.
  void (*flush)(pqfpga_fabric *fabric, const pqfpga_area *area, size_t bytes);
  void (*invalidate)(pqfpga_fabric *fabric, const pqfpga_area *area, size_t first, size_t end);

  uint32_t (*read)(void *instance, uint32_t offset);
  void (*write)(void *instance, uint32_t offset, uint32_t value);
  // PQFPGA_OK while the last start has met no fault and is within its time.
  uint32_t (*check)(void *instance, uint64_t max_cycles);
  // When the last run began and ended, on one clock for all instances. Null if that is not known.
  void (*span)(void *instance, uint64_t *start, uint64_t *done);
  // Let simulated time pass. Null where time passes by itself.
  void (*advance)(pqfpga_fabric *fabric);

  // Let go of what belongs to the parent. Unless it `was_idle`, its instances may be in any state.
  void (*after_fork)(pqfpga_fabric *fabric, bool was_idle);
  void (*close)(pqfpga_fabric *fabric);
} pqfpga_fabric_kind;

// The first member of each kind's own structure.
struct pqfpga_fabric {
  const pqfpga_fabric_kind *kind;
  const char *name;
  pqfpga_limits limits;
  bool is_disposable; // a reset costs less than waiting for a run that nobody wants
  bool is_suspect;    // an earlier user may have been cut off in a call
  pqfpga_attached ips[PQFPGA_MAX_IPS];
  size_t area_count;
  pqfpga_area areas[PQFPGA_MAX_AREAS];
};

// Zeroed memory for a kind's structure, with the usual limits. Null if there is none.
void *pqfpga_fabric_new(size_t bytes, const pqfpga_fabric_kind *kind, const char *name);

// PQFPGA_ERROR_MISSING_IP, with the names that there are.
uint32_t pqfpga_fail_on_missing_ip(const char *where, const pqfpga_ip *ip, const char *present);

// Ordinary memory for an area, which neither a child nor a core dump gets. Null on failure.
uint8_t *pqfpga_map_area(void);
void pqfpga_unmap_area(uint8_t *bytes);

#endif
