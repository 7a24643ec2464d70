"""The installed command as a process: standard streams, pipes, signals, memory and start-up."""

import contextlib
import fcntl
import os
import pty
import resource
import signal
import struct
import subprocess
import sys
import termios
from pathlib import Path

import pytest

from tests.host.cli_support import PROGRESS, RECORD

PROGRAM = Path(sys.executable).with_name("pqfpga")

pytestmark = pytest.mark.usefixtures("folder")


def command(line, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    return subprocess.run([PROGRAM, *line.split()], check=False, **options)


def python(program):
    return subprocess.run([sys.executable, "-c", program], capture_output=True, check=False)


def test_standard_streams_carry_bytes_unchanged():
    signed = command("sign --key a.key --out - -", input=b"\r\n\xff")
    assert (signed.returncode, len(signed.stdout)) == (0, 666)
    Path("file").write_bytes(b"\r\n\xff")
    assert command("verify --key a.pub --sig - file", input=signed.stdout).returncode == 0
    Path("file.sig").write_bytes(signed.stdout)
    assert command("verify --key a.pub --sig file.sig -", input=b"\n\xff").returncode == 1


def test_ml_dsa_takes_a_key_in_pem_or_a_long_message_on_standard_input():
    assert command("keygen --scheme ml-dsa-44 --encoding pem --out m").returncode == 0
    message = bytes(range(256)) * 5000
    Path("long").write_bytes(message)
    signed = command("sign --key m.key --context v1 --out - -", input=message)
    Path("long.sig").write_bytes(signed.stdout)
    public = command("convert --to public --encoding pem --out - m.key").stdout
    assert public == Path("m.pub").read_bytes()
    assert command("verify --key - --context v1 long", input=public).returncode == 0


def test_standard_output_by_another_name_carries_the_signature_alone():
    signed = command("sign --key a.key --out /dev/fd/1 file")
    assert (signed.returncode, len(signed.stdout)) == (0, 666)


@pytest.mark.parametrize(
    ("line", "so_far"),
    [
        ("convert --to sm --message - --out x file.sig", b"the first half"),
        ("verify --key a.pub --sig - file", b""),
    ],
)
def test_a_pause_in_non_blocking_input_is_not_its_end(line, so_far):
    reader, writer = os.pipe2(os.O_NONBLOCK)
    os.write(writer, so_far)
    done = command(line, stdin=reader)
    os.close(reader)
    os.close(writer)
    assert (done.returncode, Path("x").exists()) == (2, False)
    assert b"standard input is non-blocking" in done.stderr


def test_a_key_through_a_pipe():
    done = command("convert --to public --encoding hex --out - -", input=RECORD.sk)
    assert (done.returncode, done.stdout) == (0, RECORD.pk.hex().encode() + b"\n")


@pytest.mark.slow
def test_a_redirected_message_is_not_overwritten():
    with Path("file").open("rb") as message:
        done = command("sign --key a.key --out file -", stdin=message)
    assert (done.returncode, Path("file").read_bytes()) == (2, RECORD.msg)


@pytest.mark.parametrize("line", ["verify --key a.pub file", "--version"])
def test_a_closed_pipe_is_silent_and_no_verdict(line):
    reader, writer = os.pipe()
    os.close(reader)
    done = command(line, stdout=writer)
    os.close(writer)
    assert (done.returncode, PROGRESS.sub("", done.stderr.decode())) == (141, "")


@pytest.mark.slow
def test_a_full_disk_behind_either_stream():
    with Path("/dev/full").open("wb") as full:
        done = command("convert --out - a.pub", stdout=full)
        assert done.returncode == 2
        assert done.stderr == b"Error: standard output: No space left on device\n"
        assert command("verify --key a.key file", stderr=full).returncode == 2


@pytest.mark.parametrize(("descriptor", "stream"), [(0, b"input"), (1, b"output")])
@pytest.mark.slow
def test_a_closed_standard_stream_is_an_error(descriptor, stream):
    done = command("convert --out - -", input=RECORD.pk, preexec_fn=lambda: os.close(descriptor))
    assert (done.returncode, done.stderr) == (2, b"Error: standard %s is closed\n" % stream)


@pytest.mark.slow
def test_raw_bytes_are_kept_off_a_terminal():
    controller, terminal = pty.openpty()
    done = command("sign --key a.key --out - file", stdout=terminal)
    os.close(terminal)
    os.close(controller)
    assert done.returncode == 2
    assert b"terminal" in done.stderr


@pytest.mark.parametrize("module", ["click", "numpy"])
def test_ctrl_c_while_libraries_load(module):
    done = python(f"""
import os, signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)
class Interrupter:
    def find_spec(self, name, path, target=None):
        if name == {module!r}:
            os.kill(os.getpid(), signal.SIGINT)
sys.meta_path.insert(0, Interrupter())
from pqfpga.cli import main
sys.exit(main(["verify", "--key", "a.pub", "file"]))
""")
    assert (done.returncode, done.stdout, done.stderr.strip()) == (130, b"", b"")


@pytest.mark.slow
def test_ctrl_c_in_the_middle_of_a_message_keeps_the_old_signature():
    before = Path("file.sig").read_bytes()
    os.mkfifo("pipe")
    with (
        subprocess.Popen(
            # A job in the background inherits an ignored SIGINT.
            [
                "env",
                "--default-signal=INT",
                PROGRAM,
                "sign",
                "--key=a.key",
                "--out=file.sig",
                "pipe",
            ],
            stderr=subprocess.PIPE,
        ) as process,
        Path("pipe").open("wb", buffering=0) as pipe,
    ):
        pipe.write(b"part of it")
        process.send_signal(signal.SIGINT)
        # A signal that comes between two reads of the pipe is acted on after the second.
        pipe.close()
        assert b"Traceback" not in process.stderr.read()
    assert (process.returncode, Path("file.sig").read_bytes()) == (130, before)


def test_start_up_loads_only_what_the_command_needs():
    done = python("""
import sys
from pqfpga.cli import main
for line in ("--version", "verify --key a.pub file"):
    assert main(line.split()) == 0
    print(*sys.modules, file=sys.stderr)
""")
    assert done.returncode == 0
    lines = done.stderr.decode().splitlines()
    assert "numpy" not in lines[0].split()
    heavy = {"cryptography", "matplotlib", "jinja2", "pyasn1", "pynq", "pqflow.compiler"}
    assert "numpy" in lines[-1].split()
    assert not heavy & set(lines[-1].split())


@pytest.mark.slow
def test_a_batch_of_more_files_than_descriptors():
    names = [str(index) for index in range(100)]
    for name in names:
        Path(name).write_text(name)
    for line in ("sign --key a.key", "verify --key a.pub"):
        done = command(
            " ".join([line, *names]),
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (40, 40)),
        )
        assert done.returncode == 0, done.stderr
    assert b"100 of 100 accepted" in done.stdout


