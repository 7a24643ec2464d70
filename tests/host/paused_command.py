"""Run `pqfpga` so that it stops at a chosen point, and goes on when its standard input ends.

    paused_command.py build|call|write [BREAKAGE] -- ARGUMENTS

It prints "locking" before it waits for the build cache, and "paused" at that point.
"""

import fcntl
import os
import signal
import stat
import sys
from contextlib import contextmanager
from types import SimpleNamespace

from pqflow.build import cache, tools
from pqfpga import Accelerator
from pqfpga.cli import main
from pqfpga.keyfiles import files


@contextmanager
def staged_in_place(target, data, mode, shown):
    with target.open("wb") as file:
        target.chmod(mode)
        file.write(data)
        os.fsync(file.fileno())
    yield target


def before(owner, name, action):
    real = getattr(owner, name)

    def both(*arguments, **options):
        action(*arguments, **options)
        return real(*arguments, **options)

    setattr(owner, name, both)


def pause(*_):
    print("paused", flush=True)
    sys.stdin.read()


def pause_in_library(accelerator, *_, **__):
    """As it draws a job's randomness, when the key is in the IPs' memory."""
    accelerator._core.use_random(lambda count: pause() or os.urandom(count))


def pause_compiler(tool, *arguments, cwd=None):
    if "-c" in arguments:
        (cwd / arguments[arguments.index("-o") + 1]).write_text("half an object file")
        pause()


def pause_at_secret_key(descriptor):
    if os.fstat(descriptor).st_mode == stat.S_IFREG | 0o600:
        pause()


if __name__ == "__main__":
    divider = sys.argv.index("--")
    point, *breakages = sys.argv[1:divider]
    for breakage in breakages:
        if breakage == "write-in-place":
            files._staged = staged_in_place
        else:
            # "no-lock": the cache asks for a lock that excludes nobody.
            cache.fcntl = SimpleNamespace(
                flock=lambda file, _: fcntl.flock(file, fcntl.LOCK_SH), LOCK_EX=None
            )
    # A job in the background inherits an ignored SIGINT.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    os.umask(0o022)
    before(fcntl, "flock", lambda *_: print("locking", flush=True))
    before(
        *{
            "build": (tools.Tool, "run", pause_compiler),
            "call": (Accelerator, "sign_many", pause_in_library),
            "write": (os, "fsync", pause_at_secret_key),
        }[point]
    )
    sys.exit(main(sys.argv[divider + 1 :]))
