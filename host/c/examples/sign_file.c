// Make keys, and sign and verify a file of any size in constant memory, with any scheme:
//
//   cc sign_file.c $(pkg-config --cflags --libs pqfpga) -o sign_file
//   ./sign_file ml-dsa-65 keygen NAME.key NAME.pub
//   ./sign_file ml-dsa-65 sign NAME.key FILE > FILE.sig
//   ./sign_file ml-dsa-65 verify NAME.pub FILE FILE.sig
//
// It uses the board, unless PQFPGA_BACKEND is csim or rtl. Keys and signatures are raw. The exit
// status is 0 for success, 1 for a signature that is not valid, and 2 for any other failure.
// A HAWK secret key may be followed by its public key, and must be on an overlay with no keygen IP.
#define _DEFAULT_SOURCE // NOLINT(bugprone-reserved-identifier): for explicit_bzero

#include <libpqfpga.h>

#include <err.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { NOT_VALID = 1, FAILED = 2 };
enum { PIECE_BYTES = 1 << 16 };

typedef struct {
  uint8_t *bytes;
  size_t length, room;
} buffer;

static pqfpga_ctx *ctx;
static buffer secret_key, public_key, signature;
static pqfpga_sign_stream *signing;
static pqfpga_verify_stream *verifying;
// Files that this run has made, and that must not stay unless it succeeds.
static const char *unfinished[2];

// However the program exits. A stream has a copy of its key, which `abort` wipes.
static void clean_up(void) {
  if (secret_key.bytes != NULL) {
    explicit_bzero(secret_key.bytes, secret_key.room);
  }
  pqfpga_sign_abort(signing);
  pqfpga_verify_abort(verifying);
  pqfpga_free(ctx);
  for (size_t i = 0; i < 2 && unfinished[i] != NULL; i++) {
    unlink(unfinished[i]);
  }
}

static void require(uint32_t outcome, const char *subject) {
  if (outcome != PQFPGA_OK) {
    errx(FAILED, "%s: %s", subject, pqfpga_last_error());
  }
}

// With a byte to spare, which tells a file that is too long.
static buffer new_buffer(size_t longest) {
  const buffer made = {malloc(longest + 1), longest, longest + 1};
  if (made.bytes == NULL) {
    err(FAILED, "malloc");
  }
  return made;
}

static int open_file(const char *path, int flags, mode_t mode) {
  const int file = open(path, flags | O_CLOEXEC, mode);
  if (file < 0) {
    err(FAILED, "%s", path);
  }
  return file;
}

// Until the room is full or the file ends. Without stdio, whose buffer would keep a copy of a key.
static void fill(buffer *into, int file, const char *path) {
  into->length = 0;
  for (ssize_t got = 1; got != 0 && into->length < into->room; into->length += (size_t)got) {
    got = read(file, into->bytes + into->length, into->room - into->length);
    if (got < 0) {
      err(FAILED, "%s", path);
    }
  }
}

static bool read_whole(buffer *into, const char *path) {
  const int file = open_file(path, O_RDONLY, 0);
  fill(into, file, path);
  close(file);
  return into->length < into->room;
}

static void read_key(buffer *key, const char *path) {
  if (!read_whole(key, path)) {
    errx(FAILED, "%s is too long for a raw key", path);
  }
}

static void write_whole(const buffer *data, int file, const char *path) {
  for (size_t done = 0; done < data->length;) {
    const ssize_t put = write(file, data->bytes + done, data->length - done);
    if (put < 0) {
      err(FAILED, "%s", path);
    }
    done += (size_t)put;
  }
}

// The signature of a part verifies as well as any, so see that the stream gets the whole. A pipe
// cannot show that: it ends in the same way if its writer dies.
static void stream_file(const char *path) {
  const int file = open_file(path, O_RDONLY | O_NONBLOCK, 0); // or a pipe would wait for a writer
  struct stat before;
  struct stat after;
  if (fstat(file, &before) != 0 || !S_ISREG(before.st_mode)) {
    errx(FAILED, "%s is not a regular file", path);
  }
  static uint8_t bytes[PIECE_BYTES];
  buffer piece = {bytes, 0, sizeof bytes};
  off_t length = 0;
  do {
    fill(&piece, file, path);
    require(signing != NULL ? pqfpga_sign_update(signing, bytes, piece.length)
                            : pqfpga_verify_update(verifying, bytes, piece.length),
            path);
    length += (off_t)piece.length;
  } while (piece.length == piece.room && length <= before.st_size);
  if (fstat(file, &after) != 0 || before.st_size != length || after.st_size != length ||
      after.st_mtim.tv_sec != before.st_mtim.tv_sec ||
      after.st_mtim.tv_nsec != before.st_mtim.tv_nsec) {
    errx(FAILED, "%s changed while it was read", path);
  }
  close(file);
}

