"""pqfpga info."""

from importlib.metadata import version

import click

from .. import backends, schemes
from ..errors import AcceleratorError
from .common import backend_option, emit, json_option


@click.command()
@backend_option
@json_option
def info(backend: str, as_json: bool) -> None:
    """Show the schemes, and which back ends this machine can use."""
    chosen = backends.resolve(backend)
    states = {name: _state(name) for name in backends.NAMES if name != "auto"}
    fields = {
        "pqfpga": version("pqfpga"),
        "backend": chosen,
        "backends": {
            name: {"usable": usable, "detail": detail} for name, (usable, detail) in states.items()
        },
        "schemes": {name: dict(scheme.sizes) for name, scheme in schemes.SCHEMES.items()},
    }
    lines = [f"pqfpga {fields['pqfpga']}", "", f"back ends (--backend {backend} selects {chosen})"]
    for name, (usable, detail) in states.items():
        lines.append(f"  {name:<13}{'' if usable else 'not usable: '}{detail}")
    lines += ["", "schemes (sizes in bytes)"]
    for name, scheme in schemes.SCHEMES.items():
        sizes = (f"{what.replace('_', ' ')} {size}" for what, size in scheme.sizes.items())
        lines.append(f"  {name:<13}{', '.join(sizes)}")
    emit(as_json, fields, "\n".join(lines))


def _state(name: str) -> tuple[bool, str]:
    """Whether a back end is usable, and with what or why not."""
    try:
        backend = backends.find(name)
        return True, "; ".join([backend.description, *backend.tool_versions()])
    except (NotImplementedError, AcceleratorError) as error:
        return False, str(error)
