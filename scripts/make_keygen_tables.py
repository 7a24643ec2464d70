"""Write the cycle tables of docs/internals/kernels/keygen.md and solver.md, from the RTL."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from tabulate import tabulate

import generated_blocks
from pqflow import paths
from pqflow.build import hardware
from pqflow.build.kernel import project_bench, project_kernel
from pqflow.profile.cycles import Usage, profile_cycles

TOP = "falcon_keygen"
# The calls of the bench that make one key each, by degree.
CALLS = {512: 1, 1024: 2}
# For each page, the functions that it lists and what they do.
PAGES = {
    "keygen.md": {
        "make_coefficients": "samples a candidate, beside the tests of the one before",
        "fetch_candidate": "copies one that has passed the cheap tests",
        "derive_public_key": "tests that f is invertible, and gives h",
        "solve_ntru": "tests the orthogonalised norm, or solves fG - gF = q",
    },
    "solver.md": {
        "multiply": "a schoolbook product",
        "divide": "a divisor, a quotient, or a product at depth 0",
        "solve_bezout": "the extended gcd",
    },
}


def profiles() -> list[Usage]:
    kernel = project_kernel(TOP)
    design = hardware.compile_kernel(kernel)
    return [
        profile_cycles(kernel, project_bench(TOP), design, call=call).top for call in CALLS.values()
    ]


def functions(usage: Usage) -> Iterator[Usage]:
    if usage.kind == "function":
        yield usage
    for part in usage.parts:
        yield from functions(part)


def table(steps: Mapping[str, str], tops: Sequence[Usage]) -> str:
    headings = [f"{what}, n = {n}" for n in CALLS for what in ("Calls", "Cycles")]
    by_name = [{usage.name: usage for usage in functions(top)} for top in tops]
    rows = [
        [f"`{name}`", job, *(x for top in by_name for x in (top[name].entries, top[name].cycles))]
        for name, job in steps.items()
    ]
    return tabulate(rows, ["Function", "Each call", *headings], tablefmt="github", intfmt=",")


def render() -> dict[Path, str]:
    """Each page with its table rewritten."""
    tops = profiles()
    pages = {}
    for name, steps in PAGES.items():
        path = paths.PROJECT / "docs" / "internals" / "kernels" / name
        texts = {"cycles": table(steps, tops)}
        pages[path] = generated_blocks.fill(name, path.read_text("utf-8"), texts)
    return pages


if __name__ == "__main__":
    for page, text in render().items():
        page.write_text(text, "utf-8")
