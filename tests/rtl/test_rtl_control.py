"""The AXI-Lite control slave against cocotbext-axi's master, under random stalls."""

import random

import cocotb
import pytest
from cocotb.triggers import ClockCycles
from cocotbext.axi import AxiLiteBus, AxiLiteMaster

from tests.rtl.rtl_cocotb import run_case, stall_channels, start, watch_stability

CONTROL, GLOBAL_ENABLE, ENABLE, STATUS, RETURN = range(0, 0x14, 4)
START, DONE, IDLE, READY, AUTO_RESTART, INTERRUPT = 1, 2, 4, 8, 0x80, 0x200
WORDS, WRITABLE = 10, 0b1101101100

VERILOG = f"""
module control(
    input clk, rst, ap_done, ap_idle, input [31:0] ap_return,
    output ap_start, interrupt, output [{32 * WORDS - 1}:0] words,
    input s_AWVALID, s_WVALID, s_BREADY, s_ARVALID, s_RREADY,
    input [5:0] s_AWADDR, s_ARADDR, input [31:0] s_WDATA, input [3:0] s_WSTRB,
    output s_AWREADY, s_WREADY, s_BVALID, s_ARREADY, s_RVALID,
    output [31:0] s_RDATA, output [1:0] s_RRESP, s_BRESP);
  pq_control #(.ADDR_WIDTH(6), .WORDS({WORDS}), .WRITABLE({WRITABLE}), .HAS_RETURN(1)) dut (
      .AWVALID(s_AWVALID), .AWREADY(s_AWREADY), .AWADDR(s_AWADDR), .WVALID(s_WVALID),
      .WREADY(s_WREADY), .WDATA(s_WDATA), .WSTRB(s_WSTRB), .BVALID(s_BVALID), .BREADY(s_BREADY),
      .BRESP(s_BRESP), .ARVALID(s_ARVALID), .ARREADY(s_ARREADY), .ARADDR(s_ARADDR),
      .RVALID(s_RVALID), .RREADY(s_RREADY), .RDATA(s_RDATA), .RRESP(s_RRESP), .*);
endmodule
"""

case = cocotb.test(timeout_time=200, timeout_unit="us")


async def connect(dut, stall_rate=0.4):
    dut.ap_done.value, dut.ap_idle.value = 0, 1
    host = AxiLiteMaster(AxiLiteBus.from_prefix(dut, "s"), dut.clk, dut.rst)
    stall_channels(host, 1, stall_rate)
    await start(dut.clk, dut.rst)
    watch_stability(dut.clk, dut.s_RVALID, dut.s_RREADY, [dut.s_RDATA, dut.s_RRESP])
    watch_stability(dut.clk, dut.s_BVALID, dut.s_BREADY, [dut.s_BRESP])
    return host


async def finish(dut, result=0, after=1):
    """Play the kernel's last cycle."""
    await ClockCycles(dut.clk, after)
    dut.ap_done.value, dut.ap_return.value = 1, result
    await dut.clk.rising_edge
    dut.ap_done.value, dut.ap_return.value, dut.ap_idle.value = 0, 0xDEAD, 1
    await ClockCycles(dut.clk, 3)


@case
async def arguments_keep_the_bytes_written(dut):
    host = await connect(dut)
    rng = random.Random(1)
    expected = bytearray(0x30)  # 0x10 to the end of the address space
    for _ in range(40):
        # Unaligned pieces give every strobe, and long ones overlap transfers on the bus.
        offset = rng.randrange(len(expected))
        data = rng.randbytes(rng.randint(1, min(14, len(expected) - offset)))
        reading = cocotb.start_soon(host.read_dword(CONTROL))
        assert (await host.write(0x10 + offset, data)).resp == 0
        assert await reading == IDLE
        for at, byte in enumerate(data, offset):
            if WRITABLE >> at // 4 & 1:
                expected[at] = byte
        answer = await host.read(0x10, len(expected))
        assert (answer.resp, answer.data) == (0, expected)
        assert int(dut.words.value) == int.from_bytes(expected, "little")


@case
async def start_holds_until_done_and_done_clears_on_read(dut):
    host = await connect(dut)
    assert await host.read_dwords(CONTROL, 5) == [IDLE, 0, 0, 0, 0]
    for result in (0x89ABCDEF, 7):
        await host.write_dword(CONTROL, START)
        dut.ap_idle.value = 0
        await host.write_dword(CONTROL, 0)  # a run cannot be called off
        assert await host.read_dword(CONTROL) == START
        assert dut.ap_start.value == 1
        await finish(dut, result)
        assert dut.ap_start.value == 0
        assert await host.read_dword(RETURN) == result
        assert await host.read_dword(CONTROL) == DONE | IDLE | READY
        assert await host.read_dword(CONTROL) == IDLE


@case
async def polling_sees_each_finish_once(dut):
    host = await connect(dut, stall_rate=0)
    for delay in range(1, 12):  # longer than a poll, so some finish meets a read
        await host.write_dword(CONTROL, START)
        finishing = cocotb.start_soon(finish(dut, after=delay))
        polls = [await host.read_dword(CONTROL) for _ in range(8)]
        await finishing
        assert sum(bool(poll & DONE) for poll in polls) == 1


@case
async def auto_restart_keeps_start_high(dut):
    host = await connect(dut)
    await host.write_dword(CONTROL, START | AUTO_RESTART)
    await finish(dut)
    assert await host.read_dword(CONTROL) & (START | AUTO_RESTART) == START | AUTO_RESTART
    await host.write_dword(CONTROL, 0)
    await finish(dut)
    assert dut.ap_start.value == 0


@case
async def interrupt_needs_both_enables_and_clears_by_toggle(dut):
    host = await connect(dut)
    for global_enable in (0, 1):
        for enable in range(4):
            await host.write_dwords(GLOBAL_ENABLE, [global_enable, enable])
            await host.write_dword(CONTROL, START)
            assert dut.interrupt.value == 0
            await finish(dut)
            raised = global_enable and enable != 0
            for _ in range(2):  # reading does not clear the status
                assert await host.read_dwords(GLOBAL_ENABLE, 3) == [global_enable, enable, enable]
            assert dut.interrupt.value == raised
            assert await host.read_dword(CONTROL) & INTERRUPT == raised * INTERRUPT
            await host.write_dword(STATUS, enable)
            assert await host.read_dword(STATUS) == 0
            assert dut.interrupt.value == 0
    await host.write_dword(STATUS, 1)
    assert await host.read_dword(STATUS) == 1


@pytest.mark.parametrize(
    "name",
    [
        "arguments_keep_the_bytes_written",
        "start_holds_until_done_and_done_clears_on_read",
        "polling_sees_each_finish_once",
        "auto_restart_keeps_start_high",
        "interrupt_needs_both_enables_and_clears_by_toggle",
    ],
)
def test_control(name, tmp_path):
    run_case("control", VERILOG, __name__, name, tmp_path)
