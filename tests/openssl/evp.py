"""Enough of libcrypto's EVP interface, through ctypes, to put the same calls to two providers."""

import ctypes
import os
from collections import Counter
from ctypes import POINTER, byref, c_char_p, c_int, c_size_t, c_uint, c_uint64, c_ulong, c_void_p

INTEGER, UNSIGNED, REAL, UTF8, OCTETS, OCTETS_POINTER = 1, 2, 3, 4, 5, 7
PARAMETERS, PRIVATE_KEY, PUBLIC_KEY, KEYPAIR = 0x84, 0x85, 0x86, 0x87
ROOM = 8192


class Param(ctypes.Structure):
    _fields_ = (
        ("key", c_char_p),
        ("type", c_uint),
        ("data", c_void_p),
        ("size", c_size_t),
        ("returned", c_size_t),
    )


CALLBACK = ctypes.CFUNCTYPE(c_int, POINTER(Param), c_void_p)


class ByPointer(bytes):
    """Its parameter holds the address of these bytes."""


def params(**values):
    """An underscore in a name stands for a hyphen."""
    array = (Param * (len(values) + 1))()
    array.kept = []
    for place, (name, value) in enumerate(values.items()):
        if isinstance(value, int):
            kind, data, size = INTEGER, c_int(value), ctypes.sizeof(c_int)
        elif isinstance(value, float):
            kind, data, size = REAL, ctypes.c_double(value), ctypes.sizeof(ctypes.c_double)
        elif isinstance(value, ByPointer):
            kind, data, size = OCTETS_POINTER, c_char_p(value), len(value)
        else:
            kind, raw = (UTF8, value.encode()) if isinstance(value, str) else (OCTETS, value)
            data, size = ctypes.create_string_buffer(raw), len(raw)
        array.kept.append(data)
        array[place] = Param(
            name.replace("_", "-").encode(), kind, ctypes.addressof(data), size, -1
        )
    return array


def entries(array):
    array = ctypes.cast(array, POINTER(Param))
    place = 0
    while array and array[place].key:
        yield array[place]
        place += 1


def values_of(array):
    def value(one):
        raw = ctypes.string_at(one.data, one.size)
        return raw.rstrip(b"\0") if one.type == UTF8 else raw

    return {one.key.decode(): value(one) for one in entries(array)}


def types_of(array):
    return {(one.key.decode(), one.type) for one in entries(array)}


