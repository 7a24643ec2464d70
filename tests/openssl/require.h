// For the tests' programs: end at the first failure, with OpenSSL's errors.
#ifndef REQUIRE_H
#define REQUIRE_H

#include <openssl/err.h>
#include <stdio.h>
#include <stdlib.h>

#define REQUIRE(condition) ((condition) ? (void)0 : give_up(#condition, __LINE__))

static inline _Noreturn void give_up(const char *condition, int line) {
  fprintf(stderr, "line %d: %s\n", line, condition);
  ERR_print_errors_fp(stderr);
  _Exit(1);
}

#endif
