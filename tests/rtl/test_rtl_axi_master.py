"""The AXI master against cocotbext-axi's RAM, and its timing against a memory of fixed latency."""

import itertools
import random
from collections import defaultdict, deque

import cocotb
import pytest
from cocotb.triggers import ClockCycles, gather

from pqflow import paths
from tests.rtl.rtl_cocotb import axi_ram, run_case, stall_channels, stalls, start, watch_stability

HIGH = 0x8_0000_0000
LATENCY = 40

case = cocotb.test(timeout_time=400, timeout_unit="us")


class Kernel:
    """Drives the five queues, and logs the cycle of every transfer on either side."""

    def __init__(self, dut, stall_rate=0.0):
        self.dut = dut
        self.seeds = itertools.count()
        self.stall_rate = stall_rate
        self.log = defaultdict(list)
        self.bursts = {"AR": [], "AW": []}
        self.most_outstanding = {"AR": 0, "AW": 0}
        for name in ("ar_write", "aw_write", "w_write", "r_read", "b_read"):
            dut[name].value = 0

    async def start(self):
        dut = self.dut
        await start(dut.clk, dut.rst)
        watch_stability(dut.clk, dut.ARVALID, dut.ARREADY, [dut.ARADDR, dut.ARLEN])
        watch_stability(dut.clk, dut.AWVALID, dut.AWREADY, [dut.AWADDR, dut.AWLEN])
        watch_stability(dut.clk, dut.WVALID, dut.WREADY, [dut.WDATA, dut.WLAST])
        cocotb.start_soon(self._watch())

    async def _watch(self):
        dut, log = self.dut, self.log
        for cycle in itertools.count():
            await dut.clk.rising_edge
            for name in ("ar_write", "aw_write", "w_write", "r_read", "b_read"):
                if dut[name].value:
                    log[name].append(cycle)
            for name in ("AR", "R", "AW", "W", "B"):
                if dut[f"{name}VALID"].value and dut[f"{name}READY"].value:
                    log[name].append(cycle)
                    if name in self.bursts:
                        burst = int(dut[f"{name}ADDR"].value), int(dut[f"{name}LEN"].value) + 1
                        self.bursts[name].append(burst)
                    if name == "R" and dut.RLAST.value:
                        log["RLAST"].append(cycle)
            for name, answer in (("AR", "RLAST"), ("AW", "B")):
                outstanding = len(log[name]) - len(log[answer])
                self.most_outstanding[name] = max(self.most_outstanding[name], outstanding)

    async def _transfer(self, count, flag, strobe):
        """Yields in each cycle in which the strobe is raised."""
        pauses = stalls(next(self.seeds), self.stall_rate)
        while count:
            await self.dut.clk.falling_edge
            strobe.value = go = not next(pauses) and bool(flag.value)
            if go:
                count -= 1
                yield
        await self.dut.clk.falling_edge
        strobe.value = 0

    async def push(self, queue, items):
        dut, rest = self.dut, iter(items)
        async for _ in self._transfer(len(items), dut[f"{queue}_full_n"], dut[f"{queue}_write"]):
            dut[f"{queue}_din"].value = next(rest)

    async def pop(self, queue, count):
        dut = self.dut
        transfers = self._transfer(count, dut[f"{queue}_empty_n"], dut[f"{queue}_read"])
        return [int(dut.r_dout.value) async for _ in transfers]

    def request(self, queue, requests):
        return self.push(queue, [words << 64 | address for address, words in requests])

    async def read(self, requests):
        total = sum(words for _, words in requests)
        return (await gather(self.request("ar", requests), self.pop("r", total)))[1]

    async def write(self, requests, data):
        await gather(
            self.request("aw", requests), self.push("w", data), self.pop("b", len(requests))
        )


def random_requests(rng, base):
    """Disjoint ranges, most of them near a page's end. The first straddles `base`."""
    sizes = [40, 600, *range(1, 19), 31, 32, 33] + [1] * 20
    gaps = [20] + [rng.choice([1, 2, 15, 16, 17, rng.randint(1, 512)]) for _ in sizes[1:]]
    return [
        (base + 0x3000 * i - 8 * gap, words)
        for i, (gap, words) in enumerate(zip(gaps, sizes, strict=True))
    ]


def addresses(requests):
    return [address + 8 * i for address, words in requests for i in range(words)]


def check_bursts(bursts, requests):
    assert addresses(bursts) == addresses(requests)
    for address, words in bursts:
        assert words <= 16
        assert address % 4096 + 8 * words <= 4096


