"""Each rule for kernel source, on a snippet that breaks it. `make lint` checks the kernels."""

import pytest

import source_rules
from pqflow import paths
from pqflow.build.kernel import Kernel
from pqflow.errors import FlowError

PRELUDE = """\
#include <hls_stream.h>
#include <stdint.h>
#include "fft/real.hpp"
using Stream = hls::stream<uint32_t>;
inline void put(uint32_t n, Stream &out) { out.write(n); }
inline void get(Stream &in, uint64_t *out) { out[0] = in.read(); }
inline void drop(Stream &in) { in.read(); }
inline void join(Stream (&in)[2], uint64_t *out) { out[0] = in[0].read() + in[1].read(); }
inline void load(const uint64_t *in, Stream &out) { put(in[0], out); }
inline void fill(uint32_t a[4]) { a[0] = 1; a[1] = a[0]; }
inline void empty(uint32_t a[4], uint64_t *out) { out[0] = a[0] + a[1]; }
"""
PORTS = """\
#pragma HLS interface mode = m_axi port = io bundle = gmem offset = slave depth = 8
#pragma HLS interface mode = s_axilite port = io bundle = control
#pragma HLS interface mode = s_axilite port = n bundle = control
#pragma HLS interface mode = s_axilite port = return bundle = control
"""


@pytest.fixture
def check(tmp_path):
    def violations(body, before="", ports=PORTS, pointer="uint64_t"):
        source = tmp_path / "top.cpp"
        top = f"void top({pointer} *io, uint32_t n) {{\n{ports}{body}\n}}\n"
        source.write_text(f"{PRELUDE}{before}\n{top}")
        return source_rules.violations(Kernel(source, "top", [paths.HLS]))

    return violations


def rules(violations):
    return {violation.rule for violation in violations}


SQUARE = "Real square(Real x) {\n#pragma HLS inline off\nreturn x * x; }"
DEPENDENCE = "#pragma HLS dependence variable = a type = inter dependent = false"
CHAIN = """
inline int64_t whole(Real x) { return static_cast<int64_t>(x); }
inline Real back(int64_t i) { return static_cast<Real>(i); }
"""

# The rule, the top's body, and what stands before the top.
BROKEN = [
    ("type", "long x = n;", ""),
    ("type", "unsigned x = n;", ""),
    ("type", "io[0] = 1UL << n;", ""),
    ("type", "io[0] = n * 0.5f;", ""),
    ("type", "", "#define WIDE long\nWIDE wide;"),
    ("real", "double x = n;", ""),
    ("heap", "uint32_t *p = new uint32_t[n];", ""),
    ("library", "io[0] = *reserve(n);", "uint32_t *reserve(uint32_t);"),
    ("library", "io[0] = abs(n);", "#include <stdlib.h>"),
    ("library", "io[0] = __builtin_popcount(n);", ""),
    (
        "recursion",
        "a(n);",
        "void b(uint32_t); void a(uint32_t n) { b(n); } void b(uint32_t n) { a(n); }",
    ),
    ("goto", "again: if (--n) goto again;", ""),
    ("function-pointer", "auto f = put;", ""),
    ("function-pointer", "", "struct Base { virtual void f() {} };"),
    ("pointer-to-pointer", "uint64_t **p = &io;", ""),
    ("pointer-cast", "*(uint32_t *)io = n;", ""),
    ("pointer-cast", "reinterpret_cast<uint32_t &>(*io) = n;", ""),
    ("pointer-cast", "io[0] = (uint64_t)io;", ""),
    ("null", "if (io) io[0] = n;", ""),
    ("null", "if (io != nullptr) io[0] = n;", ""),
    ("label", "for (uint32_t i = 0; i < n; i++) io[i] = 0;", ""),
    ("static", "static Mask m; io[0] = m.x;", "struct Mask { Mask() : x(5) {} uint32_t x; };"),
    (
        "static",
        "io[0] = f<1>(n);",
        "template <uint32_t> uint32_t f(uint32_t n) { static uint32_t first = n; return first; }",
    ),
    ("engine", "io[0] = square(n) < square(2);", SQUARE),
    ("pragma", "FAST", '#define FAST _Pragma("HLS pipeline")'),
    ("reason", f"uint32_t a[4];\n{DEPENDENCE}", ""),
    ("reason", "Stream s;\n#pragma HLS stream variable = s depth = 4\nput(n, s); get(s, io);", ""),
    ("conversion", "const int32_t z = whole(io[0] - 9.5); io[0] = back(z) < 0;", CHAIN),
    ("conversion", "int16_t z; z = io[0] - 9.5; io[0] = z * 0.5 < 0;", ""),
]


