// The four kernels behind the C driver, as a program for another processor.
//
//   input    for each record: logn, the message's length in two bytes (low first), the seed of the
//            key, the nonce, the seed of the signature, and the message
//   output   a line for each: the public, secret and expanded key and the signature, in hexadecimal
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "falcon/tops.hpp"
#include "mock_ip.hpp"
#include "pqfpga_falcon.h"

using Bytes = std::vector<uint8_t>;

static void require(bool holds, const char *step) {
  if (!holds) {
    std::fprintf(stderr, "%s failed\n", step);
    std::exit(1);
  }
}

struct Attached {
  Attached(MockIp::Top top, uint32_t identity) : ip(top) {
    platform.context = &ip;
    platform.read = [](void *c, uint32_t at) { return static_cast<MockIp *>(c)->scalar(at); };
    platform.write = [](void *c, uint32_t at, uint32_t value) {
      static_cast<MockIp *>(c)->registers[at / 4] = value;
    };
    platform.wait = [](void *c, uint32_t polls) -> int {
      static_cast<MockIp *>(c)->step();
      return polls == 0;
    };
    platform.memory_address = uint64_t{8} << 32;
    platform.memory_bytes = PQFPGA_FALCON_MEMORY_BYTES(10, 1, 0xFFFF);
    platform.memory = ip.share(platform.memory_address, platform.memory_bytes);
    require(pqfpga_open(&device, &platform, identity) == PQFPGA_OK, "open");
  }

  MockIp ip;
  pqfpga_platform platform = {};
  pqfpga_device device = {};
};

static void take(uint8_t *bytes, size_t count) {
  require(std::fread(bytes, 1, count, stdin) == count, "reading a record");
}

static void show(const Bytes &bytes, char end) {
  for (const uint8_t byte : bytes) {
    std::putchar("0123456789abcdef"[byte >> 4]);
    std::putchar("0123456789abcdef"[byte & 15]);
  }
  std::putchar(end);
}

int main() {
  Attached keygen(MockIp::without_key<falcon_keygen>, PQFPGA_FALCON_IP_KEYGEN);
  Attached expander(MockIp::without_key<falcon_expand_privkey>, PQFPGA_FALCON_IP_EXPAND_PRIVKEY);
  Attached signer(falcon_sign, PQFPGA_FALCON_IP_SIGN);
  Attached verifier(falcon_verify, PQFPGA_FALCON_IP_VERIFY);

  for (uint8_t head[3]; std::fread(head, sizeof head, 1, stdin) == 1;) {
    const uint32_t logn = head[0];
    Bytes message(head[1] | head[2] << 8);
    Bytes pk(PQFPGA_FALCON_PUBLIC_KEY_BYTES(logn));
    Bytes sk(PQFPGA_FALCON_SECRET_KEY_BYTES(logn));
    Bytes expanded(PQFPGA_FALCON_EXPANDED_KEY_BYTES(logn));
    uint8_t seed[PQFPGA_FALCON_SEED_BYTES];
    pqfpga_falcon_sign_job job = {};
    take(seed, sizeof seed);
    take(job.nonce, sizeof job.nonce);
    take(job.seed, sizeof job.seed);
    take(message.data(), message.size());
    job.message = message.data();
    job.message_bytes = message.size();

    uint32_t status = pqfpga_falcon_keygen(&keygen.device, logn, seed, pk.data(), sk.data());
    require(status == PQFPGA_OK, "keygen");
    status =
        pqfpga_falcon_expand_privkey(&expander.device, logn, sk.data(), sk.size(), expanded.data());
    require(status == PQFPGA_OK, "expand_privkey");
    status = pqfpga_falcon_sign(&signer.device, logn, expanded.data(), expanded.size(),
                                PQFPGA_FALCON_FORMAT_COMPRESSED, &job, 1);
    require(status == PQFPGA_OK, "sign");
    pqfpga_falcon_verify_job check = {job.message, job.message_bytes, job.signature,
                                      job.signature_bytes, 0};
    status = pqfpga_falcon_verify(&verifier.device, logn, pk.data(), pk.size(),
                                  PQFPGA_FALCON_FORMAT_ANY, &check, 1);
    require(status == PQFPGA_VALID, "verify");

    show(pk, ' ');
    show(sk, ' ');
    show(expanded, ' ');
    show(Bytes(job.signature, job.signature + job.signature_bytes), '\n');
  }
  return 0;
}
