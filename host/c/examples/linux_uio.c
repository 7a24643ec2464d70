// Sign a file under Linux, with falcon_expand_privkey, falcon_sign and falcon_verify as UIO
// devices:
//
//   linux_uio uio4 uio5 uio6 NAME.key FILE > FILE.sig
//
// Map 0 of each device is its registers and map 1 its reserved memory; docs/c-driver.md has the
// device tree. UIO maps both uncached, so there is no cache to maintain.
#define _DEFAULT_SOURCE // NOLINT(bugprone-reserved-identifier): for flock and explicit_bzero

#include "pqfpga_falcon.h"

#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_MESSAGE_BYTES = 1 << 20, POLL_MICROSECONDS = 50, MAX_POLLS = 20000, FAILED = 2 };
enum { REGISTER_MAP, MEMORY_MAP };

// One byte longer than allowed, to tell a full buffer from a file that is too long.
static uint8_t message[MAX_MESSAGE_BYTES + 1];
static uint8_t secret_key[PQFPGA_FALCON_SECRET_KEY_BYTES(10) + 1];
static uint8_t expanded_key[PQFPGA_FALCON_EXPANDED_KEY_BYTES(10)];
static pqfpga_falcon_key key;
static pqfpga_falcon_sign_job job;

static void erase_secrets(void) {
  explicit_bzero(secret_key, sizeof secret_key);
  explicit_bzero(expanded_key, sizeof expanded_key);
  explicit_bzero(job.seed, sizeof job.seed);
}

// The registers and the memory are separate slaves, so accesses to them can pass each other.
static void barrier(void) {
#if defined(__aarch64__)
  __asm__ volatile("dsb sy" ::: "memory");
#else
  __sync_synchronize();
#endif
}

static uint32_t read_register(void *registers, uint32_t offset) {
  const uint32_t value = ((volatile uint32_t *)registers)[offset / 4];
  barrier();
  return value;
}

static void write_register(void *registers, uint32_t offset, uint32_t value) {
  barrier();
  ((volatile uint32_t *)registers)[offset / 4] = value;
}

static int wait_a_moment(void *registers, uint32_t polls) {
  (void)registers;
  usleep(POLL_MICROSECONDS);
  return polls < MAX_POLLS;
}

static int open_file(const char *path, int flags) {
  const int file = open(path, flags);
  if (file < 0) {
    err(FAILED, "%s", path);
  }
  return file;
}

// Without stdio, whose buffer would keep a copy of a key.
static size_t read_to_end(int file, const char *path, void *buffer, size_t capacity) {
  size_t length = 0;
  for (ssize_t got = 1; got != 0; length += (size_t)got) {
    if (length == capacity) {
      errx(FAILED, "%s has more than %zu bytes", path, capacity - 1);
    }
    got = read(file, (uint8_t *)buffer + length, capacity - length);
    if (got < 0) {
      err(FAILED, "%s", path);
    }
  }
  return length;
}

static size_t read_file(const char *path, void *buffer, size_t capacity) {
  const int file = open_file(path, O_RDONLY);
  const size_t length = read_to_end(file, path, buffer, capacity);
  close(file);
  return length;
}

// The signature of a part verifies as well as any, so see that this is the whole. A pipe cannot
// show that: it ends in the same way if its writer dies.
static size_t read_message(const char *path) {
  const int file = open_file(path, O_RDONLY | O_NONBLOCK); // or a pipe would wait for a writer
  struct stat before;
  struct stat after;
  if (fstat(file, &before) != 0 || !S_ISREG(before.st_mode)) {
    errx(FAILED, "%s is not a regular file", path);
  }
  const size_t length = read_to_end(file, path, message, sizeof message);
  if (fstat(file, &after) != 0 || before.st_size != (off_t)length ||
      after.st_size != (off_t)length || after.st_mtim.tv_sec != before.st_mtim.tv_sec ||
      after.st_mtim.tv_nsec != before.st_mtim.tv_nsec) {
    errx(FAILED, "%s changed while it was read", path);
  }
  close(file);
  return length;
}

