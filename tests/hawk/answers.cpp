// HAWK's three kernels behind the C driver, as a program for another processor.
//
//   input    for each record: logn and the length of the message in a byte each, the kgseed, a
//            signing unit and the message
//   output   a line for each, in hexadecimal: the public key, the secret key and the signature
#include <cstdio>

#include "../support/answers.hpp"
#include "hawk/tops.hpp"
#include "pqfpga_hawk.h"

int main() {
  const size_t memory = PQFPGA_HAWK_MEMORY_BYTES(10, 1, 0xFF);
  Attached keygen(MockIp::without_key<hawk_keygen>, PQFPGA_HAWK_IP_KEYGEN, memory);
  Attached signer(hawk_sign, PQFPGA_HAWK_IP_SIGN, memory);
  Attached verifier(hawk_verify, PQFPGA_HAWK_IP_VERIFY, memory);

  for (uint8_t head[2]; std::fread(head, sizeof head, 1, stdin) == 1;) {
    const uint32_t logn = head[0];
    Bytes message(head[1]);
    Bytes kgseed(PQFPGA_HAWK_KEYGEN_UNIT_BYTES(logn));
    Bytes pk(PQFPGA_HAWK_PUBLIC_KEY_BYTES(logn));
    Bytes sk(PQFPGA_HAWK_SECRET_KEY_BYTES(logn));
    pqfpga_hawk_sign_job job = {};
    take(kgseed.data(), kgseed.size());
    take(job.salt_seed, PQFPGA_HAWK_SALT_BYTES(logn));
    take(job.sampler_seed, sizeof job.sampler_seed);
    take(message.data(), message.size());
    job.message = message.data();
    job.message_bytes = message.size();

    uint32_t status = pqfpga_hawk_keygen(&keygen.device, logn, kgseed.data(), pk.data(), sk.data());
    require(status == PQFPGA_OK, "keygen");
    pqfpga_hawk_key key;
    status = pqfpga_hawk_key_from_pair(&key, logn, sk.data(), sk.size(), pk.data(), pk.size());
    require(status == PQFPGA_OK, "the check of the key");
    status = pqfpga_hawk_sign(&signer.device, &verifier.device, &key, &job, 1);
    require(status == PQFPGA_OK, "sign");
    show(pk, ' ');
    show(sk, ' ');
    show(Bytes(job.signature, job.signature + job.signature_bytes), '\n');
  }
  return 0;
}
