"""Kernels written inside a test. Each has the top `top(in, out, n)`."""

from pqflow.build import tools
from pqflow.build.kernel import Kernel
from pqflow.compiler import CompileError, compile_top


def write_kernel(folder, body, helpers=""):
    source = folder / "snippet.cpp"
    source.write_text(
        "#include <hls_stream.h>\n#include <stdint.h>\n"
        f"{helpers}\nuint32_t top(const uint64_t *in, uint64_t *out, uint32_t n) {{\n"
        "#pragma HLS interface m_axi port=in\n#pragma HLS interface m_axi port=out\n"
        f"{body}\n}}\n"
    )
    return Kernel(source, "top")


def compile_snippet(folder, body, helpers="", *, strict=True, **options):
    source = write_kernel(folder, body, helpers).source
    design = compile_top(source, "top", clang=tools.clang().path, **options)
    if strict and design.misses:
        raise CompileError("\n".join(design.misses))
    return design


def marked_line(folder):
    """The "file:line" of the snippet's line that says HERE."""
    lines = (folder / "snippet.cpp").read_text().splitlines()
    return f"snippet.cpp:{next(n for n, line in enumerate(lines, 1) if 'HERE' in line)}"
