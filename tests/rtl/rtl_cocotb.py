"""Runs cocotb tests on Verilator, and what those tests share."""

import functools
import random

import cocotb
import cocotb_tools.config
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles
from cocotb_tools.runner import get_results, get_runner
from cocotbext.axi import AxiBus, AxiRam

from tests.rtl.rtl_build import RANDOM_START, build_program

CLOCK_NS = 4


@functools.cache
def _program(top, verilog):
    main = cocotb_tools.config.share_dir / "lib" / "verilator" / "verilator.cpp"
    libraries = cocotb_tools.config.libs_dir
    link = [f"-Wl,-rpath,{libraries}", f"-L{libraries}", "-lcocotbvpi_verilator"]
    # The libraries name a C++ runtime that only the loader has to find.
    link += ["-Wl,--allow-shlib-undefined"]
    flags = ["--vpi", "--public-flat-rw"]
    return build_program(top, verilog, "", headers=[main], flags=flags, link=link)


def run_case(top, verilog, module, case, folder):
    """Run the cocotb test `case` of Python module `module`; a failure raises."""
    results = get_runner("verilator").test(
        test_module=module,
        testcase=case,
        hdl_toplevel=top,
        hdl_toplevel_lang="verilog",
        build_dir=_program(top, verilog).parent,
        test_dir=folder,
        plusargs=RANDOM_START,
        seed=1,
        extra_env={"COCOTB_LOG_LEVEL": "WARNING", "COCOTB_REWRITE_ASSERTION_FILES": f"{module}.py"},
    )
    assert get_results(results) == (1, 0), "one test should have run, and none failed"


async def start(clock, reset, *, active=1):
    reset.value = active
    Clock(clock, CLOCK_NS, "ns").start(start_high=False)
    await ClockCycles(clock, 2)
    reset.value = 1 - active


def axi_ram(dut, prefix, clock, reset, *, active=1):
    """cocotbext-axi's RAM on a master port, less AxLOCK, which has AXI3's two bits as in Vitis."""
    bus = AxiBus.from_prefix(dut, prefix)
    for channel, lock in ((bus.write.aw, "awlock"), (bus.read.ar, "arlock")):
        delattr(channel, lock)
        del channel._signals[lock]
    return AxiRam(bus, clock, reset, reset_active_level=active, size=2**40)


def stalls(seed, rate):
    """Whether to pause in each cycle: at `rate`, and at times for long enough to fill queues."""
    rng = random.Random(seed)
    while True:
        yield from [rate > 0] * (rng.random() < 0.003) * 100
        yield rng.random() < rate


def stall_channels(model, seed, rate):
    """Make a cocotbext-axi model pause at random on all five channels."""
    write, read = model.write_if, model.read_if
    channels = [write.aw_channel, write.w_channel, write.b_channel, read.ar_channel, read.r_channel]
    for index, channel in enumerate(channels):
        channel.set_pause_generator(stalls(10 * seed + index, rate))


def watch_stability(clock, valid, ready, payload):
    """Check that an offer stands unchanged until it is taken, which the bus models do not."""

    async def watch():
        offered = None
        while True:
            await clock.rising_edge
            now = [signal.value for signal in payload] if valid.value else None
            assert offered is None or now == offered, f"{valid._name}: the offer changed"
            offered = None if ready.value else now

    cocotb.start_soon(watch())
