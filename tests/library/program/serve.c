// Makes the calls that client.py asks for, on one context and one key.
//
// A request and a reply are a count of fields, and then each field's length and bytes. A request's
// are a command, its options and its inputs. A reply's are the outcome, its text and the outputs.
// After a failure an output is all its room, for the test to see what was left there. It wipes all
// that it has held.
#include <unistd.h>

#include "harness.h"

enum { MAX_FIELDS = 1024 };

typedef struct {
  uint8_t *bytes;
  size_t count;
} field;

#define SPAN(one) (one).bytes, (one).count

static pqfpga_ctx *ctx;
static pqfpga_sizes sizes;
static pqfpga_key *key;

static uint32_t options;
static field request[MAX_FIELDS], *const in = request + 2, out[MAX_FIELDS];
static size_t rooms[MAX_FIELDS], inputs, outputs;

static field *output(size_t room) {
  rooms[outputs] = room;
  out[outputs] = (field){new_bytes(room), room};
  return &out[outputs++];
}

// A name ends in its zero, and no bytes stand for null.
static const char *name_in(field one) { return one.count != 0 ? (const char *)one.bytes : NULL; }

static uint32_t open_new(void) {
  const pqfpga_options chosen = {name_in(in[1]), name_in(in[2])};
  pqfpga_free(ctx);
  const uint32_t outcome = open_context(&ctx, name_in(in[0]), &chosen);
  CHECK((outcome == PQFPGA_OK) == (ctx != NULL));
  return outcome == PQFPGA_OK ? pqfpga_get_sizes(ctx, &sizes) : outcome;
}

static uint32_t describe(void) {
  const char *backend = pqfpga_backend(ctx);
  const uint64_t cycles = pqfpga_thread_cycles();
  memcpy(output(strlen(backend))->bytes, backend, strlen(backend));
  memcpy(output(sizeof sizes)->bytes, &sizes, sizeof sizes);
  memcpy(output(sizeof cycles)->bytes, &cycles, sizeof cycles);
  for (size_t i = 0; pqfpga_scheme_name(i) != NULL; i++) {
    const size_t length = strlen(pqfpga_scheme_name(i));
    memcpy(output(length)->bytes, pqfpga_scheme_name(i), length);
  }
  return PQFPGA_OK;
}

// It gives nothing for a scheme that has none.
static uint32_t caution(void) {
  const char *text = pqfpga_scheme_caution(name_in(in[0]));
  if (text != NULL) {
    const size_t length = strlen(text);
    memcpy(output(length)->bytes, text, length);
  }
  return PQFPGA_OK;
}

static uint32_t limit(void) {
  set_limits(ctx, (const limits *)in[0].bytes);
  return PQFPGA_OK;
}

static uint32_t keygen(void) {
  field *pk = output(sizes.public_key);
  field *sk = output(sizes.secret_key);
  return inputs == 0 ? pqfpga_keygen(ctx, pk->bytes, &pk->count, sk->bytes, &sk->count)
                     : pqfpga_keygen_from_seed(ctx, pk->bytes, &pk->count, sk->bytes, &sk->count,
                                               SPAN(in[0]));
}

static uint32_t expand(void) {
  field *expanded = output(sizes.expanded_key);
  return pqfpga_expand_privkey(ctx, expanded->bytes, &expanded->count, SPAN(in[0]));
}

// Of a secret key, or of an expanded and an encoded one. With neither, it only frees the last.
static uint32_t take_key(void) {
  pqfpga_key_free(key);
  key = NULL;
  if (inputs == 0) {
    return PQFPGA_OK;
  }
  const uint32_t outcome = inputs == 1
                               ? pqfpga_key_new(ctx, &key, SPAN(in[0]))
                               : pqfpga_key_from_expanded(ctx, &key, SPAN(in[0]), SPAN(in[1]));
  CHECK((outcome == PQFPGA_OK) == (key != NULL));
  if (outcome != PQFPGA_OK) {
    return outcome;
  }
  field *pk = output(sizes.public_key);
  return pqfpga_key_get_public(key, pk->bytes, &pk->count);
}

static uint32_t sign(void) {
  field *sig = output(sizes.signature);
  return pqfpga_sign(ctx, sig->bytes, &sig->count, SPAN(in[1]), NO_CONTEXT, SPAN(in[0]));
}

static uint32_t sign_in_pieces(void) {
  pqfpga_sign_stream *stream = NULL;
  const uint32_t outcome = pqfpga_sign_init(ctx, &stream, NO_CONTEXT, SPAN(in[0]));
  if (outcome != PQFPGA_OK) {
    return outcome;
  }
  for (size_t i = 1; i < inputs; i++) {
    OK(pqfpga_sign_update(stream, SPAN(in[i])));
  }
  field *sig = output(sizes.signature);
  return pqfpga_sign_final(stream, sig->bytes, &sig->count);
}

