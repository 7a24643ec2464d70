"""Once OpenSSL has freed a key, the process has none of it."""

import os
import subprocess

import numpy as np
import pytest

from tests.library.residue import telling_words
from tests.openssl import faults
from tests.openssl.builds import build_module, build_program
from tests.openssl.shell import work
from tests.openssl.test_like_the_default import NAME, SEED
from tests.support.process_memory import words_in


@pytest.fixture
def words_left(shell, build, release, theirs):
    key = theirs.parts(theirs.key(NAME, seed=SEED))["priv"]
    # Between them is the hash of the public key.
    secret = np.concatenate([telling_words(part) for part in (SEED, key[32:64], key[128:])])

    def search(way):
        command = [build_program(build, "forget", release, shell.folder), way]
        # So that malloc keeps what is freed.
        environment = os.environ | shell.variables | {"MALLOC_TRIM_THRESHOLD_": str(1 << 30)}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
        with subprocess.Popen(command, env=environment, **pipes) as child:
            child.stdin.write(SEED)
            assert child.stdout.readline() == b"\n"
            found = len(np.intersect1d(secret, words_in(child.pid)))
        assert shell.jobs() == work(keys=int(way == "generate"), signatures=2)
        return found

    return search


@pytest.mark.parametrize("way", ["generate", "import"])
def test_nothing_is_left(words_left, way):
    assert words_left(way) == 0


@pytest.mark.slow
def test_the_search_finds_a_key_that_is_not_wiped(shell, build, words_left):
    shell.module = build_module(build, shell.folder, faults.KEY_NOT_WIPED)
    shell.configure(backend="csim")
    assert words_left("generate") > 100
