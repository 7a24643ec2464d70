// The model's IPs and memory. The processor's own accesses are made, and counted, as on a board.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "meter.h"
#include "model.h"

enum {
  // As the PYNQ back end has: four of the clock, and the design's identifier.
  WATCHED = 5,
  // A host that takes no time finds an IP busy so often, as it does on the tests' fake board.
  BUSY_POLLS = 3,
  LARGEST_FILE_BYTES = PQFPGA_AREA_BYTES
};

typedef struct {
  pqfpga_role role;
  pqfpga_register registers[PQFPGA_REGISTER_WORDS];
  bool is_running;
  double done_at;
  unsigned polls; // since any IP last started or was seen done
} cell;

static const pqfpga_scheme *scheme;
static pqfpga_span answers[PQFPGA_ROLES];
static pqfpga_span unseen_pairs;
static pqfpga_span secret_key; // only its length matters
static bool has_cached_areas;
static cell cells[PQFPGA_MAX_INSTANCES];
static size_t cell_count;
static pqfpga_register watched[WATCHED];
static const char *record_path;
static pqfpga_fabric_kind plain_kind, charging_kind;

pqfpga_span model_file(const char *folder, const char *name) {
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%s/%s", folder, name);
  FILE *file = fopen(path, "rb");
  if (file == NULL) {
    return PQFPGA_NO_BYTES;
  }
  uint8_t *bytes = malloc(LARGEST_FILE_BYTES);
  if (bytes == NULL) {
    abort();
  }
  const size_t count = fread(bytes, 1, LARGEST_FILE_BYTES, file);
  fclose(file);
  return (pqfpga_span){bytes, count};
}

void model_open(const char *folder, const char *name, int signers, bool is_cached) {
  scheme = PQFPGA_SCHEMES;
  while (strcmp(scheme->name, name) != 0) {
    model_require(++scheme != PQFPGA_SCHEMES + PQFPGA_SCHEME_COUNT, "there is no such scheme");
  }
  answers[PQFPGA_KEYGEN] = model_file(folder, "pair");
  unseen_pairs = model_file(folder, "unseen_pairs");
  secret_key = model_file(folder, "secret_key");
  answers[PQFPGA_EXPAND] = model_file(folder, "expanded");
  answers[PQFPGA_SIGN] = model_file(folder, "signature");
  has_cached_areas = is_cached;
  cell_count = 0;
  for (pqfpga_role role = 0; role < PQFPGA_ROLES; role++) {
    const int count = role == PQFPGA_SIGN ? signers : scheme->operations[role].ip != NULL;
    for (int i = 0; i < count; i++) {
      cells[cell_count++] = (cell){.role = role};
    }
  }
}

const char *model_cell_name(size_t index) {
  return index < cell_count ? scheme->operations[cells[index].role].ip->name : NULL;
}

pqfpga_register *model_cell_registers(size_t index) { return cells[index].registers; }

const pqfpga_register *model_watched(size_t index) {
  return index < WATCHED ? &watched[index] : NULL;
}

// The IPs reach memory at the process's own addresses.
uint8_t *model_area(size_t index) {
  static uint8_t *areas[PQFPGA_MAX_AREAS];
  areas[index] = areas[index] != NULL ? areas[index] : pqfpga_map_area();
  return areas[index];
}

static uint64_t *buffer_of(const cell *one, uint32_t offset) {
  const pqfpga_register *halves = &one->registers[offset / 4];
  return (uint64_t *)(halves[0] | (uint64_t)halves[1] << 32); // NOLINT(performance-no-int-to-ptr)
}

// A signature gets the nonce of its job, which the library checks.
static const uint64_t *copy_nonce(const uint64_t *job, uint8_t *signature) {
  const pqfpga_framing *framing = scheme->family->framing;
  const uint64_t *nonce = job + 1 + pqfpga_words_for((uint16_t)(*job >> PQFPGA_JOB_BLOB_SHIFT));
  memcpy(signature + framing->nonce_at, nonce, framing->nonce_bytes);
  return nonce + pqfpga_words_for(framing->nonce_bytes) +
         pqfpga_words_for((uint32_t)(*job >> PQFPGA_JOB_MESSAGE_SHIFT));
}

