"""pqfpga_pqclean.h in the installed library, with PQClean itself as its peer."""

import ctypes
import functools
import importlib
import re

import pytest

from pqfpga import Accelerator
from pqfpga.families import SCHEMES
from pqfpga.kat import rsp_store

from .support import HERE, build, copy_of_the_c_code, make, run

VARIANTS = {variant.name: scheme for scheme in SCHEMES.values() for variant in scheme.variants}
# pqcrypto's modules, which export PQClean's functions.
PEERS = {
    name: name.lower().replace("-", "_")
    for name in VARIANTS
    if name.startswith(("Falcon-", "ML-DSA-"))
}
MESSAGE = bytes(range(251)) * 12  # longer than some signatures, and shorter than others
GUARD = b"\xa5" * 64


def sized(data):
    return data, ctypes.c_size_t(len(data))


class Api:
    """A result is None after -1. With a context, the calls are the `_ctx` ones."""

    def __init__(self, library, prefix, macro):
        self.library, self.prefix, self.macro = library, prefix, macro
        self.sizes = [int(macro(name)) for name in ("PUBLICKEYBYTES", "SECRETKEYBYTES", "BYTES")]

    def call(self, name, *arguments, context=None):
        if context is not None:
            name, arguments = f"{name}_ctx", (*arguments[:-1], *sized(context), arguments[-1])
        result = getattr(self.library, f"{self.prefix}crypto_sign{name}")(*arguments)
        assert result in (0, -1)
        return result == 0

    def write(self, name, room, data, key, context, in_place):
        output = ctypes.create_string_buffer((data if in_place else b"").ljust(room) + GUARD)
        length, given = ctypes.c_size_t(1), (output if in_place else data, sized(data)[1])
        succeeded = self.call(name, output, ctypes.byref(length), *given, key, context=context)
        assert output[room:-1] == GUARD
        return output[: length.value] if succeeded else None

    def keypair(self):
        public, secret = (ctypes.create_string_buffer(size) for size in self.sizes[:2])
        assert self.call("_keypair", public, secret)
        return public.raw, secret.raw

    def signature(self, message, key, context=None):
        return self.write("_signature", self.sizes[2], message, key, context, False)

    def verify(self, signature, message, key, context=None):
        return self.call("_verify", *sized(signature), *sized(message), key, context=context)

    def sign(self, message, key, context=None, in_place=False):
        return self.write("", self.sizes[2] + len(message), message, key, context, in_place)

    def open(self, signed, key, context=None, in_place=False):
        return self.write("_open", len(signed), signed, key, context, in_place)


def word(name):
    return name.replace("-", "").upper()


@pytest.fixture
def ours(prefix, monkeypatch):
    monkeypatch.setenv("PQFPGA_BACKEND", "csim")
    library = ctypes.CDLL(str(prefix / "lib/libpqfpga.so"))
    library.pqfpga_last_error.restype = ctypes.c_char_p
    header = (prefix / "include/pqfpga_pqclean.h").read_text()

    def api(name):
        start = f"PQFPGA_{word(name)}_"
        return Api(
            library, start, dict(re.findall(rf"#define {start}CRYPTO_(\w+) (.*)", header)).get
        )

    return api


@functools.cache
def peer(name):
    module = importlib.import_module(f"pqcrypto._sign.{PEERS[name]}")
    start = f"PQCLEAN_{word(name)}_CLEAN_"
    macro = lambda end: getattr(module.lib, f"{start}CRYPTO_{end}")  # noqa: E731
    return Api(ctypes.CDLL(module.__file__), start, macro)


def flipped(data, index):
    return data[:index] + bytes([data[index] ^ 1]) + data[index + 1 :]


@pytest.mark.parametrize("name", PEERS)
def test_the_macros_and_the_functions_are_pqcleans(ours, name):
    assert ours(name).sizes == peer(name).sizes
    assert ours(name).macro("ALGNAME") == f'"{name}"'
    for end in ("_keypair", "_signature_ctx", "_verify_ctx", "_ctx", "_open_ctx"):
        has = [hasattr(a.library, f"{a.prefix}crypto_sign{end}") for a in (ours(name), peer(name))]
        assert has[0] == has[1]


@pytest.mark.parametrize("name", PEERS)
def test_each_takes_the_others_keys_and_signatures(ours, name):
    contexts = [None, b"", b"c" * 255] if name.startswith("ML-DSA") else [None]
    for one, other in ((ours(name), peer(name)), (peer(name), ours(name))):
        public, secret = other.keypair()
        for message, context in ((m, c) for m in (b"", MESSAGE) for c in contexts):
            signature = one.signature(message, secret, context)
            assert other.verify(signature, message, public, context)
            assert not other.verify(signature, message + b"!", public, context)
            assert other.open(one.sign(message, secret, context), public, context) == message
            assert not (context and other.verify(signature, message, public))


