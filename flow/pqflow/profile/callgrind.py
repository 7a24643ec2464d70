"""The C model's call tree, by Valgrind's Callgrind."""

from __future__ import annotations

import functools
import re
import shutil
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from pqflow import paths
from pqflow.build import native, tools
from pqflow.build.bench import working_folder
from pqflow.build.kernel import Bench, Kernel
from pqflow.errors import BenchError, MissingToolError, NoSuchCallError

_DEEPEST_CALL = 64
# What these call is no part of the kernel, so they count as leaves.
_LIBRARIES = ("hls::", "std::")


@dataclass
class Call:
    """A function, as reached by one chain of callers."""

    name: str
    calls: int = 0
    instructions: int = 0  # with those of its callees
    callees: list[Call] = field(default_factory=list)

    def walk(self) -> Iterator[Call]:
        yield self
        for callee in self.callees:
            yield from callee.walk()

    def callee(self, name: str) -> Call:
        if not (found := next((c for c in self.callees if c.name == name), None)):
            self.callees.append(found := Call(name))
        return found


@dataclass(frozen=True)
class CallProfile:
    tool: str
    top: Call
    most_called: dict[str, int]  # every function, in falling order


def find_valgrind() -> tools.Tool:
    found = shutil.which("valgrind", path=paths.TOOLS / "extra" / "valgrind" / "bin")
    if not (found := found or shutil.which("valgrind")):
        raise MissingToolError(
            "Valgrind is not on PATH; in a clone, "
            "`.venv/bin/python scripts/install_tools.py .tools valgrind` installs it"
        )
    return tools.Tool(Path(found))


def profile_calls(kernel: Kernel, test_bench: Bench, *, call: int | None = None) -> CallProfile:
    """Of all the bench's calls of the top function, or of the one numbered `call`, from 1."""
    valgrind = find_valgrind()
    # Unoptimised, so that each call in the source is a call in the program. The kernel comes
    # first, so that the linker keeps its copy of an inline function that the bench also has.
    program = native.link_program(
        native.compile_objects(kernel, kernel.sources, ["-O0"], progress=True)
        | native.compile_objects(kernel, test_bench.sources, progress=True)
    )
    # The dumps go beside the bench's folder, where no file of its own has their name.
    options = ["--tool=callgrind", "--quiet", "--callgrind-out-file=../dump"]
    options += ["--compress-strings=no", f"--separate-callers={_DEEPEST_CALL}"]
    for pattern in (kernel.top, f"{kernel.top}(*"):  # a C name, and a C++ name
        options += [f"--zero-before={pattern}", f"--dump-after={pattern}"]
    top = Call(kernel.top)
    with working_folder(test_bench) as folder:
        valgrind.run(*options, program, cwd=folder)
        dumps = sorted(folder.parent.glob("dump.*"), key=lambda dump: int(dump.suffix[1:]))
        if not dumps:
            raise BenchError(f"{test_bench} never called {kernel.top}")
        if call is not None and not 1 <= call <= len(dumps):
            raise NoSuchCallError.of(call, len(dumps))
        for dump in dumps if call is None else [dumps[call - 1]]:
            top.calls += 1
            _add_dump(top, dump.read_text(errors="replace"))
    totals: Counter[str] = Counter()
    for function in top.walk():
        function.callees.sort(key=lambda callee: -callee.instructions)
        totals[function.name] += function.calls
    return CallProfile(valgrind.version, top, dict(totals.most_common()))


def _add_dump(top: Call, text: str) -> None:
    """A function's lines of cost follow its `fn=`. The line after `calls=` is a callee's cost."""
    chain: list[Call] = []
    callee, after_calls = "", False
    for line in text.splitlines():
        key, _, value = line.partition("=")
        if key == "fn":
            chain = _chain(top, value)
        elif key == "cfn":
            callee = _short_name(value.partition("'")[0])
        elif key == "calls":
            after_calls = True
            if chain and not chain[-1].name.startswith(_LIBRARIES):
                chain[-1].callee(callee).calls += int(value.split()[0])
        elif cost := re.fullmatch(r"[-+*\d]+ (\d+)", line):
            for function in [] if after_calls else chain:
                function.instructions += int(cost[1])
            after_calls = False


def _chain(top: Call, context: str) -> list[Call]:
    """From the top function down to the first of `callee'caller'...`; empty if it is not there."""
    names = [_short_name(name) for name in reversed(context.split("'"))]
    if top.name not in names:
        return []
    chain = [top]
    for name in names[names.index(top.name) + 1 :]:
        if not chain[-1].name.startswith(_LIBRARIES):
            chain.append(chain[-1].callee(name))
    return chain


@functools.cache
def _short_name(signature: str) -> str:
    """Without result, parameters and template arguments, so instances count as one function."""
    name = signature.replace("(anonymous namespace)::", "")
    operator = re.search(r"\boperator(\(\)| ?[^\w\s(]+| \w+)", name)
    name = name.replace(operator[0], "@", 1) if operator else name
    removed = 1
    while removed:
        name, removed = re.subn(r"<[^<>]*>|\([^()]*\)", "", name)
    words = re.sub(r"( const| &+)+$", "", name).split()
    name = words[-1] if words else signature
    return name.replace("@", operator[0]) if operator else name
