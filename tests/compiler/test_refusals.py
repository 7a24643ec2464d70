"""What is outside the subset is refused with its file, line and cause."""

import pytest

from pqflow.build import tools
from pqflow.compiler import CompileError, compile_top
from tests.compiler.snippets import compile_snippet, marked_line, write_kernel

PRODUCER = "static void put(hls::stream<int> &s) { s.write(1); } // HERE\n"
LOOP = "for (uint32_t i = 0; i < n; i++) { // HERE\n"
BEFORE = "#pragma HLS {} // HERE\nfor (uint32_t i = 0; i < n; i++) out[i] = i;\nreturn 0;"

# name: (cause, body, helpers)
CASES = {
    "float": ("type 'float'", "int a = n;\nfloat x = a; // HERE\nreturn x * 2;", ""),
    "int128": ("__int128", "return (unsigned __int128)in[0] * n >> 64; // HERE", ""),
    "recursion": ("recursion", "return f(n);", "int f(int x) { return x ? f(x - 1) : 1; } // HERE"),
    "heap": ("heap", "int *p = new int[4]; // HERE\nreturn p[0];", ""),
    "undefined": ("no definition", "return f(n); // HERE", "int f(int);"),
    "function pointer": (
        "function pointers",
        "int (*p)(int) = f; // HERE\nreturn p(n);",
        "int f(int x) { return x; }",
    ),
    "variable length": ("variable length", "int a[n]; // HERE\na[0] = 1; return a[0];", ""),
    "null": ("null", "return in == nullptr; // HERE", ""),
    "address": ("pointer is used as an integer", "return (uintptr_t)in; // HERE", ""),
    "cast": ("pointer cast", "int a[8]; a[n] = 1;\nreturn ((char *)a)[n]; // HERE", ""),
    "pointer on the bus": ("pointer to a pointer", "return **(int **)out; // HERE", ""),
    "two arrays": (
        "changes at run time",
        "int a[8], b[8]; int *p = n ? a : b;\np[n] = 1; // HERE\nreturn a[0];",
        "",
    ),
    "swapped pointers": (
        "changes at run time",
        "int a[8], b[8], *p = a, *q = b;\nfor (uint32_t i = 0; i < n; i++) {\n"
        "p[i] = 1; // HERE\nint *t = p; p = q; q = t; } return a[0];",
        "",
    ),
    "initialised RAM": ("initialiser", "static int a[8] = {1};\nreturn a[n]++; // HERE", ""),
    "assembly": ("assembly", 'asm("nop"); // HERE\nreturn 0;', ""),
    "syntax": ("undeclared", "return missing; // HERE", ""),
    "pragma": ("pragma 'latency'", "#pragma HLS latency max=3 // HERE\nreturn 0;", ""),
    "option": ("option 'rewind'", "#pragma HLS pipeline rewind // HERE\nreturn 0;", ""),
    "zero II": ("ii=0", "#pragma HLS pipeline II=0 // HERE\nreturn 0;", ""),
    "pragma variable": ("undeclared", "#pragma HLS stream variable=s // HERE\nreturn 0;", ""),
    "loop without braces": (
        "braces",
        "uint32_t i;\nfor (i = 0; i < n; i++)\n#pragma HLS pipeline // HERE\nout[i] = 1; return 0;",
        "",
    ),
    "else without braces": ("braces", "if (n) {} else\n\n#pragma HLS inline // HERE\nn++;", ""),
    "pragma outside a function": ("inside a function", "return 0;", "#pragma HLS inline // HERE"),
    "pipeline before its loop": ("inside a loop", BEFORE.format("pipeline"), ""),
    "dependence before its loop": ("inside a loop", BEFORE.format("dependence variable=out"), ""),
    "two reads": (
        "'in' is accessed more than once",
        LOOP + "#pragma HLS pipeline\nout[i] = in[i] + in[i + 1]; } return 0;",
        "",
    ),
    "two pointers": (
        "share the bus",
        LOOP + "#pragma HLS pipeline\ntotal += in[i] ^ out[i]; } return total;",
        "static uint32_t total;",
    ),
    "two readers": (
        "let one process read it",
        "#pragma HLS dataflow\nhls::stream<int> s, t; get(in, s); get(out, t); return 0;",
        "static void get(const uint64_t *p, hls::stream<int> &s) { s.write(*p); } // HERE",
    ),
    "stream test": ("pass a count", "hls::stream<int> s; return s.empty(); // HERE", ""),
    "port mode": ("each scalar", "#pragma HLS interface ap_none port=n // HERE\nreturn 0;", ""),
    "bus option": ("leave it out", "#pragma HLS interface m_axi port=in latency=9 // HERE", ""),
    "header": ("#ifndef __SYNTHESIS__", "return 0;", "#include <vector> // HERE"),
    "unbounded unroll": (
        "constant bound",
        LOOP + "#pragma HLS unroll\nout[0] = i; } return 0;",
        "",
    ),
    "ports": (
        "too few ports",
        "static int a[64]; a[n] = 1;\n" + LOOP + "#pragma HLS pipeline\n"
        "out[i] = a[i] + a[i + 1] + a[i + 2]; } return 0;",
        "",
    ),
    "recurrence": (
        "'x' is carried",
        "double x = n;\n" + LOOP + "#pragma HLS pipeline\nx *= 1.5; } return int64_t(x);",
        "",
    ),
    "two writers": (
        "same end of stream 's'",
        "#pragma HLS dataflow\nhls::stream<int> s; put(s); put(s); return 0;",
        PRODUCER,
    ),
    "conditional process": (
        "conditional",
        "#pragma HLS dataflow\nhls::stream<int> s;\nif (n) put(s); // HERE\nreturn 0;",
        PRODUCER.replace("HERE", ""),
    ),
    "work in dataflow": ("itself", "#pragma HLS dataflow\nout[0] = n; // HERE\nreturn 0;", ""),
}


