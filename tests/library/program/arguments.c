// Bad arguments. Each gives its outcome and a text that names the cause, and the next call works.
#include "harness.h"

#define REFUSED(outcome, words, call) refused(__LINE__, #call, outcome, words, call)
#define IS_NULL(what, call) REFUSED(PQFPGA_ERROR_ARGUMENT, what " is null", call)

#define PK s.pk, s.sizes.public_key
#define SK s.sk, s.sizes.secret_key
#define SIG s.sig, s.sig_len
#define SEED s.seed, s.sizes.seed
#define EXPANDED s.expanded, s.sizes.expanded_key

// Ample for any output.
enum { ROOM = 1 << 18 };

static subject s;
static uint8_t first[ROOM], second[ROOM];
static size_t lengths[2];
static pqfpga_sign_item item;

static void start_over(void) {
  memset(first, UNTOUCHED, ROOM);
  memset(second, UNTOUCHED, ROOM);
  lengths[0] = lengths[1] = 0;
}

// The length of an output, which must be zero after a refusal.
static size_t *room(size_t which, size_t bytes) {
  lengths[which] = bytes;
  return &lengths[which];
}

#define FIRST first, room(0, ROOM)
#define SECOND second, room(1, ROOM)

static pqfpga_sign_item *to_sign(const uint8_t *msg, size_t msg_len, const uint8_t *context,
                                 size_t context_len, uint8_t *sig, size_t sig_len) {
  item = (pqfpga_sign_item){.msg = msg, .msg_len = msg_len, .sig_len = sig_len};
  item.context = context, item.context_len = context_len, item.sig = sig;
  return &item;
}

#define ITEM to_sign(MESSAGE, NO_CONTEXT, first, ROOM)

static void refused(int line, const char *call, uint32_t due, const char *words, uint32_t outcome) {
  expect(__FILE__, line, call, due, outcome);
  const bool is_clear = strstr(pqfpga_last_error(), words) != NULL &&
                        strstr(pqfpga_strerror(outcome), "does not know") == NULL;
  const bool left_nothing = are_all(first, ROOM, UNTOUCHED) && are_all(second, ROOM, UNTOUCHED) &&
                            lengths[0] == 0 && lengths[1] == 0 && item.sig_len == 0;
  if (!is_clear || !left_nothing) {
    fail(__FILE__, line, is_clear ? "it left an output" : "the text is another", outcome);
  }
  EXPECT(PQFPGA_VALID, verdict(&s, SIG));
  // So that this text cannot pass for the next one's.
  pqfpga_ctx *none = NULL;
  EXPECT(PQFPGA_ERROR_SCHEME, pqfpga_new(&none, "", NULL));
}

static void begin(const char *scheme) {
  s = new_subject(scheme, 0);
  start_over();
}

static void end(void) {
  OK(pqfpga_sign(s.ctx, FIRST, MESSAGE, NO_CONTEXT, SK));
  EXPECT(PQFPGA_VALID, verdict(&s, first, lengths[0]));
  free_subject(&s);
}

static pqfpga_sign_stream *open_to_sign(void) {
  pqfpga_sign_stream *stream = NULL;
  OK(pqfpga_sign_init(s.ctx, &stream, NO_CONTEXT, SK));
  return stream;
}

