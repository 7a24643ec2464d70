"""The RAM and the FIFO against models, cycle by cycle."""

import random
from collections import deque

import pytest

from tests.rtl.rtl_units import Bench, Unit


def ram(width, depth, address_width, style, reads, writes):
    parameters = {"WIDTH": width, "DEPTH": depth, "ADDR_WIDTH": address_width}
    parameters |= {"STYLE": f'"{style}"', "READS": reads, "WRITES": writes}
    ports = (
        f".ce0(c[0]), .we0(c[1]), .address0(c[17:2]), .d0(a), .q0(y[0+:{width}]), "
        f".ce1(c[18]), .we1(c[19]), .address1(c[35:20]), .d1(b), .q1(y[64+:{width}])"
    )
    return Unit("pq_ram", tuple(parameters.items()), ports)


def fifo(width, depth):
    ports = (
        ".rst(c[2]), .write(c[0]), .din(a), .full_n(y[64]), "
        f".read(c[1]), .dout(y[0+:{width}]), .empty_n(y[65])"
    )
    return Unit("pq_fifo", (("WIDTH", width), ("DEPTH", depth)), ports)


RAMS = [
    ram(64, 16, 4, "bram", 0b11, 0b11),
    ram(64, 64, 6, "uram", 0b11, 0b01),
    ram(14, 8, 3, "lutram", 0b10, 0b01),
    ram(33, 24, 5, "auto", 0b11, 0b01),
    ram(8, 32, 7, "auto", 0b01, 0b10),
    ram(20, 300, 9, "auto", 0b11, 0b11),
    ram(1, 1, 1, "auto", 0b11, 0b11),
]
FIFOS = [fifo(64, depth) for depth in (1, 2, 3, 4, 17, 64, 65, 128)] + [fifo(1, 100)]
BENCH = Bench(RAMS + FIFOS)


@pytest.mark.parametrize("unit", RAMS, ids=str)
def test_ram(unit):
    rng = random.Random(1)
    width, depth = unit["WIDTH"], unit["DEPTH"]
    memory = [0] * depth
    q = [None, None]  # None where the output is unspecified
    stimulus, expected = [], []
    for _ in range(5000):
        expected.append(tuple(q))
        data = [rng.getrandbits(width) for _ in range(2)]
        before = list(memory)
        control = 0
        for port in range(2):
            enable, write = rng.random() < 0.7, rng.random() < 0.4
            # Pipelines read past the end of an array on paths whose results they drop.
            stray = not write and rng.random() < 0.1
            address = rng.randrange(2 ** unit["ADDR_WIDTH"] if stray else depth)
            if port == 1 and control & 0x3FFFF == address << 2 | 3:
                write = False  # which of two writes to one word wins is unspecified
            control |= (address << 2 | write << 1 | enable) << 18 * port
            if enable and write and unit["WRITES"] >> port & 1:
                memory[address] = data[port]
                q[port] = None
            elif enable and unit["READS"] >> port & 1:
                q[port] = before[address] if address < depth else None
        stimulus.append((*data, control))

    outputs = BENCH.run(unit, *zip(*stimulus, strict=True)).T.tolist()
    checks = [
        (cycle, got % 2**width, wanted)
        for cycle, pairs in enumerate(zip(outputs, expected, strict=True))
        for got, wanted in zip(*pairs, strict=True)
        if wanted is not None
    ]
    assert len(checks) > 1000
    assert [check for check in checks if check[1] != check[2]] == []


@pytest.mark.parametrize("unit", FIFOS, ids=str)
def test_fifo(unit):
    rng = random.Random(1)
    width, depth = unit["WIDTH"], unit["DEPTH"]
    queue = deque()
    stimulus, expected, levels = [], [], set()
    for write_rate, read_rate in [(1, 1), (0.9, 0.2), (1, 1), (0.2, 0.9), (0.5, 0.5), (1, 0.3)] * 3:
        for cycle in range(500):
            reset = cycle == 0 and (not stimulus or rng.random() < 0.3)
            expected.append((len(queue) < depth, queue[0] if queue else None))
            write = len(queue) < depth and rng.random() < write_rate
            read = bool(queue) and rng.random() < read_rate
            item = rng.getrandbits(width)
            stimulus.append((item, 0, reset << 2 | read << 1 | write))
            if read:
                queue.popleft()
            if write:
                queue.append(item)
            if reset:
                queue.clear()
            levels.add(len(queue))

    outputs = BENCH.run(unit, *zip(*stimulus, strict=True)).T.tolist()
    got = [(bool(flags & 1), head % 2**width if flags & 2 else None) for head, flags in outputs]
    assert levels == set(range(depth + 1))
    assert got[1:] == expected[1:]  # the first cycle precedes the reset


@pytest.mark.parametrize("unit", FIFOS, ids=str)
def test_a_fifo_that_runs_empty_does_not_take_what_stands_at_its_input(unit):
    write, read, reset, secret = 1, 2, 4, 2 ** unit["WIDTH"] - 1
    stimulus = [(0, 0, reset), (0, 0, write), (secret, 0, read), (secret, 0, 0), (secret, 0, 0)]
    heads, _ = BENCH.run(unit, *zip(*stimulus, strict=True)).tolist()
    assert [head & secret for head in heads[2:]] == [0, 0, 0]
