#include "params.h"

#include <string.h>

static OSSL_PARAM *find(const OSSL_PARAM params[], const char *name) {
  for (const OSSL_PARAM *one = params; one != NULL && one->key != NULL; one++) {
    if (strcmp(one->key, name) == 0) {
      return (OSSL_PARAM *)one;
    }
  }
  return NULL;
}

static bool is_integer(const OSSL_PARAM *one) {
  return one->data_type == OSSL_PARAM_INTEGER || one->data_type == OSSL_PARAM_UNSIGNED_INTEGER;
}

static bool refuse_type(const provider *self, const char *name, const char *type) {
  return FAIL(self, BAD_PARAMETER, "%s must be %s", name, type);
}

static bool take_string(const OSSL_PARAM *one, unsigned type, octets *value) {
  if (one->data_type != type || (one->data == NULL && one->data_size != 0)) {
    return false;
  }
  *value = (octets){one->data != NULL ? one->data : (const void *)"", one->data_size};
  return true;
}

bool take_octets(const provider *self, const OSSL_PARAM params[], const char *name, octets *value) {
  const OSSL_PARAM *one = find(params, name);
  if (one != NULL && one->data_type == OSSL_PARAM_OCTET_PTR && one->data != NULL) {
    const OSSL_PARAM target = OSSL_PARAM_octet_string(name, *(void **)one->data, one->data_size);
    return take_string(&target, OSSL_PARAM_OCTET_STRING, value) ||
           refuse_type(self, name, "an octet string");
  }
  return one == NULL || take_string(one, OSSL_PARAM_OCTET_STRING, value) ||
         refuse_type(self, name, "an octet string");
}

bool check_size(const provider *self, const char *name, size_t count, octets value) {
  return value.count == count ||
         FAIL(self, BAD_PARAMETER, "%s must have %zu bytes, not %zu", name, count, value.count);
}

bool take_sized(const provider *self, const OSSL_PARAM params[], const char *name, size_t count,
                octets *value) {
  return take_octets(self, params, name, value) &&
         (value->bytes == NULL || check_size(self, name, count, *value));
}

bool take_text(const provider *self, const OSSL_PARAM params[], const char *name, octets *value) {
  const OSSL_PARAM *one = find(params, name);
  return one == NULL || take_string(one, OSSL_PARAM_UTF8_STRING, value) ||
         refuse_type(self, name, "a UTF-8 string");
}

bool take_flag(const provider *self, const OSSL_PARAM params[], const char *name, bool *value) {
  const OSSL_PARAM *one = find(params, name);
  if (one == NULL) {
    return true;
  }
  if (one->data_type == OSSL_PARAM_REAL && one->data_size == sizeof(double) && one->data != NULL) {
    *value = *(const double *)one->data != 0;
    return true;
  }
  if (!is_integer(one) || one->data == NULL) {
    return refuse_type(self, name, "an integer");
  }
  *value = false;
  for (size_t i = 0; i < one->data_size; i++) {
    *value |= ((const uint8_t *)one->data)[i] != 0;
  }
  return true;
}

static bool refuse_room(const provider *self, const OSSL_PARAM *one) {
  return FAIL(self, BAD_PARAMETER, "%s needs room for %zu bytes, and has %zu", one->key,
              one->return_size, one->data_size);
}

bool give_number(const provider *self, OSSL_PARAM params[], const char *name, uint64_t value) {
  _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "integers are in the native order");
  OSSL_PARAM *one = find(params, name);
  if (one == NULL) {
    return true;
  }
  if (!is_integer(one)) {
    return refuse_type(self, name, "an integer");
  }
  one->return_size = value > INT32_MAX ? sizeof(int64_t) : sizeof(int32_t);
  if (one->data == NULL) {
    return true;
  }
  const size_t bits = 8 * one->data_size - (one->data_type == OSSL_PARAM_INTEGER);
  if (one->data_size == 0 || (bits < 64 && value >> bits != 0)) {
    return refuse_room(self, one);
  }
  memset(one->data, 0, one->data_size);
  memcpy(one->data, &value, one->data_size < sizeof value ? one->data_size : sizeof value);
  one->return_size = one->data_size;
  return true;
}

// Without a buffer, only the length is asked.
static bool give_string(const provider *self, OSSL_PARAM *one, const void *bytes, size_t count) {
  one->return_size = count;
  if (one->data == NULL) {
    return true;
  }
  if (one->data_size < count) {
    return refuse_room(self, one);
  }
  memcpy(one->data, bytes, count);
  return true;
}

bool give_octets(const provider *self, OSSL_PARAM params[], const char *name, const uint8_t *bytes,
                 size_t count) {
  OSSL_PARAM *one = find(params, name);
  if (one == NULL) {
    return true;
  }
  return one->data_type == OSSL_PARAM_OCTET_STRING ? give_string(self, one, bytes, count)
                                                   : refuse_type(self, name, "an octet string");
}

bool give_text(const provider *self, OSSL_PARAM params[], const char *name, const char *text) {
  OSSL_PARAM *one = find(params, name);
  if (one == NULL) {
    return true;
  }
  const size_t length = strlen(text);
  if (one->data_type == OSSL_PARAM_UTF8_PTR) {
    one->return_size = length;
    if (one->data != NULL) {
      *(const char **)one->data = text;
    }
    return true;
  }
  if (one->data_type != OSSL_PARAM_UTF8_STRING) {
    return refuse_type(self, name, "a UTF-8 string");
  }
  if (one->data != NULL && one->data_size > length) {
    ((char *)one->data)[length] = '\0';
  }
  return give_string(self, one, text, length);
}