static void null_in_contexts_and_keys(void) {
  pqfpga_ctx *ctx = s.ctx;
  pqfpga_key *key = s.key;
  IS_NULL("the place for the context", pqfpga_new(NULL, s.scheme, NULL));
  IS_NULL("the scheme's name", pqfpga_new(&ctx, NULL, NULL));
  CHECK(ctx == NULL && strcmp(pqfpga_backend(NULL), "") == 0);
  CHECK(pqfpga_scheme_caution(NULL) == NULL && pqfpga_scheme_caution("") == NULL);
  pqfpga_free(NULL);
  pqfpga_key_free(NULL);
  IS_NULL("the context", pqfpga_get_sizes(NULL, &(pqfpga_sizes){0}));
  IS_NULL("the sizes", pqfpga_get_sizes(s.ctx, NULL));

  IS_NULL("the context", pqfpga_keygen(NULL, FIRST, SECOND));
  IS_NULL("buffer for the public key", pqfpga_keygen(s.ctx, NULL, room(0, ROOM), SECOND));
  IS_NULL("length for the public key", pqfpga_keygen(s.ctx, first, NULL, SECOND));
  IS_NULL("buffer for the secret key", pqfpga_keygen(s.ctx, FIRST, NULL, room(1, ROOM)));
  IS_NULL("length for the secret key", pqfpga_keygen(s.ctx, FIRST, second, NULL));
  IS_NULL("the context", pqfpga_keygen_from_seed(NULL, FIRST, SECOND, SEED));
  IS_NULL("public key", pqfpga_keygen_from_seed(s.ctx, NULL, room(0, ROOM), SECOND, SEED));
  IS_NULL("public key", pqfpga_keygen_from_seed(s.ctx, first, NULL, SECOND, SEED));
  IS_NULL("secret key", pqfpga_keygen_from_seed(s.ctx, FIRST, NULL, room(1, ROOM), SEED));
  IS_NULL("secret key", pqfpga_keygen_from_seed(s.ctx, FIRST, second, NULL, SEED));
  IS_NULL("the seed", pqfpga_keygen_from_seed(s.ctx, FIRST, SECOND, NULL, s.sizes.seed));
  IS_NULL("the seed", pqfpga_keygen_from_seed(s.ctx, FIRST, SECOND, NULL, 0));

  IS_NULL("the context", pqfpga_key_new(NULL, &key, SK));
  CHECK(key == NULL);
  IS_NULL("the place for the key", pqfpga_key_new(s.ctx, NULL, SK));
  IS_NULL("the secret key", pqfpga_key_new(s.ctx, &key, NULL, s.sizes.secret_key));
  IS_NULL("the key", pqfpga_key_get_public(NULL, FIRST));
  IS_NULL("buffer for the public key", pqfpga_key_get_public(s.key, NULL, room(0, ROOM)));
  IS_NULL("length for the public key", pqfpga_key_get_public(s.key, first, NULL));

  IS_NULL("the context", pqfpga_expand_privkey(NULL, FIRST, SK));
  IS_NULL("buffer for the expanded key", pqfpga_expand_privkey(s.ctx, NULL, room(0, ROOM), SK));
  IS_NULL("length for the expanded key", pqfpga_expand_privkey(s.ctx, first, NULL, SK));
  IS_NULL("the secret key", pqfpga_expand_privkey(s.ctx, FIRST, NULL, s.sizes.secret_key));
  IS_NULL("the context", pqfpga_key_from_expanded(NULL, &key, EXPANDED, PK));
  IS_NULL("the place for the key", pqfpga_key_from_expanded(s.ctx, NULL, EXPANDED, PK));
  if (s.expanded != NULL) {
    IS_NULL("expanded key", pqfpga_key_from_expanded(s.ctx, &key, NULL, s.sizes.expanded_key, PK));
    IS_NULL("encoded key", pqfpga_key_from_expanded(s.ctx, &key, EXPANDED, NULL, 1));
  }
}

