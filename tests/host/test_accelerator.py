"""The public API on working IPs."""

import copy
import hashlib
import io
import pickle
import random
import tracemalloc
import zlib
from concurrent.futures import ThreadPoolExecutor

import pytest

from pqflow.device import open_device
from pqfpga import Accelerator, AcceleratorError, backends, families
from pqfpga.falcon import point
from pqfpga.falcon.interface import Format
from pqfpga.falcon.point import Q
from pqfpga.kat import rsp_store, unchecked
from pqfpga.runtime.expanded_key import copy_words
from pqfpga.runtime.interface import MAX_BATCH, STATUS_MEANINGS
from pqfpga.runtime.messages import MAX_INLINE_BYTES
from tests.falcon.samples import bad_secret_keys, fg_width, known_answer, signature_of, with_field
from tests.support.calls import run_batch
from tests.support.records import Job

FORMATS = ("padded", "compressed", "ct")


@pytest.fixture
def small(accelerators):
    """Falcon-512 on csim, for what depends on neither degree nor back end."""
    return accelerators("falcon-512", "csim")


@pytest.fixture
def keys():
    return rsp_store.load_first_record("falcon-512")


def test_a_generator_may_refill_one_buffer(small, keys):
    def refilled(values):
        buffer = bytearray()
        for value in values:
            buffer[:] = value
            yield buffer

    messages = [b"aa", b"bb"]
    signatures = small.sign_many(keys.sk, refilled(messages))
    assert list(small.verify_many(keys.pk, messages, signatures)) == [True, True]
    assert all(small.verify_many(keys.pk, refilled(messages), refilled(signatures)))


def test_formats(params, csim, record):
    options = known_answer(record)
    made = {
        name: csim.sign_known_answer(record.sk, record.msg, **options | {"format": name})
        for name in FORMATS
    }
    assert made["padded"] == made["compressed"].ljust(params.padded_signature_bytes, b"\0")
    assert len(made["ct"]) == params.ct_signature_bytes
    assert len(csim.sign(record.sk, b"")) == params.padded_signature_bytes
    for name, signature in made.items():
        assert csim.verify(record.pk, record.msg, signature) is True
        for demanded in FORMATS:
            accepted = csim.verify(record.pk, record.msg, signature, format=demanded)
            assert accepted is (demanded == name)


def test_every_signature_has_a_fresh_nonce(small, keys):
    signatures = [*small.sign_many(keys.sk, [b"same"] * 8), small.sign(keys.sk, b"same")]
    assert len({signature[1:41] for signature in signatures}) == 9
    assert all(small.verify_many(keys.pk, [b"same"] * 9, signatures))


def test_a_batch_keeps_its_order(acc, record):
    messages = [b"", bytes(MAX_INLINE_BYTES + 1), b"x" * 137]
    signatures = acc.sign_many(record.sk, iter(messages))
    pairs = [(m, s) for m in messages for s in [*signatures, b""]]
    verdicts = acc.verify_many(record.pk, *zip(*pairs, strict=True))
    assert verdicts == [i == j for i in range(len(messages)) for j in range(len(messages) + 1)]


def test_a_batch_above_the_ips_limit(small, keys):
    count = MAX_BATCH + 2
    wrong = {0, MAX_BATCH - 1, MAX_BATCH}
    messages = [b"wrong" if i in wrong else keys.msg for i in range(count)]
    verdicts = small.verify_many(keys.pk, messages, [signature_of(keys)] * count)
    assert verdicts == [i not in wrong for i in range(count)]


def test_empty_batches(small, keys):
    assert small.sign_many(keys.sk, []) == []
    assert small.verify_many(keys.pk, [], []) == []


def test_verdicts_have_no_truth_value(small, keys):
    verdicts = small.verify_many(keys.pk, [keys.msg, b"other"], [signature_of(keys)] * 2)
    assert (len(verdicts), verdicts[0], verdicts[-1], all(verdicts)) == (2, True, False, False)
    for sequence in (verdicts, verdicts[1:]):
        with pytest.raises(TypeError, match=r"use all\(\)"):
            bool(sequence)


def test_last_cycles_on_rtl(accelerators, small, keys):
    small.verify(keys.pk, keys.msg, signature_of(keys))
    assert small.last_cycles is None
    rtl = accelerators("falcon-512", "rtl")
    counts = []
    for size in (1, 1, 4):
        rtl.verify_many(keys.pk, [keys.msg] * size, [signature_of(keys)] * size)
        counts.append(rtl.last_cycles)
    assert counts[0] == counts[1] < counts[2] < 4 * counts[0]
    with pytest.raises(ValueError, match="length"):
        rtl.verify(b"", b"", b"")
    assert rtl.last_cycles is None


