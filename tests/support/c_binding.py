"""The C driver through ctypes, on a simulated IP behind a cache that is not coherent."""

import ctypes
import re
from ctypes import (
    CFUNCTYPE,
    c_bool,
    c_char_p,
    c_int,
    c_size_t,
    c_uint8,
    c_uint32,
    c_uint64,
    c_void_p,
)
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pqflow.build import tools
from pqflow.device.base import CONTROL, START
from pqfpga.backends.ips import IPS
from pqfpga.falcon import interface as falcon
from pqfpga.mldsa import interface as mldsa

FOLDER = Path(__file__).resolve().parents[2] / "host" / "c"
SOURCES = sorted(FOLDER.glob("*.c"))
STRICT = ["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Wconversion", "-Wshadow", "-Werror"]

LINE_BYTES = 64
GUARD = 0xA5
REMEMBERED_VALUES = 64

Error = IntEnum(
    "Error",
    re.findall(r"^  PQFPGA_ERROR_(\w+)", (FOLDER / "pqfpga.h").read_text(), re.MULTILINE),
    start=256,
)

Read = CFUNCTYPE(c_uint32, c_void_p, c_uint32)
Write = CFUNCTYPE(None, c_void_p, c_uint32, c_uint32)
Wait = CFUNCTYPE(c_int, c_void_p, c_uint32)
Maintain = CFUNCTYPE(None, c_void_p, c_size_t)


class Platform(ctypes.Structure):
    _fields_ = (
        ("context", c_void_p),
        ("read", Read),
        ("write", Write),
        ("wait", Wait),
        ("memory", c_void_p),
        ("memory_address", c_uint64),
        ("memory_bytes", c_size_t),
        ("flush", Maintain),
        ("invalidate", Maintain),
    )


class Device(ctypes.Structure):
    _fields_ = (
        ("platform", c_void_p),
        ("identity", c_uint32),
        ("used_words", c_size_t),
        ("has_residue", c_bool),
        ("oldest_value", c_size_t),
        ("used_values", c_uint64 * REMEMBERED_VALUES),
    )


class Key(ctypes.Structure):
    """Either family's handle, with room for the longest public key."""

    _fields_ = (
        ("bytes", c_void_p),
        ("byte_count", c_size_t),
        ("parameter_set", c_uint32),
        ("has_fingerprint", c_bool),
        ("fingerprint", c_uint64),
        ("public_key", c_uint8 * mldsa.PUBLIC_KEY_BYTES_87),
    )


class SignJob(ctypes.Structure):
    @property
    def result(self):
        return bytes(self.signature)[: self.signature_bytes]


class FalconSignJob(SignJob):
    _fields_ = (
        ("message", c_char_p),
        ("message_bytes", c_size_t),
        ("nonce", c_uint8 * falcon.NONCE_BYTES),
        ("seed", c_uint8 * 48),
        ("status", c_uint32),
        ("signature_bytes", c_size_t),
        ("signature", c_uint8 * falcon.CT_SIGNATURE_BYTES_1024),
    )

    @classmethod
    def of(cls, message, nonce, seed):
        return cls(message, len(message), tuple(nonce), tuple(seed))


class FalconVerifyJob(ctypes.Structure):
    _fields_ = (
        ("message", c_char_p),
        ("message_bytes", c_size_t),
        ("signature", c_char_p),
        ("signature_bytes", c_size_t),
        ("status", c_uint32),
    )

    @classmethod
    def of(cls, message, signature):
        return cls(message, len(message), signature, len(signature))


class MlDsaSignJob(SignJob):
    _fields_ = (
        ("message", c_char_p),
        ("message_bytes", c_size_t),
        ("context", c_char_p),
        ("context_bytes", c_size_t),
        ("rnd", c_uint8 * mldsa.SEED_BYTES),
        ("status", c_uint32),
        ("signature_bytes", c_size_t),
        ("signature", c_uint8 * mldsa.SIGNATURE_BYTES_87),
    )

    @classmethod
    def of(cls, message, context=b"", rnd=b""):
        return cls(message, len(message), context, len(context), tuple(rnd))


class MlDsaVerifyJob(ctypes.Structure):
    _fields_ = (
        ("message", c_char_p),
        ("message_bytes", c_size_t),
        ("context", c_char_p),
        ("context_bytes", c_size_t),
        ("signature", c_char_p),
        ("signature_bytes", c_size_t),
        ("status", c_uint32),
    )

    @classmethod
    def of(cls, message, signature, context=b""):
        return cls(message, len(message), context, len(context), signature, len(signature))


