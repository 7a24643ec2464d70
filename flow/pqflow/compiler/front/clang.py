"""Run clang: preprocess, rewrite the pragmas into marker calls, and emit IR."""

import re
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from subprocess import PIPE

from pqflow.compiler import refusals
from pqflow.compiler.errors import CompileError, SourceError
from pqflow.compiler.front import pragmas
from pqplatform.forking import no_fork

_INCLUDE = Path(__file__).resolve().parent.parent / "include"
# spir64 passes structs in memory, whereas x86 would pack small ones into integers.
_TARGET = ["--target=spir64", "-ffreestanding", "-w"]
_C, _CXX = ["-x", "c", "-std=gnu11"], ["-x", "c++", "-std=gnu++14"]
_CODE = [
    *("-O0", "-S", "-emit-llvm", "-gline-tables-only", "-fno-discard-value-names"),
    *("-ffp-contract=off", "-fno-exceptions", "-fno-rtti", "-fno-threadsafe-statics"),
    "-fconstexpr-steps=100000000",
    "-fno-caret-diagnostics",  # the lines would show markers in place of pragmas
]
_LINE_MARKER = re.compile(r'# (\d+) "(.*)"')
# What a statement follows when it is the whole body of a loop or a branch.
_AWAITS_BODY = re.compile(r"(\)|\belse|\bdo)$")
_UNDECLARED = re.compile(r"^(.*?:\d+):\d+: error: call to undeclared (?:library )?function '(\w+)'")
# Errors that may come of our target, our options or our few headers, and not of a slip.
_OUTSIDE_SUBSET = re.compile(
    r"not supported|undeclared identifier|no (member|template|type) named|unknown type name"
    r"|exceptions disabled|-frtti|memcpy needs"
)
_PRAGMA = re.compile(r"\s*#\s*pragma\s+HLS\b(.*)", re.IGNORECASE)


@dataclass(frozen=True)
class Translation:
    source: Path
    ir: str
    pragmas: list[pragmas.Pragma]
    sources: list[Path]


def translate(
    clang: Path, source: Path, include_dirs: Sequence[Path], defines: Sequence[str]
) -> Translation:
    search = [f"-I{folder}" for folder in (_INCLUDE, *include_dirs)]
    macros = [f"-D{macro}" for macro in ("__SYNTHESIS__", *defines)]
    prelude = ["-include", str(_INCLUDE / "prelude.h")]
    # -dD keeps the macros, which clang does not expand inside a pragma, for the second run.
    command = [str(clang), *_TARGET, *(_C if source.suffix == ".c" else _CXX)]
    preprocess = [*command, "-E", "-dD", "-nostdlibinc", *search, *macros, *prelude]
    try:
        text = _run([*preprocess, str(source.absolute())])
    except SourceError as error:
        if cause := refusals.of_header(str(error)):
            raise CompileError(cause) from None
        raise
    found: list[pragmas.Pragma] = []
    sources: dict[Path, None] = {}
    lines = text.split("\n")
    file, number, code = str(source), 0, ""
    for index, line in enumerate(lines):
        if marker := _LINE_MARKER.match(line):
            file, number = _unescape(marker[2]), int(marker[1])
            if not file.startswith("<"):
                sources[Path(file).resolve()] = None
            continue
        if pragma := _PRAGMA.match(line):
            found.append(pragmas.parse(pragma[1], f"{file}:{number}"))
            lines[index] = found[-1].marker(len(found) - 1)
            if _AWAITS_BODY.search(code):
                raise CompileError(f"{file}:{number}: put braces round the body with this pragma")
        elif not line.lstrip().startswith("#"):
            code = line.strip() or code
        number += 1
    try:
        ir = _run([*command, *_CODE, "-o", "-", "-"], "\n".join(lines))
    except SourceError as error:
        if any(f"{pragma.where}:" in str(error) for pragma in found):
            raise CompileError(
                f"{error}\nA pragma stands inside a function, after the variable that it names."
            ) from None
        if undeclared := _UNDECLARED.search(str(error)):
            raise CompileError(
                f"{undeclared[1]}: '{undeclared[2]}' is not declared, or is a library function that"
                " the open flow lacks"
            ) from None
        if _OUTSIDE_SUBSET.search(str(error)):
            raise CompileError(str(error)) from None
        raise
    return Translation(source, ir, found, [*sources])


def _unescape(name: str) -> str:
    return name.encode().decode("unicode_escape").encode("latin-1").decode(errors="replace")


def _run(command: list[str], stdin: str = "") -> str:
    # A file, since a child forked meanwhile would hold a pipe open, and clang would wait for it.
    with tempfile.TemporaryFile() as source:
        source.write(stdin.encode("utf-8", "surrogateescape"))
        source.seek(0)
        with no_fork:
            process = subprocess.Popen(
                command,
                stdin=source,
                stdout=PIPE,
                stderr=PIPE,
                encoding="utf-8",
                errors="surrogateescape",
            )
    with process:
        output, errors = process.communicate()
    if process.returncode:
        raise SourceError(errors.strip())
    return output