// The library may ask for a key's public half by the seed with which its secret half starts.
static pqfpga_span pair_for(const uint64_t *job) {
  const size_t pair_bytes = answers[PQFPGA_KEYGEN].count;
  const size_t seed_bytes = (uint16_t)(*job >> PQFPGA_JOB_BLOB_SHIFT);
  for (size_t at = 0; at != unseen_pairs.count; at += pair_bytes) {
    const uint8_t *pair = unseen_pairs.bytes + at;
    if (memcmp(pair + pair_bytes - secret_key.count, job + 1, seed_bytes) == 0) {
      return (pqfpga_span){pair, pair_bytes};
    }
  }
  return answers[PQFPGA_KEYGEN];
}

static void answer(const cell *one, size_t count) {
  const uint64_t status = one->role == PQFPGA_VERIFY ? PQFPGA_VALID : PQFPGA_OK;
  const uint64_t *job = buffer_of(one, PQFPGA_REGISTER_JOBS);
  uint64_t *result = buffer_of(one, PQFPGA_REGISTER_RESULTS);
  for (size_t i = 0; i < count; i++) {
    const pqfpga_span given = one->role == PQFPGA_KEYGEN ? pair_for(job) : answers[one->role];
    if (given.count != 0) {
      memcpy(result, given.bytes, given.count);
    }
    job = one->role == PQFPGA_SIGN ? copy_nonce(job, (uint8_t *)result) : job;
    result += pqfpga_words_for(scheme->operations[one->role].result_bytes);
    *result++ = status << PQFPGA_RESULT_STATUS_SHIFT | given.count << PQFPGA_RESULT_LENGTH_SHIFT;
  }
}

static void forget_polls(void) {
  for (cell *one = cells; one != cells + cell_count; one++) {
    one->polls = 0;
  }
}

static void start(cell *one) {
  const bool identifies = one->registers[PQFPGA_REGISTER_PARAMETER_SET / 4] == PQFPGA_IDENTIFY;
  const size_t count = identifies ? 0 : one->registers[PQFPGA_REGISTER_COUNT / 4];
  one->registers[PQFPGA_REGISTER_RETURN / 4] =
      identifies ? scheme->operations[one->role].ip->identity : PQFPGA_OK;
  answer(one, count);
  one->is_running = true;
  one->done_at = identifies ? 0 : model_start(one->role, count);
  forget_polls();
}

static double earliest_done(const cell *earliest) {
  for (const cell *one = cells; one != cells + cell_count; one++) {
    earliest = one->is_running && one->done_at < earliest->done_at ? one : earliest;
  }
  return earliest->done_at;
}

static uint32_t control_of(cell *one, double now) {
  if (!one->is_running) {
    return PQFPGA_IDLE;
  }
  if (now >= one->done_at) {
    one->is_running = false;
    forget_polls();
    return PQFPGA_DONE | PQFPGA_IDLE;
  }
  if (++one->polls >= BUSY_POLLS) {
    model_skip_to(earliest_done(one));
  }
  return 0;
}

static cell *controlled_by(const pqfpga_register *place) {
  for (cell *one = cells; one != cells + cell_count; one++) {
    if (place == &one->registers[PQFPGA_CONTROL]) {
      return one;
    }
  }
  return NULL;
}

static uint32_t read_register(void *user, const pqfpga_register *place) {
  uint32_t value = PQFPGA_PROCESSOR_BUS.read(user, place);
  meter_pause();
  const double now = model_spend(REGISTER_ACCESS, 1);
  cell *one = controlled_by(place);
  value = one != NULL ? control_of(one, now) : value;
  meter_resume();
  return value;
}

