"""The software that the performance page times on this computer."""

import ctypes
import os

import pytest

from pqflow.errors import BuildError
from pqflow.reports import recorded
from pqfpga import Accelerator
from pqfpga.bench.peers import cpu_information
from pqfpga.bench.workload import workload_of
from pqfpga.families import SCHEMES, family_of
from scripts.performance.board_software.candidates import GUEST, Candidate
from scripts.performance.board_software.counting import Samples
from scripts.performance.software import timing
from scripts.performance.software.candidates import candidates

ROWS = [
    pytest.param(scheme, candidate, id=f"{scheme}-{candidate.name}")
    for scheme in SCHEMES
    for candidate in candidates()
    if candidate.family == family_of(scheme).name
]
TOY = """
#include "peer.h"
bool peer_keygen(uint8_t *public_key, uint8_t *secret_key) { return true; }
size_t peer_sign(uint8_t *signature, const uint8_t *message, size_t size, const uint8_t *key) {
    signature[0] = message[0];
    return 1;
}
bool peer_verify(const uint8_t *signature, size_t length, const uint8_t *message, size_t size,
                 const uint8_t *key) { return VERDICT; }
"""


def time_toy(folder, verdict):
    (folder / "toy.c").write_text(TOY)
    inputs = [folder / "toy.c", f"-I{GUEST}", f"-DVERDICT={verdict}"]
    toy = Candidate("toy", "falcon", "a toy", lambda scheme: inputs)
    return timing.mean_microseconds(toy, "falcon-512", Samples(keys=2, signatures_per_key=1))


@pytest.mark.parametrize(("scheme", "candidate"), ROWS)
def test_the_record_has_each_candidate_as_it_is_pinned(scheme, candidate):
    entries = {(each["scheme"], each["name"]): each for each in recorded.load_record()["software"]}
    assert entries[scheme, candidate.name]["tool"].startswith(f"{candidate.package},")


def test_a_call_counts_at_its_least_time_less_the_clocks_own(tmp_path, monkeypatch):
    # The empty region, and then keygen, prepare, sign and verify for each of two keys.
    quiet = [500, 2_500, 500, 7_500, 1_500, 4_500, 500, 9_500, 1_500]
    runs = (
        [time + 90_000 * (index % timing.RUNS != run) for index, time in enumerate(quiet)]
        for run in range(timing.RUNS)
    )
    monkeypatch.setattr(timing, "build", lambda *_: None)
    monkeypatch.setattr(timing, "_nanoseconds", lambda *_: next(runs))
    assert time_toy(tmp_path, "") == {"keygen": 3, "prepare": 0, "sign": 8, "verify": 1}


def test_only_a_peer_with_right_verdicts_gets_times(tmp_path):
    assert {"keygen", "sign", "verify"} <= set(time_toy(tmp_path, "signature[0] == message[0]"))
    with pytest.raises(BuildError, match=r"status 1: the peer accepted a changed message$"):
        time_toy(tmp_path, "true")


@pytest.mark.full
@pytest.mark.skipif("avx2" not in cpu_information().split(), reason="the software needs AVX2")
@pytest.mark.parametrize(("scheme", "candidate"), ROWS)
def test_what_is_timed_is_the_accelerators_scheme(scheme, candidate, tmp_path):
    # Rust's adapters come as an archive, which gives up only what is asked for.
    exported = (f"-Wl,-u,peer_{name}" for name in ("keygen", "prepare", "sign", "verify"))
    (tmp_path / "exports").write_text("{ global: peer_*; local: *; };")
    flags = ["-shared", "-fPIC", *exported, f"-Wl,--version-script={tmp_path / 'exports'}"]
    library = candidate._replace(inputs=lambda name: [*flags, *candidate.inputs(name)])
    timing.build(library, scheme, tmp_path / "peer.so")
    peer = ctypes.CDLL(os.fspath(tmp_path / "peer.so"))
    peer.peer_prepare.restype = peer.peer_verify.restype = ctypes.c_bool

    public, secret, made = (ctypes.create_string_buffer(8192) for _ in range(3))
    peer.peer_keygen(public, secret)
    assert peer.peer_prepare(public, secret)
    message = (b"pay 10", ctypes.c_size_t(6))
    length = peer.peer_sign(made, *message, secret)
    public_bytes, secret_bytes = map(len, workload_of(scheme).key_pair(0))
    with Accelerator(scheme, backend="csim") as accelerator:
        assert accelerator.verify(public.raw[:public_bytes], b"pay 10", made.raw[:length])
        ours = accelerator.sign(secret.raw[:secret_bytes], b"pay 10")
    assert peer.peer_verify(ours, ctypes.c_size_t(len(ours)), *message, public)
