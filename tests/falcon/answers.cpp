// Falcon's four kernels behind the C driver, as a program for another processor.
//
//   input    for each record: logn, the message's length in two bytes (low first), the seed of the
//            key, the nonce, the seed of the signature, and the message
//   output   a line for each: the public, secret and expanded key and the signature, in hexadecimal
#include <cstdio>

#include "../support/answers.hpp"
#include "falcon/tops.hpp"
#include "pqfpga_falcon.h"

int main() {
  const size_t memory = PQFPGA_FALCON_MEMORY_BYTES(10, 1, 0xFFFF);
  Attached keygen(MockIp::without_key<falcon_keygen>, PQFPGA_FALCON_IP_KEYGEN, memory);
  Attached expander(MockIp::without_key<falcon_expand_privkey>, PQFPGA_FALCON_IP_EXPAND_PRIVKEY,
                    memory);
  Attached signer(falcon_sign, PQFPGA_FALCON_IP_SIGN, memory);
  Attached verifier(falcon_verify, PQFPGA_FALCON_IP_VERIFY, memory);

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
    status = pqfpga_falcon_sign_unchecked(&signer.device, logn, expanded.data(), expanded.size(),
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
