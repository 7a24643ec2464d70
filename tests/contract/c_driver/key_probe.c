// Check each secret key on standard input, for test_secrecy.py. The arguments are the parameter
// set, the bytes of a key, how many of the first are public, and the bytes of an expanded key. The
// build names the FAMILY and its HEADER, and says if a handle is made of an EXPANDED_ONLY key,
// or with the PUBLIC_KEY_BYTES that then follow each secret key.
//
// The driver runs on a stack of its own, filled with PAINT, which then goes to standard output.
// With UNDER_MEMCHECK the key's secret part is undefined, and only the check itself runs.
#include HEADER

#include <stdio.h>
#include <stdlib.h>

#define JOINED(family, name) pqfpga_##family##_##name
#define OF(family, name) JOINED(family, name)

#ifndef PUBLIC_KEY_BYTES
#define PUBLIC_KEY_BYTES 0
#endif

static OF(FAMILY, key) handle;
static uint8_t secret_key[1 << 16];
static size_t key_bytes;
static size_t public_bytes;
static size_t expanded_bytes;
static uint32_t set;
static uint32_t status;

#ifdef UNDER_MEMCHECK
#include <valgrind/memcheck.h>

uint32_t OF(FAMILY, check_secret_key)(uint32_t, const uint8_t *, uint8_t *);

static void probe(void) {
  VALGRIND_MAKE_MEM_UNDEFINED(secret_key + public_bytes, key_bytes - public_bytes);
  status = OF(FAMILY, check_secret_key)(set, secret_key, handle.public_key);
  VALGRIND_MAKE_MEM_DEFINED(&status, sizeof status);
}
#else
#include <ucontext.h>

enum { PAINT = 0xA5, STACK_BYTES = 16384 };

static void make_handle(void) {
#ifdef EXPANDED_ONLY
  static uint8_t expanded_key[1 << 20];
  status = OF(FAMILY, key_from_expanded)(&handle, set, expanded_key, expanded_bytes, secret_key,
                                         key_bytes);
#elif PUBLIC_KEY_BYTES != 0
  status = OF(FAMILY, key_from_pair)(&handle, set, secret_key, key_bytes, secret_key + key_bytes,
                                     PUBLIC_KEY_BYTES);
#else
  status = OF(FAMILY, key_from_secret)(&handle, set, secret_key, key_bytes);
#endif
}

static void probe(void) {
  static uint8_t stack[STACK_BYTES];
  static ucontext_t outer;
  static ucontext_t inner;
  for (size_t i = 0; i < sizeof stack; i++) {
    stack[i] = PAINT;
  }
  // Only once, so that each key's run starts with the same registers.
  if (inner.uc_link == NULL) {
    getcontext(&inner);
  }
  inner.uc_stack.ss_sp = stack;
  inner.uc_stack.ss_size = sizeof stack;
  inner.uc_link = &outer;
  makecontext(&inner, make_handle, 0);
  swapcontext(&outer, &inner);
  fwrite(stack, 1, sizeof stack, stdout);
}
#endif

int main(int argc, char **argv) {
  if (argc != 5) {
    return 2;
  }
  set = (uint32_t)strtoul(argv[1], NULL, 10);
  key_bytes = strtoul(argv[2], NULL, 10);
  public_bytes = strtoul(argv[3], NULL, 10);
  expanded_bytes = strtoul(argv[4], NULL, 10);
  const size_t given_bytes = key_bytes + PUBLIC_KEY_BYTES;
  while (given_bytes <= sizeof secret_key && fread(secret_key, given_bytes, 1, stdin) == 1) {
    probe();
    if (status != PQFPGA_OK) {
      break;
    }
  }
  return status == PQFPGA_OK ? 0 : 1;
}