@pytest.mark.parametrize(("rule", "body", "before"), BROKEN, ids=[case[0] for case in BROKEN])
def test_a_broken_rule_is_named(check, rule, body, before):
    assert rules(check(body, before)) == {rule}


def test_their_nearest_right_forms_pass(check):
    body = f"""
      // A long comment with double and int in it.
      static_assert(depth(3) == 3, "an int is not long");
      static Mask m;
      uint32_t a[4];
      // Nothing uses it.
      {DEPENDENCE}
      const int64_t z = whole(io[0] - 9.5);
      const int32_t unrelated = n;
      clear: for (uint32_t i = 0; i < n; i++) io[i] = 1ULL << m.x;
      io[0] = square(back(z) + back(unrelated)) < 0;
    """
    before = """
      struct Mask { uint32_t x = 5; };
      constexpr uint32_t depth(uint32_t n) { return n ? 1 + depth(n - 1) : 0; }
    """
    assert check(body, CHAIN + SQUARE + before) == []


def test_a_violation_has_its_file_and_line(check, tmp_path):
    (tmp_path / "part.hpp").write_text("\n" * 40 + "void f(uint64_t *p) {\n  if (p) {}\n}\n")
    (found,) = check("", '#include "part.hpp"')
    assert str(found).startswith(f"{tmp_path / 'part.hpp'}:42: a test for a null pointer")


@pytest.mark.parametrize(
    ("body", "before", "cause"),
    [
        ("if constexpr (true) {}", "", "C\\+\\+17"),
        ("uint32_t a[n];", "", "variable length array"),
        ("unsigned __int128 x = n;", "", "__int128 is not supported"),
        ("throw 1;", "", "exceptions disabled"),
        ("Stream s; s.empty();", "", "no member named 'empty'"),
        ("", "uint32_t f(uint32_t n) { if (n) return 1; }", "does not return a value"),
        ("", "struct Mask { Mask() {} } mask;", "global constructor"),
        ("", "#include <vector>", "'vector' file not found"),
        ("#pragma HLS stable variable = n", "", "pragma 'stable'"),
        ("#pragma HLS resource variable = n core = RAM_1P", "", "pragma 'resource'"),
    ],
)
def test_what_does_not_even_compile(check, body, before, cause):
    with pytest.raises(FlowError, match=cause):
        check(body, before)


@pytest.mark.parametrize(
    ("rule", "old", "new"),
    [
        ("bundle", "port = io bundle = control", "port = io"),
        ("bundle", "port = return bundle = control", "port = return bundle = other"),
        ("bundle", "#pragma HLS interface mode = s_axilite port = n bundle = control", ""),
        ("bundle", "bundle = gmem", "bundle = gmem1"),
        ("bus", " depth = 8", ""),
    ],
)
def test_every_argument_is_in_the_one_bundle(check, rule, old, new):
    assert rules(check("", ports=PORTS.replace(old, new))) == {rule}


def test_the_bus_has_64_bit_words(check):
    assert rules(check("", pointer="uint32_t")) == {"bus"}


