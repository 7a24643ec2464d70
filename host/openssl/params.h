// Reading and answering arrays of OSSL_PARAM(3), which libcrypto's functions would do if the module
// were linked to it. Each function passes over a name that the array lacks, and the array may be
// null. False comes with an error.
#ifndef PQFPGA_OPENSSL_PARAMS_H
#define PQFPGA_OPENSSL_PARAMS_H

#include <openssl/params.h> // for its macros alone

#include "provider.h"

// Within a parameter. `bytes` is null if that was not given, and never otherwise.
typedef struct {
  const uint8_t *bytes;
  size_t count;
} octets;

bool check_size(const provider *self, const char *name, size_t count, octets value);

// An octet string, or a pointer to one.
bool take_octets(const provider *self, const OSSL_PARAM params[], const char *name, octets *value);
// It must have exactly that many bytes.
bool take_sized(const provider *self, const OSSL_PARAM params[], const char *name, size_t count,
                octets *value);
// Of type UTF8 string. No zero need follow it.
bool take_text(const provider *self, const OSSL_PARAM params[], const char *name, octets *value);
// An integer of any width, or a double, which is true unless it is zero.
bool take_flag(const provider *self, const OSSL_PARAM params[], const char *name, bool *value);

bool give_number(const provider *self, OSSL_PARAM params[], const char *name, uint64_t value);
bool give_octets(const provider *self, OSSL_PARAM params[], const char *name, const uint8_t *bytes,
                 size_t count);
// The text must last as long as the module, since a pointer may be asked for.
bool give_text(const provider *self, OSSL_PARAM params[], const char *name, const char *text);

#endif
