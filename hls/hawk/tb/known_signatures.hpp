// Inputs of signing, each with 16 bytes of SHAKE256 of its result. The signatures are those of
// HAWK's reference implementation.
#ifndef PQFPGA_HAWK_TB_KNOWN_SIGNATURES_HPP
#define PQFPGA_HAWK_TB_KNOWN_SIGNATURES_HPP

#include <stdint.h>

#include <string>

#include "bench/batch_bench.hpp"
#include "hawk/params.hpp"

namespace known_signatures {

using plain::Bytes;

struct Known {
  const char *name;
  uint32_t logn;
  Bytes key;
  Bytes message;
  Bytes seed;
  Bytes digest;
};

inline Bytes from_hex(const std::string &text) {
  Bytes bytes;
  for (size_t i = 0; i < text.size(); i += 2) {
    bytes.push_back(static_cast<uint8_t>(std::stoul(text.substr(i, 2), nullptr, 16)));
  }
  return bytes;
}

inline bool is_signature_of(const Known &known, Bytes signature) {
  signature.resize(hawk::signature_bytes(known.logn));
  return plain::Shake256(signature).read(known.digest.size()) == known.digest;
}

inline batch::Case job_of(const Known &known) {
  return {known.name, batch::record_of(known.seed, known.message), ip::STATUS_OK,
          Bytes(hawk::signature_bytes(known.logn)),
          [=](const Bytes &signature) { return is_signature_of(known, signature); }};
}

inline Known of_256() {
  return {"a HAWK-256 signature",
          8,
          from_hex("dd7eb3648d8710f573fc4b38df1e2625519571d22bba8ab5412b1aa31dd15093"
                   "079c3cf6db72456bb7016110e38f49e356504c6e3007161db01621a1752f7d5a"
                   "d826f40864bf5d2b1fd400ab00c544e0f186056ca32d1352ce8fb21c35679edc"),
          from_hex("beeeb6506f1328664ff06cb64cd62130aba29b9d5febc4cdb0b5ded1904db59e"
                   "48"),
          from_hex("29cea0604f49e7ad4f3028b46c2e16cd99857e2bc630e71c83295eaf42fea755"
                   "7e40f61612d49686cf7045055aaf03a04a7b7a39d295"),
          from_hex("38c4809a144136ddb0c2633c13d276e4")};
}

inline Known of_512() {
  return {"a HAWK-512 signature, after one that is too long",
          9,
          from_hex("a4ee264c3f06f6424102c08d9167db64e22ad0a82b3cae47dc6747cf04ca3d79"
                   "ebbaeec3df168009e9c97f9051c04f453e288e2359781e0e7e56fcb51d3de9ac"
                   "adcdadd4661068409fbdb465e52f29cad28b9fae9d52abc436fb148574b8ee6c"
                   "ec11cd0623d4b73241e6985e577e6126b9be9301b78bfffbe8f22e3528d21102"
                   "fa1bfbdb7a849882ce65027c4081acfda0fe73fc8f04e199ba58f2f74bb019e1"
                   "cee9c5089775ce34780e48e80bdf4913d7647cf6004af2c4"),
          from_hex("f4ccd4c7a3c78424b9eac107cc0ad2c244607046adb332b30ade8dec6aeac0ae"
                   "d5"),
          from_hex("7e91b446ff012d6d94b392e7140788ead12834cfa58325945c5e619210cd26ff"
                   "1b9186c63a7aaf4c622426e3ac19275e3aff523517bc1019b4d1d42332b23876"),
          from_hex("d0fd0a77f5021638ebff9b3ba46ba6a0")};
}

inline Known of_1024() {
  return {"a HAWK-1024 signature, after one that is too long",
          10,
          from_hex("fe3e6cf9c33d8ed9e465232eeaa41fab2668d523e1c41c76b0d5287180272f46"
                   "a331dc9df93b737fc780c532f8a5913a023d9c792fb2fca49a20ebe060ef94b2"
                   "0eec0cd7870e16f5c819563be75eb24a25c75c59f5f3c4cd1992507b277a63e4"
                   "068dc8ae47cad167e22e1c262b985dd16bfe6e7d7db5f151af4ca405570e3901"
                   "9bd16790f5868a767768c0f199ac4ac38459af96678b0009e157a4aa6624d23c"
                   "befe73e1ddc99a7391f8c707a58254bed8ef10eac1fcb256662d6f107315e286"
                   "5b598a1c57010c601f96f3d1efbfb207b320464f8b6fee0a3f448f5eb6e93b31"
                   "775e18ca3272e63a529263d945e5a87b85937a721a8dcb6811236e854678a7f0"
                   "33e8a744a5a45aa5f9c6953748907e34ccf9f52c2ff7ef6aa6469f97257d79ca"
                   "310084b2bd8a92ce8cb6cfd124757865ed2c18979d50020b628dba6fdc22d68b"
                   "63411cad97fbeeb0817274aa11a66f4112131917e437abc947ede32104fa7730"
                   "2c4ef82160977b1e"),
          from_hex("07866a60a47dd655d5b414596c1fdbc24604ef22bae89bbadf52a751d3f22358"
                   "0c"),
          from_hex("187f46ea4a50895913259908621ce156fe2fb0fec608c8bf0b5b2db91a11e847"
                   "4d37439675d43fbeba1dbc2a857795c3fdea388d04854bbb597f96893d26fdbd"
                   "6298c956f3cce529d6cde69d6291755d"),
          from_hex("b181894caf0fc79ac6b56e0bbd4d8c39")};
}

} // namespace known_signatures

#endif
