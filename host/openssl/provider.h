// The OpenSSL provider: ML-DSA on libpqfpga, as provider-base(7) describes a module.
//
// It calls nothing in libcrypto by name, only what the core hands it. So one build loads in every
// release, and in programs whose libcrypto is linked statically or opened privately.
#ifndef PQFPGA_OPENSSL_PROVIDER_H
#define PQFPGA_OPENSSL_PROVIDER_H

#include <libpqfpga.h>
#include <openssl/core_dispatch.h>
#include <openssl/core_names.h>
#include <stdatomic.h>
#include <stdbool.h>

// An entry of a dispatch table. `function` must have the type that OpenSSL declares for `name`.
#define ENTRY(id, name, function)                                                                  \
  {OSSL_FUNC_##id, (void (*)(void)) _Generic((function), OSSL_FUNC_##name##_fn *: (function))}

// ---- levels.c

enum { LEVEL_COUNT = 3, ALGORITHM_ID_BYTES = 13 };

typedef struct {
  const char *name, *oid, *tls_name;
  unsigned tls_code_point, security_bits;
  int security_category;
  size_t public_bytes, secret_bytes, signature_bytes;
  uint8_t algorithm_id[ALGORITHM_ID_BYTES];
} mldsa_level;

extern const mldsa_level LEVELS[LEVEL_COUNT];

// Each ends with an empty entry.
extern const OSSL_ALGORITHM KEY_MANAGERS[], SIGNATURES[];

// ---- provider.c

// There is one for each library context that loads the module.
typedef struct {
  const OSSL_CORE_HANDLE *handle;
  const OSSL_DISPATCH *core;
  // Each is set once, by whichever thread comes first. No lock is held that a fork could strand.
  pqfpga_ctx *_Atomic devices[LEVEL_COUNT];
  const OSSL_CORE_HANDLE *_Atomic software; // the default provider, once that is loaded
  atomic_bool skips_verifying;              // read with the first device
} provider;

// Null if the table lacks it.
const OSSL_DISPATCH *find_function(const OSSL_DISPATCH *table, int id);
#define FUNCTION(table, id, name) OSSL_FUNC_##name(find_function(table, OSSL_FUNC_##id))

// ---- errors.c

typedef enum { BAD_DEVICE = 1, BAD_PARAMETER, BAD_KEY, BAD_CALL, NO_SOFTWARE, NO_MEMORY } reason;

OSSL_FUNC_provider_get_reason_strings_fn reason_strings;

// These put an error on this thread's queue, and give false.
#define FAIL(self, reason, ...) fail_at(self, __FILE__, __LINE__, __func__, reason, __VA_ARGS__)
#define FAIL_ON_OUTCOME(self, outcome) FAIL(self, reason_for(outcome), "%s", pqfpga_last_error())
#define FAIL_TO_ALLOCATE(self) FAIL(self, NO_MEMORY, "the process is out of memory")

__attribute__((format(printf, 6, 7))) bool fail_at(const provider *self, const char *file, int line,
                                                   const char *function, reason why,
                                                   const char *format, ...);
reason reason_for(uint32_t outcome);

// ---- settings.c: the provider's section of openssl.cnf, and -provparam

// Null if it is not set.
const char *setting(const provider *self, const char *name);

#define VERIFY_AFTER_SIGNING "verify_after_signing"

// Every switch is on by default. A wrong word is refused only with the device, since OpenSSL would
// take a failed import of a key as a reason to sign in software.
bool is_switched_off(const provider *self, const char *name);
bool check_switches(const provider *self);

// ---- device.c

// Opened on first use, so that nothing else fails for want of a board. Null after an error.
pqfpga_ctx *open_device(provider *self, const mldsa_level *level);
void close_devices(provider *self);

// ---- counts.c

// Of a device that has been opened, as pqfpga_backend names it.
void note_backend(const char *backend);

// ---- tls.c

OSSL_FUNC_provider_get_capabilities_fn get_capabilities;

#endif