class Family(NamedTuple):
    # The attribute of a Params that the C functions take.
    selector: str
    # Of the argument between the key and the jobs.
    option_type: type
    jobs: dict[str, type]


FAMILIES = {
    "falcon": Family("logn", c_uint8, {"sign_unchecked": FalconSignJob, "verify": FalconVerifyJob}),
    "mldsa": Family("level", c_uint32, {"sign_unchecked": MlDsaSignJob, "verify": MlDsaVerifyJob}),
}


def c_compiler():
    return tools.find("gcc", "clang", "cc", purpose="testing the C driver")


def build_library(folder):
    """Linked against nothing, so that what the tests run is the freestanding build."""
    (folder / "sizes.c").write_text(
        "".join(
            f'#include "pqfpga_{name}.h"\n'
            f"size_t {name}_memory_bytes(uint32_t set, size_t count, size_t message_bytes) {{\n"
            f"  return PQFPGA_{name.upper()}_MEMORY_BYTES(set, count, message_bytes);\n"
            "}\n"
            for name in FAMILIES
        )
        + f"typedef char same_device[sizeof(pqfpga_device) == {ctypes.sizeof(Device)} ? 1 : -1];\n"
        + f"typedef char same_key[sizeof(pqfpga_mldsa_key) == {ctypes.sizeof(Key)} ? 1 : -1];\n"
    )
    flags = ["-O2", "-ffreestanding", "-fno-stack-protector", "-fPIC", "-shared", "-nostdlib"]
    output = folder / "driver.so"
    sources = [*SOURCES, folder / "sizes.c"]
    c_compiler().run(*STRICT, *flags, "-Wl,--no-undefined", f"-I{FOLDER}", *sources, "-o", output)
    library = ctypes.CDLL(str(output))
    keyed = [c_void_p, c_uint32, c_char_p, c_size_t]
    for name, family in FAMILIES.items():
        getattr(library, f"{name}_memory_bytes").argtypes = [c_uint32, c_size_t, c_size_t]
        getattr(library, f"pqfpga_{name}_expand_privkey").argtypes = [*keyed, c_void_p]
        getattr(library, f"pqfpga_{name}_key_from_expanded").argtypes = [*keyed, c_char_p, c_size_t]
        checked = [c_void_p, c_void_p, c_void_p, family.option_type, c_void_p, c_size_t]
        getattr(library, f"pqfpga_{name}_sign").argtypes = checked
        for operation in family.jobs:
            function = getattr(library, f"pqfpga_{name}_{operation}")
            function.argtypes = [*keyed, family.option_type, c_void_p, c_size_t]
    library.pqfpga_mldsa_key_from_secret.argtypes = keyed
    return library