class Library:
    """One library context. Whatever it makes lasts until `close`."""

    def __init__(self, release, configuration):
        self._crypto = ctypes.CDLL(str(release / "lib/libcrypto.so"))
        self._owned = []
        self.context = self.own("OSSL_LIB_CTX_free", self.pointer("OSSL_LIB_CTX_new"))
        if configuration:
            assert self.call("OSSL_LIB_CTX_load_config", self.context, os.fsencode(configuration))
        self.name = b"pqfpga" if configuration else b"default"
        loaded = self.pointer("OSSL_PROVIDER_load", self.context, self.name)
        assert loaded, self.errors()
        self.provider = self.own("OSSL_PROVIDER_unload", loaded)
        self.is_3_5 = self.call("OPENSSL_version_major") == 3
        self._seen = Counter()
        if configuration:
            self.jobs()

    def close(self):
        self.errors()
        for free, thing in reversed(self._owned):
            self.call(free, thing)

    def call(self, name, *arguments, returns=c_int):
        function = self._crypto[name]
        function.restype = returns
        return function(*(c_size_t(a) if isinstance(a, int) else a for a in arguments))

    def pointer(self, name, *arguments):
        return c_void_p(self.call(name, *arguments, returns=c_void_p))

    def own(self, free, thing):
        if not thing:
            return None
        self._owned.append((free, thing))
        return thing

    def errors(self):
        """This thread's queue, which is then empty."""
        found, text = [], c_char_p()
        arguments = None, None, None, byref(text), None
        while code := self.call("ERR_get_error_all", *arguments, returns=c_ulong):
            reason = self.call("ERR_reason_error_string", code, returns=c_char_p) or b""
            found.append(f"{reason.decode()}: {text.value.decode()}")
        return "\n".join(found)

    def count(self, name):
        value = c_uint64()
        asked = (Param * 2)(Param(f"ip-{name}".encode(), UNSIGNED, ctypes.addressof(value), 8, -1))
        assert self.call("OSSL_PROVIDER_get_params", self.provider, asked) == 1
        assert asked[0].returned == 8
        return value.value

    def jobs(self):
        """Of the IPs, since this was last asked."""
        before = self._seen
        self._seen = Counter({n: self.count(n) for n in ("keys", "signatures", "verifications")})
        return self._seen - before

    def collected(self, function, *arguments):
        """The arrays that it passes to its callback, or None if it fails."""
        found = []
        callback = CALLBACK(lambda array, _: found.append(values_of(array)) or 1)
        return found if self.call(function, *arguments, callback, None) == 1 else None

    def key_context(self, name):
        made = self.pointer("EVP_PKEY_CTX_new_from_name", self.context, name.encode(), None)
        return self.own("EVP_PKEY_CTX_free", made)

    def context_of(self, key):
        made = self.pointer("EVP_PKEY_CTX_new_from_pkey", self.context, key, None)
        return self.own("EVP_PKEY_CTX_free", made)

    def generator(self, name, **values):
        context = self.key_context(name)
        assert self.call("EVP_PKEY_keygen_init", context) == 1
        return context if self.set(context, **values) else None

    def generate(self, generator):
        key = c_void_p()
        self.call("EVP_PKEY_generate", generator, byref(key))
        return self.own("EVP_PKEY_free", key)

    def key(self, name, selection=KEYPAIR, **values):
        context, key = self.key_context(name), c_void_p()
        assert self.call("EVP_PKEY_fromdata_init", context) == 1
        self.call("EVP_PKEY_fromdata", context, byref(key), selection, params(**values))
        return self.own("EVP_PKEY_free", key)

    def parts(self, key, selection=KEYPAIR):
        found = self.collected("EVP_PKEY_export", key, selection)
        return found and found[0]

    def set(self, context, **values):
        return self.call("EVP_PKEY_CTX_set_params", context, params(**values)) == 1

    def begin(self, verb, key, name=None, **values):
        """A context that is ready to "sign" or to "verify", or None."""
        name = name.encode() if name else self.pointer("EVP_PKEY_get0_type_name", key)
        fetched = self.pointer("EVP_SIGNATURE_fetch", self.context, name, None)
        algorithm, context = self.own("EVP_SIGNATURE_free", fetched), self.context_of(key)
        outcome = self.call(f"EVP_PKEY_{verb}_message_init", context, algorithm, params(**values))
        return context if outcome == 1 else None

    def begin_digest(self, verb, key, digest=None, context=None, **values):
        """The same for "Sign" or "Verify" of the EVP_Digest functions."""
        context = context or self.own("EVP_MD_CTX_free", self.pointer("EVP_MD_CTX_new"))
        arguments = context, None, digest, self.context, None, key, params(**values)
        return context if self.call(f"EVP_Digest{verb}Init_ex", *arguments) == 1 else None

    def output(self, function, context, *arguments, room=ROOM):
        buffer, length = ctypes.create_string_buffer(room), c_size_t(room)
        outcome = self.call(function, context, buffer, byref(length), *arguments)
        return buffer.raw[: length.value] if outcome == 1 else None

    def sign(self, key, message, **values):
        context = self.begin("sign", key, **values)
        return context and self.output("EVP_PKEY_sign", context, message, len(message))

    def verify(self, key, message, signature, **values):
        context = self.begin("verify", key, **values)
        arguments = signature, len(signature), message, len(message)
        return context and self.call("EVP_PKEY_verify", context, *arguments)
