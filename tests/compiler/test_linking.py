"""A kernel of several source files means what it would to a C or C++ compiler and a linker."""

import numpy as np
import pytest

from pqflow.build import tools
from pqflow.build.kernel import Kernel
from pqflow.compiler import CompileError, compile_top
from pqflow.device import open_kernel

# No guard, and a table and a counter that each file has for itself.
HEADER = """#include <stdint.h>
struct Pair { uint32_t low, high; };
static uint32_t calls;
"""
FILES = {
    "common.h": HEADER,
    "plain.c": """#include "common.h"
struct Own { uint8_t byte; };
const uint32_t weights[4] = {2, 3, 5, 7};
uint32_t total;
static uint32_t helper(uint32_t x) { for (int i = 0; i < 3; i++) x += 100; return x; }
uint32_t from_c(const struct Pair *p) {
  struct Own own = {(uint8_t)p->low};
  total += ++calls;
  return helper(own.byte + p->high);
}
""",
    "counter.hpp": """inline uint32_t ticket() { static uint32_t last; return ++last; }
struct Scaled { explicit Scaled(uint32_t x); uint32_t value; };
""",
    "other.cpp": """#include "common.h"
#include "counter.hpp"
static uint32_t helper(uint32_t x) { for (int i = 0; i < 2; i++) x *= 3; return x; }
Scaled::Scaled(uint32_t x) : value(helper(x) + ticket()) { calls += 10; }
""",
    "top.cpp": """#include "common.h"
#include "counter.hpp"
struct Own { uint64_t wide[2]; };
extern "C" { uint32_t from_c(const Pair *p); extern const uint32_t weights[]; }
extern uint32_t total;
static uint32_t helper(uint32_t x) { for (int i = 0; i < 4; i++) x += x; return x; }
void top(uint64_t *out, uint32_t n) {
  const Pair pair = {n + 256, 1};
  const Own own = {{helper(n), weights[n & 3]}};
  out[0] = from_c(&pair); out[1] = Scaled(n).value; out[2] = own.wide[0]; out[3] = own.wide[1];
  out[4] = ticket(); out[5] = ++calls; out[6] = total;
}
""",
}


def write(folder, files):
    for name, text in files.items():
        (folder / name).write_text(text)
    return [folder / name for name in files if name.endswith((".c", ".cpp"))]


def compile_files(folder, files):
    first, *more = write(folder, files)
    return compile_top(first, "top", more_sources=more, clang=tools.clang().path)


@pytest.mark.parametrize("backend", ["csim", pytest.param("rtl", marks=pytest.mark.slow)])
def test_each_file_keeps_its_static_names_and_shares_the_others(tmp_path, backend):
    first, *more = write(tmp_path, FILES)
    with open_kernel(Kernel(first, "top", more_sources=more), backend) as device:
        out = np.zeros(7, np.uint64)
        device.call(out, 2)
        assert out.tolist() == [303, 19, 32, 5, 2, 1, 1]
        device.call(out, 3)
        assert out.tolist() == [304, 30, 48, 7, 4, 2, 3]


def test_the_design_names_every_file_that_it_read_and_that_of_the_top(tmp_path):
    design = compile_files(tmp_path, FILES)
    assert {tmp_path / name for name in FILES} < set(design.sources)
    assert design.top_source == tmp_path / "top.cpp"


CALLER = "int f(int x);\nint top(int n) { return f(n); }"
F = "\nint f(int x) { return x; }"
READER = "extern int v;\nint top(int n) { return v; }"


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.cpp": CALLER, "b.cpp": ""}, r"a.cpp:2: 'f' has no definition in any source file"),
        ({"a.c": CALLER, "b.c": "static" + F}, r"a.c:2: 'f' has no definition in any"),
        ({"a.cpp": CALLER, "b.c": F}, r'a.cpp:2: .* at .*b.c:2 .* needs extern "C"'),
        ({"a.c": CALLER, "b.c": F.replace("x)", "x, int y)")}, r"a.c:2: .* not match .*b.c:2"),
        ({"a.c": CALLER + F, "b.c": F}, r"'f' is defined twice: in .*a.c:3 and in .*b.c:2$"),
        ({"a.c": CALLER, "b.c": CALLER}, r"'top' is defined twice"),
        ({"a.c": READER, "b.c": "int v;", "c.c": "int v = 1;"}, r"'v' is defined twice"),
        ({"a.c": READER, "b.c": "static int v;"}, r"a.c:2: 'v' is declared but not defined"),
        ({"a.c": F, "b.c": ""}, r"a.c, .*b.c: no functions are called 'top'"),
    ],
)
def test_what_a_linker_would_refuse_is_named(tmp_path, files, message):
    with pytest.raises(CompileError, match=message):
        compile_files(tmp_path, files)