@pytest.mark.parametrize("name", VARIANTS)
def test_in_place_and_damaged(ours, name):
    api = ours(name)
    public, secret = api.keypair()
    for message in (b"", b"short", MESSAGE * 8):
        signed = api.sign(message, secret, in_place=True)
        assert api.open(signed, public) == api.open(signed, public, in_place=True) == message
    for index in (0, 1, 2, len(signed) // 2, len(signed) - 1):
        assert api.open(flipped(signed, index), public) is None
    for damaged in (b"", signed[:1], signed[:42], signed[:-1], signed + b"\0", bytes(len(signed))):
        assert api.open(damaged, public) is None


@pytest.mark.parametrize("name", ["Falcon-512", "Falcon-1024"])
def test_nists_signed_message(ours, name):
    record, api = rsp_store.load_first_record(name.lower()), ours(name)
    assert api.open(record.sm, record.pk) == record.msg
    assert api.open(record.sm, record.pk, in_place=True) == record.msg
    signed = api.sign(record.msg, record.sk)
    tail = 42 + len(record.msg)
    assert signed[42 : tail + 1] == record.sm[42 : tail + 1]
    assert int.from_bytes(signed[:2], "big") == len(signed) - tail


@pytest.mark.parametrize("name", ["Hawk-256", "Hawk-512", "Hawk-1024"])
def test_hawks_signed_message_starts_with_the_message(ours, name):
    record, api = rsp_store.load_first_record(name.lower()), ours(name)
    assert api.open(record.sm, record.pk) == record.msg
    assert api.sign(record.msg, record.sk).startswith(record.msg)


@pytest.mark.parametrize("name", ["Falcon-512", "Falcon-padded-512"])
@pytest.mark.parametrize("form", ["compressed", "padded", "ct"])
def test_it_takes_the_formats_that_pqclean_takes(ours, name, form):
    record = rsp_store.load_first_record("falcon-512")
    with Accelerator("falcon-512", backend="csim") as accelerator:
        known = {"nonce": bytes(range(40)), "seed": bytes(range(48)), "format": form}
        signature = accelerator.sign_known_answer(record.sk, MESSAGE, **known)
    verdicts = [api.verify(signature, MESSAGE, record.pk) for api in (ours(name), peer(name))]
    assert verdicts == [form != "ct"] * 2


def test_a_failure_has_a_cause_and_no_output(ours):
    api = ours("ML-DSA-44")
    public, secret = api.keypair()
    signed = api.sign(MESSAGE, secret)
    output = ctypes.create_string_buffer(len(signed))
    length = ctypes.c_size_t()
    to, text = (output, ctypes.byref(length)), sized(MESSAGE)
    for name, arguments, context, cause in [
        ("", (*to, *text, secret), bytes(256), "context"),
        ("", (*to, *text, flipped(secret, 200)), None, "key"),
        ("", (*to, *text, None), None, "null"),
        ("", (None, to[1], *text, secret), None, "null"),
        ("_signature", (*to, None, text[1], secret), None, "null"),
        ("_open", (*to, *sized(signed), public), b"other", "not valid"),
        ("_open", (*to, *sized(signed), None), None, "null"),
        ("_open", (*to, None, text[1], public), None, "null"),
        ("_open", (None, to[1], *sized(signed), public), None, "null"),
    ]:
        length.value = 1
        assert not api.call(name, *arguments, context=context)
        assert cause in api.library.pqfpga_last_error().decode()
        assert (length.value, any(output.raw)) == (0, False)
    assert not api.call("", output, None, *text, secret)
    assert not api.call("_open", output, None, *sized(signed), public)
    assert not api.call("_keypair", None, None)


def test_first_calls_from_threads_and_forked_children(prefix, tmp_path):
    source = HERE / "pqclean_callers.c"
    run(build(prefix, source, tmp_path / "callers", "-std=gnu99", "-pthread"), "fork")


@pytest.mark.full
@pytest.mark.parametrize("sanitizers", ["address,undefined", "thread"])
def test_first_calls_under_the_sanitizers(prefix, extra_tools, tmp_path, sanitizers):
    compiler, checked = extra_tools("sanitizers") / "clang", tmp_path / "checked"
    flags = ["-O1", "-g", f"-fsanitize={sanitizers}", "-fno-sanitize-recover=all"]
    settings = [f"CC={compiler}", f"CFLAGS={' '.join(flags)}", "SIMULATORS=no"]
    make(copy_of_the_c_code(tmp_path / "clone"), "install", f"PREFIX={checked}", *settings)
    source, output = HERE / "pqclean_callers.c", tmp_path / "callers"
    build(checked, source, output, "-std=gnu99", "-pthread", *flags, compiler=compiler)
    run(output, variables={"PQFPGA_SIMULATORS": str(prefix / "lib/pqfpga")})