class Trickle(io.RawIOBase):
    """A file that gives short reads, as a pipe does."""

    def __init__(self, data):
        self._data = io.BytesIO(data)

    def read(self, size):
        return self._data.read(min(size, 1000))


@pytest.mark.parametrize("size", [0, MAX_INLINE_BYTES, MAX_INLINE_BYTES + 1, (1 << 20) + 5])
def test_hashing_on_the_host_or_in_the_ip_gives_one_signature(csim, record, size):
    message = random.Random(size).randbytes(size)
    options = known_answer(record)
    forms = (bytes, bytearray, memoryview, io.BytesIO, Trickle)
    with csim.expand_privkey(record.sk) as key:
        (signature,) = {csim.sign_known_answer(key, form(message), **options) for form in forms}
        assert all(csim.verify(record.pk, form(message), signature) for form in forms)
        assert not csim.verify(record.pk, message + b"\0", signature)
        words = copy_words(key).tobytes()
    # The driver gives the IP no long message, so this job goes past it.
    job = Job(options["seed"], options["nonce"], message, Format.COMPRESSED)
    with open_device("falcon_sign", "csim") as device:
        (result,) = run_batch(device, families.find(csim.scheme).signing, [job], words)
    assert result.body.tobytes()[: result.length] == signature


def test_hash_to_point_follows_the_definition():
    for seed in range(20):
        stream = hashlib.shake_256(bytes([seed])).digest(4096)
        draws = [int.from_bytes(stream[i : i + 2], "big") for i in range(0, 4096, 2)]
        kept = [draw % Q for draw in draws if draw < 61445][:1024]
        expected = b"".join(value.to_bytes(2, "little") for value in kept)
        assert point.hash_to_point([b"", bytes([seed])], 1024) == expected


def test_a_large_file_needs_constant_memory(tmp_path, small, keys):
    path = tmp_path / "large"
    with path.open("wb") as file:
        file.truncate(48 << 20)
    small.verify(keys.pk, b"", small.sign(keys.sk, b""))
    tracemalloc.start()
    try:
        with path.open("rb") as file:
            signature = small.sign(keys.sk, file)
            file.seek(0)
            assert small.verify(keys.pk, file, signature)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 8 << 20


def test_malformed_signatures_are_false(acc, record):
    good = signature_of(record)
    bad = [b"", good[:1], good[:41], good[:-1], good + b"\0", bytes(len(good)), good * 200]
    verdicts = acc.verify_many(record.pk, [record.msg] * (len(bad) + 1), [*bad, good])
    assert verdicts == [False] * len(bad) + [True]