class Ip:
    """One IP and its memory. `cpu` is what the driver sees, and `ddr` what the IP sees."""

    def __init__(self, library, top, simulated, memory_bytes):
        self.library = library
        self.identity = next(ip.identity for ip in IPS if ip.name == top)
        self.prefix = top.partition("_")[0]
        self.family = FAMILIES[self.prefix]
        self.simulated = simulated
        self.starts = 0
        self.patient = True
        # While `starts` has this value, the IP shows neither done nor idle.
        self.hangs_at = None
        self.flushes = self.invalidates = True
        # For tests to replace: called when the IP is done, before the driver reads its results.
        self.on_done = lambda: None
        self._faults = []
        self._storage = np.full(memory_bytes + 2 * LINE_BYTES, GUARD, np.uint8)
        start = -self._storage.ctypes.data % LINE_BYTES
        self.cpu = self._storage[start : start + memory_bytes]
        self._beyond = self._storage[start + memory_bytes :]
        self.ddr = self.cpu.copy()
        self.platform = Platform(
            read=Read(self._caught(self._read)),
            write=Write(self._caught(self._write)),
            wait=Wait(self._caught(self._wait)),
            memory=self.cpu.ctypes.data,
            memory_address=self.simulated.map(self.ddr.view(np.uint64), writable=True),
            memory_bytes=memory_bytes,
            flush=Maintain(self._caught(self._flush)),
            invalidate=Maintain(self._caught(self._invalidate)),
        )
        self.device = Device()
        self._preset_pointers()

    def _preset_pointers(self):
        """C simulation checks pointers even for the identify call, which follows none."""
        address = self.platform.memory_address
        for low, high in (a.registers for a in self.simulated.arguments if a.is_pointer):
            self.simulated.write(low, address & 0xFFFF_FFFF)
            self.simulated.write(high, address >> 32)

    def _caught(self, function):
        """ctypes would only print an exception, so keep it for `call` to raise."""

        def callback(_context, *arguments):
            try:
                return function(*arguments)
            except Exception as error:
                self._faults.append(error)
                return 0

        return callback

    def _read(self, offset):
        return 0 if self.starts == self.hangs_at else self.simulated.read(offset)

    def _write(self, offset, value):
        self.starts += (offset, value) == (CONTROL, START)
        self.simulated.write(offset, value)

    def argument(self, name):
        """Of the last start. A pointer comes as the index of a word of the memory."""
        argument = next(a for a in falcon.FALCON_SIGN.arguments if a.name == name)
        value = self.simulated.read(argument.offset)
        if name in ("jobs", "results", "key"):
            return (value - self.platform.memory_address) % (1 << 32) // 8
        return value

    def finish(self):
        self.simulated.run(20_000_000)

    def _wait(self, polls):
        # A few polls come first, so that the driver also sees an IP at work.
        if self.patient and polls == 2:
            self.finish()
        return polls < 4

    def _copy(self, source, target, count, enabled):
        assert count % LINE_BYTES == 0 and 0 < count <= len(source)
        if enabled:
            target[:count] = source[:count]

    def _flush(self, count):
        self._copy(self.cpu, self.ddr, count, self.flushes)

    def _invalidate(self, count):
        self.on_done()
        self._copy(self.ddr, self.cpu, count, self.invalidates)

    @property
    def is_clear(self):
        return not self.cpu.any() and not self.ddr.any()

    def call(self, name, *arguments):
        outcome = getattr(self.library, f"pqfpga_{name}")(ctypes.byref(self.device), *arguments)
        self.check()
        return outcome

    def check(self):
        if self._faults:
            raise self._faults[0]
        assert (self._beyond == GUARD).all()

    def open(self, identity=None):
        return self.call("open", ctypes.byref(self.platform), identity or self.identity)

    def keygen(self, params, seed):
        public_key = ctypes.create_string_buffer(params.public_key_bytes)
        secret_key = ctypes.create_string_buffer(params.secret_key_bytes)
        arguments = (getattr(params, self.family.selector), seed, public_key, secret_key)
        return self.call(f"{self.prefix}_keygen", *arguments), public_key.raw, secret_key.raw

    def expand(self, params, secret_key):
        expanded = ctypes.create_string_buffer(params.expanded_key_bytes)
        arguments = (getattr(params, self.family.selector), secret_key, len(secret_key), expanded)
        return self.call(f"{self.prefix}_expand_privkey", *arguments), expanded.raw

    def batch(self, operation, parameter_set, key, option, jobs):
        """Verify, or sign unchecked. Gives the outcome, and the jobs as the driver left them."""
        array = (self.family.jobs[operation] * len(jobs))(*jobs)
        arguments = (parameter_set, key, len(key), option, array, len(jobs))
        return self.call(f"{self.prefix}_{operation}", *arguments), list(array)

    def sign(self, verifier, key, option, jobs):
        """As `batch`, with a handle. The verifier and the handle may be None."""
        array = (self.family.jobs["sign_unchecked"] * len(jobs))(*jobs)
        handles = (verifier and ctypes.byref(verifier.device), key and ctypes.byref(key))
        outcome = self.call(f"{self.prefix}_sign", *handles, option, array, len(jobs))
        if verifier:
            verifier.check()
        return outcome, list(array)


def make_key(library, prefix, parameter_set, key, encoded_key=None):
    """The outcome and a handle: of a secret key alone, or of an expanded key and an encoded one.

    The handle points to its `memory`, a copy of the key that a test may change.
    """
    handle = Key()
    handle.memory = bytearray(key)
    pointer = (ctypes.c_char * len(key)).from_buffer(handle.memory)
    arguments = (ctypes.byref(handle), parameter_set, pointer, len(key))
    if encoded_key is None:
        return getattr(library, f"pqfpga_{prefix}_key_from_secret")(*arguments), handle
    from_expanded = getattr(library, f"pqfpga_{prefix}_key_from_expanded")
    return from_expanded(*arguments, encoded_key, len(encoded_key)), handle