static void null_in_signing(void) {
  IS_NULL("the context", pqfpga_sign(NULL, FIRST, MESSAGE, NO_CONTEXT, SK));
  IS_NULL("signature", pqfpga_sign(s.ctx, NULL, room(0, ROOM), MESSAGE, NO_CONTEXT, SK));
  IS_NULL("signature", pqfpga_sign(s.ctx, first, NULL, MESSAGE, NO_CONTEXT, SK));
  IS_NULL("a message", pqfpga_sign(s.ctx, FIRST, NULL, 1, NO_CONTEXT, SK));
  IS_NULL("a message", pqfpga_sign(s.ctx, FIRST, NULL, LONG_BYTES, NO_CONTEXT, SK));
  IS_NULL("a message's context", pqfpga_sign(s.ctx, FIRST, MESSAGE, NULL, 1, SK));
  IS_NULL("secret key", pqfpga_sign(s.ctx, FIRST, MESSAGE, NO_CONTEXT, NULL, s.sizes.secret_key));

  IS_NULL("the context", pqfpga_sign_many(NULL, ITEM, 1, s.key, 0));
  IS_NULL("the array of items", pqfpga_sign_many(s.ctx, NULL, 1, s.key, 0));
  IS_NULL("the key", pqfpga_sign_many(s.ctx, ITEM, 1, NULL, 0));
  IS_NULL("a message",
          pqfpga_sign_many(s.ctx, to_sign(NULL, 1, NO_CONTEXT, first, ROOM), 1, s.key, 0));
  IS_NULL("context", pqfpga_sign_many(s.ctx, to_sign(MESSAGE, NULL, 1, first, ROOM), 1, s.key, 0));
  IS_NULL("signature",
          pqfpga_sign_many(s.ctx, to_sign(MESSAGE, NO_CONTEXT, NULL, ROOM), 1, s.key, 0));
  OK(pqfpga_sign_many(s.ctx, NULL, 0, s.key, 0));

  IS_NULL("the context", pqfpga_sign_known_answer(NULL, ITEM, s.key, 0, SEED, NULL, 0));
  IS_NULL("items", pqfpga_sign_known_answer(s.ctx, NULL, s.key, 0, SEED, NULL, 0));
  IS_NULL("the key", pqfpga_sign_known_answer(s.ctx, ITEM, NULL, 0, SEED, NULL, 0));
  IS_NULL("the seed", pqfpga_sign_known_answer(s.ctx, ITEM, s.key, 0, NULL, 1, NULL, 0));
  // A null nonce of any length, of which one may be the scheme's.
  for (size_t length = 1; length <= 64; length++) {
    const uint32_t outcome = pqfpga_sign_known_answer(s.ctx, ITEM, s.key, 0, SEED, NULL, length);
    CHECK(outcome == PQFPGA_ERROR_NONCE || outcome == PQFPGA_ERROR_SEED ||
          outcome == PQFPGA_ERROR_ARGUMENT);
  }
}

static void null_in_verifying(void) {
  IS_NULL("the context", pqfpga_verify(NULL, SIG, MESSAGE, NO_CONTEXT, PK));
  IS_NULL("the signature", pqfpga_verify(s.ctx, NULL, s.sig_len, MESSAGE, NO_CONTEXT, PK));
  IS_NULL("a message", pqfpga_verify(s.ctx, SIG, NULL, 1, NO_CONTEXT, PK));
  IS_NULL("a message's context", pqfpga_verify(s.ctx, SIG, MESSAGE, NULL, 1, PK));
  IS_NULL("public key", pqfpga_verify(s.ctx, SIG, MESSAGE, NO_CONTEXT, NULL, s.sizes.public_key));
  EXPECT(PQFPGA_SIGNATURE_MALFORMED, verdict(&s, NULL, 0));
  EXPECT(PQFPGA_INVALID, pqfpga_verify(s.ctx, SIG, NULL, 0, NO_CONTEXT, PK));

  pqfpga_verify_item items[] = {{MESSAGE, NO_CONTEXT, SIG, PK, PQFPGA_VALID},
                                {NULL, 1, NO_CONTEXT, SIG, PK, PQFPGA_VALID}};
  IS_NULL("item 1: a message", pqfpga_verify_many(s.ctx, items, 2, 0));
  CHECK(items[0].outcome == PQFPGA_ERROR_ARGUMENT && items[1].outcome == PQFPGA_ERROR_ARGUMENT);
  IS_NULL("the context", pqfpga_verify_many(NULL, items, 1, 0));
  IS_NULL("the array of items", pqfpga_verify_many(s.ctx, NULL, 1, 0));
  REFUSED(PQFPGA_BAD_COUNT, "no items", pqfpga_verify_many(s.ctx, NULL, 0, 0));
}

