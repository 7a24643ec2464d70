"""Regenerate the drivers' constants and the tables of docs/ip.md from the IPs' headers.

The C driver's blank calls and libpqfpga's tables come from the registry, so run this again once a
family is in that.
With --check nothing is written, and the exit status is 1 if a file is out of date.
"""

import argparse
import sys
from pathlib import Path

from interface_files.c_header import render_c_header
from interface_files.headers import read_headers
from interface_files.python_modules import render_common_module, render_family_module
from interface_files.tables import render_document

ROOT = Path(__file__).resolve().parents[1]


def stale_files(root: Path) -> dict[Path, str]:
    """The files that differ from what the headers give, each with the text that it should have."""
    headers = read_headers(root / "hls")
    package, document = root / "host/pqfpga", root / "docs/ip.md"
    wanted = {
        package / "runtime/interface.py": render_common_module(headers.common),
        **{
            package / name / "interface.py": render_family_module(name, family)
            for name, family in headers.families.items()
        },
        root / "host/c/pqfpga_interface.h": render_c_header(headers),
        document: render_document(document.read_text("utf-8"), headers),
    }
    return differing(wanted)


def differing(wanted: dict[Path, str]) -> dict[Path, str]:
    return {
        path: text
        for path, text in wanted.items()
        if not path.exists() or path.read_text("utf-8") != text
    }


def stale_tables() -> dict[Path, str]:
    # Only now, because the registry imports the modules that stale_files() gives.
    from interface_files.blank_calls import render_blank_calls
    from interface_files.pqclean import render_pqclean_header, render_pqclean_names
    from interface_files.registry import render_registry
    from interface_files.stand_ins import render_stand_ins

    return differing(
        {
            ROOT / "host/c/pqfpga_blank_calls.h": render_blank_calls(),
            ROOT / "host/c/pqfpga_stand_ins.h": render_stand_ins(),
            ROOT / "host/lib/registry.c": render_registry(),
            ROOT / "host/lib/pqfpga_pqclean.h": render_pqclean_header(),
            ROOT / "host/lib/pqclean/names.c": render_pqclean_names(),
        }
    )


def update(stale: dict[Path, str], *, check: bool) -> bool:
    """Whether any file is left out of date."""
    for path, text in stale.items():
        if not check:
            path.parent.mkdir(exist_ok=True)
            path.write_text(text, "utf-8")
        print(f"{path.relative_to(ROOT)}: {'out of date' if check else 'written'}")
    return check and bool(stale)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="only report stale files")
    check = parser.parse_args().check
    return int(update(stale_files(ROOT), check=check) or update(stale_tables(), check=check))


if __name__ == "__main__":
    sys.exit(main())