HELPERS = """
struct Plain { uint32_t x; };
struct Counted { uint32_t x = 0; };
static uint32_t shared;
inline void count(uint32_t n) { shared += n; }
inline void tally(uint64_t *out) { out[0] = shared; }
inline void relay(Stream &in, Stream &out) { Stream &alias = out; alias << in.read(); }
inline void make(Plain &p) { p = Plain{1}; }
inline void take(Plain p, Stream &out) { put(p.x, out); }
inline void wipe(uint32_t a[4], uint64_t *out) { empty(a, out); *(a + 1) = 0; }
inline uint32_t value(uint32_t n) { return n; }
"""
PAIR = "Stream s; put(n, s); get(s, io);"
FORK = "Stream s[2]; put(n, s[0]); put(n, s[1]);"


@pytest.fixture
def region(check):
    def violations(statements, loop=None):
        body = f"{{\n#pragma HLS dataflow\n{statements}\n}}"
        body = f"{{ {loop} {body} }}" if loop else body
        return check("region(io, n);", f"{HELPERS}void region(uint64_t *io, uint32_t n) {body}")

    return violations


@pytest.mark.parametrize(
    ("rule", "cause", "statements"),
    [
        ("statement", "only declarations", f"{PAIR} if (n) count(n);"),
        ("statement", "void functions", f"{PAIR} value(n);"),
        ("statement", "only declarations", f"{PAIR} n = 1;"),
        ("declaration", "no initialiser", f"uint32_t m = n + 1; {PAIR}"),
        ("declaration", "or constructor", f"Counted c; {PAIR}"),
        ("declaration", "not be static", f"static uint32_t a[4]; {PAIR}"),
        ("argument", "compute inside", "Stream s; put(n + 1, s); get(s, io);"),
        ("argument", "compute inside", "Stream s; put(n, s); get(s, io + 1);"),
        ("channel", "more than one writer", "Stream s; put(n, s); put(n, s); get(s, io);"),
        ("channel", "one reader", f"{PAIR} drop(s);"),
        ("channel", "one reader", "Stream s; put(n, s);"),
        ("channel", "read before", "Stream s; get(s, io); put(n, s);"),
        ("channel", "'s[1]' is read before", "Stream s[2]; relay(s[1], s[0]); relay(s[0], s[1]);"),
        ("channel", "'s[1]' needs exactly one", "Stream s[2]; put(n, s[0]); join(s, io);"),
        ("channel", "'s[0]' needs exactly one", f"{FORK} drop(s[0]); join(s, io);"),
        ("channel", "read before", "uint32_t a[4]; empty(a, io); fill(a);"),
        ("channel", "more than one writer", "uint32_t a[4]; fill(a); wipe(a, io);"),
        (
            "channel",
            "more than one reader",
            "Stream s, t; load(io, s); load(io, t); drop(s); drop(t);",
        ),
        ("channel", "is an argument", f"{PAIR} Stream t; load(io, t); drop(t);"),
        ("static", "'shared'", "count(n); tally(io);"),
    ],
)
def test_a_region_out_of_canonical_form(region, rule, cause, statements):
    (found,) = region(statements)
    assert found.rule == f"dataflow-{rule}"
    assert cause in found.message


@pytest.mark.parametrize(
    "loop",
    [
        "each: for (uint32_t i = 1; i < n; i++)",
        "each: for (uint32_t i = 0; i < n; i += 2)",
        "each: for (uint32_t i = 0; i < io[0]; i++)",
        "each: while (n--)",
        "count(n); each: for (uint32_t i = 0; i < n; i++)",
    ],
)
def test_a_dataflow_loop_out_of_canonical_form(region, loop):
    assert rules(region(PAIR, loop)) == {"dataflow-loop"}


@pytest.mark.parametrize(
    ("statements", "loop"),
    [
        (
            'Stream s("s"), t[2]; load(io, s); relay(s, t[0]); relay(t[0], t[1]); get(t[1], io);',
            None,
        ),
        ("uint32_t a[4]; fill(a); empty(a, io); count(2 * 3);", None),
        (f"{FORK} join(s, io);", None),
        ("Plain p; Stream s; make(p); take(p, s); get(s, io);", None),
        ("Stream s; put(i, s); get(s, io);", "each: for (uint32_t i = 0; i < n; i++)"),
    ],
)
def test_a_canonical_region_passes(region, statements, loop):
    assert region(statements, loop) == []
