// handshakes WORKERS THREADS EACH: TLS 1.3 with client certificates, both ends in one thread.
//
// With WORKERS above zero it is a server that forks: it shakes hands once, which opens the device,
// and then each worker runs the threads. It reads ca, server and client from the current folder.
#include <openssl/ssl.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include "require.h"

enum { MAX_THREADS = 64, MAX_FLIGHTS = 20 };

static SSL_CTX *servers, *clients;
static long each;

static SSL_CTX *new_side(const char *certificate, const char *key) {
  SSL_CTX *side = SSL_CTX_new(TLS_method());
  REQUIRE(side != NULL && SSL_CTX_set_min_proto_version(side, TLS1_3_VERSION) == 1);
  REQUIRE(SSL_CTX_use_certificate_file(side, certificate, SSL_FILETYPE_PEM) == 1);
  REQUIRE(SSL_CTX_use_PrivateKey_file(side, key, SSL_FILETYPE_PEM) == 1);
  REQUIRE(SSL_CTX_load_verify_file(side, "ca.crt") == 1);
  SSL_CTX_set_verify(side, SSL_VERIFY_PEER | SSL_VERIFY_FAIL_IF_NO_PEER_CERT, NULL);
  SSL_CTX_set_mode(side, SSL_MODE_NO_AUTO_CHAIN);
  SSL_CTX_set_num_tickets(side, 0);
  return side;
}

static int is_done_after_a_step(SSL *end) {
  const int result = SSL_do_handshake(end);
  const int error = SSL_get_error(end, result);
  REQUIRE(result == 1 || error == SSL_ERROR_WANT_READ || error == SSL_ERROR_WANT_WRITE);
  return result == 1;
}

static void shake_hands(void) {
  SSL *server = SSL_new(servers);
  SSL *client = SSL_new(clients);
  BIO *near = NULL;
  BIO *far = NULL;
  REQUIRE(server != NULL && client != NULL && BIO_new_bio_pair(&near, 0, &far, 0) == 1);
  SSL_set_bio(server, near, near);
  SSL_set_bio(client, far, far);
  SSL_set_accept_state(server);
  SSL_set_connect_state(client);
  for (int flights = 0; is_done_after_a_step(client) + is_done_after_a_step(server) != 2;) {
    REQUIRE(++flights < MAX_FLIGHTS);
  }
  REQUIRE(SSL_get0_peer_certificate(server) != NULL && SSL_get_verify_result(server) == X509_V_OK);
  SSL_free(server);
  SSL_free(client);
}

static void *run_thread(void *unused) {
  for (long i = 0; i < each; i++) {
    shake_hands();
  }
  return unused;
}

static void run_threads(long count) {
  pthread_t threads[MAX_THREADS];
  REQUIRE(count <= MAX_THREADS);
  for (long i = 0; i < count; i++) {
    REQUIRE(pthread_create(&threads[i], NULL, run_thread, NULL) == 0);
  }
  for (long i = 0; i < count; i++) {
    REQUIRE(pthread_join(threads[i], NULL) == 0);
  }
}

// True in a worker, and in the parent false once all have ended well.
static int fork_workers(long count) {
  shake_hands();
  for (long i = 0; i < count; i++) {
    const pid_t worker = fork();
    REQUIRE(worker >= 0);
    if (worker == 0) {
      return 1;
    }
  }
  for (int status = 0; count-- > 0;) {
    REQUIRE(wait(&status) > 0 && status == 0);
  }
  return 0;
}

int main(int argc, char **argv) {
  REQUIRE(argc == 4);
  const long workers = strtol(argv[1], NULL, 10);
  each = strtol(argv[3], NULL, 10);
  servers = new_side("server.crt", "server.key");
  clients = new_side("client.crt", "client.key");
  if (workers == 0 || fork_workers(workers)) {
    run_threads(strtol(argv[2], NULL, 10));
  }
  SSL_CTX_free(servers);
  SSL_CTX_free(clients);
  OPENSSL_cleanup(); // so that the provider is torn down in every release
  return 0;
}