static void null_in_streams(void) {
  pqfpga_sign_stream *open = open_to_sign();
  pqfpga_sign_stream *signing = open;
  IS_NULL("the context", pqfpga_sign_init(NULL, &signing, NO_CONTEXT, SK));
  CHECK(signing == NULL);
  IS_NULL("the stream", pqfpga_sign_init(s.ctx, NULL, NO_CONTEXT, SK));
  IS_NULL("a message's context", pqfpga_sign_init(s.ctx, &signing, NULL, 1, SK));
  IS_NULL("secret key", pqfpga_sign_init(s.ctx, &signing, NO_CONTEXT, NULL, s.sizes.secret_key));
  IS_NULL("the context", pqfpga_sign_init_with_key(NULL, &signing, NO_CONTEXT, s.key, 0));
  IS_NULL("the stream", pqfpga_sign_init_with_key(s.ctx, NULL, NO_CONTEXT, s.key, 0));
  IS_NULL("a message's context", pqfpga_sign_init_with_key(s.ctx, &signing, NULL, 1, s.key, 0));
  IS_NULL("the key", pqfpga_sign_init_with_key(s.ctx, &signing, NO_CONTEXT, NULL, 0));
  IS_NULL("the stream", pqfpga_sign_update(NULL, MESSAGE));
  OK(pqfpga_sign_update(open, NULL, 0));
  IS_NULL("a piece of the message", pqfpga_sign_update(open, NULL, 1));
  REFUSED(PQFPGA_ERROR_ARGUMENT, "an earlier piece", pqfpga_sign_update(open, MESSAGE));
  REFUSED(PQFPGA_ERROR_ARGUMENT, "an earlier piece", pqfpga_sign_final(open, FIRST));
  IS_NULL("the stream", pqfpga_sign_final(NULL, FIRST));
  IS_NULL("buffer for the signature", pqfpga_sign_final(open_to_sign(), NULL, room(0, ROOM)));
  IS_NULL("length for the signature", pqfpga_sign_final(open_to_sign(), first, NULL));
  pqfpga_sign_abort(NULL);

  pqfpga_verify_stream *checking = NULL;
  IS_NULL("the context", pqfpga_verify_init(NULL, &checking, SIG, NO_CONTEXT, PK));
  IS_NULL("the stream", pqfpga_verify_init(s.ctx, NULL, SIG, NO_CONTEXT, PK));
  IS_NULL("the signature", pqfpga_verify_init(s.ctx, &checking, NULL, 1, NO_CONTEXT, PK));
  IS_NULL("a message's context", pqfpga_verify_init(s.ctx, &checking, SIG, NULL, 1, PK));
  IS_NULL("the public key", pqfpga_verify_init(s.ctx, &checking, SIG, NO_CONTEXT, NULL, 1));
  IS_NULL("the stream", pqfpga_verify_update(NULL, MESSAGE));
  IS_NULL("the stream", pqfpga_verify_final(NULL));
  pqfpga_verify_abort(NULL);
  OK(pqfpga_verify_init(s.ctx, &checking, SIG, NO_CONTEXT, PK));
  OK(pqfpga_verify_update(checking, MESSAGE));
  IS_NULL("a piece of the message", pqfpga_verify_update(checking, NULL, 1));
  REFUSED(PQFPGA_ERROR_ARGUMENT, "an earlier piece", pqfpga_verify_final(checking));
  OK(pqfpga_verify_init(s.ctx, &checking, NULL, 0, NO_CONTEXT, PK));
  EXPECT(PQFPGA_SIGNATURE_MALFORMED, pqfpga_verify_final(checking));
}

