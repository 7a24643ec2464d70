"""A kernel of several files, with a folder of headers and a bench that reads data."""

import os
import shutil
from pathlib import Path

import pytest

from pqflow import cli, paths
from pqflow.build import bench_data
from pqflow.cli import open_stages
from pqflow.errors import FlowError
from pqplatform.boards import Resources

FIR = "-t fir --src taps.cpp --src fir.cpp -I include --tb fir_tb.cpp --tb golden.dat"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """In a copy of hls/examples/fir, whose path no shell or script may read."""
    monkeypatch.chdir(shutil.copytree(paths.HLS / "examples/fir", tmp_path / "my fir; $(v2) #'x'"))

    def run(line):
        status = cli.main(["--flow", "open", *line.split()])
        return status, "".join(capsys.readouterr())

    return run


def edit(name, old, new):
    text = Path(name).read_text()
    assert old in text
    Path(name).write_text(text.replace(old, new, 1))


@pytest.mark.slow
@pytest.mark.parametrize("stage", ["-c 1", "-c 0 -o 1"])
def test_a_change_in_any_file_is_noticed(run, stage):
    first = Path("golden.dat").read_text().split()[0]
    for name, old, new in [
        ("taps.cpp", "{8,", "{9,"),
        ("include/fir.hpp", "FRACTION_BITS = 8", "FRACTION_BITS = 7"),
        ("golden.dat", first, "12345"),
    ]:
        status, output = run(f"{FIR} {stage}")
        assert status == 0, output
        edit(name, old, new)
        assert "differs from golden.dat" in run(f"{FIR} {stage}")[1]
        edit(name, new, old)


@pytest.mark.slow
def test_a_profile_and_an_export_take_every_file(run, monkeypatch):
    monkeypatch.setattr(open_stages, "area", lambda *_: (Resources(lut=1), "no tool"))
    status, output = run(f"{FIR} --profile --export out")
    assert status == 0, output
    assert "filter" in output and any(Path("out/fir").rglob("fir.v"))


@pytest.mark.slow
def test_a_knob_may_be_in_any_source_and_a_header_among_the_sources(run):
    edit("taps.cpp", "{8,", "{FIRST,")
    line = FIR.replace("-I include", "--src include/fir.hpp")
    assert run(f"{line} --knob FIRST=8")[0] == 0
    assert "differs from golden.dat" in run(f"{line} --knob FIRST=9")[1]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        pytest.param("--src taps.cpp", "", "'tap(int)' has no definition", marks=pytest.mark.slow),
        pytest.param("-I", "--src again.cpp -I", "(int)' is defined twice", marks=pytest.mark.slow),
        ("-I include", "", "fir_tb.cpp:5: the open flow has no header 'fir.hpp'; if it is yours"),
        ("-I include", "-I headers", "there is no include folder headers"),
        ("--tb golden.dat", "--src golden.dat", "a bench's data goes in --tb"),
        ("--tb fir_tb.cpp", "", "needs a C or C++ source"),
        ("-I", "--tb include/golden.dat -I", "would find both"),
    ],
)
def test_a_slip_in_the_files_is_named(run, old, new, message):
    shutil.copy("taps.cpp", "again.cpp")
    shutil.copy("golden.dat", "include")
    status, output = run(FIR.replace(old, new))
    assert status == 1
    assert message in output
    assert "unit.o" not in output


def test_a_project_top_takes_several_bench_files_and_finds_only_copies(run):
    Path("vectors/deep").mkdir(parents=True)
    Path("vectors/empty").mkdir()
    Path("vectors/deep/link").symlink_to(Path("golden.dat").absolute())
    Path("named.dat").symlink_to("golden.dat")
    Path("golden.dat").chmod(0o444)
    Path("main.cpp").write_text(
        '#include "fir.hpp"\nextern "C" int spoil(const char *);\nint main() {\n'
        'return spoil("named.dat") + spoil("vectors/deep/link") + spoil("vectors/empty/new") - 2; }'
    )
    Path("spoil.c").write_text(
        "#include <stdio.h>\nint spoil(const char *name) {\n"
        'int found = !!fopen(name, "r"); fputs("spoilt", fopen(name, "w")); return found; }'
    )
    golden = Path("golden.dat").read_bytes()
    status, output = run(
        "-t ntt -I include --tb main.cpp --tb spoil.c --tb named.dat --tb vectors/"
    )
    assert status == 0, output
    assert Path("golden.dat").read_bytes() == golden
    assert not any(Path("vectors/empty").iterdir())


def test_data_that_cannot_be_copied_is_refused_at_once(tmp_path, monkeypatch):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(FlowError, match="pipe is neither a file nor a folder"):
        bench_data.entries([tmp_path])
    with (tmp_path / "huge").open("wb") as sparse:
        sparse.truncate(bench_data.MAX_BYTES + 1)
    with pytest.raises(FlowError, match="huge goes past that"):
        bench_data.entries([tmp_path / "huge"])
    monkeypatch.setattr(bench_data, "MAX_ENTRIES", 2)
    with pytest.raises(FlowError, match="at most 2 files"):
        bench_data.entries([tmp_path])
