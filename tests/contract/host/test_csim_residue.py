"""csim leaves no word of a secret in the memory of its process.

A child process makes the calls, and then waits while we search all that it can write.
"""

import os
import re
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest

from pqflow import paths
from pqflow.device import Kernel, open_kernel
from pqfpga import Accelerator
from pqfpga.runtime.expanded_key import copy_words

SEED = bytes(range(1, 33))

# Its secrets exist nowhere but in a local array, and then in a stream.
SOURCE = """
#include <hls_stream.h>
#include <stdint.h>
uint32_t churn(uint32_t count) {
  volatile uint64_t local[COUNT];
  hls::stream<uint64_t> words;
  for (uint32_t i = 0; i < count; i++) local[i] = (i + 1) * 0x9E3779B97F4A7C15ull;
  for (uint32_t i = 0; i < count; i++) words.write(~local[i]);
  uint32_t right = 0;
  for (uint32_t i = 0; i < count; i++) right += words.read() == ~local[i];
  return right;
}
"""
COUNT = 1000
ON_STACK = np.arange(1, COUNT + 1, dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15)
IN_STREAM = ~ON_STACK

FAULTS = {
    "stream not wiped": ("hls_stream.h", "0, count * sizeof(T));", "0, 0);"),
    # The pages go back to the system as they are. This keeps them where they can be searched.
    "stack kept": ("wiped_stack.hpp", "munmap(mapping_, GUARD_BYTES + BYTES);", ""),
    "stack not wiped": ("wiped_stack.hpp", "    wipe();\n", ""),
}

PREAMBLE = """
import sys
from pathlib import Path
from pqflow import paths
paths.INCLUDE, paths.SIM = Path(sys.argv[1]), Path(sys.argv[2])
"""
CHURN = f"""
from pqflow.device import Kernel, open_kernel
device = open_kernel(Kernel(Path(sys.argv[3]), "churn", defines=["COUNT={COUNT}"]), "csim")
assert device.call({COUNT}) == {COUNT}
"""
SIGN = """
from pqfpga import Accelerator
with Accelerator(sys.argv[3], backend="csim") as acc:
    with acc.expand_privkey(bytes.fromhex(sys.argv[4])) as key:
        acc.sign(key, b"message")
"""


def flow_with(folder, faults):
    """The folders of the headers, or copies of them with these faults."""
    if not faults:
        return paths.INCLUDE, paths.SIM
    copies = [shutil.copytree(real, folder / real.name) for real in (paths.INCLUDE, paths.SIM)]
    for name, old, new in map(FAULTS.get, faults):
        (file,) = folder.glob(f"*/{name}")
        assert file.read_text().count(old) == 1
        file.write_text(file.read_text().replace(old, new))
    return copies


def memory_after(program, *arguments):
    """The distinct aligned words, other than zero, in the writable memory of that program."""
    script = f"{PREAMBLE}{program}\nprint(flush=True)\nsys.stdin.read()"
    command = [sys.executable, "-c", script, *arguments]
    # So that malloc keeps what is freed, rather than handing it to the system out of our sight.
    environment = os.environ | {"MALLOC_TRIM_THRESHOLD_": str(1 << 30)}
    found = []
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment
    ) as child:
        assert child.stdout.readline() == b"\n"
        process = Path(f"/proc/{child.pid}")
        with (process / "mem").open("rb") as memory:
            for span in re.findall(r"^(\w+)-(\w+) rw", (process / "maps").read_text(), re.M):
                start, stop = (int(address, 16) for address in span)
                words = np.frombuffer(os.pread(memory.fileno(), stop - start, start), np.uint64)
                found.append(words[words != 0])
    return np.unique(np.concatenate(found))


@pytest.mark.parametrize(
    ("faults", "on_stack", "in_stream"),
    [
        ([], False, False),
        (["stack kept"], False, False),
        (["stack kept", "stack not wiped"], True, False),
        (["stream not wiped"], False, True),
    ],
)
def test_a_call_leaves_nothing_on_its_stack_or_of_its_streams(
    tmp_path, faults, on_stack, in_stream
):
    source = tmp_path / "churn.cpp"
    source.write_text(SOURCE)
    memory = memory_after(CHURN, *flow_with(tmp_path, faults), source)
    left = [int(np.isin(secrets, memory).sum()) for secrets in (ON_STACK, IN_STREAM)]
    print(f"\n{faults}: {left} words of {COUNT}")
    assert [bool(count) for count in left] == [on_stack, in_stream]


def key_words_left(folder, scheme, faults):
    with Accelerator(scheme, backend="csim") as acc:
        public_key, secret_key = acc.keygen(seed=SEED)
        with acc.expand_privkey(secret_key) as key:
            words = np.unique(copy_words(key, scheme))
    # Short words occur by chance. Those of the plain keys are the caller's, who still holds them.
    plain = secret_key + public_key
    telling = [w for w in words if 16 < int(w).bit_count() < 48 and w.tobytes() not in plain]
    assert len(telling) > 1000
    memory = memory_after(SIGN, *flow_with(folder, faults), scheme, secret_key.hex())
    left = int(np.isin(telling, memory).sum())
    print(f"\n{scheme} {faults}: {left} of {len(telling)} words")
    return left


@pytest.mark.parametrize("scheme", ["falcon-512", "ml-dsa-44"])
def test_no_word_of_an_expanded_key_is_left_after_close(tmp_path, scheme):
    assert key_words_left(tmp_path, scheme, []) == 0


@pytest.mark.slow
def test_a_key_that_is_left_is_found(tmp_path):
    faults = ["stream not wiped", "stack kept", "stack not wiped"]
    assert key_words_left(tmp_path, "falcon-512", faults) > 0


def test_a_kernel_may_need_more_stack_than_its_thread_has(tmp_path):
    source, count, results = tmp_path / "churn.cpp", 1_000_000, []
    source.write_text(SOURCE)
    with open_kernel(Kernel(source, "churn", defines=[f"COUNT={count}"]), "csim") as device:
        usual = threading.stack_size(256 << 10)
        try:
            thread = threading.Thread(target=lambda: results.append(device.call(count)))
            thread.start()
        finally:
            threading.stack_size(usual)
        thread.join()
    assert results == [count]
