// The toy as plain software, a byte at a time, on one seeded key and message of each size.
#ifndef PQFPGA_TOY_TB_PLAIN_TOY_HPP
#define PQFPGA_TOY_TB_PLAIN_TOY_HPP

#include "bench/batch_bench.hpp"
#include "toy/interface.hpp"

struct Sample {
  explicit Sample(uint32_t size) {
    plain::Shake256 noise({static_cast<uint8_t>(size)});
    secret_key = seed = noise.read(size);
    signature = salt = noise.read(toy::SALT_BYTES);
    digest = noise.read(size);
    for (uint32_t i = 0; i < size; i++) {
      public_key.push_back(seed[i] ^ 0x5c);
      secret_key.push_back(seed[i] ^ 0xff);
      signature.push_back(public_key[i] ^ digest[i] ^ salt[i % salt.size()]);
    }
  }

  // The job that signs or verifies the digest.
  plain::Words job(const plain::Bytes &blob) const {
    return batch::record_of(blob, digest, batch::flags(ip::JOB_FLAG_HASHED));
  }

  plain::Bytes seed, salt, digest, public_key, secret_key, signature;
};

#endif