static int make_keys(const char *secret_path, const char *public_path) {
  require(pqfpga_keygen(ctx, public_key.bytes, &public_key.length, secret_key.bytes,
                        &secret_key.length),
          "making the keys");
  // No signal that can wait leaves half a pair.
  sigset_t all;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, NULL);
  const char *const paths[] = {secret_path, public_path};
  const buffer *const keys[] = {&secret_key, &public_key};
  const mode_t modes[] = {0600, 0666};
  for (size_t i = 0; i < 2; i++) {
    const int file = open_file(paths[i], O_WRONLY | O_CREAT | O_EXCL, modes[i]);
    unfinished[i] = paths[i];
    write_whole(keys[i], file, paths[i]);
    if (fsync(file) != 0 || close(file) != 0) {
      err(FAILED, "%s", paths[i]);
    }
  }
  unfinished[0] = NULL;
  return 0;
}

static int sign(const char *key_path, const char *path) {
  read_key(&secret_key, key_path);
  require(pqfpga_sign_init(ctx, &signing, NULL, 0, secret_key.bytes, secret_key.length), key_path);
  explicit_bzero(secret_key.bytes, secret_key.room);
  stream_file(path);
  const uint32_t outcome = pqfpga_sign_final(signing, signature.bytes, &signature.length);
  signing = NULL;
  require(outcome, "signing");
  write_whole(&signature, STDOUT_FILENO, "writing the signature");
  return 0;
}

static int verify(const char *key_path, const char *path, const char *signature_path) {
  read_key(&public_key, key_path);
  if (!read_whole(&signature, signature_path)) {
    errx(NOT_VALID, "%s is too long for a signature", signature_path);
  }
  require(pqfpga_verify_init(ctx, &verifying, signature.bytes, signature.length, NULL, 0,
                             public_key.bytes, public_key.length),
          key_path);
  stream_file(path);
  const uint32_t outcome = pqfpga_verify_final(verifying);
  verifying = NULL;
  if (outcome != PQFPGA_VALID) {
    const bool is_verdict = outcome == PQFPGA_INVALID || outcome == PQFPGA_SIGNATURE_MALFORMED;
    errx(is_verdict ? NOT_VALID : FAILED, "%s: %s", path, pqfpga_last_error());
  }
  printf("%s: valid, on %s\n", path, pqfpga_backend(ctx));
  return 0;
}

int main(int argc, char **argv) {
  const bool is_keygen = argc == 5 && strcmp(argv[2], "keygen") == 0;
  const bool is_sign = argc == 5 && strcmp(argv[2], "sign") == 0;
  if (!is_keygen && !is_sign && !(argc == 6 && strcmp(argv[2], "verify") == 0)) {
    errx(FAILED, "usage: sign_file SCHEME keygen NAME.key NAME.pub\n"
                 "   or: sign_file SCHEME sign NAME.key FILE > FILE.sig\n"
                 "   or: sign_file SCHEME verify NAME.pub FILE FILE.sig");
  }
  const char *const caution = pqfpga_scheme_caution(argv[1]);
  if (caution != NULL) {
    warnx("caution: %s", caution);
  }
  atexit(clean_up);
  require(pqfpga_new(&ctx, argv[1], NULL), "opening the accelerator");
  pqfpga_sizes sizes;
  require(pqfpga_get_sizes(ctx, &sizes), "asking for the sizes");
  secret_key = new_buffer(sizes.secret_key + sizes.public_key); // room for a joined key
  public_key = new_buffer(sizes.public_key);
  signature = new_buffer(sizes.max_signature);
  if (is_keygen) {
    return make_keys(argv[3], argv[4]);
  }
  return is_sign ? sign(argv[3], argv[4]) : verify(argv[3], argv[4], argv[5]);
}
