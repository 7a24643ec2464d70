"""The simulator that exposes every register and RAM word."""

import json
import re
from pathlib import Path

import numpy as np
import pytest

from pqflow import paths
from pqflow.build import hardware, tools
from pqflow.device import DeviceError, Kernel, open_kernel
from pqflow.device.instrumented import open_instrumented
from pqflow.device.storage import stored_signals

KERNEL = Kernel(Path(__file__).with_name("stages.cpp"), "stages")
ONES = np.ones(64, np.uint64)


@pytest.fixture
def device():
    with open_instrumented(KERNEL) as opened:
        yield opened


def find(device, function, ending):
    (storage,) = (s for s in device.storage if s.function == function and s.name.endswith(ending))
    return storage


def start(device, count, words=ONES):
    address = device.map(words, writable=False)
    pointer, scalar = (argument.offset for argument in device.arguments)
    for offset, value in ((pointer, address % 2**32), (pointer + 4, address >> 32)):
        device.write(offset, value)
    device.write(scalar, count)
    device.write(0, 1)


def finish(device):
    device.run(10_000)
    return device.read(device.return_offset)


def test_it_runs_as_the_ordinary_simulator_does(device):
    with open_kernel(KERNEL, "rtl") as plain:
        assert (device.call(ONES, 40), device.cycles) == (plain.call(ONES, 40), plain.cycles)


def test_only_non_blocking_assignments_are_storage():
    verilog = """
        module one (output reg a);  // b <= 1;
          assign c = d <= e;
          always @(posedge clk) if (f <= g) begin h = i <= j; {a, k[l<=2]} <= m <= n; end
          else case (o) 1: p[q][3:0] <= 0; endcase
        endmodule"""
    assert list(stored_signals(verilog)) == [("one", "a"), ("one", "k"), ("one", "p")]


def test_every_flip_flop_and_memory_that_yosys_finds_is_listed(device, tmp_path):
    design = hardware.compile_kernel(KERNEL)
    (tmp_path / "design.v").write_text(design.verilog)
    script = "hierarchy -top stages; proc; flatten; opt_clean; write_json netlist.json"
    files = ["design.v", *design.library]
    tools.yosys().run("-q", "-f", f"verilog -I{paths.RTL}", "-p", script, *files, cwd=tmp_path)
    # Yosys alone gives a name to the scope of an `else if` in a generate block.
    netlist = re.sub(r"genblk\d+\.", "", (tmp_path / "netlist.json").read_text())
    module = json.loads(netlist)["modules"]["stages"]

    listed = {storage.name: storage for storage in device.storage}
    for name, memory in module["memories"].items():
        assert (listed[name].bits, listed[name].words) == (memory["width"], memory["size"])
    covered = {bit for name in listed for bit in module["netnames"].get(name, {}).get("bits", [])}
    flip_flops = [cell for cell in module["cells"].values() if cell["type"] == "$dff"]
    assert len(flip_flops) > 80
    assert {bit for cell in flip_flops for bit in cell["connections"]["Q"]} <= covered


def test_an_array_and_a_static_can_be_read(device):
    device.call(np.arange(64, dtype=np.uint64), 64)
    table, kept = find(device, "stages", "table.memory"), find(device, "stages", "kept")
    assert (table.kind, kept.kind) == ("array", "static")
    assert device.contents(table).view(np.uint64).ravel().tolist() == list(range(0, 128, 2))
    assert device.contents(kept).view(np.uint32).item() == 10 * sum(range(64))


def test_a_flipped_word_changes_what_is_computed_afterwards(device):
    start(device, 4)
    table = find(device, "stages", "table.memory")
    cycle = next(c for c in range(1000) if device.advance(c) and device.contents(table)[0].any())
    assert cycle > 40
    device.flip(table, 0, 20)
    assert finish(device) == 1225 + 40 + (5 << 20)


def test_logic_sees_a_flipped_register_at_the_next_edge(device):
    """The read address is a wire from the counter, so a stale one would fetch word 0."""
    counter, issuing = find(device, "sum", "_i"), find(device, "sum", "s1_at")
    start(device, 64, np.arange(64, dtype=np.uint64))
    next(c for c in range(1000) if device.advance(c) and device.contents(issuing).any())
    device.flip(counter, 0, 5)
    next(c for c in range(1000) if device.advance(c) and device.contents(issuing).item() & 2)
    ports = [find(device, "stages", f"table.q{port}") for port in (0, 1)]
    assert 2 * 32 in [device.contents(port).view(np.uint64).item() for port in ports]


def test_switching_counts_the_bits_that_change(device):
    device.record_switching({"counter": [find(device, "count_up", "_i")], "nothing": []})
    device.call(ONES, 1)
    traces = device.switching()
    assert traces["counter"].tolist() == [(i ^ (i + 1)).bit_count() for i in range(50)]
    assert traces["nothing"].size == 0


def test_misuse_is_named(device):
    table = find(device, "stages", "table.memory")
    for word, bit in ((64, 0), (0, 64), (-1, 0)):
        with pytest.raises(DeviceError, match="has no bit"):
            device.flip(table, word, bit)
    with pytest.raises(DeviceError, match="start bit"):
        device.advance(5)
    device.close()
    with pytest.raises(DeviceError, match="closed"):
        device.contents(table)
