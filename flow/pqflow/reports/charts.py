"""Charts as SVG text. Each names the tool behind its figures, since it may be shown alone."""

import io
import textwrap
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any, NamedTuple

import matplotlib
from matplotlib.figure import Figure

_OURS, _OTHERS, _OVER, _MUTED = "#1f5fa8", "#a9b2bf", "#b3261e", "#4a5565"
# Narrow enough to stay legible on a phone.
_WIDTH_INCHES = 5.0
_LINE_INCHES = 0.21


class Bar(NamedTuple):
    label: str
    value: float
    text: str  # stands at the bar's end
    ours: bool = True


def bars(
    title: str, groups: Mapping[str, Sequence[Bar]], source: str, *, full: float | None = None
) -> str:
    """Groups of bars, each to its own scale, or all against `full`, beyond which they turn red."""
    lines = sum(len(group) + 1.3 for group in groups.values())
    with _style():
        footer = textwrap.wrap(source, 84)
        top, bottom, body = 0.35, 0.1 + 0.14 * len(footer), lines * _LINE_INCHES
        height = top + body + bottom
        figure = Figure((_WIDTH_INCHES, height))
        figure.text(0.02, 1 - 0.1 / height, title, va="top", weight="bold", size=10.5)
        figure.text(0.02, 0.06 / height, "\n".join(footer), va="bottom", size=7.5, color=_MUTED)
        axes = figure.add_axes((0.02, bottom / height, 0.96, body / height))
        axes.set(xlim=(0, 1), ylim=(lines - 0.3, -0.7))
        axes.set_axis_off()
        longest = max(len(bar.label) for group in groups.values() for bar in group)
        start = min(0.06 + 0.0135 * longest, 0.5)
        room, line = 0.83 - start, 0.0
        for heading, group in groups.items():
            axes.text(0, line, heading, va="center", weight="bold")
            scale = full or max(bar.value for bar in group) or 1
            for bar in group:
                line += 1
                length = room * min(bar.value / scale, 1)
                colour = _OVER if bar.value > scale else _OURS if bar.ours else _OTHERS
                if full:
                    axes.barh(line, room, 0.7, start, color="#eef2f7")
                axes.barh(line, length, 0.7, start, color=colour)
                axes.text(0.02, line, bar.label, va="center")
                axes.text(start + (room if full else length) + 0.01, line, bar.text, va="center")
            line += 1.3
        return _svg(figure)


def drawn_by(draw: Callable[[Figure], None]) -> str:
    """A chart that its caller lays out."""
    with _style():
        figure = Figure(layout="constrained")
        draw(figure)
        return _svg(figure)


def _style() -> AbstractContextManager[None]:
    # Text stays text, with no meaning for "$"; and equal figures give equal files.
    settings: dict[Any, Any] = {
        "font.size": 8.5,
        "svg.fonttype": "none",
        "svg.hashsalt": "pqfpga",
        "text.parse_math": False,
    }
    return matplotlib.rc_context(settings)


def _svg(figure: Figure) -> str:
    text = io.StringIO()
    figure.savefig(
        text, format="svg", metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"])
    )
    return text.getvalue()
