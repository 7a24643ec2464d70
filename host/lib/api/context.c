// Making a context, and choosing its device.
#include "api/context.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "api/keyring.h"
#include "devices/board.h"
#include "devices/simulated.h"
#include "failure.h"
#include "system.h"

// All contexts of a process share the board's engine, so that their batches run side by side. Both
// are under pqfpga_forbid_forks.
static pqfpga_engine *board_engine;
static size_t board_users;

const char *pqfpga_scheme_name(size_t index) {
  return index < PQFPGA_SCHEME_COUNT ? PQFPGA_SCHEMES[index].name : NULL;
}

// The name is not shown: it may be a key, given in the wrong place.
static const pqfpga_scheme *find_scheme(const char *name) {
  char names[PQFPGA_MAX_TEXT_BYTES] = "";
  for (size_t i = 0; i < PQFPGA_SCHEME_COUNT; i++) {
    const pqfpga_scheme *scheme = &PQFPGA_SCHEMES[i];
    if (strcasecmp(name, scheme->name) == 0) {
      return scheme;
    }
    const size_t used = strlen(names);
    snprintf(names + used, sizeof names - used, "%s%s", i != 0 ? ", " : "", scheme->name);
  }
  pqfpga_fail(PQFPGA_ERROR_SCHEME, "that scheme is not available; choose from %s", names);
  return NULL;
}

const char *pqfpga_scheme_caution(const char *scheme) {
  const pqfpga_scheme *found = scheme != NULL ? find_scheme(scheme) : NULL;
  return found != NULL ? found->caution : NULL;
}

static uint32_t join_board(pqfpga_engine **engine) {
  uint32_t outcome = PQFPGA_OK;
  pqfpga_forbid_forks();
  if (board_users == 0) {
    pqfpga_fabric *fabric = NULL;
    outcome = pqfpga_open_uio(&fabric);
    outcome = outcome == PQFPGA_OK ? pqfpga_engine_new(&board_engine, fabric) : outcome;
  }
  board_users += outcome == PQFPGA_OK;
  *engine = board_engine;
  pqfpga_allow_forks();
  return outcome;
}

static void leave_engine(pqfpga_engine *engine) {
  pqfpga_forbid_forks();
  const bool is_last = engine != board_engine || --board_users == 0;
  if (is_last && engine == board_engine) {
    board_engine = NULL;
  }
  pqfpga_allow_forks();
  if (is_last) {
    pqfpga_engine_free(engine);
  }
}

// A program that runs with more rights than its user does not take the user's word for it.
static const char *chosen(const char *given, const char *variable) {
  const char *value = given != NULL ? given : secure_getenv(variable);
  return value != NULL && value[0] != '\0' ? value : NULL;
}

static uint32_t open_engine(pqfpga_engine **engine, const pqfpga_options *options) {
  const char *backend = chosen(options->backend, "PQFPGA_BACKEND");
  if (backend == NULL || strcasecmp(backend, "board") == 0) {
    return join_board(engine);
  }
  const bool is_rtl = strcasecmp(backend, "rtl") == 0;
  if (!is_rtl && strcasecmp(backend, "csim") != 0) {
    return pqfpga_fail(PQFPGA_ERROR_DEVICE,
                       "unknown back end '%.40s'; choose from board, csim, rtl", backend);
  }
  pqfpga_finder finder;
  uint32_t outcome = pqfpga_open_installed_finder(&finder, is_rtl ? "rtl" : "csim",
                                                  chosen(options->overlay, "PQFPGA_OVERLAY"));
  if (outcome != PQFPGA_OK) {
    return outcome;
  }
  pqfpga_fabric *fabric = NULL;
  outcome = (is_rtl ? pqfpga_open_rtl : pqfpga_open_csim)(&fabric, &finder);
  return outcome == PQFPGA_OK ? pqfpga_engine_new(engine, fabric) : outcome;
}

// It owns its share of the engine, even if it fails.
static uint32_t new_context(pqfpga_ctx **made, const pqfpga_scheme *scheme, pqfpga_engine *engine) {
  pqfpga_ctx *ctx = calloc(1, sizeof *ctx);
  if (ctx == NULL) {
    leave_engine(engine);
    return pqfpga_fail_to_allocate();
  }
  ctx->scheme = scheme;
  ctx->engine = engine;
  scheme->family->describe_keys(&ctx->rules, scheme->parameter_set);
  const uint32_t outcome = pqfpga_keyring_new(&ctx->keyring, &ctx->rules);
  if (outcome != PQFPGA_OK) {
    pqfpga_free(ctx);
    return outcome;
  }
  *made = ctx;
  return PQFPGA_OK;
}

uint32_t pqfpga_new(pqfpga_ctx **ctx, const char *scheme, const pqfpga_options *options) {
  static const pqfpga_options none = {NULL, NULL};
  if (ctx == NULL) {
    return pqfpga_fail_on_null("the place for the context");
  }
  *ctx = NULL;
  if (scheme == NULL) {
    return pqfpga_fail_on_null("the scheme's name");
  }
  const pqfpga_scheme *found = find_scheme(scheme);
  if (found == NULL) {
    return PQFPGA_ERROR_SCHEME;
  }
  pqfpga_engine *engine = NULL;
  // Opening reads files under a lock, which a thread that was cancelled there would keep.
  int cancel_state = 0;
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
  const uint32_t outcome = open_engine(&engine, options != NULL ? options : &none);
  pthread_setcancelstate(cancel_state, NULL);
  return outcome == PQFPGA_OK ? new_context(ctx, found, engine) : outcome;
}

uint32_t pqfpga_new_on(pqfpga_ctx **ctx, const char *scheme, pqfpga_fabric *fabric) {
  const pqfpga_scheme *found = find_scheme(scheme);
  if (found == NULL) {
    fabric->kind->close(fabric);
    return PQFPGA_ERROR_SCHEME;
  }
  pqfpga_engine *engine = NULL;
  const uint32_t outcome = pqfpga_engine_new(&engine, fabric);
  return outcome == PQFPGA_OK ? new_context(ctx, found, engine) : outcome;
}

void pqfpga_free(pqfpga_ctx *ctx) {
  if (ctx != NULL) {
    leave_engine(ctx->engine);
    pqfpga_keyring_leave(ctx->keyring);
    free(ctx);
  }
}

const char *pqfpga_backend(const pqfpga_ctx *ctx) {
  return ctx != NULL ? pqfpga_engine_fabric(ctx->engine)->name : "";
}

uint32_t pqfpga_get_sizes(const pqfpga_ctx *ctx, pqfpga_sizes *sizes) {
  if (ctx == NULL || sizes == NULL) {
    return pqfpga_fail_on_null(ctx == NULL ? "the context" : "the place for the sizes");
  }
  const pqfpga_family *family = ctx->scheme->family;
  *sizes = (pqfpga_sizes){
      .public_key = ctx->rules.public_key_bytes,
      .secret_key = ctx->rules.secret_key_bytes,
      .signature = family->max_signature_bytes(ctx->scheme->parameter_set, family->default_format),
      .max_signature = ctx->scheme->operations[PQFPGA_SIGN].result_bytes,
      .seed = ctx->rules.seed_bytes,
      .expanded_key = ctx->rules.expanded_key_bytes,
  };
  return PQFPGA_OK;
}