@pytest.mark.parametrize(("cause", "body", "helpers"), CASES.values(), ids=CASES)
def test_refusal_names_line_and_cause(tmp_path, cause, body, helpers):
    with pytest.raises(CompileError) as refusal:
        compile_snippet(tmp_path, body, helpers)
    assert f"{marked_line(tmp_path)}:" in str(refusal.value)
    assert cause in str(refusal.value)
    # A missed II is only a warning to a user.
    assert str(refusal.value).endswith("--flow vitis.") != ("is missed" in str(refusal.value))


def test_a_slip_that_vitis_would_refuse_too_does_not_point_there(tmp_path):
    with pytest.raises(CompileError, match="expected ';'") as refusal:
        compile_snippet(tmp_path, "return n")
    assert "--flow" not in str(refusal.value)


@pytest.mark.parametrize(
    ("pragma", "warning"),
    [
        ("m_axi port=in bundle=gmem", None),
        ("m_axi port=in bundle=other", "the bundles other, gmem share the one port m_axi_gmem"),
        ("s_axilite port=n bundle=CTRL", "names the port of the bundle CTRL s_axi_control"),
    ],
)
def test_a_bundles_name_changes_only_the_warnings(tmp_path, pragma, warning):
    body = "{}\n*out = *in; return n;"
    plain = compile_snippet(tmp_path, body.format(""))
    named = compile_snippet(tmp_path, body.format(f"#pragma HLS interface {pragma}"))
    assert named.verilog == plain.verilog
    assert [warning in text for text in named.warnings] == ([True] if warning else [])


def test_missed_ii_is_a_warning_unless_strict(tmp_path):
    _, body, _ = CASES["recurrence"]
    (warning,) = compile_snippet(tmp_path, body, strict=False).warnings
    assert f"{marked_line(tmp_path)}: II=1 is missed, with II=9" in warning


def test_pointer_needs_its_m_axi_pragma(tmp_path):
    source = tmp_path / "plain.cpp"
    text = "#include <cstdint>\nvoid top(std::uint64_t *r) {{\n{}\n*r = 1; }}"
    source.write_text(text.format(""))
    (warning,) = compile_top(source, "top", clang=tools.clang().path).warnings
    assert "'r' has no m_axi pragma" in warning
    source.write_text(text.format("#pragma HLS interface s_axilite port=r"))
    with pytest.raises(CompileError, match=r"plain\.cpp:3: .*'r' needs an m_axi pragma"):
        compile_top(source, "top", clang=tools.clang().path)


def test_unknown_top(tmp_path):
    source = write_kernel(tmp_path, "return 0;").source
    with pytest.raises(CompileError, match="no functions are called 'other'"):
        compile_top(source, "other", clang=tools.clang().path)


def test_clock_without_latencies(tmp_path):
    with pytest.raises(CompileError, match="up to 250 MHz"):
        compile_snippet(tmp_path, "return 0;", clock_mhz=300)


def test_awkward_folder_name_is_reported_and_kept_out_of_the_verilog(tmp_path):
    folder = tmp_path / 'my "kernels" é'
    folder.mkdir()
    assert "kernels" not in compile_snippet(folder, "return n;").verilog
    with pytest.raises(CompileError, match='my "kernels" é/snippet'):
        compile_snippet(folder, "#pragma HLS latency\nreturn 0;")


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        ("#pragma HLS dependence variable=a inter false\na[i ^ j] += 1;", "dependence pragma"),
        ("a[i] = s.read();", "wait for more input"),
    ],
)
def test_a_nest_that_vitis_must_not_flatten_has_to_say_so(tmp_path, step, cause):
    body = (
        "static int a[64]; hls::stream<int> s; s.write(1);\n"
        "for (uint32_t j = 0; j < n; j++) {\n" + LOOP + "#pragma HLS pipeline\n"
        f"FLATTEN\n{step}\n}} }} return a[n];"
    )
    with pytest.raises(CompileError, match=f"{cause}.*loop_flatten off") as refusal:
        compile_snippet(tmp_path, body.replace("FLATTEN", ""))
    assert f"{marked_line(tmp_path)}:" in str(refusal.value)
    kept = compile_snippet(tmp_path, body.replace("FLATTEN", "#pragma HLS loop_flatten off"))
    assert not kept.warnings
