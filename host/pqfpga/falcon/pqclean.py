"""PQClean's padded Falcon, signing from an expanded key.

Its public functions expand the key anew for each signature. The accelerator's figures are from an
expanded key, so signing here goes through the inner functions, which can keep one.
"""

import ctypes
import os
from pathlib import Path

from ..bench.pqclean import Buffer, Library, sized
from .interface import NONCE_BYTES
from .params import Params

_SEED_BYTES = 48
_PADDED_HEADER = 0x30
_BIG_F_BITS = 8
# Bytes for each coefficient: more than any inner function asks for as scratch space.
_SCRATCH_BYTES = 128


class PaddedFalcon:
    def __init__(self, source: Path, params: Params) -> None:
        self.library = Library(source, f"falcon-padded-{params.n}")
        self._params = params
        self._expanded = ctypes.create_string_buffer(params.expanded_key_bytes)
        self._scratch = ctypes.create_string_buffer(_SCRATCH_BYTES * params.n)
        # The NEON code fixes the degree when it is compiled, and its inner functions differ.
        self.has_inner_functions = self.library.implementation != "aarch64"
        self._secret_key = b""

    def expand_privkey(self, secret_key: bytes) -> None:
        """Make this the key that `sign` uses."""
        self._secret_key = secret_key
        if not self.has_inner_functions:
            return
        call = self.library.call
        logn, n, fg_bits = self._params.logn, self._params.n, self._params.fg_bits
        f, g, big_f, big_g = (ctypes.create_string_buffer(n) for _ in range(4))
        rest = secret_key[1:]
        for polynomial, bits in ((f, fg_bits), (g, fg_bits), (big_f, _BIG_F_BITS)):
            rest = rest[call("trim_i8_decode", polynomial, logn, bits, *sized(rest)) :]
        call("complete_private", big_g, f, g, big_f, logn, self._scratch)
        call("expand_privkey", self._expanded, f, g, big_f, big_g, logn, self._scratch)

    def sign(self, message: bytes) -> bytes:
        call = self.library.call
        logn, n, size = self._params.logn, self._params.n, self._params.padded_signature_bytes
        if not self.has_inner_functions:
            whole, length = ctypes.create_string_buffer(size), ctypes.byref(ctypes.c_size_t())
            call("crypto_sign_signature", whole, length, *sized(message), self._secret_key)
            return whole.raw
        nonce = os.urandom(NONCE_BYTES)
        point, s2 = ctypes.create_string_buffer(2 * n), ctypes.create_string_buffer(2 * n)
        body = ctypes.create_string_buffer(size - 1 - NONCE_BYTES)
        hashed, generator = self._shake(nonce + message), self._shake(os.urandom(_SEED_BYTES))
        call("hash_to_point_vartime", hashed, point, logn)
        while True:  # rarely, a signature is too long for the padded format
            call("sign_tree", s2, generator, self._expanded, point, logn, self._scratch)
            if call("comp_encode", *sized(body), s2, logn):
                break
        self.library.symbols.shake256_inc_ctx_release(hashed)
        self.library.symbols.shake256_inc_ctx_release(generator)
        return bytes([_PADDED_HEADER + logn]) + nonce + body.raw

    def verify(self, public_key: bytes, message: bytes, signature: bytes) -> bool:
        return not self.library.call(
            "crypto_sign_verify", *sized(signature), *sized(message), public_key
        )

    def _shake(self, data: bytes) -> Buffer:
        # Room for a whole Keccak state, though today's context is one pointer.
        context = ctypes.create_string_buffer(256)
        self.library.symbols.shake256_inc_init(context)
        self.library.symbols.shake256_inc_absorb(context, *sized(data))
        self.library.symbols.shake256_inc_finalize(context)
        return context
