// The program around the code of docs/c-driver.md. It signs an image with the key pair on its
// standard input, and prints the verdicts on that image and on an altered one.
#include <algorithm>
#include <cstdio>
#include <cstring>
#include <random>
#include <vector>

#include "mldsa/tops.hpp"
#include "mock_ip.hpp"
#include "pqfpga_mldsa.h"

static std::vector<uint8_t> image(2000, 0xA5);
static size_t position;

extern "C" {
pqfpga_platform signer_platform, verifier_platform;

bool start(const uint8_t *secret_key, size_t bytes);
bool sign(pqfpga_mldsa_sign_job *job);
bool image_is_signed(const uint8_t *public_key, const uint8_t *signature);

void fill_at_random(uint8_t *bytes, size_t count) {
  std::random_device source;
  std::generate_n(bytes, count, [&] { return static_cast<uint8_t>(source()); });
}

size_t read_flash(uint8_t *piece, size_t room) {
  const size_t count = std::min(room, image.size() - position);
  std::memcpy(piece, image.data() + position, count);
  position += count;
  return count;
}
}

static pqfpga_platform platform_of(MockIp &ip) {
  pqfpga_platform platform = {};
  platform.context = &ip;
  platform.read = [](void *context, uint32_t offset) {
    return static_cast<MockIp *>(context)->scalar(offset);
  };
  platform.write = [](void *context, uint32_t offset, uint32_t value) {
    static_cast<MockIp *>(context)->registers[offset / 4] = value;
  };
  platform.wait = [](void *context, uint32_t polls) {
    static_cast<MockIp *>(context)->step();
    return polls == 0 ? 1 : 0;
  };
  platform.memory_address = 0x70000000;
  platform.memory_bytes = PQFPGA_MLDSA_MEMORY_BYTES(65, 1, image.size());
  platform.memory = ip.share(platform.memory_address, platform.memory_bytes);
  return platform;
}

int main() {
  static MockIp signer(mldsa_sign);
  static MockIp verifier(mldsa_verify);
  signer_platform = platform_of(signer);
  verifier_platform = platform_of(verifier);

  static uint8_t public_key[PQFPGA_MLDSA_PUBLIC_KEY_BYTES(65)];
  static uint8_t secret_key[PQFPGA_MLDSA_SECRET_KEY_BYTES(65)];
  static pqfpga_mldsa_sign_job job;
  job.message = image.data();
  job.message_bytes = image.size();
  if (std::fread(public_key, sizeof public_key, 1, stdin) != 1 ||
      std::fread(secret_key, sizeof secret_key, 1, stdin) != 1 ||
      !start(secret_key, sizeof secret_key) || !sign(&job)) {
    return 1;
  }
  for (int round = 0; round < 2; round++) {
    position = 0;
    std::puts(image_is_signed(public_key, job.signature) ? "signed" : "not signed");
    image.back() ^= 1;
  }
}
