// Check each secret key on standard input, for test_c_secrecy.py. The arguments are the parameter
// set and the length of a key.
//
// The driver runs on a stack of its own, filled with PAINT, which then goes to standard output.
// With UNDER_MEMCHECK the key's secret part is undefined, and only the check itself runs.
#include "../../host/c/pqfpga_falcon_parts.h"
#include "../../host/c/pqfpga_mldsa_parts.h"

#include <stdio.h>
#include <stdlib.h>

static uint8_t secret_key[PQFPGA_MLDSA_SECRET_KEY_BYTES(87)];
static size_t key_bytes;
static uint32_t set;
static uint32_t status;

#ifdef UNDER_MEMCHECK
#include <valgrind/memcheck.h>

static void probe(void) {
  static uint8_t public_key[PQFPGA_MLDSA_PUBLIC_KEY_BYTES(87)];
  const bool is_falcon = pqfpga_falcon_has_set(set);
  const size_t public_bytes = is_falcon ? 1 : 32; // the header, or rho
  VALGRIND_MAKE_MEM_UNDEFINED(secret_key + public_bytes, key_bytes - public_bytes);
  status = is_falcon ? pqfpga_falcon_check_secret_key(set, secret_key, public_key)
                     : pqfpga_mldsa_check_secret_key(set, secret_key, public_key);
  VALGRIND_MAKE_MEM_DEFINED(&status, sizeof status);
}
#else
#include <ucontext.h>

enum { PAINT = 0xA5, STACK_BYTES = 16384 };

static void make_handle(void) {
  static const uint8_t expanded_key[PQFPGA_FALCON_EXPANDED_KEY_BYTES(10)];
  static pqfpga_falcon_key falcon;
  static pqfpga_mldsa_key mldsa;
  status = pqfpga_falcon_has_set(set)
               ? pqfpga_falcon_key_from_expanded(&falcon, set, expanded_key,
                                                 PQFPGA_FALCON_EXPANDED_KEY_BYTES(set), secret_key,
                                                 key_bytes)
               : pqfpga_mldsa_key_from_secret(&mldsa, set, secret_key, key_bytes);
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
  if (argc != 3) {
    return 2;
  }
  set = (uint32_t)strtoul(argv[1], NULL, 10);
  key_bytes = strtoul(argv[2], NULL, 10);
  while (key_bytes <= sizeof secret_key && fread(secret_key, key_bytes, 1, stdin) == 1) {
    probe();
    if (status != PQFPGA_OK) {
      break;
    }
  }
  return status == PQFPGA_OK ? 0 : 1;
}
