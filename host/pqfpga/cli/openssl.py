"""Whether the openssl on PATH really uses the provider, which it passes over in silence."""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path

from ..errors import AcceleratorError

_OLDEST = (3, 5)
# Enough to build an RTL simulator, or to wait for a board's turn.
_PATIENCE_SECONDS = 180


def provider_in_use() -> str:
    """Has OpenSSL verify a signature, and looks for that in the provider's count of IP calls."""
    program = shutil.which("openssl")
    if program is None:
        raise AcceleratorError("no openssl is on PATH")
    release = " ".join(_run(program, "version", _plain()).split()[:2])
    name = f"{release} ({program})"
    found = re.fullmatch(r"OpenSSL (\d+)\.(\d+).*", release)
    if not found or tuple(map(int, found.groups())) < _OLDEST:
        raise AcceleratorError(f"{name} is not OpenSSL 3.5 or later; see docs/openssl.md")
    with tempfile.TemporaryDirectory() as scratch:
        counts = _counts_of_a_verification(program, Path(scratch))
    if not counts:
        raise AcceleratorError(
            f"{name} does not load pqfpga.so; OPENSSL_CONF must name a file that activates it, "
            "with the right path as its `module`"
        )
    if not re.search(r"\bverifications=[1-9]", counts):
        raise AcceleratorError(
            f"{name} loads pqfpga.so, but verified in software; its configuration needs "
            "`default_properties = ?provider=pqfpga`"
        )
    simulator = re.search(r"\bsimulator=(\w+)", counts)
    place = f"the simulator {simulator[1]}, not on a board" if simulator else "the board"
    return f"{name} uses it: a trial signature was verified by an IP on {place}"


def _counts_of_a_verification(program: str, folder: Path) -> str:
    """Empty if the module was not loaded. Every overlay that signs can verify too."""
    message, key, signature, counts = (folder / name for name in ("msg", "key", "sig", "counts"))
    message.write_text("a trial")
    _run(program, "genpkey -algorithm ML-DSA-44 -out", _plain(), key)
    files = ("-inkey", key, "-in", message)
    _run(program, "pkeyutl -sign -out", _plain(), signature, *files)
    counted = {**os.environ, "PQFPGA_COUNTS": str(counts)}
    _run(program, "pkeyutl -verify -sigfile", counted, signature, *files)
    return counts.read_text() if counts.exists() else ""


def _plain() -> dict[str, str]:
    return {**os.environ, "OPENSSL_CONF": os.devnull}


def _run(program: str, command: str, environment: Mapping[str, str], *rest: str | Path) -> str:
    what = f"`{program} {command.split()[0]}`"
    try:
        done = subprocess.run(
            [program, *command.split(), *rest],
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=_PATIENCE_SECONDS,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise AcceleratorError(f"cannot run {what}: {error}") from error
    if done.returncode != 0:
        raise AcceleratorError(f"{what} fails: {_cause(done.stderr)}")
    return done.stdout


def _cause(errors: str) -> str:
    """The first on OpenSSL's queue: thread:error:code:library:function:reason:file:line:text."""
    # OpenSSL's own words blame a missing provider, even where the query has shut that out.
    if "No store loader found" in errors:
        return (
            "it cannot read a key file; its configuration needs the default provider activated, "
            "and the `?` of `default_properties = ?provider=pqfpga`"
        )
    first = re.search(r":error:\w+:[^:]*:[^:]*:([^:]*):[^:]*:\d+:(.*)", errors)
    return ": ".join(filter(None, first.groups())) if first else " ".join(errors.split())