void null_pointers(char **schemes) {
  begin(schemes[0]);
  null_in_contexts_and_keys();
  null_in_signing();
  null_in_verifying();
  null_in_streams();
  end();
}

// Nothing, a byte less, a byte more, and lengths that are right in their low bits. The bytes are
// never there beyond the right length, so none of these may be read.
static size_t wrong(size_t right, size_t which) {
  const size_t all[] = {0, right - 1, right + 1, right + (1 << 16), right + ((size_t)1 << 32)};
  return which < sizeof all / sizeof *all ? all[which] : SIZE_MAX;
}

void wrong_lengths(char **schemes) {
  begin(schemes[0]);
  pqfpga_key *key = NULL;
  pqfpga_sign_stream *signing = NULL;
  pqfpga_verify_stream *checking = NULL;
  static const uint8_t pem[] = "-----BEGIN PRIVATE KEY-----\nMDQCAQAwCwYJYIZI\n";
  REFUSED(PQFPGA_KEY_LENGTH, "from PEM", pqfpga_key_new(s.ctx, &key, pem, sizeof pem));
  REFUSED(PQFPGA_KEY_LENGTH, "from PEM",
          pqfpga_verify(s.ctx, SIG, MESSAGE, NO_CONTEXT, pem, sizeof pem));
#define WRONG(kind, call) REFUSED(PQFPGA_KEY_LENGTH, "wrong length: " kind " key of", call)
  for (size_t which = 0; which < 6; which++) {
    const size_t pk_len = wrong(s.sizes.public_key, which);
    const size_t sk_len = wrong(s.sizes.secret_key, which);
    WRONG("a secret", pqfpga_sign(s.ctx, FIRST, MESSAGE, NO_CONTEXT, s.sk, sk_len));
    WRONG("a secret", pqfpga_key_new(s.ctx, &key, s.sk, sk_len));
    WRONG("a secret", pqfpga_expand_privkey(s.ctx, FIRST, s.sk, sk_len));
    WRONG("a secret", pqfpga_sign_init(s.ctx, &signing, NO_CONTEXT, s.sk, sk_len));
    WRONG("a public", pqfpga_verify(s.ctx, SIG, MESSAGE, NO_CONTEXT, s.pk, pk_len));
    WRONG("a public", pqfpga_verify_init(s.ctx, &checking, SIG, NO_CONTEXT, s.pk, pk_len));
    if (s.expanded != NULL) {
      const size_t expanded_len = wrong(s.sizes.expanded_key, which);
      WRONG("an expanded", pqfpga_key_from_expanded(s.ctx, &key, s.expanded, expanded_len, PK));
      REFUSED(PQFPGA_KEY_LENGTH, "wrong length",
              pqfpga_key_from_expanded(s.ctx, &key, EXPANDED, s.pk, pk_len));
    }
    if (which == 1 || which == 2) {
      continue; // these may be the length of a seed, or of a signature in some format
    }
    const size_t seed_len = wrong(s.sizes.seed, which);
    const size_t sig_len = wrong(s.sig_len, which);
    REFUSED(PQFPGA_ERROR_SEED, "the seed must have",
            pqfpga_keygen_from_seed(s.ctx, FIRST, SECOND, s.seed, seed_len));
    REFUSED(PQFPGA_SIGNATURE_MALFORMED, "does not decode", verdict(&s, s.sig, sig_len));
    OK(pqfpga_verify_init(s.ctx, &checking, s.sig, sig_len, NO_CONTEXT, PK));
    REFUSED(PQFPGA_SIGNATURE_MALFORMED, "does not decode", pqfpga_verify_final(checking));
  }
  REFUSED(PQFPGA_ERROR_SEED, "the seed",
          pqfpga_sign_known_answer(s.ctx, ITEM, s.key, 0, second, 1000, NULL, 0));

#define TOO_LONG(call) REFUSED(PQFPGA_ERROR_CONTEXT, "a context of 256 bytes", call)
  TOO_LONG(pqfpga_sign(s.ctx, FIRST, MESSAGE, second, 256, SK));
  TOO_LONG(pqfpga_verify(s.ctx, SIG, MESSAGE, second, 256, PK));
  TOO_LONG(pqfpga_sign_init(s.ctx, &signing, second, 256, SK));
  TOO_LONG(pqfpga_verify_init(s.ctx, &checking, SIG, second, 256, PK));

#define UNKNOWN(call) REFUSED(PQFPGA_ERROR_ARGUMENT, "option", call)
  pqfpga_verify_item good = {MESSAGE, NO_CONTEXT, SIG, PK, 0};
  UNKNOWN(pqfpga_sign_many(s.ctx, ITEM, 1, s.key, 1u << 31));
  UNKNOWN(pqfpga_sign_many(s.ctx, ITEM, 1, s.key, PQFPGA_FORMAT_MASK));
  UNKNOWN(pqfpga_sign_init_with_key(s.ctx, &signing, NO_CONTEXT, s.key, PQFPGA_FORMAT_MASK));
  UNKNOWN(pqfpga_verify_many(s.ctx, &good, 1, PQFPGA_UNVERIFIED));
  end();
}

