"""A kernel and its bench are the same from a parcel as from where they lie."""

import shutil

from pqflow.build import bench
from pqflow.build.kernel import Bench, Kernel
from pqflow.jobs.parcel import Parcel

BENCH = """
#include <stdlib.h>
int main() { return !!system("test -d data/empty && test -f data/linked/golden && data/check"); }
"""


def test_links_empty_folders_and_programs_travel(tmp_path, monkeypatch):
    monkeypatch.setenv("PQFLOW_BUILD_DIR", str(tmp_path / "build"))
    home = tmp_path / "home"
    for folder in ("data/empty", "elsewhere", "headers/none"):
        (home / folder).mkdir(parents=True)
    for name, text in {
        "k.c": "#include <../one.h>\nint one(void) { return ONE; }",
        "headers/one.h": "#define ONE 1",
        "tb.c": BENCH,
        "elsewhere/golden": "1",
        "data/check": "#!/bin/sh\n",
    }.items():
        (home / name).write_text(text)
    (home / "data/check").chmod(0o755)
    (home / "data/linked").symlink_to("../elsewhere")
    kernel = Kernel(home / "k.c", "one", [home / "headers/none"])
    tests = Bench.of(home / "tb.c", home / "data")

    parcel = Parcel.of(kernel, tests)
    (home / "data/empty").rmdir()
    assert Parcel.of(kernel, tests).digest != parcel.digest
    shutil.rmtree(home)
    copy = parcel.unpack()
    bench.run_csim(copy.kernel(kernel), copy.bench(tests))
