// The signature algorithms of TLS. libssl takes them only from the provider that it gets the key
// manager from, so without these a server would not know its own certificate's type.
#include <openssl/prov_ssl.h>
#include <string.h>
#include <strings.h>

#include "params.h"

#define TEXT(name, value) OSSL_PARAM_utf8_string(name, (char *)(value), strlen(value))

enum { NO_LIMIT = 0, NEVER = -1 };

static int announce(mldsa_level level, OSSL_CALLBACK *callback, void *argument) {
  int min_tls = TLS1_3_VERSION;
  int max_tls = NO_LIMIT;
  int dtls = NEVER;
  const OSSL_PARAM params[] = {
      TEXT(OSSL_CAPABILITY_TLS_SIGALG_IANA_NAME, level.tls_name),
      TEXT(OSSL_CAPABILITY_TLS_SIGALG_NAME, level.name),
      TEXT(OSSL_CAPABILITY_TLS_SIGALG_OID, level.oid),
      OSSL_PARAM_uint(OSSL_CAPABILITY_TLS_SIGALG_CODE_POINT, &level.tls_code_point),
      OSSL_PARAM_uint(OSSL_CAPABILITY_TLS_SIGALG_SECURITY_BITS, &level.security_bits),
      OSSL_PARAM_int(OSSL_CAPABILITY_TLS_SIGALG_MIN_TLS, &min_tls),
      OSSL_PARAM_int(OSSL_CAPABILITY_TLS_SIGALG_MAX_TLS, &max_tls),
      OSSL_PARAM_int(OSSL_CAPABILITY_TLS_SIGALG_MIN_DTLS, &dtls),
      OSSL_PARAM_int(OSSL_CAPABILITY_TLS_SIGALG_MAX_DTLS, &dtls),
      OSSL_PARAM_END,
  };
  return callback(params, argument);
}

int get_capabilities(void *provctx, const char *capability, OSSL_CALLBACK *callback,
                     void *argument) {
  (void)provctx;
  // Having none of a kind is no failure, which would keep libssl from making any context.
  if (strcasecmp(capability, "TLS-SIGALG") != 0) {
    return 1;
  }
  for (size_t i = 0; i < LEVEL_COUNT; i++) {
    if (!announce(LEVELS[i], callback, argument)) {
      return 0;
    }
  }
  return 1;
}
