"""Threads and forked workers on one device, under Clang's sanitizers too.

Those instrument the provider, the library and the driver, but neither OpenSSL nor the simulators.
"""

import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from pqflow.build.tools import Tool
from tests.library.builds import Build
from tests.openssl import faults
from tests.openssl.builds import build_module, build_program
from tests.openssl.conftest import PINNED
from tests.openssl.shell import make_certificates, work
from tests.openssl.test_like_the_default import MESSAGE, NAME, SEED

MEMORY, THREAD = "address,undefined", "thread"
SETTINGS = {
    "ASAN_OPTIONS": "detect_leaks=1",
    # It cannot see the atomic counts by which OpenSSL orders its own frees.
    "TSAN_OPTIONS": "halt_on_error=1 ignore_noninstrumented_modules=1",
}

each_pinned = pytest.mark.parametrize("release", PINNED, indirect=True)


def of_handshakes(count):
    """Each end signs once, and verifies the other's certificate and signature."""
    return work(signatures=2 * count, verifications=4 * count)


def test_the_calls_of_threads_join_batches(load, board):
    ours = load(backend="board")
    key = ours.key(NAME, seed=SEED)
    contexts = [ours.begin("sign", key) for _ in range(8)]
    board.on_done = lambda *_: time.sleep(0.05)  # so that the others come to wait

    def sign(context):
        return [ours.output("EVP_PKEY_sign", context, MESSAGE, len(MESSAGE)) for _ in range(2)]

    with ThreadPoolExecutor(len(contexts)) as pool:
        signatures = {each for pair in pool.map(sign, contexts) for each in pair}
    batches = [run.count for run in board.runs if run.ip == "mldsa_sign" and not run.is_blank]
    assert None not in signatures and len(signatures) == sum(batches) == 16 and max(batches) > 1


@pytest.mark.parametrize("backend", ["csim", "board"])
def test_workers_that_fork_with_the_device_open(shell, build, release, board, backend):
    make_certificates(shell)
    shell.configure(backend=backend)
    shell.run(build_program(build, "handshakes", release, shell.folder), "3", "2", "2")
    jobs = [each - Counter(starts=each["starts"]) for each in shell.counts()]
    assert jobs == [*[of_handshakes(4)] * 3, of_handshakes(1)]


def test_a_key_is_checked_once(shell, build, release):
    make_certificates(shell)
    shell.module = build_module(build, shell.folder, faults.CHECKS_ANNOUNCED)
    shell.configure(backend="csim")
    said = shell.run(build_program(build, "handshakes", release, shell.folder), "0", "1", "3")
    assert shell.jobs() == of_handshakes(3)
    assert said.split().count("check") == len(("server", "client"))


@pytest.fixture
def sanitized(shell, release, extra_tools):
    def build_all(sanitizers, fault=None):
        flags = "-O1", "-g", f"-fsanitize={sanitizers}", "-fno-sanitize-recover=all"
        build = Build(Tool(extra_tools("sanitizers") / "clang"), flags)
        shell.module = build_module(build, shell.folder, fault)
        shell.configure(backend="csim")
        shell.variables |= SETTINGS
        make_certificates(shell)
        return build_program(build, "handshakes", release, shell.folder)

    return build_all


@pytest.mark.slow
@each_pinned
@pytest.mark.parametrize(("sanitizers", "each"), [(MEMORY, 125), (THREAD, 10)])
def test_eight_threads_under_the_sanitizers(shell, sanitized, sanitizers, each):
    shell.run(sanitized(sanitizers), "0", "8", str(each))
    (counts,) = shell.counts()
    print(f"{8 * each} handshakes: {dict(counts)}")
    assert counts.pop("starts") < counts.total() and +counts == of_handshakes(8 * each)


@pytest.mark.slow
@pytest.mark.parametrize("release", PINNED[:1], indirect=True)
@pytest.mark.parametrize(
    ("sanitizers", "fault", "status", "report"),
    [
        (MEMORY, faults.OPERATION_LEAKED, 1, "detected memory leaks"),
        (THREAD, faults.KEY_WRITTEN_BY_ALL, 66, "data race"),
    ],
    ids=[MEMORY, THREAD],
)
def test_they_find_a_planted_fault(shell, sanitized, sanitizers, fault, status, report):
    assert report in shell.run(sanitized(sanitizers, fault), "0", "8", "4", status=status)
