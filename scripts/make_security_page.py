"""Fill the figures of docs/internals/security-evidence.md from docs/security.json.

The tests that measure them write that record when they are run with PQFPGA_RECORD_FIGURES=1.
In the page, a figure stands between <!--NAME--> and <!---->.
"""

import json
import re
from collections.abc import Mapping
from pathlib import Path

DOCS = Path(__file__).resolve().parents[1] / "docs"
PAGE, RECORD = DOCS / "internals" / "security-evidence.md", DOCS / "security.json"
FIGURE = re.compile(r"<!--([\w.-]+)-->[^<]*<!---->")


def filled(page: str, figures: Mapping[str, float | None]) -> str:
    if odd := figures.keys() ^ set(FIGURE.findall(page)):
        raise ValueError(f"in only one of the page and the record: {', '.join(sorted(odd))}")
    if missing := [name for name, value in figures.items() if value is None]:
        raise ValueError(f"not yet measured: {', '.join(missing)}")
    return FIGURE.sub(lambda found: f"<!--{found[1]}-->{figures[found[1]]:,}<!---->", page)


def main() -> None:
    figures = json.loads(RECORD.read_text("utf-8"))
    PAGE.write_text(filled(PAGE.read_text("utf-8"), figures), "utf-8")


if __name__ == "__main__":
    main()
