// ML-DSA's four kernels behind the C driver, as a program for another processor.
//
//   input    for each record: the level, the lengths of the context and of the message in a byte
//            each, the seed of the key, the context and the message
//   output   a line for each, in hexadecimal: the public and secret key, and the deterministic
//            signature from the plain key and from the expanded one
#include <cstdio>

#include "../support/answers.hpp"
#include "mldsa/tops.hpp"
#include "pqfpga_mldsa.h"

int main() {
  const size_t memory = PQFPGA_MLDSA_MEMORY_BYTES(87, 1, 0xFF);
  Attached keygen(MockIp::without_key<mldsa_keygen>, PQFPGA_MLDSA_IP_KEYGEN, memory);
  Attached expander(MockIp::without_key<mldsa_expand_privkey>, PQFPGA_MLDSA_IP_EXPAND_PRIVKEY,
                    memory);
  Attached signer(mldsa_sign, PQFPGA_MLDSA_IP_SIGN, memory);
  Attached verifier(mldsa_verify, PQFPGA_MLDSA_IP_VERIFY, memory);

  for (uint8_t head[3]; std::fread(head, sizeof head, 1, stdin) == 1;) {
    const uint32_t level = head[0];
    Bytes context(head[1]);
    Bytes message(head[2]);
    Bytes pk(PQFPGA_MLDSA_PUBLIC_KEY_BYTES(level));
    Bytes sk(PQFPGA_MLDSA_SECRET_KEY_BYTES(level));
    Bytes expanded(PQFPGA_MLDSA_EXPANDED_KEY_BYTES(level));
    uint8_t seed[PQFPGA_MLDSA_SEED_BYTES];
    take(seed, sizeof seed);
    take(context.data(), context.size());
    take(message.data(), message.size());

    uint32_t status = pqfpga_mldsa_keygen(&keygen.device, level, seed, pk.data(), sk.data());
    require(status == PQFPGA_OK, "keygen");
    status =
        pqfpga_mldsa_expand_privkey(&expander.device, level, sk.data(), sk.size(), expanded.data());
    require(status == PQFPGA_OK, "expand_privkey");
    show(pk, ' ');
    show(sk, ' ');

    for (const Bytes *key : {&sk, &expanded}) {
      pqfpga_mldsa_sign_job job = {};
      job.message = message.data();
      job.message_bytes = message.size();
      job.context = context.data();
      job.context_bytes = context.size();
      status = pqfpga_mldsa_sign_unchecked(&signer.device, level, key->data(), key->size(),
                                           PQFPGA_MLDSA_DETERMINISTIC, &job, 1);
      require(status == PQFPGA_OK, "sign");
      pqfpga_mldsa_verify_job check = {job.message,
                                       job.message_bytes,
                                       job.context,
                                       job.context_bytes,
                                       job.signature,
                                       job.signature_bytes,
                                       0};
      status = pqfpga_mldsa_verify(&verifier.device, level, pk.data(), pk.size(), 0, &check, 1);
      require(status == PQFPGA_VALID, "verify");
      show(Bytes(job.signature, job.signature + job.signature_bytes), key == &sk ? ' ' : '\n');
    }
  }
  return 0;
}