static uint64_t map_attribute(const char *name, int map, const char *attribute) {
  char path[128];
  char text[32] = {0};
  snprintf(path, sizeof path, "/sys/class/uio/%s/maps/map%d/%s", name, map, attribute);
  read_file(path, text, sizeof text);
  return strtoull(text, NULL, 16);
}

// UIO takes the number of a map as an offset in pages.
static void *attach_map(int file, const char *name, int map) {
  void *start = mmap(NULL, (size_t)map_attribute(name, map, "size"), PROT_READ | PROT_WRITE,
                     MAP_SHARED, file, map * sysconf(_SC_PAGESIZE));
  if (start == MAP_FAILED) {
    err(FAILED, "map %d of %s", map, name);
  }
  return start;
}

// The device stays open, and locked against other processes, until this one exits.
static pqfpga_platform attach(const char *name) {
  char path[128];
  snprintf(path, sizeof path, "/dev/%s", name);
  const int file = open_file(path, O_RDWR | O_SYNC);
  if (flock(file, LOCK_EX | LOCK_NB) != 0) {
    err(FAILED, "%s", path);
  }
  const pqfpga_platform platform = {
      .context = attach_map(file, name, REGISTER_MAP),
      .read = read_register,
      .write = write_register,
      .wait = wait_a_moment,
      .memory = attach_map(file, name, MEMORY_MAP),
      .memory_address = map_attribute(name, MEMORY_MAP, "addr"),
      .memory_bytes = (size_t)map_attribute(name, MEMORY_MAP, "size"),
  };
  return platform;
}

static void require(uint32_t status, const char *step) {
  if (status != PQFPGA_OK) {
    errx(FAILED, "%s: status %u", step, (unsigned)status);
  }
}

static void fill_at_random(uint8_t *bytes, size_t count) {
  if (getrandom(bytes, count, 0) != (ssize_t)count) {
    err(FAILED, "getrandom");
  }
}

int main(int argc, char **argv) {
  if (argc != 6) {
    errx(FAILED, "usage: linux_uio EXPAND_UIO SIGN_UIO VERIFY_UIO NAME.key FILE > FILE.sig");
  }
  atexit(erase_secrets);
  const size_t key_bytes = read_file(argv[4], secret_key, sizeof secret_key);
  const uint32_t logn = key_bytes == PQFPGA_FALCON_SECRET_KEY_BYTES(10) ? 10 : 9;
  job.message = message;
  job.message_bytes = read_message(argv[5]);
  fill_at_random(job.nonce, sizeof job.nonce);
  fill_at_random(job.seed, sizeof job.seed);

  const pqfpga_platform expander_platform = attach(argv[1]);
  const pqfpga_platform signer_platform = attach(argv[2]);
  const pqfpga_platform verifier_platform = attach(argv[3]);
  pqfpga_device expander;
  pqfpga_device signer;
  pqfpga_device verifier;
  require(pqfpga_open(&expander, &expander_platform, PQFPGA_FALCON_IP_EXPAND_PRIVKEY), argv[1]);
  require(pqfpga_open(&signer, &signer_platform, PQFPGA_FALCON_IP_SIGN), argv[2]);
  require(pqfpga_open(&verifier, &verifier_platform, PQFPGA_FALCON_IP_VERIFY), argv[3]);

  // Once for a key.
  require(pqfpga_falcon_expand_privkey(&expander, logn, secret_key, key_bytes, expanded_key),
          "expanding the key");
  require(pqfpga_falcon_key_from_expanded(&key, logn, expanded_key,
                                          PQFPGA_FALCON_EXPANDED_KEY_BYTES(logn), secret_key,
                                          key_bytes),
          "deriving the public key");

  require(pqfpga_falcon_sign(&signer, &verifier, &key, PQFPGA_FALCON_FORMAT_PADDED, &job, 1),
          "signing");
  if (fwrite(job.signature, job.signature_bytes, 1, stdout) != 1 || fflush(stdout) != 0) {
    err(FAILED, "writing the signature");
  }
  return 0;
}
