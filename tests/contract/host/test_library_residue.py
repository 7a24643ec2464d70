"""The library keeps no word of a key or of a seed, in its heap, its areas or its stack.

The caller here zeroes its own copies, as a C program would, so any that is found is the library's.
"""

import functools
import random
import shutil

import numpy as np
import pytest

from pqflow import paths
from pqfpga.runtime.scheme import SIGN
from tests.contract.faults import AREA_NOT_WIPED, HANDLE_NOT_WIPED
from tests.support.families import each_smallest_scheme, profile_of
from tests.support.process_memory import memory_after
from tests.support.profile import accelerator, keys_of

CALLS = """
import ctypes, os
from pqfpga import Accelerator, ExpandedKey, families
from pqfpga.native import build
scheme, folder, closes = sys.argv[3], Path(sys.argv[4]), sys.argv[5] == "True"
compiled = build.in_clone(Path(sys.argv[6]))
build.in_clone = lambda project: compiled
held = []

def read(name):
    with open(folder / name, "rb", buffering=0) as file:
        held.append(os.read(file.fileno(), (folder / name).stat().st_size))
    return held[-1]

acc = Accelerator(scheme, backend="csim")
held.append(acc.keygen(seed=read("key seed"))[1])
secret_key, public_key = read("secret key"), (folder / "public key").read_bytes()
acc._core.use_random(lambda count: read("randomness"))
if "expand_privkey" in families.find(scheme).operations:
    words = acc._core.call().expand_unchecked(secret_key)
    with ExpandedKey(scheme, words, secret_key, public_key) as key:
        acc.sign(key, b"message")
acc.sign(secret_key, b"message")
acc.sign(secret_key, b"message", verify=False)  # so that no verification overwrites its job
for secret in held:
    ctypes.memset(secret, 0, len(secret))
if closes:
    acc.close()
"""


def words_of(data):
    """At any alignment."""
    return {int.from_bytes(data[at : at + 8], "little") for at in range(len(data) - 7)}


@functools.cache
def experiment(scheme):
    """The files that the caller reads, and the words to look for, each by name."""
    profile, parameter_set = profile_of(scheme)
    keys, key_seed = (
        profile.keys(parameter_set),
        random.Random(2).randbytes(profile.scheme().seed_bytes),
    )
    options = profile.randomness(parameter_set, random.Random(1))
    randomness = profile.scheme().randomness(options)
    files = {
        "key seed": key_seed,
        "secret key": keys.secret,
        "public key": keys.public,
        "randomness": randomness.seed + randomness.nonce,
    }
    generated = keys_of(profile.scheme(), key_seed)
    secrets = {
        "key seed": key_seed,
        "generated key": generated.secret,
        "secret key": keys.secret,
        "expanded key": keys.expanded or b"",
        "signing seed": randomness.seed,
    }
    signature = accelerator(scheme).sign_known_answer(keys.secret, b"message", **options)
    # What the key has in common with that of another secret is public too.
    others = {
        case.key for case in profile.cases(SIGN, parameter_set, 1).values() if not case.is_long
    }
    public = set().union(*map(words_of, [keys.public, generated.public, signature, *others]))
    # Words with few ones or few zeros occur by chance.
    sought = {
        name: np.array([w for w in words_of(secret) - public if 16 < w.bit_count() < 48], np.uint64)
        for name, secret in secrets.items()
    }
    assert len(sought["key seed"]) > 0 and len(sought["secret key"]) > len(keys.secret) // 4
    return files, {name: words for name, words in sought.items() if len(words)}


def secrets_left(folder, scheme, closes, sources=paths.PROJECT):
    files, sought = experiment(scheme)
    for name, data in files.items():
        (folder / name).write_bytes(data)
    memory = memory_after(CALLS, paths.INCLUDE, paths.SIM, scheme, folder, str(closes), sources)
    left = {name: int(np.isin(words, memory).sum()) for name, words in sought.items()}
    print(f"\n{scheme}: {left}")
    return {name for name, count in left.items() if count}


@each_smallest_scheme
@pytest.mark.parametrize("closes", [False, True], ids=["after a call", "after close"])
def test_no_word_of_a_secret_is_left(tmp_path, scheme, closes):
    assert secrets_left(tmp_path, scheme, closes) == set()


@pytest.fixture(scope="module")
def careless_library(tmp_path_factory):
    """A copy of its sources, with two wipes left out."""
    root = tmp_path_factory.mktemp("careless")
    for name in ("host/c", "host/lib", "host/pqfpga/native"):
        shutil.copytree(paths.PROJECT / name, root / name)
    (root / ".tools").symlink_to(paths.TOOLS)
    for fault in (HANDLE_NOT_WIPED, AREA_NOT_WIPED):
        fault.make_in(root / fault.below)
    return root


@pytest.mark.slow
@each_smallest_scheme
def test_a_missing_wipe_is_found(tmp_path, careless_library, scheme):
    in_areas = secrets_left(tmp_path, scheme, False, careless_library)
    assert in_areas >= experiment(scheme)[1].keys() & {"secret key", "signing seed"}
    # The areas have gone back to the system by then.
    in_the_heap = secrets_left(tmp_path, scheme, True, careless_library)
    assert "secret key" in in_the_heap