static void write_register(void *user, pqfpga_register *place, uint32_t value) {
  PQFPGA_PROCESSOR_BUS.write(user, place, value);
  meter_pause();
  model_spend(REGISTER_ACCESS, 1);
  cell *one = controlled_by(place);
  if (one != NULL) {
    start(one);
  }
  meter_resume();
}

static void charge(model_event event, size_t count) {
  meter_pause();
  model_spend(event, count);
  meter_resume();
}

static void flush(void *user, const uint8_t *first, size_t bytes) {
  PQFPGA_PROCESSOR_BUS.flush(user, first, bytes);
  charge(CACHE_LINE, bytes / PQFPGA_CACHE_LINE_BYTES);
}

static void invalidate(void *user, const uint8_t *first, size_t bytes) {
  PQFPGA_PROCESSOR_BUS.invalidate(user, first, bytes);
  charge(CACHE_LINE, bytes / PQFPGA_CACHE_LINE_BYTES);
}

const pqfpga_bus *model_bus(void) {
  static const pqfpga_bus bus = {NULL, read_register, write_register, flush, invalidate};
  return &bus;
}

// ---- The loader of a C program

static uint32_t load(void *user, const pqfpga_need *need, pqfpga_design *design) {
  (void)user;
  (void)need;
  for (; design->cell_count < cell_count; design->cell_count++) {
    pqfpga_cell *told = &design->cells[design->cell_count];
    told->ip = scheme->operations[cells[design->cell_count].role].ip;
    told->registers = cells[design->cell_count].registers;
    for (uint32_t i = 0; i < PQFPGA_REGISTER_WORDS; i++) {
      told->offsets[i] = 4 * i;
    }
  }
  for (; has_cached_areas && design->watched_count < WATCHED; design->watched_count++) {
    design->watched[design->watched_count] = &watched[design->watched_count];
  }
  snprintf(design->record, sizeof design->record, "%s", record_path);
  design->clock_mhz = 1; // which only scales the timeouts
  design->was_downloaded = true;
  return PQFPGA_OK;
}

static uint32_t find_area(void *user, size_t index, pqfpga_area *area) {
  (void)user;
  uint8_t *shared = model_area(index);
  *area = has_cached_areas ? (pqfpga_area){shared, (uintptr_t)shared, NULL}
                           : (pqfpga_area){pqfpga_map_area(), (uintptr_t)shared, (void *)shared};
  return PQFPGA_OK;
}

static uint32_t wipe_memory(void *user) {
  (void)user;
  return PQFPGA_OK;
}

static void release(void *user, bool is_suspect) {
  (void)user;
  (void)is_suspect;
}

// The library copies to and from uncached memory without its bus.
static void copy_out(pqfpga_fabric *fabric, const pqfpga_area *area, size_t bytes) {
  plain_kind.flush(fabric, area, bytes);
  charge(UNCACHED_WRITE, bytes / PQFPGA_UNCACHED_ACCESS_BYTES);
}

static void copy_in(pqfpga_fabric *fabric, const pqfpga_area *area, size_t first, size_t end) {
  plain_kind.invalidate(fabric, area, first, end);
  charge(UNCACHED_READ, (end - first) / PQFPGA_UNCACHED_ACCESS_BYTES);
}

uint32_t model_fabric(pqfpga_fabric **fabric, const char *record, const char *lock_path) {
  record_path = record;
  const pqfpga_loader loader = {NULL, load, find_area, wipe_memory, release, has_cached_areas};
  const uint32_t outcome = pqfpga_open_board(fabric, &loader, model_bus(), lock_path);
  if (outcome == PQFPGA_OK && !has_cached_areas) {
    charging_kind = plain_kind = *(*fabric)->kind;
    charging_kind.flush = copy_out;
    charging_kind.invalidate = copy_in;
    (*fabric)->kind = &charging_kind;
  }
  return outcome;
}
