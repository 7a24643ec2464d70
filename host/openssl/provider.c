// The module's entry point, and what it says of itself.
#include <openssl/opensslv.h>
#include <stdlib.h>

#include "keys.h"
#include "params.h"

#if !OPENSSL_VERSION_PREREQ(3, 5)
#error "the provider needs the headers of OpenSSL 3.5 or later"
#endif

const OSSL_DISPATCH *find_function(const OSSL_DISPATCH *table, int id) {
  while (table->function_id != 0 && table->function_id != id) {
    table++;
  }
  return table->function_id != 0 ? table : NULL;
}

static void tear_down(void *provctx) {
  provider *self = provctx;
  stop_watching_for_software(self);
  close_devices(self);
  free(self);
}

static const OSSL_PARAM *gettable_params(void *provctx) {
  (void)provctx;
  static const OSSL_PARAM known[] = {
      OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_NAME, NULL, 0),
      OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_VERSION, NULL, 0),
      OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_BUILDINFO, NULL, 0),
      OSSL_PARAM_int(OSSL_PROV_PARAM_STATUS, NULL),
      OSSL_PARAM_uint64("ip-starts", NULL),
      OSSL_PARAM_uint64("ip-keys", NULL),
      OSSL_PARAM_uint64("ip-signatures", NULL),
      OSSL_PARAM_uint64("ip-verifications", NULL),
      OSSL_PARAM_END,
  };
  return known;
}

static int get_params(void *provctx, OSSL_PARAM params[]) {
  const provider *self = provctx;
  const pqfpga_counts counts = pqfpga_process_counts();
  return give_text(self, params, OSSL_PROV_PARAM_NAME, "ML-DSA on the pqfpga accelerator") &&
         give_text(self, params, OSSL_PROV_PARAM_VERSION, PQFPGA_VERSION) &&
         give_text(self, params, OSSL_PROV_PARAM_BUILDINFO, "for OpenSSL " OPENSSL_VERSION_STR) &&
         give_number(self, params, OSSL_PROV_PARAM_STATUS, 1) &&
         give_number(self, params, "ip-starts", counts.starts) &&
         give_number(self, params, "ip-keys", counts.keys) &&
         give_number(self, params, "ip-signatures", counts.signatures) &&
         give_number(self, params, "ip-verifications", counts.verifications);
}

static const OSSL_ALGORITHM *query_operation(void *provctx, int operation, int *no_store) {
  (void)provctx;
  *no_store = 0;
  return operation == OSSL_OP_KEYMGMT     ? KEY_MANAGERS
         : operation == OSSL_OP_SIGNATURE ? SIGNATURES
                                          : NULL;
}

static const OSSL_DISPATCH FUNCTIONS[] = {
    ENTRY(PROVIDER_TEARDOWN, provider_teardown, tear_down),
    ENTRY(PROVIDER_GETTABLE_PARAMS, provider_gettable_params, gettable_params),
    ENTRY(PROVIDER_GET_PARAMS, provider_get_params, get_params),
    ENTRY(PROVIDER_QUERY_OPERATION, provider_query_operation, query_operation),
    ENTRY(PROVIDER_GET_REASON_STRINGS, provider_get_reason_strings, reason_strings),
    ENTRY(PROVIDER_GET_CAPABILITIES, provider_get_capabilities, get_capabilities),
    OSSL_DISPATCH_END,
};

// All that FUNCTION takes from the core.
static const int UPCALLS[] = {
    OSSL_FUNC_CORE_GET_PARAMS,
    OSSL_FUNC_CORE_NEW_ERROR,
    OSSL_FUNC_CORE_SET_ERROR_DEBUG,
    OSSL_FUNC_CORE_VSET_ERROR,
    OSSL_FUNC_PROVIDER_REGISTER_CHILD_CB,
    OSSL_FUNC_PROVIDER_DEREGISTER_CHILD_CB,
    OSSL_FUNC_PROVIDER_NAME,
    OSSL_FUNC_PROVIDER_GET0_PROVIDER_CTX,
    OSSL_FUNC_PROVIDER_GET0_DISPATCH,
    OSSL_FUNC_PROVIDER_UP_REF,
    OSSL_FUNC_PROVIDER_FREE,
};

// An older release has no ML-DSA of its own, and so could neither read nor write a key.
static bool is_recent(const provider *self) {
  const char *version = setting(self, OSSL_PROV_PARAM_CORE_VERSION);
  char *rest = NULL;
  const long major = version != NULL ? strtol(version, &rest, 10) : 0;
  return major > 3 || (major == 3 && *rest == '.' && strtol(rest + 1, NULL, 10) >= 5) ||
         FAIL(self, NO_SOFTWARE, "pqfpga needs OpenSSL 3.5 or later, and this is %s",
              version != NULL ? version : "unknown");
}

__attribute__((visibility("default"))) int OSSL_provider_init(const OSSL_CORE_HANDLE *handle,
                                                              const OSSL_DISPATCH *in,
                                                              const OSSL_DISPATCH **out,
                                                              void **provctx) {
  for (size_t i = 0; i < sizeof UPCALLS / sizeof *UPCALLS; i++) {
    if (find_function(in, UPCALLS[i]) == NULL) {
      return 0;
    }
  }
  provider *self = calloc(1, sizeof *self);
  if (self == NULL) {
    return 0;
  }
  self->handle = handle;
  self->core = in;
  if (!is_recent(self) || !watch_for_software(self)) {
    free(self);
    return 0;
  }
  *out = FUNCTIONS;
  *provctx = self;
  return 1;
}
