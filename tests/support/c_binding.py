"""The C driver through ctypes, on a simulated IP behind a cache that is not coherent."""

import ctypes
import functools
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
from pqfpga.runtime.scheme import EXPAND
from tests.support.families import (
    PROFILES,
)

FOLDER = Path(__file__).resolve().parents[2] / "host" / "c"
SOURCES = sorted(FOLDER.glob("*.c"))
STRICT = ["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Wconversion", "-Wshadow", "-Werror"]

LINE_BYTES = 64
GUARD = 0xA5
REMEMBERED_VALUES = 64

Error = IntEnum(
    "Error",
    re.findall(r"^  PQFPGA_ERROR_(\w+)", (FOLDER / "pqfpga_outcomes.h").read_text(), re.MULTILINE),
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
        ("ordinary", c_void_p),
        ("identity", c_uint32),
        ("used_words", c_size_t),
        ("has_residue", c_bool),
        ("oldest_value", c_size_t),
        ("used_values", c_uint64 * REMEMBERED_VALUES),
    )


class Stream(ctypes.Structure):
    """Room for a pqfpga_stream, whose members are the driver's own."""

    _fields_ = (("words", c_uint64 * 320),)


class SignJob(ctypes.Structure):
    @classmethod
    def of(cls, message, **members):
        job = cls(message, len(message))
        for name, value in members.items():
            set_member(job, name, value)
        return job

    @property
    def result(self):
        return bytes(self.signature)[: self.signature_bytes]


class VerifyJob(ctypes.Structure):
    @classmethod
    def of(cls, message, signature, **members):
        job = cls(message, len(message))
        for name, value in (members | {"signature": signature}).items():
            set_member(job, name, value)
        return job


def set_member(job, name, value):
    """An array is filled up with zeros. A pointer has its length in NAME_bytes."""
    member = getattr(job, name)
    if isinstance(member, ctypes.Array):
        member[:] = bytes(value).ljust(len(member), b"\0")
    else:
        setattr(job, name, value)
        setattr(job, f"{name}_bytes", len(value))


class Types(NamedTuple):
    """A family's structures, each by the end of its name in C."""

    key: type
    sign_job: type
    verify_job: type


@functools.cache
def types_of(profile):
    every, own = profile.family.schemes, profile.c_binding
    message = [("message", c_char_p), ("message_bytes", c_size_t)]

    class Key(ctypes.Structure):
        _fields_ = (
            ("bytes", c_void_p),
            ("byte_count", c_size_t),
            ("parameter_set", c_uint32),
            ("has_fingerprint", c_bool),
            ("fingerprint", c_uint64),
            ("public_key", c_uint8 * max(scheme.sizes["public_key"] for scheme in every)),
        )

    class Signing(SignJob):
        _fields_ = (
            *message,
            *own.sign_members,
            ("status", c_uint32),
            ("signature_bytes", c_size_t),
            ("signature", c_uint8 * max(scheme.signing.body_bytes for scheme in every)),
        )

    class Verifying(VerifyJob):
        _fields_ = (
            *message,
            *own.verify_members,
            ("signature", c_char_p),
            ("signature_bytes", c_size_t),
            ("status", c_uint32),
        )

    return Types(Key, Signing, Verifying)


def random_members(profile):
    """Each array of a signing job, with the error for a value that is blank or was used."""
    arrays = (name for name, kind in profile.c_binding.sign_members if hasattr(kind, "_length_"))
    return {name: Error.NONCE if name == "nonce" else Error.SEED for name in arrays}


def c_compiler():
    return tools.find("gcc", "clang", "cc", purpose="testing the C driver")


def _glue(profile):
    """The family's memory macro as a function, and a check of our idea of its structures."""
    name = profile.name
    yield f'#include "pqfpga_{name}.h"'
    yield f"size_t {name}_memory_bytes(uint32_t set, size_t count, size_t message_bytes) {{"
    yield "  (void)set, (void)message_bytes;"
    yield f"  return PQFPGA_{name.upper()}_MEMORY_BYTES(set, count, message_bytes);\n}}"
    for end, kind in types_of(profile)._asdict().items():
        c_type, last = f"pqfpga_{name}_{end}", kind._fields_[-1][0]
        same = f"sizeof({c_type}) == {ctypes.sizeof(kind)}"
        same += f" && offsetof({c_type}, {last}) == {getattr(kind, last).offset}"
        yield f"typedef char same_{name}_{end}[{same} ? 1 : -1];"


def _declare(library, profile):
    keyed = [c_void_p, c_uint32, c_char_p, c_size_t]
    jobs = [*[c_uint32] * (profile.c_binding.option is not None), c_void_p, c_size_t]
    functions = {
        "sign": [c_void_p, c_void_p, c_void_p, *jobs],
        "sign_unchecked": [*keyed, *jobs],
        "verify": [*keyed, *jobs],
    }
    if EXPAND in profile.roles:
        functions["expand_privkey"] = [*keyed, c_void_p]
        functions["key_from_expanded"] = [*keyed, c_char_p, c_size_t]
    if profile.scheme().public_key_needs_keygen:
        functions["key_from_pair"] = [*keyed, c_char_p, c_size_t]
        functions["key_from_keygen"] = [c_void_p, *keyed]
    elif profile.scheme().signs_encoded_keys:
        functions["key_from_secret"] = keyed
    for name, arguments in functions.items():
        getattr(library, f"pqfpga_{profile.name}_{name}").argtypes = arguments
    getattr(library, f"{profile.name}_memory_bytes").argtypes = [c_uint32, c_size_t, c_size_t]


