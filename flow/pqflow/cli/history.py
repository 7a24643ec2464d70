"""After a command's stages: what they have changed, and keeping their figures under --label."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from pqflow.build.kernel import Kernel
from pqflow.cli.console import say
from pqflow.cli.request import Bitstream, Request
from pqflow.reports import ReportError, changes, labels, provenance, runs, simulations, store
from pqflow.reports.runs import Run


@contextmanager
def recorded(flow: str, request: Request) -> Iterator[None]:
    """A run that fails or is interrupted is kept too, since its figures may have taken hours."""
    history = _History(flow, request)
    try:
        yield
    except BaseException:
        history.close(has_failed=True)
        raise
    history.close(has_failed=False)


class _History:
    def __init__(self, flow: str, request: Request) -> None:
        options, board = request.options, request.board
        self._label, self._started = options.label, provenance.now()
        self._ips: dict[Path, Kernel] = {
            store.path_of(flow, board, target.clock_mhz, target.kernel): target.kernel
            for target in request.targets
            if options.csynth or options.cosim
        }
        self._overlays = [_overlay_path(flow, each) for each in request.bitstreams]
        self._before: dict[Path, Run] = {}
        for file in simulations.report_paths("*") if self._ips or self._overlays else ():
            if any(file.stem.startswith(top) for top in self._tops()) and (run := _load(file)):
                self._before[file] = run

    def _tops(self) -> list[str]:
        return [kernel.top for kernel in self._ips.values()] + [f.stem for f in self._overlays]

    def close(self, *, has_failed: bool) -> None:
        for file in (*self._ips, *self._overlays):
            if (run := _load(file)) is None:
                continue
            new = self._new_parts(file, run)
            fresh = run.without(run.parts.keys() - new)
            if previous := changes.previous(fresh, list(self._before.values())):
                lines = changes.describe(previous, fresh)
                if len(lines) > 1 or not has_failed:  # "nothing has changed" would not be true
                    say("\n".join(lines))
            failures = {s: f for s, f in run.failures.items() if (f["at"] or "") >= self._started}
            if self._label and (new or (has_failed and failures)):
                self._keep(replace(self._current(file, run, new), failures=failures))

    def _new_parts(self, file: Path, run: Run) -> set[str]:
        """Not by date, since a report may come from a machine with another clock."""
        before = self._before[file].parts if file in self._before else {}
        return {name for name, part in run.parts.items() if part != before.get(name)}

    def _current(self, file: Path, run: Run, new: set[str]) -> Run:
        """With an earlier command's figures only if they hold for this source."""
        outdated = [
            name
            for name, part in run.parts.items()
            if name not in new
            and (
                name in run.stale
                or file not in self._ips
                or not provenance.is_of(part["made"], self._ips[file])
            )
        ]
        run = run.without(outdated)
        return replace(run, stale=runs.mismatch(run))

    def _keep(self, run: Run) -> None:
        moved = labels.keep(run, self._label)
        how = "the failure" if run.failures else "the run"
        say(f"{run.top}: kept {how} as {self._label!r}")
        if moved:
            say(f"{run.top}: the other figures that had this label are now {moved!r}")


def _load(file: Path) -> Run | None:
    """A damaged report must not stop the run that replaces it."""
    with suppress(ReportError):
        return runs.load(file)
    return None


def _overlay_path(flow: str, bitstream: Bitstream) -> Path:
    overlay = bitstream.overlay
    name = store.variant_name(overlay.name, ())
    return store.report_path(flow, overlay.board, overlay.clock_mhz, name)
