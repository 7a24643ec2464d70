"""pqfpga info."""

import textwrap
from collections.abc import Callable, Mapping
from functools import partial
from importlib import metadata
from typing import NamedTuple

import click
from tabulate import tabulate

from pqplatform import paths

from .. import backends, families
from ..backends import board
from ..errors import AcceleratorError
from . import openssl
from .common import backend_option, emit, json_option, shown
from .release import release


class _State(NamedTuple):
    """`detail` says what is there, or else what is missing and how to get it."""

    usable: bool
    detail: str


@click.command()
@backend_option
@json_option
def info(backend: str, as_json: bool) -> None:
    """Show what this machine can use, and how to get the rest."""
    chosen = backends.resolve(backend)
    names = [name for name in backends.NAMES if name != "auto"]
    sections = {
        "backends": (
            f"back ends (--backend {backend} selects {chosen})",
            {name: _probe(partial(_backend, name)) for name in names},
        ),
        "tools": ("tools", _tools()),
        "openssl": ("OpenSSL, as this shell has it", {"provider": _probe(openssl.provider_in_use)}),
        "overlays": ("overlays for a board (rtl and csim need no build)", _overlays()),
    }
    fields: dict[str, object] = {"pqfpga": release(), "backend": chosen}
    lines = [f"pqfpga {fields['pqfpga']}"]
    for key, (heading, states) in sections.items():
        fields[key] = {name: state._asdict() for name, state in states.items()}
        details = {
            name: f"{'' if s.usable else 'not usable: '}{s.detail}" for name, s in states.items()
        }
        lines += _section(heading, details)
    sizes = {name: dict(scheme.sizes) for name, scheme in families.SCHEMES.items()}
    fields["schemes"] = sizes
    details = {
        name: ", ".join(f"{what.replace('_', ' ')} {size}" for what, size in each.items())
        for name, each in sizes.items()
    }
    lines += _section("schemes (sizes in bytes)", details)
    cautioned = [family for family in families.FAMILIES if family.caution]
    fields["cautions"] = {name: each.caution for each in cautioned for name in each.scheme_names}
    lines += [line for each in cautioned for line in ("", f"caution: {each.caution}")]
    emit(as_json, fields, "\n".join(lines))


def _section(heading: str, details: Mapping[str, str]) -> list[str]:
    table = tabulate(details.items(), tablefmt="plain", disable_numparse=True)
    return ["", heading, textwrap.indent(table, "  ")]


def _probe(describe: Callable[[], object]) -> _State:
    from pqflow.errors import FlowError

    try:
        return _State(True, str(describe()))
    except (AcceleratorError, FlowError) as error:
        return _State(False, str(error))


def _backend(name: str) -> str:
    backend = backends.find(name)
    return "; ".join([backend.description, *backend.tool_versions()])


def _tools() -> dict[str, _State]:
    # Imported here, since --help loads this module too.
    from pqflow.build import tools
    from pqflow.vendor import launchers

    try:
        metadata.version("pynq")
        pynq = _probe(lambda: f"PYNQ {board.pynq_version()}")
    except metadata.PackageNotFoundError:
        pynq = _State(False, "only a board needs it, and its PYNQ image brings it")
    return {
        "vitis": _probe(launchers.find_vitis),
        "vivado": _probe(launchers.find_vivado),
        "yosys": _probe(lambda: tools.yosys().version.partition(" (")[0]),
        "pynq": pynq,
    }


def _overlays() -> dict[str, _State]:
    """The shipped overlays, and any others that have been built."""
    folder = paths.built_overlays()
    names = {path.stem for path in (*paths.OVERLAYS.glob("*.toml"), *folder.glob("*.bit"))}
    states = {}
    for name in sorted(names):
        files = [folder / f"{name}{suffix}" for suffix in (".bit", ".hwh")]
        missing = " and ".join(file.name for file in files if not file.is_file())
        advice = f"no {missing} in {folder}; `run_test.py -t {name} -v 1` builds it"
        states[name] = _State(not missing, shown(advice if missing else files[0]))
    return states