@functools.cache
def build_library(session_folder):
    """Linked against nothing, so that what the tests run is the freestanding build."""
    folder = session_folder / "c_driver"
    folder.mkdir()
    lines = ['#include "pqfpga_stream.h"', *(line for each in PROFILES for line in _glue(each))]
    same = f"sizeof(pqfpga_device) == {ctypes.sizeof(Device)}"
    same += f" && sizeof(pqfpga_stream) <= {ctypes.sizeof(Stream)}"
    (folder / "sizes.c").write_text("\n".join([*lines, f"typedef char same[{same} ? 1 : -1];\n"]))
    flags = ["-O2", "-ffreestanding", "-fno-stack-protector", "-fPIC", "-shared", "-nostdlib"]
    output = folder / "driver.so"
    sources = [*SOURCES, folder / "sizes.c"]
    c_compiler().run(*STRICT, *flags, "-Wl,--no-undefined", f"-I{FOLDER}", *sources, "-o", output)
    library = ctypes.CDLL(str(output))
    for profile in PROFILES:
        _declare(library, profile)
    return library


def owner_of(top):
    return next(profile for profile in PROFILES if top in profile.all_tops)


class Ip:
    """One IP and its memory. `cpu` is what the driver sees, and `ddr` what the IP sees."""

    def __init__(self, library, top, simulated, memory_bytes):
        self.library = library
        self.ip = next(ip for ip in IPS if ip.name == top)
        self.identity, self.profile = self.ip.identity, owner_of(top)
        self.simulated = simulated
        self.starts = 0
        self.patient = True
        # While `starts` has this value, the IP shows neither done nor idle.
        self.hangs_at = None
        self.flushes = self.invalidates = True
        # For tests to replace: called before the IP starts, and before the driver reads results.
        self.on_start = self.on_done = lambda: None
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
        if (offset, value) == (CONTROL, START):
            self.starts += 1
            self.on_start()
        self.simulated.write(offset, value)

    def argument(self, name):
        """Of the last start. A pointer comes as the index of a word of the memory."""
        argument = next(a for a in self.ip.arguments if a.name == name)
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

    def _call_own(self, name, *arguments):
        return self.call(f"{self.profile.name}_{name}", *arguments)

    def _options(self, option):
        return [] if self.profile.c_binding.option is None else [option]

    def keygen(self, parameter_set, seed):
        sizes = self.profile.scheme(parameter_set).sizes
        pair = [ctypes.create_string_buffer(sizes[key]) for key in ("public_key", "secret_key")]
        return self._call_own("keygen", parameter_set, seed, *pair), *(key.raw for key in pair)

    def expand(self, parameter_set, secret_key):
        size = self.profile.operation(EXPAND, parameter_set).body_bytes
        expanded = ctypes.create_string_buffer(size)
        arguments = (parameter_set, secret_key, len(secret_key), expanded)
        return self._call_own("expand_privkey", *arguments), expanded.raw

    def batch(self, operation, parameter_set, key, option, jobs):
        """Verify, or sign unchecked. Gives the outcome, and the jobs as the driver left them."""
        types = types_of(self.profile)
        array = ((types.verify_job if operation == "verify" else types.sign_job) * len(jobs))(*jobs)
        arguments = (parameter_set, key, len(key), *self._options(option), array, len(jobs))
        return self._call_own(operation, *arguments), list(array)

    def sign(self, verifier, key, option, jobs):
        """As `batch`, with a handle. The verifier and the handle may be None."""
        array = (types_of(self.profile).sign_job * len(jobs))(*jobs)
        handles = (verifier and ctypes.byref(verifier.device), key and ctypes.byref(key))
        outcome = self._call_own("sign", *handles, *self._options(option), array, len(jobs))
        if verifier:
            verifier.check()
        return outcome, list(array)


def make_key(library, profile, parameter_set, key, encoded_key=None):
    """The outcome and a handle: of a secret key alone, or of any key and an encoded one.

    The handle points to its `memory`, a copy of the key that a test may change.
    """
    handle = types_of(profile).key()
    handle.memory = bytearray(key)
    pointer = (ctypes.c_char * len(key)).from_buffer(handle.memory)
    arguments = (ctypes.byref(handle), parameter_set, pointer, len(key))
    if encoded_key is None:
        return getattr(library, f"pqfpga_{profile.name}_key_from_secret")(*arguments), handle
    source = "pair" if profile.scheme().public_key_needs_keygen else "expanded"
    from_both = getattr(library, f"pqfpga_{profile.name}_key_from_{source}")
    return from_both(*arguments, encoded_key, len(encoded_key)), handle


def verifying_sources(family):
    return [FOLDER / name for name in ("pqfpga.c", "pqfpga_batch.c", f"pqfpga_{family}.c")]


def streaming_sources(family):
    """To verify in pieces."""
    names = ("stream", f"{family}_stream", "shake", "secrets")
    return [*verifying_sources(family), *(FOLDER / f"pqfpga_{name}.c" for name in names)]


def sources_of(profile):
    """The driver without the other families."""
    others = tuple(f"pqfpga_{other.name}" for other in PROFILES if other is not profile)
    return [source for source in SOURCES if not source.name.startswith(others)]
