// A board under plain Linux. Each IP is a UIO device that is named after it. Map 0 is its
// registers, and map 1, if it has one, is reserved memory that all the IPs share. UIO maps both
// uncached.
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "devices/board.h"
#include "failure.h"
#include "system.h"

// The tests build the library with a folder here, in which files stand for the devices.
#ifndef PQFPGA_SYSTEM_ROOT
#define PQFPGA_SYSTEM_ROOT ""
#endif

#define DEVICES PQFPGA_SYSTEM_ROOT "/sys/class/uio"
#define LOCK PQFPGA_SYSTEM_ROOT "/run/pqfpga.lock"

// The clock is not known here. It only scales the timeouts, and no shipped overlay is slower.
enum { ASSUMED_CLOCK_MHZ = 100 };
enum { REGISTER_MAP, MEMORY_MAP };

typedef struct {
  void *start;
  size_t bytes;
  uint64_t address;
} mapping;

typedef struct {
  size_t count;
  mapping registers[PQFPGA_MAX_INSTANCES], memory[PQFPGA_MAX_INSTANCES];
  uint8_t *copies[PQFPGA_MAX_AREAS];
} uio;

// Its first line, or "".
static void read_attribute(const char *device, const char *attribute, char *text, size_t room) {
  char path[PATH_MAX];
  snprintf(path, sizeof path, DEVICES "/%s/%s", device, attribute);
  const int file = open(path, O_RDONLY | O_CLOEXEC);
  const ssize_t got = file >= 0 ? read(file, text, room - 1) : 0;
  text[got > 0 ? got : 0] = '\0';
  text[strcspn(text, "\n")] = '\0';
  if (file >= 0) {
    close(file);
  }
}

static uint64_t read_number(const char *device, const char *attribute) {
  char text[32];
  read_attribute(device, attribute, text, sizeof text);
  return strtoull(text, NULL, 16);
}

// The node's name may go on with an instance's number, as the block design's does, or an address.
static const pqfpga_ip *ip_of(const char *device) {
  char name[NAME_MAX];
  read_attribute(device, "name", name, sizeof name);
  name[strcspn(name, "@")] = '\0';
  for (size_t i = 0; i < PQFPGA_IP_COUNT; i++) {
    const size_t length = strlen(PQFPGA_IPS[i].name);
    if (strncmp(name, PQFPGA_IPS[i].name, length) == 0 &&
        name[length + strspn(name + length, "_0123456789")] == '\0') {
      return &PQFPGA_IPS[i];
    }
  }
  return NULL;
}

static int is_ours(const struct dirent *entry) { return ip_of(entry->d_name) != NULL; }

// UIO takes the number of a map as an offset in pages.
static bool attach_map(int file, int number, mapping *map) {
  void *start = map->bytes == 0 ? NULL
                                : mmap(NULL, map->bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file,
                                       number * sysconf(_SC_PAGESIZE));
  map->start = start != MAP_FAILED ? start : NULL;
  return start != MAP_FAILED;
}

static bool overlaps_earlier(const uio *self, const mapping *map) {
  for (const mapping *other = self->memory; other != map; other++) {
    if (map->address < other->address + other->bytes &&
        other->address < map->address + map->bytes) {
      return true;
    }
  }
  return false;
}

static uint32_t add_device(uio *self, const char *device, pqfpga_design *design) {
  const size_t page_bytes = (size_t)sysconf(_SC_PAGESIZE);
  const pqfpga_ip *ip = ip_of(device);
  if (ip == NULL || self->count == PQFPGA_MAX_INSTANCES) {
    return PQFPGA_OK;
  }
  mapping *registers = &self->registers[self->count];
  mapping *memory = &self->memory[self->count++];
  *registers = (mapping){NULL, page_bytes, read_number(device, "maps/map0/addr")};
  *memory =
      (mapping){NULL, read_number(device, "maps/map1/size"), read_number(device, "maps/map1/addr")};
  if ((registers->address | memory->address) % page_bytes != 0 ||
      read_number(device, "maps/map0/offset") != 0 ||
      read_number(device, "maps/map1/offset") != 0) {
    return pqfpga_fail(PQFPGA_ERROR_ALIGNMENT, "a range of %s (%s) does not start on a page",
                       device, ip->name);
  }
  // Several nodes may name one region.
  memory->bytes = overlaps_earlier(self, memory) ? 0 : memory->bytes;

  char path[PATH_MAX];
  snprintf(path, sizeof path, PQFPGA_SYSTEM_ROOT "/dev/%s", device);
  const int file = open(path, O_RDWR | O_SYNC | O_CLOEXEC);
  if (file < 0) {
    return pqfpga_fail_in_system("open", path);
  }
  const bool is_mapped =
      attach_map(file, REGISTER_MAP, registers) && attach_map(file, MEMORY_MAP, memory);
  const uint32_t outcome = is_mapped ? PQFPGA_OK : pqfpga_fail_in_system("map", path);
  close(file);

  pqfpga_cell *cell = &design->cells[design->cell_count++];
  cell->ip = ip;
  cell->registers = registers->start;
  for (uint32_t i = 0; i < PQFPGA_REGISTER_WORDS; i++) {
    cell->offsets[i] = 4 * i;
  }
  // It goes with the device tree overlay, and another takes its place.
  snprintf(design->record, sizeof design->record, DEVICES "/%s/name", device);
  return outcome;
}

