// HAETAE's three kernels behind the C driver, as a program for another processor.
//
//   input    for each record: the mode, the lengths of the context and of the message in a byte
//            each, the seed of the key, rnd, the context and the message
//   output   a line for each, in hexadecimal: the public key, the secret key and the signature
#include <cstdio>

#include "../support/answers.hpp"
#include "haetae/tops.hpp"
#include "pqfpga_haetae.h"

int main() {
  const size_t memory = PQFPGA_HAETAE_MEMORY_BYTES(5, 1, 0xFF);
  Attached keygen(MockIp::without_key<haetae_keygen>, PQFPGA_HAETAE_IP_KEYGEN, memory);
  Attached signer(haetae_sign, PQFPGA_HAETAE_IP_SIGN, memory);
  Attached verifier(haetae_verify, PQFPGA_HAETAE_IP_VERIFY, memory);

  for (uint8_t head[3]; std::fread(head, sizeof head, 1, stdin) == 1;) {
    const uint32_t mode = head[0];
    Bytes context(head[1]);
    Bytes message(head[2]);
    Bytes pk(PQFPGA_HAETAE_PUBLIC_KEY_BYTES(mode));
    Bytes sk(PQFPGA_HAETAE_SECRET_KEY_BYTES(mode));
    uint8_t seed[PQFPGA_HAETAE_SEED_BYTES];
    pqfpga_haetae_sign_job job = {};
    take(seed, sizeof seed);
    take(job.rnd, sizeof job.rnd);
    take(context.data(), context.size());
    take(message.data(), message.size());
    job.message = message.data();
    job.message_bytes = message.size();
    job.context = context.data();
    job.context_bytes = context.size();

    uint32_t status = pqfpga_haetae_keygen(&keygen.device, mode, seed, pk.data(), sk.data());
    require(status == PQFPGA_OK, "keygen");
    pqfpga_haetae_key key;
    status = pqfpga_haetae_key_from_secret(&key, mode, sk.data(), sk.size());
    require(status == PQFPGA_OK, "the check of the key");
    status = pqfpga_haetae_sign(&signer.device, &verifier.device, &key, &job, 1);
    require(status == PQFPGA_OK, "sign");
    show(pk, ' ');
    show(sk, ' ');
    show(Bytes(job.signature, job.signature + job.signature_bytes), '\n');
  }
  return 0;
}
