"""Pinned packages, fetched by the clients of their registries."""

import functools
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from pqflow import paths
from pqflow.build.cache import cached
from pqflow.build.tools import Tool
from pqflow.errors import BuildError

from ..emulator import installed

RUST_TARGET = "aarch64-unknown-linux-gnu"
_RUST_ADAPTER = Path(__file__).parent / "guest" / "rust" / "lib.rs"
_RUST_PROFILE = {"opt-level": 3, "lto": "fat", "codegen-units": 1, "panic": "abort"}


class Sdist(NamedTuple):
    name: str
    version: str

    def __str__(self) -> str:
        return f"Python package {self.name} {self.version}"

    def source(self) -> Path:
        def fetch(output: Path) -> list[Path]:
            download = ["-m", "pip", "download", "--no-deps", "--no-binary", self.name]
            Tool(Path(sys.executable)).run(*download, f"{self.name}=={self.version}", cwd=output)
            (archive,) = output.iterdir()
            shutil.unpack_archive(archive, output, filter="data")
            archive.unlink()
            return []

        (folder,) = cached("sdist", self, fetch, f"fetching {self}").glob("*/PKG-INFO")
        return folder.parent


class Crate(NamedTuple):
    name: str
    version: str
    features: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"crate {self.name} {self.version}"

    def source(self) -> Path:
        (found,) = (each for each in _resolved(self) if each["name"] == self.name)
        return Path(found["manifest_path"]).parent

    def dependencies(self) -> list[str]:
        """As Cargo chose them, since only the crate itself is pinned."""
        fetched = (each for each in _resolved(self) if each["source"])
        return [
            f"{each['name']} {each['version']}" for each in fetched if each["name"] != self.name
        ]

    def library(self, scheme: str, flags: Sequence[str], target: str = RUST_TARGET) -> Path:
        """The static library of its adapter in guest/rust. The next scheme's replaces it."""
        choice = [f'--cfg=peer="{self.name}"', f'--cfg=set="{scheme}"']
        _cargo(self, "rustc", "--release", f"--target={target}", "--", *choice, flags=flags)
        return _project(self) / "target" / target / "release" / "libadapter.a"


def rust_compiler() -> str:
    return " ".join(Tool(installed("rust") / "rustc").version.split()[:2])


def rust_host() -> str:
    return Tool(installed("rust") / "rustc").run("--print=host-tuple").strip()


def rust_profile() -> list[str]:
    return [f"-C{name}={value}" for name, value in _RUST_PROFILE.items()]


@functools.cache
def _project(crate: Crate) -> Path:
    """A Cargo project that depends on this crate alone."""
    folder = paths.build_dir() / "cargo" / f"{crate.name}-{crate.version}"
    folder.mkdir(parents=True, exist_ok=True)
    manifest: dict[str, dict[str, Any]] = {
        "workspace": {},
        "package": {"name": "adapter", "edition": "2024"},
        "lib": {"path": str(_RUST_ADAPTER), "crate-type": ["staticlib"]},
        f"dependencies.{crate.name}": {
            "version": f"={crate.version}",
            "default-features": False,
            "features": crate.features,
        },
        "profile.release": _RUST_PROFILE,
    }
    lines = []
    for table, entries in manifest.items():
        lines += [f"[{table}]", *(f"{key} = {json.dumps(value)}" for key, value in entries.items())]
    (folder / "Cargo.toml").write_text("\n".join(lines), "utf-8")
    return folder


@functools.cache
def _resolved(crate: Crate) -> list[dict[str, Any]]:
    metadata = _cargo(crate, "metadata", "--format-version=1", f"--filter-platform={RUST_TARGET}")
    return list(json.loads(metadata)["packages"])


def _cargo(crate: Crate, *arguments: str, flags: Sequence[str] = ()) -> str:
    tools = installed("rust")
    done = subprocess.run(
        [tools / "cargo", *arguments],
        cwd=_project(crate),
        env={
            **os.environ,
            "PATH": f"{tools}{os.pathsep}{os.environ.get('PATH', '')}",
            "RUSTC": str(tools / "rustc"),
            "RUSTFLAGS": " ".join(flags),
            "CARGO_TARGET_DIR": "target",
        },
        capture_output=True,
        text=True,
        check=False,
    )
    if done.returncode:
        raise BuildError(f"cargo {arguments[0]} failed for the {crate}:\n{done.stderr}")
    return done.stdout
