"""pqfpga bench."""

from pathlib import Path

import click

from .. import backends, families
from .. import bench as benchmarks
from .common import backend_option, emit, json_option, overlay_option, progress_bar


@click.command()
@click.option(
    "--scheme",
    "scheme_names",
    type=click.Choice(list(families.SCHEMES), case_sensitive=False),
    multiple=True,
    help="May be repeated. By default, every scheme that the overlay has.",
)
@click.option(
    "--ops",
    metavar="LIST",
    help=f"Some of {','.join(benchmarks.OPERATIONS)}. By default, all that the overlay has.",
)
@click.option("--count", type=int, help="Runs of each operation. Each scheme has its own default.")
@click.option(
    "--batch",
    default=benchmarks.DEFAULT_BATCH,
    show_default=True,
    help="Signatures in a batch; 1 leaves the batches out.",
)
@click.option(
    "--pqclean",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="PQClean's source, to build its AVX2 or NEON code as the peer in place of a package's.",
)
@backend_option
@overlay_option
@json_option
def bench(
    scheme_names: tuple[str, ...],
    ops: str | None,
    count: int | None,
    batch: int,
    pqclean: Path | None,
    backend: str,
    overlay: str | None,
    as_json: bool,
) -> None:
    """Measure each operation beside software: cycles on rtl, wall time on a board.

    The host's counted instructions, and the rate that a board is estimated to reach, follow.
    """
    asked = None if ops is None else ops.replace(",", " ").split()
    chosen = dict.fromkeys(scheme_names, asked) or _unnamed_schemes(overlay, asked)
    plans = [
        benchmarks.plan(operations, scheme=name, overlay=overlay, count=count, batch=batch)
        for name, operations in chosen.items()
    ]
    with progress_bar(sum(step.runs for steps in plans for step in steps), "run") as bar:
        results = [
            benchmarks.run(
                name,
                backend=backends.resolve(backend),
                overlay=overlay,
                operations=operations,
                count=count,
                batch=batch,
                pqclean=pqclean,
                progress=bar.update,
            )
            for name, operations in chosen.items()
        ]
    emit(as_json, {"results": [result.as_json() for result in results]}, benchmarks.table(results))


def _unnamed_schemes(overlay: str | None, asked: list[str] | None) -> dict[str, list[str] | None]:
    """Those of the overlay, each with what it has of the operations. Not all have an expander."""
    names = [name for name in families.SCHEMES if benchmarks.operations_of(name, overlay)]
    if not names:
        raise ValueError(f"the overlay {overlay!r} has no IP of a signature scheme")
    chosen: dict[str, list[str] | None] = {}
    for name in names:
        lacking = set(benchmarks.OPERATIONS) - set(families.find(name).operations)
        if its_own := [operation for operation in asked or () if operation not in lacking]:
            chosen[name] = its_own
    # With nothing left, the plan names what is wrong.
    return chosen or dict.fromkeys(names, asked)
