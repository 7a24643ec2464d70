"""What ML-DSA's benches rest on."""

import hashlib
import re

from dilithium_py import ml_dsa

from pqflow import paths


def test_the_anchors_of_the_plain_model_are_another_librarys_answers():
    header = (paths.HLS / "mldsa/tb/mldsa_samples.hpp").read_text()
    chosen = re.search(r"known_digest\(const .*\s+return by_level\(p\.level,([^)]*)\)", header)
    digests = []
    for level in (44, 65, 87):
        noise = hashlib.shake_256(level.to_bytes(2, "little"))
        peer = getattr(ml_dsa, f"ML_DSA_{level}")
        public_key, secret_key = peer.key_derive(noise.digest(32))
        signature = peer.sign(secret_key, noise.digest(33), deterministic=True)
        digests.append(hashlib.shake_256(public_key + secret_key + signature).hexdigest(16))
    assert re.findall(r'"(\w+)"', chosen[1]) == digests
