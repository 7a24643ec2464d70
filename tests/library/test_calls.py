"""The C program's own cases, on C simulation. program/ says what each shows."""

import re
import struct

import pytest

from pqflow.build import tools
from pqfpga import families
from tests.library.builds import LIBRARY, PROGRAM
from tests.support.c_binding import c_compiler
from tests.support.families import PROFILES, each_scheme, each_smallest_scheme

CASES = [
    "null_pointers",
    "wrong_lengths",
    "short_outputs",
    "batches",
    "streams",
    "lifetimes",
    "forks",
    "no_memory",
    "no_randomness",
]
# Two contexts of each family.
MIXED = [profile.scheme().name for profile in PROFILES] * 2


def declarations(*headers):
    """The parameters of each function that these headers declare."""
    flags = [f"-I{LIBRARY}", f"-I{LIBRARY.parent / 'c'}"]
    text = c_compiler().run("-E", "-P", *flags, "-xc", *headers)
    return dict(re.findall(r"\b((?:pqfpga|PQFPGA)_\w+)\(([^()]*)\)\s*;", text))


@each_smallest_scheme
@pytest.mark.parametrize("case", CASES)
def test_a_case(csim, case, scheme):
    csim.run(case, scheme)


def test_threads_share_contexts_and_keys_and_fork(csim):
    csim.variables["PQFPGA_OVERLAY"] = "pairs"
    csim.run("threads", 8, 6, *MIXED)


def test_no_case_is_left_out():
    assert set(re.findall(r"CASE\((?!name)(\w+)\)", (PROGRAM / "harness.c").read_text())) == {
        *CASES,
        "exit_in_hook",
        "serve",
        "threads",
    }


def test_every_function_that_takes_a_pointer_is_given_null():
    functions = declarations(LIBRARY / "libpqfpga.h")
    given = set(re.findall(r"(pqfpga_\w+)\(NULL", (PROGRAM / "arguments.c").read_text()))
    assert given == {name for name, parameters in functions.items() if "*" in parameters}


def test_only_the_public_headers_functions_are_exported(build, tmp_path):
    build.run("-shared", *build.library_objects(), "-ldl", "-o", tmp_path / "library.so")
    nm = tools.find(c_compiler().run("-print-prog-name=nm").strip(), purpose="listing symbols")
    exported = set(nm.run("-DUj", tmp_path / "library.so").split())
    public = [h for h in LIBRARY.rglob("*.h") if "visibility push(default)" in h.read_text()]
    assert exported - {"_init", "_fini"} == declarations(*public).keys()


@each_scheme
def test_the_names_and_the_sizes_are_the_registrys(csim, scheme):
    with csim.serve() as client:
        _, sizes, _, *names = client.open(scheme.upper()).call("describe")
        cautions = client.call("caution", f"{scheme.upper()}\0".encode())
    caution = families.family_of(scheme).caution
    assert cautions == ([caution.encode()] if caution else [])
    found = families.find(scheme)
    expanding = found.operations.get("expand_privkey")
    assert [name.decode() for name in names] == list(families.SCHEMES)
    assert struct.unpack("6N", sizes) == (
        *(found.sizes[name] for name in ("public_key", "secret_key", "signature")),
        found.signing.body_bytes,
        found.seed_bytes,
        expanding.body_bytes if expanding else 0,
    )