def test_no_flipped_bit_verifies(csim, record):
    good = signature_of(record)
    flips = random.Random(1).sample(range(8 * len(good) - 8), 300)
    mutants = [with_field(good, bit, 1, ~good[1 + bit // 8] >> (7 - bit % 8)) for bit in flips]
    assert good not in mutants
    assert not any(csim.verify_many(record.pk, [record.msg] * len(mutants), mutants))


def test_malformed_keys_name_the_cause(params, csim, record):
    for key, status in bad_secret_keys(params, record.sk).values():
        # The host, which derives the public key, sees some faults before the IP can.
        with pytest.raises(ValueError, match=STATUS_MEANINGS[status][-12:]):
            csim.sign(key, b"")
        with pytest.raises(ValueError, match=STATUS_MEANINGS[status]):
            unchecked.expand_privkey(csim, key)
    # Whatever the signature, the key is what is reported.
    for signature in (signature_of(record), b""):
        with pytest.raises(ValueError, match="public key: a coefficient"):
            csim.verify(with_field(record.pk, 14, 14, Q), record.msg, signature)
    assert csim.verify(record.pk, b"", csim.sign(record.sk, b""))


def test_keys_of_the_wrong_shape_name_the_cause(small, keys):
    other = rsp_store.load_first_record("falcon-1024")
    for key, cause in [
        (b"", "has 897 bytes, not 0"),
        (keys.pk + b"\n", "has 897 bytes, not 898"),
        (keys.pk[1:], "may lack its header byte 0x09"),
        (keys.pk[:-1], "has 897 bytes, not 896$"),
        (b"\x0a" + keys.pk[1:], "starts with the byte 0x09"),
        (keys.sk, "this is a falcon-512 secret key"),
        (other.pk, "this is a falcon-1024 public key"),
    ]:
        with pytest.raises(ValueError, match=cause):
            small.verify(key, b"", b"")
    with pytest.raises(ValueError, match="this is a falcon-512 public key"):
        small.expand_privkey(keys.pk)


def test_a_key_that_decodes_but_cannot_sign_is_an_error(params, csim, record):
    without_big_f = with_field(record.sk, 2 * params.n * fg_width(params), 8 * params.n, 0)
    with pytest.raises(ValueError, match="KEY_EQUATION"):
        csim.sign(without_big_f, b"")
    with csim.expand_privkey(record.sk) as key:
        # Doubling the basis leaves no attempt short enough.
        key._words[1 : 1 + 4 * params.n].view("float64")[:] *= 2
        key._words[-1] = zlib.crc32(key._words[:-1].data)
        with pytest.raises(ValueError, match="key is damaged: it gives no short signature"):
            csim.sign(key, b"")


def test_an_expanded_key_is_opaque_and_bound_to_its_scheme(accelerators, small, keys):
    with small.expand_privkey(keys.sk) as key:
        memory = key._words
        assert memory.any()
        assert repr(key) == str(key) == "<ExpandedKey falcon-512>"
        for duplicate in (pickle.dumps, copy.copy):
            with pytest.raises(TypeError, match="cannot be copied"):
                duplicate(key)
        with pytest.raises(ValueError, match="is for falcon-512, not falcon-1024"):
            accelerators("falcon-1024", "csim").sign(key, b"")
    assert not memory.any()
    with pytest.raises(ValueError, match="expanded key is closed"):
        small.sign(key, b"")


def test_a_dropped_expanded_key_is_zeroed(small, keys):
    memory = small.expand_privkey(keys.sk)._words
    assert len(memory) > 1
    assert not memory.any()


def test_misuse_names_the_cause(small, keys):
    nonce, file = bytes(40), io.BytesIO(b"one\ntwo\n")
    for error, cause, attempt in [
        (TypeError, "bytes or a binary file, not str", lambda: small.sign(keys.sk, "text")),
        (TypeError, "binary mode", lambda: small.sign(keys.sk, io.StringIO("text"))),
        (TypeError, "secret key must be bytes, not str", lambda: small.sign(keys.sk.hex(), b"")),
        (TypeError, "signature must be bytes, not int", lambda: small.verify(keys.pk, b"", 666)),
        (TypeError, "not one bytes", lambda: small.sign_many(keys.sk, b"message")),
        (TypeError, "not one BytesIO", lambda: small.sign_many(keys.sk, file)),
        (ValueError, "in the batch twice", lambda: small.sign_many(keys.sk, [file, file])),
        (TypeError, "no option 'nonce'", lambda: small.sign(keys.sk, b"", nonce=nonce)),
        (TypeError, "no option 'context'", lambda: small.verify(keys.pk, b"", b"", context=b"")),
        (ValueError, "format 'der'", lambda: small.sign(keys.sk, b"", format="der")),
        (
            ValueError,
            "2 messages but 1 signatures",
            lambda: small.verify_many(keys.pk, [b"", b""], [b""]),
        ),
        (TypeError, "both nonce= and", lambda: small.sign_known_answer(keys.sk, b"", nonce=nonce)),
        (
            ValueError,
            "40 bytes, not 39",
            lambda: small.sign_known_answer(keys.sk, b"", nonce=nonce[1:], seed=b"s"),
        ),
        (
            ValueError,
            "at most 128 bytes, not 129",
            lambda: small.sign_known_answer(keys.sk, b"", nonce=nonce, seed=bytes(129)),
        ),
    ]:
        with pytest.raises(error, match=cause):
            attempt()
    assert file.tell() == 0


def test_a_file_with_no_data_ready_is_not_taken_for_ended(small, keys):
    class NotReady:
        def read(self, size):
            return None

    with pytest.raises(ValueError, match="non-blocking"):
        small.sign(keys.sk, NotReady())


def test_what_does_not_exist_is_refused():
    with pytest.raises(ValueError, match="choose from falcon-512, falcon-1024"):
        Accelerator("falcon-256")
    with pytest.raises(ValueError, match="unknown back end 'gpu'"):
        Accelerator("falcon-512", backend="gpu")
    with pytest.raises(AcceleratorError, match="board back end needs PYNQ"):
        Accelerator("falcon-512", backend="board")


def test_auto_never_falls_back_on_a_board(monkeypatch):
    monkeypatch.setattr(backends, "on_pynq_system", lambda: False)
    assert Accelerator("falcon-512").backend == "csim"
    monkeypatch.setattr(backends, "on_pynq_system", lambda: True)
    with pytest.raises(AcceleratorError, match="needs PYNQ"):
        Accelerator("falcon-512")


def test_threads_share_accelerators(accelerators):
    """Both degrees at once, since C simulation keeps an IP's state in static arrays."""

    def work(index):
        scheme = ("falcon-512", "falcon-1024")[index % 2]
        acc, record = shared[scheme], rsp_store.load_first_record(scheme)
        signature = acc.sign_known_answer(record.sk, record.msg, **known_answer(record))
        return signature == signature_of(record) and acc.verify(record.pk, record.msg, signature)

    shared = {scheme: accelerators(scheme, "csim") for scheme in ("falcon-512", "falcon-1024")}
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(work, range(120))) == [True] * 120
