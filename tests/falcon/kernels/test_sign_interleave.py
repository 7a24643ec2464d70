"""Whatever its knobs, the signer gives the records of the default one, in order."""

import json
import random
import zlib
from dataclasses import replace

import numpy as np
import pytest

from pqflow.build import bench, hardware
from pqflow.build.kernel import project_bench, project_kernel
from pqflow.device import open_kernel
from pqflow.errors import FlowError
from pqfpga import Accelerator
from pqfpga.falcon import interface
from pqfpga.falcon.interface import Format
from pqfpga.kat import rsp, rsp_store, runner
from pqfpga.runtime.interface import JOB_FLAG_HASHED, Status
from pqfpga.runtime.registers import words_for
from tests.falcon.kernels.signer_support import WIDE, expanded_key
from tests.support import records

DEFAULT = project_kernel("falcon_sign")
BENCH = project_bench("falcon_sign")
CT_BYTES = {512: interface.CT_SIGNATURE_BYTES_512, 1024: interface.CT_SIGNATURE_BYTES_1024}
BACKENDS = ["csim", pytest.param("rtl", marks=pytest.mark.slow)]


def with_knobs(**knobs):
    return replace(DEFAULT, defines=tuple(f"PQFPGA_{name}={n}" for name, n in knobs.items()))


def sign(kernel, backend, n, key, jobs):
    """The status and signature of each job of one batch."""
    words = records.pack_jobs(jobs)
    results = np.zeros((len(jobs), words_for(CT_BYTES[n]) + 1), np.uint64)
    sizes = (n.bit_length() - 1, len(jobs), words.size, results.size)
    with open_kernel(kernel, backend, progress=False) as device:
        assert device.call(words, results.ravel(), *sizes, key, key.nbytes) == Status.OK
    return [(r.status, r.body.tobytes()[: r.length]) for r in map(records.Result.of, results)]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("ways", "turn_ii", "lanes"), [(1, 2, 1), (1, 4, 12), (2, 1, 12), (4, 3, 1), (8, 4, 8)]
)
def test_other_knobs_are_exact_and_keep_every_ii(ways, turn_ii, lanes):
    kernel = with_knobs(SIGN_INTERLEAVE=ways, TURN_II=turn_ii, SAMPLER_LANES=lanes)
    bench.run_csim(kernel, BENCH, progress=False)
    assert hardware.compile_kernel(kernel, strict=True, progress=False).warnings == []


@pytest.mark.full
def test_a_round_without_its_dataflow_pragma_is_exact():
    kernel = with_knobs(ROUND_DATAFLOW=0)
    design = hardware.compile_kernel(kernel, progress=False)
    assert design.verilog != hardware.compile_kernel(DEFAULT, progress=False).verilog
    assert bench.run_cosim(kernel, BENCH, design)


@pytest.mark.parametrize(
    ("knob", "value"),
    [
        ("SIGN_INTERLEAVE", 3),
        ("SIGN_LOW_LATENCY", 2),
        ("TURN_II", 5),
        ("SAMPLER_LANES", 13),
        ("ROUND_DATAFLOW", 2),
    ],
)
def test_a_knob_out_of_range_is_named(knob, value):
    with pytest.raises(FlowError, match=f"{knob} must be"):
        hardware.compile_kernel(with_knobs(**{knob: value}), progress=False)


@pytest.mark.parametrize("overlay", ["kv260-signer", "zcu104-signer"])
@pytest.mark.parametrize("n", CT_BYTES)
def test_nist_records(shared, n, overlay):
    known = rsp.read(shared / f"data/falcon/kat/falcon{n}-KAT.rsp")
    with Accelerator(f"falcon-{n}", backend="csim", overlay=overlay) as acc:
        report = runner.run(acc, known, ("sign", "verify"))
    assert report == runner.Report(checked=100, official=100, whole_file=True)


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("n", CT_BYTES)
def test_the_edge_cases_in_one_batch(shared, n, backend):
    """They are under one key, in all formats, and some need a second attempt."""
    vectors = json.loads((shared / f"data/falcon/edge/falcon{n}-sign.json").read_bytes())
    jobs = [
        records.Job(
            *(bytes.fromhex(case[name]) for name in ("seed", "nonce", "msg")),
            Format[case["format"].upper()],
        )
        for case in vectors["cases"]
    ]
    made = sign(WIDE, backend, n, expanded_key(n, bytes.fromhex(vectors["sk"])), jobs)
    assert made == [(Status.OK, bytes.fromhex(case["sig"])) for case in vectors["cases"]]


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_sampler_that_fails_spares_the_other_ways(backend):
    # With B11 = 1 alone in the basis and a point of zeros, s2 = -z1 is short. One L of 10^7 in the
    # left subtree then puts a centre out of range whenever the sample before it is beyond 1.
    rows = np.zeros((14, 512))
    rows[3, ::2], rows[12, 100], rows[13] = 1, 1e7, 0.7
    key = expanded_key(512, rsp_store.load_first_record("falcon-512").sk)
    key[1:-1] = rows.ravel().view(np.uint64)
    key[-1] = zlib.crc32(key[:-1])
    generator = random.Random(1)
    jobs = [
        records.Job(generator.randbytes(48), bytes(40), bytes(1024), Format.CT, JOB_FLAG_HASHED)
        for _ in range(16)
    ]

    expected = sign(DEFAULT, "csim", 512, key, jobs)

    assert {status for status, _ in expected} == {Status.OK, Status.SIGN_EXHAUSTED}
    assert sign(WIDE, backend, 512, key, jobs) == expected


@pytest.mark.parametrize("n", CT_BYTES)
def test_a_checksum_that_is_joined_from_blocks_misses_none(n):
    """The default signer reads its key out of order, in blocks of 128 words."""
    key = expanded_key(n, rsp_store.load_first_record(f"falcon-{n}").sk)
    jobs = [records.Job(bytes(48), bytes(40), b"message", Format.PADDED)]
    assert sign(DEFAULT, "csim", n, key, jobs)[0][0] == Status.OK

    generator = random.Random(2)
    for start in range(1, len(key) - 1, 128):
        damaged = key.copy()
        damaged[start + generator.randrange(128)] ^= np.uint64(1 << generator.randrange(64))
        assert sign(DEFAULT, "csim", n, damaged, jobs) == [(Status.KEY_CHECKSUM, b"")]

    exchanged = np.concatenate([key[:1], key[129:257], key[1:129], key[257:]])
    assert sign(DEFAULT, "csim", n, exchanged, jobs) == [(Status.KEY_CHECKSUM, b"")]
