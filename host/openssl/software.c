// The default provider's key manager, called through the tables that the core lends.
//
// It completes every secret key that is imported. That must not need the device: if an import
// fails, OpenSSL signs with the key's own provider, and says nothing.
#include <string.h>

#include "keys.h"
#include "pqfpga_secrets.h"

// The reference lasts until our teardown, so that no thread can lose it within a call.
static int on_load(const OSSL_CORE_HANDLE *other, void *provctx) {
  provider *self = provctx;
  const char *name = FUNCTION(self->core, PROVIDER_NAME, provider_name)(other);
  const OSSL_CORE_HANDLE *none = NULL;
  if (strcmp(name, "default") == 0 &&
      FUNCTION(self->core, PROVIDER_UP_REF, provider_up_ref)(other, 0) &&
      !atomic_compare_exchange_strong(&self->software, &none, other)) {
    FUNCTION(self->core, PROVIDER_FREE, provider_free)(other, 0);
  }
  return 1;
}

static int on_unload(const OSSL_CORE_HANDLE *other, void *provctx) {
  (void)other;
  (void)provctx;
  return 1;
}

static int on_properties(const char *properties, void *provctx) {
  (void)properties;
  (void)provctx;
  return 1;
}

static void release_software(const provider *self) {
  if (self->software != NULL) {
    FUNCTION(self->core, PROVIDER_FREE, provider_free)(self->software, 0);
  }
}

bool watch_for_software(provider *self) {
  OSSL_FUNC_provider_register_child_cb_fn *watch =
      FUNCTION(self->core, PROVIDER_REGISTER_CHILD_CB, provider_register_child_cb);
  if (watch(self->handle, on_load, on_unload, on_properties, self) > 0) {
    return true;
  }
  release_software(self);
  return false;
}

void stop_watching_for_software(provider *self) {
  FUNCTION(self->core, PROVIDER_DEREGISTER_CHILD_CB, provider_deregister_child_cb)(self->handle);
  release_software(self);
}

typedef struct {
  void *provctx;
  const OSSL_DISPATCH *functions;
} key_manager;

static bool has_name(const char *names, const char *name) {
  const char *found = strstr(names, name);
  return found != NULL && (found == names || found[-1] == ':') &&
         strchr(":", found[strlen(name)]) != NULL;
}

static bool find_manager(const mldsa_key *key, key_manager *found) {
  const provider *self = key->owner;
  const OSSL_CORE_HANDLE *other = self->software;
  if (other != NULL) {
    const OSSL_DISPATCH *functions =
        FUNCTION(self->core, PROVIDER_GET0_DISPATCH, provider_get0_dispatch)(other);
    OSSL_FUNC_provider_query_operation_fn *query =
        FUNCTION(functions, PROVIDER_QUERY_OPERATION, provider_query_operation);
    found->provctx =
        FUNCTION(self->core, PROVIDER_GET0_PROVIDER_CTX, provider_get0_provider_ctx)(other);
    int no_store = 0;
    for (const OSSL_ALGORITHM *one = query(found->provctx, OSSL_OP_KEYMGMT, &no_store);
         one != NULL && one->algorithm_names != NULL; one++) {
      if (has_name(one->algorithm_names, key->level->name)) {
        found->functions = one->implementation;
        return true;
      }
    }
  }
  FAIL(self, NO_SOFTWARE, "pqfpga needs the %s of OpenSSL's default provider: load that too",
       key->level->name);
  return false;
}

typedef struct {
  mldsa_key *key;
  const key_parts *given;
} delivery;

static bool agree(octets given, octets found) {
  return given.bytes == NULL || pqfpga_difference(given.bytes, found.bytes, given.count) == 0;
}

static int receive(const OSSL_PARAM params[], void *argument) {
  const delivery *to = argument;
  key_parts found;
  if (!parts_from_params(to->key, params, OSSL_KEYMGMT_SELECT_KEYPAIR, &found)) {
    return 0;
  }
  if (found.secret_key.bytes == NULL || found.public_key.bytes == NULL ||
      !agree(to->given->secret_key, found.secret_key) ||
      !agree(to->given->public_key, found.public_key)) {
    return 0;
  }
  put_parts(to->key, &found);
  return 1;
}

// Theirs is freed, and may be null.
static bool take_over(const key_manager *manager, void *theirs, bool is_filled, delivery to) {
  OSSL_FUNC_keymgmt_export_fn *export =
      FUNCTION(manager->functions, KEYMGMT_EXPORT, keymgmt_export);
  const bool is_taken = is_filled && export(theirs, OSSL_KEYMGMT_SELECT_KEYPAIR, receive, &to);
  FUNCTION(manager->functions, KEYMGMT_FREE, keymgmt_free)(theirs);
  return is_taken;
}

bool complete_in_software(mldsa_key *key, const key_parts *parts) {
  key_manager manager;
  if (!find_manager(key, &manager)) {
    return false;
  }
  OSSL_PARAM params[MAX_KEY_PARAMS];
  params_from_parts(parts, params);
  OSSL_FUNC_keymgmt_import_fn *import = FUNCTION(manager.functions, KEYMGMT_IMPORT, keymgmt_import);
  void *theirs = FUNCTION(manager.functions, KEYMGMT_NEW, keymgmt_new)(manager.provctx);
  const bool is_filled = theirs != NULL && import(theirs, OSSL_KEYMGMT_SELECT_KEYPAIR, params);
  return take_over(&manager, theirs, is_filled, (delivery){key, parts}) ||
         FAIL(key->owner, BAD_KEY, "the %s key is damaged, or its parts are not of one pair",
              key->level->name);
}

bool generate_in_software(mldsa_key *key, const uint8_t *seed, const char *properties) {
  key_manager manager;
  if (!find_manager(key, &manager)) {
    return false;
  }
  OSSL_PARAM params[] = {
      OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_ML_DSA_SEED, (void *)seed, sizeof key->seed),
      OSSL_PARAM_END,
      OSSL_PARAM_END,
  };
  if (properties != NULL) {
    params[1] = (OSSL_PARAM)OSSL_PARAM_utf8_string(OSSL_PKEY_PARAM_PROPERTIES, (char *)properties,
                                                   strlen(properties));
  }
  OSSL_FUNC_keymgmt_gen_init_fn *begin =
      FUNCTION(manager.functions, KEYMGMT_GEN_INIT, keymgmt_gen_init);
  void *generator = begin(manager.provctx, OSSL_KEYMGMT_SELECT_KEYPAIR, params);
  void *theirs = NULL;
  if (generator != NULL) {
    theirs = FUNCTION(manager.functions, KEYMGMT_GEN, keymgmt_gen)(generator, NULL, NULL);
    FUNCTION(manager.functions, KEYMGMT_GEN_CLEANUP, keymgmt_gen_cleanup)(generator);
  }
  static const key_parts none;
  return take_over(&manager, theirs, theirs != NULL, (delivery){key, &none}) ||
         FAIL(key->owner, NO_SOFTWARE,
              "the overlay cannot make keys, and OpenSSL's default provider has failed to");
}
