// Settings are read when they are needed, since -provparam adds its own after the module is loaded.
#include <strings.h>

#include "params.h"

const char *setting(const provider *self, const char *name) {
  char *value = NULL;
  OSSL_PARAM asked[] = {OSSL_PARAM_utf8_ptr(name, (void *)&value, 0), OSSL_PARAM_END};
  return FUNCTION(self->core, CORE_GET_PARAMS, core_get_params)(self->handle, asked) ? value : NULL;
}

// Those of OSSL_PROVIDER_conf_get_bool(3).
static bool is_word_for(const char *given, bool value) {
  static const char *const words[2][4] = {{"no", "false", "off", "0"}, {"yes", "true", "on", "1"}};
  bool is_found = false;
  for (size_t i = 0; given != NULL && i < sizeof *words / sizeof **words; i++) {
    is_found |= strcasecmp(given, words[value][i]) == 0;
  }
  return is_found;
}

bool is_switched_off(const provider *self, const char *name) {
  return is_word_for(setting(self, name), false);
}

bool check_switches(const provider *self) {
  static const char *const names[] = {VERIFY_AFTER_SIGNING, OSSL_PKEY_PARAM_ML_DSA_RETAIN_SEED,
                                      OSSL_PKEY_PARAM_ML_DSA_PREFER_SEED};
  for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
    const char *given = setting(self, names[i]);
    if (given != NULL && !is_word_for(given, true) && !is_word_for(given, false)) {
      return FAIL(self, BAD_PARAMETER, "the setting %s is yes or no, not '%.40s'", names[i], given);
    }
  }
  return true;
}
