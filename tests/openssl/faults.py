"""The faults that tests plant in the provider."""

from tests.support.planted import Change

PROVIDER = "host/openssl"

KEY_NOT_WIPED = Change("keys.c", "explicit_bzero(key, sizeof *key);", "", PROVIDER)
OPERATION_LEAKED = Change("signature.c", "free(self);", "", PROVIDER)
CHECKS_ANNOUNCED = Change(
    "keys.c",
    "pqfpga_key *own = NULL;",
    'pqfpga_key *own = NULL; __builtin_puts("check");',
    PROVIDER,
)
KEY_WRITTEN_BY_ALL = Change(
    "signature.c", "self->key = key;", "self->key = key; key->has_public = true;", PROVIDER
)
