"""A compiled kernel between cocotbext-axi's bus models, with none of the flow's own harness."""

import random
from pathlib import Path

import cocotb
from cocotbext.axi import AxiLiteBus, AxiLiteMaster

from pqflow.build.hardware import compile_kernel
from pqflow.build.kernel import Kernel
from tests.rtl.rtl_cocotb import axi_ram, run_case, stall_channels, start

# The offsets that Vitis gives to the arguments of scale_kernel.cpp.
CONTROL, GLOBAL_ENABLE, ENABLE, STATUS = 0x00, 0x04, 0x08, 0x0C
RETURN, IN, OUT, COUNT, FACTOR = 0x10, 0x18, 0x24, 0x30, 0x38
START, DONE, IDLE = 1, 2, 4
UNTOUCHED = 0x5A5A5A5A5A5A5A5A


@cocotb.test(timeout_time=200, timeout_unit="us")
async def calls_under_stalls(dut):
    clock, reset = dut.ap_clk, dut.ap_rst_n
    control_bus = AxiLiteBus.from_prefix(dut, "s_axi_control")
    host = AxiLiteMaster(control_bus, clock, reset, reset_active_level=False)
    ram = axi_ram(dut, "m_axi_gmem", clock, reset, active=0)
    stall_channels(host, 1, 0.3)
    stall_channels(ram, 2, 0.3)
    await start(clock, reset, active=0)
    await host.write_dwords(GLOBAL_ENABLE, [1, 1])

    rng = random.Random(1)
    for count in (300, 0, 1, 17):
        source, target = 0x1_0000_0000 - 8 * 5, 0x8_0000_1000 - 8 * 3  # both cross a page
        factor = rng.randrange(-(2**35), 2**35)
        values = [rng.randrange(-(2**22), 2**22) for _ in range(count + 1)]
        products = [int(float(value) * float(factor)) for value in values[:count]]
        ram.write_qwords(source, [value % 2**64 for value in values])
        ram.write_qwords(target - 8, [UNTOUCHED] * (count + 3))

        await host.write_qword(IN, source)
        await host.write_qword(OUT, target)
        await host.write_dword(COUNT, count)
        await host.write_qword(FACTOR, factor % 2**64)
        await host.write_dword(CONTROL, START)
        if not dut.interrupt.value:
            await dut.interrupt.rising_edge

        # All writes must have landed by the interrupt, not merely by the next register read.
        expected = [UNTOUCHED, *products, values[count], UNTOUCHED]
        assert ram.read_qwords(target - 8, count + 3) == [word % 2**64 for word in expected]
        assert await host.read_dword(RETURN) == sum(product & 1 for product in products)
        assert await host.read_dword(CONTROL) & (START | DONE | IDLE) == DONE | IDLE
        await host.write_dword(STATUS, 1)
        assert await host.read_dword(CONTROL) == IDLE


def test_kernel(tmp_path):
    design = compile_kernel(Kernel(Path(__file__).with_name("scale_kernel.cpp"), "scale"))
    run_case("scale", design.verilog, __name__, "calls_under_stalls", tmp_path)