static uint32_t sign_many(void) {
  static pqfpga_sign_item items[MAX_FIELDS];
  for (size_t i = 1; i < inputs; i++) {
    const field *sig = output(sizes.max_signature);
    items[i - 1] = (pqfpga_sign_item){SPAN(in[i]), SPAN(in[0]), SPAN(*sig)};
  }
  const uint32_t outcome = pqfpga_sign_many(ctx, items, outputs, key, options);
  for (size_t i = 0; i < outputs; i++) {
    out[i].count = items[i].sig_len;
  }
  return outcome;
}

static uint32_t sign_known_answer(void) {
  field *sig = output(sizes.max_signature);
  pqfpga_sign_item item = {SPAN(in[1]), SPAN(in[0]), SPAN(*sig)};
  const uint32_t outcome =
      pqfpga_sign_known_answer(ctx, &item, key, options, SPAN(in[2]), SPAN(in[3]));
  sig->count = item.sig_len;
  return outcome;
}

// A context and a key, and then each message with its signature. It gives each item's outcome.
static uint32_t verify_many(void) {
  static pqfpga_verify_item items[MAX_FIELDS];
  const size_t count = inputs / 2 - 1;
  for (size_t i = 0; i < count; i++) {
    const field *pair = &in[2 + 2 * i];
    items[i] = (pqfpga_verify_item){SPAN(pair[0]), SPAN(in[0]), SPAN(pair[1]), SPAN(in[1]), 0};
  }
  pqfpga_verify_many(ctx, items, count, options);
  for (size_t i = 0; i < count; i++) {
    memcpy(output(sizeof items[i].outcome)->bytes, &items[i].outcome, sizeof items[i].outcome);
  }
  return PQFPGA_OK;
}

static uint32_t run(const char *name) {
  static const struct {
    const char *name;
    uint32_t (*run)(void);
  } commands[] = {
#define COMMAND(name) {#name, name}
      COMMAND(open_new),  COMMAND(describe),          COMMAND(limit),       COMMAND(keygen),
      COMMAND(expand),    COMMAND(take_key),          COMMAND(sign),        COMMAND(sign_in_pieces),
      COMMAND(sign_many), COMMAND(sign_known_answer), COMMAND(verify_many), COMMAND(caution),
  };
  size_t i = 0;
  while (strcmp(commands[i].name, name) != 0) {
    CHECK(++i != sizeof commands / sizeof *commands);
  }
  return commands[i].run();
}

// Not through stdio, whose buffers would keep the secrets. False at the end of the input.
static bool receive(void *bytes, size_t count) {
  for (size_t done = 0; done < count;) {
    const ssize_t got = read(STDIN_FILENO, (uint8_t *)bytes + done, count - done);
    if (got <= 0) {
      return false;
    }
    done += (size_t)got;
  }
  return true;
}

static void send_bytes(const void *bytes, size_t count) {
  CHECK(write(STDOUT_FILENO, bytes, count) == (ssize_t)count);
}

static void send_field(const void *bytes, size_t count) {
  send_bytes(&count, sizeof count);
  send_bytes(bytes, count);
}

static void discard(field one) {
  explicit_bzero(SPAN(one));
  free(one.bytes);
}

static void reply(uint32_t outcome) {
  const char *text = outcome != PQFPGA_OK ? pqfpga_last_error() : "";
  send_bytes(&(size_t){2 + outputs}, sizeof(size_t));
  send_field(&outcome, sizeof outcome);
  send_field(text, strlen(text));
  for (size_t i = 0; i < outputs; i++) {
    CHECK(outcome == PQFPGA_OK || out[i].count == 0);
    send_field(out[i].bytes, outcome == PQFPGA_OK ? out[i].count : rooms[i]);
    discard((field){out[i].bytes, rooms[i]});
  }
  outputs = 0;
}

void serve(char **schemes) {
  (void)schemes;
  for (size_t fields = 0; receive(&fields, sizeof fields);) {
    CHECK(fields >= 2 && fields <= MAX_FIELDS);
    for (field *one = request; one != request + fields; one++) {
      CHECK(receive(&one->count, sizeof one->count));
      one->bytes = new_bytes(one->count);
      CHECK(receive(SPAN(*one)));
    }
    inputs = fields - 2;
    memcpy(&options, request[1].bytes, sizeof options);
    const uint32_t outcome = run((const char *)request[0].bytes);
    for (size_t i = 0; i < fields; i++) {
      discard(request[i]);
    }
    reply(outcome);
  }
  pqfpga_key_free(key);
  pqfpga_free(ctx);
}