def on_terminal(line):
    """The exit status, the peak memory in MiB, and what standard error showed."""
    controller, terminal = pty.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, 100, 0, 0))
    # A child's ru_maxrss would start from that of pytest.
    program = (
        "import sys; from pqfpga.cli import common, main; common.QUIET_SECONDS = 0;"
        "status = main(); print(open('/proc/self/status').read()); sys.exit(status)"
    )
    arguments = [sys.executable, "-c", program, *line.split()]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=terminal) as process:
        os.close(terminal)
        shown = b""
        with contextlib.suppress(OSError):  # how a terminal says that its last writer has gone
            while piece := os.read(controller, 4096):
                shown += piece
        kibibytes = process.stdout.read().partition(b"VmHWM:")[2].split()[0]
    os.close(controller)
    return process.returncode, int(kibibytes) >> 10, shown.decode()


@pytest.mark.parametrize(
    ("size", "total"),
    [
        pytest.param(200_000_000, "/200M", marks=pytest.mark.slow),
        pytest.param((1 << 32) + 1, "/4.29G", marks=pytest.mark.full),
    ],
)
@pytest.mark.parametrize("scheme", ["falcon-512", "ml-dsa-44"])
def test_a_large_file_takes_constant_memory_and_shows_progress(scheme, size, total):
    assert command(f"keygen --scheme {scheme} --force --out a").returncode == 0
    # Builds the IPs, which takes memory of its own.
    assert command("sign --force --key a.key file").returncode == 0
    with Path("large").open("wb") as large:
        large.truncate(size)
    for line in ("sign --key a.key", "verify --key a.pub"):
        small = on_terminal(f"{line} file")[1]
        status, peak, shown = on_terminal(f"{line} large")
        print(f"{line}: {small} MiB for 33 bytes, {peak} MiB for {size:,}")
        assert (status, total in shown) == (0, True)
        assert peak < small + 16
    with Path("large").open("r+b") as large:
        large.seek(size - 1)
        large.write(b"\1")
    assert command("verify --key a.pub large").returncode == 1