async def exchange(dut, bus_stall_rate, kernel_stall_rate):
    rng = random.Random(1)
    ram = axi_ram(dut, None, dut.clk, dut.rst)
    stall_channels(ram, 1, bus_stall_rate)
    kernel = Kernel(dut, kernel_stall_rate)
    await kernel.start()

    reads, writes = random_requests(rng, 1 << 32), random_requests(rng, HIGH)
    source = [rng.getrandbits(64) for _ in addresses(reads)]
    data = [rng.getrandbits(64) for _ in addresses(writes)]
    for address, word in zip(addresses(reads), source, strict=True):
        ram.write_qword(address, word)

    got, _ = await gather(kernel.read(reads), kernel.write(writes, data))
    assert got == source
    assert [ram.read_qword(address) for address in addresses(writes)] == data

    await ClockCycles(dut.clk, 20)
    assert not dut.r_empty_n.value
    assert not dut.b_empty_n.value
    check_bursts(kernel.bursts["AR"], reads)
    check_bursts(kernel.bursts["AW"], writes)
    log = kernel.log
    words_through = list(itertools.accumulate(words for _, words in kernel.bursts["AW"]))
    for issued, total in zip(log["AW"], words_through, strict=True):
        assert log["w_write"][total - 1] < issued, "a burst went out before its data was there"
    request_ends = itertools.accumulate(words for _, words in writes)
    for token, total in zip(log["b_read"], request_ends, strict=True):
        assert log["B"][words_through.index(total)] < token, "a token came before the response"


@case
async def slow_bus(dut):
    await exchange(dut, 0.5, 0.0)


@case
async def slow_kernel(dut):
    await exchange(dut, 0.0, 0.6)


@case
async def both_stall(dut):
    await exchange(dut, 0.25, 0.25)


async def fixed_latency_memory(dut, latency):
    """Takes everything at once, and answers `latency` cycles later. A word holds its address."""
    beats, responses = deque(), deque()
    for cycle in itertools.count():
        await dut.clk.rising_edge
        if dut.RVALID.value and dut.RREADY.value:
            beats.popleft()
        if dut.BVALID.value and dut.BREADY.value:
            responses.popleft()
        if dut.ARVALID.value:
            first, last = int(dut.ARADDR.value), int(dut.ARLEN.value)
            beats.extend((cycle + latency, first + 8 * i, i == last) for i in range(last + 1))
        if dut.WVALID.value and dut.WLAST.value:
            responses.append(cycle + latency)
        dut.RVALID.value = bool(beats) and beats[0][0] <= cycle + 1
        dut.BVALID.value = bool(responses) and responses[0] <= cycle + 1
        if beats:
            _, dut.RDATA.value, dut.RLAST.value = beats[0]


async def timed_kernel(dut, latency):
    dut.ARREADY.value = dut.AWREADY.value = dut.WREADY.value = 1
    dut.RVALID.value = dut.BVALID.value = 0
    kernel = Kernel(dut)
    await kernel.start()
    cocotb.start_soon(fixed_latency_memory(dut, latency))
    return kernel


@case
async def a_word_a_cycle_after_the_adapter_delay(dut):
    kernel = await timed_kernel(dut, LATENCY)
    await gather(kernel.read([(HIGH, 640)]), kernel.write([(0, 640)], range(640)))
    log = kernel.log
    for name in ("r_read", "w_write", "W"):
        assert log[name][-1] - log[name][0] == 639
    assert log["r_read"][0] - log["ar_write"][0] == LATENCY + 7
    assert log["W"][0] - log["w_write"][15] == 3
    assert log["b_read"][0] - log["B"][-1] == 2


@case
async def sixteen_bursts_are_outstanding_at_most(dut):
    kernel = await timed_kernel(dut, 300)
    await gather(kernel.read([(HIGH, 320)]), kernel.write([(0, 320)], range(320)))
    assert kernel.most_outstanding == {"AR": 16, "AW": 16}


@case
async def nothing_is_lost_while_the_kernel_takes_nothing(dut):
    kernel = await timed_kernel(dut, LATENCY)
    singles = [(8 * i, 1) for i in range(40)]
    cocotb.start_soon(kernel.request("ar", [(HIGH, 400)]))
    cocotb.start_soon(kernel.request("aw", singles))
    cocotb.start_soon(kernel.push("w", range(40)))
    await ClockCycles(dut.clk, 500)
    words, _ = await gather(kernel.pop("r", 400), kernel.pop("b", 40))
    assert words == addresses([(HIGH, 400)])
    assert len(kernel.log["B"]) == 40


@pytest.mark.parametrize(
    "name",
    [
        "slow_bus",
        "slow_kernel",
        "both_stall",
        "a_word_a_cycle_after_the_adapter_delay",
        "sixteen_bursts_are_outstanding_at_most",
        "nothing_is_lost_while_the_kernel_takes_nothing",
    ],
)
def test_axi_master(name, tmp_path):
    verilog = (paths.RTL / "pq_axi_master.v").read_text()
    run_case("pq_axi_master", verilog, __name__, name, tmp_path)
