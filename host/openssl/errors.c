// Errors on OpenSSL's queue.
#include "provider.h"

const OSSL_ITEM *reason_strings(void *provctx) {
  (void)provctx;
  static const OSSL_ITEM strings[] = {
      {BAD_DEVICE, "device failure"},
      {BAD_PARAMETER, "bad parameter"},
      {BAD_KEY, "bad key"},
      {BAD_CALL, "call out of order"},
      {NO_SOFTWARE, "no help from OpenSSL's own ML-DSA"},
      {NO_MEMORY, "out of memory"},
      {0, NULL},
  };
  return strings;
}

bool fail_at(const provider *self, const char *file, int line, const char *function, reason why,
             const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  FUNCTION(self->core, CORE_NEW_ERROR, core_new_error)(self->handle);
  OSSL_FUNC_core_set_error_debug_fn *set_place =
      FUNCTION(self->core, CORE_SET_ERROR_DEBUG, core_set_error_debug);
  set_place(self->handle, file, line, function);
  FUNCTION(self->core, CORE_VSET_ERROR, core_vset_error)(self->handle, why, format, arguments);
  va_end(arguments);
  return false;
}

reason reason_for(uint32_t outcome) {
  switch (outcome) {
  case PQFPGA_ERROR_ARGUMENT:
  case PQFPGA_ERROR_CONTEXT:
  case PQFPGA_ERROR_LENGTH:
  case PQFPGA_ERROR_SEED:
    return BAD_PARAMETER;
  case PQFPGA_ERROR_KEY_MISMATCH:
  case PQFPGA_KEY_CHECKSUM:
  case PQFPGA_KEY_COEFFICIENT:
    return BAD_KEY;
  case PQFPGA_ERROR_MEMORY:
    return NO_MEMORY;
  default:
    return BAD_DEVICE;
  }
}
