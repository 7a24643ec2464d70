"""Mapping a design to UltraScale+ cells with Yosys, a few modules at a time.

Nothing is optimised across modules, so each can be mapped with its submodules as black boxes. One
run for all takes far longer, because Yosys sweeps the whole design's names again for each module.
"""

import json
import os
import pickle
import re
import shutil
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from pqflow.area import netlist
from pqflow.area.netlist import Netlist
from pqflow.build import tools
from pqflow.build.cache import cached, digest_files

# An IP sits inside a larger design, so it has no I/O or clock buffers of its own.
_SCRIPT = (
    "read_rtlil group.il; synth_xilinx -family xcup -uram -noiopad -noclkbuf -top pq_group; "
    "setattr -unset src; json -o mapped.json"
)

# Each run first spends seconds on the cell libraries, so small modules go together.
_GROUP_MODULES = 16
_GROUP_BYTES = 400_000


def map_to_cells(top: str, verilog: str, library: Sequence[Path]) -> Netlist:
    modules = _elaborate(top, verilog, library)
    groups = [_group_text(names, modules) for names in _groups(modules)]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = pool.map(_map_group, sorted(groups, key=len, reverse=True))
        return {name: module for result in results for name, module in result.items()}


def _elaborate(top: str, verilog: str, library: Sequence[Path]) -> dict[str, str]:
    """Each module in Yosys's text form, RTLIL, once for each set of parameters."""
    # Only `top`, a checked identifier, and our own file names go into the script.
    files = " ".join(["design.v", *(file.name for file in library if file.suffix == ".v")])
    script = f"read_verilog -defer {files}; hierarchy -check -top {top}; write_rtlil design.il"

    def build(folder: Path) -> list[Path]:
        for file in library:
            shutil.copy(file, folder)
        (folder / "design.v").write_text(verilog)
        tools.yosys().run("-q", "-p", script, cwd=folder)
        return []

    recipe = [tools.yosys().version, script, verilog, digest_files(library)]
    text = (cached("rtlil", recipe, build) / "design.il").read_text()
    found = re.finditer(r"^module (\S+)\n.*?^end\n", text, re.MULTILINE | re.DOTALL)
    return {module[1]: _without_positions(module[0]) for module in found}


def _without_positions(module: str) -> str:
    """Drop line numbers and serial numbers, so that an edit elsewhere leaves this text as it is."""
    module = re.sub(r"^ *attribute \\src .*\n", "", module, flags=re.MULTILINE)
    generated = re.findall(r"^ *(?:wire|cell|process) (?:.* )?(\$\S+)$", module, re.MULTILINE)
    names = {name: f"$n{index}" for index, name in enumerate(generated)}
    return re.sub(r"(?<= )\$\S+", lambda word: names.get(word[0], word[0]), module)


def _groups(modules: Mapping[str, str]) -> Iterator[list[str]]:
    small: list[str] = []
    for name in sorted(modules):
        if len(modules[name]) > _GROUP_BYTES // 2:
            yield [name]
            continue
        small.append(name)
        if len(small) == _GROUP_MODULES or sum(len(modules[n]) for n in small) > _GROUP_BYTES:
            yield small
            small = []
    if small:
        yield small


def _group_text(names: Sequence[str], modules: Mapping[str, str]) -> str:
    """A design of its own: these modules, the ports of their submodules, and a top to keep them."""
    text = "".join(modules[name] for name in names)
    used = set(re.findall(r"^ *cell (\S+)", text, re.MULTILINE))
    for name in sorted(used.intersection(modules).difference(names)):
        ports = re.findall(r"^ *wire .*\b(?:input|output) \d+ .*\n", modules[name], re.MULTILINE)
        text += f"attribute \\blackbox 1\nmodule {name}\n{''.join(ports)}end\n"
    cells = (f"attribute \\keep 1\ncell {name} \\u{i}\nend\n" for i, name in enumerate(names))
    return f"{text}module \\pq_group\n{''.join(cells)}end\n"


def _map_group(text: str) -> Netlist:
    def build(folder: Path) -> list[Path]:
        (folder / "group.il").write_text(text)
        tools.yosys().run("-q", "-p", _SCRIPT, cwd=folder)
        mapped = netlist.from_yosys(json.loads((folder / "mapped.json").read_text()))
        del mapped["pq_group"]
        (folder / "netlist.pickle").write_bytes(pickle.dumps(mapped))
        for name in ("group.il", "mapped.json"):
            (folder / name).unlink()
        return []

    entry = cached("cells", [tools.yosys().version, _SCRIPT, text], build)
    modules: Netlist = pickle.loads((entry / "netlist.pickle").read_bytes())
    return modules