static void unmap_all(uio *self) {
  for (size_t i = 0; i < self->count; i++) {
    const mapping *maps[] = {&self->registers[i], &self->memory[i]};
    for (size_t m = 0; m < 2; m++) {
      if (maps[m]->start != NULL) {
        munmap(maps[m]->start, maps[m]->bytes);
      }
    }
  }
  self->count = 0;
}

static uint32_t add_devices(uio *self, pqfpga_design *design) {
  unmap_all(self);
  struct dirent **entries = NULL;
  const int count = scandir(DEVICES, &entries, is_ours, versionsort);
  uint32_t outcome = PQFPGA_OK;
  for (int i = 0; i < count; i++) {
    outcome = outcome == PQFPGA_OK ? add_device(self, entries[i]->d_name, design) : outcome;
    free(entries[i]);
  }
  free((void *)entries);
  if (count <= 0) {
    return pqfpga_fail(PQFPGA_ERROR_DEVICE,
                       "there is no board: " DEVICES " has none of our IPs. To simulate one, name "
                       "the simulator, as with PQFPGA_BACKEND=csim");
  }
  return outcome;
}

static uint32_t require(const pqfpga_design *design, const pqfpga_ip *ip) {
  char present[PQFPGA_MAX_TEXT_BYTES] = "";
  for (size_t i = 0; i < design->cell_count; i++) {
    if (pqfpga_serves(design->cells[i].ip->identity, ip->identity)) {
      return PQFPGA_OK;
    }
    const size_t used = strlen(present);
    snprintf(present + used, sizeof present - used, "%s%s", i != 0 ? ", " : "",
             design->cells[i].ip->name);
  }
  return pqfpga_fail_on_missing_ip("the device tree", ip, present);
}

static uint32_t load(void *user, const pqfpga_need *need, pqfpga_design *design) {
  if (need->must_reset) {
    return pqfpga_fail(PQFPGA_ERROR_BUSY,
                       "%s is stuck, and only loading the bitstream again resets it",
                       need->ip->name);
  }
  design->clock_mhz = ASSUMED_CLOCK_MHZ;
  // A child would find the list half changed, and unmap addresses that are no longer ours.
  pqfpga_forbid_forks();
  uint32_t outcome = add_devices(user, design);
  pqfpga_allow_forks();
  outcome = outcome == PQFPGA_OK ? require(design, need->ip) : outcome;
  if (outcome == PQFPGA_OK && need->verifier != NULL &&
      require(design, need->verifier) != PQFPGA_OK) {
    return PQFPGA_ERROR_NO_VERIFIER;
  }
  return outcome;
}

static uint32_t find_area(void *user, size_t index, pqfpga_area *area) {
  uio *self = user;
  size_t rest = index;
  for (const mapping *map = self->memory; map != self->memory + self->count; map++) {
    if (rest >= map->bytes / PQFPGA_AREA_BYTES) {
      rest -= map->bytes / PQFPGA_AREA_BYTES;
      continue;
    }
    if (self->copies[index] == NULL) {
      self->copies[index] = pqfpga_map_area();
    }
    *area = (pqfpga_area){self->copies[index], map->address + rest * PQFPGA_AREA_BYTES,
                          (uint64_t *)map->start + rest * PQFPGA_AREA_BYTES / 8};
    return area->bytes != NULL ? PQFPGA_OK : pqfpga_fail_to_allocate();
  }
  return pqfpga_fail(PQFPGA_ERROR_MEMORY,
                     "the device tree reserves no memory for the IPs: give one a second range, of "
                     "%zu KiB or more",
                     PQFPGA_AREA_BYTES >> 10);
}

static uint32_t wipe_memory(void *user) {
  const uio *self = user;
  for (const mapping *map = self->memory; map != self->memory + self->count; map++) {
    volatile uint64_t *words = map->start;
    for (size_t i = 0; words != NULL && i < map->bytes / 8; i++) {
      words[i] = 0;
    }
  }
  return PQFPGA_OK;
}

// The memory is reserved, so a stuck IP can harm nobody with it.
static void release(void *user, bool is_suspect) {
  uio *self = user;
  (void)is_suspect;
  unmap_all(self);
  for (size_t i = 0; i < PQFPGA_MAX_AREAS; i++) {
    if (self->copies[i] != NULL) {
      pqfpga_unmap_area(self->copies[i]);
    }
  }
  free(self);
}

uint32_t pqfpga_open_uio(pqfpga_fabric **fabric) {
  uio *self = calloc(1, sizeof *self);
  if (self == NULL) {
    return pqfpga_fail_to_allocate();
  }
  // Only to fail now if there is no board. Mapping touches nothing.
  pqfpga_design design = {0};
  const uint32_t outcome = add_devices(self, &design);
  if (outcome != PQFPGA_OK) {
    release(self, false);
    return outcome;
  }
  const pqfpga_loader loader = {self, load, find_area, wipe_memory, release, false};
  return pqfpga_open_board(fabric, &loader, &PQFPGA_PROCESSOR_BUS, LOCK);
}
