// Answers the requests in a file with the plain HAETAE, a line for each. A request is an operation,
// a mode, and byte strings in hex behind an x. Numbers are little-endian.
#include <fstream>
#include <iostream>
#include <sstream>

#include "haetae/tb/haetae_samples.hpp"

using namespace plain_haetae;

namespace {

Bytes number(Wide value) {
  return plain::bytes_of({static_cast<uint64_t>(value), static_cast<uint64_t>(value >> 64)});
}

std::vector<Bytes> answer(const std::string &operation, const Parameters &p,
                          const std::vector<Bytes> &in) {
  if (operation == "keygen") {
    const KeyPair keys = key_gen(p, in[0]);
    return {keys.pk, keys.sk};
  }
  if (operation == "sign") {
    const Signer signer(p, key_gen(p, in[0]).sk);
    return {signer.sign(mu_of(signer.pk, framed(in[1], in[2])), in[3])};
  }
  if (operation == "verify") {
    const Verdict verdict = Verifier(p, in[0]).verify(mu_of(in[0], framed(in[1], in[2])), in[3]);
    return {number(verdict == Verdict::VALID ? 1 : 0)};
  }
  if (operation == "trial") {
    const Trial t = trial(in[0]);
    return {number(t.x), number(t.magnitude), number(t.square),
            number(static_cast<Wide>(t.probability)), number(t.accepted ? 1 : 0)};
  }
  const Wide of_squares = gain(p, little_endian(in[0], 0, 16));
  const uint64_t magnitude = static_cast<uint64_t>(little_endian(in[1], 0, 8));
  return {number(of_squares), number(static_cast<Wide>(scale(magnitude, of_squares)))};
}

} // namespace

int main(int argc, char **argv) {
  std::ifstream requests(argc == 2 ? argv[1] : "");
  for (std::string line; std::getline(requests, line);) {
    std::istringstream words(line);
    std::string operation;
    uint32_t mode = 0;
    words >> operation >> mode;
    std::vector<Bytes> arguments;
    for (std::string word; words >> word;) {
      arguments.push_back(samples::from_hex(word.substr(1)));
    }
    for (const Bytes &bytes : answer(operation, parameters(mode), arguments)) {
      std::cout << samples::to_hex(bytes) << ' ';
    }
    std::cout << '\n';
  }
}