static void filled(size_t which, const uint8_t *buffer, size_t bytes) {
  CHECK(lengths[which] == bytes && are_all(buffer + bytes, ROOM - bytes, UNTOUCHED));
}

void short_outputs(char **schemes) {
  begin(schemes[0]);
  const pqfpga_sizes due = s.sizes;
#define SHORT(what, call) REFUSED(PQFPGA_ERROR_LENGTH, what " needs room for", call)
  for (size_t which = 0; which < 2; which++) {
#define LESS(member) (which == 0 ? 0 : due.member - 1)
    SHORT("public key", pqfpga_keygen(s.ctx, first, room(0, LESS(public_key)), SECOND));
    SHORT("secret key", pqfpga_keygen(s.ctx, FIRST, second, room(1, LESS(secret_key))));
    SHORT("secret key",
          pqfpga_keygen_from_seed(s.ctx, FIRST, second, room(1, LESS(secret_key)), SEED));
    SHORT("public key", pqfpga_key_get_public(s.key, first, room(0, LESS(public_key))));
    SHORT("signature",
          pqfpga_sign(s.ctx, first, room(0, LESS(signature)), MESSAGE, NO_CONTEXT, SK));
    SHORT("signature", pqfpga_sign_final(open_to_sign(), first, room(0, LESS(signature))));
    if (s.expanded != NULL) {
      SHORT("expanded key", pqfpga_expand_privkey(s.ctx, first, room(0, LESS(expanded_key)), SK));
    }
    pqfpga_sign_item items[] = {{MESSAGE, NO_CONTEXT, first, ROOM},
                                {MESSAGE, NO_CONTEXT, second, LESS(signature)}};
    SHORT("item 1: the signature", pqfpga_sign_many(s.ctx, items, 2, s.key, 0));
    CHECK(items[0].sig_len == 0 && items[1].sig_len == 0);
  }

  // With more room than it needs, a call still writes no byte beyond its result.
  OK(pqfpga_keygen(s.ctx, FIRST, SECOND));
  filled(0, first, due.public_key);
  filled(1, second, due.secret_key);
  start_over();
  OK(pqfpga_key_get_public(s.key, FIRST));
  filled(0, first, due.public_key);
  CHECK(memcmp(first, PK) == 0);
  OK(pqfpga_sign(s.ctx, SECOND, MESSAGE, NO_CONTEXT, SK));
  filled(1, second, s.sig_len);
  if (s.expanded != NULL) {
    OK(pqfpga_expand_privkey(s.ctx, FIRST, SK));
    filled(0, first, due.expanded_key);
  }
  end();
}
